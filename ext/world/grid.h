/* The cost of each cell of a map, in tiles found through a hash table. That one layout serves a map
 * that is dense, sparse, read in part or being edited. Tile 0 is always empty. */
#ifndef WORLD_GRID_H
#define WORLD_GRID_H

#include "world/tile.h"

enum { CHEAPEST_COSTS_KEPT = 4 };

typedef struct {
    double cost;
    size_t cells;
} CostCount;

/* Statistics of a set of cells, which add up from tiles to a map. They choose the search kernel,
 * and give the heuristic its lower bounds. */
typedef struct {
    size_t rows; /* cells that are not absent */
    Box box;     /* their bounding box */
    size_t open;
    size_t corners;      /* convex corners of walls, not counting across tiles */
    double sum, highest; /* of the open cells' costs */
    CostCount cheapest[CHEAPEST_COSTS_KEPT]; /* the least distinct costs, and then COST_WALL */
} CostStats;

CostStats cost_stats_empty(void);
/* Counts only the tile's rows, and its box. */
void cost_stats_add_rows(CostStats *stats, const Tile *tile);
void cost_stats_add_tile(CostStats *stats, const Tile *tile);
void cost_stats_add(CostStats *stats, const CostStats *other);

/* Updates the statistics of a map for a change in one part of it. False if they can no longer be
 * known without the other parts, because an extreme, such as the highest cost, may be gone. */
bool cost_stats_replace(CostStats *stats, const CostStats *before, const CostStats *after);

struct Map; /* see store/map.h */

typedef struct Grid {
    VEC(Tile *) tiles; /* a tile never moves */
    uint32_t *slots;   /* tiles by the hash of their corners */
    size_t slot_count;
    uint32_t last_placed; /* the tile of the last grid_place */
    bool has_heights;
    bool floors;       /* the tiles do not all have one z */
    size_t tiles_size; /* in bytes */

    /* Set while the grid is lazy, that is, while it may have unread tiles. It fills the unread tile
     * at `corner` by grid_put. It may instead fill every unread tile, and call grid_finish. */
    bool (*read_tile)(Job *job, struct Map *reader, Point corner);
    /* Fills every unread tile, and calls grid_finish. NULL if the map may be too large for that. */
    bool (*read_rest)(Job *job, struct Map *reader);
    struct Map *reader;
    double min_cost; /* while tiles are unread: a lower bound on every cell's cost */

    /* If `counted`, `stats` are those of the whole map, even while tiles are unread. If not, only
     * their `rows` and `box` are set, and cover the tiles that have been read. */
    bool counted;
    CostStats stats;
    CostStats *tree; /* of a grid that has been edited: partial sums, as a binary heap */
    size_t tree_leaves;
    uint32_t changed_tile;   /* by grid_change, and not yet recounted; or 0 */
    CostStats before_change; /* of that tile, in a lazy grid */
} Grid;

/* grid_free is due even if this fails. Next, either set read_tile and min_cost, or put every cell
 * and call grid_finish. */
bool grid_init(Job *job, Grid *grid, bool has_heights);
void grid_finish(Grid *grid);
void grid_free(Grid *grid);
size_t grid_size(const Grid *grid);

/* Makes a new grid the same as another, tile for tile. */
bool grid_copy(Job *job, Grid *to, const Grid *from);

static inline const Tile *grid_tile(const Grid *grid, Place place) {
    return grid->tiles.items[place / TILE_CELLS];
}

static inline Point grid_point(const Grid *grid, Place place) {
    return tile_point(grid_tile(grid, place), place % TILE_CELLS);
}

/* A number, COST_WALL or COST_ABSENT. */
static inline double grid_cost(const Grid *grid, Place place) {
    const Tile *tile = grid_tile(grid, place);
    unsigned cell = place % TILE_CELLS;
    return mask_has(&tile->present, cell) ? plane_at(tile_plane(tile), (ptrdiff_t)cell)
                                          : COST_ABSENT;
}

static inline double grid_height(const Grid *grid, Place place) {
    const Tile *tile = grid_tile(grid, place);
    return tile->heights ? tile->heights[place % TILE_CELLS] : 0;
}

/* The slot that has the tile with this corner, or the empty one where it belongs. */
static inline uint32_t *grid_slot(const Grid *grid, Point corner) {
    uint64_t key = (uint64_t)corner.x + (uint64_t)corner.y * 0x2545f4914f6cdd1dU +
                   (uint64_t)corner.z * 0x9e6c63d0676aU;
    for (size_t at = (size_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15U >> 40);; at++) {
        uint32_t *slot = &grid->slots[at & (grid->slot_count - 1)];
        if (*slot == 0 || point_equal(grid->tiles.items[*slot]->corner, corner)) return slot;
    }
}

/* NO_PLACE if the grid, as it stands, has no tile there. */
static inline Place grid_find(const Grid *grid, Point point) {
    uint32_t number = *grid_slot(grid, tile_corner(point));
    return number ? number * TILE_CELLS + tile_cell(point) : NO_PLACE;
}

/* Sets last_placed to the tile with this corner, making the tile if need be. */
bool grid_select_tile(Job *job, Grid *grid, Point corner);

/* As grid_find, but makes the tile if need be. NO_PLACE if the job failed. */
static inline Place grid_place(Job *job, Grid *grid, Point point) {
    Point corner = tile_corner(point);
    return point_equal(grid->tiles.items[grid->last_placed]->corner, corner) ||
                   grid_select_tile(job, grid, corner)
               ? grid->last_placed * TILE_CELLS + tile_cell(point)
               : NO_PLACE;
}

Place grid_reach_slowly(Job *job, Grid *grid, Point point);

/* As grid_find, but reads the tile if need be, which can fail the job. */
static inline Place grid_reach(Job *job, Grid *grid, Point point) {
    return grid->read_tile ? grid_reach_slowly(job, grid, point) : grid_find(grid, point);
}

/* Loads a lazy grid fully, if its source allows that, as a stored index does. */
static inline bool grid_read_rest(Job *job, Grid *grid) {
    return !grid->read_rest || (job_ok(job) && grid->read_rest(job, grid->reader));
}

/* Reads the tile, if it is unread. */
bool grid_read(Job *job, Grid *grid, uint32_t number);

/* The number of a tile's neighbour on its floor, which in a lazy grid may be made
 * now, unread. 0 if there is none, or the job failed. */
uint32_t grid_beside(Job *job, Grid *grid, const Tile *tile, int dx, int dy);

/* For a read_tile that fills other tiles too: marks one as read. */
void grid_mark_read(Grid *grid, uint32_t number);

/* Gives a tile its heights, all 0, unless it has them. */
bool grid_add_heights(Job *job, Grid *grid, Tile *tile);

/* To put a part of a tile at once: store the costs of each of its rows, none of them COST_ABSENT,
 * and then call tile_add_cells. A tile of bytes may also be written directly. */
bool grid_put_costs(Job *job, Grid *grid, Tile *tile, unsigned cell, const double *costs,
                    int count);
void tile_add_cells(Tile *tile, Box part);

/* `cost` may be COST_WALL or COST_ABSENT. */
static inline bool grid_put(Job *job, Grid *grid, Place place, double cost, double height) {
    Tile *tile = grid->tiles.items[place / TILE_CELLS];
    unsigned cell = place % TILE_CELLS;
    int byte = cost_to_byte(cost);
    double stored = byte == BYTE_WALL ? COST_WALL : cost;
    if (tile->reals)
        tile->reals[cell] = stored;
    else if (!tile->floats && byte >= 0)
        tile->bytes[cell] = (uint8_t)byte;
    else if (!grid_put_costs(job, grid, tile, cell, &stored, 1))
        return false;
    if (grid->has_heights && !grid_add_heights(job, grid, tile)) return false;
    if (grid->has_heights) tile->heights[cell] = height;
    mask_set(&tile->present, cell, !isnan(cost));
    mask_set(&tile->open, cell, byte != BYTE_WALL);
    return true;
}

/* Gives a cost to every absent cell of a box, but for those in tiles that a lazy grid has read. */
bool grid_fill(Job *job, Grid *grid, Box box, double cost);

/* Takes back all that was put in unread tiles. */
void grid_empty_unread(Grid *grid);

/* As grid_put, once the tile has been read and counted. After the last of a batch of changes,
 * grid_recount brings `stats` up to date. */
bool grid_change(Job *job, Grid *grid, Place place, double cost, double height);
void grid_recount(Grid *grid);

/* The greatest numbers that divide every difference in x, and in y, between a grid's cells; 0 where
 * there is none. grid_pitch stops as soon as either is 1, which on most maps is at once. The other
 * is then unfinished. */
typedef struct {
    uint64_t x, y;
} Pitch;
Pitch grid_pitch(const Grid *grid);

#endif
