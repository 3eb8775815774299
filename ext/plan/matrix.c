/* A matrix is filled a line at a time, from its smaller side: by one search that settles the whole
 * line, or by a search for each pair where a sample of those shows that to be quicker. */
#include "plan/matrix.h"

#include "plan/goals.h"
#include "plan/graph/by_hierarchy.h"
#include "plan/path/route.h"
#include "search/choice.h"
#include "search/tree.h"

enum { SAMPLES = 3, MANY_ENDS = 16 };

typedef struct {
    Matrix *matrix;
    bool backward; /* a line is a goal's, and not a start's */
    size_t line_count, line_length;
    const Planner *planner;
} MatrixRun;

static double *matrix_cell(const MatrixRun *run, size_t line, size_t at) {
    const Matrix *matrix = run->matrix;
    return &matrix->totals[run->backward ? at * matrix->goal_count + line
                                         : line * matrix->goal_count + at];
}

/* A pair that has no total yet is NaN. */
static Outcome matrix_pair(const MatrixRun *run, const Planner *planner, size_t start,
                           size_t goal) {
    const Matrix *matrix = run->matrix;
    double *total = &matrix->totals[start * matrix->goal_count + goal];
    Route route = {.total_only = true};
    if (!isnan(*total)) return route.outcome;
    route_find(planner, matrix->starts[start].point, &matrix->goals[goal], 1, &route);
    mem_free(route.waypoints.items);
    if (!job_ok(planner->job) || route.outcome.status == STATUS_LIMIT) return route.outcome;
    *total = route.outcome.status == STATUS_FOUND ? route.outcome.total : INFINITY;
    return route.outcome;
}

/* Among many ends on all sides a bound saves nothing, and costs more than the search. */
static bool matrix_is_surrounded(const Planner *planner, const Target *target) {
    const World *world = target->metric->world;
    const GoalTree *ends = &target->goals;
    if (ends->count < MANY_ENDS || world->is_graph ||
        planner->query->method.max_expanded != INT64_MAX)
        return false;
    Box box = box_of(ends->items[0].point);
    for (size_t i = 1; i < ends->count; i++)
        box = box_union(box, box_of(ends->items[i].point));
    return !box_is_empty(box_intersection(box, box_of(world_point(world, target->start))));
}

/* One search for a line. Backwards, the bound by distance is the same, unless there are links. */
static Status matrix_grow_line(const MatrixRun *run, const Planner *planner, size_t line) {
    Job *job = planner->job;
    const Matrix *matrix = run->matrix;
    const Site *others = run->backward ? matrix->starts : matrix->goals;
    Step seed = {0, NO_PLACE, VIA_NOTHING};
    Metric *metric = run->backward ? shared_hold(planner->metric)
                                   : planner_start(planner, matrix->starts[line].point, &seed.to);
    if (run->backward) seed.to = planner_stand(planner, metric, matrix->goals[line].point);
    for (size_t i = 0; i < run->line_length; i++)
        *matrix_cell(run, line, i) = INFINITY;
    Goals goals = {0};
    Point blocked;
    Status status = seed.to == NO_PLACE ? STATUS_NO_PATH
                                        : goals_gather(&goals, planner, metric, others,
                                                       run->line_length, false, &blocked);
    goals.target.start = seed.to;
    Place *wanted =
        status == STATUS_FOUND ? mem_zeroed(job, run->line_length, sizeof *wanted) : NULL;
    for (size_t i = 0; wanted && i < goals.target.goals.count; i++)
        wanted[goals.target.goals.items[i].index] = goals.target.goals.items[i].place;
    bool guided = wanted && !(run->backward && metric->traits.has_links) &&
                  !matrix_is_surrounded(planner, &goals.target);
    const Query *query = planner->query;
    Tree tree = {planner->pool,
                 metric,
                 run->backward ? IN : OUT,
                 TREE_TOTALS,
                 query->method,
                 query->turning,
                 &seed,
                 1,
                 guided ? &goals.target : NULL,
                 wanted,
                 .wanted_count = run->line_length};
    if (wanted && (!guided || target_aim(&goals.target, true)) && tree_grow(job, &tree)) {
        status = tree.outcome.status;
        for (size_t i = 0; i < run->line_length; i++)
            *matrix_cell(run, line, i) = tree_total(&tree, wanted[i]);
    }
    tree_free(&tree);
    mem_free(wanted);
    goals_free(&goals);
    shared_drop(metric);
    return status;
}

static bool matrix_line_task(const Worker *worker, size_t line, void *context) {
    const MatrixRun *run = context;
    Planner planner = planner_on(run->planner, worker);
    return job_work(planner.job, run->line_length) &&
           matrix_grow_line(run, &planner, line) != STATUS_LIMIT;
}

static bool matrix_pair_task(const Worker *worker, size_t pair, void *context) {
    const MatrixRun *run = context;
    Planner planner = planner_on(run->planner, worker);
    size_t goal_count = run->matrix->goal_count;
    return job_work(planner.job, 1) &&
           matrix_pair(run, &planner, pair / goal_count, pair % goal_count).status != STATUS_LIMIT;
}

/* About what it takes to settle all from one end of a pair out to the furthest end of its line. */
static double matrix_tree_work(const MatrixRun *run, const Planner *planner, size_t line) {
    const Matrix *matrix = run->matrix;
    const Metric *metric = planner->metric;
    const World *world = metric->world;
    Point from = (run->backward ? matrix->goals : matrix->starts)[line].point;
    double furthest = 0;
    for (size_t i = 0; i < run->line_length; i++)
        furthest = max_double(
            furthest, distance_between(&metric->steps, from,
                                       (run->backward ? matrix->starts : matrix->goals)[i].point));
    double side = 2 * furthest + 1;
    double cells = side * side * (metric->traits.leaves_floor ? side : 1);
    if (world->is_graph || world->grid.counted)
        cells = min_double(world->is_graph ? INFINITY : cells, (double)world_open_count(world));
    bool sweeps =
        kernel_for_tree(metric, &planner->query->method, &planner->query->turning) == KERNEL_SWEEP;
    return cells * (sweeps ? (metric->moves->used & DIAGONAL_MOVES ? 3 : 1.5) : WORK_OF_A_NODE);
}

static bool matrix_prefers_trees(const MatrixRun *run, const Planner *planner) {
    enum { WORK_OF_A_CALL = 512 };
    const Query *query = planner->query;
    if (query->within > 0 || run->line_length == 1) return false;
    /* A limit is on the search from each start. */
    if (query->method.max_expanded != INT64_MAX) return true;
    double pairs = 0;
    double trees = 0;
    for (size_t i = 0; i < SAMPLES && i < run->line_length && job_ok(planner->job); i++) {
        size_t line = i * run->line_count / SAMPLES;
        size_t at = run->line_length <= SAMPLES
                        ? i
                        : (2 * i + 1) * run->line_length / (2 * (size_t)SAMPLES);
        Outcome outcome =
            matrix_pair(run, planner, run->backward ? at : line, run->backward ? line : at);
        pairs += (double)(outcome.work + WORK_OF_A_CALL) * (double)run->line_length;
        trees += matrix_tree_work(run, planner, line);
        if (pairs > 4 * trees) break;
    }
    return trees < pairs && run->line_count * run->line_length > SAMPLES;
}

static bool matrix_is_worth_helpers(const MatrixRun *run) {
    const Planner *planner = run->planner;
    double work = 0;
    for (size_t line = 0; planner->helpers > 0 && line < run->line_count && work < WORTH_HELPERS &&
                          job_work(planner->job, run->line_length);
         line++)
        work += matrix_tree_work(run, planner, line);
    return work >= WORTH_HELPERS;
}

/* False if a search met its limit, or the job failed. */
static bool matrix_run(MatrixRun *run) {
    bool trees = matrix_prefers_trees(run, run->planner);
    /* Only pairs need the landmarks, which might have to be fetched. */
    Planner planner = *run->planner;
    if (trees) planner.landmarks = NULL;
    return planner_share(&planner, matrix_is_worth_helpers(run),
                         run->line_count * (trees ? 1 : run->line_length),
                         trees ? matrix_line_task : matrix_pair_task, run);
}

/* Whether "avoid" spares nothing, so that one metric serves all; and under "strict", the first end
 * that is blocked. */
static Status matrix_check_ends(const Planner *planner, Matrix *matrix, bool *one_metric) {
    Status status = STATUS_FOUND;
    bool checked = false; /* the goals, under the planner's own metric */
    *one_metric = true;
    for (size_t i = 0; i < matrix->start_count && status == STATUS_FOUND && job_ok(planner->job) &&
                       job_work(planner->job, 1);
         i++) {
        Place place;
        Metric *metric = planner_start(planner, matrix->starts[i].point, &place);
        *one_metric &= metric == planner->metric;
        matrix->blocked = matrix->starts[i].point;
        if (planner->query->strict && place == NO_PLACE) status = STATUS_BLOCKED_START;
        bool checks = planner->query->strict && planner->query->within == 0 && !checked;
        for (size_t j = 0; checks && j < matrix->goal_count && status == STATUS_FOUND &&
                           job_work(planner->job, 1);
             j++) {
            matrix->blocked = matrix->goals[j].point;
            if (planner_stand(planner, metric, matrix->blocked) == NO_PLACE)
                status = STATUS_BLOCKED_GOAL;
        }
        checked |= metric == planner->metric;
        shared_drop(metric);
    }
    return status;
}

Status matrix_fill(const Planner *outer, Matrix *matrix) {
    Job *job = outer->job;
    bool one_metric;
    Status status = matrix_check_ends(outer, matrix, &one_metric);
    if (status != STATUS_FOUND || !job_ok(job) || matrix->start_count == 0 ||
        matrix->goal_count == 0)
        return status;
    Query query = *outer->query;
    query.strict = query.goal_cost = false;
    Planner planner = *outer;
    planner.query = &query;
    if (method_is_open(&query.method, &query.turning, planner.metric->world) &&
        matrix_by_hierarchy(&planner, matrix) != ATTEMPT_DECLINED)
        return STATUS_FOUND;
    for (size_t i = 0; i < matrix->start_count * matrix->goal_count; i++)
        matrix->totals[i] = NAN;
    MatrixRun run = {matrix, false, matrix->start_count, matrix->goal_count, &planner};
    if (one_metric && matrix->goal_count < matrix->start_count &&
        query.method.max_expanded == INT64_MAX)
        run = (MatrixRun){matrix, true, matrix->goal_count, matrix->start_count, &planner};
    return matrix_run(&run) ? STATUS_FOUND : STATUS_LIMIT;
}
