/* Turns how a search ended into an error that names the cause, where the options make it one. */
#include "api/call.h"

#include "plan/graph/routing.h"

bool fail_at_limit(Job *job, const Method *method) {
    return job_fail(
        job, "the search gave up after %lld expansions, the limit \"max_expanded\"; raise it",
        (long long)method->max_expanded);
}

/* Completes "the start at (x=1, y=2) ... cells". */
static const char *status_why_blocked(const Call *call, bool is_start, Point point) {
    const Map *map = &call->map;
    const World *world = &map->indexed->world;
    double cost = world->is_graph ? 0 : grid_cost(&world->grid, grid_find(&world->grid, point));
    if (isnan(cost) && map->reading->window &&
        !box_has(window_cells(map->reading, map->codec), point))
        return "is outside the option \"window\" on";
    if (isnan(cost)) return "is not in";
    if (!cost_is_open(cost)) return "is a wall in";
    const Locks *locks = call->query.locks;
    if (locks && (metric_shuts(call->planner.metric, point) ||
                  (is_start && sites_meet(locks->doors, box_of(point)))))
        return "is a door whose key is not in the option \"holding\", in";
    if (world->is_graph || (!is_start && sites_meet(call->query.avoid, box_of(point))))
        return "is made a wall by the option \"avoid\" in";
    return "has a wall under a mover of this \"size\" in";
}

static const char *status_why_empty(const Map *map) {
    const World *world = &map->indexed->world;
    if (world->is_graph || world->grid.stats.rows > 0 || !world_is_loaded(world)) return "";
    if (!map->source->database) return ", which has no cells";
    return map->reading->where ? ", where no row matches the option \"where\""
                               : ", which has no rows";
}

bool call_judge(Call *call, Status status, Point blocked) {
    Job *job = call->job;
    if (status == STATUS_LIMIT) return fail_at_limit(job, &call->query.method);
    if (status < STATUS_BLOCKED_START || !call->query.strict || !job_ok(job)) return job_ok(job);
    Map *map = &call->map;
    if (map->indexed->world.grid.stats.rows == 0 && !map_complete(job, map)) return false;
    const char *leniency = "or pass {\"strict\":false} to treat it as unreachable";
    if (call->unknown_role) {
        return job_fail(job, "the %s %s is not in %s; choose a node that has an edge, %s",
                        call->unknown_role, value_shown(&call->unknown_node).text,
                        map->source->name, leniency);
    }
    bool is_start = status == STATUS_BLOCKED_START;
    return job_fail(job, "the %s %s %s %s%s; choose %s%s, %s", is_start ? "start" : "goal",
                    map_shown(job, map, blocked).text, status_why_blocked(call, is_start, blocked),
                    map->source->name, status_why_empty(map),
                    map->indexed->world.is_graph ? "another node" : "an open cell",
                    call->query.snap ? ", raise \"snap\"" : "", leniency);
}

bool call_check_spacing(Call *call) {
    /* With fewer rows, cells may well lie apart by chance. */
    enum { FEWEST_SPACED_ROWS = 16 };
    const World *world = &call->map.indexed->world;
    if (!call->map.codec->plain || call->options->links) return job_ok(call->job);
    /* Two neighbours among the cells read so far settle it. */
    Pitch pitch = grid_pitch(&world->grid);
    if (pitch.x == 1 || pitch.y == 1 || !map_complete(call->job, &call->map) ||
        !world_is_loaded(world) || world->grid.stats.rows < FEWEST_SPACED_ROWS)
        return job_ok(call->job);
    pitch = grid_pitch(&world->grid);
    unsigned long long x = pitch.x ? pitch.x : pitch.y;
    unsigned long long y = pitch.y ? pitch.y : pitch.x;
    if (x <= 1 || y <= 1) return job_ok(call->job);
    char spacing[48];
    sqlite3_snprintf(sizeof spacing, spacing, x == y ? "%llu" : "[%llu,%llu]", x, y);
    return job_fail(call->job,
                    "there is no path, since no two cells of %s are neighbours; if its coordinates "
                    "are in metres or pixels, pass {\"spacing\":%s}, and if not, {\"spacing\":1}",
                    call->map.source->name, spacing);
}

bool call_route(Call *call, Route *route) {
    if (route->trace && !options_has(call->options, "algorithm"))
        call->query.method.algorithm = ALGORITHM_ASTAR;
    const Sites *goals = call->twin->end_count == 1 ? &call->lists[0]->sites : NULL;
    if (!planner_route(&call->planner, call->ends[0],
                       goals ? goals->list.items : &(Site){call->ends[1], 0},
                       goals ? goals->list.count : 1, route))
        return false;
    Status status = route->outcome.status;
    if (status == STATUS_NO_PATH || status == STATUS_PARTIAL) return call_check_spacing(call);
    return call_judge(call, status, route->blocked);
}
