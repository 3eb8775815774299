/* A jump point graph (Harabor, Uras, Stuckey and Koenig, 2019) that is made as searches need it, by
 * scanning the tiles' tables. A sweep's runs cross each tile together, as a mask of lines. */
#include "search/jump_graph.h"

#include "base/compiler.h"

#include <string.h>

enum { FAN_WORDS = sizeof(Fan) / sizeof(uint32_t), HARMLESS_WASTE = 1 << 16 };

static JumpTable *jump_tile_owned(const JumpTile *tile) {
    return tile->clear ? NULL : tile->table;
}

static void jump_graph_clear(void *object) {
    JumpGraph *graph = object;
    for (size_t i = 0; i < graph->tiles.count; i++)
        mem_free(jump_tile_owned(&graph->tiles.items[i]));
    mem_free(graph->tiles.items);
    mem_free(graph->clear);
    mem_free(graph->vertices.items);
    mem_free(graph->slots);
    mem_free(graph->words.items);
    mem_free(graph->labels.items);
    slots_free(&graph->steps);
}

static size_t jump_graph_size(const MetricIndex *index) {
    const JumpGraph *graph = (const JumpGraph *)index;
    size_t size = mem_size(graph) + mem_size(graph->tiles.items) + mem_size(graph->slots) +
                  mem_size(graph->vertices.items) + mem_size(graph->words.items) +
                  mem_size(graph->labels.items);
    for (size_t i = 0; i < graph->tiles.count; i++)
        size += mem_size(jump_tile_owned(&graph->tiles.items[i]));
    return size;
}

static void jump_graph_forget(MetricIndex *index, Box box) {
    JumpGraph *graph = (JumpGraph *)index;
    box = box_grown(box, (Point){1, 1, 0});
    graph->edited = true;
    for (int64_t y = box.low.y >> TILE_SHIFT; y <= box.high.y >> TILE_SHIFT; y++) {
        for (int64_t x = box.low.x >> TILE_SHIFT; x <= box.high.x >> TILE_SHIFT; x++) {
            Point corner = {x * TILE_SIDE, y * TILE_SIDE, box.low.z};
            size_t tile = grid_find(&graph->metric->world->grid, corner) / TILE_CELLS;
            graph->stamps[y & (TORUS - 1)][x & (TORUS - 1)] = (uint16_t)(graph->stamp + 1);
            if (tile >= graph->tiles.count) continue;
            mem_free(jump_tile_owned(&graph->tiles.items[tile]));
            graph->tiles.items[tile].table = NULL;
        }
    }
}

static bool jump_graph_is_fit(const JumpGraph *graph, Usual usual) {
    size_t used = graph->vertices.count * sizeof(JumpPoint) + graph->words.count * sizeof(uint32_t);
    return graph->usual.cost == usual.cost && graph->stamp + 1 < FAN_STAMP &&
           graph->waste < used / 2 + HARMLESS_WASTE;
}

JumpGraph *jump_graph_take(Job *job, Metric *metric, Usual usual) {
    while (metric->base)
        metric = metric->base;
    JumpGraph *graph = (JumpGraph *)metric->index;
    metric->index = NULL;
    if (!graph || !jump_graph_is_fit(graph, usual)) {
        shared_drop(graph);
        graph = shared_new(job, sizeof *graph, jump_graph_clear);
        if (!graph) return NULL;
        graph->index.forget = jump_graph_forget;
        graph->index.size = jump_graph_size;
        graph->metric = metric;
        graph->usual = usual;
        graph->edited = true;
        /* Word 0 begins a fan that is never up to date. */
        (void)(VEC_PUSH(job, &graph->vertices, (JumpPoint){0}) && VEC_PUSH(job, &graph->words, 0) &&
               VEC_PUSH(job, &graph->words, 0));
    }
    graph->stamp += graph->edited;
    graph->edited = false;
    size_t more = metric->world->grid.tiles.count - graph->tiles.count;
    if (more > 0 && VEC_RESERVE(job, &graph->tiles, more)) {
        memset(graph->tiles.items + graph->tiles.count, 0, more * sizeof(JumpTile));
        graph->tiles.count += more;
    }
    return shared_finish(job, graph);
}

void jump_graph_give(JumpGraph *graph) {
    shared_drop(graph->metric->index);
    graph->metric->index = &graph->index;
}

static inline uint32_t *jump_graph_slot(const JumpGraph *graph, Place place) {
    /* The cells of a tile lie together, as they are wanted together. */
    size_t at = (place / TILE_CELLS * 0x9e3779b97f4a7c15U >> 32) + (place * 0x9e3779b9U >> 24);
    for (;; at++) {
        uint32_t *slot = &graph->slots[at & (graph->slot_count - 1)];
        if (!*slot || graph->vertices.items[*slot].place == place) return slot;
    }
}

uint32_t jump_graph_vertex(Job *job, JumpGraph *graph, Place place) {
    if (2 * graph->vertices.count > graph->slot_count) {
        size_t count = graph->slot_count ? 2 * graph->slot_count : TILE_CELLS;
        uint32_t *slots = mem_zeroed(job, count, sizeof *slots);
        if (!slots) return START_VERTEX;
        mem_free(graph->slots);
        graph->slots = slots;
        graph->slot_count = count;
        for (uint32_t i = START_VERTEX + 1; i < graph->vertices.count; i++)
            *jump_graph_slot(graph, graph->vertices.items[i].place) = i;
    }
    uint32_t *slot = jump_graph_slot(graph, place);
    if (!*slot && VEC_PUSH(job, &graph->vertices, vertex_at(&graph->metric->world->grid, place)))
        *slot = (uint32_t)graph->vertices.count - 1;
    return *slot;
}

static const JumpTile *jump_graph_tile(Job *job, JumpGraph *graph, uint32_t number) {
    JumpTile *kept = &graph->tiles.items[number];
    if (kept->table) return kept;
    JumpTable table;
    JumpTile tile = {.table = &table};
    if (!jump_tile_derive(job, &tile, graph->metric, graph->usual, number, NULL)) return NULL;
    tile.table = tile.clear ? graph->clear : NULL;
    if (!tile.table) {
        if (!(tile.table = mem_alloc(job, 1, sizeof table))) return NULL;
        *tile.table = table;
        if (tile.clear) graph->clear = tile.table;
    }
    *kept = tile;
    return kept;
}

const JumpTile *jump_view_meet(const JumpView *view, uint32_t number) {
    const Target *target = view->target;
    if (!target) return jump_graph_tile(view->job, view->graph, number);
    ViewPage *page = pages_find(view->pages, number);
    if (page) return page->tile;
    if (!(page = pages_add(view->job, view->pages, number))) return NULL;
    const Tile *tile = target->metric->world->grid.tiles.items[number];
    Mask cells;
    bool arrives = view->arrivals && target_arrivals(target, tile, &cells);
    if (!arrives && !metric_alters(target->metric, box_grown(tile_box(tile), (Point){1, 1, 0})))
        return page->tile = jump_graph_tile(view->job, view->graph, number);
    page->own.table = &page->table;
    bool derived = jump_tile_derive(view->job, &page->own, target->metric, view->graph->usual,
                                    number, arrives ? &cells : NULL);
    return page->tile = derived ? &page->own : NULL;
}

unsigned jump_onward(const JumpGraph *graph, const JumpTable *table, uint32_t jump) {
    bool diagonals = graph->usual.diagonals;
    unsigned cell = graph->vertices.items[jump / JUMP_WAYS].place % TILE_CELLS;
    int way = (int)(jump % JUMP_WAYS);
    if (way == ANY_WAY) return diagonals ? 0xff : 0x55;
    unsigned onward = 0;
    for (int move = 2 * way; move <= 2 * way + diagonals; move++) {
        if (mask_has(&table->stops[move], cell))
            onward |= jump_table_onward(table, diagonals, move, cell);
    }
    return onward;
}

/* Its jumps are the last of the graph's words, and name places until it ends. */
typedef struct {
    JumpView view;
    int extent[SIDE_MOVES];
} Scanner;

typedef struct {
    const JumpTile *tile;
    uint32_t number;
    int across, down; /* in tiles, from the vertex */
} Spot;

/* False once a scan has gone too far in the direction of a side move. */
SPECIALISED bool scanner_extend(Scanner *scan, int move, int tiles) {
    int *extent = &scan->extent[move / 2];
    *extent = tiles > *extent ? tiles : *extent;
    return tiles <= scan->view.reach;
}

SPECIALISED bool scanner_enter(Scanner *scan, Spot *at, int dx, int dy) {
    at->across += dx;
    at->down += dy;
    bool near = !dx || scanner_extend(scan, dx > 0 ? EAST : WEST, dx * at->across);
    near &= !dy || scanner_extend(scan, dy > 0 ? SOUTH : NORTH, dy * at->down);
    at->number = at->tile->beside[move_toward(dx, dy)];
    return near && (at->tile = jump_view_tile(&scan->view, at->number));
}

/* Adds the jump to the first stop from a cell on. There is one in the tile. */
SPECIALISED void scanner_add(Scanner *scan, const Spot *at, int move, int cell) {
    const Mask *stops = &at->tile->table->stops[move];
    unsigned row = stops->rows[cell / TILE_SIDE];
    if (move == EAST) cell += __builtin_ctz(row >> cell % TILE_SIDE);
    if (move == WEST) cell -= __builtin_clz(row << (31 - cell % TILE_SIDE));
    while (move % 4 == SOUTH && !mask_has(stops, (unsigned)cell))
        cell += move_dy(move) * TILE_SIDE;
    Place place = at->number * TILE_CELLS + (Place)cell;
    (void)VEC_PUSH(scan->view.job, &scan->view.graph->words, place * JUMP_WAYS + (uint32_t)move / 2);
}

/* Follows the runs that leave a tile on some lines. */
SPECIALISED void scanner_lines(Scanner *scan, Spot at, int move, unsigned lines) {
    int entry = move < WEST ? 0 : TILE_SIDE - 1;
    while (lines && scanner_enter(scan, &at, move_dx(move), move_dy(move))) {
        for (unsigned met = lines & at.tile->meets[move / 2]; met; met &= met - 1) {
            int line = __builtin_ctz(met);
            scanner_add(scan, &at, move,
                        move_dx(move) ? line * TILE_SIDE + entry : entry * TILE_SIDE + line);
        }
        lines &= at.tile->passes[move / 2];
    }
}

/* Follows a run to the end of its first tile. Returns the bit of its line if it leaves. */
SPECIALISED unsigned scanner_run(Scanner *scan, const Spot *at, int move, int x, int y) {
    const JumpTable *table = at->tile->table;
    if (table->finds[move / 2].rows[y] >> x & 1)
        scanner_add(scan, at, move, (y + move_dy(move)) * TILE_SIDE + x + move_dx(move));
    return (table->leaves[move / 2].rows[y] >> x & 1U) << (move_dx(move) ? y : x);
}

/* How many steps a coordinate can take inside its tile. */
static inline int coordinate_room(int coordinate, int step) {
    return step > 0 ? TILE_SIDE - 1 - coordinate : step < 0 ? coordinate : TILE_SIDE;
}

static inline unsigned lines_between(int a, int b) {
    return a < b ? (2U << b) - (1U << a) : (2U << a) - (1U << b);
}

SPECIALISED void scanner_sweep(Scanner *scan, Spot at, int move, int x, int y) {
    const int dx = move_dx(move);
    const int dy = move_dy(move);
    const int left = move_turned(move, move % 2 - 2);
    const int right = move_turned(move, 2 - move % 2);
    unsigned lefts = 0;
    unsigned rights = 0;
    while (jump_table_usual(at.tile->table, move, x, y) & 1) {
        x += dx;
        y += dy;
        if ((x | y) & -TILE_SIDE) {
            scanner_lines(scan, at, left, lefts);
            scanner_lines(scan, at, right, rights);
            lefts = rights = 0;
            if (!scanner_enter(scan, &at, x >> TILE_SHIFT, y >> TILE_SHIFT)) return;
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
        if (at.tile->clear) {
            int across = coordinate_room(x, dx);
            int down = coordinate_room(y, dy);
            int steps = across < down ? across : down;
            unsigned columns = lines_between(x, x + steps * dx);
            unsigned rows = lines_between(y, y + steps * dy);
            lefts |= move_dx(left) ? rows : columns;
            rights |= move_dx(right) ? rows : columns;
            x += steps * dx;
            y += steps * dy;
        } else if (at.tile->table->stops[move].rows[y] >> x & 1) {
            scanner_add(scan, &at, move, y * TILE_SIDE + x);
            break;
        } else {
            lefts |= scanner_run(scan, &at, left, x, y);
            rights |= scanner_run(scan, &at, right, x, y);
        }
    }
    scanner_lines(scan, at, left, lefts);
    scanner_lines(scan, at, right, rights);
}

Fan *jump_scan(const JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    Place place = graph->vertices.items[jump / JUMP_WAYS].place;
    Spot at = {jump_view_tile(view, place / TILE_CELLS), place / TILE_CELLS, 0, 0};
    if (!at.tile || !VEC_RESERVE(view->job, &graph->words, FAN_WORDS)) return NULL;
    Scanner scan = {*view, {0}};
    size_t first = graph->words.count;
    size_t vertices = graph->vertices.count;
    graph->words.count += FAN_WORDS;
    int x = (int)(place % TILE_SIDE);
    int y = (int)(place % TILE_CELLS / TILE_SIDE);
    unsigned onward = jump_onward(graph, at.tile->table, jump);
#pragma GCC unroll 8
    for (int move = 0; move < FLAT_MOVES; move++) {
        if (!(onward >> move & 1)) continue;
        if (move % 2 || move_sweeps(move, graph->usual.diagonals))
            scanner_sweep(&scan, at, move, x, y);
        else
            scanner_lines(&scan, at, move, scanner_run(&scan, &at, move, x, y));
    }
    (void)VEC_RESERVE(view->job, &graph->words, FAN_READABLE);
    Fan *fan = (Fan *)&graph->words.items[first];
    fan->count = (uint16_t)(graph->words.count - first - FAN_WORDS);
    for (uint32_t *found = fan->jumps; found < fan->jumps + fan->count; found++)
        *found = jump_graph_vertex(view->job, graph, *found / JUMP_WAYS) * JUMP_WAYS + *found % JUMP_WAYS;
    for (int i = 0; i < SIDE_MOVES; i++)
        fan->extent[i] = (uint8_t)scan.extent[i];
    fan->state = (uint16_t)(graph->stamp | (fan_farthest(fan) > view->reach ? FAN_CLIPPED : 0) |
                            (mask_has(&at.tile->table->odd, place % TILE_CELLS) ? FAN_ODD : 0));
    graph->words.count = first;
    if (view->target) graph->waste += (graph->vertices.count - vertices) * sizeof(JumpPoint);
    return job_work(view->job, 1 + (size_t)fan_farthest(fan)) && job_ok(view->job) ? fan : NULL;
}

static bool fan_is_edited(const JumpGraph *graph, const JumpPoint *vertex, const Fan *fan) {
    unsigned stamp = fan->state & FAN_STAMP;
    if (stamp == graph->stamp) return false;
    for (int y = -fan->extent[NORTH / 2]; y <= fan->extent[SOUTH / 2]; y++) {
        const uint16_t *row = graph->stamps[(vertex->y / TILE_SIDE + y) & (TORUS - 1)];
        for (int x = -fan->extent[WEST / 2]; x <= fan->extent[EAST / 2]; x++) {
            if (row[(vertex->x / TILE_SIDE + x) & (TORUS - 1)] > stamp) return true;
        }
    }
    return false;
}

const Fan *jump_fan(const JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    const JumpPoint *vertex = &graph->vertices.items[jump / JUMP_WAYS];
    uint32_t at = vertex->fans[jump % JUMP_WAYS];
    Fan *fan = (Fan *)&graph->words.items[at];
    if (!at || (fan->state & FAN_CLIPPED && fan_farthest(fan) <= view->reach) ||
        fan_is_edited(graph, vertex, fan)) {
        if (at) graph->waste += sizeof *fan + fan->count * sizeof(uint32_t);
        fan = jump_scan(&(JumpView){view->job, graph, .reach = view->reach}, jump);
        if (!fan) return NULL;
        graph->vertices.items[jump / JUMP_WAYS].fans[jump % JUMP_WAYS] =
            (uint32_t)graph->words.count;
        graph->words.count += FAN_WORDS + (size_t)fan->count;
    }
    fan->state = (uint16_t)((fan->state & (FAN_ODD | FAN_CLIPPED)) | graph->stamp);
    return fan;
}
