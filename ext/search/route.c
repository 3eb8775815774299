#include "search/route.h"

#include "search/goals.h"

#include <string.h>

static void waypoint_turn(Waypoint *waypoint, const Rules *rules, int facing) {
    if (facing == NO_HEADING) return;
    if (rules->turns && waypoint->facing != NO_HEADING) {
        double price = rules_turn_price(rules, waypoint->facing, facing);
        waypoint->cost += price;
        waypoint->total += price;
    }
    waypoint->facing = facing;
}

/* Turns the search's path into waypoints. A turn is paid with the step after it, and the turn to
 * `last_facing` with the step before. They are priced afresh, since a search that is not exact may
 * have turned the long way round. `points`, if given, holds the point of each "cell". */
static bool route_take(Route *route, Search *search, uint32_t last, int last_facing,
                       const Point *points) {
    const Mover *mover = search->space.world;
    if (!search_trace_back(search, last)) return false;
    route->waypoints.count = 0;
    if (!VEC_RESERVE(search->job, &route->waypoints, search->work->path.count)) return false;
    Waypoint here = {.facing = mover->rules->facing};
    for (size_t i = 0; i < search->work->path.count; i++) {
        const Node *node = search_node(search, search->work->path.items[i]);
        if (node->turn) continue;
        Cell cell = mover_cell(mover, node->state);
        here.point = points ? points[cell] : grid_point(mover->grid, cell);
        here.cost = node->cost;
        here.total += node->cost;
        waypoint_turn(&here, mover->rules, (int)node->heading);
        route->waypoints.items[route->waypoints.count++] = here;
    }
    Waypoint *end = &route->waypoints.items[route->waypoints.count - 1];
    waypoint_turn(end, mover->rules, last_facing);
    search->outcome.total = end->total;
    search->outcome.steps = (int64_t)route->waypoints.count - 1;
    return true;
}

/* A world whose "cells" are the places in a list of points. */
typedef struct {
    Mover mover;
    VEC(Point) points;
} Itinerary;

static bool itinerary_steps(void *world, State state, Steps *steps) {
    Itinerary *itinerary = world;
    Mover *mover = &itinerary->mover;
    unsigned bits = mover_facing_bits(mover);
    State place = state >> bits;
    State facing_mask = ((State)1 << bits) - 1;
    Cell here = mover_stand(mover, itinerary->points.items[place]);
    Cell next = place + 1 < itinerary->points.count
                    ? mover_stand(mover, itinerary->points.items[place + 1])
                    : NO_CELL;
    if (!mover_steps(mover, here << bits | (state & facing_mask), steps)) return false;
    size_t kept = 0;
    for (size_t i = 0; i < steps->count; i++) {
        Step step = steps->items[i];
        if (!step.turn && mover_cell(mover, step.to) != next) continue;
        step.to = (place + !step.turn) << bits | (step.to & facing_mask);
        steps->items[kept++] = step;
    }
    steps->count = kept;
    return true;
}

bool route_follow(const Scene *scene, const Point *points, size_t count, Route *route) {
    const Style *style = scene->style;
    route->outcome = (Outcome){.status = STATUS_NO_PATH};
    if (count == 0) return true;
    Itinerary itinerary = {0};
    Mover *mover = &itinerary.mover;
    mover_init(mover, scene->job, &scene->terrain->grid, &style->rules, style->avoid);
    mover_spare(mover, &points[0]);
    for (size_t i = 0; i < count; i++) {
        bool waits = i > 0 && point_equal(points[i - 1], points[i]);
        if (!waits && !VEC_PUSH(scene->job, &itinerary.points, points[i])) break;
    }
    Search search = moving_search(mover, &PLAIN_METHOD);
    search.method.max_cost = style->method.max_cost;
    search.space.steps = itinerary_steps;
    search.space.before = NULL;
    if (search_begin(&search, scene->pool) && mover_stand(mover, points[0]) != NO_CELL &&
        moving_add_source(&search, 0, style->rules.facing)) {
        for (uint32_t at; (at = search_next(&search)) != NO_NODE;) {
            State state = search_node(&search, at)->state;
            if (mover_cell(mover, state) + 1 < itinerary.points.count ||
                !mover_faces(state, style->rules.goal_facing))
                continue;
            route_take(route, &search, at, style->rules.goal_facing, itinerary.points.items);
            break;
        }
    }
    route->outcome = search.outcome;
    search_end(&search);
    mover_free(mover);
    mem_free(itinerary.points.items);
    return job_ok(scene->job);
}

/* The steps in one direction to an end as good as the route's, or 0 if there is none so soon. */
static size_t route_line_length(const Route *route, const Goals *goals, int heading) {
    Point at = route->waypoints.items[0].point;
    Point end = route->waypoints.items[route->waypoints.count - 1].point;
    double gap = goals->tree ? fmax(goals->within, goals_steps_from(goals, end, INFINITY)) : 0;
    for (size_t length = 1; length < route->waypoints.count; length++) {
        if (!rules_shift(goals->mover.rules, &at, heading_dx(heading), heading_dy(heading))) break;
        if (goals->tree ? goals_steps_from(goals, at, gap) <= gap : point_equal(at, end))
            return length;
    }
    return 0;
}

/* Replaces the route by so many steps in one direction, if they cost no more. */
static bool route_take_line(const Scene *scene, int heading, size_t length, Route *route) {
    Point *line = mem_alloc(scene->job, length + 1, sizeof *line);
    if (!line) return false;
    line[0] = route->waypoints.items[0].point;
    for (size_t i = 1; i <= length; i++) {
        line[i] = line[i - 1];
        rules_shift(&scene->style->rules, &line[i], heading_dx(heading), heading_dy(heading));
    }
    Route straight = {0};
    bool taken = route_follow(scene, line, length + 1, &straight) &&
                 straight.outcome.status == STATUS_FOUND &&
                 search_coarse(straight.outcome.total) <= search_coarse(route->outcome.total);
    if (taken) {
        memcpy(route->waypoints.items, straight.waypoints.items,
               straight.waypoints.count * sizeof(Waypoint));
        route->waypoints.count = straight.waypoints.count;
        route->outcome.total = straight.outcome.total;
        route->outcome.steps = straight.outcome.steps;
    }
    mem_free(straight.waypoints.items);
    mem_free(line);
    return taken;
}

/* Takes a straight row or column instead, or else a diagonal, if one is as good. */
static void route_straighten(const Scene *scene, const Goals *goals, Route *route) {
    Style style = *scene->style;
    if (route->outcome.status == STATUS_PARTIAL) style.rules.goal_facing = NO_HEADING;
    Scene on_line = {scene->job, scene->pool, scene->terrain, &style};
    for (int diagonal = 0; diagonal <= (style.rules.moves != MOVES_4); diagonal++) {
        for (int heading = diagonal; heading < HEADINGS && job_ok(scene->job); heading += 2) {
            size_t length = route_line_length(route, goals, heading);
            if (length > 0 && route_take_line(&on_line, heading, length, route)) return;
        }
    }
}

/* Searches until it arrives, or else to the end. *nearest is then where `partial` goes. */
static uint32_t route_explore(Search *search, const Goals *goals, const Style *style,
                              uint32_t *nearest) {
    const Mover *mover = &goals->mover;
    double nearest_steps = INFINITY;
    for (uint32_t at; (at = search_next(search)) != NO_NODE;) {
        const Node *node = search_node(search, at);
        Cell cell = mover_cell(mover, node->state);
        bool faces = mover_faces(node->state, style->rules.goal_facing);
        if (!goals->tree) {
            if (faces && goals_number(goals, cell) != KEY_NONE) return at;
            continue;
        }
        double bound = style->partial ? fmax(nearest_steps, goals->within) : goals->within;
        double steps = goals_steps_from(goals, grid_point(mover->grid, cell), bound);
        if (faces && steps <= goals->within) return at;
        if (style->partial &&
            (steps < nearest_steps ||
             (steps == nearest_steps && node->g < search_node(search, *nearest)->g))) {
            nearest_steps = steps;
            *nearest = at;
        }
    }
    return NO_NODE;
}

static void route_by_search(const Scene *scene, Goals *goals, Cell start,
                            const Landmarks *landmarks, Route *route) {
    const Style *style = scene->style;
    if ((style->partial || style->within > 0) && !goals_index(goals)) return;
    goals_aim(goals, style->within, landmarks);
    Search search = moving_search(&goals->mover, &style->method);
    search.space.estimate = goals_estimate;
    search.space.consistent = !landmarks && !style->partial;
    search.exhaustive = style->partial;
    search.observer = route->observer;
    if (search_begin(&search, scene->pool) &&
        moving_add_source(&search, start, style->rules.facing)) {
        uint32_t nearest = NO_NODE;
        uint32_t goal = route_explore(&search, goals, style, &nearest);
        if (goal != NO_NODE)
            route_take(route, &search, goal, style->rules.goal_facing, NULL);
        else if (nearest != NO_NODE && route_take(route, &search, nearest, NO_HEADING, NULL))
            search.outcome.status = STATUS_PARTIAL;
    }
    route->outcome = search.outcome;
    search_end(&search);
    if (job_ok(scene->job) && route->outcome.status <= STATUS_PARTIAL &&
        style->method.algorithm == ALGORITHM_AUTO)
        route_straighten(scene, goals, route);
}

/* Whether the outcome may be had by any exact means, and not only by the general search. */
static bool route_may_shortcut(const Style *style, const Route *route) {
    return style->method.algorithm == ALGORITHM_AUTO && style->method.weight == 1 &&
           style->method.max_expanded == INT64_MAX && style->within == 0 && !route->observer;
}

/* Gathers the goals worth searching for. False if the outcome is plain without a search. */
static bool route_gather(const Scene *scene, Goals *goals, Cell start, const Point *points,
                         size_t count, Route *route) {
    const Style *style = scene->style;
    bool anywhere = style->partial || style->within > 0;
    bool any_open = false;
    bool any_joined = anywhere || !route_may_shortcut(style, route);
    for (size_t i = 0; i < count && job_ok(scene->job); i++) {
        Cell cell = mover_stand(&goals->mover, points[i]);
        if (cell == NO_CELL && !anywhere) {
            route->blocked = points[i];
            if (!style->strict) continue;
            any_open = false;
            break;
        }
        any_open = true;
        any_joined = any_joined || !terrain_separates(scene->terrain, &style->rules, start, cell);
        goals_add(goals, points[i], cell);
    }
    if (count > 0 && !any_open) route->outcome.status = STATUS_BLOCKED_GOAL;
    return any_open && any_joined && job_ok(scene->job);
}

static void route_find_generally(const Scene *scene, Point start, const Point *points, size_t count,
                                 const Landmarks *landmarks, Route *route) {
    const Style *style = scene->style;
    Goals goals = {0};
    mover_init(&goals.mover, scene->job, &scene->terrain->grid, &style->rules, style->avoid);
    mover_spare(&goals.mover, &start);
    route->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "none"};
    Cell cell = mover_stand(&goals.mover, start);
    if (cell == NO_CELL) {
        route->outcome.status = STATUS_BLOCKED_START;
        route->blocked = start;
    } else if (route_gather(scene, &goals, cell, points, count, route)) {
        route_by_search(scene, &goals, cell, landmarks, route);
        terrain_count_search(scene->job, scene->terrain, &style->rules,
                             (uint64_t)route->outcome.expanded,
                             route->outcome.status == STATUS_NO_PATH);
    }
    goals_free(&goals);
}

bool route_find(const Scene *scene, Point start, const Point *goals, size_t goal_count,
                Route *route) {
    const Style *style = scene->style;
    route->waypoints.count = 0;
    Landmarks *landmarks = style->landmarks > 0
                               ? terrain_landmarks(scene->job, scene->pool, scene->terrain,
                                                   &style->rules, (size_t)style->landmarks)
                               : NULL;
    bool answered = job_ok(scene->job) && goal_count == 1 && route_may_shortcut(style, route) &&
                    route_by_kernel(scene, start, goals[0], landmarks, route) &&
                    (route->outcome.status == STATUS_FOUND || !style->partial);
    if (!answered && job_ok(scene->job)) {
        route->waypoints.count = 0;
        route_find_generally(scene, start, goals, goal_count, landmarks, route);
    }
    shared_drop(landmarks);
    return job_ok(scene->job);
}
