#include "plan/fleet/roadmap.h"

#include <string.h>

enum { BLOCK_ARCS = 2048 };

/* A costlier step is priced at this, so that sums over a whole fleet stay finite. */
#define MAX_PRICE 1e280

static double least_rate(Roadmap *roadmap) {
    const Metric *metric = roadmap->metric;
    const Graph *graph = &metric->world->graph;
    if (metric->world->is_graph) {
        bool guided = roadmap->placed && graph->positions && !roadmap->by_length;
        return guided ? graph->cost_per_length : 0;
    }
    double rate = roadmap->by_length ? 1 : metric_bounds(metric).rate;
    const Links *links = metric_links(metric);
    roadmap->rate = 1;
    for (size_t n = 0; links && n < links->forward.count && job_work(roadmap->job, 1); n++) {
        const Link *link = &links->forward.items[n];
        double length = roadmap_estimate(roadmap, link->from, link->to);
        double price = roadmap->by_length ? 1 : link->cost;
        if (price < rate * length) rate = price / length;
    }
    return rate;
}

static void free_arcs(Roadmap *roadmap) {
    while (roadmap->blocks.count > 0)
        mem_free(roadmap->blocks.items[--roadmap->blocks.count]);
    roadmap->room = NULL;
}

bool roadmap_price(Roadmap *roadmap, bool by_length) {
    Bounds bounds = metric_bounds(roadmap->metric);
    double small = bounds.least > 0 ? bounds.least : bounds.typical;
    roadmap->by_length = by_length;
    roadmap->typical = by_length ? 1 : bounds.typical;
    roadmap->zero_price = (small > 0 && isfinite(small) ? small : 1) * 0x1p-20;
    roadmap->least_price = INFINITY;
    roadmap->last_wait = 0;
    double rate = least_rate(roadmap);
    roadmap->rate = rate < sqrt(MAX_PRICE) ? rate : 0;
    free_arcs(roadmap);
    for (Vertex vertex = 0; vertex < roadmap->records.count && job_ok(roadmap->job); vertex++) {
        roadmap->records.items[vertex].entering = (Arcs){0};
        if (roadmap->records.items[vertex].leaving.items) roadmap_list(roadmap, vertex, false);
        job_work(roadmap->job, 1);
    }
    return job_ok(roadmap->job);
}

double roadmap_wait_cost(Roadmap *roadmap, Place place) {
    World *world = roadmap->metric->world;
    if (!world->is_graph) return grid_cost(&world->grid, place);
    if (!graph_reverse(roadmap->job, &world->graph)) return 0;
    const Adjacency *into = &world->graph.adjacency[IN];
    double least = INFINITY;
    for (uint32_t n = into->first[place]; n < into->first[place + 1]; n++)
        least = min_double(least, into->steps[n].cost);
    return isfinite(least) ? least : 0;
}

/* The first vertex of a new page. The first page of all is left unused. */
static Vertex add_vertices(Roadmap *roadmap, Place first, bool of_places) {
    size_t extra = roadmap->records.count ? VERTEX_PAGE : 2 * VERTEX_PAGE;
    if (!VEC_RESERVE(roadmap->job, &roadmap->records, extra)) return 0;
    memset(roadmap->records.items + roadmap->records.count, 0, extra * sizeof(VertexRecord));
    roadmap->records.count += extra;
    Vertex vertex = (Vertex)roadmap->records.count - VERTEX_PAGE;
    for (uint32_t n = 0; of_places && n < VERTEX_PAGE; n++)
        roadmap->records.items[vertex + n].place = first + n;
    return vertex;
}

Vertex roadmap_number(Roadmap *roadmap, Place place) {
    uint32_t *page = slots_at(roadmap->job, &roadmap->pages, place / VERTEX_PAGE);
    if (!page) return 0;
    if (!*page) *page = add_vertices(roadmap, place - place % VERTEX_PAGE, true);
    return *page ? *page + place % VERTEX_PAGE : 0;
}

static uint64_t doubled_midpoint(int64_t from, int by, int64_t period) {
    uint64_t sum = 2 * (uint64_t)from + (uint64_t)by;
    return period ? (sum + 2 * (uint64_t)period) % (2 * (uint64_t)period) : sum;
}

/* Two moves cross if they have one midpoint. A side step shares its own only with the step back,
 * which would be a swap, unless there are knight's moves. */
static Vertex crossing_of(Roadmap *roadmap, Place from, const Step *step) {
    const Metric *metric = roadmap->metric;
    const Traits *traits = &metric->traits;
    if (metric->world->is_graph || step->via == VIA_LINK || traits->tiling != TILING_SQUARE)
        return 0;
    Offset by = metric->moves->list[step->via].to;
    if ((by.x != 0) + (by.y != 0) + (by.z != 0) < 2 && metric->moves->reach == 1) return 0;
    Point point = world_point(metric->world, from);
    const uint64_t midpoint[3] = {doubled_midpoint(point.x, by.x, traits->wrap.x),
                                  doubled_midpoint(point.y, by.y, traits->wrap.y),
                                  doubled_midpoint(point.z, by.z, 0)};
    uint32_t number =
        keys_add(roadmap->job, &roadmap->midpoints, (Key){midpoint, sizeof midpoint, 0});
    if (number == KEY_NONE) return 0;
    if (number / VERTEX_PAGE >= roadmap->crossings.count &&
        !VEC_PUSH(roadmap->job, &roadmap->crossings, add_vertices(roadmap, 0, false)))
        return 0;
    return roadmap->crossings.items[number / VERTEX_PAGE] + number % VERTEX_PAGE;
}

/* Prices are cut to 32 bits, so that the same steps in another order sum to the same. */
static double price_of(const Roadmap *roadmap, double cost) {
    uint64_t bits;
    double price = min_double(cost > 0 ? cost : roadmap->zero_price, MAX_PRICE);
    memcpy(&bits, &price, sizeof bits);
    bits &= ~(uint64_t)0 << 21;
    memcpy(&price, &bits, sizeof bits);
    return price;
}

static double step_price(const Roadmap *roadmap, const Step *step) {
    const Metric *metric = roadmap->metric;
    if (!roadmap->by_length) return price_of(roadmap, step->cost);
    bool is_move = !metric->world->is_graph && step->via != VIA_LINK;
    return price_of(roadmap, is_move ? metric->moves->list[step->via].length : 1);
}

static bool reserve_arcs(Roadmap *roadmap, size_t count) {
    if (roadmap->room && roadmap->room_left >= count) return true;
    if (!VEC_RESERVE(roadmap->job, &roadmap->blocks, 1)) return false;
    roadmap->room_left = count > BLOCK_ARCS ? count : BLOCK_ARCS;
    roadmap->room = mem_alloc(roadmap->job, roadmap->room_left, sizeof(Arc));
    roadmap->blocks.items[roadmap->blocks.count++] = roadmap->room;
    return roadmap->room != NULL;
}

Arcs roadmap_list(Roadmap *roadmap, Vertex vertex, bool entering) {
    Place place = roadmap->records.items[vertex].place;
    roadmap->steps.count = 0;
    metric_steps(roadmap->job, roadmap->metric, place, entering ? IN : OUT, &roadmap->steps);
    if (!job_ok(roadmap->job) || !reserve_arcs(roadmap, roadmap->steps.count + 1)) return (Arcs){0};
    Arc *arcs = roadmap->room;
    uint32_t count = 0;
    if (!entering) {
        double wait = roadmap->by_length ? 1 : roadmap_wait_cost(roadmap, place);
        arcs[count++] = (Arc){price_of(roadmap, wait), vertex, 0};
        roadmap->costs_vary |= roadmap->last_wait != 0 && roadmap->last_wait != arcs->price;
        roadmap->last_wait = arcs->price;
    }
    for (size_t n = 0; n < roadmap->steps.count; n++) {
        const Step *step = &roadmap->steps.items[n];
        Vertex to = roadmap_number(roadmap, step->to);
        if (!to) return (Arcs){0};
        if (to == vertex) continue;
        Arc arc = {step_price(roadmap, step), to, entering ? 0 : crossing_of(roadmap, place, step)};
        /* Of parallel steps, only the cheapest is of use. */
        uint32_t *listed = &roadmap->records.items[to].listed_at;
        if (*listed >= count || arcs[*listed].to != to)
            arcs[ *listed = count++] = arc;
        else if (arc.price < arcs[*listed].price)
            arcs[*listed] = arc;
    }
    if (!job_ok(roadmap->job)) return (Arcs){0};
    for (uint32_t n = 0; n < count && !entering; n++)
        roadmap->least_price = min_double(roadmap->least_price, arcs[n].price);
    roadmap->room += count;
    roadmap->room_left -= count;
    VertexRecord *record = &roadmap->records.items[vertex];
    return *(entering ? &record->entering : &record->leaving) = (Arcs){arcs, count};
}

bool roadmap_extend(Roadmap *roadmap, void *items_address, size_t *count, size_t size) {
    char *items;
    memcpy(&items, items_address, sizeof items);
    items = mem_resize(roadmap->job, items, roadmap->records.capacity, size);
    if (!items) return false;
    memset(items + *count * size, 0, (roadmap->records.capacity - *count) * size);
    memcpy(items_address, &items, sizeof items);
    *count = roadmap->records.capacity;
    return true;
}

void roadmap_free(Roadmap *roadmap) {
    free_arcs(roadmap);
    mem_free(roadmap->blocks.items);
    mem_free(roadmap->records.items);
    mem_free(roadmap->crossings.items);
    mem_free(roadmap->steps.items);
    slots_free(&roadmap->pages);
    keys_free(&roadmap->midpoints);
}
