/* Jump point search (Harabor and Grastien, 2011): A* over a JumpGraph. Its queue is only roughly in
 * order, so a vertex may be expanded again, and the search ends when nothing queued can do better.
 *
 * Scans have a reach, so that work follows the question and not the map. If a scan that was clipped
 * might have led to a cheaper path, the search starts again with a longer reach. */
#include "search/jps/queue.h"

/* Where some cells cost 0, each step costs so many units more, so that the fewest win. */
enum { TIE_UNITS = 4 };

/* Another kernel must answer if a path may cost so much, or its steps so little on average. */
#define TOO_FAR ((Units)1 << 61)
#define TOO_FINE 0x1p33

/* Whether the goal is sealed in is asked after so many expansions; or at once if it lies in a
 * tile that has no table yet, which is slow to scan, and the map is not small. */
enum { POLL_INTERVAL = 64, LONG_JUMPING = 16 * POLL_INTERVAL, SMALL_MAP = 1 << 14 };

/* Sweeps are faster where there is an unusual step, or the corner of a wall, for so few open cells.
 */
enum { CELLS_FOR_AN_UNUSUAL_STEP = 256, CELLS_FOR_TWO_CORNERS = 5 };

/* If the usual cost is higher, Units are too coarse to tell odd integer costs apart. */
enum { MAX_USUAL_COST = 1 << 24 };

static CostCount cost_stats_commonest(const CostStats *stats) {
    CostCount most = stats->cheapest[0];
    for (int i = 1; i < CHEAPEST_COSTS_KEPT; i++) {
        if (stats->cheapest[i].cells > most.cells) most = stats->cheapest[i];
    }
    return most;
}

Usual usual_of(const Metric *metric) {
    return (Usual){cost_stats_commonest(&metric->world->grid.stats).cost,
                   metric->lengths.saving > 0};
}

bool jps_suit(const Metric *metric) {
    const Distance *distance = &metric->lengths;
    const Links *links = metric_links(metric);
    if (!metric->world->grid.counted || !distance->simple || !metric->traits.uniform) return false;
    const CostStats *stats = &metric->world->grid.stats;
    CostCount usual = cost_stats_commonest(stats);
    size_t unusual = stats->open - usual.cells + (links ? links->forward.count : 0) +
                     (metric->extra ? metric->extra->list.count : 0);
    if (unusual > (usual.cost < MAX_USUAL_COST ? stats->open / CELLS_FOR_AN_UNUSUAL_STEP : 0) ||
        stats->corners > 2 * stats->open / CELLS_FOR_TWO_CORNERS)
        return false;

    /* The pruning rules need steps of like lengths, and no diagonal shorter than a side. */
    double shortest = min_double(distance->across, distance->down);
    double longest = max_double(distance->across, distance->down);
    double diagonal = metric->moves->list[SOUTH_EAST].length;
    if (!(usual.cost * shortest > 0x1p-500 && usual.cost * longest < 0x1p500) ||
        longest > 64 * shortest)
        return false;
    if (diagonal == 0 || diagonal > (distance->across + distance->down) * 1.001) return true;
    /* A diagonal as long as its two sides saves only a step. */
    if (distance->saving == 0) return !metric_bounds(metric).has_zero_costs;
    return diagonal >= longest && distance->saving > shortest / 1000;
}

/* A Distance in units. */
typedef struct {
    Units across, down, saving;
} UnitDistance;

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
    double scale;        /* units for a cost of 1 */
    Units tie;           /* TIE_UNITS, or 0 */
    UnitDistance prices; /* of usual steps */
    UnitDistance bound;  /* on the way to a lone goal, less `spare` */
    Units spare;         /* what `within` and the discount may save */
    bool direct;         /* the heuristic is just `bound` */
    JumpPoint goal;

    Units limit;     /* labels with this key or more are dropped */
    Units unproven;  /* a scan was clipped, so a total of this or more may not be optimal */
    size_t unqueued; /* how many labels are not in the queue */
    Finish best;
} JumpSearch;

static inline Units least_units(Units a, Units b) {
    return a < b ? a : b;
}

/* A cost in units, rounded up. */
static Units jps_units(const JumpSearch *search, double cost) {
    double units = min_double(cost * search->scale, (double)TOO_FAR);
    return (Units)(int64_t)units + ((double)(int64_t)units < units);
}

static UnitDistance jps_unit_distance(const JumpSearch *search, double cost, Units tie) {
    const Metric *metric = search->target->metric;
    Units across = jps_units(search, cost * metric->lengths.across) + tie;
    Units down = jps_units(search, cost * metric->lengths.down) + tie;
    Units diagonal = jps_units(search, cost * metric->moves->list[SOUTH_EAST].length) + tie;
    return (UnitDistance){across, down,
                          search->view.graph->usual.diagonals ? across + down - diagonal : 0};
}

static inline Units units_between(const UnitDistance *distance, const JumpPoint *from,
                                  const JumpPoint *to) {
    Units across = (Units)abs(gap_of(from->x, to->x));
    Units down = (Units)abs(gap_of(from->y, to->y));
    return across * distance->across + down * distance->down -
           least_units(across, down) * distance->saving;
}

static Units jps_estimate(const JumpSearch *search, const JumpPoint *vertex) {
    const Target *target = search->target;
    double cost = !target->lone ? target_estimate(target, vertex->place)
                  : target->heuristic
                      ? target->heuristic->at(target->heuristic->context, vertex->place)
                      : 0;
    if (cost == INFINITY) return NO_UNITS;
    Units units = (Units)(int64_t)min_double(cost * search->scale, (double)TOO_FAR);
    Units distance = units_between(&search->bound, vertex, &search->goal);
    return target->lone && distance > units + search->spare ? distance - search->spare : units;
}

static void jps_note_clipping(JumpSearch *search, Units from) {
    search->unproven = least_units(search->unproven, from);
    search->limit = least_units(search->limit, from);
}

static inline bool jps_admits(JumpSearch *search, Units key) {
    if (key >= search->limit) return false;
    if (key >= TOO_FAR) jps_note_clipping(search, TOO_FAR);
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
ALWAYS_INLINE void jps_queue(JumpSearch *search, const Label *end) {
    JumpGraph *graph = search->view.graph;
    Label *labels = graph->labels.items;
    size_t number = graph->labels.count;
    graph->labels.count = (size_t)(end - labels);
    for (Label *label = labels + number; label < end; label++, number++) {
        const JumpPoint *to = jump_vertex(graph, label->jump);
        __builtin_prefetch(jump_kept_successors(graph, label->jump));
        label->key = label->g + (search->direct ? units_between(&search->bound, to, &search->goal)
                                                : jps_estimate(search, to));
        if (jps_admits(search, label->key))
            jump_queue_push(search->queue, labels, (uint32_t)number);
        else
            search->unqueued++;
    }
}

/* Of equally cheap goals, the first in the caller's list wins. */
static void jps_finish(JumpSearch *search, Finish finish) {
    finish.total += jps_units(search, finish.goal->cost);
    if (!jps_admits(search, finish.total) ||
        (finish.total == search->best.total && finish.goal->index >= search->best.goal->index))
        return;
    search->best = finish;
    search->limit = finish.total + (search->target->goals.count > 1);
}

/* No jump stops at a single goal, so each expansion checks whether its scan passed over it. */
ALWAYS_INLINE void jps_try_goal(JumpSearch *search, uint32_t number, Units g,
                                const JumpPoint *vertex, const Successors *found) {
    bool diagonals = search->view.graph->usual.diagonals;
    int dx = gap_of(vertex->x, search->goal.x);
    int dy = gap_of(vertex->y, search->goal.y);
    int trunk = diagonals ? min_int(abs(dx), abs(dy)) : abs(dy);
    if (trunk > found->trunks[dy < 0][dx < 0] || search->view.arrivals) return;
    const Goal *goal = search->target->goals.items;
    Units total = g + units_between(&search->prices, vertex, &search->goal);
    Line line = line_of(diagonals, dx, dy);
    if (total >= search->limit || goal->place == NO_PLACE) return;
    if (!jump_run_is_open(&search->view, line.parts[1], goal->place)) return;
    /* dx and dy come from low bits and ignore floors, so check that this is the goal. */
    Point from = grid_point(&search->target->metric->world->grid, vertex->place);
    if (point_equal(goal->point,
                    (Point){coordinate_add(from.x, dx), coordinate_add(from.y, dy), from.z}))
        jps_finish(search, (Finish){total, number, goal, line});
}

static bool jps_list_steps(const JumpSearch *search, Place place) {
    search->work->steps.count = 0;
    return metric_steps(search->view.job, search->target->metric, place, OUT, &search->work->steps);
}

/* Ends the path at the cell if it is a goal, and offers its steps that are not usual. */
static void jps_visit_unusual_cell(JumpSearch *search, uint32_t number, Units g, Place place) {
    JumpView *view = &search->view;
    JumpGraph *graph = view->graph;
    const Steps *steps = &search->work->steps;
    const Goal *goal = view->arrivals ? target_arrival(search->target, place) : NULL;
    if (goal) jps_finish(search, (Finish){g, number, .goal = goal});
    const JumpTile *tile = jump_view_tile(view, place / TILE_CELLS);
    if (!tile || !jps_list_steps(search, place) ||
        !VEC_RESERVE(view->job, &graph->labels, steps->count))
        return;
    Label *end = graph->labels.items + graph->labels.count;
    VEC_EACH (step, steps) {
        if (step->via < FLAT_MOVES &&
            jump_table_usual(tile->table, (int)step->via, place_x(place), place_y(place)) & 1)
            continue;
        uint32_t jump = jump_to(view->job, graph, step->to, ANY_WAY);
        Units price = jps_units(search, step->cost) + search->tie;
        end = label_offer(end, jump_vertex(graph, jump), g + price, jump, number);
    }
    jps_queue(search, end);
}

ALWAYS_INLINE bool jps_expand(JumpSearch *search, uint32_t number) {
    JumpView *view = &search->view;
    JumpGraph *graph = view->graph;
    const Label label = graph->labels.items[number];
    const JumpPoint vertex = *jump_vertex(graph, label.jump);
    /* Most successors are kept and up to date, and are taken without a call. */
    const Successors *found = jump_kept_successors(graph, label.jump);
    if (label.jump & ANY_WAY || found->stamp != graph->stamp || found->clipped || view->target)
        found = jump_successors(view, label.jump);
    if (!found) return false;
    if (found->unusual) jps_visit_unusual_cell(search, number, label.g, vertex.place);
    if (found->farthest > view->reach) {
        Units tile = least_units(search->prices.across, search->prices.down) * TILE_SIDE;
        jps_note_clipping(search, label.g + tile * (Units)view->reach);
    }
    if (!VEC_RESERVE(view->job, &graph->labels, found->count)) return false;
    jps_try_goal(search, number, label.g, &vertex, found);
    const UnitDistance prices = search->prices;
    JumpPoint *vertices = graph->vertices.items;
    Label *end = graph->labels.items + graph->labels.count;
    for (const uint32_t *jump = found->jumps, *last = jump + found->count; jump < last; jump++) {
        JumpPoint *to = &vertices[*jump / JUMP_WAYS];
        end = label_offer(end, to, label.g + units_between(&prices, &vertex, to), *jump, number);
    }
    jps_queue(search, end);
    return true;
}

/* One search with the view's reach. False if a clipped scan may have hidden a cheaper path. */
static bool jps_search(JumpSearch *search, Units budget) {
    Job *job = search->view.job;
    JumpGraph *graph = search->view.graph;
    Outcome *outcome = search->outcome;
    jump_graph_unlabel(graph);
    JumpPoint *start = &graph->vertices.items[START_VERTEX];
    *start = jump_point(&graph->metric->world->grid, search->target->start);
    search->limit = budget;
    search->unproven = NO_UNITS;
    search->unqueued = 0;
    search->best = (Finish){.total = NO_UNITS};
    jump_queue_reset(search->queue, job, &search->work->queue, jps_estimate(search, start));
    if (!VEC_RESERVE(job, &graph->labels, 1)) return true;
    jps_queue(search, label_offer(graph->labels.items, start, 0, ANY_WAY, NO_LABEL));
    const Label *label;
    while ((label = jump_queue_pop(search->queue, graph->labels.items, search->limit))) {
        int64_t open = (int64_t)(graph->labels.count - search->unqueued++);
        outcome->max_open = max_int64(outcome->max_open, open);
        if (label->g > jump_vertex(graph, label->jump)->g || label->key >= search->limit) {
            outcome->stale_pops++;
            continue;
        }
        if (++outcome->expanded % POLL_INTERVAL == 0 &&
            (!job_work(job, POLL_INTERVAL) ||
             (outcome->expanded == LONG_JUMPING && target_is_sealed(search->target))))
            return true;
        if (!jps_expand(search, (uint32_t)(label - graph->labels.items))) return true;
    }
    return least_units(search->best.total, budget - 1) < search->unproven;
}

static void jps_list_unusual_step(const JumpSearch *search, Place from, Place to) {
    Step best = {INFINITY, to, VIA_NOTHING};
    if (!jps_list_steps(search, from)) return;
    VEC_EACH (step, &search->work->steps) {
        if (step->to == to && step->cost < best.cost) best = *step;
    }
    (void)VEC_PUSH(search->view.job, &search->work->path, best);
}

/* Appends the segments of a line of usual steps to the path, the last first. */
static void jps_list_line(const JumpSearch *search, Line line, Place end) {
    const Move *moves = search->target->metric->moves->list;
    for (int part = 1; part >= 0; part--) {
        Segment segment = line.parts[part];
        if (segment.steps == 0) continue;
        double price = search->view.graph->usual.cost * moves[segment.move].length;
        (void)VEC_PUSH(search->view.job, &search->work->path, step_of_segment(segment, price, end));
    }
}

static void jps_trace_back(const JumpSearch *search) {
    const JumpGraph *graph = search->view.graph;
    const Label *labels = graph->labels.items;
    Steps *path = &search->work->path;
    path->count = 0;
    jps_list_line(search, search->best.line, search->best.goal->place);
    for (const Label *at = &labels[search->best.label]; at != labels; at = &labels[at->parent]) {
        const JumpPoint *from = jump_vertex(graph, labels[at->parent].jump);
        const JumpPoint *to = jump_vertex(graph, at->jump);
        Line line = line_of(graph->usual.diagonals, gap_of(from->x, to->x), gap_of(from->y, to->y));
        if (at->jump & ANY_WAY)
            jps_list_unusual_step(search, from->place, to->place);
        else
            jps_list_line(search, line, to->place);
    }
    if (!VEC_PUSH(search->view.job, path, (Step){0, search->target->start, VIA_NOTHING})) return;
    steps_reverse(path);
    /* The total is summed from the start, step by step, as the rows of the path sum it. */
    double total = 0;
    for (const Step *step = path->items + 1; step < path->items + path->count; step++) {
        int count = step->via == VIA_LINK ? 1 : step_segment(*step).steps;
        for (int i = 0; i < count; i++)
            total += step->cost;
        search->outcome->steps += count;
    }
    search->outcome->total = total;
}

static void jps_aim(JumpSearch *search) {
    const Target *target = search->target;
    const Distance *lengths = &target->metric->lengths;
    Point goal = target->goals.items->point;
    double cost = search->view.graph->usual.cost;
    search->scale = ldexp(1, STEP_BITS - ilogb(cost * min_double(lengths->across, lengths->down)));
    search->tie = target->bounds.has_zero_costs ? TIE_UNITS : 0;
    search->prices = jps_unit_distance(search, cost, search->tie);
    search->bound = jps_unit_distance(search, target->rate, 0);
    double step = (double)jps_units(search, lengths->longest * target->rate) / search->scale;
    search->spare = jps_units(search, (double)target->within * step + target->discount);
    search->direct = target->lone && !target->heuristic && search->spare == 0;
    search->goal = (JumpPoint){.x = (uint16_t)goal.x, .y = (uint16_t)goal.y};
    jump_view_aim(&search->view, target, &search->work->pages);
}

/* Searches with ever more reach, beginning with enough for a path that costs `least`. Whether what
 * it found is the answer. */
static bool jps_run(JumpSearch *search, double least, double max_cost) {
    JumpView *view = &search->view;
    Units budget = jps_units(search, max_cost * (1 + 2 * TOLERANCE));
    budget = budget < TOO_FAR ? budget + (Units)TIE_UNITS * MAX_PLACES : NO_UNITS;
    double tiles = least * search->scale / (double)((Units)TILE_SIDE << STEP_BITS);
    view->reach = (int)min_double(2 + 1.5 * tiles, LONGEST_REACH);
    while (!jps_search(search, budget)) {
        if (view->reach == LONGEST_REACH || search->unproven == TOO_FAR) return false;
        view->reach = min_int(4 * view->reach, LONGEST_REACH);
    }
    return true;
}

Attempt jps_find(const Target *target, Workspace *work, double max_cost, Outcome *outcome) {
    Job *job = target->job;
    *outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "jumps"};
    double least = target_estimate(target, target->start);
    if (least == INFINITY || least > max_cost * (1 + 2 * TOLERANCE)) return job_attempt(job, true);
    if (!jump_graph_has_table(target->metric, target->goals.items->place) &&
        world_open_count(target->metric->world) > SMALL_MAP && target_is_sealed(target))
        return job_attempt(job, true);
    JumpGraph *graph = jump_graph_of(job, target->metric);
    if (!graph) return ATTEMPT_FAILED;
    JumpQueue queue;
    JumpSearch search = {target, work, outcome, &queue, .view = {job, .graph = graph}};
    jps_aim(&search);
    bool sure = jps_run(&search, least, max_cost);
    if (sure && search.best.goal && job_ok(job)) {
        jps_trace_back(&search);
        double total = outcome->total + search.best.goal->cost;
        sure = total == 0 || total * search.scale >= TOO_FINE * (double)outcome->steps;
        if (fits_budget(total, max_cost)) outcome->status = STATUS_FOUND;
    }
    /* Tables are built once, so they say nothing of what the next search will take. */
    outcome->work = outcome->expanded * WORK_OF_A_NODE;
    jump_graph_unlabel(graph);
    return job_attempt(job, sure);
}
