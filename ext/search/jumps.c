/* Jump point search (Harabor and Grastien, 2011): A* over a JumpGraph. Its queue is only roughly in
 * order, so a vertex may be expanded again, and the search ends when nothing queued can do better.
 *
 * Scans have a reach, so that work follows the question and not the map. If a scan that turned back
 * might have led to a cheaper path, the search starts again with a longer reach. */
#include "search/jumps.h"

#include "base/compiler.h"
#include "search/jump_graph.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

enum { BUCKETS_FOR_A_STEP = 8, BUCKETS_FOR_A_BATCH = 2, TAKEN_FOR_ONE_MORE = 16 };
enum { BUCKETS = 2048, LARGEST_BATCH = 16, PENDING = 512, LONG_SEARCH = 1024, CELLS_FOR_A_JUMP = 8 };

/* Sweeps are faster where more than one open cell in so many is odd. */
enum { CELLS_FOR_AN_ODD_STEP = 256 };

/* Past so many sites, every tile is taken to be near one. */
enum { MOST_MARKS = 1024 };

#define NO_LABEL UINT32_MAX

/* Sums this close are the same sum, made in another order. */
#define TIE 0x1p-43
enum { TIE_ULPS = 512 };
/* Past so many steps' cost, the gaps that the pruning rules rely on come near to that. */
#define LONGEST_PATH 0x1p24

/* The best path so far: a label, and then a line from there. */
typedef struct {
    double total; /* with the fee */
    uint32_t steps, label;
    const Beacon *goal;
    int dx, dy;
} Finish;

typedef struct Pending {
    uint32_t jumps[PENDING + FAN_READABLE], parents[PENDING + FAN_READABLE];
} Pending;

typedef struct {
    const Target *target;
    Workspace *work;
    Outcome *outcome;
    JumpView view;
    Ruler prices; /* of usual steps */
    Ruler bound;  /* less `spare`, this is the estimate, if it is `direct` */
    double spare;
    bool direct, fewest_steps, settles_ties, declines;
    uint16_t goal_x, goal_y;

    /* The tiles where a kept fan may miss the goal, or be wrong. */
    uint64_t marked_columns, marked_rows, marks[TORUS];

    double limit;   /* no greater key is of use */
    double horizon; /* nor is a path known to be the cheapest beyond this */
    Finish best;

    /* Labels by key, from `origin`. Those past the last bucket wait in the workspace's queue. */
    double origin, scale;
    uint64_t occupied_words, occupied[BUCKETS / 64];
    uint32_t *first;

    size_t pending_count;
    struct Pending *pending;
} Jumper;

static Tally census_commonest(const Census *census) {
    Tally most = census->cheapest[0];
    for (int i = 1; i < CENSUS_COSTS; i++) {
        if (census->cheapest[i].cells > most.cells) most = census->cheapest[i];
    }
    return most;
}

static Usual usual_of(const Metric *metric) {
    return (Usual){census_commonest(&metric->world->grid.census).cost, metric->lengths.saving > 0};
}

bool jumps_suit(const Metric *metric) {
    const Ruler *ruler = &metric->lengths;
    const Rules *rules = &metric->rules;
    if (metric->world->is_graph || !world_is_whole(metric->world) || !ruler->simple ||
        rules->heights)
        return false;
    const Census *census = &metric->world->grid.census;
    Tally usual = census_commonest(census);
    size_t odd = census->open - usual.cells + (rules->links ? rules->links->forward.count : 0) +
                 (metric->extra ? metric->extra->list.count : 0);
    if (odd > census->open / CELLS_FOR_AN_ODD_STEP) return false;

    /* The pruning rules need steps of like lengths, and no diagonal shorter than a side. */
    double shortest = lesser(ruler->across, ruler->down);
    double longest = greater(ruler->across, ruler->down);
    double diagonal = metric->moves->list[SOUTH_EAST].length;
    if (!(usual.cost * shortest > 0x1p-500 && usual.cost * longest < 0x1p500) ||
        longest > 64 * shortest)
        return false;
    if (diagonal == 0 || diagonal > (ruler->across + ruler->down) * 1.001) return true;
    /* A diagonal as long as its two sides saves only a step. */
    if (ruler->saving == 0) return !metric_bounds(metric).free_cells;
    return diagonal >= longest && ruler->saving > shortest / 1000;
}

/* As ruler_flat, but with no branch, which compilers make of a comparison of converted numbers. */
static inline double ruler_gaps(const Ruler *ruler, int across, int down) {
    return across * ruler->across + down * ruler->down - (across < down ? across : down) * ruler->saving;
}

static inline double jumper_estimate(const Jumper *jumper, const JumpPoint *vertex) {
    if (!jumper->direct) return target_estimate(jumper->target, vertex->place);
    /* A gap that has wrapped round is less than the true one. */
    int dx = abs((int16_t)(vertex->x - jumper->goal_x));
    int dy = abs((int16_t)(vertex->y - jumper->goal_y));
    return greater(ruler_gaps(&jumper->bound, dx, dy) - jumper->spare, 0);
}

static inline void jumper_file(Jumper *jumper, uint32_t label, double key) {
    double day = (key - jumper->origin) * jumper->scale;
    if (day >= BUCKETS) {
        queue_push(jumper->view.job, &jumper->work->queue, key, label, label);
        return;
    }
    size_t bucket = (size_t)(int64_t)greater(day, 0);
    uint64_t *word = &jumper->occupied[bucket / 64];
    jumper->view.graph->labels.items[label].next =
        jumper->first[bucket] | ((uint32_t)(*word >> bucket % 64 & 1) - 1);
    jumper->first[bucket] = label;
    *word |= (uint64_t)1 << bucket % 64;
    jumper->occupied_words |= (uint64_t)1 << bucket / 64;
}

/* Fills the empty buckets from the queue. */
static bool jumper_refill(Jumper *jumper) {
    QueueEntry entry;
    if (!queue_pop(jumper->view.job, &jumper->work->queue, &entry) || entry.key > jumper->limit)
        return false;
    jumper->origin = entry.key;
    do
        jumper_file(jumper, entry.item, entry.key);
    while ((entry.key - jumper->origin) * jumper->scale < BUCKETS &&
           queue_pop(jumper->view.job, &jumper->work->queue, &entry));
    return true;
}

static inline size_t jumper_today(const Jumper *jumper) {
    size_t word = (size_t)__builtin_ctzll(jumper->occupied_words);
    return word * 64 + (size_t)__builtin_ctzll(jumper->occupied[word]);
}

static inline uint32_t jumper_pop(Jumper *jumper, size_t bucket) {
    uint32_t label = jumper->first[bucket];
    uint32_t next = jumper->first[bucket] = jumper->view.graph->labels.items[label].next;
    uint64_t word = jumper->occupied[bucket / 64] ^= (uint64_t)(next == NO_LABEL) << bucket % 64;
    jumper->occupied_words ^= (uint64_t)(word == 0) << bucket / 64;
    return label;
}

/* Lists the label if it is the best way to its vertex. There is room for it. */
SPECIALISED size_t jumper_offer(Jumper *jumper, size_t count, Label label, bool fewest_steps) {
    JumpGraph *graph = jumper->view.graph;
    JumpPoint *vertex = &graph->vertices.items[label.jump / JUMP_WAYS];
    /* Costs are in the order of their bits. To choose between those needs no branch. */
    uint64_t offer, old;
    memcpy(&offer, &label.g, sizeof offer);
    memcpy(&old, &vertex->g, sizeof old);
    bool better = offer + TIE_ULPS < old;
    if (fewest_steps) {
        uint32_t *steps = slots_at(jumper->view.job, &graph->steps, label.jump / JUMP_WAYS);
        if (!steps || !(better || (offer <= old + TIE_ULPS && label.steps < *steps)))
            return count;
        *steps = label.steps;
        better = true;
    }
    old ^= (old ^ offer) & -(uint64_t)better;
    memcpy(&vertex->g, &old, sizeof old);
    graph->labels.items[count] = label;
    return count + better;
}

static inline void jumper_queue(Jumper *jumper, size_t count) {
    JumpGraph *graph = jumper->view.graph;
    for (size_t i = graph->labels.count; i < count; i++) {
        const Label *label = &graph->labels.items[i];
        const JumpPoint *vertex = &graph->vertices.items[label->jump / JUMP_WAYS];
        __builtin_prefetch(&graph->words.items[vertex->fans[label->jump % ANY_WAY]]);
        double key = label->g + jumper_estimate(jumper, vertex);
        if (key <= jumper->limit) jumper_file(jumper, (uint32_t)i, key);
    }
    graph->labels.count = count;
}

static inline int line_steps(bool diagonals, int across, int down) {
    return !diagonals ? across + down : across > down ? across : down;
}

static void jumper_finish(Jumper *jumper, Finish finish) {
    const Finish *best = &jumper->best;
    if (finish.total > jumper->limit) return;
    if (finish.total * (1 + TIE) >= best->total &&
        (jumper->fewest_steps && finish.steps != best->steps
             ? finish.steps > best->steps
             : finish.goal->index >= best->goal->index))
        return;
    jumper->best = finish;
    jumper->limit =
        lesser(jumper->limit, jumper->settles_ties ? finish.total * (1 + TIE)
                                                   : finish.total * (1 - TIE) - DBL_MIN);
}

/* The one way that a jump can go so far: a sweep and then a run, of which either may be empty. */
typedef struct {
    int moves[2], counts[2];
} Line;

static Line line_of(bool diagonals, int dx, int dy) {
    int x = (dx > 0) - (dx < 0);
    int y = (dy > 0) - (dy < 0);
    int across = abs(dx);
    int down = abs(dy);
    if (!diagonals) return (Line){{move_toward(0, y), move_toward(x, 0)}, {down, across}};
    if (across > down) return (Line){{move_toward(x, y), move_toward(x, 0)}, {down, across - down}};
    return (Line){{move_toward(x, y), move_toward(0, y)}, {across, down - across}};
}

/* Finishes at the one goal, if a scan from the label would pass over it. */
static void jumper_probe(Jumper *jumper, uint32_t number) {
    const JumpGraph *graph = jumper->view.graph;
    const Label *label = &graph->labels.items[number];
    const JumpPoint *vertex = &graph->vertices.items[label->jump / JUMP_WAYS];
    const Beacon *goal = jumper->target->goals.items;
    int dx = (int16_t)(jumper->goal_x - vertex->x);
    int dy = (int16_t)(jumper->goal_y - vertex->y);
    int x = vertex->x % TILE_SIDE;
    int y = vertex->y % TILE_SIDE;
    if (line_steps(true, abs((x + dx) >> TILE_SHIFT), abs((y + dy) >> TILE_SHIFT)) >
        jumper->view.reach)
        return;
    Line line = line_of(graph->usual.diagonals, dx, dy);
    int steps = line.counts[0] + line.counts[1];
    uint32_t tile = vertex->place / TILE_CELLS;
    const JumpTile *first = jump_view_tile(&jumper->view, tile);
    const JumpTile *at = first;
    for (int step = 0; at && step < steps; step++) {
        int move = line.moves[step >= line.counts[0]];
        if (!(jump_table_usual(at->table, move, x, y) & 1)) return;
        x += move_dx(move);
        y += move_dy(move);
        if ((x | y) & -TILE_SIDE) {
            tile = at->beside[move_toward(x >> TILE_SHIFT, y >> TILE_SHIFT)];
            at = jump_view_tile(&jumper->view, tile);
            x &= TILE_SIDE - 1;
            y &= TILE_SIDE - 1;
        }
        if (at && step + 1 < steps && at->table->stops[move].rows[y] >> x & 1) return;
    }
    if (!at || tile * TILE_CELLS + (Place)(y * TILE_SIDE + x) != goal->place) return;
    if (steps > 0 && !(jump_onward(graph, first->table, label->jump) >> line.moves[!line.counts[0]] & 1))
        return;
    double total = label->g + ruler_gaps(&jumper->prices, abs(dx), abs(dy)) + goal->cost;
    jumper_finish(jumper, (Finish){total, label->steps + (uint32_t)steps, number, goal, dx, dy});
}

/* The bits of so many tiles before and after a coordinate's. */
static inline uint64_t torus_span(unsigned coordinate, unsigned before, unsigned after) {
    uint64_t span =
        before + after >= TORUS - 1 ? UINT64_MAX : ((uint64_t)2 << (before + after)) - 1;
    unsigned first = (coordinate / TILE_SIDE - before) % TORUS;
    return span << first | span >> (-first % TORUS);
}

static inline bool jumper_is_marked(const Jumper *jumper, const JumpPoint *vertex, const Fan *fan) {
    uint64_t columns = jumper->marked_columns &
                       torus_span(vertex->x, fan->extent[WEST / 2], fan->extent[EAST / 2]);
    uint64_t rows =
        jumper->marked_rows & torus_span(vertex->y, fan->extent[NORTH / 2], fan->extent[SOUTH / 2]);
    for (rows &= -(uint64_t)(columns != 0); rows; rows &= rows - 1) {
        if (jumper->marks[__builtin_ctzll(rows)] & columns) return true;
    }
    return false;
}

static void jumper_mark(Jumper *jumper, Point point, int64_t margin) {
    unsigned cells = margin < TORUS * TILE_SIDE ? (unsigned)margin : TORUS * TILE_SIDE;
    unsigned x = (unsigned)point.x - cells;
    unsigned y = (unsigned)point.y - cells;
    uint64_t columns = torus_span(x, 0, (x % TILE_SIDE + 2 * cells) / TILE_SIDE);
    uint64_t rows = torus_span(y, 0, (y % TILE_SIDE + 2 * cells) / TILE_SIDE);
    jumper->marked_columns |= columns;
    jumper->marked_rows |= rows;
    for (; rows; rows &= rows - 1)
        jumper->marks[__builtin_ctzll(rows)] |= columns;
}

static void jumper_mark_sites(Jumper *jumper, const Sites *sites) {
    size_t count = sites ? sites->list.count : 0;
    if (count > MOST_MARKS) jumper_mark(jumper, (Point){0}, INT64_MAX);
    for (size_t i = 0; count <= MOST_MARKS && i < count; i++)
        jumper_mark(jumper, sites->list.items[i].point, jumper->target->metric->rules.size + 1);
}

/* The label's jumps under this call's rules, or NULL if none can be of use. */
static const Fan *jumper_look_again(Jumper *jumper, uint32_t number, const Fan *kept) {
    const JumpGraph *graph = jumper->view.graph;
    Label label = graph->labels.items[number];
    const JumpPoint *vertex = &graph->vertices.items[label.jump / JUMP_WAYS];
    double limit = jumper->limit;
    if (jumper->view.arrivals) {
        const Beacon *goal = target_arrival(jumper->target, vertex->place);
        if (goal)
            jumper_finish(jumper,
                          (Finish){label.g + goal->cost, label.steps, number, .goal = goal});
    } else {
        jumper_probe(jumper, number);
    }
    if (jumper->limit < limit && label.g + jumper_estimate(jumper, vertex) > jumper->limit) return NULL;
    return kept && !jumper->view.target ? kept : jump_scan(&jumper->view, label.jump);
}

static bool jumper_list_steps(const Jumper *jumper, Place place) {
    jumper->work->steps.count = 0;
    return metric_steps(jumper->view.job, jumper->target->metric, place, OUT, &jumper->work->steps);
}

static void jumper_take_odd_steps(Jumper *jumper, uint32_t number, Place place) {
    Job *job = jumper->view.job;
    JumpGraph *graph = jumper->view.graph;
    const Steps *steps = &jumper->work->steps;
    const JumpTile *tile = jump_view_tile(&jumper->view, place / TILE_CELLS);
    if (!tile || !jumper_list_steps(jumper, place) ||
        !VEC_RESERVE(job, &graph->labels, steps->count))
        return;
    Label from = graph->labels.items[number];
    for (const Step *step = steps->items; step < steps->items + steps->count; step++) {
        if (step->via < FLAT_MOVES && jump_table_usual(tile->table, (int)step->via, place % TILE_SIDE,
                                                       place % TILE_CELLS / TILE_SIDE) &
                                          1)
            continue;
        jumper->declines |= !(step->cost < 0x1p900);
        uint32_t jump = jump_graph_vertex(job, graph, step->to) * JUMP_WAYS + ANY_WAY;
        Label label = {from.g + step->cost, jump, number, .steps = from.steps + 1};
        jumper_queue(jumper, jumper_offer(jumper, graph->labels.count, label, jumper->fewest_steps));
    }
}

static inline int tiles_apart(uint16_t a, uint16_t b) {
    return abs((int16_t)((a & -TILE_SIDE) - (b & -TILE_SIDE))) / TILE_SIDE;
}

SPECIALISED size_t jumper_offer_pending(Jumper *jumper, bool fewest_steps) {
    const JumpGraph *graph = jumper->view.graph;
    const Pending *pending = jumper->pending;
    const Ruler prices = jumper->prices;
    size_t count = graph->labels.count;
    for (size_t i = 0, end = jumper->pending_count; i < end; i++) {
        const Label *from = &graph->labels.items[pending->parents[i]];
        const JumpPoint *at = &graph->vertices.items[from->jump / JUMP_WAYS];
        const JumpPoint *to = &graph->vertices.items[pending->jumps[i] / JUMP_WAYS];
        int across = abs((int16_t)(to->x - at->x));
        int down = abs((int16_t)(to->y - at->y));
        Label label = {from->g + ruler_gaps(&prices, across, down), pending->jumps[i],
                       .parent = pending->parents[i]};
        if (fewest_steps)
            label.steps = from->steps + (uint32_t)line_steps(graph->usual.diagonals, across, down);
        count = jumper_offer(jumper, count, label, fewest_steps);
    }
    return count;
}

static void jumper_take_pending(Jumper *jumper) {
    if (VEC_RESERVE(jumper->view.job, &jumper->view.graph->labels, jumper->pending_count))
        jumper_queue(jumper, jumper->fewest_steps ? jumper_offer_pending(jumper, true)
                                                  : jumper_offer_pending(jumper, false));
    jumper->pending_count = 0;
}

static __attribute__((noinline)) bool jumper_expand(Jumper *jumper, uint32_t number) {
    JumpGraph *graph = jumper->view.graph;
    uint32_t jump = graph->labels.items[number].jump;
    const Fan *fan = NULL;
    if (jump % JUMP_WAYS != ANY_WAY && !(fan = jump_fan(&jumper->view, jump))) return false;
    if ((!fan || jumper_is_marked(jumper, &graph->vertices.items[jump / JUMP_WAYS], fan)) &&
        !(fan = jumper_look_again(jumper, number, fan)))
        return job_ok(jumper->view.job);

    const JumpPoint *vertex = &graph->vertices.items[jump / JUMP_WAYS];
    Pending *pending = jumper->pending;
    bool clipped = fan_farthest(fan) > jumper->view.reach;
    if (clipped) {
        double far =
            jumper->view.reach * TILE_SIDE * lesser(jumper->prices.across, jumper->prices.down);
        jumper->horizon = lesser(jumper->horizon, graph->labels.items[number].g + far);
        jumper->limit = lesser(jumper->limit, jumper->horizon);
    }
    for (size_t i = 0; i < fan->count; i++) {
        const JumpPoint *to = &graph->vertices.items[fan->jumps[i] / JUMP_WAYS];
        if (clipped && (tiles_apart(to->x, vertex->x) > jumper->view.reach ||
            tiles_apart(to->y, vertex->y) > jumper->view.reach))
            continue;
        pending->jumps[jumper->pending_count] = fan->jumps[i];
        pending->parents[jumper->pending_count++] = number;
        if (jumper->pending_count == PENDING) jumper_take_pending(jumper);
    }
    if (fan->state & FAN_ODD) jumper_take_odd_steps(jumper, number, vertex->place);
    return true;
}

/* Does the same for a kept fan that needs no care. False if this is not one. */
static inline bool jumper_expand_quickly(Jumper *jumper, uint32_t number) {
    const JumpGraph *graph = jumper->view.graph;
    uint32_t jump = graph->labels.items[number].jump;
    const JumpPoint *vertex = &graph->vertices.items[jump / JUMP_WAYS];
    if (jump % JUMP_WAYS == ANY_WAY) return false;
    const Fan *fan = (const Fan *)&graph->words.items[vertex->fans[jump % JUMP_WAYS]];
    size_t count = jumper->pending_count;
    if (fan->state != graph->stamp || count + fan->count >= PENDING) return false;
    unsigned tiles = fan->extent[0] | fan->extent[1] | fan->extent[2] | fan->extent[3];
    unsigned cells = (tiles + 1) * TILE_SIDE;
    bool near = ((uint16_t)(vertex->x - jumper->goal_x + (int)cells) < 2 * cells) &
                ((uint16_t)(vertex->y - jumper->goal_y + (int)cells) < 2 * cells);
    if (tiles > (unsigned)jumper->view.reach ||
        ((near || jumper->view.target) && jumper_is_marked(jumper, vertex, fan)))
        return false;
    Pending *pending = jumper->pending;
    size_t done = 0;
    do {
        memcpy(pending->jumps + count + done, fan->jumps + done, FAN_READABLE * sizeof(uint32_t));
        for (size_t i = 0; i < FAN_READABLE; i++)
            pending->parents[count + done + i] = number;
    } while ((done += FAN_READABLE) < fan->count);
    jumper->pending_count = count + fan->count;
    return true;
}

static void jumper_search(Jumper *jumper, double budget) {
    Job *job = jumper->view.job;
    JumpGraph *graph = jumper->view.graph;
    Outcome *outcome = jumper->outcome;
    jumper->limit = budget;
    jumper->horizon = jumper->best.total = INFINITY;
    queue_reset(&jumper->work->queue, 0, NULL, NULL);
    memset(jumper->occupied, 0, sizeof jumper->occupied);
    jumper->occupied_words = 0;
    JumpPoint *start = &graph->vertices.items[START_VERTEX];
    *start = vertex_at(&graph->metric->world->grid, jumper->target->start);
    jumper->origin = jumper_estimate(jumper, start);
    if (!VEC_RESERVE(job, &graph->labels, 1)) return;
    jumper_queue(jumper, jumper_offer(jumper, 0, (Label){0, ANY_WAY, .parent = NO_LABEL}, jumper->fewest_steps));

    size_t taken = 0;
    while (jumper->occupied_words || jumper_refill(jumper)) {
        double last = (jumper->limit - jumper->origin) * jumper->scale;
        size_t today = jumper_today(jumper);
        if ((double)(int64_t)today > last + 1) break;
        size_t end = today + BUCKETS_FOR_A_BATCH;
        size_t size = taken / TAKEN_FOR_ONE_MORE + 1;
        size = size < LARGEST_BATCH ? size : LARGEST_BATCH;
        int64_t open = (int64_t)(graph->labels.count - taken);
        outcome->max_open = open > outcome->max_open ? open : outcome->max_open;
        uint32_t batch[LARGEST_BATCH];
        size_t count = 0;
        size_t popped = 0;
        bool late = (double)(int64_t)end + 1 > last;
        do {
            const Label *label = &graph->labels.items[batch[count] = jumper_pop(jumper, today)];
            const JumpPoint *vertex = &graph->vertices.items[label->jump / JUMP_WAYS];
            __builtin_prefetch(&graph->words.items[vertex->fans[label->jump % ANY_WAY]]);
            count += (label->g <= vertex->g) & (!late || label->g + jumper_estimate(jumper, vertex) <= jumper->limit);
        } while (++popped < size && jumper->occupied_words && (today = jumper_today(jumper)) <= end);
        taken += popped;
        outcome->stale_pops += (int64_t)(popped - count);
        bool was_short = outcome->expanded < LONG_SEARCH;
        outcome->expanded += (int64_t)count;
        if (was_short && outcome->expanded >= LONG_SEARCH && target_is_sealed(jumper->target)) {
            jumper->horizon = INFINITY;
            break;
        }
        for (size_t i = 0; i < count; i++)
            if (!jumper_expand_quickly(jumper, batch[i]) && !jumper_expand(jumper, batch[i])) return;
        jumper_take_pending(jumper);
        if (!job_work(job, count)) break;
    }
    jumper->declines |= jumper->origin * jumper->scale > LONGEST_PATH * BUCKETS_FOR_A_STEP;
}

static void jumper_clear(const Jumper *jumper) {
    JumpGraph *graph = jumper->view.graph;
    for (size_t i = 0; i < graph->labels.count; i++)
        graph->vertices.items[graph->labels.items[i].jump / JUMP_WAYS].g = INFINITY;
    graph->labels.count = 0;
}

/* Adds a line of usual steps to the path, or if `total_only` just to the total. */
static void jumper_walk(const Jumper *jumper, Place place, int dx, int dy, bool total_only) {
    const JumpGraph *graph = jumper->view.graph;
    const Metric *metric = graph->metric;
    Steps *path = &jumper->work->path;
    Line line = line_of(graph->usual.diagonals, dx, dy);
    int steps = line.counts[0] + line.counts[1];
    if (!total_only && !VEC_RESERVE(jumper->view.job, path, steps)) return;
    double total = jumper->outcome->total;
    for (int leg = 0; leg < 2; leg++) {
        int move = line.moves[leg];
        double price = graph->usual.cost * metric->moves->list[move].length;
        for (int i = 0; i < line.counts[leg]; i++)
            total += price;
        for (int i = 0; !total_only && i < line.counts[leg]; i++) {
            place = tile_step(grid_tile(&metric->world->grid, place), place % TILE_CELLS,
                              move_dx(move), move_dy(move), 0);
            path->items[path->count++] = (Step){price, place, (uint32_t)move};
        }
    }
    jumper->outcome->total = total;
    jumper->outcome->steps += steps;
}

static void jumper_walk_odd_step(const Jumper *jumper, Place from, Place to) {
    const Steps *steps = &jumper->work->steps;
    Step best = {INFINITY, to, VIA_NOTHING};
    if (!jumper_list_steps(jumper, from)) return;
    for (const Step *step = steps->items; step < steps->items + steps->count; step++) {
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    jumper->outcome->total += best.cost;
    jumper->outcome->steps++;
    (void)VEC_PUSH(jumper->view.job, &jumper->work->path, best);
}

/* The total is summed from the start, step by step, as the rows of the path sum it. */
static void jumper_trace_back(const Jumper *jumper, bool total_only) {
    const JumpGraph *graph = jumper->view.graph;
    const Finish *best = &jumper->best;
    Label *labels = graph->labels.items;
    Steps *path = &jumper->work->path;
    labels[best->label].next = NO_LABEL;
    for (uint32_t at = best->label; at != 0; at = labels[at].parent)
        labels[labels[at].parent].next = at;
    const JumpPoint *from = &graph->vertices.items[START_VERTEX];
    path->count = 0;
    if (!VEC_PUSH(jumper->view.job, path, (Step){0, from->place, VIA_NOTHING})) return;
    for (uint32_t at = labels[0].next; at != NO_LABEL; at = labels[at].next) {
        const JumpPoint *to = &graph->vertices.items[labels[at].jump / JUMP_WAYS];
        if (labels[at].jump % JUMP_WAYS == ANY_WAY)
            jumper_walk_odd_step(jumper, from->place, to->place);
        else
            jumper_walk(jumper, from->place, (int16_t)(to->x - from->x), (int16_t)(to->y - from->y),
                        total_only);
        from = to;
    }
    jumper_walk(jumper, from->place, best->dx, best->dy, total_only);
    if (total_only)
        path->items[path->count - 1].to = jumper->view.arrivals ? from->place : best->goal->place;
}

static Ruler ruler_scaled(const Ruler *ruler, double factor) {
    return (Ruler){.across = ruler->across * factor,
                   .down = ruler->down * factor,
                   .saving = ruler->saving * factor};
}

static void jumper_aim(Jumper *jumper) {
    const Target *target = jumper->target;
    const Metric *metric = target->metric;
    const Beacon *goals = target->goals.items;
    jumper->prices = ruler_scaled(&metric->lengths, jumper->view.graph->usual.cost);
    jumper->scale = BUCKETS_FOR_A_STEP / lesser(jumper->prices.across, jumper->prices.down);
    jumper->bound = ruler_scaled(&metric->lengths, target->rate);
    jumper->spare =
        (double)target->within * metric->lengths.longest * target->rate + target->discount;
    jumper->direct = target->lone && !target->guide;
    jumper->goal_x = (uint16_t)goals->point.x;
    jumper->goal_y = (uint16_t)goals->point.y;
    jumper->fewest_steps = target->bounds.free_cells;
    jumper->settles_ties = jumper->fewest_steps || target->goals.count > 1;
    jumper->view.arrivals = target->goals.count > 1 || target->within > 0;
    if (jumper->view.arrivals || metric->base) {
        jumper->view.target = target;
        pages_reset(jumper->view.pages, sizeof(ViewPage));
    }
    for (size_t i = 0; i < target->goals.count; i++)
        jumper_mark(jumper, goals[i].point, target->within);
    jumper_mark_sites(jumper, metric->avoid);
    jumper_mark_sites(jumper, metric->extra);
}

bool jumps_find(const Target *target, Workspace *work, double max_cost, bool total_only,
                Outcome *outcome) {
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "jumps"};
    double budget = lesser(max_cost * (1 + 2 * TOLERANCE), DBL_MAX);
    double least = target_estimate(target, target->start);
    if (least > budget) return true;
    JumpGraph *graph = jump_graph_take(target->job, target->metric, usual_of(target->metric));
    if (!graph) return false;
    uint32_t first[BUCKETS];
    Pending pending;
    Jumper jumper = {
        target, work, outcome, {target->job, graph, .pages = &work->pages}, .first = first, .pending = &pending};
    jumper_aim(&jumper);
    int *reach = &jumper.view.reach;
    *reach = 2;
    while (*reach * TILE_SIDE * BUCKETS_FOR_A_STEP < 1.5 * least * jumper.scale &&
           *reach < LONGEST_REACH)
        *reach *= 2;
    for (;; *reach *= 4) {
        *reach = *reach < LONGEST_REACH ? *reach : LONGEST_REACH;
        jumper_search(&jumper, budget);
        bool sure = lesser(jumper.best.total, budget) * (1 + TIE) < jumper.horizon ||
                    jumper.horizon == INFINITY;
        jumper.declines |= !sure && *reach == LONGEST_REACH;
        if (sure || jumper.declines || !job_ok(target->job)) break;
        jumper_clear(&jumper);
    }
    if (jumper.best.total < INFINITY && !jumper.declines && job_ok(target->job)) {
        jumper_trace_back(&jumper, total_only);
        if (fits_budget(outcome->total + jumper.best.goal->cost, max_cost))
            outcome->status = STATUS_FOUND;
    }
    outcome->work = outcome->expanded * CELLS_FOR_A_JUMP;
    jumper_clear(&jumper);
    jump_graph_give(graph);
    return !jumper.declines && job_ok(target->job);
}
