/* From objects to the cells that they cover.
 *
 * Shapes are filled a row at a time by the even-odd rule, as in Wylie and others, "Half-tone
 * perspective drawings by computer", 1967. A centre on a shape's top or left edge is inside, and
 * one on its bottom or right edge is not, so shapes that abut share no cell.
 *
 * All of it happens in tiling space, which tiling.h defines. */
#include "tilemap/scene.h"

/* Bounds the work on outlines: a step is a vertex, or an edge crossing one row or one cell. */
enum { MAX_STEPS = 1 << 23 };

typedef struct {
    Job *job;
    Scene *scene;
    double steps;
    uint64_t cells; /* of the whole map */
    /* Of the object that is being covered: */
    Tiling tiling;
    Affine to_map; /* of its own shape, or of one of its colliders */
    VEC(Run) runs;
} Cover;

/* Counts a shape against the limits before it is traced, so that a huge one takes no memory. */
static bool cover_charge(Cover *cover, double steps, double area) {
    if (!scene_check_cells(cover->job, (uint64_t)fmin(fabs(area), MAX_CELLS + 1))) return false;
    cover->steps += steps;
    if (cover->steps <= MAX_STEPS) return job_work(cover->job, (size_t)steps);
    return job_fail(cover->job,
                    "the objects' outlines pass through more than %d cells; check this one's size",
                    MAX_STEPS);
}

/* From the plane of the current shape into tiling space. */
static Vec2 cover_place(Cover *cover, Vec2 own) {
    Vec2 point = affine_unapply(&cover->tiling.to_map, affine_apply(&cover->to_map, own));
    if (fabs(point.x) <= INT32_MAX && fabs(point.y) <= INT32_MAX) return point;
    job_fail(cover->job,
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

static bool cover_add_run(Cover *cover, int64_t row, int64_t first, int64_t end) {
    return VEC_PUSH(cover->job, &cover->runs, (Run){row, first, end});
}

/* Adds a crossing, which is a run with no `end`, for each row whose centre line the edge passes. */
static void cover_edge(Cover *cover, Vec2 from, Vec2 to) {
    assert(from.y <= to.y);
    for (int64_t row = cover_row_from(from.y), end = cover_row_from(to.y); row < end; row++) {
        double x = line_x(from, to, (double)row + 0.5);
        if (!cover_add_run(cover, row, cover_column_from(cover, row, x), 0)) return;
    }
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
                !cover_add_run(cover, row, column, column + 1))
                return;
        }
    }
}

/* Gives a polygon's crossings if it is `closed`, and otherwise the cells of a polyline. */
static void cover_path(Cover *cover, const Vec2 *points, size_t count, bool closed) {
    double steps = 0, area = 0;
    for (size_t i = 1; i < count + closed; i++) {
        Vec2 a = cover_place(cover, points[i - 1]), b = cover_place(cover, points[i % count]);
        steps += 1 + (closed ? 0 : fabs(b.x - a.x)) + fabs(b.y - a.y);
        if (closed) area += (a.x + b.x) / 2 * (b.y - a.y);
    }
    if (!cover_charge(cover, steps, area)) return;
    for (size_t i = 1; i < count + closed && job_ok(cover->job); i++) {
        Vec2 a = cover_place(cover, points[i - 1]), b = cover_place(cover, points[i % count]);
        (closed ? cover_edge : cover_line)(cover, a.y < b.y ? a : b, a.y < b.y ? b : a);
    }
}

/* Sorts the crossings, and pairs them off into runs. */
static void cover_polygon(Cover *cover, const Vec2 *points, size_t count) {
    size_t first = cover->runs.count;
    cover_path(cover, points, count, true);
    Run *runs = cover->runs.items;
    size_t end = cover->runs.count;
    if (end > first) qsort(runs + first, end - first, sizeof *runs, run_compare);
    cover->runs.count = first;
    for (size_t i = first; i + 1 < end; i += 2)
        runs[cover->runs.count++] = (Run){runs[i].y, runs[i].first, runs[i + 1].first};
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
        int64_t first = cover_column_from(cover, row, middle - half);
        if (!cover_add_run(cover, row, first, cover_column_from(cover, row, middle + half))) return;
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

/* The object's shape, with the box around it in its own plane. */
static Shape cover_boxed(const Object *object) {
    Shape shape = object->shape;
    if (shape.points.count > 0 || shape.kind == SHAPE_POINT) return shape;
    /* fmin and fmax take an unknown size, which is NaN, for 0. */
    shape.least = (Vec2){fmin(0, object->size.x), fmin(0, object->size.y)};
    shape.most = (Vec2){fmax(0, object->size.x), fmax(0, object->size.y)};
    return shape;
}

/* The column and row that hold the middle of a shape. */
static Cell cover_middle(Cover *cover, Shape shape) {
    Vec2 middle = {(shape.least.x + shape.most.x) / 2, (shape.least.y + shape.most.y) / 2};
    return tiling_cell_at(&cover->tiling, cover_place(cover, middle));
}

/* A shape that covers no centre takes the cell of its middle. */
static void cover_shape(Cover *cover, Shape shape) {
    size_t first = cover->runs.count;
    Vec2 least = shape.least, most = shape.most;
    const Vec2 *points =
        shape.points.count ? cover->scene->points.items + shape.points.first : NULL;
    Vec2 radii = {(most.x - least.x) / 2, (most.y - least.y) / 2};
    if (shape.kind == SHAPE_POLYGON)
        cover_polygon(cover, points, shape.points.count);
    else if (shape.kind == SHAPE_POLYLINE)
        cover_path(cover, points, shape.points.count, false);
    else if (shape.kind == SHAPE_ELLIPSE)
        cover_ellipse(cover, (Vec2){least.x + radii.x, least.y + radii.y}, radii);
    else if (shape.kind == SHAPE_CAPSULE)
        cover_capsule(cover, least, most);
    else if (shape.kind != SHAPE_POINT)
        cover_box(cover, least, most);
    for (size_t i = first; i < cover->runs.count; i++) {
        if (cover->runs.items[i].first < cover->runs.items[i].end) return;
    }
    Cell middle = cover_middle(cover, shape);
    cover_add_run(cover, middle.y, middle.x, middle.x + 1);
}

/* Turns the runs into blocks of the object. Equal runs in adjacent rows make one block. */
static void cover_add_blocks(Cover *cover, const Object *object) {
    const Run *runs = cover->runs.items;
    size_t count = runs ? runs_join(cover->runs.items, cover->runs.count) : 0;
    for (size_t i = 0, rows; i < count && job_ok(cover->job); i += rows) {
        Run top = runs[i];
        for (rows = 1; i + rows < count; rows++) {
            Run run = runs[i + rows];
            if (run.y != top.y + (int64_t)rows || run.first != top.first || run.end != top.end)
                break;
        }
        Cell corner = tiling_transpose(&cover->tiling, (Cell){top.first, top.y});
        Cell size = tiling_transpose(&cover->tiling, (Cell){top.end - top.first, (int64_t)rows});
        Block block = {{corner.x, corner.y, size.x, size.y},
                       object->layer,
                       .object = (uint32_t)(object - cover->scene->objects.items)};
        cover->cells += area_cells(block.area);
        if (scene_check_cells(cover->job, cover->cells))
            scene_push_block(cover->job, cover->scene, block);
    }
    cover->runs.count = 0;
}

static void cover_object(Cover *cover, Object *object) {
    const Scene *scene = cover->scene;
    Shape shape = cover_boxed(object);
    cover->tiling = scene_tiling(scene, &scene->layers.items[object->layer]);
    cover->to_map = object->to_map;
    object->middle = tiling_transpose(&cover->tiling, cover_middle(cover, shape));
    if (!scene->request.covers) return;
    if (!scene->request.collision || shape.kind != SHAPE_TILE) cover_shape(cover, shape);
    for (size_t i = 0; i < object->colliders.count && cover_charge(cover, 1, 0); i++) {
        const Object *collider = &scene->colliders.items[object->colliders.first + i];
        cover->to_map = affine_then(&collider->to_map, &object->tile_to_map);
        cover_shape(cover, cover_boxed(collider));
    }
    if (job_ok(cover->job)) cover_add_blocks(cover, object);
}

bool cover_objects(Job *job, Scene *scene) {
    Cover cover = {job, scene, .cells = scene->cells.count};
    for (size_t i = 0; i < scene->objects.count && job_ok(job) && job_work(job, 1); i++) {
        cover_object(&cover, &scene->objects.items[i]);
        blame_object(job, scene, &scene->objects.items[i]);
    }
    mem_free(cover.runs.items);
    return job_ok(job);
}
