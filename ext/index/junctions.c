/* The rules are patterns over half-edges, so the states are those of an automaton that matches them
 * all at once (Aho and Corasick, 1975). */
#include "index/junctions.h"

#include "index/hierarchy/hierarchy.h"

/* A node of the trie: the first few half-edges of a rule. Prefix 0 is the empty one. */
typedef struct {
    HalfEdge last;
    uint32_t suffix; /* the longest prefix that it ends with, other than itself */
    double cost;     /* of the rules that end with it */
    bool is_rule, continues;
    State state; /* or NO_PLACE, if nothing that follows depends on it */
} Prefix;

typedef struct {
    Job *job;
    const Graph *graph;
    double u_turn_cost;
    VEC(Prefix) prefixes; /* shorter ones first */
    Keys children;        /* a prefix and a half-edge; its number is the longer prefix's, less 1 */
    uint32_t *prefix_of;  /* by state */
} Trie;

/* 0 if there is none. */
static uint32_t trie_child(const Trie *trie, uint32_t parent, HalfEdge half) {
    if (!trie->prefixes.items[parent].continues) return 0;
    const uint32_t pair[] = {parent, half};
    return keys_find(&trie->children, (Key){pair, sizeof pair, 0}) + 1;
}

/* Gives a child, which is added if need be; or 0 if the job failed. All shorter prefixes must be
 * there. */
static uint32_t trie_extend(Trie *trie, uint32_t parent, HalfEdge half) {
    const uint32_t pair[] = {parent, half};
    uint32_t child = keys_add(trie->job, &trie->children, (Key){pair, sizeof pair, 0}) + 1;
    if (child < trie->prefixes.count) return child;
    Prefix added = {.last = half};
    for (uint32_t shorter = parent; shorter != 0 && added.suffix == 0;) {
        shorter = trie->prefixes.items[shorter].suffix;
        added.suffix = trie_child(trie, shorter, half);
    }
    trie->prefixes.items[parent].continues = true;
    return job_work(trie->job, 1) && VEC_PUSH(trie->job, &trie->prefixes, added) ? child : 0;
}

static bool trie_fill(Trie *trie, const Turns *turns) {
    Job *job = trie->job;
    const Graph *graph = trie->graph;
    size_t count = turns ? turns->rules.count : 0;
    AUTO_FREE uint32_t *reached = mem_zeroed(job, count, sizeof *reached); /* by each rule */
    if (!reached || !VEC_PUSH(job, &trie->prefixes, (Prefix){0})) return false;
    /* The price of a U-turn depends on the last half-edge, whichever that is. */
    for (HalfEdge half = 0; trie->u_turn_cost > 0 && half < 2 * graph->edges.count && job_ok(job);
         half++) {
        if (half_edge_cost(graph, half) < INFINITY && half_edge_cost(graph, half ^ 1) < INFINITY)
            trie_extend(trie, 0, half);
    }
    for (size_t length = 1, longest = 1; length <= longest; length++) {
        for (size_t i = 0; i < count && job_ok(job); i++) {
            const TurnRule *rule = &turns->rules.items[i];
            if (rule->count > longest) longest = rule->count;
            if (rule->count < length) continue;
            reached[i] = trie_extend(trie, reached[i], rule->halves[length - 1]);
            if (rule->count > length) continue;
            trie->prefixes.items[reached[i]].cost += rule->cost;
            trie->prefixes.items[reached[i]].is_rule = true;
        }
    }
    return job_ok(job);
}

/* What it costs to turn into a half-edge from a state. *head is the state that it leads to. */
static double trie_turn(const Trie *trie, State state, HalfEdge half, State *head) {
    double cost = 0;
    *head = NO_PLACE;
    for (uint32_t prefix = trie->prefix_of[state];; prefix = trie->prefixes.items[prefix].suffix) {
        const Prefix *before = &trie->prefixes.items[prefix];
        const Prefix *after = &trie->prefixes.items[trie_child(trie, prefix, half)];
        cost += after->cost;
        if (*head == NO_PLACE) *head = after->state;
        if (prefix == 0) break;
        if (before->last == (half ^ 1) && !after->is_rule &&
            trie_child(trie, 0, before->last) == prefix)
            cost += trie->u_turn_cost;
    }
    if (*head == NO_PLACE) *head = half_edge_head(trie->graph, half);
    return cost;
}

static bool prefix_is_state(const Trie *trie, const Prefix *prefix) {
    return prefix->continues || (!prefix->is_rule && trie->u_turn_cost > 0);
}

/* Numbers the prefixes that are states, after the nodes, by a counting sort on where they end. */
static bool junctions_number_states(Junctions *junctions, Trie *trie) {
    Job *job = trie->job;
    size_t count = trie->graph->node_count;
    State *first = junctions->first_state = mem_zeroed(job, count + 2, sizeof *first);
    junctions->nodes = mem_alloc(job, count + trie->prefixes.count, sizeof(Place));
    trie->prefix_of = mem_zeroed(job, count + trie->prefixes.count, sizeof(uint32_t));
    if (!job_ok(job)) return false;
    for (size_t i = 1; i < trie->prefixes.count; i++) {
        const Prefix *prefix = &trie->prefixes.items[i];
        first[half_edge_head(trie->graph, prefix->last)] += prefix_is_state(trie, prefix);
    }
    first[0] = (State)count + 1;
    for (Place node = 0; node <= count; node++) {
        first[node + 1] += first[node];
        junctions->nodes[node] = node;
    }
    for (uint32_t i = (uint32_t)trie->prefixes.count - 1; i > 0; i--) {
        Prefix *prefix = &trie->prefixes.items[i];
        if (!prefix_is_state(trie, prefix)) continue;
        Place node = half_edge_head(trie->graph, prefix->last);
        prefix->state = --first[node];
        trie->prefix_of[prefix->state] = i;
        junctions->nodes[prefix->state] = node;
    }
    junctions->split->world.graph.node_count = first[count + 1] - 1;
    return true;
}

static bool junctions_copy_edges(Junctions *junctions, const Trie *trie) {
    Job *job = trie->job;
    const Graph *graph = trie->graph;
    Graph *split = &junctions->split->world.graph;
    junctions->first_copy = mem_zeroed(job, 2 * graph->edges.count + 1, sizeof(uint32_t));
    for (HalfEdge half = 0; half < 2 * graph->edges.count && job_ok(job); half++) {
        double cost = half_edge_cost(graph, half);
        for (State tail = half_edge_tail(graph, half); cost < INFINITY && tail && job_work(job, 1);
             tail = junctions_next_state(junctions, tail)) {
            State head;
            double turn = trie_turn(trie, tail, half, &head);
            if (turn == INFINITY || !search_is_finite(job, cost + turn)) continue;
            (void)VEC_PUSH(job, &split->edges, (GraphEdge){{tail, head}, {cost + turn, INFINITY}});
            (void)VEC_PUSH(job, &junctions->copies, (EdgeCopy){half, turn});
        }
        junctions->first_copy[half + 1] = (uint32_t)split->edges.count;
    }
    return job_ok(job) && graph_link(job, split);
}

/* A node's states take its place in the order, so that its separators still separate. */
static void junctions_contract(Job *job, Junctions *junctions, const Hierarchy *hierarchy) {
    const Graph *split = &junctions->split->world.graph;
    AUTO_FREE State *order = mem_alloc(job, split->node_count, sizeof *order);
    size_t count = 0;
    for (Rank rank = 1; order && rank <= hierarchy->node_count; rank++) {
        for (State state = hierarchy_place(hierarchy, rank); state != NO_PLACE;
             state = junctions_next_state(junctions, state))
            order[count++] = state;
    }
    if (order) junctions->split->hierarchy = hierarchy_contract(job, split, order, INFINITY);
    job_clear_over_limit(job);
}

static bool junctions_copy_precedes(const void *object, uint32_t a, uint32_t b) {
    const Junctions *junctions = object;
    const EdgeCopy *copies = junctions->copies.items;
    return junctions->graph->precedes(junctions->graph->ids, copies[a].half / 2,
                                      copies[b].half / 2);
}

static void junctions_clear(void *object) {
    Junctions *junctions = object;
    if (junctions->split) junctions->split->world.graph.ids = NULL; /* it does not hold its owner */
    shared_drop(junctions->turns);
    shared_drop(junctions->split);
    mem_free(junctions->first_state);
    mem_free(junctions->nodes);
    mem_free(junctions->first_copy);
    mem_free(junctions->copies.items);
}

Junctions *junctions_new(Job *job, const IndexedWorld *indexed, Turns *turns, double u_turn_cost) {
    Junctions *junctions = shared_new(job, sizeof *junctions, junctions_clear);
    if (!junctions) return NULL;
    *junctions = (Junctions){junctions->shared, &indexed->world.graph, shared_hold(turns),
                             u_turn_cost, .split = indexed_world_of_graph(job)};
    if (!junctions->split) return shared_finish(job, junctions);
    junctions->split->world.graph.ids = junctions;
    junctions->split->world.graph.precedes = junctions_copy_precedes;
    Trie trie = {job, junctions->graph, .u_turn_cost = u_turn_cost};
    bool copied = trie_fill(&trie, turns) && junctions_number_states(junctions, &trie) &&
                  junctions_copy_edges(junctions, &trie);
    mem_free(trie.prefixes.items);
    keys_free(&trie.children);
    mem_free(trie.prefix_of);
    if (copied && indexed->hierarchy) junctions_contract(job, junctions, indexed->hierarchy);
    return shared_finish(job, junctions);
}
