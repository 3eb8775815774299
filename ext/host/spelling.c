/* Edit distance by Wagner and Fischer, "The String-to-String Correction Problem" (1974). Here the
 * swap of two neighbours is one slip too, and letter case is none. */
#include "host/spelling.h"

#include "base/job.h"

#include <string.h>

enum { LONGEST_WORD = 32 };

static bool spelling_same(const char *a, const char *b) {
    return sqlite3_strnicmp(a, b, 1) == 0;
}

static size_t spelling_slips(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t slips[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            size_t *least = &slips[i][j];
            *least = i + j;
            if (i == 0 || j == 0) continue;
            *least = slips[i - 1][j - 1] + !spelling_same(a + i - 1, b + j - 1);
            if (slips[i - 1][j] < *least) *least = slips[i - 1][j] + 1;
            if (slips[i][j - 1] < *least) *least = slips[i][j - 1] + 1;
            if (i > 1 && j > 1 && spelling_same(a + i - 1, b + j - 2) &&
                spelling_same(a + i - 2, b + j - 1) && slips[i - 2][j - 2] < *least)
                *least = slips[i - 2][j - 2] + 1;
        }
    }
    return slips[a_size][b_size];
}

void spelling_offer(Spelling *spelling, const char *name) {
    size_t typed_size = strlen(spelling->typed);
    size_t name_size = strlen(name);
    if (typed_size > LONGEST_WORD || name_size > LONGEST_WORD) return;
    size_t slips = spelling_slips(spelling->typed, typed_size, name, name_size);
    bool is_part = typed_size >= 4 && strstr(name, spelling->typed);
    if ((slips > name_size / 3 && !is_part) || (spelling->meant && slips >= spelling->slips))
        return;
    spelling->meant = name;
    spelling->slips = slips;
}
