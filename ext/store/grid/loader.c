#include "store/grid/loader.h"

#include "base/compiler.h"
#include "host/sql.h"
#include "store/grid/window.h"

LocationText loader_shown(const Loader *loader, Point point) {
    Axes axes = loader->reading->blocks ? axes_of_cells(loader->reading->kind, loader->axes.by_rows)
                                        : loader->axes;
    return axes_shown(&axes, loader->codec, point);
}

bool loader_refuse_repeat(Loader *loader, Point point) {
    const Source *source = loader->scan.source;
    const Axes *axes = &loader->axes;
    bool blocks = loader->reading->blocks;
    loader->met_repeat = true;
    return job_fail(
        loader->scan.job,
        "%s has more than one %s %s, so the cell is repeated. If the table holds "
        "several maps or layers, choose one with the option \"where\", as in "
        "{\"where\":{\"level\":1}}%s",
        source->name, blocks ? "block with a cell" : "row", loader_shown(loader, point).text,
        !axes->z && source_column(source, "z")
            ? "; if z is the floor, call the twin that begins with astar3d"
        : blocks && (!axes->x || !axes->y) ? "; if it has coordinates, name them in \"columns\""
        : blocks && !loader->reading->format.rank
            ? "; if its coordinates count blocks, give their \"size\" in \"blocks\""
            : "");
}

bool loader_refuse_cost(const Loader *loader, const Value *value, double cost, Point point) {
    Job *job = loader->scan.job;
    const char *table = loader->scan.source->name;
    LocationText place = loader_shown(loader, point);
    if (isnan(cost)) return costs_refuse(job, loader->costs, value, table, place.text);
    return job_fail(job, "%s has cost %.15g %s, below the option \"min_cost\" (%.15g); lower that",
                    table, cost, place.text, loader->least);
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

static bool loader_price(Loader *loader, sqlite3_value *stored, Edit *cell) {
    const ReadOptions *reading = loader->reading;
    Value value;
    if (!value_read(loader->scan.job, stored, &value)) return false;
    if (value_looks_like_block(&value) && !costs_list(loader->costs, &value)) {
        return job_fail(loader->scan.job,
                        "%s has %s for the cost %s; if each row holds many cells, pass the option "
                        "\"blocks\", as in {\"blocks\":true}",
                        loader->scan.source->name, value_shown(&value).text,
                        loader_shown(loader, cell->point).text);
    }
    cell->cost = costs_price(reading->wall_list, loader->costs,
                             reading->every_cost ? &reading->every_cost->value : &value);
    return cell->cost >= loader->least ||
           loader_refuse_cost(loader, &value, cell->cost, cell->point);
}

/* The fast path: whether the column holds a positive number that is allowed, or NULL. */
ALWAYS_INLINE bool loader_takes_cost(const Loader *loader, sqlite3_value *stored, double *cost) {
    int type = sqlite3_value_type(stored);
    *cost = type == SQLITE_FLOAT || type == SQLITE_INTEGER ? sqlite3_value_double(stored)
            : type == SQLITE_NULL                          ? COST_WALL
                                                           : 0;
    return *cost > 0 && *cost >= loader->least;
}

bool loader_take_height(const Loader *loader, const Value *height, Edit *cell) {
    cell->height = height->real;
    if (height->numeric && fabs(height->real) <= MAX_HEIGHT) return true;
    return job_fail(loader->scan.job,
                    "%s has height %s %s; give every open cell a number within the limit of "
                    "-1e300 to 1e300, or make this one a wall",
                    loader->scan.source->name, value_shown(height).text,
                    loader_shown(loader, cell->point).text);
}

static bool loader_fit(Loader *loader, const Value *values, int axis, int64_t *cell) {
    LatticeAxis *along = &loader->codec->lattice.axes[axis];
    LatticeFit fit = lattice_fit(along, &values[axis], cell);
    if (fit == LATTICE_FITS) return true;
    const char *table = loader->scan.source->name;
    const char *name = axes_column(&loader->axes, axis)->name;
    LocationText place = axes_shown_values(&loader->axes, values);
    if (fit == LATTICE_OFF) {
        return job_fail(loader->scan.job,
                        "%s has a row %s, which is off the \"spacing\" of %.15g from the row with "
                        "%s=%.15g; correct the row, or the option",
                        table, place.text, along->spacing, name, along->first);
    }
    return job_fail(loader->scan.job,
                    "option \"wrap\" gives %s %lld cells, but with its row %s, %s spans more; "
                    "under \"spacing\", give \"wrap\" in cells",
                    name, (long long)along->period, place.text, table);
}

static PointResult loader_locate_slowly(Loader *loader, sqlite3_value **stored, Point *point) {
    Value values[MAX_AXES];
    PointResult result =
        scan_coordinates(&loader->scan, loader->reading, &loader->axes, stored, values);
    if (result != POINT_READ) return result;
    *point = (Point){values[0].integer, values[1].integer, loader->axes.z ? values[2].integer : 0};
    if (loader->codec->plain) return POINT_READ;
    for (int axis = 0; axis < KIND_PLANE; axis++) {
        if (!lattice_spans(loader->reading->spacings[axis], loader->reading->span[axis],
                           values[axis].real))
            return POINT_BLANK;
    }
    return loader_fit(loader, values, 0, &point->x) && loader_fit(loader, values, 1, &point->y) &&
                   lattice_note(loader->scan.job, &loader->codec->lattice, *point, values)
               ? POINT_READ
               : POINT_FAILED;
}

ALWAYS_INLINE PointResult loader_locate(Loader *loader, sqlite3_value **stored, Point *point) {
    bool floors = loader->axes.z != NULL;
    if (!loader->codec->plain || sqlite3_value_type(stored[0]) != SQLITE_INTEGER ||
        sqlite3_value_type(stored[1]) != SQLITE_INTEGER ||
        (floors && sqlite3_value_type(stored[2]) != SQLITE_INTEGER))
        return loader_locate_slowly(loader, stored, point);
    *point = (Point){sqlite3_value_int64(stored[0]), sqlite3_value_int64(stored[1]),
                     floors ? sqlite3_value_int64(stored[2]) : 0};
    return POINT_READ;
}

/* The columns are the axes, the cost, and perhaps the height. A row outside the window is blank. */
ALWAYS_INLINE PointResult loader_read_row(Loader *loader, sqlite3_value **values, Edit *cell) {
    PointResult result = loader_locate(loader, values, &cell->point);
    if (result != POINT_READ) return result;
    if (loader->reading->window && !box_has(loader->reading->bounds, cell->point))
        return POINT_BLANK;
    values += loader->reading->kind;
    cell->height = 0;
    if (!(loader->plain_costs && loader_takes_cost(loader, values[0], &cell->cost)) &&
        !loader_price(loader, values[0], cell))
        return POINT_FAILED;
    if (!loader->reading->heights || !cost_is_open(cell->cost)) return POINT_READ;
    Value height;
    return value_read(loader->scan.job, values[1], &height) &&
                   loader_take_height(loader, &height, cell)
               ? POINT_READ
               : POINT_FAILED;
}

ALWAYS_INLINE bool loader_put(Loader *loader, Point point, double cost, double height) {
    Job *job = loader->scan.job;
    Grid *grid = loader->grid;
    Place place = grid_place(job, grid, point);
    if (place == NO_PLACE) return false;
    const Tile *tile = grid_tile(grid, place);
    if (grid->read_tile) {
        if (loader_is_over_limit(loader)) return false;
        if (!tile->unread) return true;
    }
    if (mask_has(&tile->present, place % TILE_CELLS)) return loader_refuse_repeat(loader, point);
    return grid_put(job, grid, place, cost, height);
}

static bool loader_put_any_row(Loader *loader, sqlite3_value **values) {
    Edit row;
    PointResult result = loader_read_row(loader, values, &row);
    if (result != POINT_READ) return result == POINT_BLANK;
    return loader_put(loader, row.point, row.cost, row.height);
}

/* The inner loop of reading a table. Most rows are two integers and a number. */
static bool loader_put_row(Scan *scan, sqlite3_value **values) {
    Loader *loader = (Loader *)scan;
    double cost;
    if (!loader->plain_rows || sqlite3_value_type(values[0]) != SQLITE_INTEGER ||
        sqlite3_value_type(values[1]) != SQLITE_INTEGER ||
        !loader_takes_cost(loader, values[2], &cost))
        return loader_put_any_row(loader, values);
    Point point = {sqlite3_value_int64(values[0]), sqlite3_value_int64(values[1]), 0};
    return loader_put(loader, point, cost, 0);
}

static bool loader_edit_row(Scan *scan, sqlite3_value **values) {
    Loader *loader = (Loader *)scan;
    Edit row;
    PointResult result = loader_read_row(loader, values, &row);
    if (result != POINT_READ) return result == POINT_BLANK;
    if (!isnan(loader->edit->cost)) return loader_refuse_repeat(loader, row.point);
    *loader->edit = row;
    return true;
}

/* The column of costs, or NULL if every cell has one cost. */
static const Column *loader_cost_column(const Loader *loader) {
    const ReadOptions *reading = loader->reading;
    const Source *source = loader->scan.source;
    bool is_value = !source->database;
    if (reading->every_cost && reading->blocks && !reading->heights && !is_value) {
        job_record(loader->scan.job, SQLITE_ERROR,
                   "option \"blocks\" needs the column that holds them; in \"columns\", name it as "
                   "the \"cost\" or the \"height\". For one cost, add {\"costs\":{\"*\":1}}");
    }
    return reading->every_cost
               ? NULL
               : read_options_column(loader->scan.job, reading, source, ROLE_COST, !is_value);
}

bool loader_begin(Loader *loader, Job *job, Store *store, const Source *source,
                  const ReadOptions *reading, const Costs *costs) {
    *loader = (Loader){.scan = {.job = job, .store = store, .source = source},
                       .reading = reading,
                       .costs = costs,
                       .least = reading->min_cost ? reading->min_cost->value.real : 0,
                       .put_row = loader_put_row};
    if (!read_options_axes(job, reading, source, &loader->axes)) return false;
    /* Only now is it known whether astar_index has floors. */
    if (reading->missing && !read_options_bound_every_axis(reading)) {
        return job_fail(job,
                        "option \"missing\" needs a \"window\" on every axis, as in "
                        "{\"window\":{\"x\":[0,99],\"y\":[0,99]%s}}",
                        reading->kind == KIND_FLOORS ? ",\"z\":[0,3]" : "");
    }
    loader->plain_costs = !reading->wall_list && !costs && !reading->every_cost;
    loader->plain_rows = loader->plain_costs && reading->kind == KIND_PLANE && !reading->spacing &&
                         !reading->heights && !reading->window;
    Scan *scan = &loader->scan;
    for (int axis = 0; axis < (int)reading->kind; axis++)
        scan_add(scan, axes_column(&loader->axes, axis));
    scan_add(scan, loader_cost_column(loader));
    if (reading->heights)
        scan_add(scan, read_options_column(job, reading, source, ROLE_HEIGHT, true));
    return job_ok(job);
}

void loader_end(Loader *loader) {
    sqlite3_finalize(loader->tile_query);
    mem_free(loader->memo);
}

static int64_t floor_divide(int64_t number, int64_t by) {
    return number / by - (number % by < 0);
}

Box loader_rows_meeting(const Loader *loader, Box cells, const Point *largest) {
    const BlockFormat *format = &loader->reading->format;
    Point size = format->size;
    Point low = cells.low;
    Point high = cells.high;
    if (format->rank) {
        return (Box){
            {floor_divide(low.x, size.x), floor_divide(low.y, size.y), floor_divide(low.z, size.z)},
            {floor_divide(high.x, size.x), floor_divide(high.y, size.y),
             floor_divide(high.z, size.z)}};
    }
    if (!loader->reading->blocks) return cells;
    return (Box){largest ? box_grown(cells, *largest).low : EVERYWHERE.low, high};
}

bool loader_scan_box(Loader *loader, Box rows) {
    const ReadOptions *reading = loader->reading;
    Job *job = loader->scan.job;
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
    char *condition = sql_finish(job, sql);
    sqlite3_stmt *query = scan_prepare(&loader->scan, reading->where, NULL, condition, NULL);
    scan_run(&loader->scan, query);
    sqlite3_finalize(query);
    mem_free(condition);
    return job_ok(job);
}

bool loader_scan_all(Loader *loader) {
    const ReadOptions *reading = loader->reading;
    loader->clip = reading->bounds;
    loader->rows = EVERYWHERE;
    return reading->window
               ? loader_scan_box(loader, loader_rows_meeting(loader, loader->clip, NULL))
               : scan_all(&loader->scan, reading->where);
}

bool loader_finish(Loader *loader, Grid *grid) {
    if (!window_fill(loader->scan.job, loader->reading, loader->codec, grid, EVERYWHERE))
        return false;
    grid_finish(grid);
    return true;
}

static void grid_empty_unread(Grid *grid) {
    for (size_t number = 1; number < grid->tiles.count; number++) {
        if (grid->tiles.items[number]->unread) grid_empty_tile(grid, (uint32_t)number);
    }
}

bool loader_read_all(Loader *loader, Grid *grid) {
    grid_empty_unread(grid);
    loader->grid = grid;
    loader->scan.row = loader->put_row;
    return loader_scan_all(loader) && loader_finish(loader, grid);
}

Attempt loader_try_rest(Loader *loader, Grid *grid, size_t most_tiles) {
    Job *job = loader->scan.job;
    if (loader->reading->missing && box_tile_count(loader->reading->bounds) > (double)most_tiles)
        return ATTEMPT_DECLINED;
    loader->tile_limit = grid->tiles.count + most_tiles;
    loader->row_limit = loader->scan.rows + (int64_t)most_tiles * TILE_CELLS;
    bool all_read = loader_read_all(loader, grid);
    loader->tile_limit = 0;
    if (all_read) return ATTEMPT_DONE;
    /* A bad row is an error only for a search that reaches it. */
    if (job->code == SQLITE_ERROR) job_clear_error(job);
    job_clear_over_limit(job);
    grid_empty_unread(grid);
    return job_attempt(job, false);
}

static sqlite3_stmt *loader_prepare_seek(Loader *loader, bool tile, KeptStatement *kept) {
    char *condition = seek_condition(loader->scan.job, loader->seek, &loader->axes, tile);
    sqlite3_stmt *query =
        scan_prepare(&loader->scan, loader->reading->where, loader->seek->index, condition, kept);
    mem_free(condition);
    return query;
}

static bool loader_seek(Loader *loader, sqlite3_stmt *query, Point point) {
    if (!job_ok(loader->scan.job)) return false;
    for (int axis = 0; axis < (int)loader->reading->kind; axis++) {
        if (axes_column(&loader->axes, axis))
            sqlite3_bind_int64(query, axis + 1, point_along(&point, axis));
    }
    return scan_run(&loader->scan, query);
}

bool loader_read_tile(Loader *loader, Grid *grid, Point corner) {
    if (!loader->tile_query) loader->tile_query = loader_prepare_seek(loader, true, NULL);
    loader->grid = grid;
    loader->scan.row = loader_put_row;
    return loader_seek(loader, loader->tile_query, corner);
}

bool loader_seek_row(Loader *loader, uint64_t map, Point coordinates) {
    /* The query is kept, since to prepare it takes a third as long as a short search. */
    Store *store = loader->scan.store;
    if (sqlite3_stmt_busy(store->cell_query.statement)) {
        sqlite3_stmt *own = loader_prepare_seek(loader, false, NULL);
        loader_seek(loader, own, coordinates);
        sqlite3_finalize(own);
        return job_ok(loader->scan.job);
    }
    if (store->cell_query_map != map) kept_finalize(&store->cell_query);
    store->cell_query_map = map;
    if (!store->cell_query.statement) loader_prepare_seek(loader, false, &store->cell_query);
    if (!job_ok(loader->scan.job)) kept_finalize(&store->cell_query);
    return loader_seek(loader, store->cell_query.statement, coordinates);
}

bool loader_read_cell(Loader *loader, uint64_t map, Edit *edit) {
    loader->scan.row = loader_edit_row;
    loader->edit = edit;
    edit->cost = COST_ABSENT;
    return loader_seek_row(loader, map, edit->point);
}
