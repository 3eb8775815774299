/* Choosing landmarks, and measuring them.
 *
 * Each is the place farthest from those before it, among a sample of candidates. They are chosen in
 * rounds, so that threads can grow the trees of one round together. Within a round, the costs from
 * a new landmark are estimated by the triangle inequality from the trees of earlier rounds. The
 * first trees grow from random "scouts", and find the map's largest component and its diameter. */
#include "index/landmarks/landmarks.h"

#include "base/rng.h"

enum { FEWEST_CANDIDATES = 2048, SCOUTS_A_ROUND = 2, MAX_SCOUTS = 16, FIRST_ROUND = 2 };

typedef struct {
    Point point;
    Place place;
    bool eligible; /* it is in the largest component, and is no landmark yet */
} Candidate;

/* The costs between a scout or a landmark and all the candidates. */
typedef struct {
    size_t candidate;
    double *costs[2]; /* for each candidate, by Direction; those IN only if they are two-way */
} Survey;

typedef struct {
    const Worker *caller;
    int helpers;
    Landmarks *landmarks;
    VEC(Candidate) candidates;
    Survey surveys[MAX_SCOUTS + MAX_LANDMARKS];
    Pages arena; /* of the surveys' costs */
    size_t survey_count, measured;
    size_t scout_count; /* 0 until they are all back */
} Builder;

static int builder_ways(const Builder *builder) {
    return 1 + builder->landmarks->two_way;
}

/* Samples the candidates, and gives rows to each block that has an open place. */
static bool builder_sample(Builder *builder) {
    Job *job = builder->caller->job;
    Metric *metric = builder->caller->metric;
    const World *world = metric->world;
    size_t limit = world_place_limit(world);
    size_t stride = world_open_count(world) / FEWEST_CANDIDATES + 1;
    for (uint32_t tile = 0; (size_t)tile * TILE_CELLS < limit && job_work(job, TILE_SIDE); tile++) {
        Place first = tile * TILE_CELLS;
        bool any = false;
        for (size_t place = first; place < first + TILE_CELLS && place < limit; place++) {
            if (!metric_stands(job, metric, (Place)place)) continue;
            Candidate candidate = {world_point(world, (Place)place), (Place)place, false};
            any = VEC_PUSH(job, &builder->candidates, candidate);
            place += stride - 1;
        }
        if (!landmarks_load(job, builder->landmarks, tile, any)) return false;
    }
    /* The choice must not depend on how the tiles are numbered. */
    VEC_SORT(&builder->candidates, point_order);
    return job_ok(job);
}

static Survey *builder_add_survey(Builder *builder, size_t candidate) {
    Survey *survey = &builder->surveys[builder->survey_count++];
    survey->candidate = candidate;
    size_t size = builder->candidates.count * sizeof(double);
    for (int way = 0; way < builder_ways(builder); way++)
        survey->costs[way] = pages_take(builder->caller->job, &builder->arena, size);
    return job_ok(builder->caller->job) ? survey : NULL;
}

static bool builder_measure(const Worker *worker, size_t number, void *context) {
    const Builder *builder = context;
    const Landmarks *landmarks = builder->landmarks;
    const Candidate *candidates = builder->candidates.items;
    size_t index = builder->measured + number / (size_t)builder_ways(builder);
    const Survey *survey = &builder->surveys[index];
    Step seed = {0, candidates[survey->candidate].place, VIA_NOTHING};
    Direction direction = (Direction)(number % (size_t)builder_ways(builder));
    ON_EXIT(tree_free) Tree tree = landmarks_tree(landmarks, worker, direction, &seed, 1);
    if (!tree_grow(worker->job, &tree)) return false;
    for (size_t i = 0; i < builder->candidates.count; i++)
        survey->costs[direction][i] = tree_total(&tree, candidates[i].place);
    if (builder->scout_count > 0)
        landmarks_lower_lane(landmarks, (int)(index - builder->scout_count), &tree);
    return true;
}

static bool builder_run_round(Builder *builder) {
    size_t trees = (builder->survey_count - builder->measured) * (size_t)builder_ways(builder);
    bool done =
        job_ok(builder->caller->job) &&
        batch_run(&(Batch){*builder->caller, builder->helpers, trees, builder_measure, builder});
    builder->measured = builder->survey_count;
    return done;
}

/* The higher cost of the way to a candidate and the way back. */
static double survey_cost(const Survey *survey, size_t candidate) {
    return max_double(survey->costs[OUT][candidate],
                      survey->costs[IN] ? survey->costs[IN][candidate] : 0);
}

/* Sends scouts until one has been to most of the candidates and back. The one that met the most, or
 * NULL if there are no candidates or the job failed. */
static const Survey *builder_scout(Builder *builder) {
    size_t count = builder->candidates.count;
    const Survey *best = NULL;
    size_t most = 0;
    Rng rng = {0};
    while (2 * most < count && builder->survey_count < MAX_SCOUTS) {
        for (int i = 0; i < SCOUTS_A_ROUND; i++) {
            size_t candidate = rng_below(&rng, (uint32_t)count);
            while (best && survey_cost(best, candidate) < INFINITY)
                candidate = (candidate + 1) % count;
            builder_add_survey(builder, candidate);
        }
        if (!builder_run_round(builder)) return NULL;
        for (size_t i = builder->survey_count - SCOUTS_A_ROUND; i < builder->survey_count; i++) {
            size_t met = 0;
            for (size_t candidate = 0; candidate < count; candidate++)
                met += survey_cost(&builder->surveys[i], candidate) < INFINITY;
            if (met <= most) continue;
            most = met;
            best = &builder->surveys[i];
        }
    }
    builder->scout_count = builder->survey_count;
    return best;
}

/* The unit, a power of two. No two places are further apart than twice the furthest from the scout.
 * A few that are very far must not make the unit coarse for the rest, so they are left to be
 * capped. */
static double builder_choose_unit(const Builder *builder, const Survey *scout) {
    /* A cost with exponent e is below 2^(e + 1), so twice that fits 16 bits of 2^(e - BITS). */
    enum { BITS = 14, BIAS = 1100, CANDIDATES_FOR_AN_OUTLIER = 32 };
    uint32_t by_exponent[2 * BIAS] = {0};
    size_t met = 0;
    for (size_t i = 0; i < builder->candidates.count; i++) {
        double cost = survey_cost(scout, i);
        if (cost == 0 || cost == INFINITY) continue;
        by_exponent[ilogb(cost) + BIAS]++;
        met++;
    }
    int exponent = MAX_UNIT_EXPONENT + BITS;
    for (size_t beyond = 0; exponent > BITS - MAX_UNIT_EXPONENT; exponent--) {
        beyond += by_exponent[exponent + BIAS];
        if (beyond > met / CANDIDATES_FOR_AN_OUTLIER) break;
    }
    return ldexp(1, exponent - BITS);
}

/* Guesses the costs from a landmark that has not been measured, by the lower bound. */
static void builder_estimate(const Builder *builder, const Survey *survey) {
    double *restrict costs = survey->costs[OUT];
    memset(costs, 0, builder->candidates.count * sizeof *costs);
    for (size_t known = 0; known < builder->measured; known++) {
        const double *from = builder->surveys[known].costs[OUT];
        double own = from[survey->candidate];
        for (size_t i = 0; own < INFINITY && i < builder->candidates.count; i++)
            costs[i] = max_double(fabs(from[i] - own), costs[i]);
    }
}

/* The candidate that is far from the nearest landmark and from them all on average, which favours
 * the map's edge: a landmark helps where it lies behind the start or the goal. SIZE_MAX if none is
 * left. */
static size_t builder_farthest(const Builder *builder, const Survey *first, size_t count) {
    double cap = LANE_FAR * builder->landmarks->unit;
    size_t best = SIZE_MAX;
    double best_score = -1;
    for (size_t i = 0; i < builder->candidates.count; i++) {
        if (!builder->candidates.items[i].eligible) continue;
        double nearest = cap;
        double sum = 0;
        for (const Survey *survey = first; survey < first + count; survey++) {
            nearest = min_double(nearest, survey->costs[OUT][i]);
            sum += min_double(survey->costs[OUT][i], cap);
        }
        double score = nearest * (double)count + sum;
        if (score <= best_score) continue;
        best_score = score;
        best = i;
    }
    return best;
}

/* Each round doubles their number, so a smaller set of landmarks is the start of a larger. */
static void builder_place_landmarks(Builder *builder, const Survey *scout) {
    const Survey *first = &builder->surveys[builder->scout_count];
    size_t wanted = (size_t)builder->landmarks->count;
    for (size_t i = 0; i < builder->candidates.count; i++)
        builder->candidates.items[i].eligible =
            survey_cost(scout, i) < LANE_FAR * builder->landmarks->unit / 2;
    for (size_t count = 0, round = FIRST_ROUND; count < wanted;) {
        size_t next =
            count ? builder_farthest(builder, first, count) : builder_farthest(builder, scout, 1);
        const Survey *survey = next == SIZE_MAX ? NULL : builder_add_survey(builder, next);
        if (!survey) break;
        builder->candidates.items[next].eligible = false;
        if (++count < round) {
            builder_estimate(builder, survey);
        } else {
            if (!builder_run_round(builder)) return;
            round *= 2;
        }
    }
    builder_run_round(builder);
}

static size_t graph_step_total(const Graph *graph) {
    return graph->adjacency[OUT].first[graph->node_count + 1];
}

static bool graph_is_symmetric(Job *job, Graph *graph) {
    const Adjacency *out = &graph->adjacency[OUT];
    const Adjacency *in = &graph->adjacency[IN];
    if (!graph_reverse(job, graph) ||
        memcmp(out->first, in->first, (graph->node_count + 2) * sizeof *out->first) != 0)
        return false;
    for (size_t i = 0; i < graph_step_total(graph); i++) {
        if (out->steps[i].to != in->steps[i].to || out->steps[i].cost != in->steps[i].cost)
            return false;
    }
    return true;
}

/* Whether every price is sure to be a multiple of a unit. On a grid, it stays so while the cells'
 * costs are integers. */
static bool metric_fits_unit(const Metric *metric, double unit) {
    const World *world = metric->world;
    bool fits = world->is_graph || metric_prices_fit_unit(metric, unit);
    for (size_t i = 0; fits && world->is_graph && i < graph_step_total(&world->graph); i++)
        fits = price_fits_unit(world->graph.adjacency[OUT].steps[i].cost, unit);
    for (Place first = 0; fits && first < world->grid.tiles.count * TILE_CELLS;
         first += TILE_CELLS) {
        const Tile *tile = grid_tile(&world->grid, first);
        for (Place cell = 0; (tile->reals || tile->floats) && fits && cell < TILE_CELLS; cell++) {
            double cost = grid_cost(&world->grid, first + cell);
            fits = !cost_is_open(cost) || price_fits_unit(cost, 1);
        }
    }
    return fits;
}

static Landmarks *landmarks_for_metric(Job *job, Metric *metric, int count) {
    World *world = metric->world;
    const CostCount *costs = world->grid.stats.cheapest;
    double one_cost = !world->is_graph && !cost_is_open(costs[1].cost) ? costs[0].cost : NAN;
    bool two_way = world->is_graph ? !graph_is_symmetric(job, &world->graph)
                                   : isnan(metric_reversal_toll(metric, one_cost));
    Landmarks head = {.count = count, .two_way = two_way, .one_cost = one_cost};
    /* Only the sweeps can do with the rims alone. */
    head.dense = kernel_for_path(metric, &DEFAULT_METHOD, &NO_TURNING) != KERNEL_SWEEP ||
                 !sweep_keeps_rims(metric);
    head.unit = ldexp(1, MAX_UNIT_EXPONENT); /* until the scouts are back */
    return landmarks_new(job, metric, &head);
}

void *landmarks_build(const Worker *worker, int helpers, int count) {
    Job *job = worker->job;
    Landmarks *landmarks = landmarks_for_metric(job, worker->metric, count);
    if (!landmarks) return NULL;
    if (world_open_count(worker->metric->world) * (size_t)count < WORTH_HELPERS) helpers = 0;
    Builder builder = {worker, helpers, .landmarks = landmarks};
    const Survey *scout = builder_sample(&builder) ? builder_scout(&builder) : NULL;
    if (scout) {
        landmarks->unit = builder_choose_unit(&builder, scout);
        builder_place_landmarks(&builder, scout);
    }
    landmarks->rounded = !metric_fits_unit(worker->metric, landmarks->unit);
    pages_free(&builder.arena);
    mem_free(builder.candidates.items);
    return shared_finish(job, landmarks);
}
