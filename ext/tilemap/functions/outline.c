/* tilemap_outline: an aggregate that gathers cells and draws a GeoJSON MultiPolygon around them. */
#include "tilemap/emit.h"
#include "tilemap/frame.h"
#include "tilemap/functions/functions.h"
#include "tilemap/rings.h"

#include <assert.h>
#include <math.h>

enum { WIDEST_OUTLINE = 1 << 30 };

typedef struct {
    Gather gather;

    Frame frame;
    VEC(Run) runs;
} Outline;

static bool outline_begin(Job *job, void *state, const Json *options) {
    return frame_read(job, &((Outline *)state)->frame, options);
}

static bool outline_add(Job *job, void *state, Cell cell, const Value *value) {
    (void)value;
    Outline *outline = state;
    int32_t at[2];
    if (fabs((double)cell.x) > 1e15 || fabs((double)cell.y) > 1e15 ||
        !gather_place(&outline->gather, cell, WIDEST_OUTLINE, at)) {
        return job_fail(job,
                        "(x=%lld, y=%lld) is beyond 1e15, or over %d cells from another row; "
                        "pass x and y in cells",
                        (long long)cell.x, (long long)cell.y, WIDEST_OUTLINE);
    }
    assert(outline->runs.items || outline->runs.capacity == 0);
    Run *last = outline->runs.count ? &outline->runs.items[outline->runs.count - 1] : NULL;
    if (!last || last->y != at[1] || last->end != at[0])
        return VEC_PUSH(job, &outline->runs, (Run){at[1], at[0], at[0] + 1});
    last->end++;
    return true;
}

/* RFC 7946 wants outer rings anticlockwise, so a frame that mirrors them has them backwards. */
static void outline_write_ring(sqlite3_str *out, const Outline *outline, const Corner *corners,
                               size_t count) {
    const Affine *to_map = &outline->frame.to_map;
    const int64_t *first = outline->gather.first;
    for (size_t i = 0; i <= count; i++) {
        Corner corner = corners[(affine_determinant(to_map) < 0 ? count - i : i) % count];
        sqlite3_str_appendall(out, i ? "," : "[");
        emit_point(out, affine_apply(to_map, (Vec2){(double)(first[0] + corner.x),
                                                    (double)(first[1] + corner.y)}));
    }
    sqlite3_str_appendall(out, "]");
}

static void outline_finish(Job *job, void *state, sqlite3_context *result) {
    Outline *outline = state;
    Rings rings = {0};
    rings_trace(job, outline->runs.items, outline->runs.count, &rings);
    sqlite3_str *out = sqlite3_str_new(job->host->db);
    sqlite3_str_appendall(out, "{\"type\":\"MultiPolygon\",");
    crs_emit_geojson(job, out, &outline->frame.crs);
    sqlite3_str_appendall(out, "\"coordinates\":[[");
    for (size_t i = 0; i < rings.rings.count && job_ok(job); i++) {
        const Ring *ring = &rings.rings.items[i];
        if (i > 0) sqlite3_str_appendall(out, ring->polygon == ring[-1].polygon ? "," : "],[");
        outline_write_ring(out, outline, rings.corners.items + ring->first, ring->count);
        job_work(job, ring->count);
    }
    sqlite3_str_appendall(out, "]]}");
    json_give(result, out);
    rings_free(&rings);
}

static void outline_clear(void *state) {
    Outline *outline = state;
    frame_free(&outline->frame);
    mem_free(outline->runs.items);
}

const Aggregate tilemap_outline_function = {
    .function = GATHER_FUNCTION("tilemap_outline", 2, GIVES_JSON),
    .product = "an outline",
    .state_size = sizeof(Outline),
    .begin = outline_begin,
    .add = outline_add,
    .finish = outline_finish,
    .clear = outline_clear,
};
