/* Two ways to label regions.
 *
 * In general they are strongly connected components, found by the path-based method (Gabow, 2000)
 * with stacks of its own in place of recursion.
 *
 * Where every step between open neighbours is legal both ways, they are the connected components of
 * an image. It is far quicker to label those by runs of open cells, joined by union-find (He, Chao
 * and Suzuki, "A Run-Based Two-Scan Labeling Algorithm", 2008). */
#include "index/regions.h"

#include "base/union_find.h"

static void regions_clear(void *object) {
    Regions *regions = object;
    mem_free(regions->labels);
    mem_free(regions->leaks.items);
    mem_free(regions->places.items);
}

size_t regions_size(const void *index) {
    const Regions *regions = index;
    return mem_size(regions) + mem_size(regions->labels) + mem_size(regions->leaks.items) +
           mem_size(regions->places.items);
}

static int tile_corner_order(const void *a, const void *b) {
    return point_compare((*(const Tile *const *)a)->corner, (*(const Tile *const *)b)->corner);
}

/* The first place of each row of each tile, in point_order, and then NO_PLACE. For mem_free. */
static Place *grid_rows_in_order(Job *job, const Grid *grid) {
    size_t count = grid->tiles.count - 1;
    AUTO_FREE Tile **tiles = (Tile **)mem_copy(job, grid->tiles.items + 1, count * sizeof(Tile *));
    Place *rows = tiles ? mem_zeroed(job, count * TILE_SIDE + 1, sizeof *rows) : NULL;
    if (!rows) return NULL;
    sort_items(tiles, count, sizeof(Tile *), tile_corner_order);
    for (size_t first = 0, end = 0, at = 0; first < count; first = end) {
        Point corner = tiles[first]->corner;
        while (end < count && tiles[end]->corner.y == corner.y && tiles[end]->corner.z == corner.z)
            end++;
        for (Place cell = 0; cell < TILE_CELLS; cell += TILE_SIDE) {
            for (size_t i = first; i < end; i++)
                rows[at++] = tiles[i]->beside[BESIDE_SELF] * TILE_CELLS + cell;
        }
    }
    return rows;
}

static void regions_list_labelled(Regions *regions, Place first, size_t count) {
    for (Place place = first; place < first + count; place++) {
        regions->places.items[regions->places.count] = place;
        regions->places.count += regions->labels[place] != 0;
    }
}

const Place *regions_places(Job *job, Regions *regions, const World *world, size_t *count) {
    if (regions->places.count == 0 &&
        VEC_RESERVE(job, &regions->places, world_open_count(world) + 1)) {
        if (world->is_graph) regions_list_labelled(regions, 1, world->graph.node_count);
        AUTO_FREE Place *rows = world->is_graph ? NULL : grid_rows_in_order(job, &world->grid);
        for (const Place *row = rows; row && *row && job_work(job, 1); row++)
            regions_list_labelled(regions, *row, TILE_SIDE);
        if (!job_ok(job)) regions->places.count = 0;
    }
    *count = regions->places.count;
    return regions->places.items;
}

static void regions_renumber(Job *job, Regions *regions, const World *world) {
    size_t count;
    const Place *places = regions_places(job, regions, world, &count);
    AUTO_FREE uint32_t *numbers = mem_zeroed(job, (size_t)regions->count + 1, sizeof *numbers);
    uint32_t last = 0;
    for (size_t i = 0; numbers && i < count; i++) {
        uint32_t *label = &regions->labels[places[i]];
        if (!numbers[*label]) numbers[*label] = ++last;
        *label = numbers[*label];
    }
}

/* Until a place's region is complete, its label is this bit with its index in `waiting`. */
#define WAITING 0x80000000U
/* In `work`, this bit with such an index ends the depth-first search from that place. */
#define LEAVING 0x80000000U

/* The waiting places from `first` on, up to the next group, can all reach each other. */
typedef struct {
    uint32_t first;
    bool leaks;
} Group;

typedef struct {
    Job *job;
    Metric *metric;
    Regions *regions;
    Steps steps;
    VEC(uint32_t) work;
    VEC(Place) waiting;
    VEC(Group) groups;
} Labeller;

/* Handles a step from the last group to a visited place. If that is still waiting, the step closes
 * a cycle, and the groups on it merge. If not, it leaves the region. */
static inline void labeller_join(Labeller *labeller, uint32_t label) {
    Group *last = &VEC_LAST(&labeller->groups);
    last->leaks |= !(label & WAITING);
    for (; label & WAITING && last->first > (label & ~WAITING); last--, labeller->groups.count--)
        last[-1].leaks |= last->leaks;
}

static bool labeller_enter(Labeller *labeller, Place place) {
    Job *job = labeller->job;
    uint32_t *labels = labeller->regions->labels;
    uint32_t index = (uint32_t)labeller->waiting.count;
    labels[place] = WAITING | index;
    labeller->steps.count = 0;
    if (!VEC_PUSH(job, &labeller->waiting, place) ||
        !VEC_PUSH(job, &labeller->groups, (Group){index, false}) ||
        !metric_steps(job, labeller->metric, place, OUT, &labeller->steps) ||
        !VEC_RESERVE(job, &labeller->work, labeller->steps.count + 1))
        return false;
    labeller->work.items[labeller->work.count++] = LEAVING | index;
    for (size_t i = 0; i < labeller->steps.count; i++) {
        Place next = labeller->steps.items[i].to;
        if (labels[next])
            labeller_join(labeller, labels[next]);
        else
            labeller->work.items[labeller->work.count++] = next;
    }
    return job_work(job, 1);
}

static bool labeller_leave(Labeller *labeller, uint32_t index) {
    Regions *regions = labeller->regions;
    Group group = VEC_LAST(&labeller->groups);
    if (group.first != index) return true;
    regions->count++;
    while (labeller->waiting.count > index)
        regions->labels[labeller->waiting.items[--labeller->waiting.count]] = regions->count;
    if (--labeller->groups.count > 0) labeller_join(labeller, regions->count);
    return VEC_PUSH(labeller->job, &regions->leaks, group.leaks);
}

static void labeller_walk(Labeller *labeller, Place root) {
    const uint32_t *labels = labeller->regions->labels;
    for (bool ok = labeller_enter(labeller, root); ok && labeller->work.count > 0;) {
        uint32_t next = labeller->work.items[--labeller->work.count];
        if (next & LEAVING)
            ok = labeller_leave(labeller, next & ~LEAVING);
        else if (labels[next])
            labeller_join(labeller, labels[next]);
        else
            ok = labeller_enter(labeller, next);
    }
}

static void regions_label_strongly(Job *job, Regions *regions, Metric *metric) {
    size_t limit = world_place_limit(metric->world);
    regions->labels = mem_zeroed(job, limit, sizeof *regions->labels);
    Labeller labeller = {job, metric, .regions = regions};
    for (Place place = 1; place < limit && job_ok(job); place++) {
        if (!regions->labels[place] && metric_stands(job, metric, place))
            labeller_walk(&labeller, place);
    }
    mem_free(labeller.steps.items);
    mem_free(labeller.work.items);
    mem_free(labeller.waiting.items);
    mem_free(labeller.groups.items);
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

/* __builtin_popcount is a slow call, where the processor may have no instruction for it. */
static unsigned count_bits(unsigned bits16) {
    bits16 -= bits16 >> 1 & 0x5555;
    bits16 = (bits16 & 0x3333) + (bits16 >> 2 & 0x3333);
    return ((bits16 + (bits16 >> 4)) & 0x0f0f) * 0x0101 >> 8 & 0xff;
}

/* The number of the run that an open cell is in. */
static uint32_t run_at(RunRow row, int x) {
    return row.runs_before + count_bits(row.starts & ((2U << x) - 1));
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
        set_join(runs->parents, run_at(row, x),
                 run_at(other & TILE_SIDE ? beyond : above, other & (TILE_SIDE - 1)));
    }
}

static void runs_scan_row(Runs *runs, const Tile *tile, Place first) {
    RunRow *row = &runs->rows[first / TILE_SIDE];
    int y = place_y(first);
    unsigned west = (unsigned)runs_row(runs, tile, -1, y).open >> (TILE_SIDE - 1);
    row->starts = (uint16_t)(row->open & ~((unsigned)row->open << 1 | west));
    row->runs_before = runs->run_count;
    for (uint32_t i = 1; i <= TILE_SIDE / 2; i++)
        runs->parents[runs->run_count + i] = runs->run_count + i;
    runs->run_count += count_bits(row->starts);

    /* Two runs first meet at a cell where one of them starts. */
    RunRow above = runs_row(runs, tile, 0, y - 1);
    unsigned meetings = (unsigned)(row->open & above.open & (row->starts | above.starts));
    for (; meetings; meetings &= meetings - 1) {
        int x = __builtin_ctz(meetings);
        set_join(runs->parents, run_at(*row, x), run_at(above, x));
    }
    if (runs->joins[0][y % 2]) runs_join_diagonals(runs, tile, y, -1);
    if (runs->joins[1][y % 2]) runs_join_diagonals(runs, tile, y, 1);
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

/* Fills in the open cells of each row, and gives a bound on the count of runs. */
static size_t runs_read_open(Job *job, Runs *runs, Metric *metric) {
    const Grid *grid = &metric->world->grid;
    Point footprint = metric->traits.footprint;
    bool as_stored = !metric->base && footprint.x == 1 && footprint.y == 1;
    size_t most_runs = TILE_SIDE;
    for (uint32_t tile = 1; tile < grid->tiles.count && job_ok(job) && job_work(job, 1); tile++) {
        const Prices *prices = as_stored ? NULL : metric_prices(job, metric, tile, IN);
        const Mask *open = prices ? &prices->stand : &grid->tiles.items[tile]->open;
        for (size_t y = 0; y < TILE_SIDE; y++) {
            unsigned bits = runs->rows[(size_t)tile * TILE_SIDE + y].open = open->rows[y];
            most_runs += count_bits(bits & ~(bits << 1));
        }
    }
    return most_runs;
}

static void regions_label_by_runs(Job *job, Regions *regions, Metric *metric, Runs *runs) {
    const Grid *grid = &metric->world->grid;
    size_t row_count = grid->tiles.count * TILE_SIDE;
    AUTO_FREE RunRow *rows = runs->rows = mem_zeroed(job, row_count, sizeof *rows);
    AUTO_FREE uint32_t *numbers = runs->parents =
        mem_alloc(job, runs_read_open(job, runs, metric), sizeof *numbers);
    Place *order = grid_rows_in_order(job, grid);
    for (const Place *row = order; job_ok(job) && *row && job_work(job, 1); row++)
        runs_scan_row(runs, grid_tile(grid, *row), *row);
    mem_free(order);
    if (!job_ok(job)) return;

    /* A run's parent comes before it, so each becomes its region's number in one pass. */
    numbers[0] = 0;
    for (uint32_t run = 1; run <= runs->run_count; run++)
        numbers[run] = numbers[run] == run ? ++regions->count : numbers[numbers[run]];
    regions->labels = mem_alloc(job, row_count, TILE_SIDE * sizeof *regions->labels);
    (void)VEC_EXTEND(job, &regions->leaks, regions->count);
    for (size_t at = 0; at < row_count && job_ok(job) && job_work(job, 1); at++) {
        RunRow row = rows[at];
        uint32_t *labels = regions->labels + at * TILE_SIDE;
        UNROLLED(16)
        for (int x = 0; x < TILE_SIDE; x++) {
            row.runs_before += row.starts >> x & 1;
            labels[x] = numbers[row.runs_before] & -(uint32_t)(row.open >> x & 1);
        }
    }
}

Regions *regions_label(Job *job, Metric *metric, bool ordered) {
    Regions *regions = shared_new(job, sizeof *regions, regions_clear);
    if (!regions) return NULL;
    Runs runs = {0};
    if (runs_learn_moves(&runs, metric)) {
        regions_label_by_runs(job, regions, metric, &runs);
    } else {
        regions_label_strongly(job, regions, metric);
        if (ordered && job_ok(job)) regions_renumber(job, regions, metric->world);
    }
    return shared_finish(job, regions);
}
