#include "store/table/read_options.h"

#include "store/coords/lattice.h"

static const char *const role_names[ROLES] = {"x",    "y",      "z",      "row",    "col",
                                              "cost", "height", "source", "target", "reverse_cost",
                                              "edge", "id"};

/* ROLES if there is none. */
static Role role_named(const char *name) {
    Role role = 0;
    while (role < ROLES && strcmp(role_names[role], name) != 0)
        role++;
    return strcmp(name, "column") == 0 ? ROLE_COL : role;
}

int axis_named(const char *name) {
    Role role = role_named(name);
    if (role == ROLE_ROW || role == ROLE_COL) return role == ROLE_ROW;
    return role <= ROLE_Z ? (int)role : MAX_AXES;
}

/* Whether "columns" has the role's key. */
static bool read_options_gives(const ReadOptions *reading, Role role) {
    return reading->names[role] || (role == ROLE_COST && reading->every_cost) ||
           (role == ROLE_REVERSE_COST && reading->every_reverse_cost);
}

static bool read_options_name_column(Job *job, ReadOptions *reading, const Json *pair) {
    Role role = role_named(pair->key.bytes);
    const char *key = role < ROLES ? role_names[role] : pair->key.bytes;
    if (role == ROLES) {
        return job_fail(job,
                        "option \"columns\" has the unknown key \"%.60s\"; a grid has x and y, or "
                        "row and col, and z, cost and height; a graph has source, target, cost, "
                        "reverse_cost and edge",
                        key);
    }
    if (read_options_gives(reading, role))
        return job_fail(job, "option \"columns\" gives \"%s\" twice; keep one", key);
    bool is_cost = role == ROLE_COST || role == ROLE_REVERSE_COST;
    bool is_price = json_is_number(pair, 0, INFINITY);
    if (pair->type == JSON_TEXT) reading->names[role] = pair->value.bytes;
    if (role == ROLE_COST && is_price) reading->every_cost = pair;
    if (role == ROLE_REVERSE_COST && (is_price || pair->type == JSON_NULL))
        reading->every_reverse_cost = pair;
    if (read_options_gives(reading, role)) return true;
    return job_fail(job, "in option \"columns\", \"%s\" must be the name of a column%s, not %s",
                    key, is_cost ? ", or a number that is not negative" : "",
                    json_shown(pair).text);
}

static void read_options_name_columns(Job *job, ReadOptions *reading) {
    JSON_EACH (pair, reading->columns)
        read_options_name_column(job, reading, pair);
    const char *const *names = reading->names;
    if ((names[ROLE_X] || names[ROLE_Y]) && (names[ROLE_ROW] || names[ROLE_COL]))
        job_fail(job, "option \"columns\" mixes x and y with row and col; use one pair");
    if (reading->every_cost && (reading->costs || reading->walls)) {
        job_fail(job,
                 "option \"%s\" needs a cost column, but \"columns\" gives every row "
                 "one cost; name the column there",
                 reading->costs ? "costs" : "walls");
    }
    reading->heights |= names[ROLE_HEIGHT] != NULL;
}

static bool read_options_read_spacing(Job *job, ReadOptions *reading) {
    if (reading->spacing->type == JSON_ARRAY && reading->spacing->count != KIND_PLANE)
        return job_fail(job, "option \"spacing\" must be one number, or two as [dx, dy]");
    for (int axis = 0; axis < KIND_PLANE; axis++) {
        const Json *spacing = json_of_axis(reading->spacing, axis);
        reading->spacings[axis] = spacing->value.real;
        if (json_is_number(spacing, DBL_TRUE_MIN, DBL_MAX)) continue;
        return job_fail(job, "option \"spacing\" must hold numbers above 0, not %s",
                        json_shown(spacing).text);
    }
    return true;
}

static bool format_read_size(BlockFormat *format, const Json *size) {
    bool listed = size->type == JSON_ARRAY;
    if (listed && (size->count < 2 || size->count > 3)) return false;
    format->rank = listed ? (int)size->count : 2;
    format->size.z = 1;
    for (int axis = 0; axis < format->rank; axis++) {
        const Json *length = listed ? size + 1 + axis : size;
        if (!json_is_integer(length, 1, INT32_MAX)) return false;
        *point_axis(&format->size, axis) = length->value.integer;
    }
    return true;
}

static bool format_read_key(Job *job, BlockFormat *format, const Json *pair) {
    const char *key = pair->key.bytes;
    const char *expects;
    if (strcmp(key, "size") == 0) {
        if (format_read_size(format, pair)) return true;
        expects = "a whole number of at least 1, or [width, height], or [width, height, depth]";
    } else if (strcmp(key, "type") == 0) {
        format->raw = pair->type == JSON_TEXT &&
                      npy_type_named(pair->value.bytes, pair->value.size, &format->type);
        if (format->raw) return true;
        expects = "\"u1\", \"i1\", \"u2\", \"i2\", \"u4\", \"i4\", \"f4\" or \"f8\", with \">\" "
                  "first for big-endian";
    } else if (strcmp(key, "skip") == 0) {
        format->skip = (size_t)pair->value.integer;
        if (json_is_integer(pair, 0, INT32_MAX)) return true;
        expects = "a number of bytes";
    } else if (strcmp(key, "transposed") == 0) {
        format->transposed = pair->value.integer == 1;
        if (json_is_flag(pair)) return true;
        expects = "true or false";
    } else {
        return job_fail(job,
                        "option \"blocks\" has the unknown key \"%.60s\"; it takes \"size\", "
                        "\"type\", \"skip\" and \"transposed\"",
                        key);
    }
    return job_fail(job, "in option \"blocks\", \"%s\" must be %s, not %s", key, expects,
                    json_shown(pair).text);
}

static bool read_options_read_blocks(Job *job, ReadOptions *reading) {
    BlockFormat *format = &reading->format;
    if (reading->blocks->type != JSON_OBJECT && !json_is_flag(reading->blocks)) {
        return job_fail(job,
                        "option \"blocks\" must be true, or an object like {\"size\":32}, not %s",
                        json_shown(reading->blocks).text);
    }
    JSON_EACH (pair, reading->blocks) {
        if (pair->type != JSON_NULL && !format_read_key(job, format, pair)) return false;
    }
    if (format->raw && !format->rank)
        return job_fail(job, "in option \"blocks\", \"type\" needs \"size\"; add it");
    if (format->skip && !format->raw)
        return job_fail(job, "in option \"blocks\", \"skip\" needs \"type\"; add it");
    if (format->size.z > 1 && reading->kind != KIND_FLOORS)
        return job_fail(job,
                        "in option \"blocks\", \"size\" has a depth; call the twin that begins "
                        "with astar3d");
    return !reading->spacing ||
           job_fail(job, "option \"spacing\" does not go with \"blocks\", whose cells are counted; "
                         "for real lengths use \"cell_size\"");
}

/* False if it is no range. */
static bool window_read_range(ReadOptions *reading, int axis, const Json *range) {
    if (range->type != JSON_ARRAY || range->count != 2 || range[1].type != JSON_NUMBER ||
        range[2].type != JSON_NUMBER)
        return false;
    const Value *low = &range[1].value;
    const Value *high = &range[2].value;
    if (reading->spacing && axis < KIND_PLANE) {
        double spacing = reading->spacings[axis];
        reading->span[axis][0] = low->real;
        reading->span[axis][1] = high->real;
        return lattice_takes(spacing, low) && lattice_takes(spacing, high) &&
               low->real <= high->real;
    }
    *point_axis(&reading->bounds.low, axis) = low->integer;
    *point_axis(&reading->bounds.high, axis) = high->integer;
    return low->is_integer && high->is_integer && low->integer <= high->integer;
}

static bool read_options_read_window(Job *job, ReadOptions *reading) {
    JSON_EACH (range, reading->window) {
        const char *key = range->key.bytes;
        int axis = axis_named(key);
        if (axis >= (int)reading->kind || reading->window_axes >> axis & 1) {
            return job_fail(job,
                            "option \"window\" cannot have the key \"%.60s\" here; give it x and "
                            "y, or row and col, once each, and in a call on floors z",
                            key);
        }
        reading->window_axes |= 1U << axis;
        if (window_read_range(reading, axis, range)) continue;
        return job_fail(job,
                        "in option \"window\", \"%s\" must be the least and the greatest "
                        "coordinate, like [10,49]",
                        key);
    }
    return true;
}

static void read_options_check_missing(Job *job, const ReadOptions *reading) {
    double cost = reading->missing->value.real;
    const char *fault = NULL;
    if (reading->wrap)
        fault = "cannot go with both \"spacing\" and \"wrap\"; remove one of the three";
    if (reading->heights)
        fault = "cannot go with heights, which a missing cell has none of; remove it";
    if (cost < reading->least)
        fault = cost < 0 ? "must be a number that is not negative"
                         : "is below \"min_cost\"; lower that";
    if (fault) job_fail(job, "option \"missing\" %s", fault);
}

static bool read_options_check_scalars(Job *job, const Json *object, const char *option) {
    JSON_EACH (item, object) {
        if (json_is_scalar(item)) continue;
        return job_fail(job, "option \"%s\" must hold single values, not %s", option,
                        json_shown(item).text);
    }
    return true;
}

/* A table of costs is left for side_costs to read. */
static void read_options_read_costs(Job *job, ReadOptions *reading) {
    /* json_object() quotes JSON that comes from a column or a parameter, so it arrives as text. */
    if (json_text_begins(&reading->costs->value, '{')) {
        reading->costs = reading->unquoted_costs =
            json_parse(job, &reading->costs->value, "the option \"costs\"");
    }
    if (!reading->costs || reading->costs->type != JSON_OBJECT) return;
    /* {"table":2} is the price of a value called "table". */
    const Json *name = json_member(reading->costs, "table");
    if (name && name->type == JSON_TEXT && !name->value.numeric && !value_is_blank(&name->value))
        return;
    if (read_options_check_scalars(job, reading->costs, "costs"))
        reading->cost_list = costs_of_object(job, reading->costs);
}

static char *read_options_key(Job *job, const ReadOptions *reading) {
    const struct {
        const char *name;
        const Json *json;
    } parts[] = {{"columns", reading->columns},   {"where", reading->where},
                 {"costs", reading->costs},       {"walls", reading->walls},
                 {"min_cost", reading->min_cost}, {"spacing", reading->spacing},
                 {"wrap", reading->wrap},         {"window", reading->window},
                 {"missing", reading->missing},   {"blocks", reading->blocks},
                 {"directed", reading->directed}};
    sqlite3_str *key = sqlite3_str_new(NULL);
    sqlite3_str_appendall(key, "{");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].json) continue;
        sqlite3_str_appendf(key, "%s\"%s\":", sqlite3_str_length(key) > 1 ? "," : "",
                            parts[i].name);
        json_write(key, parts[i].json);
    }
    sqlite3_str_appendall(key, "}");
    return sql_finish(job, key);
}

bool read_options_prepare(Job *job, ReadOptions *reading) {
    reading->bounds = EVERYWHERE;
    if (reading->kind != KIND_FLOORS) reading->bounds.low.z = reading->bounds.high.z = 0;
    reading->span[0][0] = reading->span[1][0] = -INFINITY;
    reading->span[0][1] = reading->span[1][1] = INFINITY;
    if (json_is_flag(reading->blocks) && !reading->blocks->value.integer) reading->blocks = NULL;

    read_options_name_columns(job, reading);
    if (reading->spacing) read_options_read_spacing(job, reading);
    if (reading->blocks) read_options_read_blocks(job, reading);
    read_options_read_window(job, reading);
    if (reading->missing) read_options_check_missing(job, reading);
    read_options_check_scalars(job, reading->where, "where");
    if (reading->walls) reading->wall_list = costs_of_walls(job, reading->walls);
    if (reading->costs) read_options_read_costs(job, reading);
    reading->key = read_options_key(job, reading);
    if (reading->key) reading->key_hash = hash_bytes(0, reading->key, strlen(reading->key));
    return job_ok(job);
}

void read_options_free(ReadOptions *reading) {
    shared_drop(reading->cost_list);
    shared_drop(reading->wall_list);
    mem_free(reading->unquoted_costs);
    mem_free(reading->key);
}

bool read_options_check_roles(Job *job, const ReadOptions *reading, bool with_nodes,
                              const char *function) {
    for (Role role = 0; reading->columns && role < ROLES; role++) {
        bool of_cells = role <= ROLE_HEIGHT && (role != ROLE_Z || reading->kind == KIND_FLOORS);
        bool of_nodes = role == ROLE_ID || role == ROLE_X || role == ROLE_Y;
        bool of_edges = role == ROLE_COST || (role >= ROLE_SOURCE && role <= ROLE_EDGE);
        bool applies =
            reading->kind == KIND_GRAPH ? of_edges || (with_nodes && of_nodes) : of_cells;
        if (applies || !read_options_gives(reading, role)) continue;
        return job_fail(job, "in option \"columns\", \"%s\" does not apply to %s here; remove it",
                        role_names[role], function);
    }
    return true;
}

const Column *read_options_column(Job *job, const ReadOptions *reading, const Source *source,
                                  Role role, bool required) {
    const char *given = reading->names[role];
    const char *name = given ? given : role_names[role];
    const Column *column = source_column(source, name);
    if (!column && !given && role == ROLE_COL) column = source_column(source, "column");
    if (column || !(required || given)) return column;
    AUTO_FREE char *remedy = sql_format(
        job,
        "Name the right one with the option \"columns\", as in {\"columns\":{\"%s\":\"name\"}}%s",
        role_names[role], role == ROLE_COST ? ", or give a number for every row" : "");
    source_lacks(job, source, name, remedy);
    return NULL;
}

Axes axes_of_cells(Kind kind, bool by_rows) {
    static const Column columns[] = {
        {.name = "x"}, {.name = "y"}, {.name = "z"}, {.name = "row"}, {.name = "col"}};
    return (Axes){&columns[by_rows ? ROLE_COL : ROLE_X], &columns[by_rows ? ROLE_ROW : ROLE_Y],
                  kind == KIND_FLOORS ? &columns[ROLE_Z] : NULL, by_rows};
}

bool read_options_axes(Job *job, const ReadOptions *reading, const Source *source, Axes *axes) {
    const char *const *names = reading->names;
    bool required = !reading->blocks;
    bool has_x = source_column(source, "x");
    bool has_y = source_column(source, "y");
    bool has_xy = required ? has_x && has_y : has_x || has_y;
    bool has_rows = source_column(source, "row") || (!required && source_column(source, "col"));
    bool by_rows = names[ROLE_ROW] || names[ROLE_COL] ||
                   (!names[ROLE_X] && !names[ROLE_Y] && !has_xy && has_rows);
    *axes = (Axes){.by_rows = by_rows};
    axes->x = read_options_column(job, reading, source, by_rows ? ROLE_COL : ROLE_X, required);
    axes->y = read_options_column(job, reading, source, by_rows ? ROLE_ROW : ROLE_Y, required);
    if (reading->kind == KIND_FLOORS)
        axes->z = read_options_column(job, reading, source, ROLE_Z, required);
    if (!job_ok(job)) return false;
    const Column *shared = axes->x && axes->x == axes->y ? axes->x : axes->z;
    if (!shared || (shared != axes->x && shared != axes->y)) return true;
    return job_fail(job, "option \"columns\" uses %s for both coordinates; name two columns",
                    shared->name);
}

const Column *read_options_spare_z(const ReadOptions *reading, const Source *source) {
    const Column *z = source_column(source, "z");
    for (Role role = 0; role < ROLES; role++) {
        if (reading->names[role] && source_column(source, reading->names[role]) == z) return NULL;
    }
    return z;
}
