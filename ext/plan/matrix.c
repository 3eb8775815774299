/* A matrix is filled a line at a time, from its smaller side: by one tree that settles the whole
 * line, or by a search for each pair where a sample of those shows that to be quicker. */
#include "plan/path/route.h"

enum { SAMPLES = 3, MANY_ENDS = 16, WORK_OF_A_CALL = 512 };

typedef struct {
    Matrix *matrix; /* a pair that has no total yet is NAN */
    Planner planner;
    const Site *roots, *leaves; /* the end that each line has, and those that it leads to */
    size_t line_count, line_length;
    bool backward; /* a line is a goal's column, and not a start's row */
    bool by_trees;
} MatrixRun;

static double *matrix_cell(const MatrixRun *run, size_t line, size_t at) {
    size_t index = run->backward ? at * run->line_count + line : line * run->line_length + at;
    return &run->matrix->totals[index];
}

static Outcome matrix_find_pair(const MatrixRun *run, const Planner *planner, size_t line,
                                size_t at) {
    double *total = matrix_cell(run, line, at);
    const Site *ends[] = {&run->roots[line], &run->leaves[at]};
    Route route = {.total_only = true};
    if (!isnan(*total)) return route.outcome;
    route_find(planner, ends[run->backward]->point, ends[!run->backward], 1, &route);
    mem_free(route.waypoints.items);
    if (job_ok(planner->job) && route.outcome.status != STATUS_LIMIT)
        *total = route.outcome.status == STATUS_FOUND ? route.outcome.total : INFINITY;
    return route.outcome;
}

/* Whether the bound by distance helps a tree. Backwards it holds only without links. Among many
 * ends on all sides it saves nothing, and costs more than the search. */
static bool matrix_wants_guide(const MatrixRun *run, const Target *target) {
    const World *world = target->metric->world;
    const GoalTree *ends = &target->goals;
    if (run->backward && target->metric->traits.has_links) return false;
    if (ends->count < MANY_ENDS || world->is_graph ||
        run->planner.query->method.max_expanded != INT64_MAX)
        return true;
    Box box = EMPTY_BOX;
    for (size_t i = 0; i < ends->count; i++)
        box = box_union(box, box_of(ends->items[i].point));
    return !box_has(box, world_point(world, target->start));
}

/* False if the search met its limit. */
static bool matrix_grow_line(const MatrixRun *run, const Planner *planner, size_t line) {
    Job *job = planner->job;
    Point root = run->roots[line].point;
    Step seed = {0, NO_PLACE, VIA_NOTHING};
    AUTO_DROP Metric *metric =
        run->backward ? shared_hold(planner->metric) : planner_start(planner, root, &seed.to);
    if (run->backward) seed.to = planner_stand(planner, metric, root);
    for (size_t i = 0; i < run->line_length; i++)
        *matrix_cell(run, line, i) = INFINITY;
    AUTO_FREE Place *wanted = mem_zeroed(job, run->line_length, sizeof *wanted);
    if (seed.to == NO_PLACE || !wanted) return true;
    ON_EXIT(target_end) Target target;
    if (planner_target(planner, metric, run->leaves, run->line_length, false, &target, &root) !=
        STATUS_FOUND)
        return true;
    target.start = seed.to;
    VEC_EACH (goal, &target.goals)
        wanted[goal->index] = goal->place;
    ON_EXIT(tree_free)
    Tree tree = {planner->pool,
                 metric,
                 run->backward ? IN : OUT,
                 TREE_TOTALS,
                 planner->query->method,
                 planner->query->turning,
                 &seed,
                 1,
                 matrix_wants_guide(run, &target) ? &target : NULL,
                 wanted,
                 .wanted_count = run->line_length};
    if ((tree.guide && !target_aim(&target, true)) || !tree_grow(job, &tree)) return true;
    for (size_t i = 0; i < run->line_length; i++)
        *matrix_cell(run, line, i) = tree_total(&tree, wanted[i]);
    return tree.outcome.status != STATUS_LIMIT;
}

/* Fills a line by a tree, or else a pair. False if the search met its limit. */
static bool matrix_task(const Worker *worker, size_t number, void *context) {
    const MatrixRun *run = context;
    Planner planner = run->planner;
    planner.job = worker->job;
    planner.pool = worker->pool;
    planner.metric = worker->metric;
    planner.helpers = 0;
    size_t length = run->line_length;
    if (run->by_trees)
        return job_work(planner.job, length) && matrix_grow_line(run, &planner, number);
    return job_work(planner.job, 1) &&
           matrix_find_pair(run, &planner, number / length, number % length).status != STATUS_LIMIT;
}

/* Roughly the Outcome.work of a tree that reaches from a line's root to its furthest leaf. */
static double matrix_tree_work(const MatrixRun *run, size_t line) {
    const Query *query = run->planner.query;
    const Metric *metric = run->planner.metric;
    const World *world = metric->world;
    double side = 1;
    for (size_t i = 0; i < run->line_length; i++) {
        double steps =
            distance_between(&metric->steps, run->roots[line].point, run->leaves[i].point);
        side = max_double(side, 2 * steps + 1);
    }
    double cells =
        world->is_graph ? INFINITY : side * side * (metric->traits.leaves_floor ? side : 1);
    if (world->is_graph || world->grid.counted)
        cells = min_double(cells, (double)world_open_count(world));
    if (kernel_for_tree(metric, &query->method, &query->turning) != KERNEL_SWEEP)
        return cells * WORK_OF_A_NODE;
    return cells * (metric->moves->used & DIAGONAL_MOVES ? 3 : 1.5);
}

static bool matrix_prefers_trees(const MatrixRun *run) {
    const Query *query = run->planner.query;
    size_t length = run->line_length;
    if (query->within > 0 || length == 1) return false;
    /* A limit is on the search from each start. */
    if (query->method.max_expanded != INT64_MAX) return true;
    double pairs = 0;
    double trees = 0;
    for (size_t i = 0; i < SAMPLES && i < length && pairs <= 4 * trees && job_ok(run->planner.job);
         i++) {
        size_t line = i * run->line_count / SAMPLES;
        size_t at = length <= SAMPLES ? i : (2 * i + 1) * length / (2 * (size_t)SAMPLES);
        int64_t work = matrix_find_pair(run, &run->planner, line, at).work;
        pairs += (double)(work + WORK_OF_A_CALL) * (double)length;
        trees += matrix_tree_work(run, line);
    }
    return trees < pairs && run->line_count * length > SAMPLES;
}

/* How many helper threads to start. It reads all that they will need, since they cannot. */
static int matrix_helpers(const MatrixRun *run) {
    const Planner *planner = &run->planner;
    Job *job = planner->job;
    World *world = planner->metric->world;
    double work = 0;
    for (size_t line = 0; planner->helpers > 0 && line < run->line_count && work < WORTH_HELPERS &&
                          job_work(job, run->line_length);
         line++)
        work += matrix_tree_work(run, line);
    if (work < WORTH_HELPERS || !grid_read_rest(job, &world->grid) || !world_is_loaded(world) ||
        !job_ok(job))
        return 0;
    /* Only pairs need the landmarks. If there is no room for all of them, no helper starts. */
    if (run->by_trees || !planner->landmarks || landmarks_complete(job, planner->landmarks))
        return planner->helpers;
    job_clear_over_limit(job);
    return 0;
}

/* Under "strict", finds the first end that is blocked. *spares tells whether "avoid" spares some
 * start, which then has a metric of its own. */
static Status matrix_check_ends(const Planner *planner, Matrix *matrix, bool *spares) {
    Job *job = planner->job;
    const Query *query = planner->query;
    /* Goals that are open under the planner's own metric are open to every start. */
    bool checks_goals = query->strict && query->within == 0;
    for (size_t i = 0; i < matrix->start_count && job_ok(job) && job_work(job, 1); i++) {
        Place place;
        matrix->blocked = matrix->starts[i].point;
        AUTO_DROP Metric *metric = planner_start(planner, matrix->blocked, &place);
        if (query->strict && place == NO_PLACE) return STATUS_BLOCKED_START;
        for (size_t j = 0; checks_goals && j < matrix->goal_count && job_work(job, 1); j++) {
            matrix->blocked = matrix->goals[j].point;
            if (planner_stand(planner, metric, matrix->blocked) == NO_PLACE)
                return STATUS_BLOCKED_GOAL;
        }
        checks_goals &= metric != planner->metric;
        *spares |= metric != planner->metric;
    }
    return STATUS_FOUND;
}

Status matrix_fill(const Planner *planner, Matrix *matrix) {
    Job *job = planner->job;
    size_t starts = matrix->start_count;
    size_t goals = matrix->goal_count;
    bool spares = false;
    Status status = matrix_check_ends(planner, matrix, &spares);
    if (status != STATUS_FOUND || !job_ok(job) || starts * goals == 0) return status;
    Query query = *planner->query;
    query.strict = query.goal_cost = false;
    MatrixRun run = {matrix, *planner, matrix->starts, matrix->goals, starts, .line_length = goals};
    if (!spares && goals < starts && query.method.max_expanded == INT64_MAX)
        run = (MatrixRun){matrix, *planner, run.leaves, run.roots, goals, starts, .backward = true};
    run.planner.query = &query;
    if (method_is_open(&query.method, &query.turning, planner->metric->world) &&
        matrix_by_hierarchy(&run.planner, matrix) != ATTEMPT_DECLINED)
        return STATUS_FOUND;
    for (size_t i = 0; i < starts * goals; i++)
        matrix->totals[i] = NAN;
    run.by_trees = matrix_prefers_trees(&run);
    Batch batch = {{job, planner->pool, planner->metric},
                   matrix_helpers(&run),
                   run.by_trees ? run.line_count : starts * goals,
                   matrix_task,
                   &run};
    return batch_run(&batch) ? STATUS_FOUND : STATUS_LIMIT;
}
