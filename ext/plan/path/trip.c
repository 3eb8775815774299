#include "plan/path/trip.h"

#include "index/landmarks/heuristic.h"
#include "plan/graph/by_hierarchy.h"
#include "plan/key_layers.h"
#include "plan/path/beeline.h"
#include "search/best_first/metric_space.h"
#include "search/choice.h"
#include "search/delta_stepping.h"
#include "search/jps/jps.h"
#include "search/sweep/sweep.h"

/* "partial" looks so many steps round a sealed goal for cells outside its pocket, before it
 * explores all that the start can reach. */
enum { FURTHEST_RING = 32 };

/* In steps. */
enum { SHORT_TRIP = 2 * TILE_SIDE };

static bool trip_is_open(const Trip *trip) {
    return !trip->events &&
           method_is_open(&trip->method, &trip->turning, trip->target->metric->world);
}

static void trip_best_first(Trip *trip, bool partial) {
    Job *job = trip->planner->job;
    const Target *target = trip->target;
    MetricSpace space;
    Search *search = &space.search;
    *search = (Search){job, trip->work, .method = trip->method, .exhaustive = partial};
    metric_space_begin(&space, target->metric, target, &trip->turning, OUT, NO_HEADING);
    if (trip->events) metric_space_trace_to(&space, trip->events);
    metric_space_add_source(&space, target->start, trip->turning.facing, 0);
    bool may_probe = !partial && trip_is_open(trip);
    Nearest nearest = NO_NEAREST;
    State end = NO_STATE;
    double best = INFINITY;
    for (State at; (at = search_next(search)) != NO_STATE && search->key < best;) {
        Place place = states_place(&space.states, at);
        const Goal *goal = metric_space_may_end(&space, at) ? target_arrival(target, place) : NULL;
        double total = search->current->g;
        if (goal && total + goal->cost < best &&
            fits_budget(total + goal->cost, trip->method.max_cost)) {
            end = at;
            best = total + goal->cost;
            if (goal->cost == 0 || trip->method.algorithm == ALGORITHM_RANDOM) break;
        }
        if (partial && !nearest_beats(&nearest, target, place))
            nearest_consider(&nearest, target, at, place, total);
        if (may_probe && search->outcome.expanded == LONG_SEARCH && target_is_sealed(target)) break;
    }
    if (end != NO_STATE && search->outcome.status != STATUS_LIMIT)
        metric_space_trace_back(&space, end);
    else if (job_ok(job) && nearest_is_found(job, &nearest) &&
             metric_space_trace_back(&space, nearest.state))
        search->outcome.status = STATUS_PARTIAL;
    trip->outcome = search->outcome;
    metric_space_end(&space);
}

static Attempt trip_sweep(Trip *trip) {
    const Target *target = trip->target;
    Step start = {0, target->start, VIA_NOTHING};
    Sweep sweep = {.job = target->job,
                   .work = trip->work,
                   .metric = target->metric,
                   .seeds = &start,
                   .seed_count = 1,
                   .max_cost = trip->method.max_cost,
                   .weight = trip->method.weight,
                   .target = target,
                   .reads_steps = true,
                   .turning = &trip->turning};
    Attempt attempt = sweep_search(&sweep);
    if (attempt == ATTEMPT_DONE && sweep.end != NO_PLACE)
        attempt = sweep_trace_path(&sweep, sweep.end);
    trip->outcome = sweep.outcome;
    return attempt;
}

static Attempt trip_by_kernel(Trip *trip, Kernel kernel) {
    const Target *target = trip->target;
    double budget = trip->method.max_cost;
    Attempt attempt = ATTEMPT_DECLINED;
    if (kernel == KERNEL_DELTA_STEPPING)
        return job_attempt(target->job,
                           delta_stepping_find(target, trip->work, budget, &trip->outcome));
    if (kernel == KERNEL_KEY_LAYERS)
        return key_layers_path(target, trip->work, budget, &trip->outcome);
    if (kernel == KERNEL_JPS) attempt = jps_find(target, trip->work, budget, &trip->outcome);
    return attempt == ATTEMPT_DECLINED && kernel <= KERNEL_SWEEP ? trip_sweep(trip) : attempt;
}

/* Whether region labels are at hand, and show that no goal can be reached. They hold under an
 * overlay too, since it opens no step. */
static bool goals_in_other_region(const Trip *trip) {
    const Regions *regions = trip->planner->profile->regions;
    const Target *target = trip->target;
    for (size_t i = 0; regions && i < target->goals.count; i++) {
        if (!regions_separate(regions, target->start, target->goals.items[i].place)) return false;
    }
    return regions && target->within == 0;
}

/* Rent or buy: label the regions once searches that found no path have cost as much as that. */
static void trip_count_miss(const Trip *trip) {
    Job *job = trip->planner->job;
    if (job->memory->threaded) return;
    Profile *profile = trip->planner->profile;
    const World *world = profile->metric->world;
    if (profile->regions || !world_is_loaded(world) || trip->method.max_cost < INFINITY ||
        !job_ok(job))
        return;
    profile->missed_work += (uint64_t)trip->outcome.work;
    if (++profile->misses < 2 || profile->missed_work < world_open_count(world)) return;
    profile->missed_work = 0;
    shared_drop(profile_build(profile, INDEX_REGIONS,
                              &(Worker){job, trip->planner->pool, profile->metric}, 0, 0));
    /* Labels only save time, so a lack of room for them is no reason to fail. */
    job_clear_over_limit(job);
}

/* Searches with the landmarks, if there are any. Their bound is too rough to tell which keys the
 * sweep of a layer has settled. */
static void trip_guided(Trip *trip, Kernel kernel, bool partial) {
    const Planner *planner = trip->planner;
    LandmarkHeuristic heuristic;
    bool guided = landmark_heuristic_begin(&heuristic, trip->target,
                                           kernel == KERNEL_KEY_LAYERS ? NULL : planner->landmarks,
                                           (int)planner->query->landmarks);
    if (trip_by_kernel(trip, kernel) == ATTEMPT_DECLINED) trip_best_first(trip, partial);
    landmark_heuristic_end(&heuristic);
    if (guided) trip->outcome.landmarks = planner->query->landmarks;
}

/* Looks for a path that arrives. */
static void trip_arrive(Trip *trip, Kernel kernel) {
    if (trip_is_open(trip) && goals_in_other_region(trip)) return;
    trip_guided(trip, kernel, false);
    if (trip->outcome.status == STATUS_NO_PATH && trip->target->within == 0) trip_count_miss(trip);
}

/* For "partial". The nearest cells outside a sealed goal's pocket can mostly be reached, so a
 * search for those is tried before one of the whole region. */
static void trip_come_near(Trip *trip, Kernel kernel) {
    Target *target = trip->target;
    int64_t within = target->within;
    bool sealed = target_is_sealed(target);
    if (!sealed) trip_arrive(trip, kernel);
    /* A path that stops short does not turn at its end. */
    int goal_facing = trip->turning.goal_facing;
    trip->turning.goal_facing = NO_HEADING;
    if (sealed && !trip->planner->query->goal_cost) {
        do
            target->within++;
        while (target->within < FURTHEST_RING && target_is_sealed(target));
        if (target->within < FURTHEST_RING && target_aim(target, false)) trip_arrive(trip, kernel);
        if (trip->outcome.status == STATUS_FOUND) trip->outcome.status = STATUS_PARTIAL;
        target->within = within;
    }
    bool lost = trip->outcome.status == STATUS_NO_PATH && job_ok(target->job) &&
                trip_sweep_to_nearest(trip) == ATTEMPT_DECLINED;
    trip->turning.goal_facing = goal_facing;
    if (lost && target_aim(target, true)) trip_best_first(trip, true);
}

/* Takes a beeline in place of the path, if it costs no more. */
static bool trip_take_beeline(Trip *trip, Beeline *line) {
    Workspace *work = trip->work;
    line->path = trip->total_only ? NULL : &work->steps;
    if (!beeline_walk(line, trip->target->bounds.rate, trip->outcome.total)) return false;
    trip->outcome.total = line->total;
    trip->outcome.steps = line->steps;
    if (trip->total_only) {
        work->path.count = 0;
        return VEC_PUSH(trip->planner->job, &work->path,
                        (Step){0, world_find(trip->target->metric->world, line->to), VIA_NOTHING});
    }
    Steps old = work->path;
    work->path = work->steps;
    work->steps = old;
    return true;
}

/* Whether to end at a point is as good as to end where the path does, what it costs aside. */
static bool trip_may_end_at(const Trip *trip, Point point, Place end) {
    const Target *target = trip->target;
    const World *world = target->metric->world;
    Place place = world_find(world, point);
    if (place == NO_PLACE) return false;
    if (trip->outcome.status == STATUS_FOUND) {
        const Goal *goal = target_arrival(target, place);
        return goal && goal->cost <= target_arrival(target, end)->cost;
    }
    Nearest nearest = NO_NEAREST;
    nearest_consider(&nearest, target, end, end, 1);
    nearest_consider(&nearest, target, place, place, 0);
    return nearest.state == place;
}

/* Takes a straight row or column instead of the path, or else its beeline, if that is as good. */
static void trip_straighten(Trip *trip) {
    const Target *target = trip->target;
    const World *world = target->metric->world;
    Place last = trip->work->path.items[trip->work->path.count - 1].to;
    Point start = world_point(world, target->start);
    Point end = world_point(world, last);
    const Point ends[] = {{end.x, start.y, end.z}, {start.x, end.y, end.z}, end};
    for (size_t i = 0; i < COUNT_OF(ends) && job_ok(target->job); i++) {
        Beeline line = {target->job, target->metric, target->start, .to = ends[i]};
        if (i < 2 && (point_equal(ends[i], end) || !trip_may_end_at(trip, ends[i], last))) continue;
        /* With cells that cost 0 it must not have more steps, either. */
        if (target->bounds.has_zero_costs && !(beeline_count(&line) <= (double)trip->outcome.steps))
            continue;
        if (trip_take_beeline(trip, &line)) return;
    }
}

/* Under a weight or "any", the total depends on the kernel. So that it is the same from a stored
 * index, which jumps cannot read in parts, a short trip never takes them and a long one reads the
 * rest. */
static Kernel trip_choose_kernel(const Trip *trip) {
    const Target *target = trip->target;
    Metric *metric = target->metric;
    if (trip->events) return KERNEL_BEST_FIRST;
    Kernel kernel = kernel_for_path(metric, &trip->method, &trip->turning);
    if ((trip->method.weight == 1 && !metric->traits.any_angle) || kernel > KERNEL_SWEEP ||
        !jps_suit(metric))
        return kernel;
    if (distance_between(&metric->steps, world_point(metric->world, target->start),
                         target->goals.items->point) <= SHORT_TRIP)
        return KERNEL_SWEEP;
    grid_read_rest(target->job, &metric->world->grid);
    return kernel_for_path(metric, &trip->method, &trip->turning);
}

void trip_search(Trip *trip) {
    const Query *query = trip->planner->query;
    Target *target = trip->target;
    const Metric *metric = target->metric;
    Kernel kernel = trip_choose_kernel(trip);
    trip->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "none"};
    if (!job_ok(target->job) ||
        !target_aim(target, kernel == KERNEL_BEST_FIRST || kernel == KERNEL_KEY_LAYERS))
        return;
    /* An indexed graph may have no edges in memory, so nothing else may look at it first. */
    if (kernel == KERNEL_DELTA_STEPPING &&
        path_by_hierarchy(trip->planner, target, trip->work, trip->method.max_cost,
                          trip->total_only, &trip->outcome) != ATTEMPT_DECLINED)
        return;
    if (!query->partial || kernel == KERNEL_KEY_LAYERS) trip_arrive(trip, kernel);
    if (query->partial && kernel <= KERNEL_SWEEP)
        trip_come_near(trip, kernel);
    else if (query->partial && trip->outcome.status == STATUS_NO_PATH)
        trip_guided(trip, KERNEL_BEST_FIRST, true);
    if (!job_ok(target->job) || trip->outcome.status > STATUS_PARTIAL) return;
    if (trip->method.algorithm == ALGORITHM_AUTO && !metric->world->is_graph &&
        !metric_has_keys(metric) && !trip->turning.priced &&
        !(trip->straight_line_blocked && trip->outcome.status == STATUS_FOUND))
        trip_straighten(trip);
}
