/* The cells that some points see: a row for each. */
#include "api/questions/array.h"
#include "plan/sight/view.h"

enum { VISIBLE_PLACE, VISIBLE_SEEN_BY, VISIBLE_WALL };

static const Output visible_outputs[] = {
    {"", NULL, 0}, {"seen_by", "INTEGER", 0}, {"wall", "INTEGER", 0}};

typedef struct {
    Rows rows;
    Tally tally;
    VEC(uint32_t) cells; /* of the rows: the tile's index * TILE_CELLS + the cell */
} VisibleRows;

static void visible_clear(void *rows) {
    VisibleRows *visible = rows;
    pages_free(&visible->tally.tiles);
    mem_free(visible->cells.items);
    *visible = (VisibleRows){.rows = visible->rows};
}

static bool visible_look(Call *call, Tally *tally) {
    Job *job = call->job;
    Metric *metric = call->planner.metric;
    double radius = call_limit(call, 1);
    const Points *points = job_ok(job) ? call_points(call, 0, POINTS_UNNAMED) : NULL;
    if (!points) return false;
    size_t count = points->sites.list.count;
    AUTO_FREE Place *viewers = mem_alloc(job, count, sizeof *viewers);
    for (size_t n = 0; n < count && job_ok(job) && job_work(job, 1); n++) {
        Point point = points->sites.list.items[n].point;
        viewers[n] = metric_stand(job, metric, point);
        if (!viewers[n]) call_judge(call, STATUS_BLOCKED_START, point);
    }
    View view = {job, metric, tally, viewers, count, .radius = radius};
    view.cell_size[0] = metric_cell_width(metric, 0);
    view.cell_size[1] = metric_cell_height(metric);
    tally->viewers = count;
    if (job_ok(job) && stencil_run(&view) == ATTEMPT_DECLINED) shadowcast_run(&view);
    return job_ok(job);
}

static int tile_order(const void *a, const void *b) {
    const TallyTile *left = ((const Page *)a)->block, *right = ((const Page *)b)->block;
    return point_compare(left->corner, right->corner);
}

static size_t visible_list(Call *call, void *rows) {
    VisibleRows *visible = rows;
    visible_clear(rows);
    if (!visible_look(call, &visible->tally) || call->twin->use & USE_ARRAY) return 0;
    VEC_SORT(&visible->tally.tiles.list, tile_order);
    for (uint32_t n = 0; n < visible->tally.tiles.list.count; n++) {
        if (!job_work(call->job, 16) || !VEC_RESERVE(call->job, &visible->cells, TILE_CELLS))
            return 0;
        /* Four lines at a time, which makes the rows about 5% quicker than MASK_EACH does. */
        const TallyTile *tile = visible->tally.tiles.list.items[n].block;
        for (uint32_t y = 0; y < TILE_SIDE; y += 4) {
            uint64_t bits = 0;
            for (uint32_t line = 0; line < 4; line++)
                bits |= (uint64_t)tile->seen.rows[y + line] << line * TILE_SIDE;
            for (; bits; bits &= bits - 1)
                visible->cells.items[visible->cells.count++] =
                    n * TILE_CELLS + y * TILE_SIDE + (uint32_t)__builtin_ctzll(bits);
        }
    }
    return visible->cells.count;
}

static void visible_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const VisibleRows *visible = rows;
    uint32_t index = visible->cells.items[row], cell = index % TILE_CELLS;
    const TallyTile *tile = visible->tally.tiles.list.items[index / TILE_CELLS].block;
    Part part = rows_part(rows, column);
    if (part.output == VISIBLE_PLACE) {
        Point point = tally_point(tile, cell);
        codec_give(visible->rows.codec, &point, part.axis, result);
    } else {
        sqlite3_result_int64(result, part.output == VISIBLE_WALL ? mask_has(&tile->walls, cell)
                                                                 : tally_count(tile, cell));
    }
}

static void visible_write(Array *array, void *rows, size_t count) {
    (void)count;
    const VisibleRows *visible = rows;
    for (size_t n = 0; n < visible->tally.tiles.list.count && job_work(array->job, 16); n++) {
        const TallyTile *tile = visible->tally.tiles.list.items[n].block;
        if (array->part.output == VISIBLE_SEEN_BY) {
            uint32_t counts[TILE_CELLS];
            tally_counts(tile, counts);
            array_put_labels(array, tile->corner, counts);
            continue;
        }
        MASK_EACH (cell, &tile->seen) {
            Point point = tally_point(tile, cell);
            Digits digits;
            Value value = array->part.output == VISIBLE_WALL
                              ? value_of_integer(mask_has(&tile->walls, cell))
                              : codec_value(visible->rows.codec, point, array->part.axis, &digits);
            array_put(array, point, &value);
        }
    }
}

static const ArrayForm visible_array = {
    "seen_by", {'u', 2, false}, 0, .list_count = 1, .write = visible_write};

const Question visible_question = {
    .name = "_visible",
    .parameters = {"points", "radius"},
    .use = USE_VISIBLE,
    .grids_only = true,
    OUTPUTS(visible_outputs),
    .rows_size = sizeof(VisibleRows),
    .list = visible_list,
    .column = visible_column,
    .clear = visible_clear,
    .array = &visible_array,
};
