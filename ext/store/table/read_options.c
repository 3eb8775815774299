#include "store/table/read_options.h"

#include "host/sql.h"
#include "store/table/where.h"

#include <math.h>
#include <string.h>

static const char *role_name(Role role) {
    static const char *const names[ROLES] = {"x",    "y",      "z",      "row",    "col",
                                             "cost", "height", "source", "target", "reverse_cost",
                                             "edge", "id"};
    return names[role];
}

static bool read_options_gives(const ReadOptions *reading, Role role) {
    return reading->names[role] || (role == ROLE_COST && reading->every_cost) ||
           (role == ROLE_REVERSE_COST && reading->every_reverse_cost);
}

static bool read_options_name_column(Job *job, ReadOptions *reading, const Json *pair) {
    const char *key = strcmp(pair->key.bytes, "column") == 0 ? "col" : pair->key.bytes;
    Role role = 0;
    while (role < ROLES && strcmp(role_name(role), key) != 0)
        role++;
    if (role == ROLES) {
        return job_fail(job,
                        "option \"columns\" has the unknown key \"%.60s\"; a grid has x and y, or "
                        "row and col, and z, cost and height; a graph has source, target, cost, "
                        "reverse_cost and edge",
                        key);
    }
    if (read_options_gives(reading, role))
        return job_fail(job, "option \"columns\" gives \"%s\" twice; keep one", key);
    if (pair->type == JSON_TEXT) {
        reading->names[role] = pair->value.bytes;
        return true;
    }
    bool is_cost = role == ROLE_COST || role == ROLE_REVERSE_COST;
    if ((is_cost && pair->type == JSON_NUMBER && pair->value.real >= 0) ||
        (role == ROLE_REVERSE_COST && pair->type == JSON_NULL)) {
        *(role == ROLE_COST ? &reading->every_cost : &reading->every_reverse_cost) = pair;
        return true;
    }
    return job_fail(job, "in option \"columns\", \"%s\" must be the name of a column%s, not %s",
                    key, is_cost ? ", or a number that is not negative" : "",
                    json_shown(pair).text);
}

static bool read_options_name_columns(Job *job, ReadOptions *reading) {
    JSON_EACH (pair, reading->columns) {
        if (!read_options_name_column(job, reading, pair)) return false;
    }
    const char *const *names = reading->names;
    if ((names[ROLE_X] || names[ROLE_Y]) && (names[ROLE_ROW] || names[ROLE_COL]))
        return job_fail(job, "option \"columns\" mixes x and y with row and col; use one pair");
    if (reading->every_cost && (reading->costs || reading->walls)) {
        return job_fail(job,
                        "option \"%s\" needs a cost column, but \"columns\" gives every row "
                        "one cost; name the column there",
                        reading->costs ? "costs" : "walls");
    }
    reading->heights |= names[ROLE_HEIGHT] != NULL;
    return true;
}

static bool read_options_check_scalars(Job *job, const Json *list, const char *option) {
    JSON_EACH (item, list) {
        if (item->type != JSON_ARRAY && item->type != JSON_OBJECT) continue;
        return job_fail(job, "option \"%s\" must hold single values, not %s", option,
                        json_shown(item).text);
    }
    return true;
}

static bool read_options_bound_walls(Job *job, Costs *walls, const Json *bounds) {
    double below = -INFINITY;
    double above = INFINITY;
    bool sound = bounds->type == JSON_OBJECT && bounds->count > 0;
    JSON_EACH (bound, bounds) {
        sound &= bound->type == JSON_NUMBER;
        if (sound && strcmp(bound->key.bytes, "below") == 0)
            below = fmax(below, bound->value.real);
        else if (sound && strcmp(bound->key.bytes, "above") == 0)
            above = fmin(above, bound->value.real);
        else
            sound = false;
    }
    if (!sound) {
        return job_fail(job, "option \"walls\" must hold single values, or bounds like "
                             "{\"below\":0} and {\"above\":250}");
    }
    if (below > above) {
        return job_fail(job, "in option \"walls\", \"below\" is greater than \"above\", so every "
                             "number would be a wall; for a band of walls, use a view");
    }
    walls->below = fmax(walls->below, below);
    walls->above = fmin(walls->above, above);
    return true;
}

static void read_options_list_walls(Job *job, ReadOptions *reading) {
    reading->wall_list = costs_new(job);
    JSON_EACH (wall, reading->walls) {
        if (!job_ok(job)) return;
        if (wall->type == JSON_ARRAY || wall->type == JSON_OBJECT)
            read_options_bound_walls(job, reading->wall_list, wall);
        else
            costs_add_wall(job, reading->wall_list, &wall->value);
    }
}

/* json_object() quotes JSON that comes from a column or a parameter, so it arrives as text. */
static void read_options_unquote_costs(Job *job, ReadOptions *reading) {
    Value text = value_trimmed(reading->costs->value);
    if (text.type != SQLITE_TEXT || text.size == 0 || text.bytes[0] != '{') return;
    reading->costs = reading->unquoted_costs =
        json_parse(job, &reading->costs->value, "the option \"costs\"");
}

static void read_options_list_costs(Job *job, ReadOptions *reading) {
    if (reading->costs) read_options_unquote_costs(job, reading);
    if (!reading->costs || reading->costs->type != JSON_OBJECT ||
        where_is_table_form(reading->costs) ||
        !read_options_check_scalars(job, reading->costs, "costs") ||
        !(reading->cost_list = costs_new(job)))
        return;
    JSON_EACH (pair, reading->costs) {
        Value cost = pair->value;
        /* As a number, false would make a wall free. */
        if (pair->type == JSON_BOOLEAN)
            cost = (Value){.type = SQLITE_TEXT,
                           .bytes = cost.integer ? "true" : "false",
                           .size = cost.integer ? 4 : 5};
        if (!costs_add(job, reading->cost_list, &pair->key, &cost, "option \"costs\"")) return;
    }
}

static void read_options_write_key(Job *job, ReadOptions *reading) {
    const struct {
        const char *name;
        const Json *json;
    } parts[] = {{"columns", reading->columns},   {"where", reading->where},
                 {"costs", reading->costs},       {"walls", reading->walls},
                 {"min_cost", reading->min_cost}, {"spacing", reading->spacing},
                 {"wrap", reading->wrap},         {"window", reading->window},
                 {"missing", reading->missing},   {"blocks", reading->blocks},
                 {"directed", reading->directed}};
    sqlite3_str *builder = sqlite3_str_new(NULL);
    sqlite3_str_appendall(builder, "{");
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!parts[i].json) continue;
        sqlite3_str_appendf(builder, "%s\"%s\":", sqlite3_str_length(builder) > 1 ? "," : "",
                            parts[i].name);
        json_write(builder, parts[i].json);
    }
    sqlite3_str_appendall(builder, "}");
    reading->key = sql_finish(job, builder);
    reading->key_size = reading->key ? strlen(reading->key) : 0;
    reading->key_hash = hash_bytes(0, reading->key, reading->key_size);
}

static bool read_options_read_spacing(Job *job, ReadOptions *reading) {
    const Json *given = reading->spacing;
    bool listed = given->type == JSON_ARRAY;
    if (listed && given->count != COUNT_OF(reading->spacings))
        return job_fail(job, "option \"spacing\" must be one number, or two as [dx, dy]");
    for (size_t axis = 0; axis < COUNT_OF(reading->spacings); axis++) {
        const Json *spacing = listed ? given + 1 + axis : given;
        reading->spacings[axis] = spacing->value.real;
        if (spacing->type == JSON_NUMBER && spacing->value.real > 0 &&
            isfinite(spacing->value.real))
            continue;
        return job_fail(job, "option \"spacing\" must hold numbers above 0, not %s",
                        json_shown(spacing).text);
    }
    return true;
}

bool read_options_prepare(Job *job, ReadOptions *reading) {
    const Json *least = reading->min_cost;
    if (least && !(least->value.real >= 0 && isfinite(least->value.real))) {
        return job_fail(job, "option \"min_cost\" must be a number that is not negative, not %s",
                        json_shown(least).text);
    }
    if (reading->columns) read_options_name_columns(job, reading);
    if (reading->spacing) read_options_read_spacing(job, reading);
    if (job_ok(job)) read_options_read_extent(job, reading);
    if (reading->where) read_options_check_scalars(job, reading->where, "where");
    if (reading->walls) read_options_list_walls(job, reading);
    read_options_list_costs(job, reading);
    read_options_write_key(job, reading);
    return job_ok(job);
}

void read_options_free(ReadOptions *reading) {
    shared_drop(reading->cost_list);
    shared_drop(reading->wall_list);
    json_free(reading->unquoted_costs);
    mem_free(reading->key);
}

bool read_options_check_roles(Job *job, const ReadOptions *reading, unsigned roles,
                              const char *function) {
    for (Role role = 0; reading->columns && role < ROLES; role++) {
        if (!read_options_gives(reading, role) || roles >> role & 1) continue;
        return job_fail(job, "in option \"columns\", \"%s\" does not apply to %s here; remove it",
                        role_name(role), function);
    }
    return true;
}

const Column *read_options_column(Job *job, const ReadOptions *reading, const Source *source,
                                  Role role, bool required) {
    const char *given = reading->names[role];
    const Column *column = source_column(source, given ? given : role_name(role));
    if (!column && !given && role == ROLE_COL) column = source_column(source, "column");
    if (column || !(required || given)) return column;

    char remedy[160];
    sqlite3_snprintf(sizeof remedy, remedy,
                     "Name the right one with the option \"columns\", as in "
                     "{\"columns\":{\"%s\":\"name\"}}%s",
                     role_name(role), role == ROLE_COST ? ", or give a number for every row" : "");
    source_lacks(job, source, given ? given : role_name(role), remedy);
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
    axes->by_rows = names[ROLE_ROW] || names[ROLE_COL] ||
                    (!names[ROLE_X] && !names[ROLE_Y] && !has_xy && has_rows);
    axes->x =
        read_options_column(job, reading, source, axes->by_rows ? ROLE_COL : ROLE_X, required);
    axes->y =
        read_options_column(job, reading, source, axes->by_rows ? ROLE_ROW : ROLE_Y, required);
    axes->z = reading->kind == KIND_FLOORS
                  ? read_options_column(job, reading, source, ROLE_Z, required)
                  : NULL;
    if (!job_ok(job)) return false;
    const Column *twice = axes->x && axes->x == axes->y ? axes->x : axes->z;
    return !twice || (twice != axes->x && twice != axes->y) ||
           job_fail(job, "option \"columns\" uses %s for both coordinates; name two columns",
                    twice->name);
}

const Column *read_options_spare_z(const ReadOptions *reading, const Source *source) {
    const Column *z = source_column(source, role_name(ROLE_Z));
    for (Role role = 0; role < ROLES; role++) {
        if (reading->names[role] && source_column(source, reading->names[role]) == z) return NULL;
    }
    return z;
}

/* The first that the table has of two names, of which the first may be NULL. */
static bool read_options_side_column(Job *job, const Source *source, const char *prefix,
                                     const char *const names[2], const Column **column) {
    *column = names[0] ? source_prefixed_column(job, source, prefix, names[0]) : NULL;
    if (!*column) *column = source_prefixed_column(job, source, prefix, names[1]);
    return *column != NULL;
}

static bool read_options_side_lacks(Job *job, const Source *source, const char *prefix,
                                    const char *name, const char *remedy) {
    char wanted[32];
    sqlite3_snprintf(sizeof wanted, wanted, "%s%s", prefix, name);
    return source_lacks(job, source, wanted, remedy);
}

static bool read_options_side_pair(Job *job, const char *const *names, const Source *source,
                                   const char *prefix, Axes *axes) {
    const char *const pairs[][2] = {
        {names[ROLE_X] ? names[ROLE_X] : "x", names[ROLE_Y] ? names[ROLE_Y] : "y"},
        {"x", "y"},
        {names[ROLE_COL] ? names[ROLE_COL] : "col", names[ROLE_ROW] ? names[ROLE_ROW] : "row"},
        {"col", "row"},
        {"column", "row"}};
    for (size_t i = 0; i < COUNT_OF(pairs) && job_ok(job); i++) {
        *axes = (Axes){source_prefixed_column(job, source, prefix, pairs[i][0]),
                       source_prefixed_column(job, source, prefix, pairs[i][1]), NULL, i >= 2};
        if (axes->x && axes->y) return true;
    }
    char wanted[64];
    sqlite3_snprintf(sizeof wanted, wanted, "pair %sx, %sy or %srow, %scol", prefix, prefix, prefix,
                     prefix);
    return source_lacks(job, source, wanted, "Give them those names in a view");
}

bool read_options_side_axes(Job *job, const ReadOptions *reading, const Source *source,
                            const char *prefix, Axes *axes) {
    /* A table of blocks names the coordinates of blocks, but points count cells. */
    static const char *const unnamed[ROLES];
    const char *const *names = reading->blocks ? unnamed : reading->names;
    if (reading->kind == KIND_GRAPH) {
        *axes = (Axes){.x = source_prefixed_column(job, source, prefix, "node")};
        return axes->x ||
               read_options_side_column(job, source, prefix, (const char *[]){names[ROLE_ID], "id"},
                                        &axes->x) ||
               read_options_side_lacks(job, source, prefix, "node", "Give it that name in a view");
    }
    if (!read_options_side_pair(job, names, source, prefix, axes)) return false;
    return reading->kind == KIND_PLANE ||
           read_options_side_column(job, source, prefix, (const char *[]){names[ROLE_Z], "z"},
                                    &axes->z) ||
           read_options_side_lacks(
               job, source, prefix, "z",
               "On a map with floors every point needs one; add it, or give it that "
               "name in a view");
}
