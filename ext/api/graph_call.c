#include "api/graph_call.h"

#include "store/graph/edge_table.h"
#include "store/table/points.h"

#include <float.h>

bool graph_call_needs_table(const Twin *twin, const Options *options) {
    const Uses served = USE_PATH | USE_NEAREST | USE_SUMMARY | USE_RANGE | USE_FIELD | USE_MATRIX |
                        USE_CHECK | USE_TOUR | USE_DRAW | USE_ALTERNATIVES | USE_GEOJSON | USE_SNAP;
    const Method *method = &options->query.method;
    return !(twin->use & ON_GRAPHS(served)) || twin->question->traces || method->weight != 1 ||
           method->max_expanded != INT64_MAX || method->algorithm != ALGORITHM_AUTO ||
           options_has(options, "landmarks");
}

unsigned graph_call_forms(const Twin *twin) {
    const Uses searches =
        USE_ROUTES | USE_RANGE | USE_FIELD | USE_MATRIX | USE_CHECK | USE_TOUR | USE_GEOJSON;
    if (twin->kind != KIND_GRAPH) return 0;
    return twin->use & ON_GRAPHS(searches) ? POINTS_ON_EDGES | POINTS_WHOLE_EDGES
                                           : POINTS_WHOLE_EDGES;
}

static bool graph_call_turns(Job *job, const Options *options, const Map *map, Query *query) {
    const Json *given = options->u_turn_cost;
    if (given && !json_is_word(given, "never") && !json_is_number(given, 0, DBL_MAX))
        return job_fail(
            job,
            "option \"u_turn_cost\" must be a number that is not negative, or \"never\", not %s",
            json_shown(given).text);
    double cost = given ? given->value.real : 0;
    if (json_is_word(given, "never")) cost = INFINITY;
    query->part_edges = options->part_edges;
    if (options->turns || cost > 0)
        query->junctions = edge_table_junctions(job, map, options->turns, cost);
    return job_ok(job);
}

bool graph_call_prepare(Job *job, const Twin *twin, const Options *options, const Map *map,
                        sqlite3_value **ends, Query *query) {
    Value names[2];
    bool plain = twin->use & ON_GRAPHS(USE_PATH | USE_SUMMARY) && twin->end_count == 2 &&
                 !options->avoid.json && !options->extra_cost.json && !options->doors.json &&
                 !options->turns && !options->u_turn_cost;
    for (int end = 0; plain && end < 2; end++)
        plain = value_peek(job, ends[end], &names[end]) && name_of_value(&names[end]);
    if (!job_ok(job) || !edge_table_prepare(job, map, plain ? names : NULL) ||
        !graph_call_turns(job, options, map, query))
        return false;
    /* Positions would not help a hierarchy, and take far longer to read than it does to search. */
    query->placed &= !map->indexed->hierarchy;
    if (!options->nodes) return true;
    if (query->placed) return edge_table_place(job, map, options->nodes);
    return options->nodes->type != JSON_TEXT || options->nodes->value.bytes[0] == '{' ||
           scope_bind(job, map->scope, options->nodes->value.bytes);
}

bool graph_call_place_end(Job *job, const Map *map, const Value *given, Point *end) {
    return !text_is_edge_point(given) || (edge_table_prepare(job, map, NULL) &&
                                          codec_text_edge_point(job, map->codec, given, end));
}
