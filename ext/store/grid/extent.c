#include "store/grid/extent.h"

#include "host/sql.h"
#include "store/table/where.h"

/* A row of an index takes at least this. */
enum { MIN_ROW_BYTES = 8 };

static void extent_append_axis(sqlite3_str *sql, const Loader *loader, int axis) {
    sqlite3_str_appendf(sql, "t.\"%w\" COLLATE \"%w\"", axes_column(&loader->axes, axis)->name,
                        loader->seek->collations[axis]);
}

/* The least or the greatest of the index's n-th axis, on the line through a cell. */
static void extent_append_end(sqlite3_str *sql, const Loader *loader, const Json *where, int n,
                              Point cell, const char *end) {
    const Seek *seek = loader->seek;
    const Source *source = loader->scan.source;
    sqlite3_str_appendf(sql, "(SELECT %s(", end);
    extent_append_axis(sql, loader, seek->order[n]);
    sqlite3_str_appendf(sql, ") FROM \"%w\".\"%w\" AS t INDEXED BY \"%w\" WHERE ",
                        source->database->name, source->name, seek->index);
    for (int i = 0; i < n; i++) {
        extent_append_axis(sql, loader, seek->order[i]);
        sqlite3_str_appendf(sql, " = %lld AND ", (long long)point_along(&cell, seek->order[i]));
    }
    /* This leaves out blank coordinates, since text sorts after numbers. */
    extent_append_axis(sql, loader, seek->order[n]);
    sqlite3_str_appendall(sql, " < 1e19");
    where_append(loader->scan.job, sql, source, where);
    sqlite3_str_appendall(sql, ")");
}

static double extent_rows_spanned(const Loader *loader, Point cell) {
    Job *job = loader->scan.job;
    /* A condition that the index cannot serve might be tried on every row. */
    const Json *where = loader->seek->fixed ? loader->reading->where : NULL;
    sqlite3_str *builder = sqlite3_str_new(NULL);
    sqlite3_str_appendall(builder, "SELECT 1.0");
    for (int n = 0; n < loader->seek->axis_count; n++) {
        sqlite3_str_appendall(builder, " * (1.0 + ");
        extent_append_end(builder, loader, where, n, cell, "max");
        sqlite3_str_appendall(builder, " - ");
        extent_append_end(builder, loader, where, n, cell, "min");
        sqlite3_str_appendall(builder, ")");
    }
    char *sql = sql_finish(job, builder);
    sqlite3_stmt *query = sql_prepare(job, "%s", sql);
    mem_free(sql);
    where_bind(job, query, where);
    double cells = sql_row(job, query) ? sqlite3_column_double(query, 0) : 0;
    sqlite3_finalize(query);
    return cells;
}

double extent_estimate(const Loader *loader, Point cell) {
    Job *job = loader->scan.job;
    const char *schema = loader->scan.source->database->name;
    /* One far-off row would make any map seem endless, but for the size of its file. */
    int64_t pages = sql_integer(job, sql_prepare(job, "PRAGMA \"%w\".page_count", schema));
    int64_t page_size = sql_integer(job, sql_prepare(job, "PRAGMA \"%w\".page_size", schema));
    double most_rows = (double)pages * (double)page_size / MIN_ROW_BYTES;
    Point row = loader_rows_meeting(loader, box_of(cell), NULL).high;
    Point size = loader->reading->blocks ? loader->reading->format.size : (Point){1, 1, 1};
    double cells =
        extent_rows_spanned(loader, row) * (double)size.x * (double)size.y * (double)size.z;
    return max_double(min_double(cells, most_rows) / TILE_CELLS, 1);
}
