/* A timetable for many units: a row for each unit and tick. */
#include "plan/fleet/fleet.h"
#include "api/plans/plans.h"

static const Output fleet_outputs[] = {
    {"unit", "", 0},     {"time", "INTEGER", 0},    {"", NULL, 0},
    {"cost", "REAL", 0}, {"total_cost", "REAL", 0}, {"via_edge", "", OUTPUT_ON_GRAPHS}};
static const VisitPart fleet_parts[] = {VISIT_ITEM, VISIT_STEP,  VISIT_PLACE,
                                        VISIT_COST, VISIT_TOTAL, VISIT_EDGE};

/* Fails if two units have one place. `remedy` follows "give each its own". */
static bool fleet_check_apart(Call *call, const Points *units, const Endpoints *endpoints,
                              const PlacedSites *placed, const char *role, const char *remedy) {
    Job *job = call->job;
    Slots holders = {0};
    for (uint32_t unit = 0; unit < placed->count && job_ok(job); unit++) {
        Place place = placed->places[unit];
        uint32_t *holder = place ? slots_at(job, &holders, place) : NULL;
        if (holder && *holder) {
            Value ids[2] = {points_id(units, *holder - 1), points_id(units, unit)};
            LocationText where = map_shown(job, &call->map, endpoints_point(endpoints, place));
            job_record(
                job, SQLITE_ERROR, "units %s and %s have the same %s, %s; give each its own%s",
                value_shown(&ids[0]).text, value_shown(&ids[1]).text, role, where.text, remedy);
        }
        if (holder) *holder = unit + 1;
    }
    slots_free(&holders);
    return job_ok(job);
}

/* Rows would not tell two units with one id apart. The units are sorted by id. */
static bool fleet_check_ids(Job *job, const Points *units) {
    for (size_t unit = 1; unit < units->goals.count; unit++) {
        Value before = points_id(units, unit - 1), id = points_id(units, unit);
        if (value_identical(&before, &id))
            return job_fail(job, "two units have the id %s; give each its own",
                            value_shown(&id).text);
    }
    return true;
}

bool plan_fleet(Call *call, Plan *plan) {
    Job *job = call->job;
    const Options *options = call->options;
    const Points *units = plan->points =
        shared_hold(call_points(call, 0, POINTS_WITH_GOAL | POINTS_BY_ID));
    if (!units || units->goals.count == 0) return job_ok(job);
    size_t count = units->goals.count;
    if (count > MAX_UNITS) {
        return job_fail(job, "a fleet can have %d units, and this has %lld; plan a part of them",
                        MAX_UNITS, (long long)count);
    }
    bool has_horizon = options_has(options, "horizon");
    FleetRequest request = {has_horizon ? (uint32_t)options->horizon : UINT32_MAX, options->effort,
                            options->on_arrival == ON_ARRIVAL_LEAVE};
    bool may_share_goals = has_horizon || request.leave;
    Endpoints endpoints = {.starts = {units->sites.list.items, .count = count, .apart = true},
                           .goals = {units->goals.items, count, .apart = !may_share_goals}};
    if (fleet_check_ids(job, units) && endpoints_begin(&endpoints, &call->planner) &&
        call_judge(call, endpoints.status, endpoints.blocked) &&
        fleet_check_apart(call, units, &endpoints, &endpoints.starts, "start", "") &&
        (may_share_goals ||
         fleet_check_apart(call, units, &endpoints, &endpoints.goals, "goal",
                           ", or pass \"on_arrival\":\"leave\" or a \"horizon\"")) &&
        (endpoints.status == STATUS_FOUND || has_horizon) &&
        fleet_find(&endpoints, &request, &plan->itinerary) && plan->itinerary.count == 0)
        call_check_spacing(call);
    endpoints_end(&endpoints);
    return job_ok(job);
}

static size_t fleet_list(Call *call, void *rows) {
    return plan_rows_list(call, rows, plan_fleet);
}

static void fleet_column(void *rows, size_t row, int column, sqlite3_context *result) {
    Part part = rows_part(rows, column);
    plan_give_visit(rows, row, fleet_parts[part.output], part.axis, result);
}

const Question fleet_question = {
    .name = "_fleet",
    .parameters = {"units"},
    .use = USE_FLEET,
    OUTPUTS(fleet_outputs),
    .rows_size = sizeof(PlanRows),
    .list = fleet_list,
    .column = fleet_column,
    .clear = plan_rows_clear,
};
