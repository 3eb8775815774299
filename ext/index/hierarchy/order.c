/* The order of contraction. Vertices of low degree come first, and hubs last. The rest are ordered
 * by nested dissection (George, 1973): a separator comes after the parts that it separates. */
#include "index/hierarchy/hierarchy.h"
#include "index/hierarchy/skeleton.h"

/* A connected piece, which is to fill its part of the order. */
typedef struct {
    Skeleton *skeleton;
    Place *order;
} Piece;

typedef struct {
    Job *job;
    uint32_t shared_size; /* a piece of at most so many is left in `pieces`, for any thread */
    VEC(Piece) pieces;
} Dissection;

/* Chooses vertices of degree 3 or less of which no two are neighbours, and lists them in `order`.
 * `numbers` gets NO_VERTEX for those, and a new number for each other. Gives how many are left. */
static uint32_t peel_choose(const Skeleton *skeleton, uint32_t *numbers, Place *order) {
    enum { MAX_PEELED_DEGREE = 3 };
    uint32_t left = 0;
    for (uint32_t vertex = 0; vertex < skeleton->count; vertex++) {
        bool peeled = skeleton_degree(skeleton, vertex) <= MAX_PEELED_DEGREE;
        EACH_NEIGHBOUR(other, skeleton, vertex)
        peeled &= *other > vertex || numbers[*other] != NO_VERTEX;
        if (peeled) *order++ = skeleton->places[vertex];
        numbers[vertex] = peeled ? NO_VERTEX : left++;
    }
    return left;
}

/* The skeleton without the peeled vertices, whose neighbours are joined instead, and without
 * parallel edges. That adds no more edges than it removes. */
static Skeleton *peel_rebuild(Job *job, const Skeleton *old, const uint32_t *numbers,
                              uint32_t left) {
    AUTO_FREE uint32_t *last_row =
        mem_zeroed(job, left, sizeof *last_row); /* to list each, plus 1 */
    Skeleton *rest = last_row ? skeleton_new(job, left, (size_t)old->first[old->count] + 1) : NULL;
    uint32_t end = 0;
    for (uint32_t vertex = 0; rest && vertex < old->count; vertex++) {
        uint32_t row = numbers[vertex];
        if (row == NO_VERTEX) continue;
        last_row[row] = row + 1;
        EACH_NEIGHBOUR(other, old, vertex) {
            bool peeled = numbers[*other] == NO_VERTEX;
            const uint32_t *joined = peeled ? old->neighbours + old->first[*other] : other;
            for (uint32_t i = peeled ? skeleton_degree(old, *other) : 1; i > 0; i--, joined++) {
                rest->neighbours[end] = numbers[*joined];
                end += last_row[numbers[*joined]] != row + 1;
                last_row[numbers[*joined]] = row + 1;
            }
        }
        rest->first[row + 1] = end;
        rest->places[row] = old->places[vertex];
    }
    return rest;
}

/* Peels in rounds, for as long as a round takes a fair share. Fills the beginning of the order, and
 * gives what is left, or NULL. */
static Skeleton *peel(Job *job, const Graph *graph, Place *order) {
    enum { LEAST_SHARE = 32 };
    uint32_t left = (uint32_t)graph->node_count;
    AUTO_FREE uint32_t *numbers = mem_alloc(job, left, sizeof *numbers);
    Skeleton *skeleton = numbers ? skeleton_of_graph(job, graph) : NULL;
    /* The first round only merges parallel edges. */
    for (uint32_t vertex = 0; numbers && vertex < left; vertex++)
        numbers[vertex] = vertex;
    while (skeleton && job_work(job, left)) {
        order += skeleton->count - left;
        AUTO_FREE Skeleton *old = skeleton;
        skeleton = peel_rebuild(job, old, numbers, left);
        if (skeleton) left = peel_choose(skeleton, numbers, order);
        if (skeleton && skeleton->count - left <= skeleton->count / LEAST_SHARE) break;
    }
    return skeleton;
}

/* Copies the component of a vertex, less the cut, in breadth-first order. `numbers` gives each
 * vertex that has been copied its number in its own component. */
static Skeleton *component_copy(Job *job, const Skeleton *whole, const bool *cut, uint32_t root,
                                uint32_t *numbers, uint32_t *queue) {
    uint32_t count = 1;
    size_t neighbours = 0;
    queue[0] = root;
    numbers[root] = 0;
    for (uint32_t next = 0; next < count; next++) {
        neighbours += skeleton_degree(whole, queue[next]);
        EACH_NEIGHBOUR(other, whole, queue[next]) {
            if (cut[*other] || numbers[*other] != NO_VERTEX) continue;
            numbers[*other] = count;
            queue[count++] = *other;
        }
    }
    Skeleton *part = skeleton_new(job, count, neighbours);
    for (uint32_t vertex = 0, end = 0; part && vertex < count; vertex++) {
        EACH_NEIGHBOUR(other, whole, queue[vertex]) {
            if (!cut[*other]) part->neighbours[end++] = numbers[*other];
        }
        part->first[vertex + 1] = end;
        part->places[vertex] = whole->places[queue[vertex]];
    }
    return part;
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
        if (part->count <= dissection->shared_size && VEC_PUSH(job, &dissection->pieces, piece))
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

/* A hub would make all hop distances alike, and belongs in the top separator anyway. */
static bool dissect_core(const HierarchyBuild *build, const Skeleton *core, Place *order) {
    enum { SHARES = 4 };
    Job *job = build->worker.job;
    AUTO_FREE bool *hubs = mem_alloc(job, core->count, sizeof *hubs);
    if (!hubs) return false;
    for (uint32_t vertex = 0; vertex < core->count; vertex++)
        hubs[vertex] = skeleton_degree(core, vertex) > 16 + sqrt(core->count);
    Dissection dissection = {job,
                             .shared_size = core->count / SHARES / (uint32_t)(build->helpers + 1)};
    bool done = dissect_around(&dissection, core, hubs, order) &&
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
