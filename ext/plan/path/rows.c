/* The waypoints of a path, as the option "rows" asks for them. */
#include "plan/path/trip.h"

void route_append(Job *job, Route *route, Point point, double cost, uint32_t via) {
    Waypoints *list = &route->waypoints;
    double total = list->count > 0 ? VEC_LAST(list).total + cost : cost;
    route->outcome.total = total;
    route->outcome.steps = (int64_t)list->count;
    (void)VEC_PUSH(job, list,
                   (Waypoint){point, cost, total, NO_HEADING, via, (uint32_t)list->count});
}

/* Appends the cells that a line crosses from the last waypoint on, if any, and then its end. */
static inline void waypoints_add_line(Job *job, Waypoints *list, CrossedCells *cells,
                                      Waypoint end) {
    if (!VEC_RESERVE(job, list, cells->count + 1)) return;
    Waypoint *last = &VEC_LAST(list);
    double start = last->total;
    double paid = 0;
    VEC_EACH (cell, cells) {
        last[1] = (Waypoint){cell->point, cell->cost - paid, start + cell->cost,
                             end.facing,  end.via,           last->step + 1};
        last++;
        paid = cell->cost;
    }
    end.cost = max_double(end.cost - paid, 0);
    end.step = last->step + 1;
    last[1] = end;
    list->count += cells->count + 1;
    cells->count = 0;
}

/* Appends each step of a segment or, for corners, only the last. */
static inline void waypoints_add_segment(Job *job, Waypoints *list, Step step, bool corners) {
    Segment segment = step_segment(step);
    int stride = corners ? segment.steps : 1;
    if (!VEC_RESERVE(job, list, corners ? 1 : segment.steps)) return;
    Waypoint *last = &VEC_LAST(list);
    Point point = last->point;
    double total = last->total;
    uint32_t number = last->step;
    for (int left = segment.steps; left > 0; left -= stride) {
        /* Each step is added in turn, so that the totals are the same to the bit for any "rows". */
        for (int i = 0; i < stride; i++)
            total += step.cost;
        point.x += (int64_t)move_dx(segment.move) * stride;
        point.y += (int64_t)move_dy(segment.move) * stride;
        number += (uint32_t)stride;
        *++last = (Waypoint){
            point, step.cost * stride, total, 2 * segment.move, (uint32_t)segment.move, number};
    }
    list->count = (size_t)(last + 1 - list->items);
}

bool waypoint_is_straight(Point from, const Waypoint *at) {
    if (at[0].via == VIA_LINK || at[1].via == VIA_LINK) return false;
    Point in = {at[0].point.x - from.x, at[0].point.y - from.y, 0};
    Point out = {at[1].point.x - at[0].point.x, at[1].point.y - at[0].point.y, 0};
    return in.x * out.y == in.y * out.x && in.x * out.x + in.y * out.y > 0;
}

/* waypoint_is_straight for steps. One heading of an offset tiling may be two of the flat moves. */
static bool waypoint_keeps_move(const Waypoint *at) {
    if (at[0].via < FLAT_MOVES && at[1].via < FLAT_MOVES) return at[0].facing == at[1].facing;
    return at[0].via == at[1].via && at->via != VIA_LINK;
}

/* Leaves only the ends, and the waypoints where the direction changes. */
static void waypoints_keep_corners(Waypoints *list, bool lines) {
    size_t kept = 1;
    for (size_t i = 1; i < list->count; i++) {
        Waypoint *at = &list->items[i];
        if (i + 1 < list->count && (lines ? waypoint_is_straight(list->items[kept - 1].point, at)
                                          : waypoint_keeps_move(at)))
            at[1].cost += at->cost;
        else
            list->items[kept++] = *at;
    }
    list->count = kept;
}

void trip_list_steps(const Trip *trip, int rows) {
    Job *job = trip->job;
    Metric *metric = trip->metric;
    const World *world = metric->world;
    const Turning *turning = &trip->query->turning;
    const Steps *path = &trip->work->path;
    Waypoints *list = &trip->route->waypoints;
    bool by_offsets =
        metric->traits.tiling == TILING_SQUARE && !metric->traits.wrap.x && !metric->traits.wrap.y;
    AUTO_FREE CrossedCells cells = {0};
    if (!VEC_RESERVE(job, list, path->count)) return;
    list->items[list->count++] =
        (Waypoint){world_point(world, trip->start), .facing = turning->facing, .via = VIA_NOTHING};
    for (const Step *step = path->items + 1; step < path->items + path->count && job_ok(job);
         step++) {
        Waypoint *last = &VEC_LAST(list);
        if (step->via == VIA_TURN) { /* it is paid with the step before */
            last->cost += step->cost;
            last->total += step->cost;
        } else if (!world->is_graph && step->via != VIA_LINK &&
                   (step->via >= MAX_MOVES || (by_offsets && step->via < FLAT_MOVES))) {
            waypoints_add_segment(job, list, *step, rows == ROWS_CORNERS);
        } else {
            int heading = metric_heading(metric, step[-1].to, step->via);
            Waypoint end = {world_point(world, step->to), step->cost, last->total + step->cost,
                            heading == NO_HEADING ? last->facing : heading, .via = step->via};
            if (rows == ROWS_CELLS && heading % 2 == 1)
                line_list_knights_cells(job, metric, step[-1].to, *step, &cells);
            waypoints_add_line(job, list, &cells, end);
        }
    }
    job_work(job, list->count);
    if (rows == ROWS_CORNERS && !world->is_graph) waypoints_keep_corners(list, false);
    if (trip->route->outcome.status == STATUS_FOUND && turning->goal_facing != NO_HEADING)
        VEC_LAST(list).facing = turning->goal_facing;
}

void trip_list_lines(const Trip *trip) {
    Job *job = trip->job;
    Waypoints *list = &trip->route->waypoints;
    if (trip->query->rows == ROWS_CORNERS) waypoints_keep_corners(list, true);
    if (trip->query->rows != ROWS_CELLS) return;
    AUTO_FREE Waypoints ends = *list;
    AUTO_FREE CrossedCells cells = {0};
    *list = (Waypoints){0};
    (void)VEC_PUSH(job, list, ends.items[0]);
    for (size_t i = 1; i < ends.count && job_ok(job) && job_work(job, 1); i++) {
        const Waypoint *at = &ends.items[i];
        if (at->via != VIA_LINK)
            line_list_cells(job, trip->metric, at[-1].point, at->point, &cells);
        waypoints_add_line(job, list, &cells, *at);
    }
}
