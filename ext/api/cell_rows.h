/* The rows of the functions that give one for each cell, and the look-up of a cell among them. */
#ifndef API_CELL_ROWS_H
#define API_CELL_ROWS_H

#include "api/call.h"
#include "host/table.h"
#include "search/flood.h"

typedef struct {
    Terrain *terrain; /* held, since the rows have its cell numbers; NULL if there are none */
    Reaches reaches;
    Slots row_of_cell; /* the row plus 1; filled at the first look-up */
} Answer;

/* A table function's state. */
typedef struct {
    Scope scope;
    const Answer *current;

    /* A join looks up many cells under the same few sets of arguments. */
    Keys arguments;
    VEC(Answer) answers;
    VEC(char) key;
    uint64_t answered_in; /* the scope's id */
    uint64_t size;
} CellRows;

/* `fill` opens the map and lists the rows. */
typedef void Fill(Call *call, sqlite3_value **arguments, Reaches *reaches);
void cell_rows_run(Job *job, CellRows *rows, TableCall *table, unsigned use, Fill *fill);
void cell_rows_clear(void *state);

/* Gives the cell's x, or its y. NO_CELL gives NULL. */
static inline void cell_rows_give(const CellRows *rows, Cell cell, bool y,
                                  sqlite3_context *result) {
    if (cell == NO_CELL) return;
    Point point = grid_point(&rows->current->terrain->grid, cell);
    sqlite3_result_int64(result, y ? point.y : point.x);
}

#endif
