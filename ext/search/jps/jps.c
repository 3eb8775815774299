/* Jump point search (Harabor and Grastien, 2011): A* over a JumpGraph. Its queue is only roughly in
 * order, so a vertex may be expanded again, and the search ends when nothing queued can do better.
 *
 * Scans have a reach, so that work follows the question and not the map. If a scan that turned back
 * might have led to a cheaper path, the search starts again with a longer reach. */
#include "search/jps/jps.h"

#include "base/compiler.h"
#include "search/jps/queue.h"

/* Where some cells are free, each step costs so many units more, so that the fewest win. */
enum { TIE_UNITS = 4 };

/* Another kernel must answer if a path may cost so much, or its steps so little on average. */
#define TOO_FAR ((Units)1 << 61)
#define TOO_FINE 0x1p33

/* Whether the goal is sealed in is asked after so many expansions; or at once if it lies in new
 * ground, which is slow to scan, and the map is not small. */
enum { POLL_INTERVAL = 64, LONG_JUMPING = 16 * POLL_INTERVAL, SMALL_MAP = 1 << 14 };

/* A Distance in units. */
typedef struct {
    Units across, down, saving;
} Pace;

/* A run that ends at a single goal, as far back as it has been followed. */
typedef struct {
    Place from;
    int steps;
} Approach;

/* The best path so far: a label, and then a line from there. */
typedef struct {
    Units total; /* with the fee */
    uint32_t label;
    const Goal *goal;
    Line line;
} Finish;

typedef struct {
    const Target *target;
    Workspace *work;
    Outcome *outcome;
    JumpQueue *queue;
    JumpView view;
    double scale; /* units for a cost of 1 */
    Units tie;
    Pace prices; /* of usual steps */
    Pace bound;  /* on the way to a lone goal, less `spare` */
    Units spare;
    bool direct; /* `bound` is all the estimate */
    JumpPoint goal;
    Approach approaches[SIDE_MOVES]; /* by a side move / 2 */

    Units limit;   /* only a lower key is of use */
    Units horizon; /* nor is a path known to be the cheapest from this on */
    size_t gone;   /* how many labels are not in the queue */
    Finish best;
} Jumper;

static inline Units least_units(Units a, Units b) {
    return a < b ? a : b;
}

/* Rounded up. */
static Units jumper_units(const Jumper *jumper, double cost) {
    double units = min_double(cost * jumper->scale, (double)TOO_FAR);
    return (Units)(int64_t)units + ((double)(int64_t)units < units);
}

static Pace jumper_pace(const Jumper *jumper, double cost, Units tie) {
    const Metric *metric = jumper->target->metric;
    Units across = jumper_units(jumper, cost * metric->lengths.across) + tie;
    Units down = jumper_units(jumper, cost * metric->lengths.down) + tie;
    Units diagonal = jumper_units(jumper, cost * metric->moves->list[SOUTH_EAST].length) + tie;
    return (Pace){across, down, jumper->view.graph->usual.diagonals ? across + down - diagonal : 0};
}

static inline Units pace_between(const Pace *pace, const JumpPoint *from, const JumpPoint *to) {
    Units across = (Units)abs(gap_of(from->x, to->x));
    Units down = (Units)abs(gap_of(from->y, to->y));
    return across * pace->across + down * pace->down - least_units(across, down) * pace->saving;
}

static Units jumper_estimate(const Jumper *jumper, const JumpPoint *vertex) {
    const Target *target = jumper->target;
    double cost = !target->lone ? target_estimate(target, vertex->place)
                  : target->heuristic
                      ? target->heuristic->at(target->heuristic->context, vertex->place)
                      : 0;
    if (cost == INFINITY) return NO_UNITS;
    Units units = (Units)(int64_t)min_double(cost * jumper->scale, (double)TOO_FAR);
    Units distance = pace_between(&jumper->bound, vertex, &jumper->goal);
    return target->lone && distance > units + jumper->spare ? distance - jumper->spare : units;
}

static void jumper_doubt(Jumper *jumper, Units from) {
    jumper->horizon = least_units(jumper->horizon, from);
    jumper->limit = least_units(jumper->limit, from);
}

static inline bool jumper_admits(Jumper *jumper, Units key) {
    if (key >= jumper->limit) return false;
    if (key >= TOO_FAR) jumper_doubt(jumper, TOO_FAR);
    return key < TOO_FAR;
}

/* Writes a label, and moves past it if it is the best way to its vertex. There is room for it. */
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
ALWAYS_INLINE void jumper_queue(Jumper *jumper, const Label *end) {
    JumpGraph *graph = jumper->view.graph;
    Label *labels = graph->labels.items;
    size_t number = graph->labels.count;
    graph->labels.count = (size_t)(end - labels);
    for (Label *label = labels + number; label < end; label++, number++) {
        const JumpPoint *to = jump_end(graph, label->jump);
        __builtin_prefetch(jump_kept_fan(graph, label->jump));
        label->key = label->g + (jumper->direct ? pace_between(&jumper->bound, to, &jumper->goal)
                                                : jumper_estimate(jumper, to));
        if (jumper_admits(jumper, label->key))
            jump_queue_push(jumper->queue, labels, (uint32_t)number);
        else
            jumper->gone++;
    }
}

/* Of equally cheap goals, the first in the caller's list wins. */
static void jumper_finish(Jumper *jumper, Finish finish) {
    finish.total += jumper_units(jumper, finish.goal->cost);
    if (!jumper_admits(jumper, finish.total) ||
        (finish.total == jumper->best.total && finish.goal->index >= jumper->best.goal->index))
        return;
    jumper->best = finish;
    jumper->limit = finish.total + (jumper->target->goals.count > 1);
}

/* No jump stops at a single goal, so each fan is asked whether it passes over that. */
ALWAYS_INLINE void jumper_try_goal(Jumper *jumper, uint32_t number, Units g,
                                   const JumpPoint *vertex, const Successors *fan) {
    bool diagonals = jumper->view.graph->usual.diagonals;
    int dx = gap_of(vertex->x, jumper->goal.x);
    int dy = gap_of(vertex->y, jumper->goal.y);
    int sweep = diagonals ? min_int(abs(dx), abs(dy)) : abs(dy);
    if (sweep > fan->sweeps[dy < 0][dx < 0] || jumper->view.arrivals) return;
    const Goal *goal = jumper->target->goals.items;
    Units total = g + pace_between(&jumper->prices, vertex, &jumper->goal);
    Line line = line_of(diagonals, dx, dy);
    if (total >= jumper->limit || goal->place == NO_PLACE) return;
    Segment run = line.parts[1];
    Approach *known = &jumper->approaches[run.move / 2];
    if (known->steps == 0) known->from = goal->place;
    Segment rest = {run.move, run.steps - known->steps};
    if ((known->steps += jump_follow(&jumper->view, &known->from, rest, true)) < run.steps) return;
    /* The gaps are of low bits, and know nothing of floors. */
    Point from = grid_point(&jumper->target->metric->world->grid, vertex->place);
    if (point_equal(goal->point,
                    (Point){coordinate_add(from.x, dx), coordinate_add(from.y, dy), from.z}))
        jumper_finish(jumper, (Finish){total, number, goal, line});
}

static bool jumper_list_steps(const Jumper *jumper, Place place) {
    jumper->work->steps.count = 0;
    return metric_steps(jumper->view.job, jumper->target->metric, place, OUT, &jumper->work->steps);
}

/* Arrives there if it can, and takes the steps that are not usual. */
static void jumper_visit_odd_cell(Jumper *jumper, uint32_t number, Units g, Place place) {
    JumpView *view = &jumper->view;
    JumpGraph *graph = view->graph;
    const Steps *steps = &jumper->work->steps;
    const Goal *goal = view->arrivals ? target_arrival(jumper->target, place) : NULL;
    if (goal) jumper_finish(jumper, (Finish){g, number, .goal = goal});
    const JumpTile *tile = jump_view_tile(view, place / TILE_CELLS);
    if (!tile || !jumper_list_steps(jumper, place) ||
        !VEC_RESERVE(view->job, &graph->labels, steps->count))
        return;
    Label *end = graph->labels.items + graph->labels.count;
    VEC_EACH (step, steps) {
        if (step->via < FLAT_MOVES &&
            jump_table_usual(tile->table, (int)step->via, place_x(place), place_y(place)) & 1)
            continue;
        uint32_t jump = jump_to(view->job, graph, step->to, ANY_WAY);
        Units price = jumper_units(jumper, step->cost) + jumper->tie;
        end = label_offer(end, jump_end(graph, jump), g + price, jump, number);
    }
    jumper_queue(jumper, end);
}

ALWAYS_INLINE bool jumper_expand(Jumper *jumper, uint32_t number) {
    JumpView *view = &jumper->view;
    JumpGraph *graph = view->graph;
    const Label label = graph->labels.items[number];
    const JumpPoint vertex = *jump_end(graph, label.jump);
    const Successors *fan = jump_kept_fan(graph, label.jump);
    if (label.jump & ANY_WAY || fan->stamp != graph->stamp || fan->odd || fan->clipped ||
        fan->farthest > view->reach || view->target) {
        if (!(fan = jump_fan(view, label.jump))) return false;
        if (fan->odd) jumper_visit_odd_cell(jumper, number, label.g, vertex.place);
        Units tile = least_units(jumper->prices.across, jumper->prices.down) * TILE_SIDE;
        if (fan->farthest > view->reach) jumper_doubt(jumper, label.g + tile * (Units)view->reach);
    }
    if (!VEC_RESERVE(view->job, &graph->labels, fan->count)) return false;
    jumper_try_goal(jumper, number, label.g, &vertex, fan);
    const Pace prices = jumper->prices;
    JumpPoint *vertices = graph->vertices.items;
    Label *end = graph->labels.items + graph->labels.count;
    for (const uint32_t *jump = fan->jumps, *last = jump + fan->count; jump < last; jump++) {
        JumpPoint *to = &vertices[*jump / JUMP_WAYS];
        end = label_offer(end, to, label.g + pace_between(&prices, &vertex, to), *jump, number);
    }
    jumper_queue(jumper, end);
    return true;
}

/* Whether what it found is the answer. */
static bool jumper_search(Jumper *jumper, Units budget) {
    Job *job = jumper->view.job;
    JumpGraph *graph = jumper->view.graph;
    Outcome *outcome = jumper->outcome;
    jump_graph_unlabel(graph);
    JumpPoint *start = &graph->vertices.items[START_VERTEX];
    *start = jump_point(&graph->metric->world->grid, jumper->target->start);
    jumper->limit = budget;
    jumper->horizon = NO_UNITS;
    jumper->gone = 0;
    jumper->best = (Finish){.total = NO_UNITS};
    jump_queue_reset(jumper->queue, job, &jumper->work->queue, jumper_estimate(jumper, start));
    if (!VEC_RESERVE(job, &graph->labels, 1)) return true;
    jumper_queue(jumper, label_offer(graph->labels.items, start, 0, ANY_WAY, NO_LABEL));
    const Label *label;
    while ((label = jump_queue_pop(jumper->queue, graph->labels.items, jumper->limit))) {
        int64_t open = (int64_t)(graph->labels.count - jumper->gone++);
        outcome->max_open = open > outcome->max_open ? open : outcome->max_open;
        if (label->g > jump_end(graph, label->jump)->g || label->key >= jumper->limit) {
            outcome->stale_pops++;
            continue;
        }
        if (++outcome->expanded % POLL_INTERVAL == 0 &&
            (!job_work(job, POLL_INTERVAL) ||
             (outcome->expanded == LONG_JUMPING && target_is_sealed(jumper->target))))
            return true;
        if (!jumper_expand(jumper, (uint32_t)(label - graph->labels.items))) return true;
    }
    return least_units(jumper->best.total, budget - 1) < jumper->horizon;
}

static void jumper_walk_odd_step(const Jumper *jumper, Place from, Place to) {
    const Steps *steps = &jumper->work->steps;
    Step best = {INFINITY, to, VIA_NOTHING};
    if (!jumper_list_steps(jumper, from)) return;
    VEC_EACH (step, steps) {
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    jumper->outcome->total += best.cost;
    jumper->outcome->steps++;
    (void)VEC_PUSH(jumper->view.job, &jumper->work->path, best);
}

/* Adds a line of usual steps to the path, or if `total_only` just to the outcome. */
static void jumper_walk(const Jumper *jumper, Place place, Line line, bool total_only) {
    const Metric *metric = jumper->target->metric;
    Steps *path = &jumper->work->path;
    if (!total_only &&
        !VEC_RESERVE(jumper->view.job, path, line.parts[0].steps + line.parts[1].steps))
        return;
    double total = jumper->outcome->total;
    for (int part = 0; part < 2; part++) {
        Segment stretch = line.parts[part];
        double price = jumper->view.graph->usual.cost * metric->moves->list[stretch.move].length;
        for (int i = 0; i < stretch.steps; i++)
            total += price;
        for (int i = 0; !total_only && i < stretch.steps; i++) {
            place = tile_step(grid_tile(&metric->world->grid, place), place % TILE_CELLS,
                              move_dx(stretch.move), move_dy(stretch.move), 0);
            path->items[path->count++] = (Step){price, place, (uint32_t)stretch.move};
        }
        jumper->outcome->steps += stretch.steps;
    }
    jumper->outcome->total = total;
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
        const JumpPoint *to = jump_end(graph, labels[at].jump);
        Line line = line_of(graph->usual.diagonals, gap_of(from->x, to->x), gap_of(from->y, to->y));
        if (labels[at].jump & ANY_WAY)
            jumper_walk_odd_step(jumper, from->place, to->place);
        else
            jumper_walk(jumper, from->place, line, total_only);
        from = to;
    }
    jumper_walk(jumper, from->place, best->line, total_only);
    if (total_only)
        path->items[path->count - 1].to = jumper->view.arrivals ? from->place : best->goal->place;
}

static void jumper_aim(Jumper *jumper) {
    const Target *target = jumper->target;
    const Distance *lengths = &target->metric->lengths;
    Point goal = target->goals.items->point;
    double cost = jumper->view.graph->usual.cost;
    jumper->scale = ldexp(1, STEP_BITS - ilogb(cost * min_double(lengths->across, lengths->down)));
    jumper->tie = target->bounds.has_zero_costs ? TIE_UNITS : 0;
    jumper->prices = jumper_pace(jumper, cost, jumper->tie);
    jumper->bound = jumper_pace(jumper, target->rate, 0);
    double step = (double)jumper_units(jumper, lengths->longest * target->rate) / jumper->scale;
    jumper->spare = jumper_units(jumper, (double)target->within * step + target->discount);
    jumper->direct = target->lone && !target->heuristic && jumper->spare == 0;
    jumper->goal = (JumpPoint){.x = (uint16_t)goal.x, .y = (uint16_t)goal.y};
    jump_view_aim(&jumper->view, target, &jumper->work->pages);
}

/* Searches with ever more reach, from that which a path of the least cost would want. Whether what
 * it found is the answer. */
static bool jumper_run(Jumper *jumper, double least, double max_cost) {
    JumpView *view = &jumper->view;
    Units budget = jumper_units(jumper, max_cost * (1 + 2 * TOLERANCE));
    budget = budget < TOO_FAR ? budget + (Units)TIE_UNITS * MAX_PLACES : NO_UNITS;
    double tiles = least * jumper->scale / (double)((Units)TILE_SIDE << STEP_BITS);
    view->reach = (int)min_double(2 + 1.5 * tiles, LONGEST_REACH);
    while (!jumper_search(jumper, budget)) {
        if (view->reach == LONGEST_REACH || jumper->horizon == TOO_FAR) return false;
        view->reach = min_int(4 * view->reach, LONGEST_REACH);
    }
    return true;
}

Attempt jps_find(const Target *target, Workspace *work, double max_cost, bool total_only,
                 Outcome *outcome) {
    Job *job = target->job;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "jumps"};
    double least = target_estimate(target, target->start);
    if (least == INFINITY || least > max_cost * (1 + 2 * TOLERANCE)) return job_attempt(job, true);
    if (!jump_kept_table(jump_graph_of(target->metric), target->goals.items->place) &&
        world_open_count(target->metric->world) > SMALL_MAP && target_is_sealed(target))
        return job_attempt(job, true);
    JumpGraph *graph = jump_graph_take(job, target->metric);
    if (!graph) return ATTEMPT_FAILED;
    JumpQueue queue;
    Jumper jumper = {target, work, outcome, &queue, .view = {job, .graph = graph}};
    jumper_aim(&jumper);
    bool sure = jumper_run(&jumper, least, max_cost);
    if (sure && jumper.best.goal && job_ok(job)) {
        jumper_trace_back(&jumper, total_only);
        double total = outcome->total + jumper.best.goal->cost;
        sure = total == 0 || total * jumper.scale >= TOO_FINE * (double)outcome->steps;
        if (fits_budget(total, max_cost)) outcome->status = STATUS_FOUND;
    }
    outcome->work = outcome->expanded * WORK_OF_A_NODE + jumper.view.work;
    jump_graph_give(graph);
    return job_attempt(job, sure);
}
