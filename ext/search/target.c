#include "search/target.h"

/* The tree splits a run of goals in halves until it is this short. */
enum { LEAF_GOALS = 4 };

/* Bounds cap each cost at this, so that they overflow to infinity only where there is no path. */
#define HUGE_COST 1e200

typedef struct Cluster {
    Box box;
    double cost; /* the least */
} Cluster;

/* Makes the clusters of a run of goals and of its halves. Each is filed under its middle index. */
static Cluster goal_tree_gather(GoalTree *tree, size_t first, size_t end) {
    Cluster cluster = {EMPTY_BOX, INFINITY};
    if (end - first > LEAF_GOALS) {
        Cluster left = goal_tree_gather(tree, first, (first + end) / 2);
        Cluster right = goal_tree_gather(tree, (first + end) / 2, end);
        cluster = (Cluster){box_union(left.box, right.box), min_double(left.cost, right.cost)};
    } else {
        for (const Goal *goal = tree->items + first; goal < tree->items + end; goal++)
            cluster = (Cluster){box_union(cluster.box, box_of(goal->point)),
                                min_double(cluster.cost, goal->cost)};
    }
    return tree->tree[(first + end) / 2] = cluster;
}

static bool goal_tree_index(Job *job, GoalTree *tree) {
    if (tree->count <= LEAF_GOALS) return true;
    mem_free(tree->tree);
    tree->tree = mem_alloc(job, tree->count, sizeof(Cluster));
    if (tree->tree) goal_tree_gather(tree, 0, tree->count);
    return tree->tree != NULL;
}

/* A branch-and-bound search of a GoalTree, for the goal with the least fee plus `rate` for each
 * unit of its distance beyond `radius`. */
typedef struct {
    const GoalTree *tree;
    const Distance *distance;
    Point point;
    double rate, radius;
    bool with_fees;
    double least;
    const Goal *best;
} GoalLookup;

static inline double lookup_price(const GoalLookup *lookup, double distance, double cost) {
    if (distance == INFINITY) return INFINITY;
    return max_double(distance - lookup->radius, 0) * lookup->rate + (lookup->with_fees ? cost : 0);
}

static void lookup_among(GoalLookup *lookup, size_t first, size_t end) {
    if (end - first > LEAF_GOALS) {
        size_t ends[] = {first, (first + end) / 2, end};
        double bounds[2];
        for (int half = 0; half < 2; half++) {
            const Cluster *cluster = &lookup->tree->tree[(ends[half] + ends[half + 1]) / 2];
            double distance = distance_to_box(lookup->distance, lookup->point, &cluster->box);
            bounds[half] = lookup_price(lookup, distance, cluster->cost);
        }
        for (int i = 0, half = bounds[1] < bounds[0]; i < 2; i++, half = !half) {
            if (bounds[half] < lookup->least) lookup_among(lookup, ends[half], ends[half + 1]);
        }
        return;
    }
    const Goal *goals = lookup->tree->items;
    for (const Goal *goal = goals + first; goal < goals + end; goal++) {
        double price = lookup_price(
            lookup, distance_between(lookup->distance, lookup->point, goal->point), goal->cost);
        if (price >= lookup->least) continue;
        lookup->least = price;
        lookup->best = goal;
    }
}

/* The bound by way of some goals or entrances, before the discount; or `least` if that is less. */
static double target_bound_via(const Target *target, const GoalTree *tree, Point point,
                               double least) {
    const Distance *distance = &target->metric->shortcuts->lengths;
    double radius = tree == &target->goals ? (double)target->within * distance->longest : 0;
    GoalLookup lookup = {tree, distance, point, target->rate, radius, true, least, NULL};
    lookup_among(&lookup, 0, tree->count);
    return lookup.least;
}

/* Lowers each entrance's cost to allow for chains of shortcuts, by Dijkstra's method backwards over
 * the links, where a walk between two costs its bound. An entrance's `place` is the index of its
 * shortcut, and its `index` says whether it is settled. After MAX_PAIRS pairs, a last round in
 * which walking is free leaves a true bound for the rest. */
static void target_settle_entrances(Target *target) {
    enum { MAX_PAIRS = 1 << 15 };
    const Shortcuts *shortcuts = target->metric->shortcuts;
    Goal *entrances = target->entrances.items;
    size_t count = target->entrances.count;
    for (size_t pairs = 0; pairs < MAX_PAIRS + count; pairs += count) {
        Goal *next = NULL;
        double least = INFINITY;
        for (Goal *entrance = entrances; entrance < entrances + count; entrance++) {
            if (entrance->cost >= least || entrance->index) continue;
            least = entrance->cost;
            next = entrance;
        }
        if (!next) return;
        next->index = 1;
        for (Goal *entrance = entrances; entrance < entrances + count; entrance++) {
            if (entrance->index) continue;
            const Link *link = &shortcuts->list.items[entrance->place].link;
            double walk = pairs < MAX_PAIRS
                              ? distance_between(&shortcuts->lengths, link->to, next->point)
                              : 0;
            double cost = min_double(link->cost, HUGE_COST) + walk * target->rate + least;
            if (walk < INFINITY) entrance->cost = min_double(entrance->cost, cost);
        }
    }
}

static bool target_add_entrances(Target *target) {
    const Metric *metric = target->metric;
    const Shortcuts *shortcuts = metric->shortcuts;
    GoalTree *entrances = &target->entrances;
    if (!entrances->items)
        entrances->items = mem_alloc(target->job, shortcuts->list.count, sizeof(Goal));
    if (!entrances->items) return false;
    double least = INFINITY;
    for (size_t i = 0; i < shortcuts->list.count; i++) {
        const Link *link = &shortcuts->list.items[i].link;
        if (shortcuts->list.items[i].rate >= target->rate) continue;
        double cost = min_double(link->cost, HUGE_COST) +
                      target_bound_via(target, &target->goals, link->to, INFINITY);
        entrances->items[entrances->count++] = (Goal){link->from, cost, (Place)i, 0};
        least = min_double(least, cost);
    }
    /* If walking is likely to beat every path through a shortcut, a cap is bound enough. */
    double walk = target_bound_via(target, &target->goals,
                                   world_point(metric->world, target->start), INFINITY);
    if (walk * target->bounds.typical < least * target->rate) {
        target->cap = least;
        entrances->count = 0;
    }
    target_settle_entrances(target);
    /* An entrance from which it is as cheap to walk never gives the bound. */
    size_t kept = 0;
    for (size_t i = 0; i < entrances->count; i++) {
        Goal entrance = entrances->items[i];
        if (entrance.cost < target_bound_via(target, &target->goals, entrance.point, INFINITY))
            entrances->items[kept++] = entrance;
    }
    entrances->count = kept;
    return goal_tree_index(target->job, entrances);
}

bool target_aim(Target *target, bool consistent) {
    const Metric *metric = target->metric;
    target->bounds = metric_bounds(metric);
    target->rate =
        min_double(consistent ? target->bounds.rate : target->bounds.usual_rate, HUGE_COST);
    target->rate = min_double(target->rate, metric->shortcuts->rate);
    target->cap = INFINITY;
    target->discount = consistent ? 0 : target->bounds.discount;
    target->entrances.count = 0;
    bool aimed = metric->world->is_graph ||
                 (goal_tree_index(target->job, &target->goals) &&
                  (metric->shortcuts->list.count == 0 || target_add_entrances(target)));
    target->lone = target->goals.count == 1 && target->entrances.count == 0 &&
                   target->cap == INFINITY && metric->shortcuts->lengths.simple &&
                   !metric->world->is_graph;
    return aimed;
}

void target_end(Target *target) {
    if (target->goals.items != &target->only_goal) mem_free(target->goals.items);
    mem_free(target->goals.tree);
    mem_free(target->entrances.items);
    mem_free(target->entrances.tree);
}

double target_distance_among(const Target *target, Point point) {
    if (target->goals.count == 0) return 0;
    double least = target_bound_via(target, &target->goals, point, target->cap);
    if (target->entrances.count > 0)
        least = target_bound_via(target, &target->entrances, point, least);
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

NearestGoal target_nearest(const Target *target, Place place) {
    Point point = world_point(target->metric->world, place);
    GoalLookup lookup = {
        &target->goals, &target->metric->steps, point, 1, 0, false, INFINITY, NULL};
    lookup_among(&lookup, 0, target->goals.count);
    if (lookup.best) return (NearestGoal){lookup.best, 0, lookup.least};
    /* With no goal on this floor, it is measured from above or below. */
    NearestGoal nearest = {NULL, INFINITY, INFINITY};
    VEC_EACH (goal, &target->goals) {
        double floors = fabs(coordinate_gap(point.z, goal->point.z));
        double steps = distance_between(lookup.distance, (Point){point.x, point.y, goal->point.z},
                                        goal->point);
        if (floors < nearest.floors || (floors == nearest.floors && steps < nearest.steps))
            nearest = (NearestGoal){goal, floors, steps};
    }
    return nearest;
}
