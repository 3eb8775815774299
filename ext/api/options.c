#include "api/options.h"

#include <float.h>
#include <string.h>

enum {
    USE_ROUTES = USE_PATH | USE_DRAW,
    USE_GRIDS = USE_ROUTES | USE_FLOOD | USE_REGIONS | USE_CHECK,
    USE_TABLES = USE_GRIDS | USE_GRAPH,
    USE_GOALS = USE_ROUTES | USE_GRAPH | USE_SEARCH
};

enum { LARGEST_MOVER = 64 };

/* In the order of their enums. */
static const char *const moves_names[] = {"4",          "8",         "hex",        "hex-odd-r",
                                          "hex-even-r", "hex-odd-q", "hex-even-q", NULL};
static const char *const step_cost_names[] = {"enter", "mean", NULL};
static const char *const facing_names[] = {"E", "SE", "S", "SW", "W", "NW", "N", "NE", NULL};
static const char *const algorithm_names[] = {"auto", "astar", "dijkstra", "random", NULL};
static const char *const format_names[] = {"text", "svg", NULL};

/* clang-format off */
#define AT(field) offsetof(Options, field)
#define A_BOOLEAN(field, uses) OPTION_BOOLEAN, AT(field), uses, .expects = "true or false"
#define A_PRICE(field, uses) OPTION_NUMBER, AT(field), uses, "a number that is not negative", .most = DBL_MAX
#define A_LIMIT(field, uses) OPTION_NUMBER, AT(field), uses, "a number that is not negative", .most = INFINITY
#define A_FACTOR(field, uses) OPTION_NUMBER, AT(field), uses, "a number of at least 1", 1, .most = DBL_MAX
#define A_FACING(field) OPTION_CHOICE, AT(field), USE_GRIDS, "one of \"N\", \"NE\", \"E\" ... \"NW\"", .choices = facing_names
#define OBJECT (1U << JSON_OBJECT)
#define ARRAY (1U << JSON_ARRAY)
#define TEXT (1U << JSON_TEXT)

static const Option option_rows[] = {
    {"columns", OPTION_JSON, AT(reading.columns), USE_TABLES | USE_TRACK, "an object like {\"cost\":\"terrain\"}", .types = OBJECT,
        .help = "The names of the columns that play each part"},
    {"where", OPTION_JSON, AT(reading.where), USE_TABLES, "an object like {\"level\":1}", .types = OBJECT,
        .help = "Values that columns must equal"},
    {"costs", OPTION_JSON, AT(reading.costs), USE_TABLES, "an object like {\"grass\":1}, or a table's name", .types = OBJECT | TEXT,
        .help = "The cost of each value in the cost column"},
    {"walls", OPTION_JSON, AT(reading.walls), USE_TABLES, "an array like [-1] or [{\"below\":0}]", .types = ARRAY,
        .help = "Values in the cost column that are walls"},
    {"cache", A_BOOLEAN(cache, USE_TABLES),
        .help = "Whether to keep what was read between statements; left out, tables are kept and views are not"},
    {"min_cost", OPTION_JSON, AT(reading.min_cost), USE_GRIDS, "a number that is not negative", .types = 1U << JSON_NUMBER,
        .help = "Your promise that no cell costs less, so that an indexed table is read only where the search goes"},

    {"moves", OPTION_CHOICE, AT(style.rules.moves), USE_GRIDS, "4, 8, \"hex\", \"hex-odd-r\", \"hex-even-r\", \"hex-odd-q\" or \"hex-even-q\"", .choices = moves_names,
        .usual = "4", .help = "The steps that a mover can take"},
    {"diagonal", A_FACTOR(style.rules.diagonal, USE_GRIDS),
        .usual = "1.4142135623730951", .help = "The factor on a diagonal step"},
    {"cut_corners", OPTION_WHOLE, AT(style.rules.cut_corners), USE_GRIDS, "0, 1 or 2", .most = 2,
        .usual = "0", .help = "How many walls a diagonal step may brush"},
    {"step_cost", OPTION_CHOICE, AT(style.rules.step_cost), USE_GRIDS, "\"enter\" or \"mean\"", .choices = step_cost_names,
        .usual = "\"enter\"", .help = "Whether a step pays for the cell entered, or the mean of both"},
    {"wrap", OPTION_JSON, AT(wrap), USE_GRIDS, "an object like {\"x\":360}", .types = OBJECT,
        .help = "The length of each axis whose ends meet"},
    {"size", OPTION_WHOLE, AT(style.rules.size), USE_GRIDS, "a whole number from 1 to 64", 1, .most = LARGEST_MOVER,
        .usual = "1", .help = "The side of a square mover"},
    {"turn_cost", A_PRICE(style.rules.turn_cost, USE_GRIDS),
        .usual = "0", .help = "The price of a right-angle turn"},
    {"facing", A_FACING(style.rules.facing),
        .help = "The direction at the start"},
    {"goal_facing", A_FACING(style.rules.goal_facing),
        .help = "The direction at the end"},
    {"climb", A_PRICE(style.rules.climb, USE_GRIDS),
        .usual = "0", .help = "The price of each unit of height gained"},
    {"descend", A_PRICE(style.rules.descend, USE_GRIDS),
        .usual = "0", .help = "The price of each unit of height lost"},
    {"max_climb", A_LIMIT(style.rules.max_climb, USE_GRIDS),
        .help = "The most height that a step may gain"},
    {"max_descend", A_LIMIT(style.rules.max_descend, USE_GRIDS),
        .help = "The most height that a step may lose"},
    {"links", OPTION_TEXT, AT(links), USE_GRIDS, .expects = "a table's name",
        .help = "Extra one-way steps"},
    {"avoid", OPTION_JSON, AT(avoid), USE_GRIDS, "an array of pairs like [[1,2]], or a table's name", .types = ARRAY | TEXT,
        .help = "Points that are walls in this call"},

    {"strict", A_BOOLEAN(style.strict, USE_ROUTES | USE_FLOOD | USE_GRAPH),
        .usual = "true", .help = "Whether a blocked start or goal is an error"},
    {"within", OPTION_WHOLE, AT(style.within), USE_ROUTES, "a whole number that is not negative", .most = INFINITY,
        .usual = "0", .help = "How many steps from the goal is near enough"},
    {"partial", A_BOOLEAN(style.partial, USE_ROUTES),
        .usual = "false", .help = "Whether to go as near as possible to a goal that is out of reach"},
    {"max_cost", A_LIMIT(style.method.max_cost, USE_GOALS | USE_FLOOD | USE_CHECK),
        .help = "The most that a path may cost"},
    {"max_expanded", OPTION_WHOLE, AT(style.method.max_expanded), USE_GOALS | USE_FLOOD, "a whole number of at least 1", 1, .most = INFINITY,
        .help = "How many expansions a search may make; left out, only astar_search has a limit, of a million"},
    {"algorithm", OPTION_CHOICE, AT(style.method.algorithm), USE_GOALS, "\"auto\", \"astar\", \"dijkstra\" or \"random\"", .choices = algorithm_names,
        .usual = "\"auto\"", .help = "The method of search"},
    {"weight", A_FACTOR(style.method.weight, USE_GOALS),
        .usual = "1", .help = "The factor on the heuristic"},
    {"landmarks", OPTION_WHOLE, AT(style.landmarks), USE_ROUTES, "a whole number from 0 to 64", .most = MOST_LANDMARKS,
        .usual = "0", .help = "How many landmarks to keep with the map"},

    {"nodes", OPTION_TEXT, AT(nodes), USE_GRAPH, .expects = "a table's name",
        .help = "The nodes' positions, which guide the search"},
    {"estimate", OPTION_TEXT, AT(estimate), USE_SEARCH, .expects = "a query",
        .help = "The cost that remains from a state"},
    {"goal_sql", OPTION_TEXT, AT(goal_sql), USE_SEARCH, .expects = "a query",
        .help = "The test for a goal"},
    {"stats", A_BOOLEAN(stats, USE_GRAPH | USE_SEARCH),
        .usual = "false", .help = "Whether to fill the hidden column stats"},

    {"format", OPTION_CHOICE, AT(format), USE_DRAW, "\"text\" or \"svg\"", .choices = format_names,
        .usual = "\"text\"", .help = "The kind of picture"},
    {"explored", A_BOOLEAN(explored, USE_DRAW),
        .usual = "false", .help = "Whether to mark the cells that the search expanded"},
    {"animate", A_BOOLEAN(animate, USE_DRAW),
        .usual = "false", .help = "Whether an SVG replays the search"},
};
/* clang-format on */

OptionTable options_table(void) {
    return (OptionTable){option_rows, COUNT_OF(option_rows)};
}

const char *options_facing_name(int heading) {
    return facing_names[heading];
}

bool options_has(const Options *options, const char *name) {
    for (uint64_t left = options->given; left; left &= left - 1) {
        if (strcmp(option_rows[__builtin_ctzll(left)].name, name) == 0) return true;
    }
    return false;
}

/* Fails if the option is given where it has no meaning. */
static void options_need(Job *job, const Options *options, const char *name, bool met,
                         const char *condition) {
    if (!met && options_has(options, name))
        job_record(job, SQLITE_ERROR, "option \"%s\" %s; remove it, or change the other", name,
                   condition);
}

static bool options_read_wrap(Job *job, Options *options) {
    Rules *rules = &options->style.rules;
    JSON_EACH (pair, options->wrap) {
        const char *key = pair->key.bytes;
        bool is_x = !strcmp(key, "x") || !strcmp(key, "col") || !strcmp(key, "column");
        int64_t *period = is_x ? &rules->wrap.x : &rules->wrap.y;
        if ((!is_x && strcmp(key, "y") != 0 && strcmp(key, "row") != 0) || *period != 0 ||
            pair->type != JSON_NUMBER || !pair->value.whole || pair->value.integer < 1) {
            return job_fail(job,
                            "option \"wrap\" must give x, y or both a whole number of at "
                            "least 1, as in {\"x\":360}, not \"%.60s\":%s",
                            key, json_shown(pair).text);
        }
        *period = pair->value.integer;
        options_need(job, options, "size", rules->size <= *period, "is larger than \"wrap\"");
    }
    bool shoved_rows = rules->moves == MOVES_HEX_ODD_R || rules->moves == MOVES_HEX_EVEN_R;
    options_need(job, options, "wrap",
                 rules->moves <= MOVES_HEX ||
                     (shoved_rows ? rules->wrap.y : rules->wrap.x) % 2 == 0,
                 "must be even across the staggered lines of these \"moves\", or they cannot meet");
    return job_ok(job);
}

static void options_settle_moving(Job *job, Options *options) {
    static const char *const height_names[] = {"climb", "descend", "max_climb", "max_descend"};
    Rules *rules = &options->style.rules;
    options_need(job, options, "diagonal", rules->moves == MOVES_8, "needs \"moves\":8");
    options_need(job, options, "cut_corners", rules->moves == MOVES_8, "needs \"moves\":8");
    for (size_t i = 0; i < COUNT_OF(height_names); i++) {
        rules->heights |= options_has(options, height_names[i]);
        options_need(job, options, height_names[i], rules->size == 1, "cannot go with \"size\"");
    }
    options_need(job, options, "links", rules->size == 1, "cannot go with \"size\"");
    options_need(job, options, "size", rules->size == 1 || !rules_hex(rules),
                 "cannot go with hex \"moves\"");

    rules->turns = options_has(options, "turn_cost");
    const int facings[] = {rules->facing, rules->goal_facing};
    for (size_t i = 0; i < COUNT_OF(facings); i++) {
        if (facings[i] == NO_HEADING) continue;
        const char *name = i ? "goal_facing" : "facing";
        options_need(job, options, name, rules->turns, "needs \"turn_cost\"");
        options_need(job, options, name, rules_headings(rules) >> facings[i] & 1,
                     "is not a direction that these \"moves\" take");
    }
    if (options->wrap) options_read_wrap(job, options);
}

static void options_settle_searching(Job *job, const Options *options) {
    static const char *const guides[] = {"weight", "landmarks", "nodes", "estimate"};
    for (size_t i = 0; i < COUNT_OF(guides); i++) {
        options_need(job, options, guides[i], options->style.method.algorithm <= ALGORITHM_ASTAR,
                     "needs an \"algorithm\" with a heuristic, \"auto\" or \"astar\"");
    }
}

static void options_clear(void *object) {
    Options *options = object;
    reading_free(&options->reading);
    shared_drop(options->avoid_points[0]);
    shared_drop(options->avoid_points[1]);
    json_free(options->json);
}

Options *options_parse(Job *job, const Value *text, unsigned use) {
    Options *options = shared_new(job, sizeof *options, options_clear);
    if (!options) return NULL;
    options->style = (Style){.rules = {.diagonal = sqrt(2),
                                       .size = 1,
                                       .max_climb = INFINITY,
                                       .max_descend = INFINITY,
                                       .facing = NO_HEADING,
                                       .goal_facing = NO_HEADING},
                             .method = PLAIN_METHOD,
                             .strict = true};
    if (text->type != SQLITE_NULL) options->json = json_parse(job, text, "the options");
    if (options->json && option_check_names(job, options_table(), options->json, use) &&
        option_read_all(job, options_table(), options->json, options, &options->given)) {
        options_settle_moving(job, options);
        options_settle_searching(job, options);
    }
    options->reading.keeps_views = options->cache;
    options->reading.keeps_tables = options->cache || !options_has(options, "cache");
    options->reading.heights = options->style.rules.heights;
    if (job_ok(job)) reading_prepare(job, &options->reading);
    options_need(job, options, "size", options->style.rules.size == 1 || !options->reading.heights,
                 "cannot go with a \"height\" in \"columns\"");
    return shared_finish(job, options);
}

static unsigned roles_of_use(const Options *options, unsigned use) {
    unsigned axes = 1U << ROLE_X | 1U << ROLE_Y | 1U << ROLE_ROW | 1U << ROLE_COL;
    unsigned edges =
        1U << ROLE_SOURCE | 1U << ROLE_TARGET | 1U << ROLE_COST | 1U << ROLE_REVERSE_COST;
    if (use != USE_GRAPH) return axes | 1U << ROLE_COST | 1U << ROLE_HEIGHT;
    return options->nodes ? edges | 1U << ROLE_ID | 1U << ROLE_X | 1U << ROLE_Y : edges;
}

bool options_check(Job *job, Options *options, unsigned use, const char *function) {
    if (options->checked_uses & use) return true;
    if (!option_check_use(job, options_table(), options->given, use, function) ||
        !reading_check_roles(job, &options->reading, roles_of_use(options, use), function))
        return false;
    if (use == USE_GRAPH) options_need(job, options, "weight", options->nodes, "needs \"nodes\"");
    if (use == USE_SEARCH)
        options_need(job, options, "weight", options->estimate, "needs \"estimate\"");
    if (job_ok(job)) options->checked_uses |= use;
    return job_ok(job);
}
