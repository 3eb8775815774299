/* Shapes are filled a row at a time by the even-odd rule, as in Wylie and others, "Half-tone
 * perspective drawings by computer", 1967. A centre on a shape's top or left edge is inside, and
 * one on its bottom or right edge is not, so shapes that abut share no cell.
 *
 * All of it happens in tiling space. */
#include "tilemap/cover.h"

#include "tilemap/lexer.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

/* Bounds the work on outlines: a step is a vertex, or an edge crossing one row or one cell. */
enum { MAX_STEPS = 1 << 23 };

/* The columns from `first` up to `end`. A crossing of an edge has only a `first`. */
typedef struct {
    int64_t row, first, end;
} RowSpan;

typedef struct {
    Job *job;
    Scene *scene;
    /* Of the object that is being covered: */
    const Object *object;
    Tiling tiling;
    Affine to_map; /* of its own shape, or of one of its colliders */
    VEC(RowSpan) spans;
    double steps;
    int64_t cells; /* of the whole map */
} Cover;

/* Each shape is measured before it is traced, so that a huge one is refused in no memory. */
static bool cover_charge(Cover *cover, double steps, double area) {
    if (!scene_check_cells(cover->job, (int64_t)fmin(fabs(area), MAX_CELLS + 1))) return false;
    cover->steps += steps;
    if (cover->steps <= MAX_STEPS) return job_work(cover->job, (size_t)steps);
    return job_fail(cover->job,
                    "the objects' outlines pass through more than %d cells; check this one's size",
                    MAX_STEPS);
}

static Vec2 cover_place(Cover *cover, Vec2 own) {
    Vec2 point = affine_unapply(&cover->tiling.to_map, affine_apply(&cover->to_map, own));
    if (fabs(point.x) <= INT32_MAX && fabs(point.y) <= INT32_MAX) return point;
    job_record(cover->job, SQLITE_ERROR,
               "it reaches more than %d cells from the origin; check its size and position",
               INT32_MAX);
    return (Vec2){0};
}

/* The first row, and the first column of a row, whose centre is not before the point. */
static int64_t cover_row_from(double y) {
    return (int64_t)ceil(y - 0.5);
}

static int64_t cover_column_from(const Cover *cover, int64_t row, double x) {
    return (int64_t)ceil(x - 0.5 - tiling_row_shift(&cover->tiling, row));
}

static double line_x(Vec2 from, Vec2 to, double y) {
    return from.x + (y - from.y) * (to.x - from.x) / (to.y - from.y);
}

static int span_compare(const void *left, const void *right) {
    const RowSpan *a = left, *b = right;
    if (a->row != b->row) return a->row < b->row ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static void cover_sort(Cover *cover, size_t first) {
    if (cover->spans.count > first + 1)
        qsort(cover->spans.items + first, cover->spans.count - first, sizeof(RowSpan),
              span_compare);
}

/* Adds a crossing for each row whose centre line the edge passes. */
static void cover_edge(Cover *cover, Vec2 from, Vec2 to) {
    assert(from.y <= to.y);
    for (int64_t row = cover_row_from(from.y), end = cover_row_from(to.y); row < end; row++) {
        RowSpan crossing = {
            row, .first = cover_column_from(cover, row, line_x(from, to, (double)row + 0.5))};
        if (!VEC_PUSH(cover->job, &cover->spans, crossing)) return;
    }
}

static void cover_polygon(Cover *cover, const Vec2 *points, size_t count) {
    size_t first = cover->spans.count;
    double steps = 0, area = 0;
    for (size_t i = 0; i < count; i++) {
        Vec2 a = cover_place(cover, points[i]), b = cover_place(cover, points[(i + 1) % count]);
        steps += 1 + fabs(b.y - a.y);
        area += (a.x + b.x) / 2 * (b.y - a.y);
    }
    if (!cover_charge(cover, steps, area)) return;
    for (size_t i = 0; i < count && job_ok(cover->job); i++) {
        Vec2 a = cover_place(cover, points[i]), b = cover_place(cover, points[(i + 1) % count]);
        cover_edge(cover, a.y < b.y ? a : b, a.y < b.y ? b : a);
    }
    cover_sort(cover, first);
    RowSpan *spans = cover->spans.items;
    size_t end = cover->spans.count;
    cover->spans.count = first;
    for (size_t i = first; i + 1 < end; i += 2)
        spans[cover->spans.count++] = (RowSpan){spans[i].row, spans[i].first, spans[i + 1].first};
}

static void cover_box(Cover *cover, Vec2 least, Vec2 most) {
    const Vec2 corners[] = {least, {most.x, least.y}, most, {least.x, most.y}};
    cover_polygon(cover, corners, COUNT_OF(corners));
}

static void cover_ellipse(Cover *cover, Vec2 own_centre, Vec2 radii) {
    Vec2 centre = cover_place(cover, own_centre);
    Vec2 a = cover_place(cover, (Vec2){own_centre.x + radii.x, own_centre.y});
    Vec2 b = cover_place(cover, (Vec2){own_centre.x, own_centre.y + radii.y});
    Affine axes = {centre, {a.x - centre.x, a.y - centre.y}, {b.x - centre.x, b.y - centre.y}};
    double reach = hypot(axes.across.y, axes.down.y);
    double lean = axes.across.x * axes.across.y + axes.down.x * axes.down.y;
    int64_t row = cover_row_from(centre.y - reach), end = cover_row_from(centre.y + reach);
    if (!cover_charge(cover, 2 * (double)(end - row), PI * affine_determinant(&axes))) return;
    for (; row < end; row++) {
        double sine = ((double)row + 0.5 - centre.y) / reach;
        double middle = centre.x + sine * lean / reach;
        double half = fabs(affine_determinant(&axes)) / reach * sqrt(fmax(0, 1 - sine * sine));
        RowSpan span = {row, cover_column_from(cover, row, middle - half),
                        cover_column_from(cover, row, middle + half)};
        if (!VEC_PUSH(cover->job, &cover->spans, span)) return;
    }
}

static void cover_capsule(Cover *cover, Vec2 least, Vec2 most) {
    bool wide = most.x - least.x > most.y - least.y;
    double radius = (wide ? most.y - least.y : most.x - least.x) / 2;
    Vec2 inset = {wide ? radius : 0, wide ? 0 : radius};
    cover_box(cover, (Vec2){least.x + inset.x, least.y + inset.y},
              (Vec2){most.x - inset.x, most.y - inset.y});
    cover_ellipse(cover, (Vec2){least.x + radius, least.y + radius}, (Vec2){radius, radius});
    cover_ellipse(cover, (Vec2){most.x - radius, most.y - radius}, (Vec2){radius, radius});
}

/* In each row, tests every cell near the part of the line that lies in that row. */
static void cover_line(Cover *cover, Vec2 from, Vec2 to) {
    assert(from.y <= to.y);
    const Tiling *tiling = &cover->tiling;
    int64_t last_row = (int64_t)floor(to.y + tiling->tip);
    for (int64_t row = (int64_t)floor(from.y - tiling->tip); row <= last_row; row++) {
        double top = (double)row - tiling->tip, bottom = (double)row + 1 + tiling->tip;
        double a = top > from.y && top <= to.y ? line_x(from, to, top) : from.x;
        double b = bottom < to.y && bottom >= from.y ? line_x(from, to, bottom) : to.x;
        int64_t last = (int64_t)floor(fmax(a, b));
        for (int64_t column = (int64_t)floor(fmin(a, b) - 0.5); column <= last; column++) {
            if (tiling_crosses(tiling, (Cell){column, row}, from, to) &&
                !VEC_PUSH(cover->job, &cover->spans, (RowSpan){row, column, column + 1}))
                return;
        }
    }
}

static void cover_polyline(Cover *cover, const Vec2 *points, size_t count) {
    double steps = 0;
    for (size_t i = 1; i < count; i++) {
        Vec2 a = cover_place(cover, points[i - 1]), b = cover_place(cover, points[i]);
        steps += 1 + fabs(b.x - a.x) + fabs(b.y - a.y);
    }
    if (!cover_charge(cover, steps, 0)) return;
    for (size_t i = 1; i < count && job_ok(cover->job); i++) {
        Vec2 a = cover_place(cover, points[i - 1]), b = cover_place(cover, points[i]);
        cover_line(cover, a.y < b.y ? a : b, a.y < b.y ? b : a);
    }
}

/* The box around a shape, in its own plane. */
static void cover_bounds(const Object *object, Vec2 *least, Vec2 *most) {
    *least = object->least;
    *most = object->most;
    if (object->point_count > 0 || object->shape == SHAPE_POINT) return;
    /* These take NaN for 0. */
    *least = (Vec2){fmin(0, object->size.x), fmin(0, object->size.y)};
    *most = (Vec2){fmax(0, object->size.x), fmax(0, object->size.y)};
}

/* The column and row that hold the middle of a shape. */
static Cell cover_middle(Cover *cover, const Object *object) {
    Vec2 least, most;
    cover_bounds(object, &least, &most);
    return tiling_cell_at(
        &cover->tiling, cover_place(cover, (Vec2){(least.x + most.x) / 2, (least.y + most.y) / 2}));
}

/* A shape that covers no centre takes the cell of its middle. */
static void cover_shape(Cover *cover, const Object *object) {
    size_t first = cover->spans.count;
    Vec2 least, most;
    cover_bounds(object, &least, &most);
    const Vec2 *points =
        object->point_count ? cover->scene->points.items + object->first_point : NULL;
    Vec2 radii = {(most.x - least.x) / 2, (most.y - least.y) / 2};
    if (object->shape == SHAPE_POLYGON) {
        cover_polygon(cover, points, object->point_count);
    } else if (object->shape == SHAPE_POLYLINE) {
        cover_polyline(cover, points, object->point_count);
    } else if (object->shape == SHAPE_ELLIPSE) {
        cover_ellipse(cover, (Vec2){least.x + radii.x, least.y + radii.y}, radii);
    } else if (object->shape == SHAPE_CAPSULE) {
        cover_capsule(cover, least, most);
    } else if (object->shape != SHAPE_POINT) {
        cover_box(cover, least, most);
    }
    for (size_t i = first; i < cover->spans.count; i++) {
        if (cover->spans.items[i].first < cover->spans.items[i].end) return;
    }
    Cell middle = cover_middle(cover, object);
    (void)VEC_PUSH(cover->job, &cover->spans, (RowSpan){middle.y, middle.x, middle.x + 1});
}

static bool cover_add_block(Cover *cover, RowSpan span, int64_t rows) {
    Cell corner = tiling_transpose(&cover->tiling, (Cell){span.first, span.row});
    Cell size = tiling_transpose(&cover->tiling, (Cell){span.end - span.first, rows});
    Block block = {{corner.x, corner.y, size.x, size.y},
                   cover->object->layer,
                   .object = (uint32_t)(cover->object - cover->scene->objects.items)};
    cover->cells += size.x * size.y;
    return scene_check_cells(cover->job, cover->cells) &&
           scene_push_block(cover->job, cover->scene, block);
}

/* Sorts the spans, drops the empty ones, and joins those that meet. */
static void cover_tidy(Cover *cover) {
    cover_sort(cover, 0);
    RowSpan *spans = cover->spans.items;
    size_t kept = 0;
    for (size_t i = 0; i < cover->spans.count; i++) {
        if (spans[i].first >= spans[i].end) continue;
        if (kept == 0 || spans[kept - 1].row != spans[i].row ||
            spans[kept - 1].end < spans[i].first)
            spans[kept++] = spans[i];
        else if (spans[kept - 1].end < spans[i].end)
            spans[kept - 1].end = spans[i].end;
    }
    cover->spans.count = kept;
}

static void cover_add_blocks(Cover *cover) {
    cover_tidy(cover);
    const RowSpan *spans = cover->spans.items;
    size_t count = cover->spans.count;

    for (size_t i = 0, rows; i < count && job_ok(cover->job); i += rows) {
        for (rows = 1; i + rows < count; rows++) {
            RowSpan below = spans[i + rows];
            if (below.row != spans[i].row + (int64_t)rows || below.first != spans[i].first ||
                below.end != spans[i].end)
                break;
        }
        cover_add_block(cover, spans[i], (int64_t)rows);
    }
    cover->spans.count = 0;
}

static void cover_object(Cover *cover, Object *object, bool blocks) {
    cover->object = object;
    cover->tiling = scene_tiling(cover->scene, &cover->scene->layers.items[object->layer]);
    cover->to_map = object->to_map;
    object->middle = tiling_transpose(&cover->tiling, cover_middle(cover, object));
    if (!blocks) return;
    if (!object->collides) cover_shape(cover, object);
    for (size_t i = 0;
         i < object->colliders.count && job_ok(cover->job) && cover_charge(cover, 1, 0); i++) {
        const Object *collider = &cover->scene->colliders.items[object->colliders.first + i];
        cover->to_map = affine_then(&collider->to_map, &object->tile_to_map);
        cover_shape(cover, collider);
    }
    if (job_ok(cover->job)) cover_add_blocks(cover);
}

bool cover_objects(Job *job, Scene *scene, bool blocks) {
    Cover cover = {job, scene, .cells = (int64_t)scene->cells.count};
    for (size_t i = 0; i < scene->objects.count && job_ok(job) && job_work(job, 1); i++) {
        cover_object(&cover, &scene->objects.items[i], blocks);
        blame_object(job, scene, &scene->objects.items[i]);
    }
    mem_free(cover.spans.items);
    return job_ok(job);
}

bool blame_object(Job *job, const Scene *scene, const Object *object) {
    if (job_ok(job)) return true;
    const Layer *layer = &scene->layers.items[object->layer];
    if (layer->level)
        blame(job, "entity %Q",
              scene_string(scene, object->iid ? object->iid : object->class_name));
    else
        blame(job, "object %lld", (long long)object->id);
    blame(job, "layer %Q", scene_string(scene, layer->name));
    return layer->level && blame(job, "level %Q", scene_string(scene, layer->level));
}
