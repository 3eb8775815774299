/* Compiles the Prices of a tile. */
#include "metric/halo.h"

typedef struct PricesBlock {
    struct PricesBlock *next;
    double data[];
} PricesBlock;

/* A copy that lasts as long as the prices. NULL if the job failed. */
static void *prices_copy(Job *job, Prices *prices, const void *bytes, size_t size) {
    PricesBlock *block = mem_alloc(job, 1, sizeof *block + size);
    if (!block) return NULL;
    block->next = prices->blocks;
    prices->blocks = block;
    prices->size += mem_size(block);
    return memcpy(block->data, bytes, size);
}

void prices_free(Prices *prices) {
    for (PricesBlock *block = prices->blocks, *next; block; block = next) {
        next = block->next;
        mem_free(block);
    }
    mem_free(prices);
}

/* Updates `max_price` and `integral`. It has no branch on a cost, as walls are hard to predict. */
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
    float narrow[HALO_LAYERS * (TILE_SIDE + 2) * (TILE_SIDE + 2)];
    assert(costs && count <= COUNT_OF(narrow));
    if (costs_to_bytes(costs, (int)count, (uint8_t *)narrow))
        return (Plane){.bytes = prices_copy(job, prices, narrow, count)};
    prices_observe(prices, (Plane){.reals = costs}, count);
    if (costs_to_floats(costs, (int)count, narrow))
        return (Plane){.floats = prices_copy(job, prices, narrow, count * sizeof(float))};
    return (Plane){.reals = prices_copy(job, prices, costs, count * sizeof(double))};
}

/* Keeps the halo's costs, without the rim that only a large mover needed. */
static void prices_keep_cell_costs(Job *job, Prices *prices, Halo *halo) {
    int reach = halo->metric->moves->reach;
    int depth = halo->metric->traits.leaves_floor;
    int side = prices->stride = TILE_SIDE + 2 * reach;
    int rows = side * (2 * depth + 1);
    prices->layer = side * side;
    for (int row = 0; row < rows; row++) {
        memmove(&halo->block[(ptrdiff_t)row * side],
                &halo->block[halo_at(halo, 0, row % side, row / side)],
                (size_t)side * sizeof(double));
    }
    Plane plane = prices_keep(job, prices, halo->block, (size_t)rows * (size_t)side);
    prices->kept_cell_costs = prices->blocks;
    prices->cell_costs = plane_shifted(plane, depth * prices->layer + reach * side + reach);
}

static void prices_keep_own(Job *job, Prices *prices, int filed, double costs[TILE_CELLS]) {
    for (unsigned cell = 0; cell < TILE_CELLS; cell++) {
        if (!mask_has(&prices->legal[filed], cell))
            costs[cell] = COST_WALL;
        else if (costs[cell] == COST_WALL) /* too large to be finite */
            prices->max_price = INFINITY;
    }
    static const Plane none[MAX_MOVES];
    size_t size = (size_t)prices->owner->moves->count * sizeof(Plane);
    if (!prices->own) prices->own = prices_copy(job, prices, none, size);
    if (prices->own) prices->own[filed] = prices_keep(job, prices, costs, TILE_CELLS);
    prices->own_moves |= 1U << filed;
}

static void prices_add_move(Job *job, Prices *prices, Halo *halo, Direction direction, int filed) {
    const Move *moves = halo->metric->moves->list;
    const Move *move = &moves[filed];
    StepBatch batch = {halo, move, {0, 0, 0}};
    if (direction == IN) batch = (StepBatch){halo, &moves[move->back], move->to};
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
    double costs[TILE_CELLS];
    if (step_batch_price(&batch, legal, costs)) prices_keep_own(job, prices, filed, costs);
}

/* The cells of a tile that lie between the seams, and at least `margin` from them. */
static Mask cells_between_seams(const Tile *tile, Point wrap, int margin) {
    Box inner = {{wrap.x ? margin : INT64_MIN, wrap.y ? margin : INT64_MIN, INT64_MIN},
                 {wrap.x ? wrap.x - 1 - margin : INT64_MAX,
                  wrap.y ? wrap.y - 1 - margin : INT64_MAX, INT64_MAX}};
    inner = box_intersection(inner, tile_box(tile));
    return box_is_empty(inner) ? (Mask){{0}} : part_mask(inner);
}

/* Sets `stand`, `portals` and the flags that go with them. */
static void prices_find_cells(Prices *prices, Halo *halo) {
    const Metric *metric = halo->metric;
    Mask on_map = cells_between_seams(prices->tile, metric->rules.wrap, 0);
    Mask inner = cells_between_seams(prices->tile, metric->rules.wrap, metric->moves->reach);
    for (int entering = 0; entering < 2; entering++) {
        BoxWalk walk = links_in(metric->rules.links, entering, tile_box(prices->tile));
        for (const Link *link; (link = box_walk_next(&walk));)
            mask_set(&prices->portals, tile_cell(link->from), true);
    }
    for (int y = 0; y < TILE_SIDE; y++) {
        uint16_t stand = (uint16_t)halo_row(halo->open, (Offset){0, 0, 0}, y) & on_map.rows[y];
        prices->stand.rows[y] = stand;
        prices->portals.rows[y] = (prices->portals.rows[y] | (uint16_t)~inner.rows[y]) & stand;
        prices->seam |= inner.rows[y] != UINT16_MAX;
        prices->has_portals |= prices->portals.rows[y] != 0;
    }
}

static void prices_list_links(Job *job, Prices *prices, const Metric *metric, Direction direction) {
    const Links *links = metric->rules.links;
    const Link *first = direction == IN ? links->forward.items : links->backward;
    BoxWalk walk = links_in(links, direction == OUT, tile_box(prices->tile));
    AUTO_FREE VEC(OnwardLink) list = {0};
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
    if (list.count == 0) return;
    prices->onward = prices_copy(job, prices, list.items, list.count * sizeof(OnwardLink));
    prices->onward_count = (uint32_t)list.count;
}

Prices *prices_compile(Job *job, const Metric *metric, uint32_t number, Direction direction) {
    const Rules *rules = &metric->rules;
    const Moves *moves = metric->moves;
    Grid *grid = &metric->world->grid;
    const Tile *tile = grid->tiles.items[number];
    /* An inward step pays for a cell of the tile itself, so the grid's own costs can serve. */
    bool inward = direction == IN && moves->list[0].share_count == 1 && rules->size == 1;
    bool local = inward && !rules->wrap.x && !rules->wrap.y;
    ON_EXIT(halo_free)
    Halo halo = {metric, .wants_cell_costs = !local || !metric->traits.cell_priced || metric->base,
                 .guesses = grid->read_tile && local && metric->traits.uniform &&
                            moves->list[SOUTH_EAST].clear_ways == 0};
    if (!halo_read(job, &halo, tile)) return NULL;
    Prices *prices = mem_zeroed(job, 1, sizeof *prices + (size_t)moves->count * sizeof(Mask));
    if (!prices) return NULL;
    *prices = (Prices){metric, tile, tile_plane(tile), TILE_SIDE, .max_price = BYTE_WALL};
    prices->integral = true;
    prices->guesses = halo.guesses;
    prices->size = mem_size(prices);
    prices_find_cells(prices, &halo);
    if (prices->has_portals && rules->links) prices_list_links(job, prices, metric, direction);
    for (uint32_t left = moves->used; left; left &= left - 1)
        prices_add_move(job, prices, &halo, direction, __builtin_ctz(left));
    if (!inward || memcmp(&prices->stand, &tile->open, sizeof(Mask)) != 0)
        prices_keep_cell_costs(job, prices, &halo);
    else if (!plane_is_bytes(prices->cell_costs))
        prices_observe(prices, prices->cell_costs, TILE_CELLS);
    if (job_ok(job)) return prices;
    prices_free(prices);
    return NULL;
}
