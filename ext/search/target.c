#include "search/target.h"

/* A run of beacons, which is split in halves until it is this short. */
enum { FEW_BEACONS = 4 };

/* Bounds count nothing as dearer, so that they are infinite only where there is no way. */
#define HUGE_COST 1e200

typedef struct Cluster {
    Box box;
    double cost; /* the least */
} Cluster;

/* A run's cluster is filed under the index of its middle. */
static Cluster goal_tree_gather(GoalTree *beacons, size_t first, size_t end) {
    Cluster cluster = {EMPTY_BOX, INFINITY};
    if (end - first > FEW_BEACONS) {
        Cluster left = goal_tree_gather(beacons, first, (first + end) / 2);
        Cluster right = goal_tree_gather(beacons, (first + end) / 2, end);
        cluster = (Cluster){box_union(left.box, right.box), min_double(left.cost, right.cost)};
    } else {
        for (const Goal *beacon = beacons->items + first; beacon < beacons->items + end; beacon++)
            cluster = (Cluster){box_union(cluster.box, box_of(beacon->point)),
                                min_double(cluster.cost, beacon->cost)};
    }
    return beacons->tree[(first + end) / 2] = cluster;
}

static bool goal_tree_index(Job *job, GoalTree *beacons) {
    if (beacons->count <= FEW_BEACONS) return true;
    if (!beacons->tree) beacons->tree = mem_alloc(job, beacons->count, sizeof(Cluster));
    if (beacons->tree) goal_tree_gather(beacons, 0, beacons->count);
    return beacons->tree != NULL;
}

/* A look for the beacon whose cost, plus `rate` for each unit of its distance beyond `spare`, is
 * the least. */
typedef struct {
    const GoalTree *beacons;
    const Distance *distance;
    Point point;
    double rate, spare, share; /* `share` is 0 to leave the beacons' costs out, or else 1 */
    double least;
    const Goal *best;
} Look;

static inline double look_price(const Look *look, double distance, double cost) {
    if (distance == INFINITY) return INFINITY;
    return max_double(distance - look->spare, 0) * look->rate + (look->share > 0 ? cost : 0);
}

static double look_at_cluster(const Look *look, size_t first, size_t end) {
    const Cluster *cluster = &look->beacons->tree[(first + end) / 2];
    return look_price(look, distance_to_box(look->distance, look->point, &cluster->box),
                      cluster->cost);
}

static void look_among(Look *look, size_t first, size_t end) {
    if (end - first > FEW_BEACONS) {
        size_t ends[] = {first, (first + end) / 2, end};
        double bounds[] = {look_at_cluster(look, ends[0], ends[1]),
                           look_at_cluster(look, ends[1], ends[2])};
        for (int i = 0, half = bounds[1] < bounds[0]; i < 2; i++, half = !half) {
            if (bounds[half] < look->least) look_among(look, ends[half], ends[half + 1]);
        }
        return;
    }
    for (const Goal *beacon = look->beacons->items + first; first++ < end; beacon++) {
        double price = look_price(
            look, distance_between(look->distance, look->point, beacon->point), beacon->cost);
        if (price >= look->least) continue;
        look->least = price;
        look->best = beacon;
    }
}

/* The bound by way of some beacons, if that is below `least`, and before the discount. */
static double target_look(const Target *target, const GoalTree *beacons, Point point,
                          double least) {
    const Distance *distance = &target->metric->lengths;
    double spare = beacons == &target->goals ? (double)target->within * distance->longest : 0;
    Look look = {beacons, distance, point, target->rate, spare, 1, least, NULL};
    look_among(&look, 0, beacons->count);
    return look.least;
}

/* Dijkstra's method over the links alone, backwards, where to walk costs the bound. It can stop at
 * any time, since no entrance that is left costs less than the last one settled. */
static void target_settle_entrances(Target *target, const Links *links) {
    enum { MAX_PAIRS = 1 << 15 };
    Goal *entrances = target->entrances.items;
    size_t count = target->entrances.count;
    bool keeps_floor = !target->metric->traits.leaves_floor;
    for (size_t pairs = 0;; pairs += count) {
        Goal *next = NULL;
        double least = INFINITY;
        for (Goal *entrance = entrances; entrance < entrances + count; entrance++) {
            if (entrance->cost >= least || entrance->index) continue;
            least = entrance->cost;
            next = entrance;
        }
        if (!next) return;
        next->index = 1;
        for (size_t i = 0; i < count; i++) {
            const Link *link = &links->forward.items[i];
            if ((keeps_floor && pairs < MAX_PAIRS && link->to.z != next->point.z) ||
                entrances[i].index)
                continue;
            double walk = pairs < MAX_PAIRS
                              ? distance_between(&target->metric->lengths, link->to, next->point)
                              : 0;
            if (walk < INFINITY)
                entrances[i].cost =
                    min_double(entrances[i].cost, min_double(link->cost, HUGE_COST) +
                                                      walk * target->rate + next->cost);
        }
        if (pairs >= MAX_PAIRS) return;
    }
}

static bool target_add_entrances(Target *target, const Links *links) {
    GoalTree *entrances = &target->entrances;
    entrances->items = mem_alloc(target->job, links->forward.count, sizeof(Goal));
    if (!entrances->items) return false;
    for (size_t i = 0; i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        double rest = target_look(target, &target->goals, link->to, INFINITY);
        entrances->items[entrances->count++] =
            (Goal){link->from, min_double(link->cost, HUGE_COST) + rest, NO_PLACE, 0};
    }
    target_settle_entrances(target, links);
    /* An entrance from which it is as cheap to walk never gives the bound. */
    size_t kept = 0;
    for (size_t i = 0; i < entrances->count; i++) {
        Goal entrance = entrances->items[i];
        if (entrance.cost < target_look(target, &target->goals, entrance.point, INFINITY))
            entrances->items[kept++] = entrance;
    }
    entrances->count = kept;
    return goal_tree_index(target->job, entrances);
}

bool target_aim(Target *target, bool consistent) {
    const Metric *metric = target->metric;
    const Links *links = metric_links(metric);
    target->bounds = metric_bounds(metric);
    target->rate =
        min_double(consistent ? target->bounds.rate : target->bounds.usual_rate, HUGE_COST);
    target->discount = consistent ? 0 : target->bounds.discount;
    if (target->entrances.items) target_free(target);
    bool aimed = metric->world->is_graph || (goal_tree_index(target->job, &target->goals) &&
                                             (!links || target_add_entrances(target, links)));
    target->lone = target->goals.count == 1 && target->entrances.count == 0 &&
                   metric->lengths.simple && !metric->world->is_graph;
    return aimed;
}

void target_free(Target *target) {
    mem_free(target->goals.tree);
    mem_free(target->entrances.items);
    mem_free(target->entrances.tree);
    target->goals.tree = NULL;
    target->entrances = (GoalTree){0};
}

double target_distance(const Target *target, Point point) {
    if (target->lone && target->within == 0) return target_lone_distance(target, point);
    if (target->goals.count == 0) return 0;
    double least = target_look(target, &target->goals, point, INFINITY);
    if (target->entrances.count > 0) least = target_look(target, &target->entrances, point, least);
    return max_double(least - target->discount, 0);
}

double target_estimate(const Target *target, Place place) {
    const World *world = target->metric->world;
    double h = world->is_graph ? target_by_positions(target, place)
                               : target_distance(target, grid_point(&world->grid, place));
    return target->heuristic
               ? max_double(h, target->heuristic->at(target->heuristic->context, place))
               : h;
}

const Goal *target_nearest(const Target *target, Point point, double *floors, double *steps) {
    const Metric *metric = target->metric;
    const GoalTree *goals = &target->goals;
    if (goals->count == 1 && goals->items->point.z == point.z) {
        *floors = 0;
        *steps = distance_between(&metric->steps, point, goals->items->point);
        return goals->items;
    }
    Look look = {goals, &metric->steps, point, 1, 0, 0, INFINITY, NULL};
    look_among(&look, 0, goals->count);
    *floors = look.best ? 0 : INFINITY;
    /* With no goal on this floor, it is measured from above or below. */
    for (size_t i = 0; *floors > 0 && i < goals->count; i++) {
        Point goal = goals->items[i].point;
        double apart = fabs(coordinate_gap(point.z, goal.z));
        double flat = distance_between(look.distance, (Point){point.x, point.y, goal.z}, goal);
        if (apart > *floors || (apart == *floors && flat >= look.least)) continue;
        *floors = apart;
        look.least = flat;
        look.best = &goals->items[i];
    }
    *steps = look.least;
    return look.best;
}
