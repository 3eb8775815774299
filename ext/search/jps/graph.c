/* A jump point graph (Harabor, Uras, Stuckey and Koenig, 2019) that is made as searches need it. */
#include "search/jps/jps.h"

/* A graph is made afresh when half of it is waste, and so many bytes more. */
enum { HARMLESS_WASTE = 1 << 16 };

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
    return mem_size(graph) + mem_size(graph->tiles.items) + mem_size(graph->labels.items) +
           mem_size(graph->vertices.items) + mem_size(graph->words.items) + graph->tables.size +
           graph->vertex_at.size;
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

/* Rent or buy: an overlay shares its base's graph, until the tables that searches have derived for
 * it one by one would have made a graph of its own. */
static Metric *metric_root(Metric *metric) {
    bool shares =
        metric->base && (metric->changed || metric->rented_tiles < metric->world->grid.tiles.count);
    return shares ? metric_root(metric->base) : metric;
}

bool jump_graph_has_table(Metric *metric, Place place) {
    const JumpGraph *graph = (JumpGraph *)metric_root(metric)->index;
    size_t tile = place / TILE_CELLS;
    return graph && tile < graph->tiles.count && graph->tiles.items[tile].table;
}

JumpGraph *jump_graph_of(Job *job, Metric *metric) {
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
        /* Vertex 0 is the start. The first words stand for successors that were never scanned,
         * and their stamp of 0 is never the graph's. */
        (void)(VEC_PUSH(job, &graph->vertices, (JumpPoint){0}) &&
               VEC_EXTEND(job, &graph->words, HEADER_WORDS));
    }
    graph->stamp += graph->edited;
    graph->edited = false;
    (void)VEC_EXTEND(job, &graph->tiles, metric->world->grid.tiles.count);
    metric->index = shared_finish(job, graph);
    return (JumpGraph *)metric->index;
}

void jump_graph_unlabel(JumpGraph *graph) {
    for (size_t i = 0; i < graph->labels.count; i++)
        jump_vertex(graph, graph->labels.items[i].jump)->g = NO_UNITS;
    graph->labels.count = 0;
}

uint32_t jump_to(Job *job, JumpGraph *graph, Place place, uint32_t way) {
    uint32_t *vertex = slots_at(job, &graph->vertex_at, place);
    if (vertex && *vertex == START_VERTEX &&
        VEC_PUSH(job, &graph->vertices, jump_point(&graph->metric->world->grid, place)))
        *vertex = (uint32_t)graph->vertices.count - 1;
    return (vertex ? *vertex : START_VERTEX) * JUMP_WAYS + way;
}

/* Marks the tiles that have a cell so near a point. */
static void torus_mark(Torus marks, Point point, int64_t margin) {
    int cells = margin < TORUS * TILE_SIDE / 2 ? (int)margin : TORUS * TILE_SIDE / 2;
    int left = (uint16_t)point.x;
    int top = (uint16_t)point.y;
    for (int y = (top - cells) >> TILE_SHIFT; y <= (top + cells) >> TILE_SHIFT; y++) {
        for (int x = (left - cells) >> TILE_SHIFT; x <= (left + cells) >> TILE_SHIFT; x++)
            marks[y & (TORUS - 1)][x & (TORUS - 1)] = 1;
    }
}

typedef struct {
    const JumpTile *tile; /* `own`, or the graph's */
    JumpTile own;
    JumpTable table;
} ViewPage;

void jump_view_aim(JumpView *view, const Target *target, Pages *pages) {
    const Metric *metric = target->metric;
    const Sites *overlays[] = {metric->changed, metric->avoid, metric->extra,
                               metric->locks ? metric->locks->doors : NULL};
    size_t kinds = view->graph->metric->base ? 1 : COUNT_OF(overlays);
    view->arrivals = target->goals.count > 1 || target->within > 0;
    if (!view->arrivals && metric == view->graph->metric) return;
    view->target = target;
    view->pages = pages;
    pages_reset(pages, sizeof(ViewPage));
    memset(view->graph->marks, 0, sizeof(Torus));
    for (size_t i = 0; view->arrivals && i < target->goals.count; i++)
        torus_mark(view->graph->marks, target->goals.items[i].point, target->within);
    for (size_t kind = 0; kind < kinds; kind++) {
        for (size_t i = 0; overlays[kind] && i < overlays[kind]->list.count; i++)
            torus_mark(view->graph->marks, overlays[kind]->list.items[i].point,
                       max_int((int)metric->traits.footprint.x, (int)metric->traits.footprint.y) +
                           1);
    }
}

static const JumpTile *view_keep_tile(JumpView *view, uint32_t number) {
    JumpGraph *graph = view->graph;
    JumpTile *kept = &graph->tiles.items[number];
    if (kept->table) return kept;
    JumpTable table;
    JumpTile tile = {.table = &table};
    if (!jump_tile_derive(view->job, &tile, graph->metric, graph->usual, number, NULL)) return NULL;
    bool clear = jump_table_is_clear(&table, graph->usual.diagonals);
    tile.table = clear ? &graph->clear : pages_at(view->job, &graph->tables, number);
    if (!tile.table) return NULL;
    *tile.table = table;
    *kept = tile;
    return kept;
}

const JumpTile *jump_view_meet(JumpView *view, uint32_t number) {
    const Target *target = view->target;
    const JumpTile *kept = view_keep_tile(view, number);
    if (!kept || !target || !view->graph->marks[kept->y][kept->x]) return kept;
    ViewPage *page = pages_find(view->pages, number);
    if (page) return page->tile;
    page = pages_add(view->job, view->pages, number);
    if (!page) return NULL;
    const Tile *tile = target->metric->world->grid.tiles.items[number];
    Mask cells;
    bool arrives = view->arrivals && target_arrivals(target, tile, &cells);
    if (!arrives && !metric_alters(target->metric, box_grown(tile_box(tile), (Point){1, 1, 0})))
        return page->tile = kept;
    if (!arrives) (target->metric->changed ? target->metric->base : target->metric)->rented_tiles++;
    page->own.table = &page->table;
    bool derived = jump_tile_derive(view->job, &page->own, target->metric, view->graph->usual,
                                    number, arrives ? &cells : NULL);
    return page->tile = derived ? &page->own : NULL;
}

/* Whether some tile that the scan of these successors may have read has a number above `floor`. */
static bool successors_meet(const Successors *found, const JumpPoint *vertex, Torus torus,
                            unsigned floor) {
    for (int y = -found->extent[NORTH / 2]; y <= found->extent[SOUTH / 2]; y++) {
        const uint16_t *row = torus[(vertex->y / TILE_SIDE + y) & (TORUS - 1)];
        for (int x = -found->extent[WEST / 2]; x <= found->extent[EAST / 2]; x++) {
            if (row[(vertex->x / TILE_SIDE + x) & (TORUS - 1)] > floor) return true;
        }
    }
    return false;
}

const Successors *jump_successors(JumpView *view, uint32_t jump) {
    JumpGraph *graph = view->graph;
    const JumpPoint vertex = *jump_vertex(graph, jump);
    uint32_t way = jump % JUMP_WAYS;
    Successors *found =
        way != ANY_WAY && vertex.successors[way] ? jump_kept_successors(graph, jump) : NULL;
    if (found && (!found->clipped || found->farthest > view->reach) &&
        (found->stamp == graph->stamp ||
         !successors_meet(found, &vertex, graph->stamps, found->stamp))) {
        found->stamp = graph->stamp;
        if (!view->target || !successors_meet(found, &vertex, graph->marks, 0)) return found;
    }
    size_t vertices = graph->vertices.count;
    found = jump_scan(view, jump);
    if (!found) return NULL;
    if (view->target && successors_meet(found, &vertex, graph->marks, 0)) {
        graph->waste += (graph->vertices.count - vertices) * sizeof(JumpPoint);
    } else if (way != ANY_WAY) {
        size_t words = HEADER_WORDS + (size_t)found->count;
        if (vertex.successors[way]) graph->waste += words * sizeof(uint32_t);
        jump_vertex(graph, jump)->successors[way] = (uint32_t)graph->words.count;
        graph->words.count += words;
    }
    return found;
}
