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

/* Reads a list from JSON or from a table. For JSON, `scan` has only its job. */
typedef struct {
    Scan scan;
    const PointCodec *codec;
    unsigned form;
    Points *points;
    const char *what; /* names JSON in errors */

    const ReadOptions *reading;
    Axes axes[2]; /* of the point, and of its goal */
    bool has_ids;
    bool by_edges; /* its columns are `edge` and perhaps `fraction`, in place of a node */

    /* The item in hand. */
    Point ends[2];
    Value values[2 * MAX_AXES + 1]; /* of the point, x first; then of its goal, cost or name */
    Digits digits;                  /* room for the text of values[0] */
    char words[112];
} PointsReader;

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

static bool points_begin(PointsReader *reader, Job *job, const PointCodec *codec, unsigned form,
                         const char *what) {
    Points *points = shared_new(job, sizeof *points, points_clear);
    *reader = (PointsReader){{.job = job}, codec, form, points, .what = what};
    if (!points) return false;
    points->stamp = codec->stamp;
    points->of_graph = codec->kind == KIND_GRAPH;
    points->listed = what != NULL;
    points->width = codec->plain || form & POINTS_UNNAMED ? 0 : form_ends(form) * (int)codec->kind;
    return true;
}

static bool form_takes_cost(unsigned form, const Value *cost) {
    return cost->numeric && cost->real <= MAX_POINT_COST &&
           cost->real >= (form & POINTS_WITH_COST ? 0 : -MAX_POINT_COST);
}

static const char *form_cost_demand(unsigned form) {
    return form & POINTS_WITH_COST ? "give a number from 0 to 1e200, or to close it use \"avoid\""
                                   : "give a number from -1e200 to 1e200";
}

/* Takes the item in hand to be on an edge, once its point is known. Results then show NULL for it,
 * or the node at its end. An edge that is not in the graph is described, for the error. */
static void points_show_edge(PointsReader *reader, const Value *id) {
    sqlite3_snprintf(sizeof reader->words, reader->words, "on edge %s", value_shown(id).text);
    reader->values[0] =
        reader->ends[0].x != NO_PLACE
            ? codec_value(reader->codec, reader->ends[0], 0, &reader->digits)
            : (Value){.type = SQLITE_TEXT, .bytes = reader->words, .size = strlen(reader->words)};
}

static bool points_read_edge(PointsReader *reader, const Json *object) {
    if (!object || !codec_json_edge_point(reader->scan.job, reader->codec, object,
                                          reader->form & POINTS_WHOLE_EDGES, reader->ends))
        return false;
    points_show_edge(reader, &json_member(object, "edge")->value);
    return true;
}

static bool points_allow_edges(const PointsReader *reader) {
    return reader->codec->kind == KIND_GRAPH && reader->form & POINTS_OF_EDGES;
}

/* Adds the item in hand. `value` is its cost or its name, if the form has one. */
static bool points_add(PointsReader *reader, const Value *value) {
    Job *job = reader->scan.job;
    Points *points = reader->points;
    const Point *ends = reader->ends;
    /* Text that names no node may be a point on an edge, as astar_graph_snap's is once stored. */
    if (points_allow_edges(reader) && ends[0].x == NO_PLACE && text_is_edge_point(reader->values)) {
        Json *object = json_parse(job, reader->values, "a point on an edge");
        points_read_edge(reader, object);
        json_free(object);
    }
    for (int i = 0; i < points->width && job_ok(job); i++) {
        values_add(job, &points->given, &reader->values[i]);
        if (points->of_graph && ends[i].x == NO_PLACE && !points->stray)
            points->stray = points->given.list.count;
    }
    unsigned form = reader->form;
    return job_ok(job) &&
           VEC_PUSH(job, &points->sites.list,
                    (Site){ends[0], form & POINTS_PRICED ? value->real : 0}) &&
           (!(form & POINTS_WITH_NAME) || values_add(job, &points->names, value)) &&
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

/* False if it is not of the form. */
static bool points_read_item(PointsReader *reader, const Json *item) {
    const PointCodec *codec = reader->codec;
    size_t ends = (size_t)form_ends(reader->form);
    size_t count = ends * codec->kind + ((reader->form & POINTS_WITH_VALUE) != 0);
    if (count > 1 && (item->type != JSON_ARRAY || item->count != count)) return false;
    const Json *first = count > 1 ? item + 1 : item, *part = first;
    bool on_edge = points_allow_edges(reader) && first->type == JSON_OBJECT;
    for (size_t i = 0; i < count; i++, part += part->span) {
        if (part->type != JSON_NUMBER && part->type != JSON_TEXT && !(on_edge && i == 0))
            return false;
        reader->values[i] = part->value;
    }
    if (on_edge) return points_read_edge(reader, first);
    return codec_given_point(codec, reader->values, &reader->ends[0]) &&
           (ends == 1 || codec_given_point(codec, reader->values + codec->kind, &reader->ends[1]));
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

static bool points_add_item(PointsReader *reader, const Json *item) {
    const PointCodec *codec = reader->codec;
    unsigned form = reader->form;
    int number = (int)reader->points->sites.list.count + 1;
    if (!points_read_item(reader, item)) {
        const char *noun = codec->kind == KIND_GRAPH   ? "node"
                           : codec->kind == KIND_PLANE ? "pair"
                                                       : "triple";
        const char *of = codec->kind == KIND_GRAPH ? ""
                         : codec->plain            ? " of whole numbers"
                                                   : " of coordinates";
        return job_fail(reader->scan.job, "item %d of %s is not a %s%s%s; write points as %s%s",
                        number, reader->what, noun, of, form_extra(form),
                        form_example(codec->kind, form), points_hint(item, codec, form));
    }
    const Value *last = &item[item->span - 1].value;
    if (!(form & POINTS_PRICED) || form_takes_cost(form, last)) return points_add(reader, last);
    return job_fail(reader->scan.job, "item %d of %s has the cost %s; %s", number, reader->what,
                    value_shown(last).text, form_cost_demand(form));
}

static void points_add_items(PointsReader *reader, const Json *array) {
    JSON_EACH (item, array) {
        if (!points_add_item(reader, item)) return;
    }
}

Points *points_of_json(Job *job, const Json *array, const PointCodec *codec, unsigned form,
                       const char *what) {
    if (array->type != JSON_ARRAY) {
        points_refuse(job, codec->kind, form | POINTS_NOT_A_TABLE, what, json_shown(array).text);
        return NULL;
    }
    PointsReader reader;
    if (points_begin(&reader, job, codec, form, what)) points_add_items(&reader, array);
    return shared_finish(job, reader.points);
}

Points *points_of_text(Job *job, const Value *text, const PointCodec *codec, unsigned form,
                       const char *what) {
    PointsReader reader;
    if (!points_begin(&reader, job, codec, form, what)) return NULL;
    for (size_t done = 0; done < text->size && job_ok(job);) {
        Json *slice = json_parse_slice(job, text, &done, what);
        if (slice) points_add_items(&reader, slice);
        json_free(slice);
    }
    return shared_finish(job, reader.points);
}

static PointResult points_read_columns(PointsReader *reader, sqlite3_value **stored) {
    Job *job = reader->scan.job;
    if (!reader->by_edges) {
        return scan_ends(&reader->scan, reader->reading, reader->codec, reader->axes,
                         form_ends(reader->form), stored, reader->values, reader->ends, "row");
    }
    Value id, fraction;
    if (!value_peek(job, stored[0], &id) || !value_read(job, stored[1], &fraction))
        return POINT_FAILED;
    if (value_is_blank(&id) && value_is_blank(&fraction)) return POINT_BLANK;
    if (!codec_edge_point(job, reader->codec, &id,
                          reader->form & POINTS_WHOLE_EDGES ? NULL : &fraction, reader->ends))
        return POINT_FAILED;
    points_show_edge(reader, &id);
    return POINT_READ;
}

/* The columns are the id, the cost or the name, the point and its goal. */
static bool points_row(Scan *scan, sqlite3_value **stored) {
    enum { ID, VALUE, POINT };
    PointsReader *reader = (PointsReader *)scan;
    Job *job = scan->job;
    unsigned form = reader->form;
    PointResult result = points_read_columns(reader, stored + POINT);
    Value id, value;
    if (result != POINT_READ || !value_peek(job, stored[ID], &id) ||
        !value_peek(job, stored[VALUE], &value))
        return result == POINT_BLANK;
    bool priced = form & POINTS_PRICED;
    if (priced && value.type == SQLITE_TEXT) value_read_number(stored[VALUE], &value);
    if (priced ? !form_takes_cost(form, &value)
               : form & POINTS_WITH_NAME && (value_is_blank(&value) || value.type == SQLITE_BLOB)) {
        return job_fail(job, "%s has %s %s %s; %s", scan->source->name,
                        priced ? "cost" : "the name", value_shown(&value).text,
                        axes_shown_values(reader->axes, reader->values).text,
                        priced ? form_cost_demand(form) : "give it text or a number");
    }
    return (!reader->has_ids || values_add(job, &reader->points->ids, &id)) &&
           points_add(reader, &value);
}

/* A full order, so that nothing depends on the order of the table's rows. */
static int sort_item_order(const void *left, const void *right) {
    const SortItem *a = left;
    const SortItem *b = right;
    const Points *points = a->points;
    /* The numbers of nodes and edges depend on how the graph was read, so names come first. */
    size_t width = (size_t)points->width;
    int order = points->of_graph && width
                    ? values_compare(&points->given, a->row * width, b->row * width)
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

static void points_add_axes(PointsReader *reader) {
    Scan *scan = &reader->scan;
    const Source *source = scan->source;
    const Column *edge = source_column(source, "edge"),
                 *fraction = source_column(source, "fraction");
    reader->by_edges = reader->codec->kind == KIND_GRAPH && edge &&
                       !source_column(source, "node") &&
                       (fraction || reader->form & POINTS_WHOLE_EDGES);
    if (reader->by_edges) {
        if (!points_allow_edges(reader))
            source_lacks(scan->job, source, "node", "Points on edges do not apply here");
        reader->axes[0].x = edge;
        scan_add(scan, edge);
        scan_add(scan, fraction);
    }
    for (int end = 0; end < form_ends(reader->form) && !reader->by_edges; end++) {
        if (read_options_side_axes(scan->job, reader->reading, source, end ? "goal_" : "",
                                   &reader->axes[end]))
            scan_add_axes(scan, &reader->axes[end]);
    }
}

static void *points_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    unsigned form = (unsigned)fetch->variant;
    PointsReader reader;
    if (!points_begin(&reader, job, fetch->codec, form, NULL)) return NULL;
    reader.scan = (Scan){.job = job, .store = store, .source = source, .row = points_row};
    reader.reading = fetch->reading;
    const Column *id = form & POINTS_BY_ID     ? source_id_column(job, source)
                       : form & POINTS_UNNAMED ? NULL
                                               : source_column(source, "id");
    const char *value_name = form & POINTS_PRICED ? "cost" : "name";
    const Column *value = form & POINTS_WITH_VALUE ? source_column(source, value_name) : NULL;
    reader.has_ids = id != NULL;
    scan_add(&reader.scan, id);
    scan_add(&reader.scan, value);
    points_add_axes(&reader);
    if (form & POINTS_WITH_VALUE && !value) {
        source_lacks(job, source, value_name,
                     form & POINTS_WITH_NAME   ? "Doors and keys need one"
                     : form & POINTS_WITH_COST ? "The option \"extra_cost\" needs one"
                                               : "The option \"goal_cost\" needs one");
    }
    if (form & POINTS_BY_ID && !id)
        source_lacks(job, source, "id", "Stops and units need one, unless they have a rowid");
    if (job_ok(job) &&
        scan_all(&reader.scan, side_where(&reader.scan, fetch, source_column(source, "id"))))
        points_sort(job, reader.points, form);
    return shared_finish(job, reader.points);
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

void points_give_id(const Points *points, size_t index, sqlite3_context *result) {
    Value id = points_id(points, index);
    value_result(result, &id);
}
