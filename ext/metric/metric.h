/* What each step in a world costs under some rules. A grid is compiled a tile at a time, on first
 * use, and kept. One call's `avoid`, `extra_cost` and `doors` make an overlay: a metric that
 * compiles only the tiles which they touch, and borrows the rest from its base. */
#ifndef METRIC_METRIC_H
#define METRIC_METRIC_H

#include "base/pages.h"
#include "metric/distance.h"
#include "metric/prices.h"
#include "world/world.h"

/* A set of keys has a bit for each name. A door whose key lies nowhere has the number NO_KEY. */
enum { MAX_KEY_NAMES = 64, NO_KEY = MAX_KEY_NAMES };

#define EVERY_KEY UINT64_MAX

/* Doors and keys. Both lists are held and indexed, and a Site's cost is the number of its name.
 * Doors that the mover can open from the start are left out, and so are keys that open nothing. */
typedef struct {
    Shared shared;
    Sites *doors;
    Sites *keys; /* or NULL */
} Locks;

static inline bool door_is_shut(const Site *door, uint64_t held) {
    return door->cost == NO_KEY || !(held >> (int)door->cost & 1);
}

/* What a kernel has worked out from a metric, and keeps with it: the tables of jump points. */
typedef struct MetricIndex MetricIndex;
struct MetricIndex {
    Shared shared;
    void (*forget)(MetricIndex *index, Box box); /* the steps of these cells may have changed */
    size_t (*size)(const MetricIndex *index);
};

enum { METRIC_PAGE = 128 };

/* The world must outlive it. */
typedef struct Metric {
    Shared shared;
    struct Metric *base; /* held; NULL unless this is an overlay */
    Sites *changed; /* held; of an overlay on an overlay, the only cells where the two differ */
    struct Metric *like;  /* held, or NULL: see metric_holding */
    struct Metric *older; /* held, or NULL: the next in a list of overlays that are kept */
    VEC(Prices **) pages; /* by tile * 2 + direction */
    size_t compiled_size; /* of the pages, and of the prices that it owns */
    size_t rented_tiles;  /* of an overlay: those that searches have indexed for their own use */
    MetricIndex *index;   /* held, or NULL */

    /* An overlay begins with a copy of its base's fields from here on. */
    World *world;
    Rules rules; /* outside metric/, only a key to pass on whole: ask `traits` */
    Traits traits;
    const Moves *moves;
    const Shortcuts *shortcuts;
    Distance steps, lengths;
    Sites *avoid, *extra; /* these and `locks` are held by the lowest overlay; each may be NULL */
    Locks *locks;
    Sites *spared; /* NULL, or the cells of `avoid` that are open because the mover starts there */
    uint64_t held; /* the keys whose doors are open: all, unless this is from metric_holding */
    Slots marked;  /* the nodes of a graph that any of those lists names */
} Metric;

Metric *metric_new(Job *job, World *world, const Rules *rules);

/* Whether the metric has these rules. If so it takes their copies of the tables, which may have
 * been read again, so that the next comparison is by address. */
bool metric_adopt_rules(Metric *metric, const Rules *rules);

/* Each may be NULL. */
static inline const Links *metric_links(const Metric *metric) {
    return metric->rules.links;
}

static inline const Links *metric_crossings(const Metric *metric) {
    return metric->rules.crossings;
}

/* The size of the cells of a row, in the unit of `cell_size`. */
static inline double metric_cell_width(const Metric *metric, int64_t row) {
    return rules_row_width(&metric->rules, (double)row);
}

static inline double metric_cell_height(const Metric *metric) {
    return metric->rules.cell_size[1];
}

/* Moves a point, over a seam if need be. False past the ends of 64 bits. */
static inline bool metric_shift(const Metric *metric, Point *point, int64_t dx, int64_t dy,
                                int64_t dz) {
    return rules_shift(&metric->rules, point, dx, dy, dz);
}

/* The boxes that hold every cell within so many steps of a box, cut at seams. Gives how many. */
static inline int metric_boxes_within(const Metric *metric, Box box, int64_t steps, Box parts[4]) {
    Point by = {steps, steps, metric->traits.leaves_floor ? steps : 0};
    return rules_cut_box(&metric->rules, box_grown(box, by), parts);
}

/* Appends the numbers of the tiles that have a cell within so many steps of a point, and reads
 * them. A tile can come twice. */
typedef VEC(uint32_t) TileNumbers;
bool metric_tiles_near(Job *job, const Metric *metric, Point point, int64_t steps,
                       TileNumbers *tiles);

/* The parity of a point's row, or column: its index in Move.heading and Move.from_line. */
static inline int metric_line(const Metric *metric, Point point) {
    return moves_line(&metric->rules, point);
}

/* The heading of a step from a place, or NO_HEADING for an edge, a link or a change of floor. */
static inline int metric_heading(const Metric *metric, Place from, uint32_t via) {
    if (metric->world->is_graph || via >= MAX_MOVES) return NO_HEADING;
    bool by_line = metric->traits.tiling > TILING_AXIAL;
    return metric->moves->list[via]
        .heading[by_line ? metric_line(metric, grid_point(&metric->world->grid, from)) : 0];
}

/* `base` must not be an overlay itself. It indexes the sites. */
Metric *metric_overlay(Job *job, Metric *base, Sites *avoid, Sites *extra, Locks *locks);

/* The cells of `avoid` that a mover covers at any of some starts, held and indexed. NULL if there
 * are none, or the job failed. */
Sites *metric_avoided_under(Job *job, const Metric *metric, const Site *starts, size_t count);

/* A held metric in which `avoid` spares a mover's start: this one, or an overlay on it. */
Metric *metric_spare(Job *job, Metric *metric, Point start);

/* Whether a mover can find keys, so that its state is more than a place and a heading. The metric
 * itself has all their doors open, and so gives lower bounds. */
static inline bool metric_has_keys(const Metric *metric) {
    return metric->locks && metric->locks->keys;
}

/* The keys that a mover covers at some cell of a box. */
uint64_t metric_keys_in(const Metric *metric, Box box);

/* An overlay for a mover that has only some keys. It borrows what it can from `like`, another such
 * overlay, which may be NULL. */
Metric *metric_holding(Job *job, Metric *metric, uint64_t held, Metric *like);

/* Whether a mover that stands at a point can start there, with just the keys under it. */
bool metric_admits_start(const Metric *metric, Point point);

/* Whether a door makes a wall of a point. */
bool metric_shuts(const Metric *metric, Point point);

/* Whether an overlay may change the steps of some cell of a box. */
bool metric_alters(const Metric *metric, Box box);

/* The cells whose steps, links aside, may depend on the cell at a point. Gives how many boxes. */
int metric_boxes_reading(const Metric *metric, Point point, Box parts[4]);

/* Forgets what was compiled from a cell that has changed. The metric must have no overlay. */
void metric_forget(Metric *metric, Point point);

/* The same metric for another thread, which borrows what has been compiled so far and compiles the
 * rest for itself. The world must be fully loaded, and `metric` must forget nothing while this
 * lives. */
Metric *metric_for_helper(Job *job, const Metric *metric);

size_t metric_size(const Metric *metric);

const Prices *metric_compile(Job *job, Metric *metric, uint32_t tile, Direction direction);

static inline Prices **metric_page(const Metric *metric, size_t at) {
    return at / METRIC_PAGE < metric->pages.count ? metric->pages.items[at / METRIC_PAGE] : NULL;
}

/* NULL if it has not been compiled. */
static inline Prices *metric_known(const Metric *metric, uint32_t tile, Direction direction) {
    size_t at = (size_t)tile * 2 + direction;
    Prices **page = metric_page(metric, at);
    return page ? page[at % METRIC_PAGE] : NULL;
}

/* NULL if the job failed. The prices last until the metric forgets them. */
static inline const Prices *metric_prices(Job *job, Metric *metric, uint32_t tile,
                                          Direction direction) {
    const Prices *prices = metric_known(metric, tile, direction);
    return prices ? prices : metric_compile(job, metric, tile, direction);
}

/* Whether the mover can stand at a place. It can fail the job. */
bool metric_stands(Job *job, Metric *metric, Place place);

/* The place at a point if the mover can stand there, or NO_PLACE. It can fail the job. */
ALWAYS_INLINE Place metric_stand(Job *job, Metric *metric, Point point) {
    World *world = metric->world;
    Place place = world->is_graph ? world_find(world, point) : grid_reach(job, &world->grid, point);
    bool stands = world->is_graph || metric->rules.size > 1 || metric->base
                      ? metric_stands(job, metric, place)
                      : mask_has(&grid_tile(&world->grid, place)->open, place % TILE_CELLS);
    return stands ? place : NO_PLACE;
}

/* Appends the steps out of a place where the mover stands, or those into it, whose `to` is then
 * where they come from. `moves` has a bit for each move of a grid that is wanted; links always
 * are. */
bool metric_some_steps(Job *job, Metric *metric, Place place, Direction direction, uint32_t moves,
                       Steps *steps);

static inline bool metric_steps(Job *job, Metric *metric, Place place, Direction direction,
                                Steps *steps) {
    return metric_some_steps(job, metric, place, direction, UINT32_MAX, steps);
}

/* The step along one of a tile's onward links, travelling OUT along it or IN against it. Its `to`
 * is NO_PLACE unless the mover can stand there. It can fail the job. */
Step metric_take_link(Job *job, Metric *metric, const OnwardLink *onward, Direction travel);

/* As metric_steps, of a grid's tile that has been compiled, without reading or compiling another.
 * Some may lead to NO_PLACE, or to a place where the mover cannot stand. */
bool metric_known_steps(Job *job, Metric *metric, Place place, Direction direction, Steps *steps);

/* Straight lines between the centres of cells, under MOVES_ANY and for a knight's moves. */

/* The price of the line from a cell where the mover stands. INFINITY if it is closed, or the job
 * failed. */
double line_price(Job *job, Metric *metric, Point from, Point to);

static inline double line_distance(const Metric *metric, double across, double down) {
    return rules_length_at(&metric->rules, metric->rules.cell_size[0], across, down);
}

/* The cells that a line crosses between its ends, each with the price up to half way through it. */
typedef VEC(Site) CrossedCells;

/* These two append the crossed cells of a line that is open, and of a knight's move that is. What
 * the `step` costs beyond the move's price, as for a turn, counts from its start. */
void line_list_cells(Job *job, Metric *metric, Point from, Point to, CrossedCells *cells);
void line_list_knights_cells(Job *job, Metric *metric, Place from, Step step, CrossedCells *cells);

/* Whether every move on a grid costs its length times one number. */
static inline bool metric_has_one_cost(const Metric *metric) {
    const Grid *grid = &metric->world->grid;
    return grid->counted && grid->stats.cheapest[0].cost == grid->stats.highest &&
           metric->traits.cell_priced && !metric->extra;
}

/* What holds of every step, whether compiled or not. An overlay only raises prices. */
typedef struct {
    double rate; /* no step but a link costs less for each unit of its length */
    /* Nor does a path cost less than `usual_rate` for each unit, less `discount` in all. That is
     * the better bound where just a few cells are cheap. */
    double usual_rate, discount;
    double least;           /* the least price above 0 */
    double zero_cost_steps; /* the most steps of a path that can cost 0 */
    bool has_zero_costs;    /* some cell or edge costs 0: of equal paths, take the fewest steps */
    double typical;         /* roughly what a step costs */
} Bounds;

Bounds metric_bounds(const Metric *metric);

/* On a grid, the k for which every path from a to b costs k * (cost(b) - cost(a)) more than the
 * same path backwards; or NAN if there is none. `one_cost` is that of every open cell, or NAN. */
double metric_reversal_toll(const Metric *metric, double one_cost);

bool price_fits_unit(double price, double unit);

/* Whether every step of a grid costs a multiple of `unit`, if its cells' costs are integers. */
bool metric_prices_fit_unit(const Metric *metric, double unit);

/* The most by which any path costs less under `metric` than under `relaxed`. It is 0 if the rules
 * are only tighter, and finite if besides that a few crossings have other prices. Otherwise it is
 * INFINITY, as when the job failed. Neither metric is an overlay. */
double metric_saving(Job *job, Metric *metric, Metric *relaxed);

#endif
