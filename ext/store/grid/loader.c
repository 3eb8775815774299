#include "store/grid/loader.h"

LocationText loader_shown(const Loader *loader, Point point) {
    Axes axes = loader->reading->blocks ? axes_of_cells(loader->reading->kind, loader->axes.by_rows)
                                        : loader->axes;
    return axes_shown(&axes, loader->codec, point);
}

static bool loader_refuse_repeat(Loader *loader, Point point) {
    const Axes *axes = &loader->axes;
    bool blocks = loader->reading->blocks;
    loader->met_repeat = true;
    const char *hint = "";
    if (!axes->z && source_column(loader->scan.source, "z"))
        hint = "; if z is the floor, call the twin that begins with astar3d";
    else if (blocks && (!axes->x || !axes->y))
        hint = "; if it has coordinates, name them in \"columns\"";
    else if (blocks && !loader->reading->format.rank)
        hint = "; if its coordinates count blocks, give their \"size\" in \"blocks\"";
    return scan_fail(&loader->scan,
                     "%s has more than one %s %s, so the cell is repeated. If the table holds "
                     "several maps or layers, choose one with the option \"where\", as in "
                     "{\"where\":{\"level\":1}}%s",
                     blocks ? "block with a cell" : "row", loader_shown(loader, point).text, hint);
}

bool loader_check_absent(Loader *loader, const Tile *tile, Box part) {
    Mask both = part_mask(part);
    uint16_t any = 0;
    for (int y = 0; y < TILE_SIDE; y++) {
        both.rows[y] &= tile->present.rows[y];
        any |= both.rows[y];
    }
    return !any || loader_refuse_repeat(loader, tile_point(tile, mask_next(&both, 0)));
}

bool loader_refuse_cost(const Loader *loader, const Value *value, double cost, Point point) {
    Job *job = loader->scan.job;
    const char *table = loader->scan.source->name;
    LocationText place = loader_shown(loader, point);
    if (isnan(cost)) return costs_refuse(job, loader->costs, value, table, place.text);
    return job_fail(job, "%s has cost %.15g %s, below the option \"min_cost\" (%.15g); lower that",
                    table, cost, place.text, loader->reading->least);
}

/* A blob, text of several lines, or nested JSON. */
static bool value_looks_like_block(const Value *value) {
    if (value->type != SQLITE_TEXT || value->numeric || value->size < 3)
        return value->type == SQLITE_BLOB;
    Value text = value_trimmed(*value);
    return memchr(text.bytes, '\n', text.size) || memchr(text.bytes, '\r', text.size) ||
           (text.size > 1 && text.bytes[0] == '[' &&
            (text.bytes[1] == '[' || text.bytes[1] == '"'));
}

static bool loader_price(Loader *loader, sqlite3_value *stored, Point point, double *cost) {
    const ReadOptions *reading = loader->reading;
    Value value;
    if (!value_read(loader->scan.job, stored, &value)) return false;
    if (value_looks_like_block(&value) && !costs_list(loader->costs, &value)) {
        return scan_fail(&loader->scan,
                         "%s has %s for the cost %s; if each row holds many cells, pass the option "
                         "\"blocks\", as in {\"blocks\":true}",
                         value_shown(&value).text, loader_shown(loader, point).text);
    }
    *cost = costs_price(reading->wall_list, loader->costs,
                        reading->every_cost ? &reading->every_cost->value : &value);
    return *cost >= reading->least || loader_refuse_cost(loader, &value, *cost, point);
}

/* The fast path: whether the column holds a positive number that is allowed, or NULL. */
ALWAYS_INLINE bool loader_takes_cost(const Loader *loader, sqlite3_value *stored, double *cost) {
    int type = sqlite3_value_type(stored);
    if (type != SQLITE_FLOAT && type != SQLITE_INTEGER && type != SQLITE_NULL) return false;
    *cost = type == SQLITE_NULL ? COST_WALL : sqlite3_value_double(stored);
    return *cost > 0 && *cost >= loader->reading->least;
}

bool loader_check_height(const Loader *loader, const Value *height, Point point) {
    if (height->numeric && fabs(height->real) <= MAX_HEIGHT) return true;
    return scan_fail(&loader->scan,
                     "%s has height %s %s; give every open cell a number within the limit of "
                     "-1e300 to 1e300, or make this one a wall",
                     value_shown(height).text, loader_shown(loader, point).text);
}

/* Takes in a coordinate under "spacing", and gives the number of its cell. */
static bool loader_fit(Loader *loader, const Value *values, int axis, int64_t *cell) {
    LatticeAxis *along = &loader->codec->lattice.axes[axis];
    LatticeFit fit = lattice_fit(along, &values[axis], cell);
    if (fit == LATTICE_FITS) return true;
    const char *name = axes_column(&loader->axes, axis)->name;
    LocationText place = axes_shown_values(&loader->axes, values);
    if (fit == LATTICE_OFF) {
        return scan_fail(&loader->scan,
                         "%s has a row %s, which is off the \"spacing\" of %.15g from the row with "
                         "%s=%.15g; correct the row, or the option",
                         place.text, along->spacing, name, along->first);
    }
    return job_fail(loader->scan.job,
                    "option \"wrap\" gives %s %lld cells, but with its row %s, %s spans more; "
                    "under \"spacing\", give \"wrap\" in cells",
                    name, (long long)along->period, place.text, loader->scan.source->name);
}

static PointResult loader_locate_slowly(Loader *loader, sqlite3_value **stored, Point *point) {
    const ReadOptions *reading = loader->reading;
    Value values[MAX_AXES];
    PointResult result = scan_coordinates(&loader->scan, &loader->axes, 0, stored, values);
    if (result != POINT_READ) return result;
    *point = (Point){values[0].integer, values[1].integer, loader->axes.z ? values[2].integer : 0};
    if (!reading->spacing) return POINT_READ;
    for (int axis = 0; axis < KIND_PLANE; axis++) {
        if (!lattice_spans(reading->spacings[axis], reading->span[axis], values[axis].real))
            return POINT_BLANK;
    }
    bool fits = loader_fit(loader, values, 0, &point->x) &&
                loader_fit(loader, values, 1, &point->y) &&
                lattice_note(loader->scan.job, &loader->codec->lattice, *point, values);
    return fits ? POINT_READ : POINT_FAILED;
}

ALWAYS_INLINE PointResult loader_locate(Loader *loader, sqlite3_value **stored, Point *point) {
    bool floors = loader->axes.z != NULL;
    if (loader->reading->spacing || sqlite3_value_type(stored[0]) != SQLITE_INTEGER ||
        sqlite3_value_type(stored[1]) != SQLITE_INTEGER ||
        (floors && sqlite3_value_type(stored[2]) != SQLITE_INTEGER)) {
        /* If `point` itself were passed, it would live in memory and stall the fast path. */
        Point found = {0};
        PointResult result = loader_locate_slowly(loader, stored, &found);
        *point = found;
        return result;
    }
    *point = (Point){sqlite3_value_int64(stored[0]), sqlite3_value_int64(stored[1]),
                     floors ? sqlite3_value_int64(stored[2]) : 0};
    return POINT_READ;
}

/* The inner loop of reading a table. */
static bool loader_put_row(Scan *scan, sqlite3_value **stored) {
    Loader *loader = (Loader *)scan;
    const ReadOptions *reading = loader->reading;
    Point point;
    PointResult result = loader_locate(loader, stored, &point);
    if (result != POINT_READ) return result == POINT_BLANK;
    if (reading->window && !box_has(reading->bounds, point)) return true;

    stored += reading->kind;
    double cost;
    if (!(loader->plain_costs && loader_takes_cost(loader, stored[0], &cost)) &&
        !loader_price(loader, stored[0], point, &cost))
        return false;
    Value height;
    bool has_height = reading->heights && cost_is_open(cost);
    if (has_height &&
        !(value_read(scan->job, stored[1], &height) && loader_check_height(loader, &height, point)))
        return false;

    if (loader->edit) {
        if (!isnan(loader->edit->cost)) return loader_refuse_repeat(loader, point);
        *loader->edit = (Edit){point, cost, has_height ? height.real : 0};
        return true;
    }
    Grid *grid = loader->grid;
    Place place = grid_place(scan->job, grid, point);
    if (place == NO_PLACE) return false;
    const Tile *tile = grid_tile(grid, place);
    if (grid->read_tile) {
        if (loader_is_over_limit(loader)) return false;
        if (!tile->unread) return true;
    }
    if (mask_has(&tile->present, place % TILE_CELLS)) return loader_refuse_repeat(loader, point);
    return grid_put(scan->job, grid, place, cost, has_height ? height.real : 0);
}

bool loader_begin(Loader *loader, Job *job, const Source *source, const ReadOptions *reading,
                  const Costs *costs) {
    *loader = (Loader){.scan = {job, source, loader_put_row, .reading = reading},
                       .reading = reading,
                       .costs = costs,
                       .plain_costs = !reading->wall_list && !costs && !reading->every_cost};
    if (!read_options_axes(job, reading, source, &loader->axes)) return false;
    /* Only now is it known whether astar_index has floors. */
    if (reading->missing && !read_options_bound_every_axis(reading)) {
        return job_fail(job,
                        "option \"missing\" needs a \"window\" on every axis, as in "
                        "{\"window\":{\"x\":[0,99],\"y\":[0,99]%s}}",
                        reading->kind == KIND_FLOORS ? ",\"z\":[0,3]" : "");
    }
    bool is_table = source->database != NULL;
    if (reading->every_cost && reading->blocks && !reading->heights && is_table) {
        return job_fail(
            job, "option \"blocks\" needs the column that holds them; in \"columns\", name it as "
                 "the \"cost\" or the \"height\". For one cost, add {\"costs\":{\"*\":1}}");
    }
    Scan *scan = &loader->scan;
    for (int axis = 0; axis < (int)reading->kind; axis++)
        scan_add(scan, axes_column(&loader->axes, axis));
    scan_add(scan, reading->every_cost
                       ? NULL
                       : read_options_column(job, reading, source, ROLE_COST, is_table));
    if (reading->heights)
        scan_add(scan, read_options_column(job, reading, source, ROLE_HEIGHT, true));
    return job_ok(job);
}

void loader_end(Loader *loader) {
    sqlite3_finalize(loader->tile_query);
    mem_free(loader->writer);
}

bool row_origin(const ReadOptions *reading, Point *at) {
    bool fits = true;
    for (int axis = 0; axis < reading->format.rank; axis++) {
        int64_t *coordinate = point_axis(at, axis);
        int64_t furthest = *coordinate < 0 ? INT64_MIN : INT64_MAX;
        if (!__builtin_mul_overflow(*coordinate, point_along(&reading->format.size, axis),
                                    coordinate))
            continue;
        *coordinate = furthest;
        fits = false;
    }
    return fits;
}

Box cells_of_row(const ReadOptions *reading, Point at, Point largest) {
    row_origin(reading, &at);
    return box_union(box_of(at),
                     box_from(at, reading->format.rank ? reading->format.size : largest));
}

static int64_t floor_divide(int64_t number, int64_t by) {
    return number / by - (number % by < 0);
}

static Point point_divided(Point point, Point by) {
    return (Point){floor_divide(point.x, by.x), floor_divide(point.y, by.y),
                   floor_divide(point.z, by.z)};
}

Box rows_of_cells(const ReadOptions *reading, Box cells, const Point *largest) {
    Point size = reading->format.size;
    if (reading->format.rank)
        return (Box){point_divided(cells.low, size), point_divided(cells.high, size)};
    if (reading->blocks) cells.low = largest ? box_grown(cells, *largest).low : EVERYWHERE.low;
    return cells;
}

bool loader_scan_box(Loader *loader, Box rows) {
    const ReadOptions *reading = loader->reading;
    sqlite3_str *sql = sqlite3_str_new(NULL);
    loader->rows = rows;
    sqlite3_str_appendall(sql, "1");
    for (int axis = 0; axis < (int)reading->kind && loader->scan.source->ordinary; axis++) {
        /* Text would compare as text. */
        const Column *column = axes_column(&loader->axes, axis);
        if (!column || !column->numeric) continue;
        long long low = point_along(&rows.low, axis);
        long long high = point_along(&rows.high, axis);
        if (reading->spacing && axis < KIND_PLANE) {
            if (!(reading->window_axes >> axis & 1)) continue;
            low = (long long)fmax(floor(reading->span[axis][0] - reading->spacings[axis]), -1e18);
            high = (long long)fmin(ceil(reading->span[axis][1] + reading->spacings[axis]), 1e18);
        }
        sqlite3_str_appendf(sql, " AND t.\"%w\" BETWEEN %lld AND %lld", column->name, low, high);
    }
    AUTO_FREE char *condition = sql_finish(loader->scan.job, sql);
    AUTO_FINALIZE sqlite3_stmt *query =
        scan_prepare(&loader->scan, reading->where, NULL, condition, NULL);
    return scan_run(&loader->scan, query);
}

bool loader_scan_all(Loader *loader) {
    const ReadOptions *reading = loader->reading;
    loader->clip = reading->bounds;
    loader->rows = EVERYWHERE;
    return reading->window ? loader_scan_box(loader, rows_of_cells(reading, loader->clip, NULL))
                           : scan_all(&loader->scan, reading->where);
}

Box window_cells(const ReadOptions *reading, PointCodec *codec) {
    Box box = reading->bounds;
    for (int axis = 0; reading->spacing && axis < KIND_PLANE; axis++) {
        LatticeAxis *along = &codec->lattice.axes[axis];
        const double *ends = reading->span[axis];
        if (!(reading->window_axes >> axis & 1) || along->period) continue;
        /* With no row to say where cells lie, they begin at the window's edge. */
        Value edge = value_of_real(ends[0]);
        if (edge.is_integer && along->spacing == floor(along->spacing)) edge.type = SQLITE_INTEGER;
        if (!along->met) lattice_fit(along, &edge, &(int64_t){0});
        lattice_range(along, ends, point_axis(&box.low, axis), point_axis(&box.high, axis));
    }
    return box;
}

bool loader_fill_missing(Loader *loader, Box box) {
    Job *job = loader->scan.job;
    const ReadOptions *reading = loader->reading;
    if (!reading->missing) return true;
    box = box_intersection(box, window_cells(reading, loader->codec));
    if (box_is_empty(box)) return true;
    double tiles = box_tile_count(box);
    if (tiles * TILE_CELLS <= MAX_PLACES && tiles * sizeof(Tile) <= (double)job->memory->limit)
        return grid_fill(job, loader->grid, box, fabs(reading->missing->value.real));
    return job_fail(
        job,
        "the \"window\" has too many cells for \"missing\" to fill, within max_memory "
        "and %d cells; shrink it, or give the table an index on its coordinates and pass "
        "\"min_cost\", so that it is filled only where a search goes",
        MAX_PLACES);
}

bool loader_read_all(Loader *loader, Grid *grid) {
    grid_empty_unread(grid);
    loader->grid = grid;
    if (!loader_scan_all(loader) || !loader_fill_missing(loader, EVERYWHERE)) return false;
    grid_finish(grid);
    return true;
}
