#include "store/grid/window.h"

Box window_cells(const ReadOptions *reading, PointCodec *codec) {
    Box box = reading->bounds;
    for (int axis = 0; reading->spacing && axis < KIND_PLANE; axis++) {
        LatticeAxis *along = &codec->lattice.axes[axis];
        const double *ends = reading->span[axis];
        if (!(reading->window_axes >> axis & 1) || along->period) continue;
        /* With no row to say where cells lie, they begin at the window's edge. */
        Value edge = value_of_key((Key){ends, sizeof *ends, SQLITE_FLOAT});
        if (edge.is_integer && along->spacing == floor(along->spacing)) edge.type = SQLITE_INTEGER;
        if (!along->met) lattice_fit(along, &edge, &(int64_t){0});
        lattice_range(along, ends, axis ? &box.low.y : &box.low.x,
                      axis ? &box.high.y : &box.high.x);
    }
    return box;
}

bool window_fill(Job *job, const ReadOptions *reading, PointCodec *codec, Grid *grid, Box box) {
    if (!reading->missing) return true;
    box = box_intersection(box, window_cells(reading, codec));
    if (box_is_empty(box)) return true;
    double tiles = box_tile_count(box);
    if (tiles * TILE_CELLS > MAX_PLACES || tiles * sizeof(Tile) > (double)job->memory->limit) {
        return job_fail(
            job,
            "the \"window\" has too many cells for \"missing\" to fill, within max_memory "
            "and %d cells; shrink it, or give the table an index on its coordinates and pass "
            "\"min_cost\", so that it is filled only where a search goes",
            MAX_PLACES);
    }
    return grid_fill(job, grid, box, fabs(reading->missing->value.real));
}
