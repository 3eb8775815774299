/* Jump point search (Harabor and Grastien, 2011): A* over a JumpGraph. Its queue is only roughly in
 * order, so a vertex may be expanded again, and the search ends when nothing queued can do better.
 *
 * Scans have a reach, so that work follows the question and not the map. If a scan that turned back
 * might have led to a cheaper path, the search starts again with a longer reach. */
#include "search/jumps.h"

#include "base/compiler.h"
#include "search/jump_graph.h"

#include <stdlib.h>
#include <string.h>

/* A side step is 2^STEP_BITS units, or up to twice that. Where some cells are free, each step costs
 * TIE_UNITS more, so that the fewest win. */
enum { STEP_BITS = 38, TIE_UNITS = 4 };

/* Another kernel must answer if a path may cost so many units. */
#define TOO_FAR ((Units)1 << 61)

/* Sweeps are faster where more than one open cell in so many is odd. Beside a dearer usual cost,
 * the units could not tell whole costs apart. */
enum { CELLS_FOR_AN_ODD_STEP = 256, DEAREST_AMONG_ODD = 1 << 24 };

#ifndef BB
#define BB 3
#endif
#ifndef NB
#define NB 2048
#endif
#ifndef LB
#define LB 16
#endif
#ifndef TK
#define TK 16
#endif
enum { BUCKETS = NB, BUCKET_BITS = STEP_BITS - BB, LONG_SEARCH = 1024, SMALL_MAP = 1 << 14 };

#define NO_LABEL UINT32_MAX

/* A Ruler in units. */
typedef struct {
    Units across, down, saving;
} Pace;

/* The one way that a jump can go so far: a sweep and then a run, of which either may be empty. */
typedef struct {
    int moves[2], counts[2];
} Line;

/* The best path so far: a label, and then a line from there. */
typedef struct {
    Units total; /* with the fee */
    uint32_t label;
    const Beacon *goal;
    Line line;
} Finish;

/* A run that ends at the goal, as far back as it has been followed. */
typedef struct {
    Place from;
    int length;
} Approach;

typedef struct {
    const Target *target;
    Workspace *work;
    Outcome *outcome;
    JumpView view;
    double scale; /* units for a cost of 1 */
    Units tie;
    Pace prices; /* of usual steps */
    Pace bound;  /* less `spare`, this is the estimate, if it is `direct` */
    Units spare;
    bool direct;
    uint16_t goal_x, goal_y;
    Approach approaches[SIDE_MOVES];

    Units limit;   /* only a lower key is of use */
    Units horizon; /* nor is a path known to be the cheapest from this on */
    Finish best;

    /* Labels by key, from `origin`. Those past the last bucket wait in the workspace's queue. */
    Units origin;
    uint64_t occupied_words, occupied[BUCKETS / 64];
    uint32_t *first;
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
    if (odd > (usual.cost < DEAREST_AMONG_ODD ? census->open / CELLS_FOR_AN_ODD_STEP : 0))
        return false;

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

static inline Units least_units(Units a, Units b) {
    return a < b ? a : b;
}

/* Rounded up. */
static Units jumper_units(const Jumper *jumper, double cost) {
    double units = lesser(cost * jumper->scale, (double)TOO_FAR);
    int64_t whole = (int64_t)units;
    return (Units)whole + ((double)whole < units);
}

static Pace jumper_pace(const Jumper *jumper, double cost, Units tie) {
    const Metric *metric = jumper->target->metric;
    Pace pace = {jumper_units(jumper, cost * metric->lengths.across) + tie,
                 jumper_units(jumper, cost * metric->lengths.down) + tie, 0};
    if (jumper->view.graph->usual.diagonals)
        pace.saving = pace.across + pace.down - tie -
                      jumper_units(jumper, cost * metric->moves->list[SOUTH_EAST].length);
    return pace;
}

/* From the low bits of two coordinates. If it has wrapped round, it is less than the true one. */
static inline int gap_of(uint16_t from, uint16_t to) {
    return (int16_t)(to - from);
}

static inline Units pace_to(const Pace *pace, const JumpPoint *from, uint16_t x, uint16_t y) {
    Units across = (Units)abs(gap_of(from->x, x));
    Units down = (Units)abs(gap_of(from->y, y));
    return across * pace->across + down * pace->down - least_units(across, down) * pace->saving;
}

static inline Units jumper_distance(const Jumper *jumper, const JumpPoint *vertex) {
    Units units = pace_to(&jumper->bound, vertex, jumper->goal_x, jumper->goal_y);
    return units - least_units(units, jumper->spare);
}

static Units jumper_estimate(const Jumper *jumper, const JumpPoint *vertex) {
    const Target *target = jumper->target;
    double cost = target->lone && target->guide
                      ? target->guide->at(target->guide->context, vertex->place)
                      : target_estimate(target, vertex->place);
    if (cost == INFINITY) return NO_UNITS;
    Units units = (Units)(int64_t)lesser(cost * jumper->scale, (double)TOO_FAR);
    Units distance = target->lone ? jumper_distance(jumper, vertex) : 0;
    return units > distance ? units : distance;
}

static inline void jumper_file(Jumper *jumper, Label *labels, uint32_t number) {
    Units key = labels[number].key;
    Units bucket = (key - least_units(key, jumper->origin)) >> BUCKET_BITS;
    if (bucket >= BUCKETS) {
        queue_push(jumper->view.job, &jumper->work->queue, (double)(int64_t)key, number, number);
        return;
    }
    uint64_t *word = &jumper->occupied[bucket / 64];
    labels[number].next = jumper->first[bucket] | ((uint32_t)(*word >> bucket % 64 & 1) - 1);
    jumper->first[bucket] = number;
    *word |= (uint64_t)1 << bucket % 64;
    jumper->occupied_words |= (uint64_t)1 << bucket / 64;
}

/* Fills the empty buckets from the queue. */
static bool jumper_refill(Jumper *jumper) {
    Label *labels = jumper->view.graph->labels.items;
    QueueEntry entry;
    while (queue_pop(jumper->view.job, &jumper->work->queue, &entry)) {
        Units key = labels[entry.item].key;
        if (!jumper->occupied_words) jumper->origin = key;
        jumper_file(jumper, labels, entry.item);
        if (key >= jumper->origin + ((Units)BUCKETS << BUCKET_BITS)) break;
    }
    if (jumper->origin >= TOO_FAR) jumper->horizon = least_units(jumper->horizon, TOO_FAR);
    return jumper->occupied_words && jumper->origin < TOO_FAR;
}

static inline size_t jumper_today(const Jumper *jumper) {
    size_t word = (size_t)__builtin_ctzll(jumper->occupied_words);
    return word * 64 + (size_t)__builtin_ctzll(jumper->occupied[word]);
}

static inline uint32_t jumper_pop(Jumper *jumper, const Label *labels, size_t bucket) {
    uint32_t label = jumper->first[bucket];
    uint32_t next = jumper->first[bucket] = labels[label].next;
    uint64_t word = jumper->occupied[bucket / 64] ^= (uint64_t)(next == NO_LABEL) << bucket % 64;
    jumper->occupied_words ^= (uint64_t)(word == 0) << bucket / 64;
    return label;
}

/* Makes the next label, which counts if it is the best way to its vertex. There is room for it. */
static inline Label *label_offer(Label *label, JumpPoint *to, Units g, uint32_t jump,
                                 uint32_t parent) {
    Units old = to->g;
    to->g = least_units(g, old);
    label->g = g;
    label->jump = jump;
    label->parent = parent;
    return label + (g < old);
}

/* Queues the labels that have been offered. */
SPECIALISED void jumper_queue(Jumper *jumper, const Label *end) {
    JumpGraph *graph = jumper->view.graph;
    Label *labels = graph->labels.items;
    size_t number = graph->labels.count;
    graph->labels.count = (size_t)(end - labels);
    for (Label *label = labels + number; label < end; label++, number++) {
        const JumpPoint *to = jump_end(graph, label->jump);
        __builtin_prefetch(&graph->words.items[to->fans[label->jump % ANY_WAY]]);
        label->key =
            label->g + (jumper->direct ? jumper_distance(jumper, to) : jumper_estimate(jumper, to));
        if (label->key >= jumper->limit) continue;
        jumper_file(jumper, labels, (uint32_t)number);
        jumper->outcome->work++;
    }
}

static void jumper_finish(Jumper *jumper, Finish finish) {
    finish.total += jumper_units(jumper, finish.goal->cost);
    if (finish.total >= jumper->limit ||
        (finish.total == jumper->best.total && finish.goal->index >= jumper->best.goal->index))
        return;
    jumper->best = finish;
    jumper->limit = finish.total + (jumper->target->goals.count > 1);
}

static Line line_of(bool diagonals, int dx, int dy) {
    int x = (dx > 0) - (dx < 0);
    int y = (dy > 0) - (dy < 0);
    int across = abs(dx);
    int down = abs(dy);
    if (!diagonals) return (Line){{move_toward(0, y), move_toward(x, 0)}, {down, across}};
    if (across > down) return (Line){{move_toward(x, y), move_toward(x, 0)}, {down, across - down}};
    return (Line){{move_toward(x, y), move_toward(0, y)}, {across, down - across}};
}

/* Whether a run of so many usual steps ends at the goal. */
static bool jumper_approaches(Jumper *jumper, int move, int steps) {
    Approach *run = &jumper->approaches[move / 2];
    const JumpTile *tile = jump_view_tile(&jumper->view, run->from / TILE_CELLS);
    for (; tile && run->length < steps; run->length++) {
        uint32_t number = run->from / TILE_CELLS;
        int x = (int)(run->from % TILE_SIDE) - move_dx(move);
        int y = (int)(run->from % TILE_CELLS / TILE_SIDE) - move_dy(move);
        if (!(jump_table_usual(tile->table, move, x, y) & 1)) break;
        if ((x | y) & -TILE_SIDE) {
            number = tile->beside[move_turned(move, 4) / 1];
            tile = jump_view_tile(&jumper->view, number);
        }
        run->from = number * TILE_CELLS + tile_cell((Point){x, y, 0});
    }
    return run->length >= steps;
}

/* Finishes at the one goal, if a run leads there from the end of a sweep that is known to be open. */
static void jumper_probe(Jumper *jumper, uint32_t number, int dx, int dy) {
    const JumpGraph *graph = jumper->view.graph;
    const Label *label = &graph->labels.items[number];
    const JumpPoint *vertex = jump_end(graph, label->jump);
    const Beacon *goal = jumper->target->goals.items;
    Units total = label->g + pace_to(&jumper->prices, vertex, jumper->goal_x, jumper->goal_y);
    Line line = line_of(graph->usual.diagonals, dx, dy);
    if (total >= jumper->limit || goal->place == NO_PLACE ||
        !jumper_approaches(jumper, line.moves[1], line.counts[1]))
        return;
    Point from = grid_point(&graph->metric->world->grid, vertex->place);
    if (point_equal(goal->point,
                    (Point){coordinate_add(from.x, dx), coordinate_add(from.y, dy), from.z}))
        jumper_finish(jumper, (Finish){total, number, goal, line});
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
    Label *end = graph->labels.items + graph->labels.count;
    for (const Step *step = steps->items; step < steps->items + steps->count; step++) {
        if (step->via < FLAT_MOVES && jump_table_usual(tile->table, (int)step->via, place % TILE_SIDE,
                                                       place % TILE_CELLS / TILE_SIDE) &
                                          1)
            continue;
        Units g = graph->labels.items[number].g + jumper_units(jumper, step->cost) + jumper->tie;
        uint32_t jump = jump_to(job, graph, step->to, ANY_WAY);
        end = label_offer(end, jump_end(graph, jump), g, jump, number);
    }
    jumper_queue(jumper, end);
}

/* Does what only some expansions need. NULL if no jump can be of use, or the job failed. */
static const Fan *jumper_look(Jumper *jumper, uint32_t number) {
    JumpView *view = &jumper->view;
    Label label = view->graph->labels.items[number];
    Place place = jump_end(view->graph, label.jump)->place;
    const Fan *fan = jump_fan(view, label.jump);
    if (!fan) return NULL;
    const Beacon *goal = view->arrivals && fan->odd ? target_arrival(jumper->target, place) : NULL;
    if (goal) jumper_finish(jumper, (Finish){label.g, number, .goal = goal});
    if (fan->odd) jumper_take_odd_steps(jumper, number, place);
    if (fan->farthest > view->reach) {
        Units far = least_units(jumper->prices.across, jumper->prices.down) * TILE_SIDE;
        jumper->horizon = least_units(jumper->horizon, label.g + far * (Units)view->reach);
        jumper->limit = least_units(jumper->limit, jumper->horizon);
    }
    return fan;
}

static inline bool jumper_expand(Jumper *jumper, uint32_t number) {
    JumpGraph *graph = jumper->view.graph;
    const Label label = graph->labels.items[number];
    const JumpPoint *vertex = jump_end(graph, label.jump);
    const uint16_t x = vertex->x, y = vertex->y;
    const Fan *fan = (const Fan *)&graph->words.items[vertex->fans[label.jump % ANY_WAY]];
    if (fan->stamp != graph->stamp || label.jump & ANY_WAY || fan->odd || fan->clipped ||
        fan->farthest > jumper->view.reach || jumper->view.target)
        fan = jumper_look(jumper, number);
    if (!fan || !VEC_RESERVE(jumper->view.job, &graph->labels, fan->count)) return false;
    int dx = gap_of(x, jumper->goal_x);
    int dy = gap_of(y, jumper->goal_y);
    int sweep = graph->usual.diagonals ? least_of(abs(dx), abs(dy)) : abs(dy);
    if (sweep <= fan->sweeps[dy < 0][dx < 0] && !jumper->view.arrivals)
        jumper_probe(jumper, number, dx, dy);
    const Pace prices = jumper->prices;
    JumpPoint *vertices = graph->vertices.items;
    Label *end = graph->labels.items + graph->labels.count;
    for (const uint32_t *jump = fan->jumps, *last = jump + fan->count; jump < last; jump++) {
        JumpPoint *to = &vertices[*jump / JUMP_WAYS];
        end = label_offer(end, to, label.g + pace_to(&prices, to, x, y), *jump, number);
#ifdef ONE
        jumper_queue(jumper, end);
#endif
    }
#ifndef ONE
    jumper_queue(jumper, end);
#endif
    return true;
}

static void jumper_search(Jumper *jumper, Units budget) {
    Job *job = jumper->view.job;
    JumpGraph *graph = jumper->view.graph;
    Outcome *outcome = jumper->outcome;
    jumper->limit = budget;
    jumper->horizon = jumper->best.total = NO_UNITS;
    queue_reset(&jumper->work->queue, 0, NULL, NULL);
    memset(jumper->occupied, 0, sizeof jumper->occupied);
    jumper->occupied_words = 0;
    JumpPoint *start = &graph->vertices.items[START_VERTEX];
    *start = jump_point(&graph->metric->world->grid, jumper->target->start);
    jumper->origin = jumper_estimate(jumper, start);
    if (!VEC_RESERVE(job, &graph->labels, 1)) return;
    outcome->work = 0;
    jumper_queue(jumper, label_offer(graph->labels.items, start, 0, ANY_WAY, NO_LABEL));
    while (jumper->occupied_words || jumper_refill(jumper)) {
        size_t today = jumper_today(jumper);
        if (today > 0 && jumper->origin + ((Units)today << BUCKET_BITS) >= jumper->limit) break;
        uint32_t number = jumper_pop(jumper, graph->labels.items, today);
        const Label *label = &graph->labels.items[number];
        outcome->max_open = outcome->work > outcome->max_open ? outcome->work : outcome->max_open;
        outcome->work--;
        if (label->g > jump_end(graph, label->jump)->g || label->key >= jumper->limit) {
            outcome->stale_pops++;
            continue;
        }
        if (++outcome->expanded == LONG_SEARCH && target_is_sealed(jumper->target)) {
            jumper->horizon = NO_UNITS;
            break;
        }
        if (!jumper_expand(jumper, number) || !job_work(job, 1)) break;
    }
}

static void jumper_clear(const Jumper *jumper) {
    JumpGraph *graph = jumper->view.graph;
    for (size_t i = 0; i < graph->labels.count; i++)
        jump_end(graph, graph->labels.items[i].jump)->g = NO_UNITS;
    graph->labels.count = 0;
}

/* Adds a line of usual steps to the path, or if `total_only` just to the total. */
static void jumper_walk(const Jumper *jumper, Place place, Line line, bool total_only) {
    const JumpGraph *graph = jumper->view.graph;
    const Metric *metric = graph->metric;
    Steps *path = &jumper->work->path;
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
            jumper_walk(jumper, from->place, line_of(graph->usual.diagonals, gap_of(from->x, to->x), gap_of(from->y, to->y)),
                        total_only);
        from = to;
    }
    jumper_walk(jumper, from->place, best->line, total_only);
    if (total_only)
        path->items[path->count - 1].to = jumper->view.arrivals ? from->place : best->goal->place;
}

static void jumper_aim(Jumper *jumper) {
    const Target *target = jumper->target;
    const Ruler *lengths = &target->metric->lengths;
    const Beacon *goal = target->goals.items;
    double cost = jumper->view.graph->usual.cost;
    jumper->scale = ldexp(1, STEP_BITS - ilogb(cost * lesser(lengths->across, lengths->down)));
    jumper->tie = target->bounds.free_cells ? TIE_UNITS : 0;
    jumper->prices = jumper_pace(jumper, cost, jumper->tie);
    jumper->bound = jumper_pace(jumper, target->rate, 0);
    double step = (double)jumper_units(jumper, lengths->longest * target->rate) / jumper->scale;
    jumper->spare = jumper_units(jumper, (double)target->within * step + target->discount);
    jumper->direct = target->lone && !target->guide;
    jumper->goal_x = (uint16_t)goal->point.x;
    jumper->goal_y = (uint16_t)goal->point.y;
    for (int i = 0; i < SIDE_MOVES; i++)
        jumper->approaches[i].from = goal->place;
    bool arrivals = target->goals.count > 1 || target->within > 0;
    if (arrivals || target->metric->base)
        jump_view_aim(&jumper->view, target, arrivals, &jumper->work->pages);
}

bool jumps_find(const Target *target, Workspace *work, double max_cost, bool total_only,
                Outcome *outcome) {
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "jumps"};
    JumpGraph *graph = jump_graph_take(target->job, target->metric, usual_of(target->metric));
    if (!graph) return false;
    uint32_t first[BUCKETS];
    Jumper jumper = {target, work, outcome, {target->job, graph}, .first = first};
    jumper_aim(&jumper);
    Units budget = jumper_units(&jumper, max_cost * (1 + 2 * TOLERANCE));
    budget = budget < TOO_FAR ? budget + (Units)TIE_UNITS * MOST_PLACES : NO_UNITS;
    double least = target_estimate(target, target->start) * jumper.scale;
    int *reach = &jumper.view.reach;
    *reach = (int)lesser(2 + 1.5 * least / ((Units)TILE_SIDE << STEP_BITS), LONGEST_REACH);
    bool sure;
    for (;; *reach = least_of(4 * *reach, LONGEST_REACH)) {
        jumper_search(&jumper, budget);
        sure = least_units(jumper.best.total, budget - 1) < jumper.horizon;
        if (sure || *reach == LONGEST_REACH || !job_ok(target->job)) break;
        jumper_clear(&jumper);
    }
    if (sure && jumper.best.goal && job_ok(target->job)) {
        jumper_trace_back(&jumper, total_only);
        if (fits_budget(outcome->total + jumper.best.goal->cost, max_cost))
            outcome->status = STATUS_FOUND;
    }
    outcome->work = outcome->expanded * WORK_OF_A_NODE;
    jumper_clear(&jumper);
    jump_graph_give(graph);
    return sure && job_ok(target->job);
}
