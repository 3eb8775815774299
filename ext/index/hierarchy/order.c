/* The order of contraction. Vertices of low degree come first, and of high degree last. The rest
 * are ordered by nested dissection (George, 1973): a separator comes after the parts that it
 * separates. */
#include "index/hierarchy/hierarchy.h"
#include "index/hierarchy/skeleton.h"

/* A connected piece, which is to fill its part of the order. */
typedef struct {
    Skeleton *skeleton;
    Place *order;
} Piece;

typedef struct {
    Job *job;
    uint32_t
        task_size; /* a piece of at most so many is left in `pieces`, as a task for any thread */
    VEC(Piece) pieces;
} Dissection;

/* Contracts vertices of degree 3 or less, in rounds of which no two are neighbours, for as long as
 * a round takes a fair share. Fills the beginning of the order, and gives what is left, or NULL. */
static Skeleton *peel(Job *job, const Graph *graph, Place *order) {
    enum { MAX_PEELED_DEGREE = 3, LEAST_SHARE = 32 };
    AUTO_FREE uint32_t *numbers = mem_alloc(job, graph->node_count, 2 * sizeof *numbers);
    Skeleton *skeleton = numbers ? skeleton_of_graph(job, graph) : NULL;
    /* Round 0 only merges parallel edges. */
    for (int round = 0; skeleton && job_work(job, skeleton->count); round++) {
        uint32_t *kept = numbers + skeleton->count;
        uint32_t left = 0;
        for (uint32_t vertex = 0; vertex < skeleton->count; vertex++) {
            bool peeled = round > 0 && skeleton_degree(skeleton, vertex) <= MAX_PEELED_DEGREE;
            EACH_NEIGHBOUR(other, skeleton, vertex) {
                peeled &= *other > vertex || numbers[*other] != NO_VERTEX;
            }
            if (peeled) *order++ = skeleton->places[vertex];
            kept[left] = vertex;
            numbers[vertex] = peeled ? NO_VERTEX : left++;
        }
        if (round > 0 && skeleton->count - left <= skeleton->count / LEAST_SHARE) break;
        AUTO_FREE Skeleton *old = skeleton;
        skeleton = skeleton_part(job, old, kept, left, numbers, true);
    }
    return skeleton;
}

/* Copies the component of a vertex, less the cut, in breadth-first order. `numbers` gives each
 * vertex that has been copied its number in its own component. */
static Skeleton *component_copy(Job *job, const Skeleton *whole, const bool *cut, uint32_t root,
                                uint32_t *numbers, uint32_t *queue) {
    uint32_t count = 1;
    queue[0] = root;
    numbers[root] = 0;
    for (uint32_t next = 0; next < count; next++) {
        EACH_NEIGHBOUR(other, whole, queue[next]) {
            if (cut[*other] || numbers[*other] != NO_VERTEX) continue;
            numbers[*other] = count;
            queue[count++] = *other;
        }
    }
    return skeleton_part(job, whole, queue, count, numbers, false);
}

static bool dissect(Dissection *dissection, const Skeleton *skeleton, Place *order);

/* Puts the cut last, and orders each component of the rest. Each has at most three quarters of the
 * vertices, which bounds the recursion. */
static bool dissect_around(Dissection *dissection, const Skeleton *skeleton, const bool *cut,
                           Place *order) {
    Job *job = dissection->job;
    uint32_t count = skeleton->count;
    AUTO_FREE uint32_t *numbers = mem_filled(job, count, 2 * sizeof *numbers, UINT8_MAX);
    if (!numbers) return false;
    Place *last = order + count;
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        if (cut[vertex]) *--last = skeleton->places[vertex];
        if (cut[vertex] || numbers[vertex] != NO_VERTEX) continue;
        AUTO_FREE Skeleton *part =
            component_copy(job, skeleton, cut, vertex, numbers, numbers + count);
        if (!part) return false;
        Piece piece = {part, order};
        order += part->count;
        if (part->count <= dissection->task_size && VEC_PUSH(job, &dissection->pieces, piece))
            part = NULL;
        else if (!job_ok(job) || !dissect(dissection, part, piece.order))
            return false;
    }
    return true;
}

/* False if the job failed, or there is no small separator. A planar graph has one of under
 * 3 * sqrt(n), and a graph that needs much more would fill in. */
static bool dissect(Dissection *dissection, const Skeleton *skeleton, Place *order) {
    Job *job = dissection->job;
    if (skeleton->count <= 2) {
        memcpy(order, skeleton->places, skeleton->count * sizeof *order);
        return true;
    }
    AUTO_FREE bool *cut = mem_alloc(job, skeleton->count, sizeof *cut);
    return cut && job_work(job, skeleton->count) &&
           skeleton_separate(job, skeleton, 64 + (uint32_t)(3 * sqrt(skeleton->count)), cut) &&
           dissect_around(dissection, skeleton, cut, order);
}

static bool dissect_task(const Worker *worker, size_t number, void *pieces) {
    const Piece *piece = (const Piece *)pieces + number;
    return dissect(&(Dissection){.job = worker->job}, piece->skeleton, piece->order);
}

/* A vertex of very high degree would make all hop distances alike, and belongs in the top separator
 * anyway. */
static bool dissect_core(const HierarchyBuild *build, const Skeleton *core, Place *order) {
    enum { TASKS_PER_THREAD = 4 };
    Job *job = build->worker.job;
    AUTO_FREE bool *crowded = mem_alloc(job, core->count, sizeof *crowded);
    if (!crowded) return false;
    for (uint32_t vertex = 0; vertex < core->count; vertex++)
        crowded[vertex] = skeleton_degree(core, vertex) > 16 + sqrt(core->count);
    uint32_t tasks = TASKS_PER_THREAD * (uint32_t)(build->helpers + 1);
    Dissection dissection = {job, .task_size = core->count / tasks};
    bool done = dissect_around(&dissection, core, crowded, order) &&
                batch_run(&(Batch){build->worker, build->helpers, dissection.pieces.count,
                                   dissect_task, dissection.pieces.items});
    VEC_EACH (piece, &dissection.pieces)
        mem_free(piece->skeleton);
    mem_free(dissection.pieces.items);
    return done;
}

Hierarchy *hierarchy_build(const HierarchyBuild *build) {
    enum { EFFORT_PER_EDGE_AND_LEVEL = 64 };
    Job *job = build->worker.job;
    const Graph *graph = &build->worker.metric->world->graph;
    AUTO_FREE Place *order = mem_alloc(job, graph->node_count, sizeof *order);
    Skeleton *core = order ? peel(job, graph, order) : NULL;
    if (!core) return NULL;
    double effort =
        (double)core->first[core->count] * ilogb(core->count + 1.0) * EFFORT_PER_EDGE_AND_LEVEL;
    bool ordered = job_ok(job) && effort <= build->effort &&
                   dissect_core(build, core, order + graph->node_count - core->count);
    mem_free(core);
    Hierarchy *hierarchy =
        ordered ? hierarchy_contract(job, graph, order, build->effort - effort) : NULL;
    if (hierarchy) hierarchy->effort += effort;
    return hierarchy;
}
