/* The options of movement: those that are arrays or objects, and which go together. */
#include "api/options/movement.h"

#include <string.h>

/* Far beyond any unit, and such that squares and their quotients stay finite. */
#define MIN_CELL_SIZE 1e-50
#define MAX_CELL_SIZE 1e50
#define MAX_SLOPE_FACTOR 1e50

enum { LONGEST_MOVER = 64 };

static bool is_mover_side(const Json *json) {
    return json->type == JSON_NUMBER && json->value.is_integer && json->value.integer >= 1 &&
           json->value.integer <= LONGEST_MOVER;
}

static bool movement_read_size(Job *job, Options *options) {
    const Json *given = options->size;
    bool listed = given->type == JSON_ARRAY && given->span == 3;
    const Json *width = listed ? given + 1 : given;
    const Json *height = listed ? given + 2 : given;
    if (!is_mover_side(width) || !is_mover_side(height)) {
        return job_fail(job,
                        "option \"size\" must be a whole number from 1 to 64, or two as [width, "
                        "height], not %s",
                        json_shown(is_mover_side(width) ? height : width).text);
    }
    rules_set_footprint(&options->query.rules, width->value.integer, height->value.integer);
    return true;
}

static bool movement_read_wrap(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    Point footprint = rules_footprint(rules);
    JSON_EACH (pair, options->wrap) {
        const char *key = pair->key.bytes;
        bool is_x = !strcmp(key, "x") || !strcmp(key, "col") || !strcmp(key, "column");
        int64_t *period = is_x ? &rules->wrap.x : &rules->wrap.y;
        if ((!is_x && strcmp(key, "y") != 0 && strcmp(key, "row") != 0) || *period != 0 ||
            pair->type != JSON_NUMBER || !pair->value.is_integer || pair->value.integer < 1) {
            return job_fail(job,
                            "option \"wrap\" must give x, y or both a whole number of at "
                            "least 1, as in {\"x\":360}, not \"%.60s\":%s",
                            key, json_shown(pair).text);
        }
        *period = pair->value.integer;
        options_need(job, options, "size", point_along(&footprint, !is_x) <= *period,
                     "is larger than \"wrap\"");
    }
    options_need(job, options, "wrap",
                 rules->moves <= MOVES_HEX ||
                     (rules_offset_rows(rules) ? rules->wrap.y : rules->wrap.x) % 2 == 0,
                 "must be even across the staggered lines of these \"moves\", or they cannot meet");
    return job_ok(job);
}

/* Only so wide a cell is on the Earth, and only so fine a one has a size above MIN_CELL_SIZE. */
static bool is_angle(const Json *json, double most) {
    return json->type == JSON_NUMBER && fabs(json->value.real) >= 1e-40 &&
           fabs(json->value.real) <= most;
}

static bool movement_read_degrees(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    const Json *given = options->cell_size;
    if (given->type == JSON_TEXT && strcmp(given->value.bytes, "degrees") != 0) {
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
    const Json *sizes = NULL;
    const Json *latitude = NULL;
    JSON_EACH (pair, given) {
        if (strcmp(pair->key.bytes, "degrees") == 0) sizes = pair;
        if (strcmp(pair->key.bytes, "latitude") == 0) latitude = pair;
    }
    bool listed = sizes && sizes->type == JSON_ARRAY && sizes->span == 3;
    const Json *dx = listed ? sizes + 1 : sizes;
    const Json *dy = listed ? sizes + 2 : sizes;
    if (!sizes || !latitude || given->count != 2 || !is_angle(dx, 360) || !is_angle(dy, 180) ||
        latitude->type != JSON_NUMBER || fabs(latitude->value.real) > 1e15) {
        return job_fail(job, "option \"cell_size\" in degrees must be like "
                             "{\"degrees\":[0.01,0.01],\"latitude\":60}, with the latitude of row "
                             "0; or \"degrees\" beside \"spacing\"");
    }
    rules_set_degrees(
        rules, (Degrees){fabs(dx->value.real), dy->value.real, latitude->value.real + 0.0}, 0);
    return true;
}

/* Its rows are numbered from the equator, and rise northwards. */
static Degrees degrees_of_lattice(const Lattice *lattice) {
    const LatticeAxis *y = &lattice->axes[1];
    return (Degrees){lattice->axes[0].spacing, -y->spacing,
                     (y->least_phase + y->most_phase) / 2 * y->spacing};
}

bool options_place_on_earth(Job *job, const Options *options, const Lattice *lattice, Box box,
                            Rules *rules) {
    if (!options->cell_size || options->cell_size->type == JSON_NUMBER ||
        options->cell_size->type == JSON_ARRAY)
        return true;
    Degrees degrees = rules->degrees;
    if (options->reading.spacing) {
        const LatticeAxis *y = &lattice->axes[1];
        degrees = degrees_of_lattice(lattice);
        box = (Box){{0, y->low, 0}, {0, y->high, 0}};
        rules_set_degrees(rules, degrees, (double)(-y->low > y->high ? y->low : y->high));
    }
    for (int end = 0; end < 2 && !box_is_empty(box); end++) {
        double latitude = degrees.latitude - (double)(end ? box.high : box.low).y * degrees.dy;
        if (fabs(latitude) <= 90 + fabs(degrees.dy) / 100 && degrees.dx <= 360 &&
            degrees.dx >= 1e-40 && fabs(degrees.dy) >= 1e-40)
            continue;
        return job_fail(
            job,
            "by option \"cell_size\" the map has cells of %.6g by %.6g degrees at latitude %.6g, "
            "which the Earth has not; %s",
            degrees.dx, fabs(degrees.dy), latitude,
            options->reading.spacing
                ? "x must be the longitude and y the latitude"
                : "\"latitude\" is that of row 0, and each further row lies south of it");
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
        return job_fail(job, "with these \"moves\", option \"cell_size\" must be one number%s",
                        rules_hex(rules) ? ", the length of every step"
                        : count == 3     ? ", or [width, height, storey]"
                                         : ", or [width, height]");
    }
    for (size_t axis = 0; axis < (listed ? count : COUNT_OF(rules->cell_size)); axis++) {
        const Json *size = listed ? given + 1 + axis : given;
        rules->cell_size[axis] = size->value.real;
        if (size->type == JSON_NUMBER && size->value.real >= MIN_CELL_SIZE &&
            size->value.real <= MAX_CELL_SIZE)
            continue;
        return job_fail(job, "option \"cell_size\" must hold numbers from 1e-50 to 1e50, not %s",
                        json_shown(size).text);
    }
    return true;
}

static bool movement_add_knot(Job *job, SlopeCurve *curve, const Json *pair) {
    size_t count = curve->knots.count;
    if (pair->type != JSON_ARRAY || pair->span != 3 || pair[1].type != JSON_NUMBER ||
        pair[2].type != JSON_NUMBER || !isfinite(pair[1].value.real) ||
        pair[2].value.real > MAX_SLOPE_FACTOR || pair[2].value.real < 0) {
        return job_fail(job,
                        "item %d of the option \"slope_cost\" must be a slope and a factor from "
                        "0 to 1e50, like [0.5,2]",
                        (int)count + 1);
    }
    SlopePoint knot = {pair[1].value.real, pair[2].value.real};
    if (count == 0 || knot.slope > curve->knots.items[count - 1].slope)
        return VEC_PUSH(job, &curve->knots, knot);
    return job_fail(job,
                    "option \"slope_cost\" has the slope %.15g after %.15g; list each slope once, "
                    "in rising order",
                    knot.slope, curve->knots.items[count - 1].slope);
}

static void movement_read_slopes(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    const Json *given = options->slope_cost;
    rules->tobler = given->type == JSON_TEXT && strcmp(given->value.bytes, "tobler") == 0;
    if (rules->tobler) return;
    if (given->count == 0) {
        job_record(job, SQLITE_ERROR,
                   "option \"slope_cost\" must be \"tobler\", or an array of slopes and factors "
                   "like [[-1,2],[0,1],[1,5]], not %s",
                   given->type == JSON_ARRAY ? "an empty array" : json_shown(given).text);
        return;
    }
    rules->slopes = curve_new(job);
    JSON_EACH (pair, given) {
        if (!rules->slopes || !movement_add_knot(job, rules->slopes, pair)) return;
    }
}

static void movement_settle_moves(Job *job, Options *options) {
    Rules *rules = &options->query.rules;
    bool lines = rules->moves == MOVES_16 || rules->moves == MOVES_ANY;
    if (rules_leave_floor(rules) && options->reading.kind == KIND_PLANE) {
        job_record(job, SQLITE_ERROR,
                   "\"moves\":%d needs floors; call the twin of this function that begins with "
                   "astar3d, or choose other \"moves\"",
                   rules->moves == MOVES_6 ? 6 : 26);
    }
    options_need(job, options, "diagonal", rules->moves == MOVES_8, "needs \"moves\":8");
    options_need(job, options, "diagonal", !options->cell_size, "cannot go with \"cell_size\"");

    options_need(job, options, "cut_corners", rules->moves != MOVES_26 || rules->cut_corners != 1,
                 "must be 0 or 2 with \"moves\":26");
    options_need(job, options, "step_cost", rules->step_cost == PAY_MEAN || !lines,
                 "can only be \"mean\" with these \"moves\"");
    if (lines) rules->step_cost = PAY_MEAN;
    options_need(job, options, "turn_cost", rules->moves != MOVES_26 && rules->moves != MOVES_ANY,
                 "cannot go with \"moves\":26 or \"any\"");
    options_need(job, options, "wrap", rules->moves != MOVES_ANY,
                 "cannot go with \"moves\":\"any\"");
    options_need(job, options, "size", rules->size == 1 || !rules_hex(rules),
                 "cannot go with hex or staggered \"moves\"");
}

static void movement_settle_turning(Job *job, Options *options) {
    Turning *turning = &options->query.turning;
    turning->priced = turning->cost > 0;
    const int facings[] = {turning->facing, turning->goal_facing};
    for (size_t i = 0; i < COUNT_OF(facings) && job_ok(job); i++) {
        if (facings[i] == NO_HEADING) continue;
        const char *name = i ? "goal_facing" : "facing";
        Moves moves;
        moves_init(&moves, &options->query.rules);
        options_need(job, options, name, options_has(options, "turn_cost"), "needs \"turn_cost\"");
        options_need(job, options, name, moves.headings >> facings[i] & 1,
                     "is not a direction that these \"moves\" take");
    }
}

void options_check_moving(Job *job, const Options *options, Uses use) {
    int moves = options->query.rules.moves;
    options_need(job, options, "cut_corners",
                 moves == MOVES_8 || moves == MOVES_16 || moves == MOVES_ANY || moves == MOVES_26 ||
                     use & USE_VISIBLE,
                 "needs \"moves\":8, 16, 26 or \"any\"");
}

void options_settle_moving(Job *job, Options *options) {
    static const char *const slopes[] = {"climb", "descend", "max_climb", "max_descend",
                                         "slope_cost"};
    Rules *rules = &options->query.rules;
    if (options->size) movement_read_size(job, options);
    movement_settle_moves(job, options);
    for (size_t i = 0; i < COUNT_OF(slopes); i++) {
        rules->heights |= options_has(options, slopes[i]);
        options_need(job, options, slopes[i], rules->size == 1, "cannot go with \"size\"");
        options_need(job, options, slopes[i], rules->moves != MOVES_ANY,
                     "cannot go with \"moves\":\"any\"");
    }
    options_need(job, options, "links", rules->size == 1, "cannot go with \"size\"");
    options_need(job, options, "crossings", rules->size == 1, "cannot go with \"size\"");
    options_need(job, options, "keys", options->doors.json, "needs \"doors\"");
    options_need(job, options, "holding", options->doors.json, "needs \"doors\"");
    options_need(job, options, "keys", !options->query.reverse, "cannot go with \"reverse\"");
    movement_settle_turning(job, options);
    if (options->wrap) movement_read_wrap(job, options);
    if (options->cell_size) movement_read_cell_size(job, options);
    if (options->slope_cost) movement_read_slopes(job, options);
    options_need(job, options, "moves", rules->moves != MOVES_ANY || traits_of(rules).has_lines,
                 "cannot be \"any\" with these other options");
}
