/* The pruning rules of jump point search (Harabor and Grastien, 2011), read from masks of steps and
 * not from walls, so that they hold under any rules of movement. */
#include "search/jps/jps.h"

/* Takes the unusual steps into a cell out of the table. The cell is in the tile or next to it. */
static void table_find_unusual_steps(JumpTable *table, const Prices *prices, double cost, int x,
                                     int y) {
    const Moves *moves = prices->owner->moves;
    unsigned cell = tile_cell((Point){x, y, 0});
    if (!mask_has(&prices->stand, cell) || (!prices->own_moves && moves->list[0].share_count == 1 &&
                                            prices_cell_costs(prices, cell) == cost))
        return;
    for (int move = 0; move < FLAT_MOVES; move++) {
        int back = move_turned(move, 4);
        if (!mask_has(&prices->legal[back], cell) ||
            prices_at(prices, moves, IN, back, cell) == cost * moves->list[move].length)
            continue;
        table->entries[move][y + 1] &= ~(1U << (x + 1));
        Point from = {x - move_dx(move), y - move_dy(move), 0};
        if (!((from.x | from.y) & -TILE_SIDE)) mask_set(&table->unusual, tile_cell(from), true);
    }
}

/* Fills in the usual steps and the unusual cells. It reads steps IN, so that it shares compiled
 * tiles with the tile sweeps. */
static bool table_read(Job *job, JumpTable *table, Metric *metric, double cost, const Tile *tile) {
    static const Mask none[FLAT_MOVES];
    const CostStats *stats = &metric->world->grid.stats;
    const Prices *around[9];
    const Mask *legal[9];
    bool all_usual = stats->cheapest[0].cost == stats->highest;
    for (int i = 0; i < 9; i++) {
        uint32_t number = tile->beside[beside_index(i % 3 - 1, i / 3 - 1, 0)];
        around[i] = number ? metric_prices(job, metric, number, IN) : NULL;
        if (number && !around[i]) return false;
        legal[i] = number ? around[i]->legal : none;
        all_usual &= !number || !around[i]->own_moves;
    }
    table->unusual = around[4] ? around[4]->portals : none[0];
    for (int y = -1; y <= TILE_SIDE; y++) {
        int middle = 4 + 3 * (y >> TILE_SHIFT);
        int row = y & (TILE_SIDE - 1);
        UNROLLED(8)
        for (int move = 0; move < FLAT_MOVES; move++) {
            int back = move_turned(move, 4);
            table->entries[move][y + 1] =
                (uint32_t)legal[middle - 1][back].rows[row] >> (TILE_SIDE - 1) |
                (uint32_t)legal[middle][back].rows[row] << 1 |
                (legal[middle + 1][back].rows[row] & 1U) << (TILE_SIDE + 1);
        }
        for (int x = -1; !all_usual && x <= TILE_SIDE; x++) {
            const Prices *prices = around[middle + (x >> TILE_SHIFT)];
            if (prices) table_find_unusual_steps(table, prices, cost, x, y);
        }
    }
    return true;
}

/* Bit x says whether two usual steps, or one, lead on from (x + dx, y). */
ALWAYS_INLINE uint32_t table_way(const JumpTable *table, int first, int second, int dx, int y) {
    uint32_t row = jump_table_usual(table, first, dx, y);
    if (second == NO_MOVE) return row;
    return row & jump_table_usual(table, second, dx + move_dx(first), y + move_dy(first));
}

/* A diagonal that is no cheaper than two side steps is needed only where those are closed. */
static void table_drop_diagonals(JumpTable *table) {
    for (int move = SOUTH_EAST; move < FLAT_MOVES; move += 2) {
        int left = move_turned(move, -1);
        int right = move_turned(move, 1);
        for (int y = 0; y < TILE_SIDE; y++) {
            uint32_t round =
                table_way(table, left, right, 0, y) | table_way(table, right, left, 0, y);
            table->unusual.rows[y] |= (uint16_t)(jump_table_usual(table, move, 0, y) & ~round);
        }
        memset(table->entries[move], 0, sizeof table->entries[move]);
    }
}

/* The forced neighbours. Bit x says whether a path that comes to (x, y) by `move` may have to turn
 * there by so many eighths. It need not if the cell before has a way to the cell after that is
 * cheaper, or as cheap and ends in a run. */
ALWAYS_INLINE uint32_t table_forced(const JumpTable *table, bool diagonals, int move, int turn,
                                    int y) {
    int side = turn < 0 ? -1 : 1;
    int first = move_turned(move, side);
    int second = NO_MOVE;
    if (!diagonals) {
        if (turn != 2 * side || move % 4 != EAST) return 0;
        first = move_turned(move, turn);
        second = move;
    } else if (move % 2 != 0) {
        if (turn == side) return 0;
        if (turn == 2 * side) second = first;
    } else {
        if (turn == side) second = move;
        if (turn == 3 * side) first = move_turned(first, side);
    }
    int dx = -move_dx(move);
    int before = y - move_dy(move);
    return table_way(table, move, move_turned(move, turn), dx, before) &
           ~table_way(table, first, second, dx, before);
}

static const int turns[] = {-3, -2, -1, 1, 2, 3};

ALWAYS_INLINE void table_find_stops(JumpTable *table, bool diagonals) {
    UNROLLED(8)
    for (int move = 0; move < FLAT_MOVES; move++) {
        Mask stops;
        for (int y = 0; y < TILE_SIDE; y++) {
            uint32_t row = table->unusual.rows[y];
            UNROLLED(6)
            for (size_t i = 0; i < COUNT_OF(turns); i++)
                row |= table_forced(table, diagonals, move, turns[i], y);
            stops.rows[y] = (uint16_t)row;
        }
        table->stops[move] = stops;
    }
}

ALWAYS_INLINE uint16_t row_ahead(uint16_t row, int move, int cells) {
    return (uint16_t)(move == EAST ? row >> cells : row << cells);
}

/* Carries what runs come to back along each row, over twice as many cells each time. */
ALWAYS_INLINE void jump_tile_follow_rows(JumpTile *tile, int move) {
    JumpTable *table = tile->table;
    int entry = line_entry(move_dx(move));
    for (int y = 0; y < TILE_SIDE; y++) {
        uint16_t open = (uint16_t)jump_table_usual(table, move, 0, y);
        uint16_t finds = open & row_ahead(table->stops[move].rows[y], move, 1);
        uint16_t leaves = open & (uint16_t)(1U << (TILE_SIDE - 1 - entry));
        open ^= finds;
        UNROLLED(4)
        for (int cells = 1; cells < TILE_SIDE; cells *= 2) {
            finds |= open & row_ahead(finds, move, cells);
            leaves |= open & row_ahead(leaves, move, cells);
            open &= row_ahead(open, move, cells);
        }
        table->finds[move / 2].rows[y] = finds;
        table->leaves[move / 2].rows[y] = leaves;
    }
    unsigned meets = 0;
    unsigned passes = 0;
    for (int y = 0; y < TILE_SIDE; y++) {
        unsigned ends = table->stops[move].rows[y] | table->finds[move / 2].rows[y];
        meets |= (ends >> entry & 1) << y;
        passes |= ((unsigned)table->leaves[move / 2].rows[y] >> entry & 1) << y;
    }
    tile->meets[move / 2] = (uint16_t)meets;
    tile->passes[move / 2] = (uint16_t)(passes & ~meets);
}

static void jump_tile_follow_columns(JumpTile *tile, int move) {
    JumpTable *table = tile->table;
    uint16_t meets = 0;
    uint16_t passes = UINT16_MAX;
    for (int i = 0; i < TILE_SIDE; i++) {
        int y = move == NORTH ? i : TILE_SIDE - 1 - i;
        uint16_t open = (uint16_t)jump_table_usual(table, move, 0, y);
        table->finds[move / 2].rows[y] = meets &= open;
        table->leaves[move / 2].rows[y] = passes &= open;
        meets |= table->stops[move].rows[y];
        passes &= (uint16_t)~meets;
    }
    tile->meets[move / 2] = meets;
    tile->passes[move / 2] = passes;
}

bool jump_table_is_clear(const JumpTable *table, bool diagonals) {
    for (int move = 0; move < FLAT_MOVES; move += 2 - diagonals) {
        for (int y = 0; y < TILE_SIDE + 2; y++) {
            if (table->entries[move][y] + 1 != 1U << (TILE_SIDE + 2)) return false;
        }
    }
    return mask_next(&table->unusual, 0) == TILE_CELLS;
}

bool jump_tile_derive(Job *job, JumpTile *tile, Metric *metric, Usual usual, uint32_t number,
                      const Mask *arrivals) {
    const Tile *cells = metric->world->grid.tiles.items[number];
    JumpTable *table = tile->table;
    if (!job_work(job, TILE_SIDE) || !table_read(job, table, metric, usual.cost, cells))
        return false;
    for (int move = 0; move < FLAT_MOVES; move++)
        tile->beside[move] = cells->beside[beside_index(move_dx(move), move_dy(move), 0)];
    tile->x = (uint8_t)(cells->corner.x >> TILE_SHIFT & (TORUS - 1));
    tile->y = (uint8_t)(cells->corner.y >> TILE_SHIFT & (TORUS - 1));
    if (!usual.diagonals && metric->moves->used >> SOUTH_EAST & 1) table_drop_diagonals(table);
    for (int y = 0; arrivals && y < TILE_SIDE; y++)
        table->unusual.rows[y] |= arrivals->rows[y];
    if (jump_table_is_clear(table, usual.diagonals))
        memset(table->stops, 0, sizeof table->stops);
    else if (usual.diagonals)
        table_find_stops(table, true);
    else
        table_find_stops(table, false);
    jump_tile_follow_rows(tile, EAST);
    jump_tile_follow_rows(tile, WEST);
    jump_tile_follow_columns(tile, SOUTH);
    jump_tile_follow_columns(tile, NORTH);
    return true;
}

unsigned jump_table_onward(const JumpTable *table, bool diagonals, unsigned way, int x, int y) {
    if (way == ANY_WAY) return diagonals ? UINT8_MAX : UINT8_MAX ^ DIAGONAL_MOVES;
    unsigned onward = 0;
    int aside = diagonals ? 1 : 2;
    for (int move = 2 * (int)way; move <= 2 * (int)way + diagonals; move++) {
        /* If no run stops here, it was a trunk that stopped or paused. */
        bool paused = move_is_trunk(move, diagonals) && !onward;
        if (!(table->stops[move].rows[y] >> x & 1) && !paused) continue;
        onward |= 1U << move;
        if (move_is_trunk(move, diagonals))
            onward |= 1U << move_turned(move, aside) | 1U << move_turned(move, -aside);
        UNROLLED(6)
        for (size_t i = 0; i < COUNT_OF(turns); i++) {
            uint32_t forced = table_forced(table, diagonals, move, turns[i], y) >> x & 1;
            onward |= forced << move_turned(move, turns[i]);
        }
    }
    return onward;
}
