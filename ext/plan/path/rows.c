#include "plan/path/rows.h"

#include "metric/sight.h"

/* What tells the direction of a step that has no heading: its move plus this, for a change of
 * floor. */
enum { NO_DIRECTION = -1, BETWEEN_FLOORS = HEADINGS };

static Waypoint *route_last(const Route *route) {
    return &route->waypoints.items[route->waypoints.count - 1];
}

/* Appends the cells that a line crosses from the last waypoint on, and then its end. */
static bool route_add_line(Job *job, Route *route, CrossedCells *cells, Waypoint end) {
    if (!VEC_RESERVE(job, &route->waypoints, cells->count + 1)) return false;
    double start = route_last(route)->total;
    double paid = 0;
    VEC_EACH (cell, cells) {
        Waypoint *waypoint = &route->waypoints.items[route->waypoints.count];
        *waypoint = (Waypoint){cell->point, cell->cost - paid, start + cell->cost,
                               end.facing,  end.via,           (uint32_t)route->waypoints.count};
        route->waypoints.count++;
        paid = cell->cost;
    }
    end.cost = max_double(end.cost - paid, 0);
    end.step = (uint32_t)route->waypoints.count;
    route->waypoints.items[route->waypoints.count++] = end;
    cells->count = 0;
    return job_work(job, 1);
}

/* Appends each step of a segment or, for corners, only the last. There is room. */
static inline void route_add_segment(Route *route, Segment segment, double price, bool corners) {
    Waypoint *last = route_last(route);
    Point point = last->point;
    double total = last->total;
    uint32_t number = last->step;
    int steps = corners ? segment.steps : 1;
    for (int left = segment.steps; left > 0; left -= steps) {
        /* Each step is added in turn, so that the totals are the same to the bit for any "rows". */
        for (int i = 0; i < steps; i++)
            total += price;
        point.x += (int64_t)move_dx(segment.move) * steps;
        point.y += (int64_t)move_dy(segment.move) * steps;
        *++last = (Waypoint){point,
                             price * steps,
                             total,
                             2 * segment.move,
                             (uint32_t)segment.move,
                             number += (uint32_t)steps};
    }
    route->waypoints.count = (size_t)(last + 1 - route->waypoints.items);
}

/* Appends the end of a single step. There is room. */
static inline void route_add_step(Route *route, const World *world, Step step, int heading) {
    Waypoint *last = route_last(route);
    last[1] = (Waypoint){world_point(world, step.to),
                         step.cost,
                         last->total + step.cost,
                         heading == NO_HEADING ? last->facing : heading,
                         step.via,
                         last->step + 1};
    route->waypoints.count++;
}

/* Puts the cells that a knight's move crosses before its end, which is the last waypoint. */
static void route_fill_leap(Job *job, Metric *metric, const Step *step, CrossedCells *cells,
                            Route *route) {
    Waypoint end = route->waypoints.items[--route->waypoints.count];
    if (sight_list_leap(job, metric, step[-1].to, (int)step->via, step->cost, cells))
        route_add_line(job, route, cells, end);
}

bool route_list(Job *job, Metric *metric, const Query *query, const Steps *path, Route *route) {
    const World *world = metric->world;
    int rows = metric->traits.any_angle ? ROWS_STEPS : query->rows;
    bool by_offsets =
        metric->traits.tiling == TILING_SQUARE && !metric->traits.wrap.x && !metric->traits.wrap.y;
    CrossedCells cells = {0};
    int direction = NO_DIRECTION;
    Waypoint start = {world_point(world, path->items->to), .facing = query->turning.facing,
                      .via = VIA_NOTHING};
    if (!VEC_RESERVE(job, &route->waypoints, path->count + 1)) return false;
    route->waypoints.items[route->waypoints.count++] = start;
    for (const Step *step = path->items + 1; step < path->items + path->count && job_ok(job);
         step++) {
        if (step->via == VIA_TURN) {
            route_last(route)->cost += step->cost;
            route_last(route)->total += step->cost;
            continue;
        }
        bool moves = !world->is_graph && step->via != VIA_LINK;
        Segment segment = moves ? step_segment(*step) : (Segment){NO_MOVE, 1};
        int heading =
            moves ? metric_heading(metric, step[-1].to, (uint32_t)segment.move) : NO_HEADING;
        if (!VEC_RESERVE(job, &route->waypoints, rows == ROWS_CORNERS ? 1 : segment.steps)) break;
        if (segment.steps > 1 || (moves && by_offsets && segment.move < FLAT_MOVES))
            route_add_segment(route, segment, step->cost, rows == ROWS_CORNERS);
        else
            route_add_step(route, world, *step, heading);
        if (rows == ROWS_CELLS && heading % 2 == 1)
            route_fill_leap(job, metric, step, &cells, route);
        if (rows != ROWS_CORNERS) continue;
        int before = direction;
        direction = !moves                  ? NO_DIRECTION
                    : heading != NO_HEADING ? heading
                                            : BETWEEN_FLOORS + segment.move;
        if (direction == NO_DIRECTION || direction != before) continue;
        Waypoint *end = &route->waypoints.items[--route->waypoints.count];
        end->cost += end[-1].cost;
        end[-1] = *end;
    }
    if (route->outcome.status == STATUS_FOUND && query->turning.goal_facing != NO_HEADING)
        route_last(route)->facing = query->turning.goal_facing;
    mem_free(cells.items);
    return job_ok(job) && job_work(job, route->waypoints.count);
}

/* Whether the lines into and out of a waypoint have one direction. */
static bool waypoint_is_straight(Point from, const Waypoint *at) {
    if (at[0].via == VIA_LINK || at[1].via == VIA_LINK) return false;
    Point in = {at[0].point.x - from.x, at[0].point.y - from.y, 0};
    Point out = {at[1].point.x - at[0].point.x, at[1].point.y - at[0].point.y, 0};
    return in.x * out.y == in.y * out.x && in.x * out.x + in.y * out.y > 0;
}

bool route_list_lines(Job *job, Metric *metric, const Query *query, Route *route) {
    if (query->rows == ROWS_STEPS) return true;
    Route lines = {.waypoints = route->waypoints};
    CrossedCells cells = {0};
    route->waypoints = (Route){0}.waypoints;
    for (size_t i = 0; i < lines.waypoints.count && job_ok(job); i++) {
        Waypoint *at = &lines.waypoints.items[i];
        if (i > 0 && query->rows == ROWS_CELLS) {
            if (at->via == VIA_LINK ||
                sight_list_cells(job, metric, at[-1].point, at->point, &cells))
                route_add_line(job, route, &cells, *at);
        } else if (i > 0 && i + 1 < lines.waypoints.count &&
                   waypoint_is_straight(at[-1].point, at)) {
            at[1].cost += at->cost;
        } else {
            (void)VEC_PUSH(job, &route->waypoints, *at);
        }
    }
    mem_free(cells.items);
    mem_free(lines.waypoints.items);
    return job_ok(job);
}
