/* Segments are sorted along a Z-order curve, and each node bounds the next few of the level below
 * (Kamel and Faloutsos, "On Packing R-trees", 1993). All distances here are squared, and straight
 * through space: see position_vector. */
#include "store/geometry/segment_tree.h"

#include "base/sort.h"

enum { FAN_OUT = 8, MAX_LEVELS = 12 };

/* From a vertex of an edge to the next. An edge that is one point has a segment of no length. */
typedef struct {
    uint32_t edge, vertex;
} EdgeSegment;

typedef struct {
    Vector3 low, high;
} Bounds3;

typedef struct {
    Shared shared;
    bool degrees;
    VEC(EdgeSegment) segments;
    Vector3 (*ends)[2]; /* of each segment */
    VEC(Bounds3) nodes;
    size_t level_starts[MAX_LEVELS +
                        1]; /* in `nodes`, from the leaves up; the last level is the root */
    int levels;
} SegmentTree;

typedef struct {
    Job *job;
    const Values *ids; /* of the edges */
    const SegmentTree *tree;
    Vector3 from;
    double least; /* the best so far, */
    EdgeSegment best;
    double share; /* and how far along it */
} Nearest;

static void segment_tree_clear(void *object) {
    SegmentTree *tree = object;
    mem_free(tree->segments.items);
    mem_free(tree->ends);
    mem_free(tree->nodes.items);
}

static void segment_ends(const Shapes *shapes, const Graph *graph, EdgeSegment segment,
                         Position ends[2]) {
    Position spare[2];
    size_t count;
    const Position *vertices = shapes_line(shapes, graph, segment.edge, spare, &count);
    ends[0] = vertices[segment.vertex];
    ends[1] = vertices[segment.vertex + (count > 1)];
}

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

static void segments_sort(Job *job, SegmentTree *tree, const Shapes *shapes, const Graph *graph) {
    size_t count = tree->segments.count;
    Keyed *keyed = mem_alloc(job, count, 2 * sizeof *keyed);
    if (!keyed) return;
    Position low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY}, ends[2];
    VEC_EACH (segment, &tree->segments) {
        segment_ends(shapes, graph, *segment, ends);
        low = (Position){min_double(low.x, ends[0].x), min_double(low.y, ends[0].y)};
        high = (Position){max_double(high.x, ends[0].x), max_double(high.y, ends[0].y)};
    }
    double scale = 0x3ffffff / max_double(max_double(high.x - low.x, high.y - low.y), 1e-200);
    for (uint32_t i = 0; i < count; i++) {
        segment_ends(shapes, graph, tree->segments.items[i], ends);
        uint64_t key = bits_spread((uint64_t)((ends[0].x - low.x) * scale)) |
                       bits_spread((uint64_t)((ends[0].y - low.y) * scale)) << 1;
        keyed[i] = (Keyed){(double)key, i};
    }
    keyed_sort(keyed, count, keyed + count);
    EdgeSegment *unsorted = memcpy(keyed + count, tree->segments.items, count * sizeof *unsorted);
    for (size_t i = 0; i < count; i++)
        tree->segments.items[i] = unsorted[keyed[i].item];
    mem_free(keyed);
}

static Bounds3 segment_bounds(const SegmentTree *tree, size_t index) {
    Vector3 a = tree->ends[index][0], b = tree->ends[index][1];
    /* An arc bulges from its chord by at most a quarter of the chord's square. */
    double bulge = tree->degrees ? vector_gap(a, b) / 4 + 1e-15 : 0;
    Bounds3 bounds;
    for (int i = 0; i < 3; i++) {
        bounds.low.along[i] = min_double(a.along[i], b.along[i]) - bulge;
        bounds.high.along[i] = max_double(a.along[i], b.along[i]) + bulge;
    }
    return bounds;
}

/* Makes a child's bounds a part of those of the last node, or of a new one. */
static void segment_tree_cover(Job *job, SegmentTree *tree, size_t child, Bounds3 bounds) {
    if (child % FAN_OUT == 0 && !VEC_PUSH(job, &tree->nodes, bounds)) return;
    Bounds3 *node = &tree->nodes.items[tree->nodes.count - 1];
    for (int i = 0; i < 3; i++) {
        node->low.along[i] = min_double(node->low.along[i], bounds.low.along[i]);
        node->high.along[i] = max_double(node->high.along[i], bounds.high.along[i]);
    }
}

/* How many items a level has. Level -1 is the segments. */
static size_t segment_tree_width(const SegmentTree *tree, int level) {
    return level < 0 ? tree->segments.count
                     : tree->level_starts[level + 1] - tree->level_starts[level];
}

static SegmentTree *segment_tree_new(Job *job, const Shapes *shapes, const Graph *graph,
                                     bool degrees) {
    SegmentTree *tree = shared_new(job, sizeof *tree, segment_tree_clear);
    if (!tree) return NULL;
    tree->degrees = degrees;
    Position ends[2];
    for (uint32_t edge = 0; edge < graph->edges.count && job_ok(job) && job_work(job, 1); edge++) {
        const GraphEdge *own = &graph->edges.items[edge];
        size_t count = 0;
        if (own->costs[0] < INFINITY || own->costs[1] < INFINITY)
            shapes_line(shapes, graph, edge, ends, &count);
        for (uint32_t vertex = 0; vertex + (count > 1) < count && job_ok(job); vertex++)
            (void)VEC_PUSH(job, &tree->segments, (EdgeSegment){edge, vertex});
    }
    if (tree->segments.count > 0 && job_ok(job)) segments_sort(job, tree, shapes, graph);
    tree->ends = job_ok(job) ? mem_alloc(job, tree->segments.count, sizeof *tree->ends) : NULL;
    for (size_t i = 0; tree->ends && i < tree->segments.count && job_work(job, 1); i++) {
        segment_ends(shapes, graph, tree->segments.items[i], ends);
        for (int end = 0; end < 2; end++)
            tree->ends[i][end] = position_vector(ends[end], degrees);
    }
    for (size_t width = tree->segments.count; width > (tree->levels > 0) && job_ok(job);) {
        for (size_t i = 0; i < width && job_ok(job) && job_work(job, 1); i++) {
            segment_tree_cover(job, tree, i,
                               tree->levels == 0
                                   ? segment_bounds(tree, i)
                                   : tree->nodes.items[tree->level_starts[tree->levels - 1] + i]);
        }
        tree->level_starts[++tree->levels] = tree->nodes.count;
        width = segment_tree_width(tree, tree->levels - 1);
    }
    return shared_finish(job, tree);
}

static void nearest_try(Nearest *nearest, size_t index) {
    bool degrees = nearest->tree->degrees;
    EdgeSegment segment = nearest->tree->segments.items[index];
    Vector3 a = nearest->tree->ends[index][0], b = nearest->tree->ends[index][1];
    double chord = vector_gap(a, b), along = 0;
    for (int i = 0; i < 3; i++)
        along += (nearest->from.along[i] - a.along[i]) * (b.along[i] - a.along[i]);
    /* On the Earth, project towards its centre. Near the far side of it, an end is nearest anyway.
     */
    double facing =
        degrees ? 1 - (vector_gap(nearest->from, a) + vector_gap(nearest->from, b)) / 4 : 0;
    if (degrees)
        along = chord / 2 + (along - chord / 2) * (1 - chord / 4) / max_double(facing, 1e-9);
    double share = along <= 0 ? 0 : along >= chord ? 1 : along / chord;
    Vector3 at = share == 0 ? a : b;
    if (share > 0 && share < 1) {
        for (int i = 0; i < 3; i++)
            at.along[i] = a.along[i] + share * (b.along[i] - a.along[i]);
        double radius = degrees ? max_double(sqrt(vector_gap(at, (Vector3){{0}})), 1e-9) : 1;
        for (int i = 0; i < 3; i++)
            at.along[i] /= radius;
    }
    double gap = vector_gap(at, nearest->from);
    if (gap > nearest->least) return;
    if (gap == nearest->least) {
        int order = values_compare(nearest->ids, segment.edge, nearest->best.edge);
        if (order > 0 || (order == 0 && segment.vertex > nearest->best.vertex)) return;
    }
    nearest->least = gap;
    nearest->best = segment;
    /* The same share of a long arc lies elsewhere than that of its chord. */
    bool is_long = degrees && chord > 1e-8 && share > 0 && share < 1;
    nearest->share = is_long ? asin(min_double(sqrt(vector_gap(a, at)) / 2, 1)) /
                                   asin(min_double(sqrt(chord) / 2, 1))
                             : share;
}

/* Goes into a node's children, nearest first, while they could hold something as near as the best.
 */
static void nearest_visit(Nearest *nearest, int level, size_t node) {
    const SegmentTree *tree = nearest->tree;
    size_t first = node * FAN_OUT, count = segment_tree_width(tree, level - 1) - first;
    if (count > FAN_OUT) count = FAN_OUT;
    double gaps[FAN_OUT] = {0};
    for (size_t i = 0; i < count; i++) {
        if (level == 0) nearest_try(nearest, first + i);
        for (int axis = 0; level > 0 && axis < 3; axis++) {
            const Bounds3 *bounds = &tree->nodes.items[tree->level_starts[level - 1] + first + i];
            double at = nearest->from.along[axis];
            double gap = max_double(
                max_double(bounds->low.along[axis] - at, at - bounds->high.along[axis]), 0);
            gaps[i] += gap * gap;
        }
    }
    while (level > 0 && job_ok(nearest->job) && job_work(nearest->job, 1)) {
        size_t next = 0;
        for (size_t i = 1; i < count; i++)
            next = gaps[i] < gaps[next] ? i : next;
        if (gaps[next] > nearest->least || gaps[next] == INFINITY) return;
        gaps[next] = INFINITY;
        nearest_visit(nearest, level - 1, first + next);
    }
}

bool shapes_snap(Job *job, Shapes *shapes, const Map *map, Position position, bool degrees,
                 Snap *snap) {
    const Graph *graph = &map->indexed->world.graph;
    SegmentTree *tree = shared_hold(shapes->tree);
    if (!tree || tree->degrees != degrees) {
        shared_drop(tree);
        tree = segment_tree_new(job, shapes, graph, degrees);
        shared_drop(shapes->tree);
        shapes->tree = shared_hold(tree);
    }
    Nearest nearest = {job, &map->codec->edges, tree, position_vector(position, degrees),
                       .least = INFINITY};
    if (tree && tree->levels > 0) nearest_visit(&nearest, tree->levels - 1, 0);
    shared_drop(tree);
    if (!job_ok(job) || nearest.least == INFINITY) return false;

    Position spare[2], ends[2];
    size_t count;
    const Position *vertices = shapes_line(shapes, graph, nearest.best.edge, spare, &count);
    segment_ends(shapes, graph, nearest.best, ends);
    double length = line_length(vertices, count, degrees);
    double before = line_length(vertices, nearest.best.vertex + 1, degrees) +
                    nearest.share * position_distance(ends[0], ends[1], degrees);
    Position at = position_between(ends[0], ends[1], nearest.share, degrees);
    *snap = (Snap){nearest.best.edge, length > 0 ? min_double(before / length, 1) : 0,
                   position_distance(position, at, degrees), at};
    return true;
}
