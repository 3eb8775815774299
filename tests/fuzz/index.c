/* The target that damages a stored index. With the checksums as they were, a total must be right or
 * an error. With them made to fit, it may be anything, so long as there is one. */
#include "fuzz.h"

#define SQLITE_CORE /* this program calls SQLite directly */
#include "base/packing.h"

#include <stdlib.h>

static const char world[] =
    "CREATE TABLE cells(x INTEGER, y INTEGER, z INTEGER, cost, height, PRIMARY KEY (z, x, y));"
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 239) "
    "INSERT INTO cells SELECT i % 40, 14 + i / 40 % 3, i / 120, "
    "  iif(i % 23 = 11, NULL, 1 + i % 4 * iif(i % 40 > 30, 0.1, 1)), i % 5 * 300 FROM n;";

/* Three tiles of nodes, with integers and text for names. */
static const char edges[] =
    "CREATE TABLE cells(id, source, target, cost, reverse_cost, x);"
    "WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 399) "
    "INSERT INTO cells SELECT iif(i % 9, i, 'e' || i), iif(i % 280 = 5, 'five', i % 280), "
    "  (i + iif(i < 280, 1, 20)) % 280, i % 4 * iif(i % 3, 1, 0.1), nullif(i % 5, 0), i FROM n;";

static const struct {
    const char *function, *ends, *options;
} maps[] = {
    {"astar_cost", "0,14, 39,16", "\"where\":{\"z\":0},\"landmarks\":2"},
    {"astar_cost", "0,14, 39,16", "\"where\":{\"z\":1},\"climb\":1,\"moves\":8,\"landmarks\":1"},
    {"astar_cost", "0,14, 39,16", "\"where\":{\"z\":0},\"spacing\":1"},
    {"astar3d_cost", "0,14,0, 39,16,1", "\"moves\":6,\"landmarks\":1"},
    {"astar_graph_cost", "'five', 200", "\"columns\":{\"edge\":\"id\"}"},
    {"astar_graph_cost", "270, 130", "\"columns\":{\"cost\":2}"},
};

/* A path reads a graph lazily, and the others read it all. */
static const char *const on_graphs[] = {
    "SELECT max(node), max(via_edge) FROM astar_graph('cells', 9, 150, '{%s}')",
    "SELECT max(next_node) FROM astar_graph_field('cells', '[1,140]', '{%s}')",
    "SELECT sum(total_cost) FROM astar_graph_matrix('cells', '[1,77,140]', '[3,270]', '{%s}')",
    "SELECT astar_graph_cost('cells', 9, 150, '{%s,\"avoid\":[10,8]}')",
};

/* For each blob: its table and column, its row, and what its checksum begins from. */
static const char blobs[] =
    "SELECT 'parts', 'head', p.rowid, p.head, iif(p.map, m.head, NULL), p.key, 0 "
    "FROM astar_stored_parts_cells p LEFT JOIN astar_stored_parts_cells m ON m.rowid = p.map "
    "UNION ALL SELECT 'tiles', 'bytes', t.rowid, bytes, head, NULL, t.rowid & 0xffffffff "
    "FROM astar_stored_tiles_cells t JOIN astar_stored_parts_cells p ON p.rowid = t.rowid >> 32";
enum { TABLE, COLUMN, ID, BYTES, SALTED, KEY, NUMBER };

static uint64_t blob_seed(sqlite3_stmt *row) {
    const char *key = (const char *)sqlite3_column_text(row, KEY);
    if (sqlite3_column_bytes(row, SALTED) < 8)
        return key ? checksum(0, (const uint8_t *)key, strlen(key)) : 0;
    return bytes_get(sqlite3_column_blob(row, SALTED), 8) ^
           (key ? strtoull(key, NULL, 16) : (uint64_t)sqlite3_column_int64(row, NUMBER) << 32);
}

static void blob_damage(sqlite3 *db, Input *input, bool seals) {
    enum { LARGEST_BLOB = 1 << 15 };
    sqlite3_stmt *row;
    require(sqlite3_prepare_v2(db, blobs, -1, &row, NULL) == SQLITE_OK, "%s", sqlite3_errmsg(db));
    /* The first rows are the heads, which deserve more than their share. */
    size_t skipped = input_below(input, input_below(input, 2) ? 2 : 24);
    do {
        if (sqlite3_step(row) != SQLITE_ROW) sqlite3_step(row);
    } while (skipped-- > 0);

    uint8_t bytes[LARGEST_BLOB] = {0};
    size_t size = (size_t)sqlite3_column_bytes(row, BYTES);
    require(size >= CHECKSUM_SIZE && size < LARGEST_BLOB / 2, "a blob has %zu bytes", size);
    memcpy(bytes, sqlite3_column_blob(row, BYTES), size);
    if (input_below(input, 4) == 0) size = CHECKSUM_SIZE + input_below(input, 256);
    for (size_t left = input_below(input, 8); left > 0; left--) {
        size_t at = input_below(input, 256);
        at += input_below(input, 2) ? 256 * input_below(input, 32) : 0;
        bytes[at % size] = (uint8_t)input_below(input, 256);
    }
    size_t sealed = size - CHECKSUM_SIZE;
    if (seals) bytes_put(bytes + sealed, CHECKSUM_SIZE, checksum(blob_seed(row), bytes, sealed));
    char *update = sqlite3_mprintf("UPDATE astar_stored_%s_cells SET %s = ?1 WHERE rowid = %lld",
                                   sqlite3_column_text(row, TABLE),
                                   sqlite3_column_text(row, COLUMN), sqlite3_column_int64(row, ID));
    sqlite3_finalize(row);
    fuzz_query(db, &(Input){bytes, size}, "%s", update);
    sqlite3_free(update);
}

void fuzz_index(Input input) {
    size_t map = input_below(&input, COUNT_OF(maps));
    const char *function = maps[map].function;
    const char *ends = maps[map].ends;
    const char *options = maps[map].options;
    bool graph = strstr(function, "graph");
    bool seals = input_below(&input, 4) > 0;
    sqlite3 *db = driver_open(":memory:", "astar");
    driver_run(db, "%s SELECT astar_index('cells', '{%s}')", graph ? edges : world, options);
    if (input_below(&input, 2))
        driver_run(db, "UPDATE cells SET cost = 0.5 WHERE x = 17 %s", graph ? "" : "AND y = 15");
    for (size_t left = 1 + input_below(&input, 3); left > 0; left--)
        blob_damage(db, &input, seals);

    for (int mended = 0; mended < 2; mended++) {
        bool answered =
            fuzz_query(db, NULL,
                       "SELECT iif(%d OR round(%s('cells', %s, '{%s}'), 6) IS "
                       "round(%s('cells', %s, '{%s,\"cache\":false}'), 6), 'right', 'wrong'), "
                       "%s('cells', %s, '{%s,%s}')",
                       seals, function, ends, options, function, ends, options, function, ends,
                       options, graph ? "\"strict\":false" : "\"partial\":true,\"snap\":9");
        require(answered || seals || !mended, "astar_index has not mended it");
        if (seals && !strcmp(function, "astar_cost"))
            fuzz_query(db, NULL, "SELECT min(x), max(y) FROM astar_regions('cells', '{%s}')",
                       options);
        for (size_t i = 0; graph && i < COUNT_OF(on_graphs); i++)
            fuzz_query(db, NULL, on_graphs[i], options);
        if (!mended) fuzz_query(db, NULL, "SELECT astar_index('cells', '{%s}')", options);
    }
    driver_close(db);
}
