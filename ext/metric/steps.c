/* A metric, read a place at a time. */
#include "metric/metric.h"

bool metric_shuts(const Metric *metric, Point point) {
    if (!metric->locks) return false;
    BoxWalk walk = sites_in(metric->locks->doors, box_of(point));
    for (const Site *door; (door = box_walk_next(&walk));) {
        if (door_is_shut(door, metric->held)) return true;
    }
    return false;
}

static bool metric_avoids(const Metric *metric, Point point) {
    return (metric->avoid && sites_meet(metric->avoid, box_of(point)) &&
            !sites_meet(metric->spared, box_of(point))) ||
           metric_shuts(metric, point);
}

bool metric_stands(Job *job, Metric *metric, Place place) {
    World *world = metric->world;
    if (place == NO_PLACE) return false;
    if (world->is_graph) return !metric_avoids(metric, world_point(world, place));
    const Tile *tile = grid_tile(&world->grid, place);
    if (tile->unread && !grid_read(job, &world->grid, place / TILE_CELLS)) return false;
    if (!mask_has(&tile->open, place % TILE_CELLS)) return false;
    if (metric->rules.size == 1)
        return !metric->base || !metric_avoids(metric, tile_point(tile, place % TILE_CELLS));
    const Prices *prices = metric_known(metric, place / TILE_CELLS, OUT);
    if (!prices) prices = metric_prices(job, metric, place / TILE_CELLS, IN);
    return prices && mask_has(&prices->stand, place % TILE_CELLS);
}

static bool graph_steps(Job *job, Metric *metric, Place node, Direction direction, Steps *steps) {
    Graph *graph = &metric->world->graph;
    if (direction == IN && !graph_reverse(job, graph)) return false;
    const Slots *marked = &metric->marked;
    const Adjacency *adjacency = &graph->adjacency[direction];
    const Step *edge = adjacency->steps + adjacency->first[node];
    const Step *end = adjacency->steps + adjacency->first[node + 1];
    if (!VEC_RESERVE(job, steps, end - edge)) return false;
    for (; edge < end; edge++) {
        Step step = *edge;
        /* An edge that is named marks its source. */
        if (metric->base && (slots_get(marked, node) || slots_get(marked, step.to))) {
            Point whole = graph_edge_point(graph, step.via, WHOLE_EDGE);
            if (!metric_stands(job, metric, step.to) || sites_meet(metric->avoid, box_of(whole)))
                continue;
            step.cost +=
                sites_cost_at(metric->extra, (Point){direction == OUT ? step.to : node, 0, 0});
            step.cost += sites_cost_at(metric->extra, whole);
        }
        steps->items[steps->count++] = step;
    }
    return true;
}

/* Appends the legal steps of the `wanted` moves. There is room for them. */
static void grid_steps(const Prices *prices, const Moves *moves, unsigned cell, Direction direction,
                       uint32_t wanted, Steps *steps) {
    Step *step = steps->items + steps->count;
    for (; wanted; wanted &= wanted - 1) {
        int number = __builtin_ctz(wanted);
        Offset to = moves->list[number].to;
        if (!mask_has(&prices->legal[number], cell)) continue;
        *step++ = (Step){prices_at(prices, moves, direction, number, cell),
                         tile_step(prices->tile, cell, to.x, to.y, to.z), (uint32_t)number};
    }
    steps->count = (size_t)(step - steps->items);
}

/* The same without a branch, for plain prices. It tries every flat move, or every second one. */
ALWAYS_INLINE void grid_plain_steps(const Prices *prices, const Moves *moves, unsigned cell,
                                    Direction direction, int every, Steps *steps) {
    Step *step = steps->items + steps->count;
    const uint32_t *beside = prices->tile->beside + BESIDE_SELF;
    bool in_bytes = plane_is_bytes(prices->cell_costs);
    /* Which tile a step leads to, by the step along x and along y. */
    const int across[] = {-(cell % TILE_SIDE == 0), 0, cell % TILE_SIDE == TILE_SIDE - 1};
    const int down[] = {-3 * (cell < TILE_SIDE), 0, 3 * (cell >= TILE_CELLS - TILE_SIDE)};
    UNROLLED(8)
    for (int number = 0; number < FLAT_MOVES; number += every) {
        Offset to = compass[number + number];
        step->cost = prices_plain_at(prices, moves, direction, number, cell, in_bytes);
        step->to = beside[across[to.x + 1] + down[to.y + 1]] * TILE_CELLS +
                   ((cell + (unsigned)(to.y * TILE_SIDE)) & (TILE_CELLS - TILE_SIDE)) +
                   (cell + (unsigned)to.x) % TILE_SIDE;
        step->via = (uint32_t)number;
        step += mask_has(&prices->legal[number], cell);
    }
    steps->count = (size_t)(step - steps->items);
}

/* Unless it is `checked`, it reads nothing, and the mover may be unable to stand there. */
static Place step_end(Job *job, Metric *metric, Point point, bool checked) {
    return checked ? metric_stand(job, metric, point) : world_find(metric->world, point);
}

/* Finds by their coordinates the ends of the steps from `first` on, if they may cross a seam or
 * come from an unread tile, and adds the links. */
static bool steps_go_further(Job *job, Metric *metric, const Prices *prices, unsigned cell,
                             Direction direction, Steps *steps, size_t first, bool checked) {
    bool portal = mask_has(&prices->portals, cell);
    Point point = tile_point(prices->tile, cell);
    bool on_rim = (cell + 1) % TILE_SIDE < 2 || (cell / TILE_SIDE + 1) % TILE_SIDE < 2;
    if ((prices->seam && portal) ||
        (prices->guesses && checked && (on_rim || metric->traits.leaves_floor))) {
        size_t count = steps->count;
        steps->count = first;
        for (size_t i = first; i < count; i++) {
            Step step = steps->items[i];
            Offset to = metric->moves->list[step.via].to;
            Point end = point;
            if (!rules_shift(&metric->rules, &end, to.x, to.y, to.z)) continue;
            step.to = step_end(job, metric, end, checked);
            if (step.to != NO_PLACE) steps->items[steps->count++] = step;
        }
    }
    BoxWalk walk = links_in(portal ? metric->rules.links : NULL, direction == IN, box_of(point));
    for (const Link *link; portal && (link = box_walk_next(&walk));) {
        double extra = sites_cost_at(metric->extra, direction == OUT ? link->to : point);
        Step step = {link->cost + extra, step_end(job, metric, link->to, checked), VIA_LINK};
        if (step.to != NO_PLACE) (void)VEC_PUSH(job, steps, step);
    }
    return job_ok(job);
}

Step metric_take_link(Job *job, Metric *metric, const OnwardLink *onward, Direction travel) {
    const Links *links = metric->rules.links;
    const Link *link = (travel == OUT ? links->forward.items : links->backward) + onward->link;
    Step step = {onward->cost, onward->to, VIA_LINK};
    if (metric->extra)
        step.cost += sites_cost_at(metric->extra, travel == OUT ? link->to : link->from);
    if (step.to == NO_PLACE)
        step.to = metric_stand(job, metric, link->to);
    else if (!onward->inside && !metric_stands(job, metric, step.to))
        step.to = NO_PLACE;
    return step;
}

ALWAYS_INLINE bool cell_steps(Job *job, Metric *metric, Place place, Direction direction,
                              uint32_t moves, Steps *steps, bool checked) {
    const Prices *prices = metric_prices(job, metric, place / TILE_CELLS, direction);
    if (!prices || !VEC_RESERVE(job, steps, MAX_MOVES)) return false;
    unsigned cell = place % TILE_CELLS;
    size_t first = steps->count;
    const Moves *all = metric->moves;
    if (moves != UINT32_MAX || !prices_are_plain(prices, all))
        grid_steps(prices, all, cell, direction, moves & all->used, steps);
    else if (all->used & DIAGONAL_MOVES)
        grid_plain_steps(prices, all, cell, direction, 1, steps);
    else
        grid_plain_steps(prices, all, cell, direction, 2, steps);
    return (!prices->has_portals && !prices->guesses) ||
           steps_go_further(job, metric, prices, cell, direction, steps, first, checked);
}

bool metric_some_steps(Job *job, Metric *metric, Place place, Direction direction, uint32_t moves,
                       Steps *steps) {
    if (metric->world->is_graph) return graph_steps(job, metric, place, direction, steps);
    return cell_steps(job, metric, place, direction, moves, steps, true);
}

bool metric_known_steps(Job *job, Metric *metric, Place place, Direction direction, Steps *steps) {
    return cell_steps(job, metric, place, direction, UINT32_MAX, steps, false);
}
