/* The one place where the rules say whether a step can be made, and what it costs. */
#include "metric/halo.h"

static Offset offset_add(Offset a, Offset b) {
    return (Offset){(int8_t)(a.x + b.x), (int8_t)(a.y + b.y), (int8_t)(a.z + b.z)};
}

/* Keeps in `rows` the cells for which a step from `at` ends on an open cell, with no crossing
 * closed in its way. Gives where it ends. */
static Offset step_batch_pass(const StepBatch *batch, Offset at, ptrdiff_t move,
                              uint32_t rows[TILE_SIDE]) {
    Halo *halo = batch->halo;
    HaloBits *closed = move_is_knights(batch->move) ? halo->closed_to_knights : halo->closed;
    Offset end = offset_add(at, halo->metric->moves->list[move].to);
    for (int y = 0; y < TILE_SIDE; y++)
        rows[y] &= halo_row(halo->open, end, y);
    for (int y = 0; closed && y < TILE_SIDE; y++)
        rows[y] &= ~halo_row(closed[move], at, y);
    return end;
}

/* Keeps in `rows` the cells for which enough of the move's ways are clear: one, or all. */
static void step_batch_pass_ways(const StepBatch *batch, uint32_t rows[TILE_SIDE]) {
    const Move *move = batch->move;
    bool all = move->clear_ways == move->way_count;
    uint32_t some[TILE_SIDE] = {0};
    for (int way = 0; way < move->way_count; way++) {
        uint32_t clear[TILE_SIDE];
        memcpy(clear, rows, sizeof clear);
        Offset at = batch->from;
        /* The orders are the rotations, and then those backwards. */
        for (int i = 0, count = move->side_count; i < count; i++) {
            int side = (way + (way < count ? i : count - i)) % count;
            at = step_batch_pass(batch, at, move->sides[side], all ? rows : clear);
        }
        for (int y = 0; y < TILE_SIDE; y++)
            some[y] |= clear[y];
    }
    for (int y = 0; y < TILE_SIDE; y++)
        rows[y] &= some[y];
}

void step_batch_find_open(const StepBatch *batch, Mask *legal) {
    const Metric *metric = batch->halo->metric;
    const Move *move = batch->move;
    bool columns = rules_offset_columns(&metric->rules);
    /* A tile begins on an even line. `even` has the cells whose steps begin on an even one. */
    uint32_t from_even = move->from_line[0] ? UINT32_MAX : 0;
    uint32_t from_odd = move->from_line[1] ? UINT32_MAX : 0;
    uint32_t rows[TILE_SIDE];
    for (int y = 0; y < TILE_SIDE; y++) {
        uint32_t even = columns ? 0x5555U << (batch->from.x & 1) : ((y + batch->from.y) & 1) - 1U;
        rows[y] =
            halo_row(batch->halo->open, batch->from, y) & ((even & from_even) | (~even & from_odd));
    }
    step_batch_pass(batch, batch->from, move - metric->moves->list, rows);
    if (move->clear_ways > 0) step_batch_pass_ways(batch, rows);
    for (int y = 0; y < TILE_SIDE; y++)
        legal->rows[y] = (uint16_t)rows[y];
}

/* Where in the halo's planes the step of the tile's first cell has a cell at this offset. */
static int step_batch_at(const StepBatch *batch, Offset by) {
    by = offset_add(batch->from, by);
    return halo_at(batch->halo, by.x, by.y, by.z);
}

/* Under `degrees`: the length that the step for row y would have if it lay all in the row of one of
 * its cells. */
static double step_batch_length_at(const StepBatch *batch, int y, Offset cell) {
    Offset to = batch->move->to;
    double width = batch->halo->widths[y + batch->from.y + cell.y + MAX_REACH];
    return rules_length_at(&batch->halo->metric->rules, width, to.x, to.y);
}

/* The true length of the steps for row y. In degrees, each half is measured in its end's row. */
static double step_batch_run(const StepBatch *batch, int y) {
    if (!rules_in_degrees(&batch->halo->metric->rules)) return batch->move->run;
    double first = step_batch_length_at(batch, y, (Offset){0, 0, 0});
    return (first + step_batch_length_at(batch, y, batch->move->to)) / 2;
}

static void step_batch_price_cells(const StepBatch *batch, double *restrict prices) {
    const Halo *halo = batch->halo;
    const Move *move = batch->move;
    bool degrees = rules_in_degrees(&halo->metric->rules);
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

static void step_batch_price_slopes(const StepBatch *batch, Mask *legal, double *prices) {
    const Halo *halo = batch->halo;
    const Rules *rules = &halo->metric->rules;
    const double *from = halo->heights + step_batch_at(batch, (Offset){0, 0, 0});
    const double *to = halo->heights + step_batch_at(batch, batch->move->to);
    for (int y = 0; y < TILE_SIDE; y++, from += halo->stride, to += halo->stride) {
        double run = step_batch_run(batch, y);
        for (unsigned left = legal->rows[y]; left; left &= left - 1) {
            int x = __builtin_ctz(left);
            double *price = &prices[y * TILE_SIDE + x];
            double rise = to[x] - from[x];
            double factor = rules_slope_factor(rules, rise / run);
            *price = (factor > 0 ? *price * factor : 0) +
                     fabs(rise) * (rise > 0 ? rules->climb : rules->descend);
            if (isinf(factor) ||
                !fits_budget(fabs(rise), rise > 0 ? rules->max_climb : rules->max_descend))
                mask_set(legal, (unsigned)(y * TILE_SIDE + x), false);
        }
    }
}

/* Lists the cells of the tile whose steps pay a charge, and gives how many. A step enters each of
 * its shares, but for the one where it begins. */
static int step_batch_payers(const StepBatch *batch, const Charge *charge,
                             unsigned cells[MAX_SHARES]) {
    const Move *move = batch->move;
    if (charge->move != NO_MOVE && charge->move != move - batch->halo->metric->moves->list)
        return 0;
    int count = 0;
    for (int share = move->share_count > 1; share < move->share_count; share++) {
        Offset at = offset_add(batch->from, move->shares[share]);
        unsigned x = (unsigned)(charge->x - at.x);
        unsigned y = (unsigned)(charge->y - at.y);
        if (charge->z == at.z && (x | y) < TILE_SIDE) cells[count++] = y * TILE_SIDE + x;
    }
    return count;
}

bool step_batch_price(const StepBatch *batch, Mask *legal, double prices[TILE_CELLS]) {
    const Halo *halo = batch->halo;
    unsigned cells[MAX_SHARES];
    bool plain = halo->metric->traits.uniform;
    VEC_EACH (charge, &halo->charges)
        plain = plain && step_batch_payers(batch, charge, cells) == 0;
    if (plain) return false;
    const Mask open = *legal;
    step_batch_price_cells(batch, prices);
    if (halo->heights) step_batch_price_slopes(batch, legal, prices);
    /* A crossing's price replaces that of its one step, and an extra cost is added last. */
    VEC_EACH (charge, &halo->charges) {
        if (charge->move == NO_MOVE || step_batch_payers(batch, charge, cells) == 0) continue;
        prices[cells[0]] = charge->cost;
        mask_set(legal, cells[0], mask_has(&open, cells[0]));
    }
    VEC_EACH (charge, &halo->charges) {
        if (charge->move != NO_MOVE) continue;
        for (int i = step_batch_payers(batch, charge, cells); i-- > 0;)
            prices[cells[i]] += charge->cost;
    }
    return true;
}
