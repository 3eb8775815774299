/* A polygon is a set of cells that are joined by their sides. They are found by uniting runs, as in
 * He, Chao and Suzuki, "A Run-Based Two-Scan Labeling Algorithm", 2008.
 *
 * Each run has two upright edges: number 2i goes up its left end, and 2i + 1 down its right. Along
 * the line between two rows, the ends of those edges pair off from left to right, and that links
 * them into rings. */
#include "tilemap/rings.h"

#include <stdlib.h>

typedef struct {
    const Run *runs;
    uint32_t *parents; /* of each run; a polygon's root is its first run */
    uint32_t *next;    /* of each edge */
} Tracer;

/* Runs, or edges, from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} Stretch;

enum { TRACED = INT32_MAX };

static int run_compare(const void *left, const void *right) {
    const Run *a = left, *b = right;
    if (a->y != b->y) return a->y < b->y ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static uint32_t runs_join(Run *runs, size_t count) {
    qsort(runs, count, sizeof *runs, run_compare);
    uint32_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || runs[kept - 1].y != runs[i].y || runs[kept - 1].end < runs[i].first)
            runs[kept++] = runs[i];
        else if (runs[kept - 1].end < runs[i].end)
            runs[kept - 1].end = runs[i].end;
    }
    return kept;
}

static uint32_t tracer_root(const Tracer *tracer, uint32_t run) {
    uint32_t *parents = tracer->parents;
    while (parents[run] != run)
        run = parents[run] = parents[parents[run]];
    return run;
}

static void tracer_unite(const Tracer *tracer, Stretch above, Stretch below) {
    while (above.first < above.end && below.first < below.end) {
        const Run *a = &tracer->runs[above.first], *b = &tracer->runs[below.first];
        if (a->first < b->end && b->first < a->end) {
            uint32_t one = tracer_root(tracer, above.first),
                     other = tracer_root(tracer, below.first);
            tracer->parents[one > other ? one : other] = one > other ? other : one;
        }
        ++*(a->end < b->end ? &above.first : &below.first);
    }
}

static int32_t tracer_x(const Tracer *tracer, uint32_t edge) {
    return edge & 1 ? tracer->runs[edge / 2].end : tracer->runs[edge / 2].first;
}

/* Where two cells meet at a corner alone, a ring keeps to its own cell if they are of two polygons.
 * Within one polygon it crosses over, or it would come back to touch itself, which is not valid. */
static bool tracer_above_first(const Tracer *tracer, uint32_t above, uint32_t below) {
    int32_t a = tracer_x(tracer, above), b = tracer_x(tracer, below);
    if (a != b) return a < b;
    bool one_polygon = tracer_root(tracer, above / 2) == tracer_root(tracer, below / 2);
    return (above & 1) != one_polygon;
}

static void tracer_link(const Tracer *tracer, Stretch above, Stretch below) {
    Stretch upper = {2 * above.first, 2 * above.end}, lower = {2 * below.first, 2 * below.end};
    while (upper.first < upper.end || lower.first < lower.end) {
        uint32_t ends[2] = {0}; /* the edge that leaves the line, and the one that arrives */
        for (int i = 0; i < 2; i++) {
            bool is_upper =
                lower.first == lower.end ||
                (upper.first < upper.end && tracer_above_first(tracer, upper.first, lower.first));
            uint32_t edge = is_upper ? upper.first++ : lower.first++;
            ends[(edge & 1) == is_upper] = edge;
        }
        tracer->next[ends[1]] = ends[0];
    }
}

/* Visits each line between rows that has a run beside it. */
static bool tracer_sweep(Job *job, const Tracer *tracer, uint32_t count,
                         void (*visit)(const Tracer *, Stretch above, Stretch below)) {
    Stretch above = {0}, none = {0};
    for (Stretch row = {0}; row.first < count; above = row, row.first = row.end) {
        int32_t y = tracer->runs[row.first].y;
        while (row.end < count && tracer->runs[row.end].y == y)
            row.end++;
        bool adjacent = row.first > 0 && tracer->runs[above.first].y == y - 1;
        if (!adjacent) visit(tracer, above, none);
        visit(tracer, adjacent ? above : none, row);
        if (!job_work(job, row.end - row.first)) return false;
    }
    visit(tracer, above, none);
    return true;
}

static bool tracer_follow(Job *job, const Tracer *tracer, uint32_t edge, Rings *rings) {
    Ring ring = {tracer_root(tracer, edge / 2), .first = (uint32_t)rings->corners.count};
    for (uint32_t next; (next = tracer->next[edge]) != TRACED; edge = next) {
        tracer->next[edge] = TRACED;
        Corner from = {tracer_x(tracer, edge), tracer->runs[edge / 2].y + (int32_t)(edge & 1)};
        Corner to = {tracer_x(tracer, next), from.y};
        if (from.x != to.x &&
            (!VEC_PUSH(job, &rings->corners, from) || !VEC_PUSH(job, &rings->corners, to)))
            return false;
        if (!job_work(job, 1)) return false;
    }
    ring.count = (uint32_t)rings->corners.count - ring.first;
    return VEC_PUSH(job, &rings->rings, ring);
}

static int ring_compare(const void *left, const void *right) {
    const Ring *a = left, *b = right;
    if (a->polygon != b->polygon) return a->polygon < b->polygon ? -1 : 1;
    return a->first < b->first ? -1 : 1;
}

bool rings_trace(Job *job, Run *runs, size_t given, Rings *rings) {
    uint32_t count = runs_join(runs, given);
    Tracer tracer = {runs, mem_alloc(job, count, sizeof(uint32_t)),
                     mem_alloc(job, count, 2 * sizeof(uint32_t))};
    if (tracer.parents && tracer.next) {
        for (uint32_t i = 0; i < count; i++)
            tracer.parents[i] = i;
        if (tracer_sweep(job, &tracer, count, tracer_unite))
            tracer_sweep(job, &tracer, count, tracer_link);
        /* A polygon's first edge is on its outer ring, so that one is traced before its holes. */
        for (uint32_t edge = 0; edge < 2 * count && job_ok(job); edge++) {
            if (tracer.next[edge] != TRACED) tracer_follow(job, &tracer, edge, rings);
        }
    }
    if (job_ok(job)) qsort(rings->rings.items, rings->rings.count, sizeof(Ring), ring_compare);
    mem_free(tracer.parents);
    mem_free(tracer.next);
    return job_ok(job);
}

void rings_free(Rings *rings) {
    mem_free(rings->rings.items);
    mem_free(rings->corners.items);
}
