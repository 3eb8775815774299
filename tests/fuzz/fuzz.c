#include "fuzz.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

/* A file may state a size of 1 GiB, and to allocate that under a sanitizer takes seconds. */
enum { MOST_HEAP = 32 << 20 };

static const char *target;
static sqlite3 *lasting; /* keeps the extensions loaded, and with them their coverage counters */

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    (void)count, (void)arguments;
    target = getenv("FUZZ_TARGET");
    require(target, "set FUZZ_TARGET to the name of a target");
    lasting = driver_open(":memory:", "tilemap");
    require(driver_load(lasting, "astar") == SQLITE_OK, "cannot load astar");
    sqlite3_hard_heap_limit64(MOST_HEAP);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    Input input = {bytes, size};
    if (strcmp(target, "arguments") == 0)
        fuzz_arguments(input);
    else if (strcmp(target, "options") == 0)
        fuzz_options(input);
    else if (strcmp(target, "index") == 0)
        fuzz_index(input);
    else if (strcmp(target, "routes") == 0)
        fuzz_routes(input);
    else if (strcmp(target, "lines") == 0)
        fuzz_lines(lasting, input);
    else if (strcmp(target, "values") == 0)
        fuzz_values(lasting, input);
    else if (strcmp(target, "results") == 0)
        fuzz_results(lasting, input);
    else
        fuzz_reader(lasting, target, input);
    return 0;
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool fuzz_query(sqlite3 *db, const Input *data, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    sqlite3_stmt *statement;
    int code = sqlite3_prepare_v2(db, sql, -1, &statement, NULL);
    require(code == SQLITE_OK, "%s\nis not valid: %s", sql, sqlite3_errmsg(db));
    if (data) sqlite3_bind_blob(statement, 1, data->bytes, (int)data->size, SQLITE_STATIC);

    Answer answer = driver_step(statement);
    bool explained = starts_with(answer.text, "astar: ") || starts_with(answer.text, "tilemap: ");
    bool spent = answer.code == SQLITE_NOMEM || answer.code == SQLITE_INTERRUPT;
    require(answer.code == SQLITE_OK ? !starts_with(answer.text, "wrong") : explained || spent,
            "%s\ngave %d: %s", sql, answer.code, answer.text);
    free(answer.text);
    sqlite3_finalize(statement);
    sqlite3_free(sql);
    return answer.code == SQLITE_OK;
}
