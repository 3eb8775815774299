/* Lists of points, from JSON or from a table. */
#include "store/table/side_tables.h"

/* Sums of a few stay finite. */
#define MAX_POINT_COST 1e200

enum { POINTS_PRICED = POINTS_WITH_COST | POINTS_WITH_ANY_COST };
enum { POINTS_WITH_VALUE = POINTS_PRICED | POINTS_WITH_NAME /* one follows the point */ };

typedef struct {
    PointScan item; /* the item being read. For JSON, its scan has only the job */
    unsigned form;
    Points *points;
    bool allows_edges;
    bool by_edges; /* the table's columns are `edge` and perhaps `fraction`, in place of a node */
    Digits digits; /* these two are room for the text of item.values[0] */
    char words[112];
} PointsReader;

/* How errors describe a form's items. */
typedef struct {
    const char *noun, *extra, *example;
} FormWords;

static FormWords form_words(unsigned form, Kind kind) {
    static const char *const nouns[] = {"node", "pair", "triple"};
    /* What follows the point, and then an example for each Kind. */
    static const char *const forms[][1 + MAX_AXES] = {
        {"", "[7,\"mill\"]", "[[1,2],[3,4]]", "[[1,2,0],[3,4,1]]"},
        {" with a cost", "[[7,5],[\"mill\",0.5]]", "[[1,2,5],[3,4,0.5]]",
         "[[1,2,0,5],[3,4,1,0.5]]"},
        {" with a goal", "[[7,\"mill\"],[8,9]]", "[[1,2,8,9],[3,4,6,7]]", "[[1,2,0,8,9,1]]"},
        {" with a name", "[[7,\"red\"]]", "[[1,2,\"red\"]]", "[[1,2,0,\"red\"]]"}};
    assert(kind >= KIND_GRAPH && kind <= KIND_FLOORS);
    const char *const *words = forms[form & POINTS_PRICED ? 1 : 0];
    if (form & POINTS_WITH_GOAL) words = forms[2];
    if (form & POINTS_WITH_NAME) words = forms[3];
    return (FormWords){nouns[kind - KIND_GRAPH], words[0], words[kind]};
}

static int form_ends(unsigned form) {
    return form & POINTS_WITH_GOAL ? 2 : 1;
}

/* NULL if an item of this form may have the value as its cost, and else the remedy. */
static const char *form_refuses(unsigned form, const Value *value) {
    bool in_range = value->numeric && fabs(value->real) <= MAX_POINT_COST;
    if (form & POINTS_WITH_COST && !(in_range && value->real >= 0))
        return "give a number from 0 to 1e200, or to close it use \"avoid\"";
    return form & POINTS_WITH_ANY_COST && !in_range ? "give a number from -1e200 to 1e200" : NULL;
}

static void points_clear(void *object) {
    Points *points = object;
    sites_clear(&points->sites);
    mem_free(points->goals.items);
    values_free(&points->ids);
    values_free(&points->given);
    values_free(&points->names);
    mem_free(points->rows);
}

static bool points_begin(PointsReader *reader, Job *job, const PointCodec *codec, unsigned form) {
    Points *points = shared_new(job, sizeof *points, points_clear);
    if (!points) return false;
    *reader =
        (PointsReader){.item = {.scan.job = job, .codec = codec}, .form = form, .points = points};
    points->stamp = codec->stamp;
    points->of_graph = codec->kind == KIND_GRAPH;
    points->width = codec->plain || form & POINTS_UNNAMED ? 0 : form_ends(form) * (int)codec->kind;
    reader->allows_edges = points->of_graph && form & (POINTS_ON_EDGES | POINTS_WHOLE_EDGES);
    return true;
}

/* Sets the value that results show for a point on an edge: NULL, or the node if it is at an end. An
 * edge that is not in the graph is described instead, for the error. */
static void points_show_edge(PointsReader *reader, const Value *id) {
    PointScan *item = &reader->item;
    sqlite3_snprintf(sizeof reader->words, reader->words, "on edge %s", value_shown(id).text);
    item->values[0] = item->ends[0].x == NO_PLACE
                          ? value_of_text(reader->words, strlen(reader->words))
                          : codec_value(item->codec, item->ends[0], 0, &reader->digits);
}

static bool points_read_edge(PointsReader *reader, const Json *object) {
    PointScan *item = &reader->item;
    bool whole = reader->form & POINTS_WHOLE_EDGES;
    if (!codec_json_edge_point(item->scan.job, item->codec, object, whole, item->ends))
        return false;
    points_show_edge(reader, &json_member(object, "edge")->value);
    return true;
}

/* Adds reader->item. `value` is its cost or its name, if the form has one. */
static bool points_add(PointsReader *reader, const Value *value) {
    Job *job = reader->item.scan.job;
    Points *points = reader->points;
    const Point *ends = reader->item.ends;
    const Value *values = reader->item.values;
    /* Text that names no node may be a point on an edge, as astar_graph_snap's is once stored. */
    if (reader->allows_edges && ends[0].x == NO_PLACE && text_is_edge_point(values)) {
        AUTO_FREE Json *object = json_parse(job, values, "a point on an edge");
        if (object) points_read_edge(reader, object);
    }
    for (int i = 0; i < points->width && values_add(job, &points->given, &values[i]); i++) {
        if (points->of_graph && ends[i].x == NO_PLACE && !points->unknown)
            points->unknown = points->given.list.count;
    }
    if (reader->form & POINTS_WITH_NAME) values_add(job, &points->names, value);
    if (reader->form & POINTS_WITH_GOAL) (void)VEC_PUSH(job, &points->goals, (Site){ends[1], 0});
    Site site = {ends[0], reader->form & POINTS_PRICED ? value->real : 0};
    return job_ok(job) && VEC_PUSH(job, &points->sites.list, site);
}

/* False if it is not of the form. */
static bool points_read_item(PointsReader *reader, const Json *json) {
    PointScan *item = &reader->item;
    const PointCodec *codec = item->codec;
    size_t ends = (size_t)form_ends(reader->form);
    size_t count = ends * codec->kind + ((reader->form & POINTS_WITH_VALUE) != 0);
    assert(count <= COUNT_OF(item->values));
    if (count > 1 && (json->type != JSON_ARRAY || json->count != count)) return false;
    const Json *first = count > 1 ? json + 1 : json;
    bool on_edge = reader->allows_edges && first->type == JSON_OBJECT;
    const Json *part = first;
    for (size_t i = 0; i < count; i++, part += part->span) {
        if (part->type != JSON_NUMBER && part->type != JSON_TEXT && !(on_edge && i == 0))
            return false;
        item->values[i] = part->value;
    }
    if (on_edge) return points_read_edge(reader, first);
    return codec_given_point(codec, item->values, &item->ends[0]) &&
           (ends == 1 || codec_given_point(codec, item->values + codec->kind, &item->ends[1]));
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

static bool points_add_item(PointsReader *reader, const Json *item, const char *what) {
    Job *job = reader->item.scan.job;
    const PointCodec *codec = reader->item.codec;
    unsigned form = reader->form;
    int number = (int)reader->points->sites.list.count + 1;
    if (!points_read_item(reader, item)) {
        const char *of = codec->plain ? " of whole numbers" : " of coordinates";
        FormWords words = form_words(form, codec->kind);
        return job_fail(job, "item %d of %s is not a %s%s%s; write points as %s%s", number, what,
                        words.noun, codec->kind == KIND_GRAPH ? "" : of, words.extra, words.example,
                        points_hint(item, codec, form));
    }
    const Value *last = &item[item->span - 1].value;
    const char *remedy = form_refuses(form, last);
    if (!remedy) return job_work(job, 1) && points_add(reader, last);
    return job_fail(job, "item %d of %s has the cost %s; %s", number, what, value_shown(last).text,
                    remedy);
}

static PointResult points_read_edge_columns(PointsReader *reader, sqlite3_value **stored) {
    PointScan *item = &reader->item;
    Value id = value_stored(item->scan.job, stored[0]);
    Value fraction = value_numeric(item->scan.job, stored[1]);
    if (value_is_blank(&id) && value_is_blank(&fraction)) return POINT_BLANK;
    if (!codec_edge_point(item->scan.job, item->codec, &id,
                          reader->form & POINTS_WHOLE_EDGES ? NULL : &fraction, item->ends))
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
    PointResult result = reader->by_edges ? points_read_edge_columns(reader, stored + POINT)
                                          : point_scan_read(&reader->item, stored + POINT, "row");
    Value id, value;
    if (result != POINT_READ || !value_peek(job, stored[ID], &id) ||
        !value_peek(job, stored[VALUE], &value))
        return result == POINT_BLANK;
    bool priced = form & POINTS_PRICED;
    if (priced && value.type == SQLITE_TEXT) value_read_number(stored[VALUE], &value);
    const char *remedy = form_refuses(form, &value);
    if (form & POINTS_WITH_NAME && (value_is_blank(&value) || value.type == SQLITE_BLOB))
        remedy = "give it text or a number";
    if (remedy) {
        return scan_fail(scan, "%s has %s %s %s; %s", priced ? "cost" : "the name",
                         value_shown(&value).text,
                         axes_shown_values(reader->item.axes, reader->item.values).text, remedy);
    }
    return (!scan->columns[ID] || values_add(job, &reader->points->ids, &id)) &&
           points_add(reader, &value);
}

/* An item that is being sorted. */
typedef struct {
    Site site, goal;
    const Points *points;
    uint32_t row;
    bool by_id;
} SortItem;

/* A full order, so that nothing depends on the order of the table's rows. */
static int sort_item_order(const void *left, const void *right) {
    const SortItem *a = left;
    const SortItem *b = right;
    const Points *points = a->points;
    size_t width = (size_t)points->width;
    int order = a->by_id ? values_compare(&points->ids, a->row, b->row) : 0;
    /* The numbers of nodes and edges depend on how the graph was read, so names come first. */
    if (order == 0)
        order = points->of_graph && width
                    ? values_compare(&points->given, a->row * width, b->row * width)
                    : point_compare(a->site.point, b->site.point);
    if (order == 0) order = values_compare(&points->ids, a->row, b->row);
    if (order == 0) order = point_compare(a->site.point, b->site.point);
    if (order == 0) order = point_compare(a->goal.point, b->goal.point);
    if (order == 0) order = COMPARE(a->site.cost, b->site.cost);
    if (order == 0) order = values_compare(&points->names, a->row, b->row);
    for (size_t i = 0; i < width && order == 0; i++)
        order = values_compare(&points->given, a->row * width + i, b->row * width + i);
    return order;
}

static void points_sort(Job *job, Points *points, unsigned form) {
    size_t count = points->sites.list.count;
    if (count < 2) return;
    Site *sites = points->sites.list.items;
    Site *goals = points->goals.items;
    points->rows = mem_alloc(job, count, sizeof *points->rows);
    AUTO_FREE SortItem *list = mem_alloc(job, count, sizeof *list);
    if (!points->rows || !list) return;
    for (uint32_t i = 0; i < count; i++)
        list[i] = (SortItem){sites[i], goals ? goals[i] : sites[i], points, i, form & POINTS_BY_ID};
    qsort(list, count, sizeof *list, sort_item_order);
    for (size_t i = 0; i < count; i++) {
        sites[i] = list[i].site;
        if (goals) goals[i] = list[i].goal;
        points->rows[i] = list[i].row;
    }
}

static void points_add_columns(PointsReader *reader) {
    Scan *scan = &reader->item.scan;
    const Source *source = scan->source;
    unsigned form = reader->form;
    const Column *id = form & POINTS_UNNAMED ? NULL : source_column(source, "id");
    if (form & POINTS_BY_ID) id = source_id_column(scan->job, source);
    const char *value_name = form & POINTS_PRICED ? "cost" : "name";
    const Column *value = form & POINTS_WITH_VALUE ? source_column(source, value_name) : NULL;
    scan_add(scan, id);
    scan_add(scan, value);

    const Column *edge = source_column(source, "edge");
    const Column *fraction = source_column(source, "fraction");
    reader->by_edges = reader->points->of_graph && edge && !source_column(source, "node") &&
                       (fraction || form & POINTS_WHOLE_EDGES);
    if (reader->by_edges) {
        if (!reader->allows_edges)
            source_lacks(scan->job, source, "node", "Points on edges do not apply here");
        reader->item.axes[0].x = edge;
        scan_add(scan, edge);
        scan_add(scan, fraction);
    } else if (point_scan_add(&reader->item, "") && form & POINTS_WITH_GOAL) {
        point_scan_add(&reader->item, "goal_");
    }
    const char *remedy = "The option \"goal_cost\" needs one";
    if (form & POINTS_WITH_COST) remedy = "The option \"extra_cost\" needs one";
    if (form & POINTS_WITH_NAME) remedy = "Doors and keys need one";
    if (form & POINTS_WITH_VALUE && !value) source_lacks(scan->job, source, value_name, remedy);
    if (form & POINTS_BY_ID && !id)
        source_lacks(scan->job, source, "id", "Stops and units need one, unless they have a rowid");
}

static void *points_load(Job *job, const Source *source, const Fetch *fetch) {
    PointsReader reader;
    if (!points_begin(&reader, job, fetch->codec, (unsigned)fetch->variant)) return NULL;
    Scan *scan = &reader.item.scan;
    *scan = (Scan){job, source, points_row, .reading = fetch->reading};
    points_add_columns(&reader);
    if (scan_all(scan, side_where(scan, fetch, source_column(source, "id"))))
        points_sort(job, reader.points, reader.form);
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

/* Fails the job, and gives NULL. */
static Points *points_refuse(Job *job, const ListRequest *request, bool may_be_table,
                             const char *shown) {
    FormWords words = form_words(request->form, request->map->codec->kind);
    job_fail(job, "%s must be a JSON array of %ss%s%s, like '%s'%s, not %s", request->what,
             words.noun, *words.extra ? ", each" : "", words.extra, words.example,
             may_be_table ? ", or the name of a table" : "", shown);
    return NULL;
}

static Points *points_of_table(Job *job, const ListRequest *request, const Json *table) {
    if (request->form & POINTS_NOT_A_TABLE)
        return points_refuse(job, request, false, json_shown(table).text);
    const Map *map = request->map;
    Fetch fetch = {points_load, request->form, map->reading, map->codec, .same = points_same};
    return side_fetch(job, map->scope, table, &fetch);
}

/* From a parsed array, or else from the text of one. */
static Points *points_of_array(Job *job, const ListRequest *request, const Json *array,
                               Lexer *text) {
    PointsReader reader;
    if (!points_begin(&reader, job, request->map->codec, request->form)) return NULL;
    reader.points->listed = true;
    JSON_EACH (item, array) {
        if (!points_add_item(&reader, item, request->what)) break;
    }
    while (text) {
        AUTO_FREE Json *item = json_parse_item(job, text, request->what);
        if (!item || !points_add_item(&reader, item, request->what)) break;
    }
    return shared_finish(job, reader.points);
}

Points *points_of_json(Job *job, const ListRequest *request, const Json *json) {
    if (json_member(json, "table")) return points_of_table(job, request, json);
    if (json->type == JSON_ARRAY) return points_of_array(job, request, json, NULL);
    return points_refuse(job, request, false, json_shown(json).text);
}

Points *points_of_value(Job *job, const ListRequest *request, const Value *value) {
    enum { LONGEST_PARSED_WHOLE = 1 << 12 }; /* a short blob that begins with [ may be JSONB */
    bool is_array = json_text_begins(value, '[');
    if (is_array && value->size > LONGEST_PARSED_WHOLE) {
        Lexer text = lexer_of(*value);
        return points_of_array(job, request, NULL, &text);
    }
    if (is_array || value->type == SQLITE_BLOB || json_text_begins(value, '{')) {
        AUTO_FREE Json *json = json_parse(job, value, request->what);
        return json ? points_of_json(job, request, json) : NULL;
    }
    if (value->type == SQLITE_TEXT)
        return points_of_table(job, request, &(Json){.type = JSON_TEXT, .value = *value});
    return points_refuse(job, request, !(request->form & POINTS_NOT_A_TABLE),
                         value_shown(value).text);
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
