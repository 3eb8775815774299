#include "world/pitch.h"

/* Euclid's algorithm, on a divisor and the distance between two coordinates. */
static uint64_t pitch_refine(uint64_t divisor, int64_t a, int64_t b) {
    uint64_t gap = a < b ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
    while (divisor) {
        uint64_t rest = gap % divisor;
        gap = divisor;
        divisor = rest;
    }
    return gap;
}

Pitch grid_pitch(const Grid *grid) {
    Pitch pitch = {0, 0};
    Point first = {0};
    bool begun = false;
    for (size_t number = 1; number < grid->tiles.count; number++) {
        const Tile *tile = grid->tiles.items[number];
        MASK_EACH (cell, &tile->present) {
            Point point = tile_point(tile, cell);
            if (!begun) first = point;
            begun = true;
            pitch.x = pitch_refine(pitch.x, point.x, first.x);
            pitch.y = pitch_refine(pitch.y, point.y, first.y);
            if (pitch.x == 1 || pitch.y == 1) return pitch;
        }
    }
    return pitch;
}
