#include "api/call.h"

#include "store/graph/edge_table.h"
#include "store/stored/map.h"

static const char *name_of_table(Job *job, const Value *name, const char *what) {
    if (name->type == SQLITE_TEXT && strlen(name->bytes) == name->size) return name->bytes;
    job_fail(job, "%s must be the name of a table or view in single quotes, not %s", what,
             value_shown(name).text);
    return NULL;
}

const char *argument_name(Job *job, sqlite3_value *argument, const char *what) {
    Value name = value_stored(job, argument);
    return name_of_table(job, &name, what);
}

/* Takes over a reference, which call_end drops. */
static void *call_hold(Call *call, void *object) {
    assert(call->held_count < COUNT_OF(call->held));
    if (object) call->held[call->held_count++] = object;
    return object;
}

static bool call_refuse_end(const Call *call, const char *role, const Value *value) {
    const ReadOptions *reading = &call->options->reading;
    if (reading->kind == KIND_GRAPH) {
        return job_fail(call->job, "the %s must be an integer or text, not %s", role,
                        value_shown(value).text);
    }
    bool may_lack_spacing = value->numeric && !reading->spacing;
    return job_fail(call->job,
                    "the %s has the coordinate %s, but %s; %s it, or check the order of the "
                    "arguments%s",
                    role, value_shown(value).text, read_options_demand(reading),
                    reading->spacing ? "correct" : "round",
                    may_lack_spacing ? ". For a map in metres or degrees, pass \"spacing\"" : "");
}

/* Reads and checks the values of the start and the goal. False, with no error, if one is NULL. */
static bool call_read_ends(Call *call, sqlite3_value **arguments) {
    const ReadOptions *reading = &call->options->reading;
    Value *values = call->given;
    Kind kind = reading->kind;
    bool given = true, takes_integers = !reading->spacing;
    for (int i = 0, axes = (int)kind, count = call->twin->end_count * axes; i < count; i++) {
        if (!codec_read(call->job, kind, arguments[i], &values[i])) return false;
        if (values[i].type == SQLITE_INTEGER && takes_integers) continue;
        if (value_is_blank(&values[i]))
            given = false;
        else if (!read_options_takes(reading, i % axes, &values[i]))
            return call_refuse_end(call, call->twin->question->parameters[i / axes], &values[i]);
    }
    return given;
}

/* Keeps the first node that the graph lacks, for call_judge to name. */
static void call_note_unknown(Call *call, const char *role, Value node) {
    if (call->unknown_role) return;
    call->unknown_role = role;
    call->unknown_node = node;
}

/* Converts the values of the start or the goal to a point, once the map is open. */
static void call_place_end(Call *call, int end) {
    const PointCodec *codec = call->map.codec;
    Value *values = call->given + (size_t)end * codec->kind;
    Point *point = &call->ends[end];
    /* It cannot fail, since call_read_ends has seen the values. */
    codec_given_point(codec, values, point);
    if (codec->kind != KIND_GRAPH || point->x != NO_PLACE) return;
    /* What names no node may be written as a point on an edge. */
    if (text_is_edge_point(values) && edge_table_prepare(call->job, &call->map, NULL))
        codec_text_edge_point(call->job, call->map.codec, values, point);
    if (point->x == NO_PLACE)
        call_note_unknown(call, call->twin->question->parameters[end], *values);
}

/* "goals", "budget" or the like, for one of call->arguments. */
static const char *call_parameter(const Call *call, int argument) {
    return call->twin->question->parameters[call->twin->end_count + argument];
}

double call_limit(Call *call, int argument) {
    Value limit = value_numeric(call->job, call->arguments[argument]);
    if (limit.numeric && limit.real >= 0) return limit.real;
    if (limit.type != SQLITE_NULL) {
        job_fail(call->job,
                 "the %s must be a number that is not negative, or NULL for no limit, not %s",
                 call_parameter(call, argument), value_shown(&limit).text);
    }
    return INFINITY;
}

Points *call_points(Call *call, int argument, unsigned form) {
    assert(argument < MAX_LISTS && !call->lists[argument]);
    Value text = value_stored(call->job, call->arguments[argument]);
    if (!job_ok(call->job) || text.type == SQLITE_NULL) return NULL;
    const char *name = call_parameter(call, argument);
    char what[32] = "the ";
    strncat(what, name, sizeof what - sizeof "the ");
    const Uses from_edges =
        USE_ROUTES | USE_RANGE | USE_FIELD | USE_MATRIX | USE_CHECK | USE_TOUR | USE_GEOJSON;
    if (call->twin->use & ON_GRAPHS(from_edges)) form |= POINTS_ON_EDGES;
    if (call->query.goal_cost) form |= POINTS_WITH_ANY_COST;
    ListRequest request = {&call->map, form, what};
    Points *points = call_hold(call, connection_points(call->job, &request, &text));
    if (points && points->unknown) {
        const char *role = strcmp(name, "goals") == 0 ? "goal" : "node";
        if (strcmp(name, "starts") == 0) role = "start";
        call_note_unknown(call, role, values_get(&points->given, points->unknown - 1));
    }
    return call->lists[argument] = points;
}

/* The points that an option lists, held until call_end; NULL if there are none. */
static Points *call_option_points(Call *call, PointsOption *option, unsigned form,
                                  const char *what) {
    if (!option->json || !job_ok(call->job)) return NULL;
    ListRequest request = {&call->map, form | POINTS_UNNAMED, what};
    Points *points;
    if (option->json->type == JSON_TEXT) {
        points = connection_points(call->job, &request, &option->json->value);
    } else if (option->points && option->points->stamp == call->map.codec->stamp) {
        points = shared_hold(option->points);
    } else {
        points = points_of_json(call->job, &request, option->json);
        shared_drop(option->points);
        option->points = points && points->listed ? shared_hold(points) : NULL;
    }
    call_hold(call, points);
    return points && points->sites.list.count > 0 ? points : NULL;
}

/* A cell outside a wrapped axis could be neither reached nor left. */
static void call_check_wrap(Call *call) {
    Box box = call->map.indexed->world.grid.stats.box;
    for (int axis = 0; axis < 2; axis++) {
        long long period = point_along(&call->query.rules.wrap, axis);
        long long low = point_along(&box.low, axis), high = point_along(&box.high, axis);
        if (period == 0 || (low >= 0 && high < period)) continue;
        job_fail(call->job,
                 "option \"wrap\" has %c run from 0 to %lld, but %s has a cell at %c=%lld; "
                 "correct the option, or shift the coordinates in a view",
                 "xy"[axis], period - 1, call->map.source->name, "xy"[axis], low < 0 ? low : high);
    }
}

/* Makes an open graph ready, with the turns and the positions that the options name. */
static bool call_prepare_graph(Call *call) {
    Job *job = call->job;
    const Options *options = call->options;
    Query *query = &call->query;
    const Map *map = &call->map;
    bool has_turns = options->turns || options->u_turn_cost > 0;
    /* A plain path needs no more of a stored graph than its two ends lead to. */
    bool plain = call->twin->use & ON_GRAPHS(USE_PATH | USE_SUMMARY) && !has_turns &&
                 !options->avoid.json && !options->extra_cost.json && !options->doors.json;
    if (!job_ok(job) || !edge_table_prepare(job, map, plain ? call->given : NULL)) return false;
    if (has_turns)
        query->junctions =
            call_hold(call, edge_table_junctions(job, map, options->turns, options->u_turn_cost));
    /* Positions would not help a hierarchy, and take far longer to read than it does to search. */
    query->placed &= !map->indexed->hierarchy;
    if (!options->nodes || !job_ok(job)) return job_ok(job);
    if (query->placed) return edge_table_place(job, map, options->nodes);
    /* A table of positions that is not read must still exist. */
    return options->nodes->type != JSON_TEXT || options->nodes->value.bytes[0] == '{' ||
           scope_bind(job, map->scope, options->nodes->value.bytes);
}

/* Reads the tables and lists that the options name into the query. */
static bool call_read_side_tables(Call *call) {
    Job *job = call->job;
    Options *options = call->options;
    Query *query = &call->query;
    if (!options->json && call->twin->kind != KIND_GRAPH) return true;
    if (options->wrap) call_check_wrap(call);
    const Map *map = &call->map;
    Rules *rules = &query->rules;
    if (options->cell_size && job_ok(job))
        options_place_on_earth(job, options, &map->codec->lattice, map_grid(map)->stats.box, rules);
    rules->links = call_hold(call, links_of_table(job, map, options->links, NULL));
    rules->crossings = call_hold(call, links_of_table(job, map, options->crossings, rules));
    if (call->twin->kind == KIND_GRAPH) call_prepare_graph(call);
    unsigned edges = call->twin->kind == KIND_GRAPH ? POINTS_WHOLE_EDGES : 0;
    query->avoid =
        (Sites *)call_option_points(call, &options->avoid, edges, "the option \"avoid\"");
    query->extra_cost = (Sites *)call_option_points(
        call, &options->extra_cost, POINTS_WITH_COST | edges, "the option \"extra_cost\"");
    call->doors =
        call_option_points(call, &options->doors, POINTS_WITH_NAME, "the option \"doors\"");
    call->keys = call_option_points(call, &options->keys, POINTS_WITH_NAME, "the option \"keys\"");
    if (options->doors.json && job_ok(job))
        query->locks = call_hold(call, options_locks(job, options, call->doors, call->keys));
    return job_ok(job);
}

/* Whether the answer depends on the order of expansion, and so on the heuristic. */
static bool call_shows_order(const Call *call) {
    const Method *method = &call->query.method;
    return method->weight != 1 || method->max_expanded != INT64_MAX ||
           method->algorithm != ALGORITHM_AUTO || call->query.rules.moves == MOVES_ANY ||
           call->twin->question->traces || call->options->explored || call->options->animate;
}

/* Whether the rest of a stored map must be read first. Some answers depend on statistics of the
 * whole map, which an index in the first format lacks. */
static bool call_needs_all(const Call *call) {
    const Options *options = call->options;
    if (call->twin->question->reads_all ||
        (call->twin->use == USE_INDEX && call->query.landmarks > 0))
        return true;
    if (map_grid(&call->map)->counted ||
        (read_options_allows_parts(&options->reading) && call->query.landmarks == 0))
        return false;
    return call_shows_order(call) || options->wrap || options->cell_size;
}

/* Stored landmarks serve a path unasked, unless its answer depends on the order of search. */
static bool call_take_stored_landmarks(Call *call) {
    const Uses guided = USE_PATH | USE_NEAREST | USE_SUMMARY | USE_DRAW | USE_MATRIX | USE_TOUR;
    Query *query = &call->query;
    if (query->landmarks == 0 && (!(call->twin->use & guided) || call_shows_order(call) ||
                                  options_has(call->options, "landmarks")))
        return true;
    int count = stored_landmarks_attach(call->job, &call->map, &query->rules);
    query->landmarks_unasked = query->landmarks == 0;
    if (query->landmarks_unasked) query->landmarks = count;
    /* If too few are stored, others must be built, and that needs every tile. */
    return job_ok(call->job) && (count >= query->landmarks || map_complete(call->job, &call->map));
}

/* Whether a source must be read whole, and not lazily or through a graph's stored hierarchy. */
static bool call_needs_table(const Call *call) {
    const Uses by_hierarchy = USE_ROUTES | USE_RANGE | USE_FIELD | USE_MATRIX | USE_CHECK |
                              USE_TOUR | USE_ALTERNATIVES | USE_GEOJSON | USE_SNAP;
    const Twin *twin = call->twin;
    if (twin->kind == KIND_GRAPH)
        return !(twin->use & ON_GRAPHS(by_hierarchy)) || call_shows_order(call) ||
               options_has(call->options, "landmarks");
    /* Without a window on every axis, an array's shape depends on every row. */
    return twin->question->reads_all || call->query.landmarks > 0 || call->scope->indexing ||
           (twin->use & USE_ARRAY && !read_options_bound_every_axis(&call->options->reading));
}

static bool call_open_map(Call *call, sqlite3_value *source) {
    Job *job = call->job;
    const Twin *twin = call->twin;
    const ReadOptions *reading = &call->options->reading;
    Value value;
    if (!value_peek(job, source, &value)) return false;
    const char *what = twin->kind == KIND_GRAPH ? "the edges" : "the source";
    bool takes_values = twin->kind != KIND_GRAPH && twin->use != USE_INDEX;
    bool is_value = takes_values && source_is_value(job, call->scope, &value);
    if (value.type == SQLITE_NULL && takes_values) {
        return job_fail(job, "the source must be the name of a table or view in single quotes, or "
                             "a map, not NULL; leave out the rows that have none");
    }
    const char *name = is_value ? NULL : name_of_table(job, &value, what);
    if (!job_ok(job)) return false;
    /* An assignment compiles to a string instruction, which takes 4% of the shortest searches. */
    memmove(&call->query, &call->options->query, sizeof call->query);
    /* Lines of sight pass between cells as 8 moves do. */
    if (twin->use & USE_VISIBLE) call->query.rules.moves = MOVES_8;
    call->has_map = true;
    if (is_value) return map_open_value(job, call->scope, &value, reading, &call->map);
    return map_open(job, call->scope, name, reading, call_needs_table(call), &call->map);
}

static bool call_open(Call *call, sqlite3_value *source) {
    Job *job = call->job;
    if (!scope_enter(job, call->scope) || !call_open_map(call, source)) return false;
    /* A table of costs need not count among the side tables, since other costs make another map. */
    call->scope->fetched = 0;
    Map *map = &call->map;
    bool stored = map->cached->stored != NULL;
    if ((stored && call_needs_all(call) && !map_complete(job, map)) ||
        !call_read_side_tables(call) || (stored && !call_take_stored_landmarks(call)))
        return false;
    call->planner =
        (Planner){.job = job,
                  .pool = &store_of(job)->pool,
                  .indexed = map->indexed,
                  .query = &call->query,
                  .helpers = sqlite3_limit(job->host->db, SQLITE_LIMIT_WORKER_THREADS, -1)};
    call->has_planner = true;
    return planner_begin(&call->planner);
}

bool call_begin(Call *call, Job *job, Scope *scope, const Twin *twin, sqlite3_value **arguments) {
    /* Not a compound literal, since to zero all of a Call would slow the shortest searches. */
    call->job = job;
    call->scope = scope;
    call->twin = twin;
    call->has_map = call->has_planner = false;
    call->lists[0] = call->lists[1] = call->doors = call->keys = NULL;
    call->unknown_role = NULL;
    call->held_count = 0;
    call->arguments = arguments + 1 + (size_t)twin->end_count * twin->kind;
    if (!scope) return false;
    call->options = call_hold(call, connection_options(job, arguments[twin->required], twin->kind,
                                                       twin->use, twin->name));

    /* The start and goal are checked before the map is read, and converted after. */
    if (!call->options || !call_read_ends(call, arguments + 1) || !call_open(call, arguments[0]))
        return false;
    for (int end = 0; end < twin->end_count; end++)
        call_place_end(call, end);
    return job_ok(job);
}

void call_end(Call *call) {
    if (call->has_planner) planner_end(&call->planner);
    /* The search may have read more of the map. */
    if (call->has_map && call->options->wrap && call->map.indexed) call_check_wrap(call);
    if (call->has_map) map_close(&call->map);
    while (call->held_count > 0)
        shared_drop(call->held[--call->held_count]);
}
