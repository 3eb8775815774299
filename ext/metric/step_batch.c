#include "metric/step_batch.h"

static Offset offset_add(Offset a, Offset b) {
    return (Offset){(int8_t)(a.x + b.x), (int8_t)(a.y + b.y), (int8_t)(a.z + b.z)};
}

/* Keeps in `rows` the cells for which a step from `at` ends on an open cell, with no crossing
 * closed in its way. */
static void step_batch_pass(const StepBatch *batch, Offset at, int move, uint32_t rows[TILE_SIDE]) {
    Halo *halo = batch->halo;
    Offset end = offset_add(at, batch->metric->moves->list[move].to);
    for (int y = 0; y < TILE_SIDE; y++)
        rows[y] &= halo_row(halo->open, end, y);
    for (int y = 0; halo->closed && y < TILE_SIDE; y++)
        rows[y] &= ~halo_row(halo->closed[move], at, y);
}

/* Keeps in `rows` the cells for which enough of the move's ways are clear: one, or all. */
static void step_batch_pass_ways(const StepBatch *batch, uint32_t rows[TILE_SIDE]) {
    const Move *moves = batch->metric->moves->list;
    const Move *move = &moves[batch->move];
    bool all = move->clear_ways == move->way_count;
    uint32_t some[TILE_SIDE] = {0};
    for (int way = 0; way < move->way_count; way++) {
        uint32_t clear[TILE_SIDE];
        for (int y = 0; y < TILE_SIDE; y++)
            clear[y] = rows[y];
        Offset at = batch->from;
        for (int i = 0; i < move->way_length; i++) {
            step_batch_pass(batch, at, move->ways[way][i], all ? rows : clear);
            at = offset_add(at, moves[move->ways[way][i]].to);
        }
        for (int y = 0; y < TILE_SIDE; y++)
            some[y] |= clear[y];
    }
    for (int y = 0; y < TILE_SIDE; y++)
        rows[y] &= some[y];
}

/* A knight's line goes from cell to cell three times, and any other move once. */
static int step_batch_legs(const StepBatch *batch) {
    return batch->metric->moves->list[batch->move].share_count == MAX_SHARES ? LONGEST_WAY : 1;
}

/* The cell of the tile whose step meets a mark on that leg, or -1. */
static int step_batch_marked_cell(const StepBatch *batch, const Mark *mark, int leg) {
    const Move *moves = batch->metric->moves->list;
    bool single = step_batch_legs(batch) == 1;
    int move = single ? batch->move : moves[batch->move].ways[0][leg];
    Offset at = single ? batch->from : offset_add(batch->from, moves[batch->move].shares[leg]);
    if (mark->move == NO_MOVE)
        at = offset_add(at, moves[move].to);
    else if (mark->move != move)
        return -1;
    int x = mark->x - at.x;
    int y = mark->y - at.y;
    bool inside = mark->z == at.z && x >= 0 && x < TILE_SIDE && y >= 0 && y < TILE_SIDE;
    return inside ? y * TILE_SIDE + x : -1;
}

void step_batch_find_open(const StepBatch *batch, Mask *legal) {
    const Move *move = &batch->metric->moves->list[batch->move];
    bool columns = rules_offset_columns(&batch->metric->rules);
    /* A tile begins on an even line. These are for the cells whose steps begin on such a one. */
    uint32_t from_even = move->from_line[0] ? UINT32_MAX : 0;
    uint32_t from_odd = move->from_line[1] ? UINT32_MAX : 0;
    uint32_t rows[TILE_SIDE];
    for (int y = 0; y < TILE_SIDE; y++) {
        uint32_t even = columns ? 0x5555U << (batch->from.x & 1) : ((y + batch->from.y) & 1) - 1U;
        rows[y] =
            halo_row(batch->halo->open, batch->from, y) & ((even & from_even) | (~even & from_odd));
    }
    step_batch_pass(batch, batch->from, batch->move, rows);
    if (move->clear_ways > 0) step_batch_pass_ways(batch, rows);
    for (int y = 0; y < TILE_SIDE; y++)
        legal->rows[y] = (uint16_t)rows[y];
    /* A knight's move would leap a toll, so single steps must pay it. */
    for (size_t i = 0; step_batch_legs(batch) > 1 && i < batch->halo->marks.count; i++) {
        const Mark *mark = &batch->halo->marks.items[i];
        for (int leg = 0; mark->move != NO_MOVE && leg < LONGEST_WAY; leg++) {
            int cell = step_batch_marked_cell(batch, mark, leg);
            if (cell >= 0) mask_set(legal, (unsigned)cell, false);
        }
    }
}

bool step_batch_has_own_prices(const StepBatch *batch) {
    for (size_t i = 0; i < batch->halo->marks.count; i++) {
        for (int leg = 0; leg < step_batch_legs(batch); leg++) {
            if (step_batch_marked_cell(batch, &batch->halo->marks.items[i], leg) >= 0) return true;
        }
    }
    return !batch->metric->traits.uniform;
}

/* What a change in height makes of a price. False if it is too steep. */
static bool price_climb(const Rules *rules, double rise, double run, double *price) {
    double factor = rules_slope_factor(rules, rise / run);
    if (isinf(factor)) return false;
    *price = (factor > 0 ? *price * factor : 0) +
             fabs(rise) * (rise > 0 ? rules->climb : rules->descend);
    return fits_budget(fabs(rise), rise > 0 ? rules->max_climb : rules->max_descend);
}

static int step_batch_at(const StepBatch *batch, Offset by) {
    by = offset_add(batch->from, by);
    return halo_at(batch->halo, by.x, by.y, by.z);
}

/* The length that the step for row y would have if it lay all in the row of one of its cells. */
static double step_batch_length_at(const StepBatch *batch, int y, Offset cell) {
    Offset to = batch->metric->moves->list[batch->move].to;
    double width = batch->halo->widths[y + batch->from.y + cell.y + MAX_REACH];
    return rules_length_at(&batch->metric->rules, width, to.x, to.y);
}

/* The true length of the steps for row y. In degrees, each half is measured in the row at its end.
 */
static double step_batch_run(const StepBatch *batch, int y) {
    const Move *move = &batch->metric->moves->list[batch->move];
    if (!rules_in_degrees(&batch->metric->rules)) return move->run;
    return (step_batch_length_at(batch, y, (Offset){0, 0, 0}) +
            step_batch_length_at(batch, y, move->to)) /
           2;
}

static void step_batch_price_cell_costs(const StepBatch *batch, double *restrict prices) {
    const Halo *halo = batch->halo;
    const Move *move = &batch->metric->moves->list[batch->move];
    bool degrees = rules_in_degrees(&batch->metric->rules);
    double length = degrees ? 1 : move->length;
    for (int y = 0; y < TILE_SIDE; y++) {
        double means[TILE_SIDE] = {0};
        for (int i = 0; i < move->share_count; i++) {
            const double *row =
                &halo->cell_costs[step_batch_at(batch, move->shares[i]) + y * halo->stride];
            double part = 1.0 / move->share_count;
            if (degrees)
                part *= move->share_count == 1 ? step_batch_run(batch, y)
                                               : step_batch_length_at(batch, y, move->shares[i]);
            for (int x = 0; x < TILE_SIDE; x++)
                means[x] += row[x] * part;
        }
        for (int x = 0; x < TILE_SIDE; x++)
            prices[y * TILE_SIDE + x] = means[x] * length;
    }
}

void step_batch_price(const StepBatch *batch, Mask *legal, double prices[TILE_CELLS]) {
    const Halo *halo = batch->halo;
    const Move *move = &batch->metric->moves->list[batch->move];
    const Mask open = *legal;
    step_batch_price_cell_costs(batch, prices);
    if (halo->heights) {
        const double *from = halo->heights + step_batch_at(batch, (Offset){0, 0, 0});
        const double *to = halo->heights + step_batch_at(batch, move->to);
        double runs[TILE_SIDE];
        for (int y = 0; y < TILE_SIDE; y++)
            runs[y] = step_batch_run(batch, y);
        MASK_EACH (cell, &open) {
            int at = halo_at(halo, (int)cell % TILE_SIDE, (int)cell / TILE_SIDE, 0);
            if (!price_climb(&batch->metric->rules, to[at] - from[at], runs[cell / TILE_SIDE],
                             &prices[cell]))
                mask_set(legal, cell, false);
        }
    }
    /* A crossing replaces all that, and an extra cost is added last. */
    for (int extras = 0; extras < 2; extras++) {
        for (size_t i = 0; i < halo->marks.count; i++) {
            const Mark *mark = &halo->marks.items[i];
            if ((mark->move == NO_MOVE) != extras) continue;
            for (int leg = 0; leg < step_batch_legs(batch); leg++) {
                int cell = step_batch_marked_cell(batch, mark, leg);
                if (cell < 0 || !mask_has(&open, (unsigned)cell)) continue;
                prices[cell] = extras ? prices[cell] + mark->cost : mark->cost;
                if (!extras) mask_set(legal, (unsigned)cell, true);
            }
        }
    }
}
