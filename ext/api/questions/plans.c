/* The questions whose rows are an itinerary: tours, fleets, cuts and alternatives. */
#include "api/questions/plans.h"

#include "plan/alternatives/alternatives.h"

enum { MAX_STOPS = 5000, MAX_UNITS = 20000, MAX_ALTERNATIVES = 100000 };

/* What a column shows of a Visit: VISIT_ID is of its stop or unit, and VISIT_INDEX of its path. */
enum {
    VISIT_STEP,
    VISIT_PLACE,
    VISIT_COST,
    VISIT_TOTAL,
    VISIT_ID,
    VISIT_INDEX,
    VISIT_EDGE,
    VISIT_FORWARD
};

void plan_clear(void *rows) {
    PlanRows *plan = rows;
    mem_free(plan->itinerary.items);
    plan->itinerary = (Itinerary){0};
}

/* Empties the rows, and gives their itinerary. */
static Itinerary *plan_begin(void *rows, const int *parts) {
    PlanRows *plan = rows;
    plan_clear(plan);
    plan->parts = parts;
    return &plan->itinerary;
}

static void plan_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const PlanRows *plan = rows;
    const Visit *visit = &plan->itinerary.items[row];
    const Waypoint *waypoint = &visit->waypoint;
    int part = plan->parts[rows_part(rows, column).output];
    if (part == VISIT_PLACE)
        codec_give(plan->rows.codec, &waypoint->point, rows_part(rows, column).axis, result);
    else if (part == VISIT_STEP || part == VISIT_INDEX)
        sqlite3_result_int64(result, part == VISIT_STEP ? waypoint->step : visit->item);
    else if (part == VISIT_EDGE)
        codec_give_edge(plan->rows.codec, waypoint->via, result);
    else if (part == VISIT_FORWARD && waypoint->step > 0)
        sqlite3_result_int(result, visit->forward);
    else if (part == VISIT_COST || part == VISIT_TOTAL)
        sqlite3_result_double(result, part == VISIT_COST ? waypoint->cost : waypoint->total);
    else if (part == VISIT_ID && visit->item != NO_ITEM)
        points_give_id(plan->rows.lists[0], visit->item, result);
}

#define PLAN_ROWS .rows_size = sizeof(PlanRows), .column = plan_column, .clear = plan_clear

/* One walk through some stops: a row for each step. */

static const Output tour_outputs[] = {{"step", "INTEGER", 0}, {"", NULL, 0},
                                      {"cost", "REAL", 0},    {"total_cost", "REAL", 0},
                                      {"stop", "", 0},        {"via_edge", "", OUTPUT_ON_GRAPHS}};
static const int tour_parts[] = {VISIT_STEP,  VISIT_PLACE, VISIT_COST,
                                 VISIT_TOTAL, VISIT_ID,    VISIT_EDGE};

static size_t tour_list(Call *call, void *rows) {
    Itinerary *walk = plan_begin(rows, tour_parts);
    Job *job = call->job;
    const Options *options = call->options;
    options_need(job, options, "effort", options->order == ORDER_BEST,
                 "has nothing to improve under \"order\":\"given\"");
    options_need(job, options, "begin",
                 options->order == ORDER_BEST || options->begin == BEGIN_FIRST,
                 "cannot be \"anywhere\" under \"order\":\"given\"");
    const Points *points = call_points(call, 0, POINTS_BY_ID);
    size_t count = points ? points->sites.list.count : 0;
    if (count > MAX_STOPS && options->order == ORDER_BEST)
        job_fail(job,
                 "a tour can put %d stops in order, and this has %lld; split it, or pass "
                 "{\"order\":\"given\"}",
                 MAX_STOPS, (long long)count);
    if (count == 0 || !job_ok(job)) return 0;
    /* A round trip costs the same from any of its stops, so it begins at the first. */
    bool free_start = options->begin == BEGIN_ANYWHERE && options->finish != FINISH_START;
    TourRequest request = {options->order, options->finish, free_start, options->effort};
    ON_EXIT(endpoints_end)
    Endpoints endpoints = {.starts = {points->sites.list.items, .count = !free_start},
                           .goals = {points->sites.list.items, .count = count}};
    if (endpoints_begin(&endpoints, &call->planner) && endpoints.status == STATUS_FOUND)
        tour_find(&endpoints, &request, walk);
    if (job_ok(job) && endpoints.status == STATUS_NO_PATH) call_check_spacing(call);
    return job_ok(job) && call_judge(call, endpoints.status, endpoints.blocked) ? walk->count : 0;
}

const Question tour_question = {
    .name = "_tour",
    .parameters = {"stops"},
    .use = USE_TOUR,
    OUTPUTS(tour_outputs),
    PLAN_ROWS,
    .list = tour_list,
};

/* A timetable for many units: a row for each unit and tick. */

static const Output fleet_outputs[] = {
    {"unit", "", 0},     {"time", "INTEGER", 0},    {"", NULL, 0},
    {"cost", "REAL", 0}, {"total_cost", "REAL", 0}, {"via_edge", "", OUTPUT_ON_GRAPHS}};
static const int fleet_parts[] = {VISIT_ID,   VISIT_STEP,  VISIT_PLACE,
                                  VISIT_COST, VISIT_TOTAL, VISIT_EDGE};

/* Fails if two units have one place. `remedy` follows "give each its own". */
static void check_apart(Call *call, const PlacedSites *placed, const char *role,
                        const char *remedy) {
    Job *job = call->job;
    ON_EXIT(slots_free) Slots holders = {0};
    for (uint32_t unit = 0; unit < placed->count && job_ok(job); unit++) {
        Place place = placed->places[unit];
        uint32_t *holder = place ? slots_at(job, &holders, place) : NULL;
        if (holder && *holder) {
            Value ids[2] = {points_id(call->lists[0], *holder - 1),
                            points_id(call->lists[0], unit)};
            Point point = world_point(call->planner.metric->world, place);
            job_fail(job, "units %s and %s have the same %s, %s; give each its own%s",
                     value_shown(&ids[0]).text, value_shown(&ids[1]).text, role,
                     map_shown(job, &call->map, point).text, remedy);
        }
        if (holder) *holder = unit + 1;
    }
}

static size_t fleet_list(Call *call, void *rows) {
    Itinerary *timetable = plan_begin(rows, fleet_parts);
    Job *job = call->job;
    const Options *options = call->options;
    const Points *units = call_points(call, 0, POINTS_WITH_GOAL | POINTS_BY_ID);
    size_t count = units ? units->goals.count : 0;
    if (count > MAX_UNITS)
        job_fail(job, "a fleet can have %d units, and this has %lld; plan a part of them",
                 MAX_UNITS, (long long)count);
    /* Rows would not tell two units with one id apart. The units are sorted by id. */
    for (size_t unit = 1; unit < count && job_ok(job); unit++) {
        Value before = points_id(units, unit - 1), id = points_id(units, unit);
        if (value_identical(&before, &id))
            job_fail(job, "two units have the id %s; give each its own", value_shown(&id).text);
    }
    if (count == 0 || !job_ok(job)) return 0;
    bool has_horizon = options_has(options, "horizon");
    FleetRequest request = {has_horizon ? (uint32_t)options->horizon : UINT32_MAX, options->effort,
                            options->on_arrival == ON_ARRIVAL_LEAVE};
    ON_EXIT(endpoints_end)
    Endpoints endpoints = {
        .starts = {units->sites.list.items, count, .apart = true},
        .goals = {units->goals.items, count, .apart = !has_horizon && !request.leave}};
    if (endpoints_begin(&endpoints, &call->planner))
        call_judge(call, endpoints.status, endpoints.blocked);
    check_apart(call, &endpoints.starts, "start", "");
    if (endpoints.goals.apart)
        check_apart(call, &endpoints.goals, "goal",
                    ", or pass \"on_arrival\":\"leave\" or a \"horizon\"");
    if (!job_ok(job) || (endpoints.status != STATUS_FOUND && !has_horizon)) return 0;
    if (fleet_find(&endpoints, &request, timetable) && timetable->count == 0)
        call_check_spacing(call);
    return timetable->count;
}

const Question fleet_question = {
    .name = "_fleet",
    .parameters = {"units"},
    .use = USE_FLEET,
    OUTPUTS(fleet_outputs),
    PLAN_ROWS,
    .list = fleet_list,
};

/* The fewest places that part some starts from some goals: a row for each. */

static const Output cut_outputs[] = {{"", NULL, 0}};
static const int cut_parts[] = {VISIT_PLACE};

/* A new wall also closes the steps that pass beside or over it, which a maximum flow cannot model.
 * That is harmless only where side steps join the same cells. */
static bool cut_check_moves(Job *job, const Metric *metric) {
    const Traits *traits = &metric->traits;
    if (metric->moves->reach > 1)
        return job_fail(job,
                        "a cut cannot go with \"moves\":16, whose steps pass over cells; pass 8");
    if (!traits->diagonals_need_sides || traits->walls_only) return true;
    return job_fail(job,
                    "a cut with slopes or \"crossings\" cannot go with diagonals that need open "
                    "cells beside them; pass %s",
                    traits->leaves_floor ? "\"moves\":6" : "\"moves\":4 or \"cut_corners\":2");
}

static void cut_refuse(Call *call, Inseparable pair) {
    Job *job = call->job;
    const World *world = call->planner.metric->world;
    LocationText start = map_shown(job, &call->map, world_point(world, pair.start));
    if (pair.start == pair.goal)
        job_fail(job, "no cut exists, since the start %s is also a goal; remove it from one list",
                 start.text);
    else
        job_fail(job,
                 "no cut exists, since one step leads from the start %s to the goal %s; choose "
                 "points that lie further apart",
                 start.text, map_shown(job, &call->map, world_point(world, pair.goal)).text);
}

static size_t cut_list(Call *call, void *rows) {
    Itinerary *cut = plan_begin(rows, cut_parts);
    if (!cut_check_moves(call->job, call->planner.metric)) return 0;
    const Points *starts = call_points(call, 0, 0), *goals = call_points(call, 1, 0);
    if (!starts || !goals) return 0;
    ON_EXIT(endpoints_end)
    Endpoints endpoints = {.starts = {starts->sites.list.items, .count = starts->sites.list.count},
                           .goals = {goals->sites.list.items, .count = goals->sites.list.count}};
    if (!endpoints_begin(&endpoints, &call->planner) ||
        !call_judge(call, endpoints.status, endpoints.blocked))
        return 0;
    Inseparable pair = cut_find(&endpoints, cut);
    if (pair.goal) cut_refuse(call, pair);
    if (cut->count == 0 && endpoints.starts.count > 0 && endpoints.goals.count > 0 &&
        job_ok(call->job))
        call_check_spacing(call);
    return cut->count;
}

const Question cut_question = {
    .name = "_cut",
    .parameters = {"starts", "goals"},
    .use = USE_CUT,
    .reads_all = true,
    OUTPUTS(cut_outputs),
    PLAN_ROWS,
    .list = cut_list,
};

/* Several paths between two nodes: a row for each step of each. */

static const Output alternatives_outputs[] = {{"path", "INTEGER", 0},
                                              {"step", "INTEGER", 0},
                                              {"", NULL, 0},
                                              {"cost", "REAL", 0},
                                              {"total_cost", "REAL", 0},
                                              {"via_edge", "", 0},
                                              {"via_forward", "INTEGER", OUTPUT_HIDDEN}};
static const int alternatives_parts[] = {VISIT_INDEX, VISIT_STEP, VISIT_PLACE,  VISIT_COST,
                                         VISIT_TOTAL, VISIT_EDGE, VISIT_FORWARD};

/* 0 for NULL. It can fail the job. */
static size_t alternatives_count(Call *call) {
    Value count = value_numeric(call->job, call->arguments[0]);
    if (count.type == SQLITE_NULL) return 0;
    if (count.is_integer && count.integer >= 0 && count.integer <= MAX_ALTERNATIVES)
        return (size_t)count.integer;
    job_fail(call->job, "the count must be a whole number from 0 to %d, not %s", MAX_ALTERNATIVES,
             value_shown(&count).text);
    return 0;
}

static size_t alternatives_list(Call *call, void *rows) {
    Itinerary *paths = plan_begin(rows, alternatives_parts);
    size_t count = alternatives_count(call);
    if (point_is_on_edge(call->ends[0]) || point_is_on_edge(call->ends[1]))
        job_fail(call->job,
                 "alternatives run between nodes, and not points on edges; pass the nearer end "
                 "of the edge");
    Route best = {0};
    if (count > 0 && job_ok(call->job) && call_route(call, &best) &&
        best.outcome.status == STATUS_FOUND)
        alternatives_find(&call->planner, &best, count, call->options->overlap, paths);
    mem_free(best.waypoints.items);
    return paths->count;
}

const Question alternatives_question = {
    .name = "_alternatives",
    .parameters = {"start", "goal", "count"},
    .use = USE_ALTERNATIVES,
    .graphs_only = true,
    OUTPUTS(alternatives_outputs),
    PLAN_ROWS,
    .list = alternatives_list,
};
