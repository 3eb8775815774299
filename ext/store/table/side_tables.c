#include "store/table/side_tables.h"

static bool side_check_form(Job *job, const Json *form) {
    const Json *name = json_member(form, "table");
    const Json *where = json_member(form, "where");
    bool valid = name && name->type == JSON_TEXT && form->count == 1U + (where != NULL) &&
                 (!where || where->type == JSON_OBJECT);
    for (size_t i = 1; valid && where && i < where->span; i++)
        valid = json_is_scalar(&where[i]);
    return valid ||
           job_fail(job, "an object that stands for a table must be like "
                         "{\"table\":\"units\",\"where\":{\"side\":2}}, with no other keys "
                         "and a single value for each column");
}

void *side_fetch(Job *job, Scope *scope, const Json *table, const Fetch *fetch) {
    bool is_text = table->type == JSON_TEXT;
    if (is_text && !json_text_begins(&table->value, '{'))
        return store_fetch(job, scope, table->value.bytes, fetch);
    AUTO_FREE Json *parsed = is_text ? json_parse(job, &table->value, "the name of a table") : NULL;
    const Json *form = is_text ? parsed : table;
    if (!side_check_form(job, form)) return NULL;
    Fetch filtered = *fetch;
    filtered.where = json_member(form, "where");
    return store_fetch(job, scope, json_member(form, "table")->value.bytes, &filtered);
}

const Json *side_where(const Scan *scan, const Fetch *fetch, const Column *unread) {
    const Source *source = scan->source;
    const Json *where = fetch->reading->where;
    if (fetch->where || !where) return fetch->where;
    JSON_EACH (test, where) {
        if (!source_column(source, test->key.bytes)) return NULL;
    }
    for (int i = 0; i <= scan->column_count; i++) {
        const Column *column = i < scan->column_count ? scan->columns[i] : unread;
        if (!where_fixes(source, where, column)) continue;
        scan_fail(scan,
                  "the option \"where\" would also filter %s by its column %s, which has its own "
                  "meaning there; pass {\"table\":\"%s\",\"where\":{}} in place of its name, with "
                  "any filter that it needs",
                  column->name, source->name);
    }
    return where;
}

/* NULL if `name` is. */
static const Column *scan_prefixed(const Scan *scan, const char *prefix, const char *name) {
    return name ? source_prefixed_column(scan->job, scan->source, prefix, name) : NULL;
}

/* The columns may be named as the map's are, or in either usual way. */
static Axes scan_find_axes(const Scan *scan, const char *prefix) {
    /* A table of blocks names the coordinates of blocks, but points count cells. */
    static const char *const unnamed[ROLES];
    const char *const *names = scan->reading->blocks ? unnamed : scan->reading->names;
    Axes axes = {0};
    if (scan->reading->kind == KIND_GRAPH) {
        const char *const nodes[] = {"node", names[ROLE_ID], "id"};
        for (size_t i = 0; i < COUNT_OF(nodes) && !axes.x; i++)
            axes.x = scan_prefixed(scan, prefix, nodes[i]);
        return axes;
    }
    const char *const pairs[][2] = {
        {names[ROLE_X] ? names[ROLE_X] : "x", names[ROLE_Y] ? names[ROLE_Y] : "y"},
        {"x", "y"},
        {names[ROLE_COL] ? names[ROLE_COL] : "col", names[ROLE_ROW] ? names[ROLE_ROW] : "row"},
        {"col", "row"},
        {"column", "row"}};
    for (size_t i = 0; i < COUNT_OF(pairs) && !(axes.x && axes.y); i++) {
        axes = (Axes){scan_prefixed(scan, prefix, pairs[i][0]),
                      scan_prefixed(scan, prefix, pairs[i][1]), NULL, i >= 2};
    }
    if (scan->reading->kind == KIND_PLANE) return axes;
    axes.z = scan_prefixed(scan, prefix, names[ROLE_Z]);
    if (!axes.z) axes.z = scan_prefixed(scan, prefix, "z");
    return axes;
}

bool point_scan_add(PointScan *side, const char *prefix) {
    /* What may be lacking, with %s for the prefix, and the remedy. */
    static const char *const lacks[][2] = {
        {"%snode", "Give it that name in a view"},
        {"pair %sx, %sy or %srow, %scol", "Give them those names in a view"},
        {"%sz",
         "On a map with floors every point needs one; add it, or give it that name in a view"}};
    Scan *scan = &side->scan;
    Axes *axes = &side->axes[side->count++];
    *axes = scan_find_axes(scan, prefix);
    for (int axis = 0; axis < (int)scan->reading->kind; axis++) {
        scan_add(scan, axes_column(axes, axis));
        if (axes_column(axes, axis)) continue;
        const char *const *lack = lacks[scan->reading->kind == KIND_GRAPH ? 0 : max_int(axis, 1)];
        AUTO_FREE char *wanted = sql_format(scan->job, lack[0], prefix, prefix, prefix, prefix);
        return source_lacks(scan->job, scan->source, wanted, lack[1]);
    }
    return true;
}

PointResult point_scan_read(PointScan *side, sqlite3_value **stored, const char *noun) {
    Scan *scan = &side->scan;
    int count = side->count;
    assert(count == 1 || count == 2);
    PointResult results[2] = {POINT_BLANK, POINT_BLANK};
    const Value *values[2] = {side->values, side->values + scan->reading->kind};
    for (int end = 0; end < count; end++) {
        results[end] = scan_coordinates(scan, side->axes, end, stored, side->values);
        if (results[end] == POINT_FAILED) return POINT_FAILED;
        if (results[end] == POINT_READ) codec_point(side->codec, values[end], &side->ends[end]);
    }
    if (count == 1 || results[0] == results[1]) return results[0];
    int end = results[1] == POINT_READ;
    scan_fail(scan, "%s has a %s with only one end, %s; complete or delete it", noun,
              axes_shown_values(&side->axes[end], values[end]).text);
    return POINT_FAILED;
}

typedef struct {
    Scan scan;
    Costs *costs;
} CostsScan;

static bool costs_row(Scan *scan, sqlite3_value **values) {
    Value value = value_numeric(scan->job, values[0]);
    Value cost = value_numeric(scan->job, values[1]);
    if (!job_ok(scan->job)) return false;
    return value.type == SQLITE_NULL ||
           costs_add(scan->job, ((CostsScan *)scan)->costs, &value, &cost, scan->source->name);
}

static void *costs_load(Job *job, const Source *source, const Fetch *fetch) {
    const Json *where = fetch->where;
    if (!where_check(job, source, where)) return NULL;
    const Column *pair[2] = {NULL, NULL};
    int count = 0;
    VEC_EACH (column, &source->columns) {
        if (where_fixes(source, where, column)) continue;
        if (count < 2) pair[count] = column;
        count++;
    }
    if (count != 2) {
        job_fail(job,
                 "option \"costs\" needs a table of two columns, a value and its cost, and %s "
                 "has %d%s; choose two in a view, or fix the others as in "
                 "{\"table\":\"%s\",\"where\":{\"unit\":\"tank\"}}",
                 source->name, count, where ? " besides those of its \"where\"" : "", source->name);
        return NULL;
    }
    bool cost_first = source_column(source, "cost") == pair[0];
    CostsScan side = {{job, source, .row = costs_row}, costs_new(job)};
    scan_add(&side.scan, pair[cost_first]);
    scan_add(&side.scan, pair[!cost_first]);
    scan_all(&side.scan, where);
    return shared_finish(job, side.costs);
}

Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading) {
    if (!reading->costs || reading->cost_list) return shared_hold(reading->cost_list);
    /* One copy serves every way of reading the map, and the map's "where" does not apply. */
    ReadOptions plain = {
        .keeps_tables = reading->keeps_tables, .keeps_views = reading->keeps_views, .key = ""};
    return side_fetch(job, scope, reading->costs, &(Fetch){costs_load, .reading = &plain});
}
