/* Reading the options argument, and checking that it suits a function. */
#include "api/options/options.h"

static void options_clear(void *object) {
    Options *options = object;
    read_options_free(&options->reading);
    shared_drop(options->avoid.points);
    shared_drop(options->extra_cost.points);
    shared_drop(options->doors.points);
    shared_drop(options->keys.points);
    shared_drop(options->locks);
    shared_drop(options->query.rules.slopes);
    mem_free(options->json);
}

Options *options_parse(Job *job, const Value *text, Kind kind, Uses use) {
    Options *options = shared_new(job, sizeof *options, options_clear);
    if (!options) return NULL;
    options->query = DEFAULT_QUERY;
    options->effort = 1;
    options->overlap = 0.7;
    options->max_distance = INFINITY;
    options->reading.kind = kind;
    if (text->type != SQLITE_NULL) options->json = json_parse(job, text, "the options");
    /* Other libraries switch diagonal steps on with "diagonal":true, where ours is their price. */
    const Json *diagonal = json_member(options->json, "diagonal");
    if (diagonal && diagonal->type == JSON_BOOLEAN) {
        job_fail(job,
                 "option \"diagonal\" must be a number of at least 1, not %s; to choose "
                 "whether steps may be diagonal, pass \"moves\":%d",
                 json_shown(diagonal).text, diagonal->value.integer ? 8 : 4);
    }
    if (option_read_object(job, options_table, options->json, use, options) && options->json)
        options_settle_moving(job, options);
    static const char *const guides[] = {"weight", "landmarks", "nodes", "estimate"};
    for (size_t i = 0; i < COUNT_OF(guides); i++) {
        options_need(job, options, guides[i], options->query.method.algorithm <= ALGORITHM_ASTAR,
                     "needs an \"algorithm\" with a heuristic, \"auto\" or \"astar\"");
    }
    /* The cache's key has these two as they were given. */
    options->reading.directed = json_member(options->json, "directed");
    options->reading.min_cost = json_member(options->json, "min_cost");
    /* These mean nothing for a graph, so options_check refuses them, naming the function. */
    if (kind == KIND_GRAPH) options->reading.window = options->reading.missing = NULL;
    options->reading.keeps_tables = options->reading.keeps_views || !options_has(options, "cache");
    options->reading.heights = options->query.rules.heights;
    options->reading.wrap = options->reading.spacing ? options->wrap : NULL;
    options->reading.periods = options->query.rules.wrap;
    options->query.placed = options->nodes != NULL;
    if (job_ok(job)) read_options_prepare(job, &options->reading);
    options_need(job, options, "size", options->query.rules.size == 1 || !options->reading.heights,
                 "cannot go with a \"height\" in \"columns\"");
    return shared_finish(job, options);
}

bool options_check(Job *job, Options *options, Uses use, const char *function) {
    if ((options->checked_uses & use) == use) return true;
    if (!option_check_object_use(job, options_table, options->json, use, function) ||
        !read_options_check_roles(job, &options->reading, options->nodes, function))
        return false;
    int moves = options->query.rules.moves;
    if (moves == MOVES_ANY && !(use & (USE_ROUTES | USE_TOUR | USE_CHECK | USE_INDEX))) {
        return job_fail(job, "\"moves\":\"any\" does not apply to %s; choose 8%s", function,
                        use & USE_CUT ? "" : " or 16");
    }
    bool diagonals =
        moves == MOVES_8 || moves == MOVES_16 || moves == MOVES_ANY || moves == MOVES_26;
    options_need(job, options, "cut_corners", diagonals || use & USE_VISIBLE,
                 "needs \"moves\":8, 16, 26 or \"any\"");
    if (use & ON_GRAPHS(USE_QUESTIONS)) {
        options_need(job, options, "weight", options->nodes || options->query.landmarks,
                     "needs \"nodes\" or \"landmarks\"");
    }
    if (use == USE_SEARCH)
        options_need(job, options, "weight", options->estimate, "needs \"estimate\"");
    /* A drawing or an array takes options that its question does not. */
    if (job_ok(job) && !(use & ANYWHERE(USE_DRAW_PLAN | USE_ARRAY))) options->checked_uses |= use;
    return job_ok(job);
}
