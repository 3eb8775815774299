#include "store/blocks/rows.h"

#include "store/table/where.h"

static Column value_columns[] = {{.name = "x"}, {.name = "y"}, {.name = "z"}, {.name = "value"}};
enum { VALUE_COLUMN = MAX_AXES };

const Source value_source = {.name = "the map",
                             .columns = {value_columns, COUNT_OF(value_columns), 0}};

static bool block_check_shape(Job *job, const ReadOptions *reading, const Block *block) {
    Point shape = block->shape;
    Point size = reading->format.size;
    if (reading->format.rank && (shape.x > size.x || shape.y > size.y || shape.z > size.z)) {
        return job_fail(job,
                        " is larger than the \"size\" in the option \"blocks\": it needs "
                        "[%lld,%lld,%lld]; correct one of them",
                        (long long)shape.x, (long long)shape.y, (long long)shape.z);
    }
    return true;
}

static bool block_refuse_floors(Loader *loader, const Block *block, const char *remedy) {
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
static bool value_choose_floor(Loader *loader, Block *block, const Column *floors, Box *clip) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    const Json *where = reading->where;
    if (!where || where->count == 0) {
        return reading->kind == KIND_FLOORS || block->shape.z <= 1 ||
               block_refuse_floors(loader, block, ", or choose one, as with {\"where\":{\"z\":0}}");
    }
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
    *clip = box_intersection(*clip, (Box){{0, 0, floor}, {INT64_MAX, INT64_MAX, floor}});
    return true;
}

bool block_of_value(Loader *loader, const Value *value, Block *block, Box *clip) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    int order[MAX_AXES];
    *block = (Block){0};
    *clip = reading->bounds;
    if (!value_axis_order(loader, order)) return false;
    if (reading->spacing) {
        return job_fail(job, "option \"spacing\" does not go with a map that is a value, whose "
                             "coordinates count cells; for real lengths use \"cell_size\"");
    }
    if (block_decode(job, value, &reading->format, block) &&
        block_check_shape(job, reading, block) && block->rank == 1 && !block->characters &&
        !reading->blocks && block->pieces.count > 0) {
        job_record(job, SQLITE_ERROR,
                   " is a flat array; nest its rows, or give its width and "
                   "height, as in {\"blocks\":{\"size\":[32,32]}}");
    }
    block_permute(block, order);
    return (job_ok(job) && value_choose_floor(loader, block, &value_columns[order[2]], clip)) ||
           block_blame(job, value_source.name);
}

/* "chunks has a block at (cx=1, cy=2) that", for block_blame. */
static bool block_row_blame(Loader *loader, sqlite3_value **row) {
    Job *job = loader->scan.job;
    sqlite3_str *subject = sqlite3_str_new(NULL);
    sqlite3_str_appendf(subject, "%s has a block", loader->scan.source->name);
    bool any = false;
    for (int axis = 0; axis < (int)loader->reading->kind; axis++) {
        const Column *column = axes_column(&loader->axes, axis);
        Value value;
        if (!column || !value_peek(job, row[axis], &value)) continue;
        sqlite3_str_appendf(subject, "%s%s=%s", any ? ", " : " at (", column->name,
                            value_shown(&value).text);
        any = true;
    }
    sqlite3_str_appendall(subject, any ? ") that" : " that");
    char *text = sqlite3_str_finish(subject);
    block_blame(job, text ? text : "a block");
    sqlite3_free(text);
    return false;
}

PointResult block_row_origin(Loader *loader, sqlite3_value **row, Point *origin) {
    Job *job = loader->scan.job;
    const BlockFormat *format = &loader->reading->format;
    int64_t at[MAX_AXES] = {0};
    int columns = 0;
    int blanks = 0;
    bool sound = true;
    for (int axis = 0; axis < (int)loader->reading->kind; axis++) {
        Value value;
        if (!axes_column(&loader->axes, axis)) continue;
        if (!value_read(job, row[axis], &value)) return POINT_FAILED;
        columns++;
        blanks += value_is_blank(&value);
        int64_t step = format->rank ? point_along(&format->size, axis) : 1;
        sound &= value.is_integer && !__builtin_mul_overflow(value.integer, step, &at[axis]);
    }
    *origin = (Point){at[0], at[1], at[2]};
    if (sound || blanks == columns) return sound ? POINT_READ : POINT_BLANK;
    job_record(job, SQLITE_ERROR,
               " cannot be placed: its coordinates, and those of its cells, must "
               "be whole numbers of 64 bits; correct or delete the row");
    block_row_blame(loader, row);
    return POINT_FAILED;
}

bool block_of_row(Loader *loader, sqlite3_value **row, const Value *value, Point origin,
                  Block *block) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    if (block_decode(job, value, &reading->format, block) &&
        block_check_shape(job, reading, block) &&
        (reading->kind == KIND_FLOORS || block->shape.z <= 1 ||
         block_refuse_floors(loader, block, ", or to astar_index pass \"moves\":6")) &&
        !block_move(block, origin))
        job_record(job, SQLITE_ERROR, " has cells past the range of 64 bits; move it");
    if (loader->largest_block)
        *loader->largest_block =
            box_union(box_of(*loader->largest_block), box_of(block->shape)).high;
    return job_ok(job) || block_row_blame(loader, row);
}

bool block_row_put(Scan *scan, sqlite3_value **row) {
    Loader *loader = (Loader *)scan;
    Job *job = scan->job;
    const ReadOptions *reading = loader->reading;
    Point origin;
    PointResult result = block_row_origin(loader, row, &origin);
    if (result != POINT_READ) return result == POINT_BLANK;
    /* A block of unknown size is measured if it may reach the window, even outside the clip. */
    Box reach = reading->format.rank
                    ? box_intersection(box_from(origin, reading->format.size), loader->clip)
                    : box_intersection((Box){origin, EVERYWHERE.high}, reading->bounds);
    if (box_is_empty(reach) || (!reading->format.rank && !box_has(loader->rows, origin)))
        return true;

    /* With one cost for all, the block of heights says which cells there are. */
    enum { COSTS, HEIGHTS };
    Block blocks[2] = {0};
    Value values[2];
    for (int i = reading->every_cost != NULL; i <= reading->heights && job_ok(job); i++) {
        if (value_peek(job, row[reading->kind + (unsigned)i], &values[i]))
            block_of_row(loader, row, &values[i], origin, &blocks[i]);
    }
    if (job_ok(job) && !block_check_text(job, reading, &blocks[COSTS], &values[COSTS]))
        block_row_blame(loader, row);
    bool put = job_ok(job) && block_put(loader, &blocks[reading->every_cost ? HEIGHTS : COSTS],
                                        reading->heights ? &blocks[HEIGHTS] : NULL, loader->clip);
    block_free(&blocks[COSTS]);
    block_free(&blocks[HEIGHTS]);
    return put;
}

static int64_t coordinate_times(int64_t coordinate, int64_t size) {
    int64_t product;
    if (!__builtin_mul_overflow(coordinate, size, &product)) return product;
    return coordinate < 0 ? INT64_MIN : INT64_MAX;
}

Box block_row_box(const ReadOptions *reading, Point coordinates, Point largest) {
    if (!reading->format.rank)
        return box_union(box_of(coordinates), box_from(coordinates, largest));
    Point size = reading->format.size;
    return box_from((Point){coordinate_times(coordinates.x, size.x),
                            coordinate_times(coordinates.y, size.y),
                            coordinate_times(coordinates.z, size.z)},
                    size);
}

bool block_rows_read(Loader *loader, uint64_t map, Grid *grid, Box box) {
    const ReadOptions *reading = loader->reading;
    loader->grid = grid;
    loader->scan.row = block_row_put;
    loader->clip = box_intersection(box, reading->bounds);
    Box rows = loader_rows_meeting(loader, box, loader->largest_block);
    if (!reading->format.rank || !loader->seek->index) return loader_scan_box(loader, rows);
    for (Point at = rows.low;; at = box_next(rows, at)) {
        if (!loader_seek_row(loader, map, at)) return false;
        if (point_equal(at, rows.high)) return true;
    }
}
