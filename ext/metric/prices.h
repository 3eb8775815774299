/* The steps out of one tile, or into it, compiled: which are legal, and what each costs. Searches
 * read this, and know no rule. */
#ifndef METRIC_PRICES_H
#define METRIC_PRICES_H

#include "metric/moves.h"

/* Either way a step is filed under the tile's own cell, and under the move that leads from there to
 * the step's other end. So a step IN from the west is filed under WEST. */
typedef enum { OUT, IN } Direction;

/* A link that is open, at a cell where the mover stands. A tile's IN prices list those that leave
 * it, and its OUT prices those that enter it, so that a search which draws totals in can push them
 * on. */
typedef struct {
    double cost;   /* without any extra cost */
    Place to;      /* the far end, which may be a wall; NO_PLACE if it had no tile then */
    uint32_t link; /* its index in Links.forward, or in Links.backward */
    uint16_t cell;
    bool inside; /* the far end is in this tile, and the mover can stand there */
} OnwardLink;

typedef struct Prices {
    const struct Metric *owner;
    const Tile *tile;

    /* What it costs to stand on each cell, at y * stride + x + z * layer, and on those cells round
     * the tile that a step pays for. A plain step costs its length times the mean of its shares. */
    Plane cell_costs;
    int stride, layer;
    /* A move with a bit in `own_moves` is priced otherwise: own[move] has its prices, by cell. */
    Plane *own; /* NULL if there is no such move */
    uint32_t own_moves;

    double max_price; /* no open cell of `cell_costs` or `own` costs more */
    bool integral;    /* all of `cell_costs` and `own` are integers */
    bool seam;        /* some step crosses a seam, so that it does not lead where tile_step says */
    bool has_portals; /* `portals` is not empty */
    bool guesses;     /* cells of unread tiles were taken to be open, so check a step's other end */
    /* A bit for each flat move that is illegal somewhere although both cells are open, so that
     * `legal` must be read. */
    uint8_t masked;

    uint32_t onward_count;
    OnwardLink *onward;

    const void *kept_cell_costs; /* their block, unless they are the tile's own; to prefetch */
    struct PricesBlock *blocks;  /* a chain of all that it has allocated */
    size_t size;                 /* of itself and its blocks */

    Mask stand;   /* cells where the mover can be */
    Mask portals; /* cells that a link or a seam leads to or from */
    Mask legal[]; /* for each of Moves.count */
} Prices;

/* Where in `cell_costs` a share of a step lies, counted from the tile's own cell. */
static inline int prices_share(const Prices *prices, const Moves *moves, Direction direction,
                               int move, int share) {
    const Move *filed = &moves->list[move];
    Offset at = moves->list[direction == IN ? filed->back : move].shares[share];
    Offset from = direction == IN ? filed->to : (Offset){0, 0, 0};
    return (at.z + from.z) * prices->layer + (at.y + from.y) * prices->stride + at.x + from.x;
}

static inline bool prices_has_own(const Prices *prices, int move) {
    return prices->own_moves >> move & 1;
}

/* The cost of standing on a cell of the tile where the mover can. */
static inline double prices_cell_costs(const Prices *prices, unsigned cell) {
    return plane_at(prices->cell_costs,
                    (int)(cell / TILE_SIDE) * prices->stride + (int)(cell % TILE_SIDE));
}

/* The price of a legal step. */
ALWAYS_INLINE double prices_at(const Prices *prices, const Moves *moves, Direction direction,
                               int move, unsigned cell) {
    if (prices_has_own(prices, move)) return plane_at(prices->own[move], (ptrdiff_t)cell);
    int at = (int)(cell / TILE_SIDE) * prices->stride + (int)(cell % TILE_SIDE);
    int count = moves->list[move].share_count;
    if (count == 1 && direction == IN)
        return plane_at(prices->cell_costs, at) * moves->list[move].length;
    double part = count == 1 ? 1 : count == 2 ? 0.5 : 0.25;
    double mean = 0;
    for (int i = 0; i < count; i++)
        mean += plane_at(prices->cell_costs, at + prices_share(prices, moves, direction, move, i)) *
                part;
    return mean * moves->list[move].length;
}

/* Whether all steps are flat, and pay for the cell that they enter and no more. */
static inline bool prices_are_plain(const Prices *prices, const Moves *moves) {
    return !prices->own && moves->count <= FLAT_MOVES && moves->list[0].share_count == 1;
}

/* prices_at where prices_are_plain. For a step that is not legal it is some number. `in_bytes` is
 * plane_is_bytes of the cell costs, which a loop asks once. */
ALWAYS_INLINE double prices_plain_at(const Prices *prices, const Moves *moves, Direction direction,
                                     int move, unsigned cell, bool in_bytes) {
    Offset to = compass[move + move];
    ptrdiff_t at = (int)(cell / TILE_SIDE) * prices->stride + (int)(cell % TILE_SIDE);
    ptrdiff_t out = direction == OUT;
    at += to.y * out * prices->stride + to.x * out;
    return (in_bytes ? prices->cell_costs.bytes[at] : plane_at(prices->cell_costs, at)) *
           moves->list[move].length;
}

/* For metric.c. NULL if the job failed. */
Prices *prices_compile(Job *job, const struct Metric *metric, uint32_t tile, Direction direction);
void prices_free(Prices *prices);

#endif
