/* Field of view, by shadow casting. Each octant is scanned outwards a column at a time, with a list
 * of the ranges of slope that are still lit.
 *
 * It is exact for the lines of metric/lines.c, because a closed move casts the shadow, and not a
 * wall. Take the octant in which columns run along x, and slopes from 0 to 1. The lines that leave
 * cell (c, r) through its far side have slopes between (2r - 1) / (2c + 1) and (2r + 1) / (2c + 1).
 * The line of that last slope leaves by the corner, and those from there to (2r + 1) / (2c - 1)
 * leave for the next row. */
#include "plan/sight/view.h"

/* A range's ends are nudged by this factor, outwards where the end is lit and inwards where it is
 * not. That is more than rounding, and less than the gap between any two slopes in a map. */
#define NUDGE_UP (1 + 0x1p-48)
#define NUDGE_DOWN (1 - 0x1p-48)

/* The end of an octant. It is nudged less, so that the shadow of a corner on the diagonal always
 * covers it. */
#define JUST_OVER_ONE (1 + 0x1p-50)

typedef struct {
    double low, high;
} Slopes;

typedef VEC(Slopes) SlopeList;

/* A tile, as the viewer in hand sees it. */
typedef struct {
    const Prices *prices;
    uint32_t number;
    int x, y;          /* of its corner, from the viewer */
    Mask open, beside; /* the open cells that are seen, and the cells that touch those */
} ViewTile;

enum { RECENT_SIDE = 4 };

typedef struct {
    Job *job;
    Metric *metric;
    View view;
    Point viewer;
    Pages tiles;                                /* of ViewTile */
    ViewTile *recent[RECENT_SIDE][RECENT_SIDE]; /* some of those, by their position */
    SlopeList lit, next;
} Caster;

/* The tile whose corner lies so far from the viewer. NULL if the map has none there, or the job
 * failed. */
static ViewTile *view_tile_slowly(Caster *caster, int x, int y) {
    Job *job = caster->job;
    Point corner = caster->viewer;
    if (!metric_shift(caster->metric, &corner, x, y, 0)) return NULL;
    uint32_t number = grid_reach(job, &caster->metric->world->grid, corner) / TILE_CELLS;
    ViewTile *tile = pages_find(&caster->tiles, number);
    if (tile || !number) return tile;
    const Prices *prices = metric_prices(job, caster->metric, number, OUT);
    tile = prices ? pages_add(job, &caster->tiles, number) : NULL;
    if (tile) *tile = (ViewTile){prices, number, x, .y = y};
    return tile;
}

/* The same for the tile of any cell. */
static inline ViewTile *view_tile(Caster *caster, int x, int y) {
    x -= (int)((caster->viewer.x % TILE_SIDE + x) & (TILE_SIDE - 1));
    y -= (int)((caster->viewer.y % TILE_SIDE + y) & (TILE_SIDE - 1));
    ViewTile **recent =
        &caster->recent[y >> TILE_SHIFT & (RECENT_SIDE - 1)][x >> TILE_SHIFT & (RECENT_SIDE - 1)];
    if (!*recent || (*recent)->x != x || (*recent)->y != y)
        *recent = view_tile_slowly(caster, x, y);
    return *recent;
}

/* Ends the lit part of `rest` where a shadow begins, and leaves in `rest` what lies beyond it. */
static inline void cast_shadow(SlopeList *next, Slopes *rest, double from, double to) {
    next->items[next->count] = (Slopes){rest->low, min_double(from, rest->high)};
    next->count += rest->low < next->items[next->count].high;
    rest->low = max_double(rest->low, to);
}

/* An octant: the moves to the next column, to the next row and to both, and the first two as
 * offsets. */
typedef struct {
    int out, across, diagonal;
    int out_x, out_y, across_x, across_y;
} Octant;

/* Marks the cells of a column whose centres lie in one range of slopes, and lists what is left of
 * the range after the column. `last_row` is the last within the radius. */
static inline bool cast_range(Caster *caster, Octant octant, int column, int last_row, Slopes lit) {
    /* The slope of one row at the column's near side and at its far one. Column 0 has no near side,
     * so any value serves that takes its cell's shadow past the octant. */
    double near = column ? 1 / (column - 0.5) : 4, far = 1 / (column + 0.5);
    int first = (int)(lit.low * (column - 0.5) + 0.5);
    int last = min_int((int)(lit.high * (column + 0.5) + 0.5), min_int(column, last_row));
    if (first > last) return true;
    if (!VEC_RESERVE(caster->job, &caster->next, 3 * (last - first + 1) + 1)) return false;
    int first_seen = (int)(lit.low * column) + (lit.low > 0 && column > 0),
        last_seen = (int)(lit.high * column);
    for (int row = first; row <= last;) {
        int x = column * octant.out_x + row * octant.across_x,
            y = column * octant.out_y + row * octant.across_y;
        ViewTile *tile = view_tile(caster, x, y);
        if (!tile) {
            cast_shadow(&caster->next, &lit, (row - 0.5) * far * NUDGE_UP,
                        (row + 0.5) * near * NUDGE_DOWN);
            row++;
            continue;
        }
        const Mask *legal = tile->prices->legal;
        const uint16_t *out = legal[octant.out].rows, *across = legal[octant.across].rows,
                       *diagonal = legal[octant.diagonal].rows;
        for (x -= tile->x, y -= tile->y; row <= last && !((x | y) & -TILE_SIDE);
             row++, x += octant.across_x, y += octant.across_y) {
            tile->open.rows[y] |= (uint16_t)((row >= first_seen && row <= last_seen) << x);
            if ((out[y] & across[y] & diagonal[y]) >> x & 1) continue;
            double corner = (row + 0.5) * far;
            if (!(out[y] >> x & 1))
                cast_shadow(&caster->next, &lit, (row - 0.5) * far * NUDGE_UP, corner * NUDGE_DOWN);
            if (!(diagonal[y] >> x & 1))
                cast_shadow(&caster->next, &lit, corner * NUDGE_DOWN, corner * NUDGE_UP);
            if (!(across[y] >> x & 1))
                cast_shadow(&caster->next, &lit, corner * NUDGE_UP,
                            (row + 0.5) * near * NUDGE_DOWN);
        }
    }
    cast_shadow(&caster->next, &lit, INFINITY, INFINITY);
    return job_work(caster->job, 1 + (size_t)(last - first) / 4);
}

static void cast_octant(Caster *caster, Octant octant) {
    caster->next.count = 0;
    if (!VEC_PUSH(caster->job, &caster->next, (Slopes){0, JUST_OVER_ONE})) return;
    for (int column = 0; caster->next.count > 0 && job_ok(caster->job); column++) {
        SlopeList lit = caster->next;
        caster->next = caster->lit;
        caster->lit = lit;
        caster->next.count = 0;
        int last_row = view_reach(&caster->view, octant.out_x == 0, column);
        VEC_EACH (range, &lit) {
            if (!cast_range(caster, octant, column, last_row, *range)) return;
        }
    }
}

/* Marks the cells that touch the open cells seen in one tile. Some lie in the tiles round it. */
static void mark_beside(Caster *caster, const ViewTile *seen) {
    for (int y = -1; y <= TILE_SIDE; y++) {
        uint32_t bits = 0; /* bit x + 1 is for column x */
        for (int line = max_int(y - 1, 0); line <= min_int(y + 1, TILE_SIDE - 1); line++)
            bits |= seen->open.rows[line];
        bits |= bits << 1 | bits << 2;
        const uint16_t parts[] = {(uint16_t)(bits << 15), (uint16_t)(bits >> 1),
                                  (uint16_t)(bits >> 17)};
        for (int n = 0; n < 3; n++) {
            ViewTile *tile =
                parts[n] ? view_tile(caster, seen->x + (n - 1) * TILE_SIDE, seen->y + y) : NULL;
            if (tile) tile->beside.rows[y & (TILE_SIDE - 1)] |= parts[n];
        }
    }
}

/* Adds the open cells that are seen in a tile, and the walls beside them that are within the
 * radius. */
static void count_seen(Caster *caster, const ViewTile *tile) {
    const Tile *cells = tile->prices->tile;
    Mask seen = tile->open;
    for (int y = 0; y < TILE_SIDE; y++) {
        uint32_t walls =
            tile->beside.rows[y] & cells->present.rows[y] & ~(uint32_t)tile->prices->stand.rows[y];
        int reach = walls ? view_reach(&caster->view, 1, abs(tile->y + y)) : -1;
        int first = max_int(-reach - tile->x, 0), last = min_int(reach - tile->x, TILE_SIDE - 1);
        if (first <= last) seen.rows[y] |= (uint16_t)(walls & ((2U << last) - (1U << first)));
    }
    tally_add(caster->job, caster->view.tally, tile->number, tile->prices, seen);
}

static void look_from(Caster *caster, Place viewer) {
    caster->viewer = grid_point(&caster->metric->world->grid, viewer);
    caster->view.cell_size[0] = metric_cell_width(caster->metric, caster->viewer.y);
    pages_reset(&caster->tiles, sizeof(ViewTile));
    memset(caster->recent, 0, sizeof caster->recent);
    for (int out = EAST; out < FLAT_MOVES; out += 2) {
        for (int turn = -1; turn <= 1; turn += 2) {
            int across = move_turned(out, 2 * turn);
            cast_octant(caster, (Octant){out, across, move_turned(out, turn), move_dx(out),
                                         move_dy(out), move_dx(across), move_dy(across)});
        }
    }
    const Pages *tiles = &caster->tiles;
    for (size_t n = 0, count = tiles->list.count; n < count && job_work(caster->job, 1); n++)
        mark_beside(caster, tiles->list.items[n].block);
    for (size_t n = 0; n < tiles->list.count && job_ok(caster->job) && job_work(caster->job, 4);
         n++)
        count_seen(caster, tiles->list.items[n].block);
}

void shadowcast_run(const View *view) {
    Caster caster = {view->job, view->metric, .view = *view};
    for (size_t n = 0; n < view->count && job_ok(view->job); n++) {
        if (view->viewers[n]) look_from(&caster, view->viewers[n]);
    }
    pages_free(&caster.tiles);
    mem_free(caster.lit.items);
    mem_free(caster.next.items);
}
