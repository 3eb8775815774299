/* The targets of tilemap: a file of each format, and the rows of a picture. */
#include "fuzz.h"

#include <string.h>

static void reader_check_tiles(sqlite3 *db, const char *format, const Input *file) {
    fuzz_query(db, file,
               "SELECT 'wrong tile', * FROM tilemap_tiles(?1, %Q) "
               "WHERE id < 0 OR NOT json_valid(properties)",
               format);
}

void fuzz_reader(sqlite3 *db, const char *format, Input file) {
    if (strncmp(format, "tm", 2) == 0 || strncmp(format, "ts", 2) == 0)
        reader_check_tiles(db, format, &file);
    if (strncmp(format, "ts", 2) == 0) return;
    if (!fuzz_query(db, &file, "SELECT 'wrong JSON' WHERE NOT json_valid(tilemap_info(?1, %Q))",
                    format))
        return;
    /* The rows are as many as tilemap_info counts, and fit the size that it gives. */
    fuzz_query(db, &file,
               "SELECT 'wrong cells', * FROM (SELECT tilemap_info(?1, %Q) AS info), "
               "  (SELECT count(*) AS cells, max(x) - min(x) AS dx, max(y) - min(y) AS dy, "
               "     max(value), max(level), max(layer) FROM tilemap_read(?1, %Q)) "
               "WHERE dx >= json_extract(info, '$.width') OR dy >= json_extract(info, '$.height') "
               "  OR cells != (SELECT total(json_extract(value, '$.cells')) "
               "               FROM json_each(info, '$.layers'))",
               format, format);
}

/* The input is a count of rows, three bytes for each, and then the options. */
void fuzz_picture(sqlite3 *db, Input input) {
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
    fuzz_query(db, &input,
               "SELECT 'wrong signature' FROM (SELECT tilemap_png(column1, column2, column3, "
               "nullif(?1, x'')) AS png FROM (VALUES %z)) WHERE substr(png, 1, 4) != x'89504e47'",
               sqlite3_str_finish(rows));
}
