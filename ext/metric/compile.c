/* Compiles the Prices of a tile. */
#include "metric/step_batch.h"

#include <string.h>

/* There are no branches on a cost, since walls are hard to predict. */
static void prices_observe(Prices *prices, Plane costs, size_t count) {
    double highest[2] = {prices->max_price, 0};
    bool integral = prices->integral;
    for (size_t i = 0; i < count; i++) {
        double cost = plane_at(costs, (ptrdiff_t)i);
        /* A wall becomes NaN, which is never the greater. */
        highest[i & 1] = max_double(cost + (cost - cost), highest[i & 1]);
        double rounded = cost + 0x1p52; /* a double of this size has no fraction */
        if (integral) integral = (cost >= 0x1p52) | (rounded - 0x1p52 == cost);
    }
    prices->max_price = max_double(highest[0], highest[1]);
    prices->integral = integral;
}

/* Keeps some costs, in the narrowest form that holds them all. */
static Plane prices_keep(Job *job, Prices *prices, const double *costs, size_t count) {
    size_t fit = 0;
    while (fit < count && cost_to_byte(costs[fit]) >= 0)
        fit++;
    if (fit == count) {
        uint8_t *bytes = mem_alloc(job, count, 1);
        for (size_t i = 0; bytes && i < count; i++)
            bytes[i] = (uint8_t)min_double(costs[i], BYTE_WALL);
        return (Plane){.bytes = bytes};
    }
    prices_observe(prices, (Plane){.reals = costs}, count);
    while (fit < count && (float)costs[fit] == costs[fit])
        fit++;
    if (fit < count) {
        double *reals = mem_alloc(job, count, sizeof *reals);
        return (Plane){.reals = reals ? memcpy(reals, costs, count * sizeof *reals) : NULL};
    }
    float *floats = mem_alloc(job, count, sizeof *floats);
    for (size_t i = 0; floats && i < count; i++)
        floats[i] = (float)costs[i];
    return (Plane){.floats = floats};
}

/* Keeps the halo's costs, without the rim that only a large mover needed. */
static void prices_keep_cell_costs(Job *job, Prices *prices, const Metric *metric, Halo *halo) {
    int reach = metric->moves->reach;
    int depth = rules_leave_floor(&metric->rules);
    int side = prices->stride = TILE_SIDE + 2 * reach;
    int rows = side * (2 * depth + 1);
    prices->layer = side * side;
    for (int row = 0; row < rows; row++) {
        memmove(&halo->block[(ptrdiff_t)row * side],
                &halo->block[halo_at(halo, 0, row % side, row / side)],
                (size_t)side * sizeof(double));
    }
    Plane plane = prices_keep(job, prices, halo->block, (size_t)rows * (size_t)side);
    int corner = depth * prices->layer + reach * side + reach;
    prices->kept_cell_costs = plane_block(plane);
    prices->cell_costs = plane_shifted(plane, corner);
}

static void prices_borrow_cell_costs(Prices *prices) {
    prices->cell_costs = tile_plane(prices->tile);
    prices->stride = TILE_SIDE;
    if (!plane_is_bytes(prices->cell_costs)) prices_observe(prices, prices->cell_costs, TILE_CELLS);
}

static void prices_keep_own(Job *job, Prices *prices, const StepBatch *batch, int filed) {
    double costs[TILE_CELLS];
    Mask *legal = &prices->legal[filed];
    step_batch_price(batch, legal, costs);
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        if (!mask_has(legal, cell))
            costs[cell] = COST_WALL;
        else if (costs[cell] == COST_WALL) /* too large to be finite */
            prices->max_price = INFINITY;
    }
    if (!prices->own)
        prices->own = mem_zeroed(job, (size_t)batch->metric->moves->count, sizeof(Plane));
    if (prices->own) prices->own[filed] = prices_keep(job, prices, costs, TILE_CELLS);
}

static void prices_add_move(Job *job, Prices *prices, Halo *halo, Direction direction, int filed) {
    const Move *move = &prices->owner->moves->list[filed];
    StepBatch batch = {prices->owner, halo, filed, {0, 0, 0}};
    if (direction == IN) batch = (StepBatch){prices->owner, halo, move->back, move->to};
    Mask *legal = &prices->legal[filed];
    step_batch_find_open(&batch, legal);
    bool pays_own_cell = direction == IN || move->share_count > 1;
    uint32_t unpriced = 0;
    for (int y = 0; y < TILE_SIDE; y++) {
        legal->rows[y] &= prices->stand.rows[y];
        unpriced |= halo_row(halo->open, move->to, y) & ~(uint32_t)legal->rows[y] &
                    (pays_own_cell ? halo_row(halo->open, (Offset){0, 0, 0}, y) : UINT32_MAX);
    }
    if ((uint16_t)unpriced && filed < FLAT_MOVES) prices->masked |= (uint8_t)(1U << filed);
    if (step_batch_has_own_prices(&batch)) prices_keep_own(job, prices, &batch, filed);
}

/* A bit for each coordinate of a tile that is at least `limit`. */
static unsigned coordinates_from(int64_t corner, int64_t limit) {
    double first = coordinate_gap(corner, limit);
    return first >= TILE_SIDE ? 0 : 0xffffU << (first > 0 ? (int)first : 0) & UINT16_MAX;
}

/* The cells of a tile that lie off a wrapped axis, or within `margin` of its ends. */
static unsigned coordinates_near_seam(int64_t corner, int64_t period, int margin) {
    if (!period) return 0;
    return coordinates_from(corner, period - margin) |
           (~coordinates_from(corner, margin) & UINT16_MAX);
}

static Mask cells_near_seams(const Tile *tile, const Rules *rules, int margin) {
    unsigned columns = coordinates_near_seam(tile->corner.x, rules->wrap.x, margin);
    unsigned rows = coordinates_near_seam(tile->corner.y, rules->wrap.y, margin);
    Mask cells;
    for (int y = 0; y < TILE_SIDE; y++)
        cells.rows[y] = (uint16_t)(rows >> y & 1 ? UINT16_MAX : columns);
    return cells;
}

static void prices_find_cells(Prices *prices, const Metric *metric, Halo *halo) {
    Mask outside = cells_near_seams(prices->tile, &metric->rules, 0);
    prices->portals = cells_near_seams(prices->tile, &metric->rules, metric->moves->reach);
    prices->seam = mask_next(&prices->portals, 0) < TILE_CELLS;
    for (int entering = 0; entering < 2; entering++) {
        BoxWalk walk = links_in(metric->rules.links, entering, tile_box(prices->tile));
        for (const Link *link; (link = box_walk_next(&walk));)
            mask_set(&prices->portals, tile_cell(link->from), true);
    }
    for (int y = 0; y < TILE_SIDE; y++) {
        prices->stand.rows[y] =
            (uint16_t)(halo_row(halo->open, (Offset){0, 0, 0}, y) & ~outside.rows[y]);
        prices->portals.rows[y] &= prices->stand.rows[y];
        prices->has_portals |= prices->portals.rows[y] != 0;
    }
}

static void prices_list_links(Job *job, Prices *prices, const Metric *metric, Direction direction) {
    const Links *links = metric->rules.links;
    const Link *first = direction == IN ? links->forward.items : links->backward;
    BoxWalk walk = links_in(links, direction == OUT, tile_box(prices->tile));
    VEC(OnwardLink) list = {0};
    for (const Link *link; (link = box_walk_next(&walk));) {
        unsigned cell = tile_cell(link->from);
        bool inside = point_equal(tile_corner(link->to), prices->tile->corner);
        if (!cost_is_open(link->cost) || !mask_has(&prices->stand, cell) ||
            (inside && !mask_has(&prices->stand, tile_cell(link->to))))
            continue;
        (void)VEC_PUSH(job, &list,
                       (OnwardLink){link->cost, world_find(metric->world, link->to),
                                    (uint32_t)(link - first), (uint16_t)cell, inside});
    }
    prices->onward = list.items;
    prices->onward_count = (uint32_t)list.count;
}

static bool moves_pass_corners(const Moves *moves) {
    return moves->list[SOUTH_EAST].clear_ways > 0;
}

Prices *prices_compile(Job *job, const Metric *metric, uint32_t number, Direction direction) {
    const Rules *rules = &metric->rules;
    const Moves *moves = metric->moves;
    Grid *grid = &metric->world->grid;
    const Tile *tile = grid->tiles.items[number];
    /* Then each step pays for a cell of the tile itself, just as the grid has it. */
    bool inward = direction == IN && moves->list[0].share_count == 1 && rules->size == 1;
    bool wraps = rules->wrap.x || rules->wrap.y;
    Halo halo = {.wants_cell_costs =
                     !inward || wraps || !metric->traits.cell_priced || metric->base,
                 .guesses = grid->read_tile && inward && !wraps && metric->traits.uniform &&
                            !moves_pass_corners(moves)};
    Prices *prices = NULL;
    if (halo_read(job, &halo, metric, tile))
        prices = mem_zeroed(job, 1, sizeof *prices + (size_t)moves->count * sizeof(Mask));
    if (prices) {
        *prices = (Prices){metric, tile, .max_price = BYTE_WALL, .integral = true,
                           .guesses = halo.guesses};
        prices_find_cells(prices, metric, &halo);
        if (prices->has_portals && rules->links) prices_list_links(job, prices, metric, direction);
        for (uint32_t left = moves->used; left; left &= left - 1)
            prices_add_move(job, prices, &halo, direction, __builtin_ctz(left));
        if (inward && memcmp(&prices->stand, &tile->open, sizeof(Mask)) == 0)
            prices_borrow_cell_costs(prices);
        else
            prices_keep_cell_costs(job, prices, metric, &halo);
    }
    halo_free(&halo);
    if (job_ok(job)) return prices;
    if (prices) prices_free(prices, moves);
    return NULL;
}

size_t prices_size(const Prices *prices, const Moves *moves) {
    size_t size = mem_size(prices) + mem_size(prices->kept_cell_costs) + mem_size(prices->own) +
                  mem_size(prices->onward);
    for (int move = 0; prices->own && move < moves->count; move++)
        size += mem_size(plane_block(prices->own[move]));
    return size;
}

void prices_free(Prices *prices, const Moves *moves) {
    for (int move = 0; prices->own && move < moves->count; move++)
        mem_free(plane_block(prices->own[move]));
    mem_free(prices->own);
    mem_free(prices->onward);
    mem_free(prices->kept_cell_costs);
    mem_free(prices);
}
