#include "store/tracking/row_keys.h"

bool row_keys_scan(Scan *scan, const Json *where, const Column *key, const Changes *keys) {
    char *condition = sqlite3_mprintf("t.\"%w\" = ?1", key->name);
    if (!condition) return job_out_of_memory(scan->job);
    sqlite3_stmt *query = scan_prepare(scan, where, NULL, condition, NULL);
    sqlite3_free(condition);
    for (size_t i = 0; i < keys->count && job_ok(scan->job); i++) {
        sqlite3_bind_int64(query, 1, keys->items[i].x);
        scan_run(scan, query);
    }
    sqlite3_finalize(query);
    return job_ok(scan->job);
}
