/* A jump point graph (Harabor, Uras, Stuckey and Koenig, 2019) that is made as searches need it. */
#include "search/jump_graph.h"

#include <string.h>

/* A graph is made afresh when half of it is waste, and so many bytes more. */
enum { HARMLESS_WASTE = 1 << 16 };

enum { WORK_OF_A_TABLE = 4 * TILE_CELLS };

static void jump_graph_clear(void *object) {
    JumpGraph *graph = object;
    mem_free(graph->tiles.items);
    pages_free(&graph->tables);
    mem_free(graph->vertices.items);
    slots_free(&graph->vertex_at);
    mem_free(graph->words.items);
    mem_free(graph->labels.items);
}

static size_t jump_graph_size(const MetricIndex *index) {
    const JumpGraph *graph = (const JumpGraph *)index;
    size_t size = mem_size(graph) + mem_size(graph->tiles.items) + mem_size(graph->labels.items) +
                  mem_size(graph->vertices.items) + mem_size(graph->words.items) +
                  graph->tables.size;
    for (size_t i = 0; i < graph->vertex_at.count; i++)
        size += mem_size(graph->vertex_at.items[i]);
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
            if (tile < graph->tiles.count) graph->tiles.items[tile].table = NULL;
        }
    }
}

static bool jump_graph_is_fit(const JumpGraph *graph, Usual usual) {
    size_t used = graph->vertices.count * sizeof(JumpPoint) + graph->words.count * sizeof(uint32_t);
    return graph->usual.cost == usual.cost && graph->stamp < UINT16_MAX - 1 &&
           graph->waste < used / 2 + HARMLESS_WASTE;
}

static Metric *metric_root(Metric *metric) {
    return metric->base ? metric_root(metric->base) : metric;
}

JumpGraph *jump_graph_of(Metric *metric) {
    return (JumpGraph *)metric_root(metric)->index;
}

JumpGraph *jump_graph_take(Job *job, Metric *metric) {
    Usual usual = usual_of(metric);
    metric = metric_root(metric);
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
        pages_reset(&graph->tables, sizeof(JumpTable));
        /* Word 0 begins a fan that is never up to date. */
        (void)(VEC_PUSH(job, &graph->vertices, (JumpPoint){0}) && VEC_PUSH(job, &graph->words, 0));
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

void jump_graph_unlabel(JumpGraph *graph) {
    for (size_t i = 0; i < graph->labels.count; i++)
        jump_end(graph, graph->labels.items[i].jump)->g = NO_UNITS;
    graph->labels.count = 0;
}

void jump_graph_give(JumpGraph *graph) {
    jump_graph_unlabel(graph);
    shared_drop(graph->metric->index);
    graph->metric->index = &graph->index;
}

uint32_t jump_to(Job *job, JumpGraph *graph, Place place, uint32_t way) {
    uint32_t *vertex = slots_at(job, &graph->vertex_at, place);
    if (vertex && *vertex == START_VERTEX &&
        VEC_PUSH(job, &graph->vertices, jump_point(&graph->metric->world->grid, place)))
        *vertex = (uint32_t)graph->vertices.count - 1;
    return (vertex ? *vertex : START_VERTEX) * JUMP_WAYS + way;
}

/* A bit for the tile of a coordinate, and for so many before and after it. */
static inline uint64_t torus_span(unsigned coordinate, unsigned before, unsigned after) {
    uint64_t span = before + after < TORUS ? ((uint64_t)2 << (before + after)) - 1 : UINT64_MAX;
    unsigned first = (coordinate / TILE_SIDE - before) % TORUS;
    return span << first | span >> (-first % TORUS);
}

/* Marks the tiles that have a cell so near a point. */
static void view_mark(JumpView *view, Point point, int64_t margin) {
    unsigned cells = margin < TORUS * TILE_SIDE ? (unsigned)margin : TORUS * TILE_SIDE;
    unsigned x = (unsigned)point.x - cells;
    unsigned y = (unsigned)point.y - cells;
    uint64_t columns = torus_span(x, 0, (x % TILE_SIDE + 2 * cells) / TILE_SIDE);
    uint64_t rows = torus_span(y, 0, (y % TILE_SIDE + 2 * cells) / TILE_SIDE);
    view->marked_columns |= columns;
    view->marked_rows |= rows;
    for (; rows; rows &= rows - 1)
        view->marks[__builtin_ctzll(rows)] |= columns;
}

typedef struct {
    const JumpTile *tile; /* `own`, or the graph's */
    JumpTile own;
    JumpTable table;
} ViewPage;

void jump_view_aim(JumpView *view, const Target *target, Pages *pages) {
    const Sites *overlays[] = {target->metric->avoid, target->metric->extra};
    view->arrivals = target->goals.count > 1 || target->within > 0;
    if (!view->arrivals && !target->metric->base) return;
    view->target = target;
    view->pages = pages;
    pages_reset(pages, sizeof(ViewPage));
    for (size_t i = 0; view->arrivals && i < target->goals.count; i++)
        view_mark(view, target->goals.items[i].point, target->within);
    for (size_t kind = 0; kind < COUNT_OF(overlays); kind++) {
        for (size_t i = 0; overlays[kind] && i < overlays[kind]->list.count; i++)
            view_mark(view, overlays[kind]->list.items[i].point, target->metric->rules.size + 1);
    }
}

static const JumpTile *view_keep_tile(JumpView *view, uint32_t number) {
    JumpGraph *graph = view->graph;
    JumpTile *kept = &graph->tiles.items[number];
    if (kept->table || !view->job) return kept->table ? kept : NULL;
    JumpTable table;
    JumpTile tile = {.table = &table};
    view->work += WORK_OF_A_TABLE;
    if (!jump_tile_derive(view->job, &tile, graph->metric, graph->usual, number, NULL)) return NULL;
    bool clear = jump_table_is_clear(&table, graph->usual.diagonals);
    tile.table = clear ? &graph->clear : pages_find(&graph->tables, number);
    if (!tile.table && !(tile.table = pages_add(view->job, &graph->tables, number))) return NULL;
    *tile.table = table;
    *kept = tile;
    return kept;
}

const JumpTile *jump_view_meet(JumpView *view, uint32_t number) {
    const Target *target = view->target;
    const JumpTile *kept = view_keep_tile(view, number);
    if (!kept || !target || !(view->marks[kept->y] >> kept->x & 1)) return kept;
    ViewPage *page = pages_find(view->pages, number);
    if (page) return page->tile;
    if (!(page = pages_add(view->job, view->pages, number))) return NULL;
    const Tile *tile = target->metric->world->grid.tiles.items[number];
    Mask cells;
    bool arrives = view->arrivals && target_arrivals(target, tile, &cells);
    if (!arrives && !metric_alters(target->metric, box_grown(tile_box(tile), (Point){1, 1, 0})))
        return page->tile = kept;
    page->own.table = &page->table;
    bool derived = jump_tile_derive(view->job, &page->own, target->metric, view->graph->usual,
                                    number, arrives ? &cells : NULL);
    return page->tile = derived ? &page->own : NULL;
}

static bool fan_is_marked(const Fan *fan, const JumpPoint *vertex, const JumpView *view) {
    const uint8_t *extent = fan->extent;
    uint64_t columns =
        view->marked_columns & torus_span(vertex->x, extent[WEST / 2], extent[EAST / 2]);
    uint64_t rows = view->marked_rows & torus_span(vertex->y, extent[NORTH / 2], extent[SOUTH / 2]);
    for (rows = columns ? rows : 0; rows; rows &= rows - 1) {
        if (view->marks[__builtin_ctzll(rows)] & columns) return true;
    }
    return false;
}

static bool fan_is_edited(const Fan *fan, const JumpPoint *vertex, const JumpGraph *graph) {
    if (fan->stamp == graph->stamp) return false;
    for (int y = -fan->extent[NORTH / 2]; y <= fan->extent[SOUTH / 2]; y++) {
        const uint16_t *row = graph->stamps[(vertex->y / TILE_SIDE + y) & (TORUS - 1)];
        for (int x = -fan->extent[WEST / 2]; x <= fan->extent[EAST / 2]; x++) {
            if (row[(vertex->x / TILE_SIDE + x) & (TORUS - 1)] > fan->stamp) return true;
        }
    }
    return false;
}

const Fan *jump_fan(JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    const JumpPoint *vertex = jump_end(graph, jump);
    uint32_t way = jump % JUMP_WAYS;
    if (way != ANY_WAY && vertex->fans[way]) {
        Fan *kept = jump_kept_fan(graph, jump);
        if ((!kept->clipped || kept->farthest > view->reach) &&
            !fan_is_edited(kept, vertex, graph)) {
            kept->stamp = graph->stamp;
            if (!fan_is_marked(kept, vertex, view)) return kept;
        }
    }
    size_t vertices = graph->vertices.count;
    const Fan *fan = jump_scan(view, jump);
    if (!fan || way == ANY_WAY || fan_is_marked(fan, jump_end(graph, jump), view)) {
        if (view->target) graph->waste += (graph->vertices.count - vertices) * sizeof(JumpPoint);
        return fan;
    }
    uint32_t *at = &jump_end(graph, jump)->fans[way];
    if (*at) graph->waste += sizeof *fan + fan->count * sizeof(uint32_t);
    *at = (uint32_t)graph->words.count;
    graph->words.count += FAN_WORDS + (size_t)fan->count;
    return fan;
}
