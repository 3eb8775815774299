/* Reading the options argument: the values that are arrays or objects, which options go together,
 * and which suit a function. */
#include "api/options/options.h"

/* Far beyond any unit, and such that squares and their quotients stay finite. */
#define MIN_CELL_SIZE 1e-50
#define MAX_CELL_SIZE 1e50
#define MAX_SLOPE_FACTOR 1e50
/* A cell of fewer degrees would be smaller than MIN_CELL_SIZE near a pole. */
#define MIN_DEGREES 1e-40

enum { LONGEST_MOVER = 64 };

static bool movement_read_size(Job *job, const Json *given, Rules *rules) {
    const Json *width = json_of_axis(given, 0), *height = json_of_axis(given, 1);
    const Json *suspect = json_is_integer(width, 1, LONGEST_MOVER) ? height : width;
    rules_set_footprint(rules, width->value.integer, height->value.integer);
    return json_is_integer(suspect, 1, LONGEST_MOVER) ||
           job_fail(job,
                    "option \"size\" must be a whole number from 1 to 64, or two as [width, "
                    "height], not %s",
                    json_shown(suspect).text);
}

static bool movement_read_wrap(Job *job, const Json *given, Rules *rules) {
    JSON_EACH (pair, given) {
        const char *key = pair->key.bytes;
        int axis = axis_named(key);
        int64_t *period = axis == 0 ? &rules->wrap.x : &rules->wrap.y;
        if (axis > 1 || *period != 0 || !json_is_integer(pair, 1, INFINITY)) {
            return job_fail(job,
                            "option \"wrap\" must give x, y or both a whole number of at "
                            "least 1, as in {\"x\":360}, not \"%.60s\":%s",
                            key, json_shown(pair).text);
        }
        *period = pair->value.integer;
    }
    return true;
}

static bool degrees_fit_earth(Degrees degrees) {
    return degrees.dx >= MIN_DEGREES && degrees.dx <= 360 && fabs(degrees.dy) >= MIN_DEGREES;
}

static bool movement_read_degrees(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    const Json *given = options->cell_size;
    if (given->type == JSON_TEXT && !json_is_word(given, "degrees")) {
        return job_fail(job,
                        "option \"cell_size\" must be a number, [width, height] or a size in "
                        "degrees, not the text \"%.300s\"",
                        given->value.bytes);
    }
    options_need(job, options, "cell_size", !rules_hex(rules) && !rules_leave_floor(rules),
                 "in degrees needs \"moves\":4, 8, 16 or \"any\"");
    options_need(job, options, "cell_size", rules->wrap.y == 0,
                 "in degrees cannot go with a \"wrap\" of y");
    if (options->reading.spacing) {
        return given->type == JSON_TEXT ||
               job_fail(job, "under \"spacing\" the coordinates give the latitudes; pass "
                             "\"cell_size\":\"degrees\"");
    }
    const Json *sizes = json_member(given, "degrees"), *latitude = json_member(given, "latitude");
    const Json *dx = json_of_axis(sizes, 0), *dy = json_of_axis(sizes, 1);
    if (given->count == 2 && json_is_number(dx, -360, 360) && json_is_number(dy, -180, 180) &&
        json_is_number(latitude, -1e15, 1e15)) {
        /* Adding 0 turns -0 into 0, since rules are compared by their bytes. */
        Degrees degrees = {fabs(dx->value.real), dy->value.real, latitude->value.real + 0.0};
        rules_set_degrees(rules, degrees, 0);
    }
    return degrees_fit_earth(rules->degrees) ||
           job_fail(job, "option \"cell_size\" in degrees must be like "
                         "{\"degrees\":[0.01,0.01],\"latitude\":60}, with the latitude of row "
                         "0; or \"degrees\" beside \"spacing\"");
}

bool options_place_on_earth(Job *job, const Options *options, const Lattice *lattice, Box box,
                            Rules *rules) {
    if (options->cell_size->type == JSON_NUMBER || options->cell_size->type == JSON_ARRAY)
        return true;
    Degrees degrees = rules->degrees;
    const char *remedy = "\"latitude\" is that of row 0, and each further row lies south of it";
    if (options->reading.spacing) {
        /* The lattice's rows are numbered from the equator, and rise northwards. */
        const LatticeAxis *y = &lattice->axes[1];
        degrees = (Degrees){lattice->axes[0].spacing, -y->spacing,
                            (y->least_phase + y->most_phase) / 2 * y->spacing};
        box = (Box){{0, y->low, 0}, {0, y->high, 0}};
        rules_set_degrees(rules, degrees, (double)(-y->low > y->high ? y->low : y->high));
        remedy = "x must be the longitude and y the latitude";
    }
    for (int end = 0; end < 2 && !box_is_empty(box); end++) {
        double latitude = degrees.latitude - (double)(end ? box.high : box.low).y * degrees.dy;
        if (fabs(latitude) <= 90 + fabs(degrees.dy) / 100 && degrees_fit_earth(degrees)) continue;
        return job_fail(job,
                        "by option \"cell_size\" the map has cells of %.6g by %.6g degrees at "
                        "latitude %.6g, which the Earth has not; %s",
                        degrees.dx, fabs(degrees.dy), latitude, remedy);
    }
    return true;
}

static bool movement_read_cell_size(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    const Json *given = options->cell_size;
    if (given->type == JSON_OBJECT || given->type == JSON_TEXT)
        return movement_read_degrees(job, options);
    bool listed = given->type == JSON_ARRAY;
    size_t count = rules_leave_floor(rules) ? 3 : 2;
    if (listed && (rules_hex(rules) || given->count != count)) {
        const char *list = count == 3 ? "or [width, height, storey]" : "or [width, height]";
        return job_fail(job, "with these \"moves\", option \"cell_size\" must be one number, %s",
                        rules_hex(rules) ? "the length of every step" : list);
    }
    for (size_t axis = 0; axis < (listed ? count : COUNT_OF(rules->cell_size)); axis++) {
        const Json *size = listed ? given + 1 + axis : given;
        rules->cell_size[axis] = size->value.real;
        if (json_is_number(size, MIN_CELL_SIZE, MAX_CELL_SIZE)) continue;
        return job_fail(job, "option \"cell_size\" must hold numbers from 1e-50 to 1e50, not %s",
                        json_shown(size).text);
    }
    return true;
}

static bool movement_add_knot(Job *job, SlopeCurve *curve, const Json *pair) {
    size_t count = curve->knots.count;
    if (pair->type != JSON_ARRAY || pair->span != 3 || pair[1].type != JSON_NUMBER ||
        !isfinite(pair[1].value.real) || !json_is_number(&pair[2], 0, MAX_SLOPE_FACTOR)) {
        return job_fail(job,
                        "item %d of the option \"slope_cost\" must be a slope and a factor from "
                        "0 to 1e50, like [0.5,2]",
                        (int)count + 1);
    }
    SlopePoint knot = {pair[1].value.real, pair[2].value.real};
    if (count == 0 || knot.slope > VEC_LAST(&curve->knots).slope)
        return VEC_PUSH(job, &curve->knots, knot);
    return job_fail(job,
                    "option \"slope_cost\" has the slope %.15g after %.15g; list each slope once, "
                    "in rising order",
                    knot.slope, VEC_LAST(&curve->knots).slope);
}

static bool movement_read_slopes(Job *job, const Json *given, Rules *rules) {
    rules->tobler = json_is_word(given, "tobler");
    if (rules->tobler) return true;
    if (given->count == 0) {
        return job_fail(job,
                        "option \"slope_cost\" must be \"tobler\", or an array of slopes and "
                        "factors like [[-1,2],[0,1],[1,5]], not %s",
                        given->type == JSON_ARRAY ? "an empty array" : json_shown(given).text);
    }
    rules->slopes = curve_new(job);
    JSON_EACH (pair, given) {
        if (!rules->slopes || !movement_add_knot(job, rules->slopes, pair)) return false;
    }
    return true;
}

/* Refuses the options that exclude each other, or that need another. */
static void options_check_conflicts(Job *job, const Options *options) {
    const Rules *rules = &options->query.rules;
    int moves = rules->moves;
    bool any = moves == MOVES_ANY, small = rules->size == 1;
    Point wrap = rules->wrap, footprint = rules_footprint(rules);
    bool wrap_holds_mover =
        (!wrap.x || footprint.x <= wrap.x) && (!wrap.y || footprint.y <= wrap.y);
    bool lines_meet = moves <= MOVES_HEX || (rules_offset_rows(rules) ? wrap.y : wrap.x) % 2 == 0;
    bool has_heuristic = options->query.method.algorithm <= ALGORITHM_ASTAR;
    const char *needs_heuristic = "needs an \"algorithm\" with a heuristic, \"auto\" or \"astar\"";
    const struct {
        const char *name;
        bool met;
        const char *condition;
    } needs[] = {
        {"diagonal", moves == MOVES_8, "needs \"moves\":8"},
        {"diagonal", !options->cell_size, "cannot go with \"cell_size\""},
        {"cut_corners", moves != MOVES_26 || rules->cut_corners != 1,
         "must be 0 or 2 with \"moves\":26"},
        {"step_cost", rules->step_cost == PAY_MEAN || (moves != MOVES_16 && !any),
         "can only be \"mean\" with these \"moves\""},
        {"turn_cost", moves != MOVES_26 && !any, "cannot go with \"moves\":26 or \"any\""},
        {"wrap", !any, "cannot go with \"moves\":\"any\""},
        {"size", small || !rules_hex(rules), "cannot go with hex or staggered \"moves\""},
        {"links", small, "cannot go with \"size\""},
        {"crossings", small, "cannot go with \"size\""},
        {"keys", options->doors.json, "needs \"doors\""},
        {"holding", options->doors.json, "needs \"doors\""},
        {"keys", !options->query.reverse, "cannot go with \"reverse\""},
        {"size", wrap_holds_mover, "is larger than \"wrap\""},
        {"wrap", lines_meet,
         "must be even across the staggered lines of these \"moves\", or they cannot meet"},
        {"weight", has_heuristic, needs_heuristic},
        {"landmarks", has_heuristic, needs_heuristic},
        {"nodes", has_heuristic, needs_heuristic},
        {"estimate", has_heuristic, needs_heuristic},
    };
    for (size_t i = 0; i < COUNT_OF(needs); i++)
        options_need(job, options, needs[i].name, needs[i].met, needs[i].condition);
}

static void movement_check_facing(Job *job, const Options *options, const char *name, int facing) {
    if (facing == NO_HEADING || !job_ok(job)) return;
    Moves moves;
    moves_init(&moves, &options->query.rules);
    options_need(job, options, name, options_has(options, "turn_cost"), "needs \"turn_cost\"");
    options_need(job, options, name, moves.headings >> facing & 1,
                 "is not a direction that these \"moves\" take");
}

static void movement_read(Job *job, Options *options) {
    static const char *const slopes[] = {"climb", "descend", "max_climb", "max_descend",
                                         "slope_cost"};
    Rules *rules = &options->query.rules;
    if (options->size) movement_read_size(job, options->size, rules);
    movement_read_wrap(job, options->wrap, rules);
    if (rules_leave_floor(rules) && options->reading.kind == KIND_PLANE) {
        job_fail(job,
                 "\"moves\":%d needs floors; call the twin of this function that begins with "
                 "astar3d, or choose other \"moves\"",
                 rules->moves == MOVES_6 ? 6 : 26);
    }
    options_check_conflicts(job, options);
    if (rules->moves == MOVES_16 || rules->moves == MOVES_ANY) rules->step_cost = PAY_MEAN;
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        rules->heights |= options_has(options, slopes[i]);
        options_need(job, options, slopes[i], rules->size == 1, "cannot go with \"size\"");
        options_need(job, options, slopes[i], rules->moves != MOVES_ANY,
                     "cannot go with \"moves\":\"any\"");
    }
    Turning *turning = &options->query.turning;
    turning->priced = turning->cost > 0;
    movement_check_facing(job, options, "facing", turning->facing);
    movement_check_facing(job, options, "goal_facing", turning->goal_facing);
    if (options->cell_size) movement_read_cell_size(job, options);
    if (options->slope_cost) movement_read_slopes(job, options->slope_cost, rules);
    options_need(job, options, "moves", rules->moves != MOVES_ANY || traits_of(rules).has_lines,
                 "cannot be \"any\" with these other options");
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
        movement_read(job, options);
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
