/* Finding the columns that the options name or imply. */
#include "store/table/read_options.h"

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
    const Column *twice = axes->x && axes->x == axes->y ? axes->x : axes->z;
    return !twice || (twice != axes->x && twice != axes->y) ||
           job_fail(job, "option \"columns\" uses %s for both coordinates; name two columns",
                    twice->name);
}

const Column *read_options_spare_z(const ReadOptions *reading, const Source *source) {
    const Column *z = source_column(source, "z");
    for (Role role = 0; role < ROLES; role++) {
        if (reading->names[role] && source_column(source, reading->names[role]) == z) return NULL;
    }
    return z;
}

/* The column that is named as the map's is, or else the one with the usual name; or NULL. */
static const Column *side_column(Job *job, const Source *source, const char *prefix,
                                 const char *given, const char *usual) {
    const Column *column = given ? source_prefixed_column(job, source, prefix, given) : NULL;
    return column ? column : source_prefixed_column(job, source, prefix, usual);
}

/* `wanted` may have %s for the prefix, up to four times. */
static bool side_lacks(Job *job, const Source *source, const char *prefix, const char *wanted,
                       const char *remedy) {
    AUTO_FREE char *name = sql_format(job, wanted, prefix, prefix, prefix, prefix);
    return source_lacks(job, source, name, remedy);
}

bool read_options_side_axes(Job *job, const ReadOptions *reading, const Source *source,
                            const char *prefix, Axes *axes) {
    /* A table of blocks names the coordinates of blocks, but points count cells. */
    static const char *const unnamed[ROLES];
    const char *const *names = reading->blocks ? unnamed : reading->names;
    *axes = (Axes){0};
    if (reading->kind == KIND_GRAPH) {
        axes->x = source_prefixed_column(job, source, prefix, "node");
        if (!axes->x) axes->x = side_column(job, source, prefix, names[ROLE_ID], "id");
        return axes->x || side_lacks(job, source, prefix, "%snode", "Give it that name in a view");
    }
    const char *const pairs[][2] = {
        {names[ROLE_X] ? names[ROLE_X] : "x", names[ROLE_Y] ? names[ROLE_Y] : "y"},
        {"x", "y"},
        {names[ROLE_COL] ? names[ROLE_COL] : "col", names[ROLE_ROW] ? names[ROLE_ROW] : "row"},
        {"col", "row"},
        {"column", "row"}};
    for (size_t i = 0; i < COUNT_OF(pairs) && !(axes->x && axes->y); i++) {
        *axes = (Axes){source_prefixed_column(job, source, prefix, pairs[i][0]),
                       source_prefixed_column(job, source, prefix, pairs[i][1]), NULL, i >= 2};
    }
    if (!axes->x || !axes->y)
        return side_lacks(job, source, prefix, "pair %sx, %sy or %srow, %scol",
                          "Give them those names in a view");
    if (reading->kind == KIND_PLANE) return true;
    axes->z = side_column(job, source, prefix, names[ROLE_Z], "z");
    return axes->z || side_lacks(job, source, prefix, "%sz",
                                 "On a map with floors every point needs one; add it, or give it "
                                 "that name in a view");
}
