#include "store/loader.h"

#include "host/sql.h"

enum { SCAN_X, SCAN_Y, SCAN_COST, SCAN_HEIGHT };

/* Any two heights have a finite difference. */
#define HIGHEST_HEIGHT 1e300

static bool loader_refuse_repeat(Loader *loader, Point point) {
    return job_fail(loader->scan.job,
                    "%s has more than one row %s, so the cell is repeated. If the table holds "
                    "several maps or layers, choose one with the option \"where\", as in "
                    "{\"where\":{\"level\":1}}",
                    loader->scan.source->name, axes_shown(&loader->axes, point).text);
}

static bool loader_price_slowly(Loader *loader, sqlite3_value *stored, Edit *cell) {
    Job *job = loader->scan.job;
    const Reading *reading = loader->reading;
    const char *table = loader->scan.source->name;
    Value value;
    if (!value_read(job, stored, &value)) return false;
    cell->cost = costs_price(reading->wall_list, loader->costs,
                             reading->every_cost ? &reading->every_cost->value : &value);
    if (cell->cost >= loader->least) return true;
    Whereabouts place = axes_shown(&loader->axes, cell->point);
    if (isnan(cell->cost)) return costs_refuse(job, loader->costs, &value, table, place.text);
    return job_fail(job, "%s has cost %.15g %s, below the option \"min_cost\" (%.15g); lower that",
                    table, cell->cost, place.text, loader->least);
}

static inline bool loader_price(Loader *loader, sqlite3_value *stored, Edit *cell) {
    if (!loader->reading->wall_list && !loader->costs) {
        int type = sqlite3_value_type(stored);
        if (type == SQLITE_INTEGER || type == SQLITE_FLOAT) {
            cell->cost = sqlite3_value_double(stored);
            if (cell->cost > 0 && cell->cost >= loader->least) return true;
        } else if (type == SQLITE_NULL && !loader->reading->every_cost) {
            cell->cost = COST_WALL;
            return true;
        }
    }
    return loader_price_slowly(loader, stored, cell);
}

static bool loader_measure_height(Loader *loader, sqlite3_value *stored, Edit *cell) {
    Value value;
    if (!value_read(loader->scan.job, stored, &value)) return false;
    cell->height = value.real;
    if (value.numeric && fabs(value.real) <= HIGHEST_HEIGHT) return true;
    return job_fail(loader->scan.job,
                    "%s has height %s %s; give every open cell a number within the limit of "
                    "-1e300 to 1e300, or make this one a wall",
                    loader->scan.source->name, value_shown(&value).text,
                    axes_shown(&loader->axes, cell->point).text);
}

static inline PointResult loader_read_row(Loader *loader, sqlite3_value **values, Edit *cell) {
    PointResult result = scan_point(&loader->scan, &loader->axes, values, &cell->point);
    if (result != POINT_READ) return result;
    cell->height = 0;
    if (!loader_price(loader, values[SCAN_COST], cell)) return POINT_FAILED;
    if (!loader->reading->heights || !cost_is_open(cell->cost)) return POINT_READ;
    return loader_measure_height(loader, values[SCAN_HEIGHT], cell) ? POINT_READ : POINT_FAILED;
}

static bool loader_put_row(Scan *scan, sqlite3_value **values) {
    Loader *loader = (Loader *)scan;
    Grid *grid = loader->grid;
    Edit row;
    PointResult result = loader_read_row(loader, values, &row);
    if (result != POINT_READ) return result == POINT_BLANK;
    Cell cell = grid_place(scan->job, grid, row.point);
    if (cell == NO_CELL) return false;
    if (!isnan(grid_cost(grid, cell))) return loader_refuse_repeat(loader, row.point);
    if (grid->read_block) {
        grid->survey.rows++;
        grid->survey.box = box_with(grid->survey.box, row.point);
    }
    return grid_put(scan->job, grid, cell, row.cost, row.height);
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

bool loader_begin(Loader *loader, Job *job, Store *store, const Source *source,
                  const Reading *reading, const Costs *costs) {
    *loader = (Loader){.scan = {.job = job, .store = store, .source = source},
                       .reading = reading,
                       .costs = costs,
                       .least = reading->min_cost ? reading->min_cost->value.real : 0};
    if (!reading_axes(job, reading, source, &loader->axes)) return false;
    const Column **columns = loader->scan.columns;
    columns[SCAN_X] = loader->axes.x;
    columns[SCAN_Y] = loader->axes.y;
    if (!reading->every_cost)
        columns[SCAN_COST] = reading_column(job, reading, source, ROLE_COST, true);
    if (reading->heights)
        columns[SCAN_HEIGHT] = reading_column(job, reading, source, ROLE_HEIGHT, true);
    loader->scan.column_count = (reading->heights ? SCAN_HEIGHT : SCAN_COST) + 1;
    return job_ok(job);
}

void loader_end(Loader *loader) {
    sqlite3_finalize(loader->block_query);
}

bool loader_read_all(Loader *loader, Grid *grid) {
    loader->grid = grid;
    loader->scan.row = loader_put_row;
    return scan_all(&loader->scan, loader->reading->where);
}

static sqlite3_stmt *loader_prepare_seek(Loader *loader, bool block) {
    char *condition = seek_condition(loader->scan.job, loader->seek, &loader->axes, block);
    sqlite3_stmt *query =
        scan_prepare(&loader->scan, loader->reading->where, loader->seek->index, condition);
    mem_free(condition);
    return query;
}

static bool loader_seek(Loader *loader, sqlite3_stmt *query, Box box) {
    const int64_t bounds[SCAN_PARAMETERS] = {box.low.x, box.low.y, box.high.x, box.high.y};
    if (!job_ok(loader->scan.job)) return false;
    for (int i = 0; i < SCAN_PARAMETERS && i < sqlite3_bind_parameter_count(query); i++)
        sqlite3_bind_int64(query, i + 1, bounds[i]);
    return scan_run(&loader->scan, query);
}

bool loader_read_block(Loader *loader, Grid *grid, Box block) {
    if (!loader->block_query) loader->block_query = loader_prepare_seek(loader, true);
    loader->grid = grid;
    loader->scan.row = loader_put_row;
    /* The block is made even if it has no row, so that it is not read again. */
    return grid_place(loader->scan.job, grid, block.low) != NO_CELL &&
           loader_seek(loader, loader->block_query, block);
}

bool loader_read_edits(Loader *loader, Bookmark *mark, size_t rows, Edit *edits, size_t count) {
    sqlite3_stmt *query = loader_prepare_seek(loader, false);
    loader->scan.row = loader_edit_row;
    size_t done = 0;
    for (; done < count && bookmark_worth_seeking(mark, rows, count - done); done++) {
        loader->edit = &edits[done];
        edits[done].cost = COST_ABSENT;
        if (!loader_seek(loader, query, (Box){edits[done].point, edits[done].point})) break;
        mark->seek_steps = loader->scan.store->scan_steps;
    }
    sqlite3_finalize(query);
    return done == count && job_ok(loader->scan.job);
}
