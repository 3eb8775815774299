#include "store/table/points.h"

#include "store/coords/edge_points.h"
#include "store/table/side_tables.h"

#include <stdlib.h>
#include <string.h>

/* Sums of a few stay finite. */
#define MAX_POINT_COST 1e200

enum { POINTS_PRICED = POINTS_WITH_COST | POINTS_WITH_ANY_COST };
enum { POINTS_OF_EDGES = POINTS_ON_EDGES | POINTS_WHOLE_EDGES };
enum { POINTS_WITH_VALUE = POINTS_PRICED | POINTS_WITH_NAME /* one follows the point */ };

typedef struct {
    Scan scan;
    const ReadOptions *reading;
    const PointCodec *codec;
    unsigned form;
    Axes axes[2]; /* of the point, and of its goal */
    bool has_ids;
    bool by_edges; /* its columns are `edge` and perhaps `fraction`, in place of a node */
    Points *points;
} PointsScan;

/* Room for the text of a point's value. */
typedef union {
    Digits digits;
    char words[112];
} PointText;

/* An item that is being sorted. */
typedef struct {
    Site site, goal;
    const Points *points;
    uint32_t row;
} SortItem;

static void points_clear(void *object) {
    Points *points = object;
    sites_clear(&points->sites);
    mem_free(points->goals.items);
    values_free(&points->ids);
    values_free(&points->given);
    values_free(&points->names);
    mem_free(points->rows);
}

static int form_ends(unsigned form) {
    return form & POINTS_WITH_GOAL ? 2 : 1;
}

static Points *points_new(Job *job, const PointCodec *codec, unsigned form) {
    Points *points = shared_new(job, sizeof *points, points_clear);
    if (!points) return NULL;
    points->stamp = codec->stamp;
    points->of_graph = codec->kind == KIND_GRAPH;
    points->width = codec->plain || form & POINTS_UNNAMED ? 0 : form_ends(form) * (int)codec->kind;
    return points;
}

static bool form_takes_cost(unsigned form, const Value *cost) {
    return cost->numeric && cost->real <= MAX_POINT_COST &&
           cost->real >= (form & POINTS_WITH_COST ? 0 : -MAX_POINT_COST);
}

static const char *form_cost_demand(unsigned form) {
    return form & POINTS_WITH_COST ? "give a number from 0 to 1e200, or to close it use \"avoid\""
                                   : "give a number from -1e200 to 1e200";
}

/* `values` are those of the point, x first, and then of its goal. */
static bool points_add(Job *job, Points *points, const PointCodec *codec, unsigned form,
                       const Point ends[2], const Value *values, double cost) {
    for (int i = 0; i < points->width; i++) {
        if (!values_add(job, &points->given, &values[i])) return false;
        if (codec->kind == KIND_GRAPH && ends[i].x == NO_PLACE && !points->stray)
            points->stray = points->given.list.count;
    }
    return VEC_PUSH(job, &points->sites.list, (Site){ends[0], cost}) &&
           (!(form & POINTS_WITH_GOAL) || VEC_PUSH(job, &points->goals, (Site){ends[1], 0}));
}

/* A list of this kind and form, for messages. */
static const char *form_example(Kind kind, unsigned form) {
    static const char *const examples[][3] = {
        [KIND_GRAPH] = {"[7,\"mill\"]", "[[7,5],[\"mill\",0.5]]", "[[7,\"mill\"],[8,9]]"},
        [KIND_PLANE] = {"[[1,2],[3,4]]", "[[1,2,5],[3,4,0.5]]", "[[1,2,8,9],[3,4,6,7]]"},
        [KIND_FLOORS] = {"[[1,2,0],[3,4,1]]", "[[1,2,0,5],[3,4,1,0.5]]", "[[1,2,0,8,9,1]]"}};
    static const char *const named[] = {[KIND_GRAPH] = "[[7,\"red\"]]",
                                        [KIND_PLANE] = "[[1,2,\"red\"]]",
                                        [KIND_FLOORS] = "[[1,2,0,\"red\"]]"};
    if (form & POINTS_WITH_NAME) return named[kind];
    return examples[kind][form & POINTS_WITH_GOAL ? 2 : (form & POINTS_PRICED) != 0];
}

static const char *form_extra(unsigned form) {
    if (form & POINTS_WITH_NAME) return " with a name";
    return form & POINTS_WITH_GOAL ? " with a goal" : form & POINTS_PRICED ? " with a cost" : "";
}

void points_refuse(Job *job, Kind kind, unsigned form, const char *what, const char *shown) {
    static const char *const nouns[] = {
        [KIND_GRAPH] = "nodes", [KIND_PLANE] = "pairs", [KIND_FLOORS] = "triples"};
    job_record(job, SQLITE_ERROR, "%s must be a JSON array of %s%s%s, like '%s'%s, not %s", what,
               nouns[kind], *form_extra(form) ? ", each" : "", form_extra(form),
               form_example(kind, form),
               form & POINTS_NOT_A_TABLE ? "" : ", or the name of a table", shown);
}

/* What results show for a point that was given on an edge: NULL, or the node at its end. For an
 * edge that is not in the graph it is a description, for the error. */
static Value edge_point_value(const PointCodec *codec, Point point, const Value *id, PointText *text) {
    if (point.x != NO_PLACE) return codec_value(codec, point, 0, &text->digits);
    sqlite3_snprintf(sizeof text->words, text->words, "on edge %s", value_shown(id).text);
    return (Value){.type = SQLITE_TEXT, .bytes = text->words, .size = strlen(text->words)};
}

/* Text that names no node may be a point on an edge, as astar_graph_snap's result is once stored. */
static bool points_try_edge_text(Job *job, const PointCodec *codec, unsigned form, Value *value,
                                 Point *point, PointText *text) {
    if (codec->kind != KIND_GRAPH || !(form & POINTS_OF_EDGES) || point->x != NO_PLACE ||
        !json_text_begins(value, '{'))
        return true;
    Json *object = json_parse(job, value, "a point on an edge");
    if (object && codec_json_edge_point(job, codec, object, form & POINTS_WHOLE_EDGES, point))
        *value = edge_point_value(codec, *point, &json_member(object, "edge")->value, text);
    json_free(object);
    return job_ok(job);
}

/* False if it is not of the form. */
static bool points_read_item(Job *job, const Json *item, const PointCodec *codec, unsigned form,
                             Value *values, Point ends[2], PointText *text) {
    int axes = (int)codec->kind;
    int count = form_ends(form) * axes + ((form & POINTS_WITH_VALUE) != 0);
    if (count > 1 && (item->type != JSON_ARRAY || item->count != (size_t)count)) return false;
    const Json *first = count > 1 ? item + 1 : item, *part = first;
    bool on_edge = codec->kind == KIND_GRAPH && form & POINTS_OF_EDGES && first->type == JSON_OBJECT;
    for (int i = 0; i < count; i++, part += part->span) {
        if (part->type != JSON_NUMBER && part->type != JSON_TEXT && !(on_edge && i == 0)) return false;
        values[i] = part->value;
    }
    if (on_edge) {
        if (!codec_json_edge_point(job, codec, first, form & POINTS_WHOLE_EDGES, ends)) return false;
        values[0] = edge_point_value(codec, ends[0], &json_member(first, "edge")->value, text);
        return true;
    }
    return codec_given_point(codec, values, &ends[0]) && points_try_edge_text(job, codec, form, values, ends, text) &&
           (form_ends(form) == 1 || codec_given_point(codec, values + axes, &ends[1]));
}

/* What an item that is not of the form may have been meant as. */
static const char *points_hint(const Json *item, const PointCodec *codec, unsigned form) {
    if (json_member(item, "edge") && codec->kind == KIND_GRAPH)
        return ", since points on edges do not apply here";
    if (item->type == JSON_TEXT && codec->kind != KIND_GRAPH)
        return ", and wrap a pair that is text in json()";
    if (item->type != JSON_ARRAY || item->count != codec->kind + 1 ||
        form & (POINTS_WITH_VALUE | POINTS_WITH_GOAL))
        return "";
    return codec->kind == KIND_PLANE ? ". For a goal with a cost, pass {\"goal_cost\":true}; for "
                                       "a floor, call the twin that begins with astar3d"
                                     : ". For a goal with a cost, pass {\"goal_cost\":true}";
}

static bool points_refuse_item(Job *job, const Json *item, int number, const PointCodec *codec,
                               unsigned form, const char *what) {
    const char *noun = codec->kind == KIND_GRAPH   ? "node"
                       : codec->kind == KIND_PLANE ? "pair"
                                                   : "triple";
    return job_fail(job, "item %d of %s is not a %s%s%s; write points as %s%s", number, what, noun,
                    codec->kind == KIND_GRAPH ? ""
                    : codec->plain            ? " of whole numbers"
                                              : " of coordinates",
                    form_extra(form), form_example(codec->kind, form),
                    points_hint(item, codec, form));
}

static bool points_add_item(Job *job, Points *points, const Json *item, const PointCodec *codec,
                            unsigned form, const char *what) {
    Value values[2 * MAX_AXES + 1];
    Point ends[2] = {{0}};
    int number = (int)points->sites.list.count + 1;
    PointText text;
    if (!points_read_item(job, item, codec, form, values, ends, &text))
        return points_refuse_item(job, item, number, codec, form, what);
    if (form & POINTS_WITH_NAME && !values_add(job, &points->names, &item[item->span - 1].value))
        return false;
    if (!(form & POINTS_PRICED)) return points_add(job, points, codec, form, ends, values, 0);
    const Value *cost = &item[item->span - 1].value;
    if (form_takes_cost(form, cost))
        return points_add(job, points, codec, form, ends, values, cost->real);
    return job_fail(job, "item %d of %s has the cost %s; %s", number, what, value_shown(cost).text,
                    form_cost_demand(form));
}

static void points_add_items(Job *job, Points *points, const Json *array, const PointCodec *codec,
                             unsigned form, const char *what) {
    JSON_EACH (item, array) {
        if (!points_add_item(job, points, item, codec, form, what)) return;
    }
}

Points *points_of_json(Job *job, const Json *array, const PointCodec *codec, unsigned form,
                       const char *what) {
    if (array->type != JSON_ARRAY) {
        points_refuse(job, codec->kind, form | POINTS_NOT_A_TABLE, what, json_shown(array).text);
        return NULL;
    }
    Points *points = points_new(job, codec, form);
    if (!points) return NULL;
    points->listed = true;
    points_add_items(job, points, array, codec, form, what);
    return shared_finish(job, points);
}

Points *points_of_text(Job *job, const Value *text, const PointCodec *codec, unsigned form,
                       const char *what) {
    Points *points = points_new(job, codec, form);
    if (!points) return NULL;
    points->listed = true;
    for (size_t done = 0; done < text->size && job_ok(job);) {
        Json *slice = json_parse_slice(job, text, &done, what);
        if (slice) points_add_items(job, points, slice, codec, form, what);
        json_free(slice);
    }
    return shared_finish(job, points);
}

static PointResult points_read_edge_columns(PointsScan *side, sqlite3_value **stored, Value *value,
                                            Point *point, PointText *text) {
    Job *job = side->scan.job;
    Value id, fraction;
    if (!value_peek(job, stored[0], &id) || !value_read(job, stored[1], &fraction)) return POINT_FAILED;
    if (value_is_blank(&id) && value_is_blank(&fraction)) return POINT_BLANK;
    if (!codec_edge_point(job, side->codec, &id, side->form & POINTS_WHOLE_EDGES ? NULL : &fraction, point))
        return POINT_FAILED;
    *value = edge_point_value(side->codec, *point, &id, text);
    return POINT_READ;
}

/* The columns are the id, the cost or the name, the point and its goal. */
static bool points_row(Scan *scan, sqlite3_value **stored) {
    enum { ID, COST, POINT };
    PointsScan *side = (PointsScan *)scan;
    Job *job = scan->job;
    Value values[2 * MAX_AXES];
    Point ends[2] = {{0}};
    PointText text;
    PointResult result = side->by_edges ? points_read_edge_columns(side, stored + POINT, values, ends, &text) : scan_ends(scan, side->reading, side->codec, side->axes,
                                   form_ends(side->form), stored + POINT, values, ends, "row");
    if (result != POINT_READ) return result == POINT_BLANK;
    if (!points_try_edge_text(job, side->codec, side->form, values, ends, &text)) return false;
    Value id;
    Value cost;
    if (!value_peek(job, stored[ID], &id) || !value_peek(job, stored[COST], &cost)) return false;
    if (side->form & POINTS_PRICED && cost.type == SQLITE_TEXT)
        value_read_number(stored[COST], &cost);
    if (side->form & POINTS_PRICED && !form_takes_cost(side->form, &cost)) {
        return job_fail(job, "%s has cost %s %s; %s", scan->source->name, value_shown(&cost).text,
                        axes_shown_values(side->axes, values).text, form_cost_demand(side->form));
    }
    if (side->form & POINTS_WITH_NAME && (value_is_blank(&cost) || cost.type == SQLITE_BLOB)) {
        return job_fail(job, "%s has the name %s %s; give it text or a number", scan->source->name,
                        value_shown(&cost).text, axes_shown_values(side->axes, values).text);
    }
    if (side->form & POINTS_WITH_NAME && !values_add(job, &side->points->names, &cost))
        return false;
    return (!side->has_ids || values_add(job, &side->points->ids, &id)) &&
           points_add(job, side->points, side->codec, side->form, ends, values, cost.real);
}

/* A full order, so that nothing depends on the order of the table's rows. */
static int sort_item_order(const void *left, const void *right) {
    const SortItem *a = left;
    const SortItem *b = right;
    const Points *points = a->points;
    /* The numbers of nodes and edges depend on how the graph was read, so names come first. */
    size_t width = (size_t)points->width;
    int order = points->of_graph && width ? values_compare(&points->given, a->row * width, b->row * width)
                                 : point_compare(a->site.point, b->site.point);
    if (order == 0) order = values_compare(&points->ids, a->row, b->row);
    if (order == 0) order = point_compare(a->site.point, b->site.point);
    if (order == 0) order = point_compare(a->goal.point, b->goal.point);
    if (order == 0) order = (a->site.cost > b->site.cost) - (a->site.cost < b->site.cost);
    if (order == 0) order = values_compare(&points->names, a->row, b->row);
    for (size_t i = 0; i < width && order == 0; i++)
        order = values_compare(&points->given, a->row * width + i, b->row * width + i);
    return order;
}

static int sort_item_order_by_id(const void *left, const void *right) {
    const SortItem *a = left;
    const SortItem *b = right;
    int order = values_compare(&a->points->ids, a->row, b->row);
    return order ? order : sort_item_order(left, right);
}

static void points_sort(Job *job, Points *points, unsigned form) {
    size_t count = points->sites.list.count;
    Site *sites = points->sites.list.items;
    Site *goals = points->goals.items;
    points->rows = count > 1 ? mem_alloc(job, count, sizeof *points->rows) : NULL;
    SortItem *list = points->rows ? mem_alloc(job, count, sizeof *list) : NULL;
    if (!list) return;
    for (uint32_t i = 0; i < count; i++)
        list[i] = (SortItem){sites[i], goals ? goals[i] : sites[i], points, i};
    qsort(list, count, sizeof *list, form & POINTS_BY_ID ? sort_item_order_by_id : sort_item_order);
    for (size_t i = 0; i < count; i++) {
        sites[i] = list[i].site;
        if (goals) goals[i] = list[i].goal;
        points->rows[i] = list[i].row;
    }
    mem_free(list);
}

static void *points_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    unsigned form = (unsigned)fetch->variant;
    PointsScan side = {.scan = {.job = job, .store = store, .source = source, .row = points_row},
                       .reading = fetch->reading,
                       .codec = fetch->codec,
                       .form = form};
    const Column *id = form & POINTS_BY_ID     ? source_id_column(job, source)
                       : form & POINTS_UNNAMED ? NULL
                                               : source_column(source, "id");
    const Column *cost = form & POINTS_WITH_VALUE
                             ? source_column(source, form & POINTS_PRICED ? "cost" : "name")
                             : NULL;
    side.has_ids = id != NULL;
    scan_add(&side.scan, id);
    scan_add(&side.scan, cost);
    const Column *edge = source_column(source, "edge"), *fraction = source_column(source, "fraction");
    side.by_edges = fetch->codec->kind == KIND_GRAPH && edge && !source_column(source, "node") &&
                    (fraction || form & POINTS_WHOLE_EDGES);
    if (side.by_edges && !(form & POINTS_OF_EDGES))
        source_lacks(job, source, "node", "Points on edges do not apply here");
    if (side.by_edges) {
        side.axes[0].x = edge;
        scan_add(&side.scan, edge);
        scan_add(&side.scan, fraction);
    }
    for (int end = 0; end < form_ends(form) && !side.by_edges; end++) {
        if (!read_options_side_axes(job, fetch->reading, source, end ? "goal_" : "",
                                    &side.axes[end]))
            return NULL;
        scan_add_axes(&side.scan, &side.axes[end]);
    }
    if (form & POINTS_PRICED && !cost) {
        source_lacks(job, source, "cost",
                     form & POINTS_WITH_COST ? "The option \"extra_cost\" needs one"
                                             : "The option \"goal_cost\" needs one");
        return NULL;
    }
    if (form & POINTS_WITH_NAME && !cost) {
        source_lacks(job, source, "name", "Doors and keys need one");
        return NULL;
    }
    if (form & POINTS_BY_ID && !id) {
        source_lacks(job, source, "id", "Stops and units need one, unless they have a rowid");
        return NULL;
    }
    side.points = points_new(job, fetch->codec, form);
    if (scan_all(&side.scan, side_where(&side.scan, fetch, source_column(source, "id"))))
        points_sort(job, side.points, form);
    return shared_finish(job, side.points);
}

static bool points_same(const void *left, const void *right) {
    const Points *a = left;
    const Points *b = right;
    return a->stamp == b->stamp && VEC_SAME(&a->sites.list, &b->sites.list) &&
           VEC_SAME(&a->goals, &b->goals) && values_same(&a->ids, &b->ids) &&
           values_same(&a->given, &b->given) && values_same(&a->names, &b->names) &&
           (!a->rows || memcmp(a->rows, b->rows, a->sites.list.count * sizeof *a->rows) == 0);
}

Points *points_of_table(Job *job, Scope *scope, const Json *table, const ReadOptions *reading,
                        const PointCodec *codec, unsigned form) {
    Fetch fetch = {.holds = HOLDS_POINTS,
                   .variant = form,
                   .reading = reading,
                   .codec = codec,
                   .load = points_load,
                   .same = points_same};
    return side_fetch(job, scope, table, &fetch);
}

static size_t points_row_of(const Points *points, size_t index) {
    return points->rows ? points->rows[index] : index;
}

Value points_id(const Points *points, size_t index) {
    return points->listed ? value_of_integer((int64_t)index)
                          : values_get(&points->ids, points_row_of(points, index));
}

Value points_name(const Points *points, size_t index) {
    return values_get(&points->names, points_row_of(points, index));
}

Value points_value(const Points *points, size_t index, int axis) {
    if (points->width == 0)
        return value_of_integer(point_along(&points->sites.list.items[index].point, axis));
    size_t first = points_row_of(points, index) * (size_t)points->width;
    return values_get(&points->given, first + (size_t)axis);
}

void points_give(const Points *points, size_t index, int axis, sqlite3_context *result) {
    Value value = points_value(points, index, axis);
    value_result(result, &value);
}

void points_give_id(const Points *points, size_t index, sqlite3_context *result) {
    Value id = points_id(points, index);
    value_result(result, &id);
}
