/* The cost of each cell of a map.
 *
 * Cells are numbered, in one of two layouts. A grid starts as blocks of 16 by 16 cells, found
 * through a hash table, so that memory follows the occupied area. Once it is whole, a map that
 * fills enough of its bounding box is packed into rows with a border of absent cells, where a
 * neighbour is one addition away. No answer depends on the numbering. */
#ifndef GRID_GRID_H
#define GRID_GRID_H

#include "grid/point.h"

#include <math.h>

typedef uint32_t Cell;

enum {
    NO_CELL = 0,          /* in both layouts, a cell that is always absent */
    MOST_CELLS = 1 << 29, /* leaves room in a State for eight facings */
    BLOCK_SIDE = 16,
    BLOCK_CELLS = BLOCK_SIDE * BLOCK_SIDE,
    PALETTE_SIZE = 256
};

#define COST_WALL ((double)INFINITY)
#define COST_ABSENT ((double)NAN) /* the table has no such row */

static inline bool cost_is_open(double cost) {
    return cost < COST_WALL;
}

/* Facts about the cells. They alone choose the layout and the search. */
typedef struct {
    size_t rows;            /* cells that are not absent */
    Box box;                /* around those */
    double lowest, highest; /* of the open cells */
    bool fractions;         /* some cost is not a whole number */
} Survey;

typedef struct Grid Grid;
struct Grid {
    /* A byte a cell while the palette lasts, and then a double. One of the two is NULL. */
    uint8_t *codes;
    double *costs;
    double *heights; /* NULL unless has_heights */
    bool has_heights;
    size_t cell_count, capacity;

    /* The packed layout. Its first cell is at `origin` and has the number stride + 1. */
    uint32_t stride; /* 0 in the block layout */
    uint32_t width, height;
    Point origin;

    /* The block layout. Block n has the cells from n * BLOCK_CELLS, and block 0 stays empty. */
    VEC(Point) corners;
    Keys blocks;
    uint32_t *recent_blocks;

    /* Set while only part of the map has been read: fills a new block through grid_put. */
    bool (*read_block)(Job *job, void *reader, Grid *grid, Box block);
    void *reader;

    Survey survey;
    Survey *strips; /* see survey.c */
    size_t surveyed_strips;

    size_t palette_count;
    double palette[PALETTE_SIZE];
    uint8_t palette_slots[2 * PALETTE_SIZE];
};

/* grid_free is due even if this fails. */
bool grid_init(Job *job, Grid *grid, bool has_heights);
void grid_free(Grid *grid);
size_t grid_size(const Grid *grid);

static inline double grid_cost(const Grid *grid, Cell cell) {
    return grid->codes ? grid->palette[grid->codes[cell]] : grid->costs[cell];
}

Point grid_point(const Grid *grid, Cell cell);

/* NO_CELL if the point has no place in the grid as it stands. */
Cell grid_find(const Grid *grid, Point point);

/* As grid_find, but reads the point's block if need be, which can fail the job. */
Cell grid_reach(Job *job, Grid *grid, Point point);

/* The point's cell in the block layout, made if need be. NO_CELL if the job failed. */
Cell grid_place(Job *job, Grid *grid, Point point);

bool grid_put(Job *job, Grid *grid, Cell cell, double cost, double height);

/* Puts every row of `from` into `to`, which is in the block layout. */
bool grid_copy(Job *job, Grid *to, const Grid *from);

bool grid_should_pack(const Survey *survey);

/* Packs a surveyed grid if it should be. If `roomy`, it gets a margin to grow into. */
bool grid_pack(Job *job, Grid *grid, bool roomy);

#endif
