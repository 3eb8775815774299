/* Edit distance by Wagner and Fischer, "The String-to-String Correction Problem" (1974). Here the
 * swap of two neighbours also counts as one edit, and letter case is ignored. */
#include "host/spelling.h"

#include "base/job.h"

#include <string.h>

enum { LONGEST_WORD = 32 };

static bool spelling_same(const char *a, const char *b) {
    return sqlite3_strnicmp(a, b, 1) == 0;
}

static size_t spelling_distance(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t edits[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_size; i++) {
        for (size_t j = 0; j <= b_size; j++) {
            size_t *least = &edits[i][j];
            *least = i + j;
            if (i == 0 || j == 0) continue;
            *least = edits[i - 1][j - 1] + !spelling_same(a + i - 1, b + j - 1);
            if (edits[i - 1][j] < *least) *least = edits[i - 1][j] + 1;
            if (edits[i][j - 1] < *least) *least = edits[i][j - 1] + 1;
            if (i > 1 && j > 1 && spelling_same(a + i - 1, b + j - 2) &&
                spelling_same(a + i - 2, b + j - 1) && edits[i - 2][j - 2] < *least)
                *least = edits[i - 2][j - 2] + 1;
        }
    }
    return edits[a_size][b_size];
}

void spelling_offer(Spelling *spelling, const char *name) {
    size_t typed_size = strlen(spelling->typed);
    size_t name_size = strlen(name);
    if (typed_size > LONGEST_WORD || name_size > LONGEST_WORD) return;
    size_t edits = spelling_distance(spelling->typed, typed_size, name, name_size);
    bool is_part = typed_size >= 4 && strstr(name, spelling->typed);
    if ((edits > name_size / 3 && !is_part) || (spelling->meant && edits >= spelling->edits))
        return;
    spelling->meant = name;
    spelling->edits = edits;
}
