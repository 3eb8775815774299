/* The rules are patterns over lanes, so the states are those of an automaton that matches them all
 * at once (Aho and Corasick, 1975). */
#include "index/junctions.h"

#include "index/hierarchy/hierarchy.h"

/* Some first lanes of a rule. Prefix 0 is the empty one. */
typedef struct {
    Lane lane;       /* its last */
    uint32_t suffix; /* the longest prefix that it ends with, other than itself */
    double cost;     /* of the rules that end with it */
    bool is_rule, continues;
    Place state; /* or NO_PLACE, if nothing that follows depends on it */
} Prefix;

typedef struct {
    Job *job;
    const Graph *graph;
    double u_turn_cost;
    VEC(Prefix) prefixes; /* shorter ones first */
    Keys children;        /* a prefix and a lane; its number is that of the longer prefix, less 1 */
} Trie;

typedef struct {
    Shared shared;
    const Graph *graph;
    VEC(LaneCopy) list;
} LaneCopies;

/* 0 if there is none. */
static uint32_t trie_child(const Trie *trie, uint32_t parent, Lane lane) {
    const uint32_t pair[] = {parent, lane};
    return trie->prefixes.items[parent].continues
               ? keys_find(&trie->children, (Key){pair, sizeof pair, 0}) + 1
               : 0;
}

/* All shorter prefixes must be there. Gives 0 if the job failed. */
static uint32_t trie_extend(Trie *trie, uint32_t parent, Lane lane) {
    const uint32_t pair[] = {parent, lane};
    uint32_t child = keys_add(trie->job, &trie->children, (Key){pair, sizeof pair, 0}) + 1;
    if (child < trie->prefixes.count) return child;
    Prefix added = {.lane = lane};
    for (uint32_t shorter = parent; shorter != 0 && added.suffix == 0;) {
        shorter = trie->prefixes.items[shorter].suffix;
        added.suffix = trie_child(trie, shorter, lane);
    }
    trie->prefixes.items[parent].continues = true;
    return job_work(trie->job, 1) && VEC_PUSH(trie->job, &trie->prefixes, added) ? child : 0;
}

static bool trie_fill(Trie *trie, const Turns *turns) {
    Job *job = trie->job;
    size_t count = turns ? turns->rules.count : 0;
    uint32_t *reached = VEC_PUSH(job, &trie->prefixes, (Prefix){0})
                            ? mem_zeroed(job, count, sizeof *reached)
                            : NULL;
    /* The price of a U-turn depends on the last lane, whichever that is. */
    for (Lane lane = 0; trie->u_turn_cost > 0 && lane < 2 * trie->graph->edges.count && job_ok(job);
         lane++) {
        if (lane_cost(trie->graph, lane) < INFINITY && lane_cost(trie->graph, lane ^ 1) < INFINITY)
            trie_extend(trie, 0, lane);
    }
    for (size_t length = 1, longest = 1; length <= longest; length++) {
        for (size_t i = 0; i < count && job_ok(job); i++) {
            const TurnRule *rule = &turns->rules.items[i];
            if (rule->count > longest) longest = rule->count;
            if (rule->count < length) continue;
            reached[i] = trie_extend(trie, reached[i], rule->lanes[length - 1]);
            if (rule->count > length) continue;
            trie->prefixes.items[reached[i]].cost += rule->cost;
            trie->prefixes.items[reached[i]].is_rule = true;
        }
    }
    mem_free(reached);
    return job_ok(job);
}

/* What it costs to turn into a lane after a prefix. *head is the state that the lane leads to. */
static double trie_turn(const Trie *trie, uint32_t prefix, Lane lane, Place *head) {
    double cost = 0;
    *head = NO_PLACE;
    for (;; prefix = trie->prefixes.items[prefix].suffix) {
        const Prefix *before = &trie->prefixes.items[prefix];
        const Prefix *after = &trie->prefixes.items[trie_child(trie, prefix, lane)];
        cost += after->cost;
        if (*head == NO_PLACE) *head = after->state;
        if (prefix == 0) break;
        if (before->lane == (lane ^ 1) && !after->is_rule &&
            trie_child(trie, 0, before->lane) == prefix)
            cost += trie->u_turn_cost;
    }
    if (*head == NO_PLACE) *head = lane_head(trie->graph, lane);
    return cost;
}

static bool prefix_is_state(const Trie *trie, const Prefix *prefix) {
    return prefix->continues || (!prefix->is_rule && trie->u_turn_cost > 0);
}

/* Numbers the states, and gives the prefix of each, from mem_alloc. */
static uint32_t *junctions_number(Junctions *junctions, Trie *trie) {
    Job *job = trie->job;
    size_t count = trie->graph->node_count;
    size_t most = count + trie->prefixes.count;
    Place *first = junctions->first_state = mem_zeroed(job, count + 2, sizeof *first);
    junctions->nodes = mem_alloc(job, most, sizeof(Place));
    uint32_t *prefixes = job_ok(job) ? mem_zeroed(job, most, sizeof *prefixes) : NULL;
    if (!prefixes) return NULL;
    for (size_t i = 1; i < trie->prefixes.count; i++)
        first[lane_head(trie->graph, trie->prefixes.items[i].lane)] +=
            prefix_is_state(trie, &trie->prefixes.items[i]);
    first[0] = (Place)count + 1;
    for (Place node = 0; node <= count; node++) {
        first[node + 1] += first[node];
        junctions->nodes[node] = node;
    }
    for (uint32_t i = (uint32_t)trie->prefixes.count; --i > 0;) {
        Prefix *prefix = &trie->prefixes.items[i];
        if (!prefix_is_state(trie, prefix)) continue;
        Place node = lane_head(trie->graph, prefix->lane);
        prefixes[prefix->state = --first[node]] = i;
        junctions->nodes[prefix->state] = node;
    }
    junctions->split->world.graph.node_count = first[count + 1] - 1;
    return prefixes;
}

static void lane_copies_clear(void *copies) {
    mem_free(((LaneCopies *)copies)->list.items);
}

static bool lane_copy_precedes(const void *object, uint32_t a, uint32_t b) {
    const LaneCopies *copies = object;
    return copies->graph->precedes(copies->graph->ids, copies->list.items[a].lane / 2,
                                   copies->list.items[b].lane / 2);
}

static bool junctions_copy_lanes(Junctions *junctions, const Trie *trie, const uint32_t *prefixes) {
    Job *job = trie->job;
    const Graph *graph = trie->graph;
    Graph *split = &junctions->split->world.graph;
    LaneCopies *copies = split->ids = shared_new(job, sizeof *copies, lane_copies_clear);
    uint32_t *first = junctions->first_copy =
        mem_zeroed(job, 2 * graph->edges.count + 1, sizeof *first);
    if (!copies || !first) return false;
    copies->graph = graph;
    split->precedes = lane_copy_precedes;
    for (Lane lane = 0; lane < 2 * graph->edges.count;
         first[++lane] = (uint32_t)split->edges.count) {
        Place node = lane_tail(graph, lane);
        for (Place state = node; lane_cost(graph, lane) < INFINITY && state != NO_PLACE;
             state = junctions_next_state(junctions, state)) {
            GraphEdge edge = {{state, NO_PLACE}, {INFINITY, INFINITY}};
            double turn = trie_turn(trie, prefixes[state], lane, &edge.ends[1]);
            edge.costs[0] = lane_cost(graph, lane) + turn;
            if (!job_work(job, 1) ||
                (turn < INFINITY &&
                 !(search_is_finite(job, edge.costs[0]) && VEC_PUSH(job, &split->edges, edge) &&
                   VEC_PUSH(job, &copies->list, (LaneCopy){lane, turn}))))
                return false;
        }
    }
    junctions->copies = copies->list.items;
    return graph_link(job, split);
}

/* A node's states take its place in the order, so that its separators still separate. */
static void junctions_contract(Job *job, Junctions *junctions, const Hierarchy *hierarchy) {
    const Graph *split = &junctions->split->world.graph;
    Place *order = mem_alloc(job, split->node_count, sizeof *order);
    size_t count = 0;
    for (Rank rank = 1; order && rank <= hierarchy->node_count; rank++) {
        for (Place state = hierarchy_place(hierarchy, rank); state != NO_PLACE;
             state = junctions_next_state(junctions, state))
            order[count++] = state;
    }
    if (order) junctions->split->hierarchy = hierarchy_contract(job, split, order, INFINITY);
    mem_free(order);
    job_clear_over_limit(job);
}

static void junctions_clear(void *object) {
    Junctions *junctions = object;
    shared_drop(junctions->turns);
    shared_drop(junctions->split);
    mem_free(junctions->first_state);
    mem_free(junctions->nodes);
    mem_free(junctions->first_copy);
}

Junctions *junctions_new(Job *job, const IndexedWorld *indexed, Turns *turns, double u_turn_cost) {
    Junctions *junctions = shared_new(job, sizeof *junctions, junctions_clear);
    if (!junctions) return NULL;
    junctions->turns = shared_hold(turns);
    junctions->u_turn_cost = u_turn_cost;
    junctions->split = indexed_world_of_graph(job);
    Trie trie = {.job = job, .graph = &indexed->world.graph, .u_turn_cost = u_turn_cost};
    uint32_t *prefixes =
        job_ok(job) && trie_fill(&trie, turns) ? junctions_number(junctions, &trie) : NULL;
    bool copied = prefixes && junctions_copy_lanes(junctions, &trie, prefixes);
    mem_free(prefixes);
    mem_free(trie.prefixes.items);
    keys_free(&trie.children);
    if (copied && indexed->hierarchy) junctions_contract(job, junctions, indexed->hierarchy);
    return shared_finish(job, junctions);
}
