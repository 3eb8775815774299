/* astar_cache: the grids and graphs that the connection holds, least recently used first. */
#include "api/call.h"
#include "api/functions.h"
#include "store/stored/map.h"

enum { CACHE_SOURCE, CACHE_OPTIONS, CACHE_TEXTS };

typedef struct {
    char *texts[CACHE_TEXTS];
    int64_t numbers[4]; /* cells, bytes, loads, landmark_bytes */
} CacheRow;

typedef VEC(CacheRow) CacheRows;

static void cache_rows_clear(void *state) {
    CacheRows *rows = state;
    for (size_t i = 0; i < rows->count; i++) {
        sqlite3_free(rows->items[i].texts[CACHE_SOURCE]);
        sqlite3_free(rows->items[i].texts[CACHE_OPTIONS]);
    }
    sqlite3_free(rows->items);
    *rows = (CacheRows){0};
}

static int64_t grid_cells_in_memory(const Grid *grid) {
    CostStats read = cost_stats_empty();
    for (size_t number = 1; grid->read_tile && number < grid->tiles.count; number++)
        cost_stats_add_rows(&read, grid->tiles.items[number]);
    return (int64_t)(grid->read_tile ? read.rows : grid->stats.rows);
}

static char *entry_source_name(const Entry *entry) {
    const Source *source = entry->key.source;
    const CachedMap *cached = entry->data;
    if (!source) return sqlite3_mprintf("(a value of %lld bytes)", (long long)cached->value.size);
    if (strcmp(source->database->name, "main") == 0) return sqlite3_mprintf("%s", source->name);
    return sqlite3_mprintf("%s.%s", source->database->name, source->name);
}

static CacheRow cache_row(const Entry *entry) {
    const CachedMap *cached = entry->data;
    const IndexedWorld *indexed = cached->indexed;
    size_t bytes = indexed_world_size(indexed) + codec_size(cached->codec) +
                   mem_size(cached->cursor.seen.items) + stored_map_size(cached->stored) +
                   mem_size(cached->value.bytes);
    return (CacheRow){
        {entry_source_name(entry), sqlite3_mprintf("%s", entry->key.text)},
        {indexed->world.is_graph ? cached->edge_rows : grid_cells_in_memory(&indexed->world.grid),
         (int64_t)bytes, entry->loads, (int64_t)indexed_world_landmarks_size(indexed)}};
}

/* The rows are not counted against max_memory, or to list the cache could evict from it. */
static void cache_rows_run(Job *job, void *state, TableCall *table) {
    CacheRows *rows = state;
    const Store *stores = connection_of(job)->stores;
    size_t entries = 0;
    for (int level = 0; level < DEEPEST_CALL; level++)
        entries += stores[level].cache.count;
    cache_rows_clear(rows);
    rows->items = sqlite3_malloc64((entries + 1) * sizeof *rows->items);
    if (!rows->items) job_out_of_memory(job);
    for (int level = DEEPEST_CALL; rows->items && level-- > 0;) {
        for (const Entry *entry = stores[level].cache.oldest; entry; entry = entry->newer) {
            if (!entry_map(entry)) continue;
            CacheRow row = rows->items[rows->count++] = cache_row(entry);
            if (!row.texts[CACHE_SOURCE] || !row.texts[CACHE_OPTIONS]) job_out_of_memory(job);
        }
    }
    table->end = rows->count;
}

static void cache_rows_column(void *state, size_t row, int column, sqlite3_context *result) {
    const CacheRow *listed = &((CacheRows *)state)->items[row];
    if (column < CACHE_TEXTS)
        sqlite3_result_text(result, listed->texts[column], -1, SQLITE_TRANSIENT);
    else
        sqlite3_result_int64(result, listed->numbers[column - CACHE_TEXTS]);
    if (column == CACHE_OPTIONS) json_mark_result(result);
}

const TableFunction cache_function = {
    .name = "astar_cache",
    .usage = "",
    .columns = "source TEXT, options TEXT, cells INTEGER, bytes INTEGER, loads INTEGER, "
               "landmark_bytes INTEGER HIDDEN",
    .never_repeats = true,
    .state_size = sizeof(CacheRows),
    .run = cache_rows_run,
    .column = cache_rows_column,
    .clear = cache_rows_clear,
};
