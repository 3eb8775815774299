#include "grid/grid.h"

#include <string.h>

enum { CODE_ABSENT, CODE_WALL, FIRST_OPEN_CODE };

/* Blocks are remembered by their place in a repeating square of this side. */
enum { RECENT_SIDE = 64, RECENT_BLOCKS = RECENT_SIDE * RECENT_SIDE };

/* Makes the arrays hold `capacity` cells. */
static bool grid_reserve(Job *job, Grid *grid, size_t capacity) {
    if (capacity > MOST_CELLS) {
        return job_fail(job,
                        "the map spans more than %d cells; read a part of it with the option "
                        "\"where\" or \"min_cost\"",
                        MOST_CELLS);
    }
    if (grid->costs) {
        double *costs = mem_resize(job, grid->costs, capacity, sizeof *costs);
        if (!costs) return false;
        grid->costs = costs;
    } else {
        uint8_t *codes = mem_resize(job, grid->codes, capacity, sizeof *codes);
        if (!codes) return false;
        grid->codes = codes;
    }
    if (grid->has_heights) {
        double *heights = mem_resize(job, grid->heights, capacity, sizeof *heights);
        if (!heights) return false;
        grid->heights = heights;
    }
    grid->capacity = capacity;
    return true;
}

/* Adds `count` absent cells. */
static bool grid_extend(Job *job, Grid *grid, size_t count) {
    size_t first = grid->cell_count;
    if (first + count > grid->capacity && !grid_reserve(job, grid, first + first / 4 + count))
        return false;
    if (grid->costs)
        memset(grid->costs + first, 0xff, count * sizeof *grid->costs); /* a NaN */
    else
        memset(grid->codes + first, CODE_ABSENT, count);
    if (grid->has_heights) memset(grid->heights + first, 0, count * sizeof *grid->heights);
    grid->cell_count += count;
    return true;
}

bool grid_init(Job *job, Grid *grid, bool has_heights) {
    *grid = (Grid){.has_heights = has_heights,
                   .palette_count = FIRST_OPEN_CODE,
                   .palette = {[CODE_ABSENT] = COST_ABSENT, [CODE_WALL] = COST_WALL}};
    grid->recent_blocks = mem_zeroed(job, RECENT_BLOCKS, sizeof *grid->recent_blocks);
    /* No block has this corner. */
    return grid->recent_blocks && VEC_PUSH(job, &grid->corners, (Point){1, 1}) &&
           grid_extend(job, grid, BLOCK_CELLS);
}

void grid_free(Grid *grid) {
    mem_free(grid->codes);
    mem_free(grid->costs);
    mem_free(grid->heights);
    mem_free(grid->corners.items);
    keys_free(&grid->blocks);
    mem_free(grid->recent_blocks);
    mem_free(grid->strips);
}

size_t grid_size(const Grid *grid) {
    return mem_size(grid->codes) + mem_size(grid->costs) + mem_size(grid->heights) +
           mem_size(grid->corners.items) + keys_size(&grid->blocks) +
           mem_size(grid->recent_blocks) + mem_size(grid->strips);
}

Point grid_point(const Grid *grid, Cell cell) {
    if (grid->stride) {
        return (Point){grid->origin.x + (cell % grid->stride - 1),
                       grid->origin.y + (cell / grid->stride - 1)};
    }
    Point corner = grid->corners.items[cell / BLOCK_CELLS];
    return (Point){corner.x + cell % BLOCK_SIDE, corner.y + cell % BLOCK_CELLS / BLOCK_SIDE};
}

static Point block_corner(Point point) {
    return (Point){point.x & -(int64_t)BLOCK_SIDE, point.y & -(int64_t)BLOCK_SIDE};
}

static inline Cell grid_find_in_blocks(const Grid *grid, Point point) {
    Point corner = block_corner(point);
    uint64_t x = (uint64_t)point.x;
    uint64_t y = (uint64_t)point.y;
    uint32_t *recent = &grid->recent_blocks[x / BLOCK_SIDE % RECENT_SIDE * RECENT_SIDE +
                                            y / BLOCK_SIDE % RECENT_SIDE];
    if (!point_equal(grid->corners.items[*recent], corner)) {
        uint32_t number = keys_find(&grid->blocks, point_key(&corner));
        if (number == KEY_NONE) return NO_CELL;
        *recent = number + 1;
    }
    return *recent * BLOCK_CELLS + (Cell)(y % BLOCK_SIDE * BLOCK_SIDE + x % BLOCK_SIDE);
}

Cell grid_find(const Grid *grid, Point point) {
    if (!grid->stride) return grid_find_in_blocks(grid, point);
    uint64_t x = (uint64_t)point.x - (uint64_t)grid->origin.x;
    uint64_t y = (uint64_t)point.y - (uint64_t)grid->origin.y;
    if (x >= grid->width || y >= grid->height) return NO_CELL;
    return (Cell)((y + 1) * grid->stride + x + 1);
}

Cell grid_place(Job *job, Grid *grid, Point point) {
    Cell cell = grid_find_in_blocks(grid, point);
    if (cell != NO_CELL) return cell;
    Point corner = block_corner(point);
    if (!grid_extend(job, grid, BLOCK_CELLS) || !VEC_PUSH(job, &grid->corners, corner) ||
        keys_add(job, &grid->blocks, point_key(&corner)) == KEY_NONE)
        return NO_CELL;
    return grid_find_in_blocks(grid, point);
}

Cell grid_reach(Job *job, Grid *grid, Point point) {
    Cell cell = grid_find(grid, point);
    if (cell != NO_CELL || !grid->read_block || !job_ok(job)) return cell;
    Point low = block_corner(point);
    Box block = {low, {low.x + (BLOCK_SIDE - 1), low.y + (BLOCK_SIDE - 1)}};
    return grid->read_block(job, grid->reader, grid, block) ? grid_find(grid, point) : NO_CELL;
}

/* Gives up the palette. */
static bool grid_widen(Job *job, Grid *grid) {
    double *costs = mem_alloc(job, grid->capacity, sizeof *costs);
    if (!costs) return false;
    for (size_t cell = 0; cell < grid->cell_count; cell++)
        costs[cell] = grid->palette[grid->codes[cell]];
    mem_free(grid->codes);
    grid->codes = NULL;
    grid->costs = costs;
    return true;
}

/* The cost's code, or PALETTE_SIZE if the palette is full. */
static size_t grid_encode(Grid *grid, double cost) {
    if (isnan(cost)) return CODE_ABSENT;
    uint64_t bits;
    memcpy(&bits, &cost, sizeof bits);
    for (size_t at = (size_t)((bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> 55);; at++) {
        uint8_t *slot = &grid->palette_slots[at % COUNT_OF(grid->palette_slots)];
        if (grid->palette[*slot] == cost) return *slot;
        if (*slot != CODE_ABSENT) continue;
        if (cost == COST_WALL) return *slot = CODE_WALL;
        if (grid->palette_count == PALETTE_SIZE) return PALETTE_SIZE;
        grid->palette[grid->palette_count] = cost;
        return *slot = (uint8_t)grid->palette_count++;
    }
}

bool grid_put(Job *job, Grid *grid, Cell cell, double cost, double height) {
    if (grid->has_heights) grid->heights[cell] = height;
    if (grid->codes) {
        size_t code = grid_encode(grid, cost);
        if (code < PALETTE_SIZE) {
            grid->codes[cell] = (uint8_t)code;
            return true;
        }
        if (!grid_widen(job, grid)) return false;
    }
    grid->costs[cell] = cost;
    return true;
}

bool grid_copy(Job *job, Grid *to, const Grid *from) {
    for (Cell cell = 0; cell < from->cell_count; cell++) {
        double cost = grid_cost(from, cell);
        if (isnan(cost)) continue;
        Cell place = grid_place(job, to, grid_point(from, cell));
        double height = from->has_heights ? from->heights[cell] : 0;
        if (place == NO_CELL || !grid_put(job, to, place, cost, height)) return false;
    }
    return true;
}

/* Packing may waste 3 cells in 4; or 63 in 64, as a cave's floor does, up to a few megabytes. */
bool grid_should_pack(const Survey *survey) {
    if (survey->rows == 0) return false;
    double rows = (double)survey->rows;
    double area = (coordinate_gap(survey->box.low.x, survey->box.high.x) + 3) *
                  (coordinate_gap(survey->box.low.y, survey->box.high.y) + 3);
    return area <= MOST_CELLS / 2.0 && (area <= 4 * rows || area <= fmin(64 * rows + 1024, 0x1p22));
}

static void widen_range(int64_t *low, int64_t *high) {
    int64_t margin = (*high - *low) / 16 + 2;
    if (*low >= INT64_MIN + margin) *low -= margin;
    if (*high <= INT64_MAX - margin) *high += margin;
}

/* Copies what `packed` has room for of the row of a block that starts at `first`. */
static void grid_pack_row(Grid *packed, const Grid *grid, Cell first) {
    Point point = grid_point(grid, first);
    Box box = grid->survey.box;
    if (point.y < box.low.y || point.y > box.high.y) return;
    int64_t low = point.x > box.low.x ? point.x : box.low.x;
    int64_t high =
        point.x + (BLOCK_SIDE - 1) < box.high.x ? point.x + (BLOCK_SIDE - 1) : box.high.x;
    if (low > high) return;
    Cell from = first + (Cell)(low - point.x);
    Cell to = grid_find(packed, (Point){low, point.y});
    size_t count = (size_t)(high - low) + 1;
    if (grid->codes)
        memcpy(packed->codes + to, grid->codes + from, count);
    else
        memcpy(packed->costs + to, grid->costs + from, count * sizeof(double));
    if (grid->has_heights)
        memcpy(packed->heights + to, grid->heights + from, count * sizeof(double));
}

bool grid_pack(Job *job, Grid *grid, bool roomy) {
    /* First give back the spare capacity. */
    if (!grid_reserve(job, grid, grid->cell_count)) return false;
    if (!grid_should_pack(&grid->survey)) return true;
    Box box = grid->survey.box;
    if (roomy) widen_range(&box.low.x, &box.high.x);
    if (roomy) widen_range(&box.low.y, &box.high.y);

    Grid packed = {.has_heights = grid->has_heights,
                   .origin = box.low,
                   .width = (uint32_t)(box.high.x - box.low.x) + 1,
                   .height = (uint32_t)(box.high.y - box.low.y) + 1,
                   .survey = grid->survey,
                   .palette_count = grid->palette_count};
    packed.stride = packed.width + 2;
    memcpy(packed.palette, grid->palette, sizeof packed.palette);
    memcpy(packed.palette_slots, grid->palette_slots, sizeof packed.palette_slots);
    if (grid->costs) packed.costs = mem_alloc(job, 0, sizeof(double));
    if (!job_ok(job) || !grid_extend(job, &packed, (size_t)packed.stride * (packed.height + 2))) {
        grid_free(&packed);
        return false;
    }
    for (Cell first = BLOCK_CELLS; first < grid->cell_count; first += BLOCK_SIDE)
        grid_pack_row(&packed, grid, first);
    grid_free(grid);
    *grid = packed;
    return true;
}
