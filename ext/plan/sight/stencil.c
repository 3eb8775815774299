/* Field of view within a window of 31 by 31 cells, a row of which is one word. The shadow of a wall
 * depends only on where it lies from the viewer, so each is worked out once, as a mask of the
 * window. A viewer then sees what is left after the masks of all the walls round it. */
#include "plan/sight/view.h"

/* Fewer than FEWEST_VIEWERS do not repay working out the masks. */
enum { STENCIL_REACH = 15, STENCIL_SIDE = 32, FEWEST_VIEWERS = 12 };

typedef uint32_t FourRows __attribute__((vector_size(16), aligned(4)));

/* The viewer is bit `reach` of row `reach`. */
typedef union {
    uint32_t rows[STENCIL_SIDE];
    FourRows fours[STENCIL_SIDE / 4];
} Stencil;

typedef struct {
    const View *view;
    int reach;
    Stencil disc;     /* the cells within the radius */
    Stencil *shadows; /* for each cell of the window, by y * STENCIL_SIDE + x */
} Stencils;

/* The line to (x, y) enters the cell (a, b) of its bounding box if 2 |ay - bx| < |x| + |y|. Where
 * the two are equal it touches a corner, which closes it if `grazes`. */
static void stencil_shade(Stencil *shadow, int reach, int a, int b, bool grazes) {
    for (int y = b > 0 ? b : -reach; y <= (b < 0 ? b : reach); y++) {
        for (int x = a > 0 ? a : -reach; x <= (a < 0 ? a : reach); x++)
            shadow->rows[y + reach] |= (uint32_t)(2 * abs(a * y - b * x) < abs(x) + abs(y) + grazes)
                                       << (x + reach);
    }
}

/* A tile that meets the window, with its corner's position there. */
typedef struct {
    const Prices *prices;
    uint32_t number;
    int x, y;
} StencilTile;

/* Reads the window's cells. Gives how many tiles it lists. */
static int stencil_read(const Stencils *stencils, Place viewer, Stencil *open, Stencil *present,
                        StencilTile tiles[9]) {
    const View *view = stencils->view;
    Grid *grid = &view->metric->world->grid;
    int reach = stencils->reach, count = 0;
    int own_x = reach - place_x(viewer), own_y = reach - place_y(viewer); /* its tile's corner */
    for (int y = -(-own_y & (TILE_SIDE - 1)); y <= 2 * reach; y += TILE_SIDE) {
        for (int x = -(-own_x & (TILE_SIDE - 1)); x <= 2 * reach; x += TILE_SIDE) {
            uint32_t number = grid_beside(view->job, grid, grid_tile(grid, viewer),
                                          (x - own_x) / TILE_SIDE, (y - own_y) / TILE_SIDE);
            const Prices *prices =
                number ? metric_prices(view->job, view->metric, number, OUT) : NULL;
            if (!prices) continue;
            const Tile *tile = prices->tile;
            tiles[count++] = (StencilTile){prices, number, x, y};
            for (int row = max_int(-y, 0); row < min_int(TILE_SIDE, 2 * reach + 1 - y); row++) {
                open->rows[y + row] |=
                    (uint32_t)((uint64_t)prices->stand.rows[row] << (x + TILE_SIDE) >> TILE_SIDE);
                present->rows[y + row] |=
                    (uint32_t)((uint64_t)tile->present.rows[row] << (x + TILE_SIDE) >> TILE_SIDE);
            }
        }
    }
    return count;
}

static void stencil_look(const Stencils *stencils, Place viewer) {
    const View *view = stencils->view;
    Stencil open = {{0}}, present = {{0}}, dark = {{0}}, seen;
    StencilTile tiles[9];
    int count = stencil_read(stencils, viewer, &open, &present, tiles);
    int side = 2 * stencils->reach + 1;
    for (int y = 0; y < side; y += 2) {
        uint64_t walls = (stencils->disc.rows[y] & ~open.rows[y]) |
                         (uint64_t)(stencils->disc.rows[y + 1] & ~open.rows[y + 1]) << STENCIL_SIDE;
        for (; walls; walls &= walls - 1) {
            const Stencil *shadow = &stencils->shadows[y * STENCIL_SIDE + __builtin_ctzll(walls)];
            UNROLLED(8)
            for (int n = 0; n < STENCIL_SIDE / 4; n++)
                dark.fours[n] |= shadow->fours[n];
        }
    }
    uint32_t lit[STENCIL_SIDE + 2] = {0};
    for (int y = 0; y < STENCIL_SIDE; y++)
        lit[y + 1] = stencils->disc.rows[y] & ~dark.rows[y];
    for (int y = 0; y < STENCIL_SIDE; y++) {
        uint32_t near = lit[y] | lit[y + 1] | lit[y + 2];
        uint32_t walls = stencils->disc.rows[y] & present.rows[y] & ~open.rows[y];
        seen.rows[y] = lit[y + 1] | ((near << 1 | near | near >> 1) & walls);
    }
    for (const StencilTile *tile = tiles; tile < tiles + count; tile++) {
        Mask cells = {{0}};
        for (int row = max_int(-tile->y, 0); row < min_int(TILE_SIDE, side - tile->y); row++)
            cells.rows[row] = (uint16_t)((uint64_t)seen.rows[tile->y + row] << TILE_SIDE >>
                                         (tile->x + TILE_SIDE));
        if (!tally_add(view->job, view->tally, tile->number, tile->prices, cells)) return;
    }
}

Attempt stencil_run(const View *view) {
    const Metric *metric = view->metric;
    const Move *diagonal = &metric->moves->list[SOUTH_EAST];
    bool grazes = diagonal->clear_ways == diagonal->way_count;
    int reach = max_int(view_reach(view, 0, 0), view_reach(view, 1, 0));
    if (view->count < FEWEST_VIEWERS || reach > STENCIL_REACH || !metric->traits.walls_only ||
        rules_in_degrees(&metric->rules) || !(grazes || diagonal->clear_ways == 0))
        return ATTEMPT_DECLINED;
    size_t side = 2 * (size_t)reach + 1;
    AUTO_FREE Stencil *shadows = mem_zeroed(view->job, side * STENCIL_SIDE, sizeof *shadows);
    if (!shadows) return ATTEMPT_FAILED;
    Stencils stencils = {view, reach, .shadows = shadows};
    for (int y = -reach; y <= reach; y++) {
        int across = view_reach(view, 1, abs(y));
        for (int x = -across; x <= across; x++) {
            stencils.disc.rows[y + reach] |= 1U << (x + reach);
            stencil_shade(&shadows[(y + reach) * STENCIL_SIDE + x + reach], reach, x, y, grazes);
        }
    }
    for (size_t n = 0; n < view->count && job_ok(view->job) && job_work(view->job, 16); n++) {
        if (view->viewers[n]) stencil_look(&stencils, view->viewers[n]);
    }
    return job_attempt(view->job, true);
}
