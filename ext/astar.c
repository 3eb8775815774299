/* The entry point of the astar extension.
 *
 * The functions that read a table are not innocuous, since they can show a stored view what is in
 * another database. They are not direct-only either, since they take names and values but no SQL.
 * So stored views and triggers may use them while trusted_schema is on. */
#include "api/connection.h"
#include "api/functions.h"
#include "search/sweep/sweep.h"

SQLITE_EXTENSION_INIT1

ENTRY_POINT int sqlite3_astar_init(sqlite3 *db, char **error, const sqlite3_api_routines *api) {
    static const TableFunction *const tables[] = {&search_function,      &cache_function,
                                                  &options_function,     &cells_function,
                                                  &floor_cells_function, &graph_edges_function};
    static const ScalarFunction *const scalars[] = {&track_function,  &untrack_function,
                                                    &index_function,  &unindex_function,
                                                    &config_function, &version_function};
    ADOPT_API(api);
    sweep_choose_vectors();
    Host *host;
    int code = host_new(db, "astar", &host, error);
    if (code != SQLITE_OK) return code;
    host->load_code = connection_attach(host);
    if (host->load_code == SQLITE_OK) questions_register(host);
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        table_register(host, tables[i]);
    for (size_t i = 0; i < COUNT_OF(scalars); i++)
        scalar_register(host, scalars[i]);
    aggregate_register(host, &array_function);
    aggregate_register(host, &floor_array_function);
    return host_loaded(host);
}
