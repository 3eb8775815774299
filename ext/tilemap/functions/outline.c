/* tilemap_outline: an aggregate that gathers cells and draws a GeoJSON MultiPolygon around them.
 *
 * A polygon is a set of cells that are joined by their sides. They are found by uniting runs, as in
 * He, Chao and Suzuki, "A Run-Based Two-Scan Labeling Algorithm", 2008.
 *
 * Each run has two vertical edges: number 2i goes up its left end, and 2i + 1 down its right. Along
 * the line between two rows, the ends of those edges pair off from left to right, and that links
 * them into rings. */
#include "base/union_find.h"
#include "tilemap/functions/functions.h"

enum { WIDEST_OUTLINE = 1 << 30, TRACED = INT32_MAX };

/* Runs, or edges, from `first` up to `end`. */
typedef struct {
    uint32_t first, end;
} Range;

/* An outer ring runs anticlockwise if y grows upwards, and a hole runs the other way. */
typedef struct {
    uint32_t polygon;
    uint32_t first, count; /* of Outline.corners. The first is not repeated at the end */
} Ring;

typedef struct {
    AggregateRun run;
    Bounds bounds;
    Frame frame;
    VEC(Run) runs;
    uint32_t *parents; /* of each run, in a union-find; a polygon's root is its first run */
    uint32_t *next;    /* of each edge, or TRACED */
    VEC(Ring) rings;
    VEC(Vec2) corners; /* in cells */
} Outline;

/* Unites the runs of two adjacent rows that share a side. */
static void outline_unite(const Outline *outline, Range above, Range below) {
    while (above.first < above.end && below.first < below.end) {
        const Run *a = &outline->runs.items[above.first], *b = &outline->runs.items[below.first];
        if (a->first < b->end && b->first < a->end)
            set_join(outline->parents, above.first, below.first);
        Range *behind = a->end < b->end ? &above : &below;
        behind->first++;
    }
}

static int64_t outline_x(const Outline *outline, uint32_t edge) {
    return edge & 1 ? outline->runs.items[edge / 2].end : outline->runs.items[edge / 2].first;
}

/* Where two cells meet at a corner alone, a ring keeps to its own cell if they are of two polygons.
 * Within one polygon it crosses over, or it would come back to touch itself, which is not valid. */
static bool outline_above_first(const Outline *outline, uint32_t above, uint32_t below) {
    int64_t a = outline_x(outline, above), b = outline_x(outline, below);
    if (a != b) return a < b;
    bool one_polygon =
        set_root(outline->parents, above / 2) == set_root(outline->parents, below / 2);
    return (above & 1) != one_polygon;
}

/* Sets `next` for the edges that arrive at the line between two rows. */
static void outline_link(const Outline *outline, Range above, Range below) {
    Range upper = {2 * above.first, 2 * above.end}, lower = {2 * below.first, 2 * below.end};
    while (upper.first < upper.end || lower.first < lower.end) {
        uint32_t ends[2] = {0}; /* the edge that leaves the line, and the one that arrives */
        for (int i = 0; i < 2; i++) {
            bool is_upper =
                lower.first == lower.end ||
                (upper.first < upper.end && outline_above_first(outline, upper.first, lower.first));
            uint32_t edge = is_upper ? upper.first++ : lower.first++;
            ends[(edge & 1) == is_upper] = edge;
        }
        outline->next[ends[1]] = ends[0];
    }
}

/* Visits each line between rows that has a run beside it. */
static bool outline_sweep(Job *job, const Outline *outline,
                          void (*visit)(const Outline *, Range above, Range below)) {
    Range above = {0}, none = {0};
    for (Range row = {0}; row.first < outline->runs.count; above = row, row.first = row.end) {
        int64_t y = outline->runs.items[row.first].y;
        while (row.end < outline->runs.count && outline->runs.items[row.end].y == y)
            row.end++;
        bool adjacent = row.first > 0 && outline->runs.items[above.first].y == y - 1;
        if (!adjacent) visit(outline, above, none);
        visit(outline, adjacent ? above : none, row);
        if (!job_work(job, row.end - row.first)) return false;
    }
    visit(outline, above, none);
    return true;
}

static bool outline_follow(Job *job, Outline *outline, uint32_t edge) {
    Ring ring = {set_root(outline->parents, edge / 2), .first = (uint32_t)outline->corners.count};
    for (uint32_t next; (next = outline->next[edge]) != TRACED; edge = next) {
        outline->next[edge] = TRACED;
        const Run *run = &outline->runs.items[edge / 2];
        double y = (double)(run->y + (edge & 1));
        Vec2 from = {(double)outline_x(outline, edge), y},
             to = {(double)outline_x(outline, next), y};
        if (from.x != to.x &&
            (!VEC_PUSH(job, &outline->corners, from) || !VEC_PUSH(job, &outline->corners, to)))
            return false;
        if (!job_work(job, 1)) return false;
    }
    ring.count = (uint32_t)outline->corners.count - ring.first;
    return VEC_PUSH(job, &outline->rings, ring);
}

static int ring_compare(const void *left, const void *right) {
    const Ring *a = left, *b = right;
    return a->polygon != b->polygon ? COMPARE(a->polygon, b->polygon) : COMPARE(a->first, b->first);
}

/* Finds the rings. Those of a polygon follow each other, the outer one first. */
static bool outline_trace(Job *job, Outline *outline) {
    uint32_t count = (uint32_t)runs_join(outline->runs.items, outline->runs.count);
    outline->runs.count = count;
    outline->parents = mem_alloc(job, count, sizeof(uint32_t));
    outline->next = mem_alloc(job, count, 2 * sizeof(uint32_t));
    if (!job_ok(job)) return false;
    for (uint32_t i = 0; i < count; i++)
        outline->parents[i] = i;
    if (!outline_sweep(job, outline, outline_unite) || !outline_sweep(job, outline, outline_link))
        return false;
    /* A polygon's first edge is on its outer ring, so that one is traced before its holes. */
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        if (outline->next[edge] != TRACED && !outline_follow(job, outline, edge)) return false;
    }
    VEC_SORT(&outline->rings, ring_compare);
    return true;
}

static void outline_begin(Job *job, void *state, sqlite3_value **settings) {
    AUTO_FREE Json *options = load_options(job, value_stored(job, settings[0]));
    frame_read(job, &((Outline *)state)->frame, options);
}

static void outline_add(Job *job, void *state, const int64_t at[MAX_COORDINATES], Value *value) {
    (void)value;
    Outline *outline = state;
    Cell cell = {at[0], at[1]};
    bounds_widen(&outline->bounds, cell);
    assert(outline->runs.items || outline->runs.capacity == 0);
    Run *last = outline->runs.count ? &VEC_LAST(&outline->runs) : NULL;
    if (max_double(fabs((double)cell.x), fabs((double)cell.y)) > 1e15 ||
        max_double(outline->bounds.size.x, outline->bounds.size.y) > WIDEST_OUTLINE) {
        job_fail(job,
                 "(x=%lld, y=%lld) is beyond 1e15, or over %d cells from another row; "
                 "pass x and y in cells",
                 (long long)cell.x, (long long)cell.y, WIDEST_OUTLINE);
    } else if (last && last->y == cell.y && last->end == cell.x) {
        last->end++;
    } else {
        (void)VEC_PUSH(job, &outline->runs, (Run){cell.y, cell.x, cell.x + 1});
    }
}

static void outline_finish(Job *job, void *state, sqlite3_context *result) {
    Outline *outline = state;
    if (outline->runs.count == 0 || !outline_trace(job, outline)) return;
    const Affine *to_map = &outline->frame.to_map;
    /* RFC 7946 wants outer rings anticlockwise, so a frame that mirrors them has them backwards. */
    bool backwards = affine_determinant(to_map) < 0;
    sqlite3_str *out = sqlite3_str_new(job->host->db);
    emit(out, "{\"type\":\"MultiPolygon\",");
    crs_emit_geojson(job, out, &outline->frame.crs);
    emit(out, "\"coordinates\":[[[");
    VEC_EACH (ring, &outline->rings) {
        if (!job_ok(job) || !job_work(job, ring->count)) break;
        if (ring > outline->rings.items)
            emit(out, ring->polygon == ring[-1].polygon ? "],[" : "]],[[");
        const Vec2 *corners = outline->corners.items + ring->first;
        for (size_t i = 0; i <= ring->count; i++) {
            Vec2 point =
                affine_apply(to_map, corners[(backwards ? ring->count - i : i) % ring->count]);
            emit(out, i ? ",[%n,%n]" : "[%n,%n]", point.x, point.y);
        }
    }
    emit(out, "]]]}");
    json_give(result, out);
}

static void outline_clear(void *state) {
    Outline *outline = state;
    frame_free(&outline->frame);
    mem_free(outline->runs.items);
    mem_free(outline->parents);
    mem_free(outline->next);
    mem_free(outline->rings.items);
    mem_free(outline->corners.items);
}

const CellAggregate tilemap_outline_function = {
    .step = CELL_AGGREGATE("tilemap_outline", 2, GIVES_JSON),
    .axes = 2,
    .product = "an outline",
    .state_size = sizeof(Outline),
    .begin = outline_begin,
    .add = outline_add,
    .finish = outline_finish,
    .clear = outline_clear,
};
