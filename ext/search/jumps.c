/* Jump point search, for maps of one cost.
 *
 * Of the equally short paths between two cells, it follows only those that sweep first and run
 * after. With 8 moves a sweep is diagonal, and sends a run along each of its two sides at every
 * cell. With 4 moves a sweep is vertical, and sends runs east and west. Such a path needs to sweep
 * again only where a run passes the corner of a wall, so only those cells are queued. Long sweeps
 * and runs are queued too, to go on later, so that work follows the query and not the map. */
#include "search/kernel.h"

enum { LONGEST_SWEEP = 24 };

/* Above one corner in so many open cells, the bucket kernel is faster. */
enum { CELLS_PER_CORNER = 4 };

typedef struct {
    Kernel *kernel;
    Lines rows, columns;
    size_t reach;
    uint32_t parent; /* the jump being expanded */
    uint64_t highest_g;
} Jumper;

bool jumps_apply(const Grid *grid, const Rules *rules) {
    /* At 1 or 2, rounded or not, paths of other shapes tie with those that sweep first. */
    return grid->survey.lowest == grid->survey.highest &&
           (rules->moves == MOVES_4 ||
            (rules->cut_corners == 0 && rules->diagonal > 1.001 && rules->diagonal < 1.999));
}

bool jumps_pay(const Stops *stops) {
    return stops->corners * CELLS_PER_CORNER <= stops->open_cells;
}

static inline unsigned jumper_open(const Jumper *jumper, uint32_t x, uint32_t y) {
    return bit_at(jumper->rows.open, y * jumper->rows.pitch + x);
}

/* Errors stay in the job until the next pop. */
SPECIALISED void jumper_queue(Jumper *jumper, Jump jump, bool guided) {
    Kernel *kernel = jumper->kernel;
    Workspace *work = kernel->work;
    Cell cell = jump.y * kernel->grid->stride + jump.x;
    uint64_t f = jump.g + kernel_estimate(kernel, cell, jump.x, jump.y, guided);
    if (f < kernel->limit && VEC_PUSH(kernel->job, &work->jumps, jump))
        radix_push(kernel->job, &work->radix, f, (uint32_t)work->jumps.count - 1);
}

static inline uint64_t *jumper_mark(const Jumper *jumper, uint32_t x, uint32_t y) {
    return &jumper->kernel->work->marks[y * jumper->kernel->grid->stride + x];
}

SPECIALISED void jumper_run(Jumper *jumper, uint32_t x, uint32_t y, uint64_t g, bool vertical,
                            int sign, bool guided) {
    const Kernel *kernel = jumper->kernel;
    const Lines *lines = vertical ? &jumper->columns : &jumper->rows;
    size_t bit = vertical ? x * lines->pitch + y : y * lines->pitch + x;
    size_t length = lines_run(lines, bit, sign, jumper->reach);
    if (vertical ? x == kernel->goal_x : y == kernel->goal_y) {
        uint32_t ahead = (vertical ? kernel->goal_y - y : kernel->goal_x - x) * (uint32_t)sign;
        if (ahead > 0 && ahead < length) length = ahead;
    }
    if (!bit_at(lines->open, bit + length * (size_t)sign)) return;

    *(vertical ? &y : &x) += (uint32_t)length * (uint32_t)sign;
    g += length * kernel->units.lowest;
    uint64_t *mark = jumper_mark(jumper, x, y);
    if (g >= *mark - kernel->work->floor) return;
    *mark = kernel->work->floor + g;
    if (g > jumper->highest_g) jumper->highest_g = g;
    int heading = vertical ? (sign > 0 ? SOUTH : NORTH) : (sign > 0 ? EAST : WEST);
    jumper_queue(jumper, (Jump){g, x, y, jumper->parent, heading}, guided);
}

SPECIALISED void jumper_sweep(Jumper *jumper, Jump at, int heading, bool eight, bool guided) {
    const Kernel *kernel = jumper->kernel;
    int dx = heading_dx(heading);
    int dy = heading_dy(heading);
    for (int gone = 0; gone < LONGEST_SWEEP; gone++) {
        uint32_t x = at.x + (uint32_t)dx;
        uint32_t y = at.y + (uint32_t)dy;
        unsigned open = jumper_open(jumper, x, y);
        if (eight) open = open & jumper_open(jumper, x, at.y) & jumper_open(jumper, at.x, y);
        if (!open) return;
        at.x = x;
        at.y = y;
        at.g += kernel->units.lowest + (eight ? kernel->units.veer : 0);
        if (x == kernel->goal_x && y == kernel->goal_y) break;
        jumper_run(jumper, x, y, at.g, false, eight ? dx : 1, guided);
        jumper_run(jumper, x, y, at.g, eight, eight ? dy : -1, guided);
    }
    jumper_queue(jumper, (Jump){at.g, at.x, at.y, jumper->parent, heading}, guided);
}

SPECIALISED bool heading_sweeps(int heading, bool eight) {
    return eight ? heading % 2 != 0 : heading % 4 != 0;
}

/* A bit for each heading to follow from a jump. */
SPECIALISED unsigned jumper_headings(const Jumper *jumper, const Jump *jump, bool eight) {
    if (jump->heading == NO_HEADING) return rules_headings(jumper->kernel->rules);
    unsigned headings = 1U << jump->heading;
    if (heading_sweeps(jump->heading, eight)) return headings;
    for (int side = -1; side <= 1; side += 2) {
        int square = heading_turned(jump->heading, 2 * side);
        uint32_t x = jump->x + (uint32_t)heading_dx(square);
        uint32_t y = jump->y + (uint32_t)heading_dy(square);
        unsigned corner = jumper_open(jumper, x, y) &
                          ~jumper_open(jumper, x - (uint32_t)heading_dx(jump->heading),
                                       y - (uint32_t)heading_dy(jump->heading));
        headings |= corner << square;
        if (eight) headings |= corner << heading_turned(jump->heading, side);
    }
    return headings;
}

/* Each jump is a sweep and then a run from its parent, and either may be empty. */
static bool jumps_trace_back(Kernel *kernel, Jump jump, bool eight) {
    kernel->found = jump.g;
    while (jump.heading != NO_HEADING) {
        Jump parent = kernel->work->jumps.items[jump.parent];
        int dx = (jump.x > parent.x) - (jump.x < parent.x);
        int dy = (jump.y > parent.y) - (jump.y < parent.y);
        uint32_t across = (jump.x - parent.x) * (uint32_t)dx;
        uint32_t down = (jump.y - parent.y) * (uint32_t)dy;
        uint32_t swept = eight && across < down ? across : down;
        if (!kernel_add_steps(kernel, heading_of(dx, 0), eight ? across - swept : across) ||
            !kernel_add_steps(kernel, heading_of(0, dy), down - swept) ||
            !kernel_add_steps(kernel, heading_of(eight ? dx : 0, dy), swept))
            return false;
        jump = parent;
    }
    return true;
}

SPECIALISED KernelResult jumper_search(Jumper *jumper, bool eight, bool guided) {
    Kernel *kernel = jumper->kernel;
    Workspace *work = kernel->work;
    Outcome *outcome = kernel->outcome;
    uint32_t stride = kernel->grid->stride;
    Jump start = {0, kernel->start % stride, kernel->start / stride, 0, NO_HEADING};
    jumper->reach =
        kernel_estimate(kernel, kernel->start, start.x, start.y, false) / kernel->units.lowest;
    work->marks[kernel->start] = work->floor;
    jumper_queue(jumper, start, guided);

    while (job_ok(kernel->job) && radix_pop(kernel->job, &work->radix, &jumper->parent)) {
        Jump jump = work->jumps.items[jumper->parent];
        if (jump.g > *jumper_mark(jumper, jump.x, jump.y) - work->floor) {
            outcome->stale_pops++;
            continue;
        }
        outcome->expanded++;
        if ((int64_t)work->radix.count >= outcome->max_open)
            outcome->max_open = (int64_t)work->radix.count + 1;
        if (jump.x == kernel->goal_x && jump.y == kernel->goal_y)
            return jumps_trace_back(kernel, jump, eight) ? KERNEL_FOUND : KERNEL_GAVE_UP;
        if (jump.g > MARK_RANGE / 2 || !job_work(kernel->job, 1)) return KERNEL_GAVE_UP;

        for (unsigned left = jumper_headings(jumper, &jump, eight); left; left &= left - 1) {
            int heading = __builtin_ctz(left);
            if (heading_sweeps(heading, eight))
                jumper_sweep(jumper, jump, heading, eight, guided);
            else if (heading % 4)
                jumper_run(jumper, jump.x, jump.y, jump.g, true, heading_dy(heading), guided);
            else
                jumper_run(jumper, jump.x, jump.y, jump.g, false, heading_dx(heading), guided);
        }
    }
    return job_ok(kernel->job) ? KERNEL_NO_PATH : KERNEL_GAVE_UP;
}

SPECIALISED KernelResult jumper_choose(Jumper *jumper) {
    bool eight = jumper->kernel->rules->moves == MOVES_8;
    if (jumper->kernel->landmarks)
        return eight ? jumper_search(jumper, true, true) : jumper_search(jumper, false, true);
    return eight ? jumper_search(jumper, true, false) : jumper_search(jumper, false, false);
}

WIDE_VECTORS static KernelResult jumper_choose_wide(Jumper *jumper) {
    return jumper_choose(jumper);
}

KernelResult jumps_search(Kernel *kernel, const Stops *stops) {
    Jumper jumper = {.kernel = kernel, .rows = stops->rows, .columns = stops->columns};
    kernel->outcome->algorithm = "jumps";
    kernel->work->jumps.count = 0;
    radix_reset(&kernel->work->radix);
    KernelResult result = has_wide_vectors() ? jumper_choose_wide(&jumper) : jumper_choose(&jumper);
    kernel->work->floor += jumper.highest_g + 1;
    return result;
}
