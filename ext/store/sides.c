#include "store/sides.h"

#include "store/scan.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Scan scan;
    Axes axes, far_axes;
    void *into;
} SideScan;

static bool costs_row(Scan *scan, sqlite3_value **values) {
    Value value;
    Value cost;
    if (!value_read(scan->job, values[0], &value) || !value_read(scan->job, values[1], &cost))
        return false;
    return value.type == SQLITE_NULL ||
           costs_add(scan->job, ((SideScan *)scan)->into, &value, &cost, scan->source->name);
}

static void *costs_load(Job *job, Store *store, const Source *source, const Reading *reading) {
    (void)reading;
    if (source->columns.count != 2) {
        job_record(job, SQLITE_ERROR,
                   "option \"costs\" needs a table of two columns, a value and its cost, and %s "
                   "has %d; choose two in a view",
                   source->name, (int)source->columns.count);
        return NULL;
    }
    const Column *columns = source->columns.items;
    bool cost_first = source_column(source, "cost") == columns;
    SideScan side = {
        {job, store, source, costs_row, {columns + cost_first, columns + !cost_first}, 2, 0},
        .into = costs_new(job)};
    scan_all(&side.scan, NULL);
    return shared_finish(job, side.into);
}

Costs *sides_costs(Job *job, Scope *scope, const Reading *reading) {
    if (!reading->costs || reading->cost_list) return shared_hold(reading->cost_list);
    /* One copy serves every way of reading the map. */
    Reading plain = {
        .keeps_tables = reading->keeps_tables, .keeps_views = reading->keeps_views, .key = ""};
    return store_fetch(job, scope, reading->costs->value.bytes, &plain, HOLDS_COSTS, costs_load);
}

static bool points_row(Scan *scan, sqlite3_value **values) {
    SideScan *side = (SideScan *)scan;
    Points *points = side->into;
    Point point;
    PointResult result = scan_point(scan, &side->axes, values, &point);
    return result == POINT_READ ? VEC_PUSH(scan->job, &points->list, point) : result == POINT_BLANK;
}

static void *points_load(Job *job, Store *store, const Source *source, const Reading *reading) {
    SideScan side = {0};
    if (!reading_side_axes(job, reading, source, "", &side.axes)) return NULL;
    side.scan = (Scan){job, store, source, points_row, {side.axes.x, side.axes.y}, 2, 0};
    Points *points = side.into = points_new(job);
    if (scan_all(&side.scan, scan_side_where(source, reading)) && points->list.count > 0)
        qsort(points->list.items, points->list.count, sizeof(Point), point_order);
    return shared_finish(job, points);
}

Points *sides_points(Job *job, Scope *scope, const char *name, const Reading *reading) {
    return store_fetch(job, scope, name, reading, HOLDS_POINTS, points_load);
}

static bool links_row(Scan *scan, sqlite3_value **values) {
    SideScan *side = (SideScan *)scan;
    Links *links = side->into;
    Link link;
    Value cost;
    PointResult from = scan_point(scan, &side->axes, values, &link.from);
    PointResult to = scan_point(scan, &side->far_axes, values + 2, &link.to);
    if (!value_read(scan->job, values[4], &cost) || !job_ok(scan->job)) return false;
    if (from != to) {
        return job_fail(scan->job, "%s has a link with only one end, %s; complete or delete it",
                        scan->source->name,
                        (from == POINT_READ ? axes_shown(&side->axes, link.from)
                                            : axes_shown(&side->far_axes, link.to))
                            .text);
    }
    link.cost = costs_price(NULL, NULL, &cost);
    if (from == POINT_BLANK || isinf(link.cost)) return true;
    if (!isnan(link.cost)) return VEC_PUSH(scan->job, &links->forward, link);
    return job_fail(scan->job,
                    "%s has a link of cost %s %s; give a number that is not negative, or NULL to "
                    "close it",
                    scan->source->name, value_shown(&cost).text,
                    axes_shown(&side->axes, link.from).text);
}

static void *links_load(Job *job, Store *store, const Source *source, const Reading *reading) {
    SideScan side = {0};
    const Column *cost = source_column(source, "cost");
    if (!reading_side_axes(job, reading, source, "", &side.axes) ||
        !reading_side_axes(job, reading, source, "to_", &side.far_axes) ||
        (!cost && !source_lacks(job, source, "cost", "The option \"links\" needs one")))
        return NULL;
    side.scan = (Scan){job,
                       store,
                       source,
                       links_row,
                       {side.axes.x, side.axes.y, side.far_axes.x, side.far_axes.y, cost},
                       5,
                       0};
    side.into = links_new(job);
    if (scan_links(&side.scan, reading)) links_index(job, side.into);
    return shared_finish(job, side.into);
}

Links *sides_links(Job *job, Scope *scope, const char *name, const Reading *reading) {
    return store_fetch(job, scope, name, reading, HOLDS_LINKS, links_load);
}
