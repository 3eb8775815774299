/* The entry point of the astar extension.
 *
 * The functions that read a table are not innocuous, since they can show a stored view what is in
 * another database. They are not direct-only either, since they take names and values but no SQL.
 * So stored views and triggers may use them while trusted_schema is on. */
#include "api/connection.h"
#include "api/functions.h"
#include "base/compiler.h"

SQLITE_EXTENSION_INIT1

ENTRY_POINT int sqlite3_astar_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    static const TableFunction *const tables[] = {
        &path_function,  &nearest_function, &stats_function,   &trace_function,
        &range_function, &field_function,   &regions_function, &matrix_function,
        &graph_function, &search_function,  &cache_function,   &options_function,
    };
    static const ScalarFunction *const scalars[] = {
        &cost_function,    &check_function,  &draw_function,    &track_function,
        &untrack_function, &config_function, &version_function,
    };
    ADOPT_API(api);
    Host *host;
    int code = host_new(db, "astar", &host, error);
    if (code == SQLITE_OK) code = connection_attach(host);
    for (size_t i = 0; i < COUNT_OF(tables) && code == SQLITE_OK; i++)
        code = table_register(host, tables[i]);
    for (size_t i = 0; i < COUNT_OF(scalars) && code == SQLITE_OK; i++)
        code = scalar_register(host, scalars[i]);
    host_drop(host);
    return code;
}
