#include "plan/fleet/roadmap.h"

enum { BLOCK_ARCS = 256 };

/* A costlier step is priced at this, so that sums over a whole fleet stay finite. */
#define MAX_PRICE 1e280

/* The least price of a step for each unit of its length. */
static double least_rate(Roadmap *roadmap) {
    const Metric *metric = roadmap->metric;
    const Graph *graph = &metric->world->graph;
    if (metric->world->is_graph) {
        bool guided = roadmap->placed && graph->positions && !roadmap->by_length;
        return guided ? graph->cost_per_length : 0;
    }
    double rate = roadmap->by_length ? 1 : metric_bounds(metric).rate;
    const Links *links = metric_links(metric);
    roadmap->rate = 1; /* so that the estimate is a length */
    for (size_t n = 0; links && n < links->forward.count && job_work(roadmap->job, 1); n++) {
        const Link *link = &links->forward.items[n];
        double length = roadmap_estimate(roadmap, link->from, link->to);
        double price = roadmap->by_length ? 1 : link->cost;
        if (price < rate * length) rate = price / length;
    }
    return rate;
}

bool roadmap_price(Roadmap *roadmap, bool by_length) {
    Job *job = roadmap->job;
    Bounds bounds = metric_bounds(roadmap->metric);
    double small = bounds.least > 0 ? bounds.least : bounds.typical;
    roadmap->by_length = by_length;
    roadmap->typical = by_length ? 1 : bounds.typical;
    roadmap->zero_price = (small > 0 && isfinite(small) ? small : 1) * 0x1p-20;
    roadmap->least_price = INFINITY;
    roadmap->last_wait = 0;
    double rate = least_rate(roadmap); /* a huge one could make estimates pass capped prices */
    roadmap->rate = rate < sqrt(MAX_PRICE) ? rate : 0;
    pages_reset(&roadmap->arcs, 0);
    roadmap->room_left = 0;
    for (Vertex vertex = 0; vertex < roadmap->records.count && job_ok(job) && job_work(job, 1);
         vertex++) {
        roadmap->records.items[vertex].arcs[IN] = NULL;
        if (roadmap->records.items[vertex].arcs[OUT]) roadmap_list(roadmap, vertex, OUT);
    }
    return job_ok(job);
}

static double wait_cost(Roadmap *roadmap, Place place) {
    World *world = roadmap->metric->world;
    if (!world->is_graph) return grid_cost(&world->grid, place);
    if (!graph_reverse(roadmap->job, &world->graph)) return 0;
    const Adjacency *into = &world->graph.adjacency[IN];
    double least = INFINITY;
    for (uint32_t n = into->first[place]; n < into->first[place + 1]; n++)
        least = min_double(least, into->steps[n].cost);
    return isfinite(least) ? least : 0;
}

static void list_steps(Roadmap *roadmap, Place place, Direction direction) {
    roadmap->steps.count = 0;
    metric_steps(roadmap->job, roadmap->metric, place, direction, &roadmap->steps);
}

Step roadmap_step(Roadmap *roadmap, Place from, Place to) {
    if (from == to) return (Step){wait_cost(roadmap, to), to, VIA_NOTHING};
    Step best = {INFINITY, to, VIA_NOTHING};
    list_steps(roadmap, from, OUT);
    job_work(roadmap->job, roadmap->steps.count / 8);
    VEC_EACH (step, &roadmap->steps) {
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    return best;
}

bool roadmap_add_timelines(Roadmap *roadmap) {
    return VEC_EXTEND(roadmap->job, &roadmap->timelines, roadmap->holders.count) &&
           VEC_EXTEND(roadmap->job, &roadmap->arrivals, roadmap->holders.count);
}

/* Numbers a page of places from `first`, or of crossings. Gives its last vertex, or 0 on failure.
 */
static Vertex add_page(Roadmap *roadmap, Place first, bool of_places) {
    size_t begin = roadmap->records.count, end = begin + VERTEX_PAGE;
    if (!VEC_EXTEND(roadmap->job, &roadmap->holders, end) ||
        (roadmap->timelines.count > 0 && !roadmap_add_timelines(roadmap)) ||
        !VEC_EXTEND(roadmap->job, &roadmap->records, end))
        return 0;
    for (uint32_t n = 0; of_places && n < VERTEX_PAGE; n++)
        roadmap->records.items[begin + n].place = first + n;
    return (Vertex)end - 1;
}

/* The vertex for a place, or for a midpoint by its number. */
static inline Vertex vertex_for(Roadmap *roadmap, uint32_t index, bool is_place) {
    uint32_t *last = slots_at(roadmap->job, &roadmap->pages, index / VERTEX_PAGE * 2 + is_place);
    if (last && !*last) *last = add_page(roadmap, index - index % VERTEX_PAGE, is_place);
    return last && *last ? *last - (VERTEX_PAGE - 1) + index % VERTEX_PAGE : 0;
}

Vertex roadmap_number(Roadmap *roadmap, Place place) {
    return vertex_for(roadmap, place, true);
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
    return number == KEY_NONE ? 0 : vertex_for(roadmap, number, false);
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

Arcs roadmap_list(Roadmap *roadmap, Vertex vertex, Direction direction) {
    Job *job = roadmap->job;
    Place place = roadmap_place(roadmap, vertex);
    bool leaving = direction == OUT;
    list_steps(roadmap, place, direction);
    if (roadmap->room_left <= roadmap->steps.count) {
        roadmap->room_left = max_size(roadmap->steps.count + 1, BLOCK_ARCS);
        roadmap->room = pages_take(job, &roadmap->arcs, roadmap->room_left * sizeof(Arc));
    }
    if (!job_ok(job)) return (Arcs){0};
    Arc *arcs = roadmap->room;
    uint32_t count = 0;
    if (leaving) {
        double wait = price_of(roadmap, roadmap->by_length ? 1 : wait_cost(roadmap, place));
        arcs[count++] = (Arc){wait, vertex, 0};
        roadmap->costs_vary |= roadmap->last_wait != 0 && roadmap->last_wait != wait;
        roadmap->last_wait = wait;
    }
    VEC_EACH (step, &roadmap->steps) {
        Vertex to = roadmap_number(roadmap, step->to);
        if (!to || to == vertex) continue;
        Arc arc = {step_price(roadmap, step), to, leaving ? crossing_of(roadmap, place, step) : 0};
        /* Of parallel steps, only the cheapest is of use. */
        uint32_t *listed = &roadmap->records.items[to].listed_at;
        bool is_new = *listed >= count || arcs[*listed].to != to;
        if (is_new) *listed = count++;
        if (is_new || arc.price < arcs[*listed].price) arcs[*listed] = arc;
    }
    if (!job_ok(job)) return (Arcs){0};
    for (uint32_t n = 0; n < count && leaving; n++)
        roadmap->least_price = min_double(roadmap->least_price, arcs[n].price);
    roadmap->room += count;
    roadmap->room_left -= count;
    roadmap->records.items[vertex].arcs[direction] = arcs;
    roadmap->records.items[vertex].arc_counts[direction] = count;
    return (Arcs){arcs, count};
}

void roadmap_free(Roadmap *roadmap) {
    VEC_EACH (timeline, &roadmap->timelines)
        mem_free(timeline->items);
    mem_free(roadmap->timelines.items);
    mem_free(roadmap->records.items);
    mem_free(roadmap->holders.items);
    mem_free(roadmap->arrivals.items);
    mem_free(roadmap->steps.items);
    pages_free(&roadmap->arcs);
    slots_free(&roadmap->pages);
    keys_free(&roadmap->midpoints);
}
