/* The targets of tilemap: a file of each format, a file that a map refers to, and the rows of the
 * aggregates. */
#include "fuzz.h"

#include <string.h>

/* A few bytes may stand for millions of cells. */
enum { MOST_ROWS = 20000 };

static void reader_check_tiles(sqlite3 *db, const char *format, const Input *file) {
    fuzz_query(db, file,
               "SELECT 'wrong tile', * FROM tilemap_tiles(?1, %Q) "
               "WHERE id < 0 OR NOT json_valid(properties) OR NOT json_valid(collision_shapes)",
               format);
}

static void reader_check_objects(sqlite3 *db, const char *arguments, const Input *file) {
    fuzz_query(db, file,
               "SELECT 'wrong object', * FROM tilemap_objects(%s) WHERE x ISNULL "
               "  OR NOT json_valid(properties) OR NOT json_valid(coalesce(points, '[]'))",
               arguments);
}

/* The rows are as many as tilemap_info counts, and fit the size that it gives. */
static void reader_check_cells(sqlite3 *db, const char *arguments, const Input *file) {
    if (!fuzz_query(db, file, "SELECT 'wrong JSON' WHERE NOT json_valid(tilemap_info(%s))",
                    arguments))
        return;
    fuzz_query(
        db, file,
        "SELECT 'wrong cells', * FROM (SELECT tilemap_info(%s) AS info), "
        "  (SELECT count(*) AS cells, max(x) - min(x) AS dx, max(y) - min(y) AS dy "
        "   FROM (SELECT *, flip_bits, value_name, map_x, grey FROM tilemap_read(%s) LIMIT %d) "
        "   WHERE coalesce(value, level, layer, flip_bits, value_name, map_x) NOTNULL AND "
        "coalesce(grey, 0) BETWEEN 0 AND 255) "
        "WHERE dx >= json_extract(info, '$.width') OR dy >= json_extract(info, '$.height') "
        "  OR cells != (SELECT min(total(json_extract(value, '$.cells')), %d) "
        "               FROM json_each(info, '$.layers'))",
        arguments, arguments, MOST_ROWS, MOST_ROWS);
}

/* The input is both the template and the tileset of one map. */
static void reader_check_files(sqlite3 *db, const Input *file) {
#define FILES_ARGUMENTS(more)                                                                      \
    "'<map width=\"2\" height=\"2\" tilewidth=\"8\" tileheight=\"8\">"                             \
    "<tileset firstgid=\"1\" source=\"s\"/><objectgroup><object %s/></objectgroup></map>', "       \
    "'tmx', json_object(" more "'files', json_object(%Q, CAST(?1 AS TEXT)))"
    for (int i = 0; i < 2; i++) {
        const char *object = i ? "gid=\"2\"" : "template=\"a/t\"", *name = i ? "s" : "t";
        char arguments[400];
        sqlite3_snprintf(sizeof arguments, arguments, FILES_ARGUMENTS(""), object, name);
        reader_check_objects(db, arguments, file);
        sqlite3_snprintf(sizeof arguments, arguments, FILES_ARGUMENTS("'objects', 'collision', "),
                         object, name);
        reader_check_cells(db, arguments, file);
    }
}

void fuzz_reader(sqlite3 *db, const char *format, Input file) {
    bool tiled = strncmp(format, "tm", 2) == 0, tileset = strncmp(format, "ts", 2) == 0;
    if (strcmp(format, "files") == 0) {
        reader_check_files(db, &file);
        return;
    }
    if (tiled || tileset || strcmp(format, "ldtk") == 0) reader_check_tiles(db, format, &file);
    if (tileset) return;
    char arguments[100];
    sqlite3_snprintf(sizeof arguments, arguments, "?1, %Q", format);
    reader_check_cells(db, arguments, &file);
    fuzz_query(db, &file,
               "SELECT 'wrong array' FROM (SELECT tilemap_info(%s) AS info) WHERE CASE WHEN "
               "json_extract(info, '$.width') * json_extract(info, '$.height') < %d "
               "THEN length(tilemap_write(tilemap_array(%s), 'tif', json_object('like', "
               "json_remove(info, '$.orientation')))) < 8 END",
               arguments, MOST_ROWS, arguments);
    if (!tiled && strcmp(format, "ldtk") != 0) return;
    reader_check_objects(db, arguments, &file);
    sqlite3_snprintf(sizeof arguments, arguments, "?1, %Q, '{\"objects\":true,\"world\":true%s}'",
                     format, tiled ? "" : ",\"tiles\":true");
    reader_check_cells(db, arguments, &file);
}

/* The input is a count of rows, three bytes for each, and then the options. */
void fuzz_results(sqlite3 *db, Input input) {
    static const char *const coordinates[] = {"0",
                                              "1",
                                              "2",
                                              "-3",
                                              "'4'",
                                              "5.0",
                                              "0.5",
                                              "900",
                                              "65536",
                                              "NULL",
                                              "''",
                                              "x'00'",
                                              "1e19",
                                              "9223372036854775807",
                                              "9223372036854775806",
                                              "-9223372036854775808"};
    static const char *const values[] = {"0",         "1",        "-1",        "2.5",
                                         "' 7 '",     "5e-324",   "1.7e308",   "-1.7e308",
                                         "9e999",     "-9e999",   "NULL",      "''",
                                         "'#ff8800'", "'#ff880'", "'#ff88zz'", "x'23666638383030'"};
    sqlite3_str *rows = sqlite3_str_new(NULL);
    for (size_t left = input_below(&input, 8) + 1; left > 0; left--) {
        sqlite3_str_appendf(rows, "(%s, ", INPUT_PICK(&input, coordinates));
        sqlite3_str_appendf(rows, "%s, ", INPUT_PICK(&input, coordinates));
        sqlite3_str_appendf(rows, "%s)%s", INPUT_PICK(&input, values), left > 1 ? ", " : "");
    }
    static const char *const checks[] = {
        "substr(tilemap_png(x, y, value, options), 1, 4) = x'89504e47'",
        "json_valid(coalesce(tilemap_outline(x, y, options), 0))",
        "tilemap_raster(x, y, value, 'asc', options) LIKE 'ncols %'",
        "substr(tilemap_raster(x, y, value, 'tif', options), 1, 2) = x'4949'"};
    char *list = sqlite3_str_finish(rows);
    for (size_t i = 0; i < COUNT_OF(checks); i++) {
        fuzz_query(
            db, &input,
            "WITH cells(x, y, value) AS (VALUES %s) SELECT 'wrong result' FROM (SELECT %s AS "
            "right_one FROM cells, (SELECT nullif(?1, x'') AS options)) WHERE NOT right_one",
            list, checks[i]);
    }
    sqlite3_free(list);
}
