/* Finds one path: by a beeline if nothing can beat that, or else by the kernel that search/choice.c
 * picks, and by the next if it declines. For "partial" it finds the place nearest to a goal. */
#include "plan/path/trip.h"
#include "search/delta_stepping.h"
#include "search/jps/jps.h"

/* "partial" looks so many steps round a walled-in goal for cells outside its pocket, before it
 * explores all that the start can reach. */
enum { FURTHEST_RING = 32 };

/* Where "partial" goes. Places rank by floors from a goal, then by steps, and then by total. */
typedef struct {
    State state; /* NO_STATE until there is one */
    double floors, steps, total;
} Nearest;

#define NO_NEAREST ((Nearest){NO_STATE, INFINITY, INFINITY, INFINITY})

/* Makes a place the nearest, if it is nearer. Whether it did. */
ALWAYS_INLINE bool nearest_offer(Nearest *nearest, const Target *target, State state, Place place,
                                 double total) {
    const Metric *metric = target->metric;
    Point point = world_point(metric->world, place);
    const Goal *goal = target->goals.items;
    bool is_plain = target->lone && point.z == goal->point.z;
    if (!is_plain && !(job_ok(target->job) && job_work(target->job, target->goals.count)))
        return false;
    NearestGoal offer =
        is_plain ? (NearestGoal){goal, 0, distance_between(&metric->steps, point, goal->point)}
                 : target_nearest(target, place);
    int order = COMPARE(offer.floors, nearest->floors);
    if (order == 0) order = COMPARE(offer.steps, nearest->steps);
    if (order > 0 || (order == 0 && total >= nearest->total)) return false;
    *nearest = (Nearest){state, offer.floors, offer.steps, total};
    return true;
}

/* Whether there is a place. It fails the job if steps can no longer be told apart. */
static bool nearest_is_found(Job *job, Nearest nearest) {
    if (!job_ok(job) || nearest.state == NO_STATE) return false;
    return max_double(nearest.floors, nearest.steps) < MAX_EXACT_STEPS ||
           distance_refuse(job, "partial");
}

/* Whether any exact method will do, since the user asked for no algorithm, trace or limit. */
static bool trip_is_open(const Trip *trip) {
    return !trip->route->trace &&
           method_is_open(&trip->method, &trip->turning, trip->metric->world);
}

static void trip_best_first(Trip *trip, bool partial) {
    const Target *target = trip->target;
    MetricSpace space;
    Search *search = &space.search;
    *search = (Search){trip->job, trip->work, .method = trip->method, .exhaustive = partial};
    space.trace = trip->route->trace;
    metric_space_begin(&space, trip->metric, target, &trip->turning, OUT);
    metric_space_add_source(&space, trip->start, trip->turning.facing, 0);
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
        if (partial) nearest_offer(&nearest, target, at, place, total);
        if (may_probe && search->outcome.expanded == LONG_SEARCH && target_is_sealed(target)) break;
    }
    if (end != NO_STATE && search->outcome.status != STATUS_LIMIT)
        metric_space_trace_back(&space, end);
    else if (nearest_is_found(trip->job, nearest) && metric_space_trace_back(&space, nearest.state))
        search->outcome.status = STATUS_PARTIAL;
    trip->route->outcome = search->outcome;
    metric_space_end(&space);
}

/* Sweeps all that can be reached, and goes to the nearest place. */
static Attempt trip_sweep_to_nearest(Trip *trip) {
    Sweep sweep = {trip->job,
                   trip->work,
                   trip->metric,
                   .seeds = &(Step){0, trip->start, VIA_NOTHING},
                   .seed_count = 1,
                   .max_cost = trip->method.max_cost,
                   .weight = 1,
                   .reads_steps = true,
                   .turning = &trip->turning};
    if (sweep_search(&sweep) != ATTEMPT_DONE) return job_attempt(trip->job, false);
    /* The tiles met last are the likeliest to have it, and then most others can be skipped: no cell
     * is two widths of a tile nearer than its middle. */
    Nearest nearest = NO_NEAREST;
    for (size_t page = trip->work->pages.list.count;
         page-- > 0 && job_work(trip->job, TILE_SIDE);) {
        Place first = trip->work->pages.list.items[page].number * TILE_CELLS;
        Nearest further = {NO_STATE, nearest.floors, nearest.steps + 2 * TILE_SIDE, INFINITY};
        if (!nearest_offer(&further, trip->target, 0, first + TILE_CELLS / 2 + TILE_SIDE / 2, 0))
            continue;
        Keyed reached[TILE_CELLS];
        for (size_t i = 0, count = sweep_reached(&sweep, page, reached); i < count; i++)
            nearest_offer(&nearest, trip->target, reached[i].item, reached[i].item, reached[i].key);
    }
    if (!nearest_is_found(trip->job, nearest) ||
        sweep_trace_path(&sweep, nearest.state) != ATTEMPT_DONE)
        return job_attempt(trip->job, false);
    trip->route->outcome = sweep.outcome;
    trip->route->outcome.status = STATUS_PARTIAL;
    return ATTEMPT_DONE;
}

/* Whether a kernel's path is over the budget, as a sweep's may be by its allowance for rounding. */
static bool trip_overspends(const Trip *trip) {
    const Outcome *outcome = &trip->route->outcome;
    if (trip->method.max_cost == INFINITY || outcome->status != STATUS_FOUND) return false;
    double fee = target_arrival(trip->target, VEC_LAST(&trip->work->path).to)->cost;
    return !fits_budget(outcome->total + fee, trip->method.max_cost);
}

/* Runs a kernel, or the next that does not decline, with the landmarks if there are any. Their
 * bound is too rough to tell which keys the sweep of a layer has settled. */
static void trip_run_kernel(Trip *trip, Kernel kernel, bool partial) {
    Target *target = trip->target;
    Workspace *work = trip->work;
    Outcome *outcome = &trip->route->outcome;
    double budget = trip->method.max_cost;
    Landmarks *landmarks = kernel == KERNEL_KEY_LAYERS ? NULL : trip->planner->landmarks;
    LandmarkHeuristic heuristic;
    bool guided =
        landmark_heuristic_begin(&heuristic, target, landmarks, (int)trip->query->landmarks);
    Attempt attempt = ATTEMPT_DECLINED;
    if (kernel == KERNEL_DELTA_STEPPING)
        attempt = job_attempt(trip->job, delta_stepping_find(target, work, budget, outcome));
    if (kernel == KERNEL_KEY_LAYERS) attempt = key_layers_path(target, work, budget, outcome);
    if (kernel == KERNEL_JPS) attempt = jps_find(target, work, budget, outcome);
    if (attempt == ATTEMPT_DECLINED && kernel <= KERNEL_SWEEP)
        attempt = sweep_find(target, work, &trip->method, &trip->turning, outcome);
    if (attempt == ATTEMPT_DECLINED || (attempt == ATTEMPT_DONE && trip_overspends(trip)))
        trip_best_first(trip, partial);
    landmark_heuristic_end(&heuristic);
    if (guided) outcome->landmarks = trip->query->landmarks;
}

/* Whether region labels are at hand, and show that no goal can be reached. They hold under an
 * overlay too, since it opens no step. */
static bool goals_in_other_region(const Trip *trip) {
    const Regions *regions = trip->planner->profile->regions;
    if (!regions || trip->target->within > 0) return false;
    VEC_EACH (goal, &trip->target->goals) {
        if (!regions_separate(regions, trip->start, goal->place)) return false;
    }
    return true;
}

/* Rent or buy: label the regions once searches that found no path have cost as much as that. */
static void trip_count_miss(const Trip *trip) {
    Job *job = trip->job;
    Profile *profile = trip->planner->profile;
    const World *world = trip->metric->world;
    if (job->memory->threaded || profile->regions || !world_is_loaded(world) ||
        trip->target->within > 0 || trip->method.max_cost < INFINITY || !job_ok(job))
        return;
    profile->missed_work += (uint64_t)trip->route->outcome.work;
    if (++profile->misses < 2 || profile->missed_work < world_open_count(world)) return;
    profile->missed_work = 0;
    shared_drop(profile_build(profile, INDEX_REGIONS,
                              &(Worker){job, trip->planner->pool, profile->metric}, 0, 0));
    /* Labels only save time, so a lack of room for them is no reason to fail. */
    job_clear_over_limit(job);
}

/* Looks for a path that arrives. */
static void trip_arrive(Trip *trip, Kernel kernel) {
    if (goals_in_other_region(trip) && trip_is_open(trip)) return;
    trip_run_kernel(trip, kernel, false);
    if (trip->route->outcome.status == STATUS_NO_PATH) trip_count_miss(trip);
}

/* For "partial". The nearest cells outside a sealed goal's pocket can mostly be reached, so a
 * search for those is tried before one of the whole region. */
static void trip_come_near(Trip *trip, Kernel kernel) {
    Target *target = trip->target;
    Outcome *outcome = &trip->route->outcome;
    bool sealed = target_is_sealed(target);
    if (!sealed) trip_arrive(trip, kernel);
    /* A path that stops short does not turn at its end. */
    trip->turning.goal_facing = NO_HEADING;
    if (sealed && !trip->query->goal_cost) {
        do
            target->within++;
        while (target->within < FURTHEST_RING && target_is_sealed(target));
        if (target->within < FURTHEST_RING && target_aim(target, false)) trip_arrive(trip, kernel);
        if (outcome->status == STATUS_FOUND) outcome->status = STATUS_PARTIAL;
        target->within = trip->query->within;
    }
    if (outcome->status != STATUS_NO_PATH || !job_ok(trip->job) ||
        trip_sweep_to_nearest(trip) != ATTEMPT_DECLINED)
        return;
    trip->turning = trip->query->turning;
    if (target_aim(target, true)) trip_best_first(trip, true);
}

/* Whether to end at a point is as good as to end where the path does, what it costs aside. */
static bool trip_may_end_at(const Trip *trip, Point point) {
    Place place = world_find(trip->metric->world, point);
    if (place == NO_PLACE || place == trip->end) return false;
    Nearest nearest = NO_NEAREST;
    if (trip->route->outcome.status == STATUS_PARTIAL)
        return nearest_offer(&nearest, trip->target, 0, trip->end, 1) &&
               nearest_offer(&nearest, trip->target, 0, place, 0);
    const Goal *goal = target_arrival(trip->target, place);
    return goal && goal->cost <= target_arrival(trip->target, trip->end)->cost;
}

/* Takes a straight row or column instead of the path, or else its beeline, if that is as good. */
static void trip_straighten(Trip *trip) {
    Point start = world_point(trip->metric->world, trip->start);
    Point end = world_point(trip->metric->world, trip->end);
    const Point others[] = {{end.x, start.y, end.z}, {start.x, end.y, end.z}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (trip_may_end_at(trip, others[i]) && beeline_take_equal(trip, others[i])) return;
    }
    if (job_ok(trip->job)) beeline_take_equal(trip, end);
}

/* Under a weight or "any", the total depends on the kernel, and must not depend on how much of a
 * stored index has been read. JPS needs all of it, so a long trip reads the rest and a short one
 * never uses JPS. */
static Kernel trip_choose_kernel(const Trip *trip) {
    enum { SHORT_TRIP = 2 * TILE_SIDE }; /* in steps */
    Metric *metric = trip->metric;
    if (trip->route->trace) return KERNEL_BEST_FIRST;
    Kernel kernel = kernel_for_path(metric, &trip->method, &trip->turning);
    if ((trip->method.weight == 1 && !metric->traits.any_angle) || kernel > KERNEL_SWEEP ||
        !jps_suit(metric))
        return kernel;
    if (distance_between(&metric->steps, world_point(metric->world, trip->start),
                         trip->target->goals.items->point) <= SHORT_TRIP)
        return KERNEL_SWEEP;
    grid_read_rest(trip->job, &metric->world->grid);
    return kernel_for_path(metric, &trip->method, &trip->turning);
}

/* Aims the target, and sets the outcome and any path. */
static void trip_search(Trip *trip) {
    const Metric *metric = trip->metric;
    Outcome *outcome = &trip->route->outcome;
    bool partial = trip->query->partial;
    Kernel kernel = trip_choose_kernel(trip);
    if (!job_ok(trip->job) ||
        !target_aim(trip->target, kernel == KERNEL_BEST_FIRST || kernel == KERNEL_KEY_LAYERS))
        return;
    /* An indexed graph may have no edges in memory, so nothing else may look at it first. */
    bool answered =
        kernel == KERNEL_DELTA_STEPPING &&
        path_by_hierarchy(trip->planner, trip->target, trip->work, trip->method.max_cost,
                          !trip->lists, outcome) != ATTEMPT_DECLINED;
    if (!answered && (!partial || kernel == KERNEL_KEY_LAYERS)) trip_arrive(trip, kernel);
    if (partial && kernel <= KERNEL_SWEEP)
        trip_come_near(trip, kernel);
    else if (partial && !answered && outcome->status == STATUS_NO_PATH)
        trip_run_kernel(trip, KERNEL_BEST_FIRST, true);
    if (!job_ok(trip->job) || outcome->status > STATUS_PARTIAL) return;
    trip->end = VEC_LAST(&trip->work->path).to;
    bool is_blocked =
        trip->line_blocked && trip->query->snap == 0 && outcome->status == STATUS_FOUND;
    if (trip->method.algorithm == ALGORITHM_AUTO && !metric->world->is_graph &&
        !metric_has_keys(metric) && !trip->turning.priced && !is_blocked)
        trip_straighten(trip);
}

/* Takes the straight way to a lone goal if nothing can beat it, before any search is set up. */
static bool trip_go_straight(Trip *trip, Point goal) {
    const Query *query = trip->query;
    const Metric *metric = trip->metric;
    Route *route = trip->route;
    bool lines = metric->traits.any_angle;
    if (query->within > 0 || query->goal_cost || query->turning.priced || metric_has_keys(metric) ||
        !trip_is_open(trip) ||
        !(lines ? any_angle_take_line(trip, goal) : beeline_take_unbeaten(trip, goal)))
        return false;
    route->goal = 0;
    route->outcome.status = STATUS_FOUND;
    route->outcome.algorithm = "beeline";
    route->outcome.work = route->outcome.steps;
    route->outcome.expanded = 1;
    if (lines)
        trip_list_lines(trip);
    else if (trip->lists)
        trip_list_steps(trip, query->rows);
    return true;
}

static void route_reset(Route *route, Status status) {
    route->waypoints.count = 0;
    route->outcome = (Outcome){.status = status, .algorithm = "none"};
    route->fee = 0;
    if (route->trace) route->trace->count = 0;
}

/* Searches within a budget, lists the path, and names its goal and the fee. It is the query's
 * own max_cost that the result must fit. */
static void trip_find(Trip *trip, double budget) {
    Route *route = trip->route;
    Outcome *outcome = &route->outcome;
    bool lines = trip->metric->traits.any_angle;
    route_reset(route, STATUS_NO_PATH);
    trip->turning = trip->query->turning;
    trip->method.max_cost = max_double(budget, 0);
    trip_search(trip);
    if (!job_ok(trip->job) || outcome->status > STATUS_PARTIAL) return;
    if (trip->lists) trip_list_steps(trip, lines ? ROWS_STEPS : trip->query->rows);
    if (lines && job_ok(trip->job)) any_angle_pull(trip);
    if (lines && job_ok(trip->job)) trip_list_lines(trip);
    if (outcome->status == STATUS_PARTIAL) {
        route->goal = target_nearest(trip->target, trip->end).goal->index;
        return;
    }
    const Goal *goal = target_arrival(trip->target, trip->end);
    route->goal = goal->index;
    route->fee = goal->cost + trip->target->least_fee;
    outcome->total += route->fee;
    if (!fits_budget(outcome->total, trip->query->method.max_cost))
        outcome->status = STATUS_NO_PATH;
}

static void trip_go_to_goals(Trip *trip, const Site *sites, size_t count) {
    const Query *query = trip->query;
    Route *route = trip->route;
    bool anywhere = query->partial || query->within > 0;
    ON_EXIT(target_end) Target target;
    Status status = planner_target(trip->planner, trip->metric, sites, count, anywhere, &target,
                                   &route->blocked);
    route->outcome.status = status == STATUS_FOUND ? STATUS_NO_PATH : status;
    double budget = query->method.max_cost - target.least_fee;
    if (status != STATUS_FOUND || (budget < 0 && !query->partial)) return;
    target.start = trip->start;
    trip->target = &target;
    double wider = trip->metric->traits.any_angle ? any_angle_budget(trip->metric, budget) : budget;
    trip_find(trip, wider);
    /* A path that stops short pays no fee, and may not be pulled shorter, so its budget is the
     * query's own. Positive fees are restored in full, or a goal would now seem affordable. */
    if (query->partial && wider != query->method.max_cost &&
        route->outcome.status != STATUS_FOUND && job_ok(trip->job)) {
        for (size_t i = 0; i < target.goals.count; i++)
            target.goals.items[i].cost += max_double(target.least_fee, 0);
        target.least_fee = min_double(target.least_fee, 0);
        trip_find(trip, query->method.max_cost);
    }
    trip->target = NULL;
}

bool route_find(const Planner *planner, Point start, const Site *sites, size_t goal_count,
                Route *route) {
    route_reset(route, STATUS_BLOCKED_START);
    route->blocked = start;
    Place from;
    AUTO_DROP Metric *metric = planner_start(planner, start, &from);
    if (from == NO_PLACE) return job_ok(planner->job);
    const Query *query = planner->query;
    Trip trip = {planner->job, planner, query, metric, from, route, .turning = query->turning};
    trip.method = query->method;
    trip.lists = !route->total_only || metric->traits.any_angle;
    trip.work = pool_take(planner->job, planner->pool);
    if (trip.work && (goal_count != 1 || !trip_go_straight(&trip, sites->point)))
        trip_go_to_goals(&trip, sites, goal_count);
    pool_give(planner->pool, trip.work);
    return job_ok(planner->job);
}
