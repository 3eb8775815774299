/* The nearest point of an edge, by a packed R-tree of all segments, sorted along a Z-order curve
 * (Kamel and Faloutsos, "On Packing R-trees", 1993). All distances here are squared, and straight
 * through space: see position_vector. */
#include "store/geometry/shapes.h"

#include "base/sort.h"

enum { FAN_OUT = 8 };

/* From a vertex of an edge to the next. An edge that is one point has a segment of no length. */
typedef struct {
    uint32_t edge, vertex;
} EdgeSegment;

typedef struct {
    Vector3 low, high;
} Bounds3;

/* It is laid out as a heap: the children of node n begin at n * FAN_OUT + 1. The inner nodes come
 * first, and the rest are the segments. */
typedef struct SegmentTree {
    Shared shared;
    bool degrees;
    size_t inner_count;
    Bounds3 *bounds; /* of each inner node */
    VEC(EdgeSegment) segments;
    Vector3 (*ends)[2]; /* of each segment */
} SegmentTree;

static void segment_tree_clear(void *object) {
    SegmentTree *tree = object;
    mem_free(tree->bounds);
    mem_free(tree->segments.items);
    mem_free(tree->ends);
}

/* The first vertex of a segment, or with `end` 1 its second. */
static Position segment_end(const Shapes *shapes, const Graph *graph, EdgeSegment segment,
                            int end) {
    Position spare[2];
    size_t count;
    const Position *vertices = shapes_line(shapes, graph, segment.edge, spare, &count);
    return vertices[segment.vertex + (end && count > 1)];
}

/* The square of the distance. */
static double vector_gap(Vector3 a, Vector3 b) {
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += (a.along[i] - b.along[i]) * (a.along[i] - b.along[i]);
    return sum;
}

/* Spreads 26 bits over the even ones of 52, which a double holds. */
static uint64_t bits_spread(uint64_t bits) {
    static const uint64_t masks[] = {0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f0f0f0f0f0f0f0f,
                                     0x3333333333333333, 0x5555555555555555};
    for (int i = 0; i < 5; i++)
        bits = (bits | bits << (16 >> i)) & masks[i];
    return bits;
}

/* Lists the segments of the open edges, in Z-order. */
static bool segment_tree_list(Job *job, SegmentTree *tree, const Shapes *shapes,
                              const Graph *graph) {
    Position low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, spare[2];
    for (uint32_t edge = 0; edge < graph->edges.count && job_work(job, 1); edge++) {
        const double *costs = graph->edges.items[edge].costs;
        if (isinf(costs[0]) && isinf(costs[1])) continue;
        size_t count;
        const Position *line = shapes_line(shapes, graph, edge, spare, &count);
        for (uint32_t i = 0; i + (count > 1) < count; i++) {
            if (!VEC_PUSH(job, &tree->segments, (EdgeSegment){edge, i})) return false;
            low = (Position){min_double(low.x, line[i].x), min_double(low.y, line[i].y)};
            high = (Position){max_double(high.x, line[i].x), max_double(high.y, line[i].y)};
        }
    }
    size_t count = tree->segments.count;
    AUTO_FREE Keyed *keyed = mem_alloc(job, count, 2 * sizeof *keyed);
    if (!job_ok(job) || count == 0) return false;
    double scale = 0x3ffffff / max_double(max_double(high.x - low.x, high.y - low.y), 1e-200);
    for (uint32_t i = 0; i < count; i++) {
        Position at = segment_end(shapes, graph, tree->segments.items[i], 0);
        uint64_t key = bits_spread((uint64_t)((at.x - low.x) * scale)) |
                       bits_spread((uint64_t)((at.y - low.y) * scale)) << 1;
        keyed[i] = (Keyed){(double)key, i};
    }
    keyed_sort(keyed, count, keyed + count);
    EdgeSegment *unsorted = memcpy(keyed + count, tree->segments.items, count * sizeof *unsorted);
    /* From left to right, the leaves begin with those on the deepest level. */
    tree->inner_count = 1 + (max_size(count, 2) - 2) / (FAN_OUT - 1);
    size_t deepest = 0;
    while (deepest < tree->inner_count)
        deepest = deepest * FAN_OUT + 1;
    for (size_t i = 0; i < count; i++)
        tree->segments.items[(deepest - tree->inner_count + i) % count] = unsorted[keyed[i].item];
    return true;
}

static Bounds3 segment_tree_bounds(const SegmentTree *tree, size_t node) {
    if (node < tree->inner_count) return tree->bounds[node];
    const Vector3 *ends = tree->ends[node - tree->inner_count];
    /* An arc bulges from its chord by at most a quarter of the chord's square. */
    double bulge = tree->degrees ? vector_gap(ends[0], ends[1]) / 4 + 1e-15 : 0;
    Bounds3 bounds;
    for (int i = 0; i < 3; i++) {
        bounds.low.along[i] = min_double(ends[0].along[i], ends[1].along[i]) - bulge;
        bounds.high.along[i] = max_double(ends[0].along[i], ends[1].along[i]) + bulge;
    }
    return bounds;
}

static SegmentTree *segment_tree_new(Job *job, const Shapes *shapes, const Graph *graph,
                                     bool degrees) {
    SegmentTree *tree = shared_new(job, sizeof *tree, segment_tree_clear);
    if (!tree) return NULL;
    tree->degrees = degrees;
    if (!segment_tree_list(job, tree, shapes, graph)) return shared_finish(job, tree);
    size_t count = tree->segments.count;
    tree->bounds = mem_alloc(job, tree->inner_count, sizeof *tree->bounds);
    tree->ends = mem_alloc(job, count, sizeof *tree->ends);
    for (size_t i = 0; i < count && job_ok(job) && job_work(job, 1); i++) {
        for (int end = 0; end < 2; end++)
            tree->ends[i][end] =
                position_vector(segment_end(shapes, graph, tree->segments.items[i], end), degrees);
    }
    size_t last = tree->inner_count + count - 1;
    for (size_t node = last; node > 0 && job_ok(job) && job_work(job, 1); node--) {
        Bounds3 own = segment_tree_bounds(tree, node);
        Bounds3 *parent = &tree->bounds[(node - 1) / FAN_OUT];
        if (node == last || node % FAN_OUT == 0) *parent = own;
        for (int i = 0; i < 3; i++) {
            parent->low.along[i] = min_double(parent->low.along[i], own.low.along[i]);
            parent->high.along[i] = max_double(parent->high.along[i], own.high.along[i]);
        }
    }
    return shared_finish(job, tree);
}

/* A search for the segment that is nearest to `from`. */
typedef struct {
    Job *job;
    const Values *ids; /* of the edges, to settle ties */
    const SegmentTree *tree;
    Vector3 from;
    double least; /* the distance to `best` */
    EdgeSegment best;
    double share; /* how far along `best` the nearest point is */
} SegmentSearch;

static void segment_search_try(SegmentSearch *search, size_t index) {
    bool degrees = search->tree->degrees;
    EdgeSegment segment = search->tree->segments.items[index];
    Vector3 a = search->tree->ends[index][0], b = search->tree->ends[index][1];
    double chord = vector_gap(a, b), along = 0;
    for (int i = 0; i < 3; i++)
        along += (search->from.along[i] - a.along[i]) * (b.along[i] - a.along[i]);
    if (degrees) {
        /* Project towards the Earth's centre. From its far side, an end is nearest anyway. */
        double facing = 1 - (vector_gap(search->from, a) + vector_gap(search->from, b)) / 4;
        along = chord / 2 + (along - chord / 2) * (1 - chord / 4) / max_double(facing, 1e-9);
    }
    double share = along > 0 && along < chord ? along / chord : along > 0;
    Vector3 at = share == 0 ? a : b;
    if (share > 0 && share < 1) {
        for (int i = 0; i < 3; i++)
            at.along[i] = a.along[i] + share * (b.along[i] - a.along[i]);
        double radius = degrees ? max_double(sqrt(vector_gap(at, (Vector3){{0}})), 1e-9) : 1;
        for (int i = 0; i < 3; i++)
            at.along[i] /= radius;
    }
    double gap = vector_gap(at, search->from);
    if (gap > search->least) return;
    if (gap == search->least) {
        int order = values_compare(search->ids, segment.edge, search->best.edge);
        if (order > 0 || (order == 0 && segment.vertex > search->best.vertex)) return;
    }
    search->least = gap;
    search->best = segment;
    /* The same share of a long arc lies elsewhere than that of its chord. */
    bool is_long = degrees && chord > 1e-8 && share > 0 && share < 1;
    search->share = is_long ? asin(min_double(sqrt(vector_gap(a, at)) / 2, 1)) /
                                  asin(min_double(sqrt(chord) / 2, 1))
                            : share;
}

/* Goes into an inner node's children, nearest first, while they could match the best so far. */
static void segment_search_visit(SegmentSearch *search, size_t node) {
    const SegmentTree *tree = search->tree;
    size_t first = node * FAN_OUT + 1;
    size_t end = min_size(first + FAN_OUT, tree->inner_count + tree->segments.count);
    double gaps[FAN_OUT];
    size_t count = 0;
    for (; first + count < min_size(end, tree->inner_count); count++) {
        const Bounds3 *bounds = &tree->bounds[first + count];
        Vector3 at;
        for (int i = 0; i < 3; i++)
            at.along[i] =
                clamp_double(search->from.along[i], bounds->low.along[i], bounds->high.along[i]);
        gaps[count] = vector_gap(at, search->from);
    }
    for (size_t leaf = first + count; leaf < end; leaf++)
        segment_search_try(search, leaf - tree->inner_count);
    for (size_t left = count; left > 0 && job_ok(search->job) && job_work(search->job, 1); left--) {
        size_t next = 0;
        for (size_t i = 1; i < count; i++)
            next = gaps[i] < gaps[next] ? i : next;
        if (gaps[next] > search->least) return;
        gaps[next] = INFINITY;
        segment_search_visit(search, first + next);
    }
}

bool shapes_snap(Job *job, Shapes *shapes, const Map *map, Position position, bool degrees,
                 Snap *snap) {
    const Graph *graph = &map->indexed->world.graph;
    bool kept = shapes->tree && shapes->tree->degrees == degrees;
    AUTO_DROP SegmentTree *tree =
        kept ? shared_hold(shapes->tree) : segment_tree_new(job, shapes, graph, degrees);
    shared_drop(shapes->tree);
    shapes->tree = shared_hold(tree);
    if (!tree || tree->segments.count == 0) return false;
    SegmentSearch search = {job, &map->codec->edges, tree, position_vector(position, degrees),
                            .least = INFINITY};
    segment_search_visit(&search, 0);
    if (!job_ok(job)) return false;

    Position spare[2];
    size_t count;
    const Position *vertices = shapes_line(shapes, graph, search.best.edge, spare, &count);
    Position a = vertices[search.best.vertex], b = segment_end(shapes, graph, search.best, 1);
    double length = line_length(vertices, count, degrees);
    double before = line_length(vertices, search.best.vertex + 1, degrees) +
                    search.share * position_distance(a, b, degrees);
    Position at = position_between(a, b, search.share, degrees);
    *snap = (Snap){search.best.edge, length > 0 ? min_double(before / length, 1) : 0,
                   position_distance(position, at, degrees), at};
    return true;
}
