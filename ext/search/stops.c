#include "search/stops.h"

/* Bytes around each map, for the loads that overlap its ends. */
enum { SLACK = 8 };

static size_t lines_corners(const Lines *lines, size_t line) {
    size_t corners = 0;
    for (size_t at = line * lines->pitch / 8; at < (line + 1) * lines->pitch / 8; at += 8) {
        uint64_t stops = bits_load(lines->open + at) & bits_load(lines->forward + at);
        corners += (size_t)__builtin_popcountll(stops);
    }
    return corners;
}

/* Works out the stops of a line that is not the border, from it and the two beside it. */
static void lines_derive(Stops *stops, const Lines *lines, size_t line) {
    size_t bytes = lines->pitch / 8;
    stops->corners -= lines_corners(lines, line);
    for (size_t at = line * bytes; at < (line + 1) * bytes; at += 8) {
        uint64_t forward = ~bits_load(lines->open + at);
        uint64_t backward = forward;
        const uint8_t *sides[] = {lines->open + at - bytes, lines->open + at + bytes};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            uint64_t open = bits_load(sides[i]);
            forward |= open & ~(open << 1 | sides[i][-1] >> 7);
            backward |= open & ~(open >> 1 | (uint64_t)sides[i][8] << 63);
        }
        bits_store(lines->forward + at, forward);
        bits_store(lines->backward + at, backward);
    }
    stops->corners += lines_corners(lines, line);
}

/* Mirrors a square of 8 by 8 bits in its diagonal, by swapping ever larger corners. */
static uint64_t bits_transpose(uint64_t square) {
    static const uint64_t corners[] = {0x00aa00aa00aa00aaU, 0x0000cccc0000ccccU, 0xf0f0f0f0U};
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        uint64_t swap = (square ^ square >> (7 << i)) & corners[i];
        square ^= swap | swap << (7 << i);
    }
    return square;
}

static void stops_read_square(Stops *stops, const Grid *grid, size_t left, size_t top) {
    size_t width = grid->stride - left < 8 ? grid->stride - left : 8;
    uint64_t square = 0;
    for (size_t y = top; y < top + 8 && y <= grid->height; y++) {
        unsigned row = 0;
        for (size_t x = 0; x < width; x++)
            row |= (unsigned)cost_is_open(grid_cost(grid, (Cell)(y * grid->stride + left + x)))
                   << x;
        stops->rows.open[(y * stops->rows.pitch + left) / 8] = (uint8_t)row;
        square |= (uint64_t)row << 8 * (y - top);
    }
    stops->open_cells += (size_t)__builtin_popcountll(square);
    square = bits_transpose(square);
    for (size_t x = 0; x < width; x++)
        stops->columns.open[((left + x) * stops->columns.pitch + top) / 8] =
            (uint8_t)(square >> 8 * x);
}

static size_t lines_pitch(size_t length) {
    return (length + 63) / 64 * 64;
}

static Lines lines_in(uint8_t *block, size_t size, size_t pitch) {
    return (Lines){block + SLACK, block + size + SLACK, block + 2 * size + SLACK, pitch};
}

Stops *stops_build(Job *job, const Grid *grid) {
    size_t across = grid->stride;
    size_t down = (size_t)grid->height + 2;
    size_t rows_size = down * lines_pitch(across) / 8 + (size_t)2 * SLACK;
    size_t columns_size = across * lines_pitch(down) / 8 + (size_t)2 * SLACK;
    size_t lines_size = 3 * (rows_size + columns_size);
    Stops *stops = mem_zeroed(job, 1, sizeof *stops + lines_size + down * lines_pitch(across));
    if (!stops) return NULL;
    uint8_t *block = (uint8_t *)(stops + 1);
    stops->rows = lines_in(block, rows_size, lines_pitch(across));
    stops->columns = lines_in(block + 3 * rows_size, columns_size, lines_pitch(down));
    stops->exits = (Exits){block + lines_size, stops->rows.open, stops->rows.pitch, grid->height};

    for (size_t top = 0; top < down; top += 8) {
        for (size_t left = 0; left < across; left += 8)
            stops_read_square(stops, grid, left, top);
    }
    for (size_t y = 1; y <= grid->height; y++)
        lines_derive(stops, &stops->rows, y);
    for (size_t x = 1; x <= grid->width; x++)
        lines_derive(stops, &stops->columns, x);
    exits_derive(&stops->exits);
    return stops;
}

static void lines_flip(Stops *stops, const Lines *lines, size_t line, size_t position,
                       size_t last_line) {
    size_t bit = line * lines->pitch + position;
    /* The line's corners are counted through its open cells, so take them out first. */
    stops->corners -= lines_corners(lines, line);
    lines->open[bit / 8] ^= (uint8_t)(1U << bit % 8);
    stops->corners += lines_corners(lines, line);
    for (size_t near = line > 1 ? line - 1 : 1; near <= line + 1 && near <= last_line; near++)
        lines_derive(stops, lines, near);
}

void stops_update(Stops *stops, const Grid *grid, Cell cell) {
    size_t x = cell % grid->stride;
    size_t y = cell / grid->stride;
    bool open = cost_is_open(grid_cost(grid, cell));
    if (open == bit_at(stops->rows.open, y * stops->rows.pitch + x)) return;
    stops->open_cells = open ? stops->open_cells + 1 : stops->open_cells - 1;
    lines_flip(stops, &stops->rows, y, x, grid->height);
    lines_flip(stops, &stops->columns, x, y, grid->width);
    exits_update(&stops->exits, y * stops->rows.pitch + x);
}
