/* Nested JSON arrays of cells. SQLite's json_tree takes some 300 ns an element, which is a hundred
 * times as long as this takes for small integers. */
#ifndef STORE_BLOCKS_JSON_H
#define STORE_BLOCKS_JSON_H

#include "store/table/values.h"

/* An innermost array. */
typedef struct {
    size_t first, count; /* of the elements */
    int64_t y, z;
} JsonLine;

/* All zeros is empty. */
typedef struct {
    int rank;
    VEC(JsonLine) lines;
    /* The elements are in `bytes`, with 255 for null, unless one does not fit: then in `values`. */
    VEC(uint8_t) bytes;
    Values values;
    bool has_booleans, has_numbers;
    size_t texts;
} JsonCells;

/* Whether text begins as a JSON array does. */
bool json_cells_begin(const Value *text);

/* Also takes NaN and Infinity, as Python writes them. json_cells_free is due even if this fails. */
bool json_cells_parse(Job *job, const Value *text, JsonCells *cells);
void json_cells_free(JsonCells *cells);

#endif
