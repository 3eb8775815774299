/* The vector kernels of a sweep, their lanes, and what they keep for a tile. A kernel sees one tile
 * at a time, and knows nothing of the search. */
#ifndef SEARCH_SWEEP_KERNELS_H
#define SEARCH_SWEEP_KERNELS_H

#include "metric/metric.h"

/* How a sweep holds totals in the lanes, or elements, of a vector. The narrower the lanes, the
 * faster it is, so it tries each kind in turn until one holds every total exactly.
 *
 * Where some steps cost nothing, the fewest steps must break ties. Each step then pays a `bias`,
 * which is too small to outweigh any difference in cost. */
typedef enum {
    LANES_UINT16, /* counted from a base for each tile */
    LANES_UINT32,
    LANES_BIASED_INTEGERS, /* in doubles, for totals that the bias makes too large for 32 bits */
    LANES_BIASED_REALS,
    LANES_REALS,
    LANE_KINDS
} LaneKind;

/* These stand for "not reached" and "not legal". Sums saturate at 16 bits, and at 32 the sum of two
 * does not wrap. */
#define INFINITY_16 UINT16_MAX
#define INFINITY_32 0x7fffffffU

/* What lanes are chosen for. */
typedef struct {
    const Moves *moves;
    const Turning *turning; /* NULL if turns are free */
    Bounds bounds;
    double highest; /* the highest cost that is known of */
    bool exact_totals;
    bool fewest_steps; /* some steps cost nothing, and parents will be read */
} LaneNeeds;

typedef struct {
    LaneNeeds needs; /* set by the caller */
    LaneKind kind;
    size_t size;             /* of a lane, in bytes */
    double most, most_price; /* totals and prices stay below these */
    double most_key;         /* a search that goes beyond this needs other lanes */
    bool exact;              /* no factor was rounded */
    double unit, bound_unit; /* 1 in lanes: as a price; as a lower bound, never rounded up */
    double bias;
    double room; /* integer lanes hold cost * room + steps; 1 if there is no bias */
    double factors[FLAT_MOVES], most_factor; /* a move's price is this times its cells' costs */
    double turns[FLAT_MOVES];                /* between each move and the next one clockwise */
} Lanes;

/* False if this kind is of no use, whatever the tiles hold. */
bool lanes_choose(Lanes *lanes, LaneKind kind);

/* Whether a search was exact, given the highest total that matters. */
bool lanes_hold(const Lanes *lanes, double top);

/* No total within a budget is higher in lanes. */
double lanes_limit(const Lanes *lanes, double budget);

/* A price in lanes, without the bias. NaN if they cannot hold it. */
double lanes_of(const Lanes *lanes, double price);

/* The price of turning from one flat move to another, the short way round. */
double lanes_turn(const Lanes *lanes, int from, int to);

static inline bool lanes_are_integers(const Lanes *lanes) {
    return lanes->kind < LANES_BIASED_REALS;
}

/* The nearest whole number of units, with room for the bias. */
static inline double lanes_round(const Lanes *lanes, double units) {
    return (double)(int64_t)min_double(units + 0.5, 0x1p62) * lanes->room;
}

/* The cost that a total in lanes stands for. */
static inline double lanes_cost(const Lanes *lanes, double total) {
    return (lanes->room > 1 ? floor(total / lanes->room) * lanes->room : total) / lanes->unit;
}

/* Reads a lane of any size, as a number or INFINITY. */
static inline double lanes_get(const Lanes *lanes, const void *array, size_t at) {
    if (lanes->size == sizeof(double)) return ((const double *)array)[at];
    int32_t lane = lanes->size == sizeof(uint16_t) ? ((const uint16_t *)array)[at]
                                                   : ((const int32_t *)array)[at];
    static const double beyond[2] = {0, INFINITY}; /* a branch would often be mispredicted */
    return lane + beyond[lane == lanes->most];
}

/* False if the total does not fit. */
static inline bool lanes_set(const Lanes *lanes, void *array, size_t at, double total) {
    if (!(total >= 0 && total < lanes->most)) return false;
    if (lanes->size == sizeof(uint16_t))
        ((uint16_t *)array)[at] = (uint16_t)total;
    else if (lanes->size == sizeof(uint32_t))
        ((int32_t *)array)[at] = (int32_t)total;
    else
        ((double *)array)[at] = total;
    return true;
}

/* A side's opposite is side ^ 1, and it lies along a column if side & 2. Corners go by rows. */
enum { TOP, BOTTOM, LEFT, RIGHT, SIDES, CORNERS = 4 };

/* A total crosses a side straight, or by one of two diagonals. */
enum { MAX_CROSSINGS = 3 };

/* The moves that lead out of a tile by each side: straight, and then by the two diagonals. */
static const int side_moves[SIDES][MAX_CROSSINGS] = {{NORTH, NORTH_WEST, NORTH_EAST},
                                                     {SOUTH, SOUTH_WEST, SOUTH_EAST},
                                                     {WEST, NORTH_WEST, SOUTH_WEST},
                                                     {EAST, NORTH_EAST, SOUTH_EAST}};

/* The moves that lead out of it by each corner. */
static const int corner_moves[CORNERS] = {NORTH_WEST, NORTH_EAST, SOUTH_WEST, SOUTH_EAST};

static inline unsigned corner_cell(int corner) {
    return (unsigned)(corner / 2 * (TILE_CELLS - TILE_SIDE) + corner % 2 * (TILE_SIDE - 1));
}

/* What is the same for every tile of a sweep.
 *
 * A tile's totals are one plane of lanes. If turns are priced there is a plane for each move, which
 * holds the totals of a mover that has turned to the heading of the steps filed under that move.
 * The planes of EAST and WEST are then stored transposed. */
typedef struct {
    Lanes lanes;
    const Moves *moves;
    Direction direction; /* of the prices */
    bool knights;        /* there are knight's moves, which need a kernel of their own */
    bool diagonals;
    bool sides_alike;    /* the four side moves have the same prices */
    unsigned plane_bits; /* 0, or 2 or 3 if turns are priced */
    unsigned crossings;  /* rows of the halo for each side: one for each plane that crosses it */
    int8_t priced_as[FLAT_MOVES]; /* the first move that, unless masked, has the same prices */
} Layout;

static inline unsigned layout_plane(const Layout *layout, int move) {
    return (unsigned)move >> (3 - layout->plane_bits);
}

static inline int layout_move(const Layout *layout, unsigned plane) {
    return (int)(plane << (3 - layout->plane_bits));
}

static inline size_t layout_lane(const Layout *layout, unsigned plane, unsigned cell) {
    bool transposed = layout->plane_bits && layout_move(layout, plane) % WEST == 0;
    return plane * TILE_CELLS +
           (transposed ? cell % TILE_SIDE * TILE_SIDE + cell / TILE_SIDE : cell);
}

/* Where the halo of a side begins. The corners follow the last side. */
static inline size_t layout_halo(const Layout *layout, int side) {
    return (size_t)side * layout->crossings * TILE_SIDE;
}

static inline size_t layout_halo_lanes(const Layout *layout) {
    return layout_halo(layout, SIDES) + layout->diagonals * (PAGE_ALIGNMENT / layout->lanes.size);
}

/* What a sweep keeps for a tile. In memory it is followed by its halo. A visit lowers each lane of
 * the halo to its threshold, the least total that would improve nothing in the tile. So a neighbour
 * hands over its edge only if some total there is below the halo. */
typedef struct {
    _Alignas(64) const Tile *tile;
    void *totals; /* NULL until a cell has one. A guided sweep's bounds on the rim follow them */
    double key;   /* in the queue, or INFINITY */
    double base;  /* is added to each lane of the totals and the halo */
    double least_bound; /* is added to each lane of the bounds */
    uint32_t number;
    uint16_t reached; /* cells that have a total */
    uint16_t lowered; /* a bit for each row whose totals were lowered since the last visit */
    uint8_t pending;  /* likewise, bit side / 2 for the sides of the halo */
    bool visited, has_arrivals;
} SweptTile;

static inline size_t layout_tile_size(const Layout *layout) {
    return sizeof(SweptTile) + layout_halo_lanes(layout) * layout->lanes.size;
}

/* A padded tile has KNIGHT more cells on each side. Its rows begin on whole vectors. */
enum { KNIGHT = 2, PADDED_ROWS = TILE_SIDE + 2 * KNIGHT };
enum { PADDED_MARGIN = 8, PADDED_STRIDE = 2 * TILE_SIDE };

/* A kernel's scratch has so many planes of lanes. They would overflow a small stack. */
enum { SCRATCH_PLANES = 23 };

static inline size_t layout_scratch_size(const Layout *layout) {
    return layout->lanes.size * SCRATCH_PLANES * TILE_CELLS;
}

typedef struct {
    void *scratch;
    const Prices *prices;
    const void *bounds;       /* the heuristic, as lanes by rim_cell; or NULL */
    const void *halos[SIDES]; /* of the neighbours, where they face this tile; NULL is infinity */

    /* The rest is the result, in lanes and without the tile's base or least bound. */
    uint16_t reached;
    double highest;     /* of the first plane; INFINITY if a count of steps is about to overflow */
    double keys[SIDES]; /* the least total plus bound that is below the halo, or INFINITY */
    /* In the scratch: the totals along the sides, laid out as a halo. With knight's moves, the
     * padded tile, whose own first cell is at [KNIGHT][PADDED_MARGIN]. */
    void *edges;
} TileVisit;

typedef struct {
    /* Relaxes a tile until nothing changes. False, with no result, if nothing did at all. */
    bool (*visit)(const Layout *layout, SweptTile *swept, TileVisit *visit);
    /* Fills in the heuristic along a rim: that of a corner less a slope for each cell between, or
     * `better`, which may be NULL, where that is higher. */
    void (*bound)(void *bounds, const double corners[CORNERS], const double slopes[2],
                  const double better[RIM_CELLS]);
    /* Set lanes to infinity, and to the least of themselves and others. Both take whole vectors. */
    void (*clear)(void *lanes, size_t count);
    void (*lower)(void *lanes, const void *others, size_t count);
} SweepKernel;

const SweepKernel *sweep_kernel(const Layout *layout);

/* Takes the widest vectors that the processor has, or that the environment variable ASTAR_VECTORS
 * allows. Call it on loading. */
void sweep_choose_vectors(void);
/* "baseline", "avx2" or "avx512". */
const char *sweep_vectors(void);

/* A WIDE_VECTORS function may run only if the choice is wider than the baseline. */
bool sweep_has_wide_vectors(void);
#if defined(__x86_64__) && !defined(_WIN32)
#define WIDE_VECTORS __attribute__((target("avx2,bmi,bmi2")))
#else
#define WIDE_VECTORS
#endif

#endif
