/* The places where a search has reached its Target. */
#include "search/target.h"

/* Begins walks over the goals that may be near enough to some cell of a box, and gives how many.
 * It takes several at a seam, where a wrapped map's opposite edges join. */
static int target_goals_near(const Target *target, Box box, BoxWalk walks[4]) {
    Box parts[4] = {box};
    int count =
        target->within ? metric_boxes_within(target->metric, box, target->within, parts) : 1;
    for (int i = 0; i < count; i++)
        walks[i] = box_walk(target->goals.items, target->goals.count, sizeof(Goal), parts[i]);
    return count;
}

static bool target_is_near(const Target *target, Point point, const Goal *goal) {
    return distance_between(&target->metric->steps, point, goal->point) <= (double)target->within;
}

const Goal *target_arrival_among(const Target *target, Place place) {
    Point point = world_point(target->metric->world, place);
    const Goal *best = NULL;
    BoxWalk walks[4];
    for (int i = target_goals_near(target, box_of(point), walks); i-- > 0;) {
        for (const Goal *goal; (goal = box_walk_next(&walks[i]));) {
            bool better = !best || goal->cost < best->cost ||
                          (goal->cost == best->cost && goal->index < best->index);
            if (better && (target->within == 0 || target_is_near(target, point, goal))) best = goal;
        }
    }
    return best;
}

void target_mark_near(const Target *target, const Tile *tile, const Goal *goal, Mask *cells) {
    Box parts[4];
    for (int i = metric_boxes_within(target->metric, box_of(goal->point), target->within, parts);
         i-- > 0;) {
        Box box = box_intersection(parts[i], tile_box(tile));
        if (box_is_empty(box)) continue;
        Mask part = part_mask(box);
        for (int y = 0; y < TILE_SIDE; y++)
            part.rows[y] &= (uint16_t)~cells->rows[y];
        MASK_EACH (cell, &part)
            mask_set(cells, cell, target_is_near(target, tile_point(tile, cell), goal));
    }
}

bool target_arrivals(const Target *target, const Tile *tile, Mask *cells) {
    const Goal *goal = target->goals.items;
    *cells = (Mask){{0}};
    if (target->goals.count == 1 && target->within == 0) {
        bool here = point_equal(tile_corner(goal->point), tile->corner);
        if (here) mask_set(cells, tile_cell(goal->point), true);
        return here;
    }
    if (target->goals.count == 0) return false;
    BoxWalk walks[4];
    bool any = false;
    for (int i = target_goals_near(target, tile_box(tile), walks); i-- > 0;) {
        while ((goal = box_walk_next(&walks[i])) && job_work(target->job, TILE_SIDE)) {
            target_mark_near(target, tile, goal, cells);
            any = true;
        }
    }
    return any && mask_next(cells, 0) < TILE_CELLS;
}

/* A pocket is small if it lies this near a goal, and has no more places than this. */
enum { POCKET_REACH = 40, POCKET_PLACES = 2048, GRAPH_POCKET_PLACES = 64 };

/* A walk backwards from the goals. It is depth first, so that it soon leaves a goal that is not
 * sealed in. Its workspace has a Mask of the places met in each tile, and its stack as `path`. */
typedef struct {
    const Target *target;
    Workspace *work;
    size_t allowance; /* how many more places it may meet */
} Probe;

/* Stacks a place that is new. False if it is the start, or the pocket has grown too large. */
static bool probe_meet(Probe *probe, Place place) {
    Job *job = probe->target->job;
    Mask *met = pages_at(job, &probe->work->pages, place / TILE_CELLS);
    if (!met) return false;
    if (mask_has(met, place % TILE_CELLS)) return true;
    mask_set(met, place % TILE_CELLS, true);
    return place != probe->target->start && probe->allowance-- > 0 &&
           VEC_PUSH(job, &probe->work->path, (Step){.to = place});
}

/* Meets every place that leads to one place of arrival. False if that is no small pocket. */
static bool probe_exhaust(Probe *probe, Place arrival, Point goal) {
    Metric *metric = probe->target->metric;
    Steps *stack = &probe->work->path;
    Steps *steps = &probe->work->steps;
    if (arrival != NO_PLACE && !probe_meet(probe, arrival)) return false;
    while (stack->count > 0) {
        Place place = stack->items[--stack->count].to;
        if (!metric->world->is_graph &&
            distance_between(&metric->steps, world_point(metric->world, place), goal) >
                POCKET_REACH)
            return false;
        steps->count = 0;
        if (!metric_steps(probe->target->job, metric, place, IN, steps)) return false;
        VEC_EACH (step, steps) {
            if (!probe_meet(probe, step->to)) return false;
        }
    }
    return true;
}

static bool probe_from_goal(Probe *probe, const Goal *goal) {
    const Target *target = probe->target;
    int64_t within = target->within;
    if (within == 0) return probe_exhaust(probe, goal->place, goal->point);
    int64_t side = 2 * within + 1;
    int64_t depth = target->metric->traits.leaves_floor ? within : 0;
    for (int64_t i = 0; i < side * side * (2 * depth + 1); i++) {
        Point point = goal->point;
        if (metric_shift(target->metric, &point, i % side - within, i / side % side - within,
                         i / side / side - depth) &&
            target_is_near(target, point, goal) &&
            !probe_exhaust(probe, metric_stand(target->job, target->metric, point), goal->point))
            return false;
    }
    return job_ok(target->job);
}

bool target_is_sealed(const Target *target) {
    size_t count = target->goals.count;
    if (target->within > POCKET_REACH || count == 0 || count > POCKET_PLACES) return false;
    Probe probe = {target, pool_take(target->job, target->pool),
                   target->metric->world->is_graph ? GRAPH_POCKET_PLACES : POCKET_PLACES};
    if (!probe.work) return false;
    pages_reset(&probe.work->pages, sizeof(Mask));
    probe.work->path.count = 0;
    bool sealed = true;
    for (size_t i = 0; sealed && i < count; i++)
        sealed = probe_from_goal(&probe, &target->goals.items[i]);
    pool_give(target->pool, probe.work);
    return sealed;
}
