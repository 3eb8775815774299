/* Alternatives that are two shortest paths, joined at a via node (Abraham, Delling, Goldberg and
 * Werneck, "Alternative Routes in Road Networks", 2013). There are two sources of via nodes.
 *
 * A plateau is a run of edges that lie in both the tree from the start and the tree to the goal.
 * The cheapest path through it has no needless detour shorter than the plateau, so long plateaus
 * give the routes that a person would call different.
 *
 * A hub is a common ancestor of the start and the goal in a hierarchy. Hubs include a separator
 * between those two, so every route passes one, and they need no search of the graph. */
#include "index/hierarchy/hierarchy.h"
#include "plan/alternatives/alternatives.h"

/* A natural route has no detour that is shorter than this share of the best path's cost. */
#define LOCAL_OPTIMALITY 0.1

/* The most that are tried for each path wanted. */
enum { PLATEAUS_PER_PATH = 400, HUBS_PER_PATH = 30 };

/* Each is keyed by the total of the path through it. */
typedef VEC(Keyed) ViaNodes;

static void sort_via_nodes(Job *job, ViaNodes *nodes) {
    if (nodes->count > 1 && VEC_RESERVE(job, nodes, nodes->count))
        keyed_sort(nodes->items, nodes->count, nodes->items + nodes->count);
}

/* The node's parent in one tree, if the same edge makes it that parent's parent in the other. */
static Place plateau_next(Job *job, Tree *tree, Tree *other, Place node) {
    Step step = tree_parent(job, tree, node);
    if (!job_ok(job) || step.to == NO_STATE || isinf(tree_total(other, step.to))) return NO_PLACE;
    Step back = tree_parent(job, other, step.to);
    return back.to == node && back.via == step.via ? step.to : NO_PLACE;
}

/* Lists the first node of each. Those too short to rule out a detour are keyed to come last. */
static void list_plateaus(Selection *selection, ViaNodes *plateaus) {
    Job *job = selection->job;
    Tree *from_start = &selection->from_start, *to_goal = &selection->to_goal;
    double long_enough = LOCAL_OPTIMALITY * selection->chosen.items[0].total;
    for (size_t page = 0; page < tree_page_count(from_start) && job_work(job, TILE_CELLS); page++) {
        Keyed reached[TILE_CELLS];
        for (size_t n = tree_page_places(from_start, page, reached); n-- > 0;) {
            Place first = reached[n].item, last = first;
            double total = reached[n].key + tree_total(to_goal, first);
            if (total > selection->horizon || plateau_next(job, from_start, to_goal, first))
                continue;
            for (Place next = first; next; next = plateau_next(job, to_goal, from_start, next))
                last = next;
            if (tree_total(from_start, last) - reached[n].key < long_enough)
                total += selection->horizon;
            if (!VEC_PUSH(job, plateaus, (Keyed){total, first})) return;
        }
    }
}

static void offer_plateau(Selection *selection, Place node) {
    candidate_begin(selection);
    for (Place at = node; at != NO_STATE;) {
        Step back = {0, NO_STATE, VIA_NOTHING};
        if (at != selection->start) back = tree_parent(selection->job, &selection->from_start, at);
        if (!candidate_extend(selection, (Step){back.cost, at, back.via})) return;
        at = back.to;
    }
    steps_reverse(&(Steps){selection->steps.items + selection->kept,
                           .count = selection->steps.count - selection->kept});
    for (Place at = node; at != selection->goal; at = VEC_LAST(&selection->steps).to) {
        Step step = tree_parent(selection->job, &selection->to_goal, at);
        if (!job_ok(selection->job) || !candidate_extend(selection, step)) return;
    }
    selection_offer(selection, candidate_span(selection));
}

void plateaus_offer(Selection *selection) {
    AUTO_FREE ViaNodes plateaus = {0};
    list_plateaus(selection, &plateaus);
    sort_via_nodes(selection->job, &plateaus);
    size_t most = min_size(plateaus.count, PLATEAUS_PER_PATH * selection->wanted);
    for (size_t n = 0; n < most && selection_is_open(selection); n++)
        offer_plateau(selection, plateaus.items[n].item);
}

static void list_hubs(Selection *selection, ViaNodes *hubs) {
    Job *job = selection->job;
    const Hierarchy *hierarchy = selection->planner->indexed->hierarchy;
    AUTO_FREE HubLabel from = {.hierarchy = hierarchy, .direction = OUT};
    AUTO_FREE HubLabel to = {.hierarchy = hierarchy, .direction = IN};
    if (!hub_label_climb(job, &from, selection->start) ||
        !hub_label_climb(job, &to, selection->goal))
        return;
    for (uint32_t n = 0, shared = hub_labels_overlap(&from, &to); n < shared; n++) {
        Keyed hub = {from.totals[n] + to.totals[n], hierarchy_place(hierarchy, from.ancestors[n])};
        if (hub.key <= selection->horizon) (void)VEC_PUSH(job, hubs, hub);
    }
}

static bool find_leg(Selection *selection, Place from, Place to, bool total_only, Route *route) {
    route->total_only = total_only;
    return route_find(selection->planner, (Point){from, 0, 0}, &(Site){{to, 0, 0}, 0}, 1, route) &&
           route->outcome.status == STATUS_FOUND;
}

/* Whether the stretch of the candidate round its step `hub` is itself a shortest path. */
static bool has_no_detour(Selection *selection, size_t hub, Route *route) {
    const Step *steps = selection->steps.items;
    double reach = LOCAL_OPTIMALITY / 2 * selection->chosen.items[0].total, before = 0, after = 0;
    size_t first = hub, last = hub;
    while (first > selection->kept && before < reach)
        before += steps[first--].cost;
    while (last + 1 < selection->steps.count && after < reach)
        after += steps[++last].cost;
    return find_leg(selection, steps[first].to, steps[last].to, true, route) &&
           before + after <= route->outcome.total * (1 + TOLERANCE);
}

static void offer_hub(Selection *selection, Place hub, Route *route) {
    candidate_begin(selection);
    if (!find_leg(selection, selection->start, hub, false, route) ||
        !candidate_follow(selection, route))
        return;
    size_t middle = selection->steps.count - 1;
    if (find_leg(selection, hub, selection->goal, false, route) &&
        candidate_follow(selection, route) && has_no_detour(selection, middle, route))
        selection_offer(selection, candidate_span(selection));
}

void hubs_offer(Selection *selection) {
    AUTO_FREE ViaNodes hubs = {0};
    list_hubs(selection, &hubs);
    sort_via_nodes(selection->job, &hubs);
    Route route = {0};
    size_t tries = HUBS_PER_PATH * selection->wanted;
    for (size_t n = 0; n < hubs.count && tries > 0 && selection_is_open(selection); n++) {
        /* A hub on a path that has been tried would mostly give that path again. */
        if (last_visitor(selection, hubs.items[n].item)) continue;
        tries--;
        offer_hub(selection, hubs.items[n].item, &route);
    }
    mem_free(route.waypoints.items);
}
