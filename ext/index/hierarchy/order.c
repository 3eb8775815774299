/* The order of contraction. Vertices of low degree come first, and hubs last. The rest are ordered
 * by nested dissection (George, 1973): a separator comes after the parts that it separates. */
#include "index/hierarchy/hierarchy.h"
#include "index/hierarchy/skeleton.h"

#include <string.h>

/* A connected piece, which is to fill its part of the order. */
typedef struct {
    Skeleton *skeleton;
    Place *order;
} Piece;

typedef struct {
    Job *job;
    uint32_t shared_size; /* a piece of at most so many is left in `pieces`, for any thread */
    VEC(Piece) pieces;
    bool declined;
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

/* The skeleton without the peeled vertices, whose neighbours are joined instead. That adds no more
 * edges than it removes. */
static Skeleton *peel_rebuild(Job *job, const Skeleton *old, const uint32_t *numbers,
                              uint32_t left) {
    Skeleton *rest = skeleton_new(job, left, (size_t)old->first[old->count] + 1);
    uint32_t *last_row = rest ? mem_zeroed(job, left, sizeof *last_row) : NULL;
    uint32_t end = 0;
    for (uint32_t vertex = 0; last_row && vertex < old->count; vertex++) {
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
    mem_free(last_row);
    if (last_row) return rest;
    mem_free(rest);
    return NULL;
}

/* Peels in rounds, for as long as a round takes a fair share. Takes over the skeleton, fills the
 * beginning of the order, and gives what is left, or NULL. */
static Skeleton *peel(Job *job, Skeleton *skeleton, Place *order) {
    enum { LEAST_SHARE = 32 };
    uint32_t *numbers = skeleton ? mem_alloc(job, skeleton->count, sizeof *numbers) : NULL;
    while (numbers && skeleton && job_work(job, skeleton->count)) {
        uint32_t left = peel_choose(skeleton, numbers, order);
        if (skeleton->count - left <= skeleton->count / LEAST_SHARE) break;
        order += skeleton->count - left;
        Skeleton *rest = peel_rebuild(job, skeleton, numbers, left);
        mem_free(skeleton);
        skeleton = rest;
    }
    mem_free(numbers);
    return skeleton;
}

/* Copies the component of a vertex, less the cut, in breadth-first order. `numbers` gives each
 * vertex that has been copied its number in its own component. */
static Skeleton *component_copy(Job *job, const Skeleton *whole, const bool *cut, uint32_t root,
                                uint32_t *numbers, uint32_t *queue) {
    uint32_t count = 1;
    size_t neighbours = 0;
    numbers[queue[0] = root] = 0;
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

static void dissect(Dissection *dissection, const Skeleton *skeleton, Place *order);

/* Puts the cut last, and orders each component of the rest. */
/* NOLINTNEXTLINE(misc-no-recursion): each level leaves at most three quarters. */
static void dissect_around(Dissection *dissection, const Skeleton *skeleton, const bool *cut,
                           Place *order) {
    Job *job = dissection->job;
    uint32_t count = skeleton->count;
    uint32_t *numbers = mem_alloc(job, count, 2 * sizeof *numbers);
    if (!numbers) return;
    memset(numbers, UINT8_MAX, count * sizeof *numbers);
    Place *last = order + count;
    for (uint32_t vertex = 0; vertex < count && job_ok(job) && !dissection->declined; vertex++) {
        if (cut[vertex]) *--last = skeleton->places[vertex];
        if (cut[vertex] || numbers[vertex] != NO_VERTEX) continue;
        Piece piece = {component_copy(job, skeleton, cut, vertex, numbers, numbers + count), order};
        if (!piece.skeleton) break;
        order += piece.skeleton->count;
        if (piece.skeleton->count > dissection->shared_size)
            dissect(dissection, piece.skeleton, piece.order);
        else if (VEC_PUSH(job, &dissection->pieces, piece))
            continue;
        mem_free(piece.skeleton);
    }
    mem_free(numbers);
}

/* A planar graph has a separator of under 3 * sqrt(n). One that needs much more would fill in. */
/* NOLINTNEXTLINE(misc-no-recursion): as above. */
static void dissect(Dissection *dissection, const Skeleton *skeleton, Place *order) {
    Job *job = dissection->job;
    if (skeleton->count <= 2) {
        memcpy(order, skeleton->places, skeleton->count * sizeof *order);
        return;
    }
    bool *cut =
        job_work(job, skeleton->count) ? mem_alloc(job, skeleton->count, sizeof *cut) : NULL;
    Attempt attempt =
        cut ? skeleton_separate(job, skeleton, 64 + (uint32_t)(3 * sqrt(skeleton->count)), cut)
            : ATTEMPT_FAILED;
    if (attempt == ATTEMPT_DONE) dissect_around(dissection, skeleton, cut, order);
    dissection->declined |= attempt == ATTEMPT_DECLINED;
    mem_free(cut);
}

static bool dissect_task(const Worker *worker, size_t number, void *pieces) {
    const Piece *piece = (const Piece *)pieces + number;
    Dissection dissection = {.job = worker->job};
    dissect(&dissection, piece->skeleton, piece->order);
    return !dissection.declined;
}

/* A hub would make all hop distances alike, and belongs in the top separator anyway. */
static bool dissect_core(const HierarchyBuild *build, const Skeleton *core, Place *order) {
    enum { SHARES = 4 };
    Job *job = build->worker.job;
    bool *hubs = mem_alloc(job, core->count, sizeof *hubs);
    if (!hubs) return false;
    double most = 16 + sqrt(core->count);
    for (uint32_t vertex = 0; vertex < core->count; vertex++)
        hubs[vertex] = skeleton_degree(core, vertex) > most;
    Dissection dissection = {job,
                             .shared_size = core->count / SHARES / (uint32_t)(build->helpers + 1)};
    dissect_around(&dissection, core, hubs, order);
    bool done = !dissection.declined &&
                batch_run(&(Batch){build->worker, build->helpers, dissection.pieces.count,
                                   dissect_task, dissection.pieces.items});
    VEC_EACH (piece, &dissection.pieces)
        mem_free(piece->skeleton);
    mem_free(dissection.pieces.items);
    mem_free(hubs);
    return done;
}

Hierarchy *hierarchy_build(const HierarchyBuild *build) {
    enum { EFFORT_PER_EDGE_AND_LEVEL = 64 };
    Job *job = build->worker.job;
    const Graph *graph = &build->worker.metric->world->graph;
    Place *order = mem_alloc(job, graph->node_count, sizeof *order);
    Skeleton *core = order ? peel(job, skeleton_of_graph(job, graph, NULL), order) : NULL;
    double effort = core ? (double)core->first[core->count] * ilogb(core->count + 1.0) *
                               EFFORT_PER_EDGE_AND_LEVEL
                         : 0;
    bool ordered = core && job_ok(job) && effort <= build->effort &&
                   dissect_core(build, core, order + graph->node_count - core->count);
    mem_free(core);
    Hierarchy *hierarchy =
        ordered ? hierarchy_contract(job, graph, order, build->effort - effort) : NULL;
    if (hierarchy) hierarchy->effort += effort;
    mem_free(order);
    return hierarchy;
}
