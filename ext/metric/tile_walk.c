#include "metric/tile_walk.h"

void tile_walk_near(TileWalk *walk, const Metric *metric, Point point, int64_t steps) {
    walk->grid = &metric->world->grid;
    walk->left = metric_boxes_within(metric, box_of(point), steps, walk->parts);
    walk->begun = false;
}

static double tiles_along(int64_t low, int64_t high) {
    return coordinate_gap(low, high) / TILE_SIDE + 1;
}

/* Moves on within a part. False at its end. */
static bool tile_walk_advance(TileWalk *walk, const Box *box) {
    Point first = tile_corner(box->low);
    Point last = tile_corner(box->high);
    Point *at = &walk->corner;
    const Grid *grid = walk->grid;
    /* A grid may be read to its end in the middle of a walk. */
    if (!walk->begun || (!walk->by_number && !grid->read_tile)) {
        double tiles = tiles_along(first.x, last.x) * tiles_along(first.y, last.y) *
                       (coordinate_gap(first.z, last.z) + 1);
        walk->by_number = !grid->read_tile && tiles > 4 * (double)grid->tiles.count;
        walk->number = 0;
    }
    bool begun = walk->begun;
    walk->begun = true;
    if (walk->by_number) return ++walk->number < grid->tiles.count;
    if (!begun)
        *at = first;
    else if (at->x < last.x)
        at->x += TILE_SIDE;
    else if (at->y < last.y)
        *at = (Point){first.x, at->y + TILE_SIDE, at->z};
    else if (at->z < last.z)
        *at = (Point){first.x, first.y, at->z + 1};
    else
        return false;
    return true;
}

uint32_t tile_walk_next(Job *job, TileWalk *walk) {
    while (walk->left > 0 && job_ok(job) && job_work(job, 1)) {
        const Box *box = &walk->parts[walk->left - 1];
        if (!tile_walk_advance(walk, box)) {
            walk->left--;
            walk->begun = false;
        } else if (!walk->by_number) {
            Place place = grid_reach(job, walk->grid, walk->corner);
            if (place != NO_PLACE) return place / TILE_CELLS;
        } else if (!box_is_empty(
                       box_intersection(*box, tile_box(walk->grid->tiles.items[walk->number])))) {
            return walk->number;
        }
    }
    return 0;
}
