/* A timetable for many units: a row for each unit and tick. */
#include "plan/fleet/fleet.h"
#include "api/plans/plans.h"

enum { MAX_UNITS = 20000 };

static const Output fleet_outputs[] = {
    {"unit", "", 0},     {"time", "INTEGER", 0},    {"", NULL, 0},
    {"cost", "REAL", 0}, {"total_cost", "REAL", 0}, {"via_edge", "", OUTPUT_ON_GRAPHS}};
static const VisitPart fleet_parts[] = {VISIT_ID,   VISIT_STEP,  VISIT_PLACE,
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
    .rows_size = sizeof(PlanRows),
    .list = fleet_list,
    .column = plan_column,
    .clear = plan_clear,
};
