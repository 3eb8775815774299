#include "store/blocks/rows.h"

static Column value_columns[] = {{.name = "x"}, {.name = "y"}, {.name = "z"}, {.name = "value"}};
enum { VALUE_COLUMN = MAX_AXES };

const Source value_source = {.name = "the map",
                             .columns = {value_columns, COUNT_OF(value_columns), 0}};

static bool reading_is_unpriced(const ReadOptions *reading) {
    return !reading->costs && !reading->walls && !reading->every_cost;
}

/* The byte at `at`, or a line feed if that is a line end or outside the text. */
static uint8_t text_byte(const Value *text, size_t at) {
    return at >= text->size || text->bytes[at] == '\r' ? '\n' : (uint8_t)text->bytes[at];
}

static bool text_is_indented(const Value *text) {
    for (size_t at = 0; at < text->size; at++) {
        if (text_byte(text, at) > ' ' && text_byte(text, at - 1) == '\n') return false;
    }
    return true;
}

/* Whether each line is a row of a matrix: the same number of words, each a number or #. */
static bool text_is_matrix(const Value *text) {
    size_t words = 0;
    size_t width = 0;
    bool has_number = false;
    for (size_t at = 0; at <= text->size; at++) {
        uint8_t c = text_byte(text, at);
        if (c == '\n') {
            if (words == 1 || (words && width && words != width)) return false;
            if (words) width = words;
            words = 0;
        } else if (c > ' ' && text_byte(text, at - 1) <= ' ') {
            has_number |= c != '#';
            if (c == '#' ? text_byte(text, at + 1) > ' ' : c < '0' || c > '9') return false;
            words++;
        }
    }
    return has_number;
}

/* Refuses text that would silently be read as another map than was meant. */
static bool block_check_text(const Loader *loader, const Block *block, const Value *from) {
    const ReadOptions *reading = loader->reading;
    /* JSON has quotes around its lines, and a sized block has no room for stray spaces. */
    if (!block->characters || block->rank == 1 || block->owned || block->pieces.count == 0 ||
        reading->format.rank || loader->take_block || !reading_is_unpriced(reading))
        return true;
    const char *fault =
        text_is_indented(from)
            ? "lines that all begin with a space, and a space is an open cell. Remove the indent"
        : text_is_matrix(from) ? "numbers with spaces between them, and a space is an open cell. "
                                 "Write it as JSON, or remove the spaces"
                               : NULL;
    return !fault || job_fail(loader->scan.job,
                              " has %s; or if those are cells, pass {\"walls\":[\"#\"]}", fault);
}

bool block_check_mask(Job *job, const ReadOptions *reading, const Grid *grid, const char *name) {
    const CostCount *costs = grid->stats.cheapest;
    if (grid->read_tile || costs[0].cost != 0 || !cost_is_open(costs[1].cost) ||
        cost_is_open(costs[2].cost) || !reading_is_unpriced(reading))
        return true;
    double other = costs[1].cost;
    return job_fail(job,
                    "%s has only the costs 0 and %.15g, so one of them may mean a wall. If 0 does, "
                    "pass {\"walls\":[0]}; if %.15g does, {\"costs\":{\"0\":1,\"*\":null}}; and if "
                    "both are costs, {\"walls\":[]}",
                    name, other, other);
}

/* Gives a subject to an error from decoding: "chunks has a block at (cx=1, cy=2) that", or for a
 * value, which has no `coordinates`, its name. Returns false. */
static bool block_blame(const Loader *loader, const Value *coordinates) {
    Job *job = loader->scan.job;
    char *predicate = job->message;
    if (job->code != SQLITE_ERROR || !predicate) return false;
    job->message = NULL;
    job_clear_error(job);
    if (coordinates) {
        LocationText place = axes_shown_values(&loader->axes, coordinates);
        scan_fail(&loader->scan, "%s has a block %s%sthat%s", place.text, *place.text ? " " : "",
                  predicate);
    } else {
        scan_fail(&loader->scan, "%s%s", predicate);
    }
    sqlite3_free(predicate);
    return false;
}

static bool block_check_floors(Loader *loader, const Block *block, const char *remedy) {
    if (loader->reading->kind == KIND_FLOORS || block->shape.z <= 1) return true;
    loader->met_repeat = true;
    return job_fail(loader->scan.job,
                    " has 3 dimensions, with %lld floors; call the twin that begins with "
                    "astar3d%s",
                    (long long)block->shape.z, remedy);
}

/* The value's axis that each of the map's is, under the option "columns". */
static bool value_axis_order(const Loader *loader, int order[MAX_AXES]) {
    const Axes *axes = &loader->axes;
    order[0] = (int)(axes->x - value_columns);
    order[1] = (int)(axes->y - value_columns);
    order[2] = axes->z ? (int)(axes->z - value_columns) : 0 + 1 + 2 - order[0] - order[1];
    bool sound = order[0] < MAX_AXES && order[1] < MAX_AXES && order[2] < MAX_AXES;
    for (int i = (int)loader->reading->kind; i < loader->scan.column_count; i++)
        sound &=
            !loader->scan.columns[i] || loader->scan.columns[i] == &value_columns[VALUE_COLUMN];
    return sound ||
           job_fail(loader->scan.job,
                    "in option \"columns\", a map that is a value has x, y and z for its "
                    "coordinates, and \"value\" for its cost and height; correct the option");
}

/* The option "where" can choose one floor, which becomes floor 0. */
static bool value_choose_floor(Loader *loader, Block *block, const Column *floors) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    const Json *where = reading->where;
    if (!where || where->count == 0)
        return block_check_floors(loader, block, ", or choose one, as with {\"where\":{\"z\":0}}");
    if (where->count > 1 || !where_fixes(&value_source, where, floors) ||
        !where[1].value.is_integer) {
        return job_fail(job,
                        " is a value, of which the option \"where\" can only choose a floor, as "
                        "in {\"where\":{\"%s\":0}}; for a part of it, use \"window\"",
                        floors->name);
    }
    int64_t floor = where[1].value.integer;
    if (floor < 0) block->pieces.count = 0;
    if (reading->kind == KIND_PLANE && floor >= 0) {
        block_move(block, (Point){0, 0, -floor});
        floor = 0;
    }
    loader->clip =
        box_intersection(loader->clip, (Box){{0, 0, floor}, {INT64_MAX, INT64_MAX, floor}});
    return true;
}

bool block_value_put(Loader *loader, const Value *value) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    int order[MAX_AXES];
    if (!value_axis_order(loader, order)) return false;
    if (reading->spacing) {
        return job_fail(job, "option \"spacing\" does not go with a map that is a value, whose "
                             "coordinates count cells; for real lengths use \"cell_size\"");
    }
    ON_EXIT(block_free) Block block = {0};
    if (block_decode(job, value, &reading->format, &block) && block.rank == 1 &&
        !block.characters && !reading->blocks && block.pieces.count > 0) {
        job_fail(job, " is a flat array; nest its rows, or give its width and "
                      "height, as in {\"blocks\":{\"size\":[32,32]}}");
    }
    block_permute(&block, order);
    loader->clip = reading->bounds;
    if (!job_ok(job) || !value_choose_floor(loader, &block, &value_columns[order[2]]) ||
        !block_check_text(loader, &block, value))
        return block_blame(loader, NULL);
    if (loader->take_block) return loader->take_block(loader, &block, value);
    return block_put(loader, &block, reading->heights ? &block : NULL);
}

static bool block_refuse_range(Job *job) {
    return job_fail(job, " has cells past the range of 64 bits; move it");
}

/* Decodes and places one of a row's blocks. */
static bool block_of_row(Loader *loader, const Value *value, Point origin, Block *block) {
    Job *job = loader->scan.job;
    if (!job_ok(job) || !block_decode(job, value, &loader->reading->format, block)) return false;
    Point *largest = loader->largest_block;
    if (largest) *largest = box_union(box_of(*largest), box_of(block->shape)).high;
    return block_check_floors(loader, block, ", or to astar_index pass \"moves\":6") &&
           (block_move(block, origin) || block_refuse_range(job));
}

bool block_row_put(Scan *scan, sqlite3_value **row) {
    Loader *loader = (Loader *)scan;
    const ReadOptions *reading = loader->reading;
    Value at[MAX_AXES] = {0};
    PointResult result = scan_coordinates(scan, &loader->axes, 0, row, at);
    if (result != POINT_READ) return result == POINT_BLANK;
    Point origin = {at[0].integer, at[1].integer, at[2].integer};
    if (!row_origin(reading, &origin))
        return block_refuse_range(scan->job) || block_blame(loader, at);
    /* A block of unknown size is measured if it may reach the window, even outside the clip. */
    Box reach = reading->format.rank
                    ? box_intersection(box_from(origin, reading->format.size), loader->clip)
                    : box_intersection((Box){origin, EVERYWHERE.high}, reading->bounds);
    if (box_is_empty(reach) || (!reading->format.rank && !box_has(loader->rows, origin)))
        return true;

    Value cost_value = value_stored(scan->job, row[reading->kind]);
    Value height_value = value_stored(scan->job, reading->heights ? row[reading->kind + 1] : NULL);
    ON_EXIT(block_free) Block costs = {0};
    ON_EXIT(block_free) Block heights = {0};
    if (!block_of_row(loader, &cost_value, origin, &costs) ||
        (reading->heights && !block_of_row(loader, &height_value, origin, &heights)) ||
        !block_check_text(loader, &costs, &cost_value))
        return block_blame(loader, at);
    if (loader->take_block) return loader->take_block(loader, &costs, &cost_value);
    /* With one cost for all, the block of heights says which cells there are. */
    return block_put(loader, reading->every_cost ? &heights : &costs,
                     reading->heights ? &heights : NULL);
}
