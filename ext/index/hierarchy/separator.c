/* Inertial flow (Schild and Sommer, 2015) without coordinates. Hop distances from a few far-apart
 * vertices stand for them: each pair of those gives a direction along which to sort the skeleton.
 * A maximum flow then finds the least vertex cut between the first quarter and the last. */
#include "index/hierarchy/skeleton.h"

/* A pole is one of those far-apart vertices. */
enum { MAX_POLES = 4 };

/* In `from`, for a vertex whose flow comes straight from the source. */
#define FROM_SOURCE (UINT32_MAX - 1)
#define UNSEEN UINT32_MAX

/* Each vertex carries one unit of flow at most, from its entrance to its exit. The searches visit
 * only exits, since from an entrance the residual network has just one way on: through the vertex
 * if it carries no flow, and otherwise back to the exit that its flow comes from. */
typedef struct {
    const Skeleton *skeleton;
    uint32_t quarter;
    uint32_t *sorted; /* the sources are its first quarter, and the sinks its last */
    uint32_t *from;   /* where a vertex's flow comes from, or NO_VERTEX */
    uint32_t *levels; /* of the exits, in the breadth-first search */
    uint32_t *queue;  /* of that search, and then the stack of the depth-first one */
    uint32_t *tried;  /* for each item of the stack, how many entrances have been tried from it */
    bool *is_sink;
    uint32_t reached;
} VertexFlow;

/* A step of a breadth-first search. Whether the vertex is new is unpredictable, so it has no
 * branch. */
ALWAYS_INLINE void level_reach(uint32_t *levels, uint32_t *queue, uint32_t *end, uint32_t vertex,
                               uint32_t level) {
    uint32_t known = levels[vertex];
    queue[*end] = vertex;
    *end += known == UNSEEN;
    levels[vertex] = known == UNSEEN ? level : known;
}

/* Finds the hops from a pole. Gives the vertex that is furthest from all poles so far, whose least
 * distances are `nearest`. */
static uint32_t flow_measure(const VertexFlow *flow, uint32_t pole, uint32_t *hops,
                             uint32_t *nearest) {
    const Skeleton *skeleton = flow->skeleton;
    uint32_t *queue = flow->queue;
    memset(hops, UINT8_MAX, skeleton->count * sizeof *hops);
    queue[0] = pole;
    hops[pole] = 0;
    uint32_t furthest = pole;
    for (uint32_t next = 0, end = 1; next < end; next++) {
        uint32_t vertex = queue[next];
        uint32_t level = hops[vertex] + 1;
        EACH_NEIGHBOUR(other, skeleton, vertex) {
            level_reach(hops, queue, &end, *other, level);
        }
        if (hops[vertex] < nearest[vertex]) nearest[vertex] = hops[vertex];
        if (nearest[vertex] > nearest[furthest]) furthest = vertex;
    }
    return furthest;
}

/* Sorts by how much nearer a vertex is to one pole than to another, which lie `apart`. */
static void flow_aim(VertexFlow *flow, const uint32_t *near, const uint32_t *far, uint32_t apart) {
    uint32_t count = flow->skeleton->count;
    uint32_t *starts = memset(flow->queue, 0, (2 * (size_t)apart + 2) * sizeof *starts);
    for (uint32_t vertex = 0; vertex < count; vertex++)
        starts[apart + near[vertex] - far[vertex] + 1]++;
    for (uint32_t key = 1; key <= 2 * apart; key++)
        starts[key] += starts[key - 1];
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        uint32_t at = starts[apart + near[vertex] - far[vertex]]++;
        flow->sorted[at] = vertex;
        flow->is_sink[vertex] = at >= count - flow->quarter;
    }
    memset(flow->from, UINT8_MAX, count * sizeof *flow->from);
}

/* The exit that an entrance leads to; or `stay` for a source that carries flow. */
ALWAYS_INLINE uint32_t flow_exit(const VertexFlow *flow, uint32_t entrance, uint32_t stay) {
    uint32_t from = flow->from[entrance];
    uint32_t exit = from == NO_VERTEX ? entrance : from;
    return from == FROM_SOURCE ? stay : exit;
}

/* The first half of a phase of Dinic's algorithm. Whether a sink can be reached. */
static bool flow_level(VertexFlow *flow) {
    const Skeleton *skeleton = flow->skeleton;
    uint32_t *queue = flow->queue;
    uint32_t *levels = memset(flow->levels, UINT8_MAX, skeleton->count * sizeof *levels);
    uint32_t end = 0;
    for (const uint32_t *source = flow->sorted; source < flow->sorted + flow->quarter; source++) {
        if (flow->from[*source] == NO_VERTEX) level_reach(levels, queue, &end, *source, 0);
    }
    bool arrives = false;
    for (uint32_t next = 0; next < end; next++) {
        uint32_t vertex = queue[next];
        uint32_t level = levels[vertex] + 1;
        arrives |= flow->is_sink[vertex];
        if (flow->is_sink[vertex]) continue;
        EACH_NEIGHBOUR(other, skeleton, vertex) {
            level_reach(levels, queue, &end, flow_exit(flow, *other, vertex), level);
        }
        /* Flow through the vertex can be undone, which leads back to its own entrance. */
        level_reach(levels, queue, &end, flow_exit(flow, vertex, vertex), level);
    }
    flow->reached = end;
    return arrives;
}

/* The entrances beyond an exit are its neighbours', and last its own. */
ALWAYS_INLINE uint32_t flow_entrance(const Skeleton *skeleton, uint32_t vertex, uint32_t number) {
    uint32_t at = skeleton->first[vertex] + number;
    return at < skeleton->first[vertex + 1] ? skeleton->neighbours[at] : vertex;
}

/* Looks for a path up the levels from a source to a sink, and sends a unit along it. No exit is
 * tried twice in a phase. */
static bool flow_augment(VertexFlow *flow, uint32_t source) {
    const Skeleton *skeleton = flow->skeleton;
    uint32_t *stack = flow->queue;
    uint32_t *tried = flow->tried;
    uint32_t top = 0;
    stack[0] = source;
    tried[0] = 0;
    while (!flow->is_sink[stack[top]]) {
        uint32_t vertex = stack[top];
        if (tried[top] > skeleton_degree(skeleton, vertex)) {
            if (top-- == 0) return false;
            continue;
        }
        uint32_t exit = flow_exit(flow, flow_entrance(skeleton, vertex, tried[top]++), vertex);
        if (flow->levels[exit] != top + 1) continue;
        flow->levels[exit] = 0;
        stack[++top] = exit;
        tried[top] = 0;
    }
    while (top-- > 0) {
        uint32_t entrance = flow_entrance(skeleton, stack[top], tried[top] - 1);
        flow->from[entrance] = entrance == stack[top] ? NO_VERTEX : stack[top];
    }
    flow->from[source] = FROM_SOURCE;
    return true;
}

/* The size of the maximum flow, or some size above `most`. */
static uint32_t flow_fill(Job *job, VertexFlow *flow, uint32_t most) {
    uint32_t size = 0;
    while (size <= most && flow_level(flow) && job_work(job, flow->reached / 8)) {
        for (const uint32_t *source = flow->sorted; source < flow->sorted + flow->quarter; source++)
            size += flow->from[*source] == NO_VERTEX && flow_augment(flow, *source);
    }
    return size;
}

/* After a maximum flow, the cut is the vertices whose entrance is reached, but not their exit. */
static void flow_mark_cut(const VertexFlow *flow, bool *cut) {
    for (uint32_t vertex = 0; vertex < flow->skeleton->count; vertex++) {
        cut[vertex] = false;
        if (flow->from[vertex] == NO_VERTEX || flow->levels[vertex] != UNSEEN) continue;
        cut[vertex] = flow->from[vertex] == FROM_SOURCE;
        EACH_NEIGHBOUR(other, flow->skeleton, vertex) {
            cut[vertex] |= flow->levels[*other] != UNSEEN;
        }
    }
}

/* What a cut is worth for the size of its smaller side: that size to the power of 3/4. */
static double balance_worth(uint32_t side) {
    return sqrt((side + 1.0) * sqrt(side + 1.0));
}

bool skeleton_separate(Job *job, const Skeleton *skeleton, uint32_t most, bool *cut) {
    enum { FEWEST_FOR_3_POLES = 64, FEWEST_FOR_4_POLES = 2048, ARRAYS = 7 + MAX_POLES };
    uint32_t count = skeleton->count;
    AUTO_FREE uint32_t *room = mem_alloc(job, (size_t)count + 1, ARRAYS * sizeof *room);
    if (!room) return false;
    uint32_t *arrays[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        arrays[i] = room + i * (count + 1);
    /* flow_aim's counts fill both `queue` and `tried`, so those must be adjacent. */
    VertexFlow flow = {skeleton,  (count + 3) / 4, arrays[0], arrays[1],
                       arrays[2], arrays[3],       arrays[4], .is_sink = (bool *)arrays[5]};
    uint32_t *nearest = memset(arrays[6], UINT8_MAX, count * sizeof *room);
    uint32_t **hops = arrays + 7;
    uint32_t pole = count - 1;
    double best = INFINITY;
    int poles = 2 + (count >= FEWEST_FOR_3_POLES) + (count >= FEWEST_FOR_4_POLES);
    for (int far = 0; far < poles && job_ok(job); far++) {
        uint32_t next_pole = flow_measure(&flow, pole, hops[far], nearest);
        for (int near = 0; near < far; near++) {
            flow_aim(&flow, hops[near], hops[far], hops[near][pole]);
            uint32_t limit = (uint32_t)min_double(most, best * balance_worth(count / 2));
            uint32_t size = flow_fill(job, &flow, limit);
            if (size > limit || !job_ok(job)) continue;
            uint32_t beyond = count - size - flow.reached;
            double score = size / balance_worth(flow.reached < beyond ? flow.reached : beyond);
            if (score < best) flow_mark_cut(&flow, cut);
            best = min_double(best, score);
        }
        pole = next_pole;
    }
    return job_ok(job) && best < INFINITY;
}
