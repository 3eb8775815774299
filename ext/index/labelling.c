/* Where every step between open neighbours is legal both ways, regions are the connected components
 * of an image. They are labelled by runs of open cells, joined by union-find (He, Chao and Suzuki,
 * "A Run-Based Two-Scan Labeling Algorithm", 2008). Other metrics go to regions_build. */
#include "index/labelling.h"

#include <stdlib.h>

static int tile_corner_order(const void *a, const void *b) {
    return point_compare((*(const Tile *const *)a)->corner, (*(const Tile *const *)b)->corner);
}

/* Calls `visit` for each row of each tile, in the point_order of their first cells. */
ALWAYS_INLINE bool tile_rows_in_order(Job *job, const Grid *grid, void *context,
                                      void (*visit)(void *context, const Tile *tile, size_t row)) {
    size_t count = grid->tiles.count - 1;
    const Tile **tiles = mem_alloc(job, count, sizeof(Tile *));
    if (!tiles) return false;
    for (size_t i = 0; i < count; i++)
        tiles[i] = grid->tiles.items[i + 1];
    qsort((void *)tiles, count, sizeof(Tile *), tile_corner_order);
    for (size_t first = 0, end = 0; first < count && job_ok(job); first = end) {
        Point corner = tiles[first]->corner;
        while (end < count && tiles[end]->corner.y == corner.y && tiles[end]->corner.z == corner.z)
            end++;
        for (size_t row = 0; row < TILE_SIDE && job_work(job, end - first); row++) {
            for (size_t i = first; i < end; i++)
                visit(context, tiles[i], row);
        }
    }
    mem_free((void *)tiles);
    return job_ok(job);
}

static void regions_list_labelled(Regions *regions, size_t first, size_t count) {
    for (size_t place = first; place < first + count; place++) {
        regions->places.items[regions->places.count] = (Place)place;
        regions->places.count += regions->labels[place] != 0;
    }
}

static void regions_list_row(void *regions, const Tile *tile, size_t row) {
    regions_list_labelled(regions, tile->beside[BESIDE_SELF] * (size_t)TILE_CELLS + row * TILE_SIDE,
                          TILE_SIDE);
}

const Place *regions_places(Job *job, Regions *regions, const World *world, size_t *count) {
    if (regions->places.count == 0 &&
        VEC_RESERVE(job, &regions->places, world_open_count(world) + 1)) {
        if (world->is_graph)
            regions_list_labelled(regions, 1, world->graph.node_count);
        else if (!tile_rows_in_order(job, &world->grid, regions, regions_list_row))
            regions->places.count = 0;
    }
    *count = regions->places.count;
    return regions->places.items;
}

static void regions_renumber(Job *job, Regions *regions, const World *world) {
    size_t count;
    const Place *places = regions_places(job, regions, world, &count);
    uint32_t *numbers = mem_zeroed(job, (size_t)regions->count + 1, sizeof *numbers);
    uint32_t last = 0;
    for (size_t i = 0; numbers && i < count; i++) {
        uint32_t *label = &regions->labels[places[i]];
        if (!numbers[*label]) numbers[*label] = ++last;
        *label = numbers[*label];
    }
    mem_free(numbers);
}

/* One row of a tile. Runs are numbered from 1 in point_order, and go on across tiles. */
typedef struct {
    uint32_t runs_before;
    uint16_t open;   /* the cells where the mover can stand */
    uint16_t starts; /* those of them that begin a run */
} RunRow;

typedef struct {
    RunRow *rows;      /* by tile * TILE_SIDE + row */
    uint32_t *parents; /* by run. A set's root is its first run */
    uint32_t run_count;
    /* The cells of an even and an odd row that touch their neighbours to the north-west, and then
     * those that touch the north-east. */
    unsigned joins[2][2];
} Runs;

/* Without a call, where the processor has no instruction for it. */
static unsigned count_bits(unsigned bits16) {
    bits16 -= bits16 >> 1 & 0x5555;
    bits16 = (bits16 & 0x3333) + (bits16 >> 2 & 0x3333);
    return ((bits16 + (bits16 >> 4)) & 0x0f0f) * 0x0101 >> 8 & 0xff;
}

static uint32_t run_at(RunRow row, int x) {
    return row.runs_before + count_bits(row.starts & ((2U << x) - 1));
}

static uint32_t runs_root(uint32_t *parents, uint32_t run) {
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static void runs_join(Runs *runs, uint32_t a, uint32_t b) {
    a = runs_root(runs->parents, a);
    b = runs_root(runs->parents, b);
    runs->parents[a] = runs->parents[b] = a < b ? a : b;
}

/* The row `y` of a tile, which may be -1, or that of its neighbour to the west or east. */
static RunRow runs_row(const Runs *runs, const Tile *tile, int dx, int y) {
    size_t number = tile->beside[beside_index(dx, y < 0 ? -1 : 0, 0)];
    return runs->rows[number * TILE_SIDE + (size_t)(y & (TILE_SIDE - 1))];
}

/* Joins each cell to its open neighbour `dx` along in the row above, unless the cell between them
 * in that row is open, and so has joined them already. */
static void runs_join_diagonals(Runs *runs, const Tile *tile, int y, int dx) {
    RunRow row = runs_row(runs, tile, 0, y), above = runs_row(runs, tile, 0, y - 1);
    RunRow beyond = runs_row(runs, tile, dx, y - 1);
    unsigned shifted = dx < 0 ? (unsigned)above.open << 1 | (unsigned)beyond.open >> (TILE_SIDE - 1)
                              : ((unsigned)beyond.open << TILE_SIDE | above.open) >> 1;
    for (unsigned left = runs->joins[dx > 0][y % 2] & row.open & shifted & ~(unsigned)above.open;
         left; left &= left - 1) {
        int x = __builtin_ctz(left), other = x + dx;
        runs_join(runs, run_at(row, x),
                  run_at(other & TILE_SIDE ? beyond : above, other & (TILE_SIDE - 1)));
    }
}

static void runs_scan_row(void *context, const Tile *tile, size_t y) {
    Runs *runs = context;
    RunRow *row = &runs->rows[tile->beside[BESIDE_SELF] * (size_t)TILE_SIDE + y];
    unsigned west = (unsigned)runs_row(runs, tile, -1, (int)y).open >> (TILE_SIDE - 1);
    row->starts = (uint16_t)(row->open & ~((unsigned)row->open << 1 | west));
    row->runs_before = runs->run_count;
    for (uint32_t i = 1; i <= TILE_SIDE / 2; i++)
        runs->parents[runs->run_count + i] = runs->run_count + i;
    runs->run_count += count_bits(row->starts);

    /* Two runs first meet at a cell where one of them starts. */
    RunRow above = runs_row(runs, tile, 0, (int)y - 1);
    unsigned meetings = (unsigned)(row->open & above.open & (row->starts | above.starts));
    for (; meetings; meetings &= meetings - 1) {
        int x = __builtin_ctz(meetings);
        runs_join(runs, run_at(*row, x), run_at(above, x));
    }
    if (runs->joins[0][y % 2]) runs_join_diagonals(runs, tile, (int)y, -1);
    if (runs->joins[1][y % 2]) runs_join_diagonals(runs, tile, (int)y, 1);
}

/* False if the metric does not suit. A move that needs a way round by side steps joins nothing that
 * those do not. */
static bool runs_learn_moves(Runs *runs, const Metric *metric) {
    const Traits *traits = &metric->traits;
    if (metric->world->is_graph || !traits->walls_only || traits->has_links ||
        traits->has_crossings || traits->wrap.x || traits->wrap.y || traits->diamonds)
        return false;
    uint32_t direct = 0;
    for (int move = 0; move < metric->moves->count; move++)
        direct |= (uint32_t)(metric->moves->list[move].clear_ways == 0) << move;
    direct &= metric->moves->used;
    for (int at = 0; at < 8; at++) {
        int east = at / 4, y = at / 2 % 2, x = at % 2, move = east ? NORTH_EAST : NORTH_WEST;
        int line = metric_line(metric, (Point){x, y, 0});
        if (direct >> move & 1 && metric->moves->list[move].from_line[line])
            runs->joins[east][y] |= 0x5555U << x;
    }
    return !traits->leaves_floor && (direct | DIAGONAL_MOVES) == (1U << FLAT_MOVES) - 1;
}

/* Fills in the open cells, and makes room for the runs. */
static bool runs_begin(Job *job, Runs *runs, Metric *metric) {
    const Grid *grid = &metric->world->grid;
    Point footprint = metric->traits.footprint;
    bool as_stored = !metric->base && footprint.x == 1 && footprint.y == 1;
    size_t most_runs = TILE_SIDE;
    runs->rows = mem_zeroed(job, grid->tiles.count, TILE_SIDE * sizeof(RunRow));
    for (uint32_t tile = 1; tile < grid->tiles.count && job_ok(job) && job_work(job, 1); tile++) {
        const Prices *prices = as_stored ? NULL : metric_prices(job, metric, tile, IN);
        const Mask *open = prices ? &prices->stand : &grid->tiles.items[tile]->open;
        for (size_t y = 0; y < TILE_SIDE; y++) {
            unsigned bits = runs->rows[(size_t)tile * TILE_SIDE + y].open = open->rows[y];
            most_runs += count_bits(bits & ~(bits << 1));
        }
    }
    runs->parents = job_ok(job) ? mem_alloc(job, most_runs, sizeof *runs->parents) : NULL;
    return runs->parents != NULL;
}

static void runs_write_labels(Job *job, Runs *runs, Regions *regions) {
    /* A run's parent comes before it, so each becomes its region's number in one pass. */
    uint32_t *numbers = runs->parents;
    numbers[0] = 0;
    for (uint32_t run = 1; run <= runs->run_count; run++)
        numbers[run] = numbers[run] == run ? ++regions->count : numbers[numbers[run]];
    regions->labels = mem_alloc(job, regions->place_limit, sizeof *regions->labels);
    regions->leaks.items = mem_zeroed(job, regions->count, sizeof(bool));
    regions->leaks.count = regions->leaks.capacity = regions->count;
    for (size_t at = 0; at < regions->place_limit / TILE_SIDE && job_ok(job) && job_work(job, 1);
         at++) {
        RunRow row = runs->rows[at];
        uint32_t *labels = regions->labels + at * TILE_SIDE;
        UNROLLED(16)
        for (int x = 0; x < TILE_SIDE; x++) {
            row.runs_before += row.starts >> x & 1;
            labels[x] = numbers[row.runs_before] & -(uint32_t)(row.open >> x & 1);
        }
    }
}

Regions *regions_label(Job *job, Metric *metric, bool ordered) {
    Runs runs = {0};
    if (!runs_learn_moves(&runs, metric)) {
        Regions *regions = regions_build(job, metric);
        if (regions && ordered) regions_renumber(job, regions, metric->world);
        return shared_finish(job, regions);
    }
    Regions *regions = regions_new(job);
    if (regions && runs_begin(job, &runs, metric) &&
        tile_rows_in_order(job, &metric->world->grid, &runs, runs_scan_row)) {
        regions->place_limit = world_place_limit(metric->world);
        runs_write_labels(job, &runs, regions);
    }
    mem_free(runs.rows);
    mem_free(runs.parents);
    return shared_finish(job, regions);
}
