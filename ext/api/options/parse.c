/* Reading the options argument, and checking that it suits a function. */
#include "api/options/movement.h"

#include <string.h>

static void options_settle_searching(Job *job, const Options *options) {
    static const char *const guides[] = {"weight", "landmarks", "nodes", "estimate"};
    for (size_t i = 0; i < COUNT_OF(guides); i++) {
        options_need(job, options, guides[i], options->query.method.algorithm <= ALGORITHM_ASTAR,
                     "needs an \"algorithm\" with a heuristic, \"auto\" or \"astar\"");
    }
}

/* Other libraries switch diagonal steps on with "diagonal":true, where ours is their price. */
static bool options_check_diagonal(Job *job, const Json *object) {
    JSON_EACH (member, object) {
        if (member->type == JSON_BOOLEAN && strcmp(member->key.bytes, "diagonal") == 0) {
            return job_fail(job,
                            "option \"diagonal\" must be a number of at least 1, not %s; to choose "
                            "whether steps may be diagonal, pass \"moves\":%d",
                            json_shown(member).text, member->value.integer ? 8 : 4);
        }
    }
    return true;
}

static void options_clear(void *object) {
    Options *options = object;
    read_options_free(&options->reading);
    shared_drop(options->avoid.points);
    shared_drop(options->extra_cost.points);
    shared_drop(options->doors.points);
    shared_drop(options->keys.points);
    shared_drop(options->locks);
    shared_drop(options->query.rules.slopes);
    json_free(options->json);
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
    if (options->json && option_check_names(job, options_table(), options->json, use) &&
        options_check_diagonal(job, options->json) &&
        option_read_all(job, options_table(), options->json, options, NULL)) {
        options_settle_moving(job, options);
        options_settle_searching(job, options);
    }
    /* SQL has no booleans, so json_object('directed', false) writes 0. */
    const Json *directed = options->reading.directed;
    if (directed && directed->value.real != 0 && directed->value.real != 1)
        job_record(job, SQLITE_ERROR, "option \"directed\" must be true or false, not %s",
                   json_shown(directed).text);
    /* These mean nothing for a graph, so options_check refuses them, naming the function. */
    if (kind == KIND_GRAPH) options->reading.window = options->reading.missing = NULL;
    options->reading.keeps_views = options->cache;
    options->reading.keeps_tables = options->cache || !options_has(options, "cache");
    options->reading.heights = options->query.rules.heights;
    options->reading.wrap = options->reading.spacing ? options->wrap : NULL;
    options->reading.periods = options->query.rules.wrap;
    options->query.placed = options->nodes != NULL;
    if (job_ok(job)) read_options_prepare(job, &options->reading);
    options_need(job, options, "size", options->query.rules.size == 1 || !options->reading.heights,
                 "cannot go with a \"height\" in \"columns\"");
    return shared_finish(job, options);
}

static unsigned options_roles(const Options *options) {
    unsigned cells = 1U << ROLE_X | 1U << ROLE_Y | 1U << ROLE_ROW | 1U << ROLE_COL |
                     1U << ROLE_COST | 1U << ROLE_HEIGHT;
    unsigned edges = 1U << ROLE_SOURCE | 1U << ROLE_TARGET | 1U << ROLE_COST |
                     1U << ROLE_REVERSE_COST | 1U << ROLE_EDGE;
    if (options->reading.kind == KIND_PLANE) return cells;
    if (options->reading.kind == KIND_FLOORS) return cells | 1U << ROLE_Z;
    return options->nodes ? edges | 1U << ROLE_ID | 1U << ROLE_X | 1U << ROLE_Y : edges;
}

bool options_check(Job *job, Options *options, Uses use, const char *function) {
    if ((options->checked_uses & use) == use) return true;
    if (!option_check_object_use(job, options_table(), options->json, use, function) ||
        !read_options_check_roles(job, &options->reading, options_roles(options), function))
        return false;
    if (options->query.rules.moves == MOVES_ANY &&
        !(use & (USE_ROUTES | USE_TOUR | USE_CHECK | USE_INDEX))) {
        return job_fail(job, "\"moves\":\"any\" does not apply to %s; choose 8%s", function,
                        use & USE_CUT ? "" : " or 16");
    }
    options_check_moving(job, options, use);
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
