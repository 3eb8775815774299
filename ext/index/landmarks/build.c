/* Choosing landmarks, and measuring them.
 *
 * Each is the place that lies farthest from those before it, among a sample of candidates. So that
 * threads can share the floods they are chosen in rounds, and within a round the costs from one are
 * estimated, as a search would, from the floods of earlier rounds. The first floods are scouts,
 * which find the main part of the map and its size. */
#include "index/landmarks/flood.h"

#include "base/rng.h"
#include "search/jps/jps.h"

#include <stdlib.h>
#include <string.h>

enum { FEWEST_CANDIDATES = 2048, SCOUTS_A_ROUND = 2, MAX_SCOUTS = 16, FIRST_ROUND = 2 };

typedef struct {
    Point point;
    Place place;
    bool eligible; /* it is in the main part, and no landmark */
} Candidate;

/* A scout or a landmark. */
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
    size_t survey_count, flooded;
    size_t scout_count; /* 0 until they are all back */
} Builder;

static int builder_ways(const Builder *builder) {
    return 1 + builder->landmarks->two_way;
}

/* Takes some places of each tile, or of each run of as many nodes, and gives it a block. */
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
    if (job_ok(job) && builder->candidates.count > 0)
        qsort(builder->candidates.items, builder->candidates.count, sizeof(Candidate), point_order);
    return job_ok(job);
}

static Survey *builder_add_survey(Builder *builder, size_t candidate) {
    Survey *survey = &builder->surveys[builder->survey_count++];
    survey->candidate = candidate;
    for (int way = 0; way < builder_ways(builder); way++)
        survey->costs[way] =
            mem_alloc(builder->caller->job, builder->candidates.count, sizeof(double));
    return job_ok(builder->caller->job) ? survey : NULL;
}

static bool builder_flood(const Worker *worker, size_t number, void *context) {
    const Builder *builder = context;
    const Landmarks *landmarks = builder->landmarks;
    const Candidate *candidates = builder->candidates.items;
    size_t index = builder->flooded + number / (size_t)builder_ways(builder);
    const Survey *survey = &builder->surveys[index];
    Step seed = {0, candidates[survey->candidate].place, VIA_NOTHING};
    LandmarkFlood flood = {worker, (Direction)(number % (size_t)builder_ways(builder)), &seed, 1,
                           .most = LANE_FAR * landmarks->unit};
    if (landmark_flood_run(&flood)) {
        for (size_t i = 0; i < builder->candidates.count; i++)
            survey->costs[flood.direction][i] = landmark_flood_total(&flood, candidates[i].place);
        if (builder->scout_count > 0)
            landmark_flood_store(&flood, landmarks, (int)(index - builder->scout_count));
    }
    landmark_flood_end(&flood);
    return true;
}

static bool builder_run_round(Builder *builder) {
    size_t floods = (builder->survey_count - builder->flooded) * (size_t)builder_ways(builder);
    bool done =
        job_ok(builder->caller->job) &&
        batch_run(&(Batch){*builder->caller, builder->helpers, floods, builder_flood, builder});
    builder->flooded = builder->survey_count;
    return done;
}

/* The dearer of the way to a candidate and the way back. */
static double survey_cost(const Survey *survey, size_t candidate) {
    return max_double(survey->costs[OUT][candidate],
                      survey->costs[IN] ? survey->costs[IN][candidate] : 0);
}

/* Sends scouts until one has been to most of the candidates and back. The one that met the most, or
 * NULL if the job failed. */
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

/* No two places are further apart than twice the furthest from the scout. A few that are very far
 * must not make the unit coarse for the rest, so they are left to be capped. */
static double builder_choose_unit(const Builder *builder, const Survey *scout) {
    enum { BIAS = 1100, CANDIDATES_FOR_AN_OUTLIER = 32 };
    uint32_t by_exponent[2 * BIAS] = {0};
    size_t met = 0;
    for (size_t i = 0; i < builder->candidates.count; i++) {
        double cost = survey_cost(scout, i);
        if (cost == 0 || cost == INFINITY) continue;
        by_exponent[ilogb(cost) + BIAS]++;
        met++;
    }
    int exponent = MAX_UNIT_EXPONENT + 14;
    for (size_t beyond = 0; exponent > 14 - MAX_UNIT_EXPONENT; exponent--) {
        beyond += by_exponent[exponent + BIAS];
        if (beyond > met / CANDIDATES_FOR_AN_OUTLIER) break;
    }
    return ldexp(1, exponent - 14);
}

/* Guesses the costs from a landmark that has not been flooded, by the lower bound. */
static void builder_estimate(const Builder *builder, const Survey *survey) {
    double *restrict costs = survey->costs[OUT];
    memset(costs, 0, builder->candidates.count * sizeof *costs);
    for (size_t known = 0; known < builder->flooded; known++) {
        const double *from = builder->surveys[known].costs[OUT];
        double own = from[survey->candidate];
        for (size_t i = 0; own < INFINITY && i < builder->candidates.count; i++)
            costs[i] = max_double(fabs(from[i] - own), costs[i]);
    }
}

/* The candidate that is far from the nearest landmark and from them all on average, which favours
 * the map's rim: a landmark helps where it lies behind the start or the goal. SIZE_MAX if none is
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

/* Each round doubles their number, so fewer landmarks are the first of more. */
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

static bool graph_is_symmetric(Job *job, Graph *graph) {
    const Adjacency *out = &graph->adjacency[OUT];
    const Adjacency *in = &graph->adjacency[IN];
    if (!graph_reverse(job, graph) ||
        memcmp(out->first, in->first, (graph->node_count + 2) * sizeof *out->first) != 0)
        return false;
    for (size_t i = 0; i < graph->edge_count; i++) {
        if (out->steps[i].to != in->steps[i].to || out->steps[i].cost != in->steps[i].cost)
            return false;
    }
    return true;
}

static bool is_multiple(double number, double unit) {
    return number / unit == floor(number / unit) && (number >= unit || number == 0);
}

static bool links_fit_unit(const Links *links, double unit) {
    for (size_t i = 0; links && i < links->forward.count; i++) {
        if (!is_multiple(links->forward.items[i].cost, unit)) return false;
    }
    return true;
}

/* Whether every price is sure to be a multiple of a unit. On a grid, it stays so while the cells'
 * costs are whole numbers. */
static bool metric_fits_unit(const Metric *metric, double unit) {
    const World *world = metric->world;
    const Rules *rules = &metric->rules;
    bool fits = !rules->heights && links_fit_unit(rules->links, unit) &&
                links_fit_unit(rules->crossings, unit);
    for (size_t i = 0; fits && i < world->graph.edge_count; i++)
        fits = is_multiple(world->graph.adjacency[OUT].steps[i].cost, unit);
    for (uint32_t left = world->is_graph ? 0 : metric->moves->used; left; left &= left - 1) {
        const Move *move = &metric->moves->list[__builtin_ctz(left)];
        fits &= is_multiple(move->length / move->share_count, unit);
    }
    for (size_t tile = 0; fits && tile < world->grid.tiles.count; tile++) {
        const double *costs = world->grid.tiles.items[tile]->reals;
        for (size_t cell = 0; costs && fits && cell < TILE_CELLS; cell++)
            fits = !cost_is_open(costs[cell]) || is_multiple(costs[cell], 1);
    }
    return fits;
}

static Landmarks *landmarks_for_metric(Job *job, Metric *metric, int count) {
    World *world = metric->world;
    const CostCount *costs = world->grid.stats.cheapest;
    double one_cost = !world->is_graph && !cost_is_open(costs[1].cost) ? costs[0].cost : NAN;
    bool two_way = world->is_graph ? !graph_is_symmetric(job, &world->graph)
                                   : isnan(landmarks_toll(metric, one_cost));
    Landmarks *landmarks =
        landmarks_new(job, metric, count, two_way, !sweep_keeps_rims(metric) || jps_suit(metric));
    if (!landmarks) return NULL;
    landmarks->one_cost = one_cost;
    landmarks->unit = ldexp(1, MAX_UNIT_EXPONENT); /* for the scouts */
    return landmarks;
}

Landmarks *landmarks_build(const Worker *worker, int helpers, int count) {
    Job *job = worker->job;
    if (world_open_count(worker->metric->world) * (size_t)count < WORTH_HELPERS) helpers = 0;
    Builder builder = {worker, helpers,
                       .landmarks = landmarks_for_metric(job, worker->metric, count)};
    Landmarks *landmarks = builder.landmarks;
    bool any = landmarks && builder_sample(&builder) && builder.candidates.count > 0;
    const Survey *scout = any ? builder_scout(&builder) : NULL;
    if (scout) {
        landmarks->unit = builder_choose_unit(&builder, scout);
        builder_place_landmarks(&builder, scout);
    }
    if (landmarks) landmarks->rounded = !metric_fits_unit(worker->metric, landmarks->unit);
    for (size_t i = 0; i < builder.survey_count; i++) {
        mem_free(builder.surveys[i].costs[OUT]);
        mem_free(builder.surveys[i].costs[IN]);
    }
    mem_free(builder.candidates.items);
    return shared_finish(job, landmarks);
}
