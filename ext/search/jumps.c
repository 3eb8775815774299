/* Jump point search, for maps of one cost.
 *
 * Of the equally short paths between two cells, it follows only those that sweep first and run
 * after. With 8 moves a sweep is diagonal, and sends a run along each of its two sides at every
 * cell. With 4 moves a sweep is vertical, and sends runs east and west. Such a path needs to sweep
 * again only where a run passes the corner of a wall, so only those cells are queued. Long sweeps
 * and runs are queued too, to go on later, so that work follows the query and not the map. */
#include "search/kernel.h"

enum { LONGEST_SWEEP = 48 };

/* Above one corner in so many open cells, the bucket kernel is faster. */
enum { CELLS_PER_CORNER = 4 };

typedef struct {
    Kernel *kernel;
    Lines rows, columns;
    Exits exits;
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

SPECIALISED Jump jumper_advance(const Jumper *jumper, Jump from, int heading, uint32_t steps) {
    const Units *units = &jumper->kernel->units;
    return (Jump){from.g + steps * (units->lowest + (heading % 2 ? units->veer : 0)),
                  from.x + steps * (uint32_t)heading_dx(heading),
                  from.y + steps * (uint32_t)heading_dy(heading), jumper->parent, heading};
}

SPECIALISED void jumper_run(Jumper *jumper, Jump from, int heading, bool guided) {
    const bool vertical = heading % 4 != 0;
    const int sign = heading_dx(heading) + heading_dy(heading);
    const Kernel *kernel = jumper->kernel;
    const Lines *lines = vertical ? &jumper->columns : &jumper->rows;
    size_t bit = vertical ? from.x * lines->pitch + from.y : from.y * lines->pitch + from.x;
    size_t length = lines_run(lines, bit, sign, jumper->reach);
    if (vertical ? from.x == kernel->goal_x : from.y == kernel->goal_y) {
        uint32_t ahead =
            (vertical ? kernel->goal_y - from.y : kernel->goal_x - from.x) * (uint32_t)sign;
        if (ahead > 0 && ahead < length) length = ahead;
    }
    if (!bit_at(lines->open, bit + length * (size_t)sign)) return;

    Jump to = jumper_advance(jumper, from, heading, (uint32_t)length);
    uint64_t *mark = jumper_mark(jumper, to.x, to.y);
    if (to.g >= *mark - kernel->work->floor) return;
    *mark = kernel->work->floor + to.g;
    if (to.g > jumper->highest_g) jumper->highest_g = to.g;
    jumper_queue(jumper, to, guided);
}

typedef struct {
    int sides[2];     /* the headings of its runs; the first is east or west */
    uint64_t runs[2]; /* a bit for each step, from 0, whose run to that side finds something */
    uint32_t length;
} Sweep;

SPECIALISED Sweep jumper_plan_sweep(const Jumper *jumper, Jump from, int heading, bool eight) {
    Sweep sweep = {.sides = {EAST, WEST}};
    uint8_t behind = exit_open(heading_turned(heading, 4));
    if (eight) {
        sweep.sides[0] = heading_of(heading_dx(heading), 0);
        sweep.sides[1] = heading_of(0, heading_dy(heading));
        behind = exit_open(heading_turned(heading, 3)) | exit_open(heading_turned(heading, 5));
    }
    size_t cell = from.y * jumper->exits.pitch + from.x;
    for (; sweep.length < LONGEST_SWEEP; sweep.length++) {
        cell += exits_offset(&jumper->exits, heading);
        uint8_t exits = jumper->exits.bytes[cell];
        if ((exits & behind) != behind) break;
        sweep.runs[0] |= (uint64_t)((exits & exit_leads(sweep.sides[0])) != 0) << sweep.length;
        sweep.runs[1] |= (uint64_t)((exits & exit_leads(sweep.sides[1])) != 0) << sweep.length;
    }
    return sweep;
}

/* A bit for each step on which a coordinate is the goal's. */
SPECIALISED uint64_t sweep_crossing(const Sweep *sweep, uint32_t from, uint32_t goal, int sign) {
    if (sign == 0) return from == goal ? UINT64_MAX : 0;
    uint32_t step = (goal - from) * (uint32_t)sign - 1;
    return (uint64_t)(step < sweep->length) << step % 64;
}

SPECIALISED void jumper_sweep(Jumper *jumper, Jump from, int heading, bool eight, bool guided) {
    const Kernel *kernel = jumper->kernel;
    Sweep sweep = jumper_plan_sweep(jumper, from, heading, eight);
    uint64_t in_row = sweep_crossing(&sweep, from.y, kernel->goal_y, heading_dy(heading));
    uint64_t in_column = sweep_crossing(&sweep, from.x, kernel->goal_x, heading_dx(heading));
    if (in_row & in_column) {
        uint32_t length = (uint32_t)__builtin_ctzll(in_row) + 1;
        jumper_queue(jumper, jumper_advance(jumper, from, heading, length), guided);
        return;
    }
    sweep.runs[0] |= in_row;
    sweep.runs[1] |= eight ? in_column : in_row;
#pragma GCC unroll 2
    for (int side = 0; side < 2; side++) {
        for (uint64_t left = sweep.runs[side]; left; left &= left - 1) {
            Jump at = jumper_advance(jumper, from, heading, (uint32_t)__builtin_ctzll(left) + 1);
            jumper_run(jumper, at, sweep.sides[side], guided);
        }
    }
    if (sweep.length == LONGEST_SWEEP)
        jumper_queue(jumper, jumper_advance(jumper, from, heading, LONGEST_SWEEP), guided);
}

SPECIALISED bool heading_sweeps(int heading, bool eight) {
    return eight ? heading % 2 != 0 : heading % 4 != 0;
}

/* A bit for each heading to follow from a jump. */
SPECIALISED unsigned jumper_headings(const Jumper *jumper, const Jump *jump, bool eight) {
    const Kernel *kernel = jumper->kernel;
    if (jump->heading == NO_HEADING) return rules_headings(kernel->rules);
    if (heading_sweeps(jump->heading, eight)) return 1U << jump->heading;
    size_t cell = jump->y * jumper->exits.pitch + jump->x;
    uint8_t here = jumper->exits.bytes[cell];
    uint8_t before = jumper->exits.bytes[cell - exits_offset(&jumper->exits, jump->heading)];
    unsigned straight = 1U << jump->heading | exits_corners(before, here, jump->heading);
    unsigned sweeps = eight ? straight << 1 & (straight >> 1 | straight << 7)
                            : straight & (1U << SOUTH | 1U << NORTH);
    bool in_line = jump->x == kernel->goal_x || jump->y == kernel->goal_y;
    return sweeps | (in_line ? straight : straight & here >> 1);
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
        (size_t)(kernel_estimate_at(kernel, kernel->start, false) / kernel->units.lowest);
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

        unsigned headings = jumper_headings(jumper, &jump, eight);
#pragma GCC unroll 8
        for (int heading = 0; heading < HEADINGS; heading += eight ? 1 : 2) {
            if (!(headings >> heading & 1)) continue;
            if (heading_sweeps(heading, eight))
                jumper_sweep(jumper, jump, heading, eight, guided);
            else
                jumper_run(jumper, jump, heading, guided);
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
    Jumper jumper = {
        .kernel = kernel, .rows = stops->rows, .columns = stops->columns, .exits = stops->exits};
    kernel->outcome->algorithm = "jumps";
    kernel->work->jumps.count = 0;
    radix_reset(&kernel->work->radix);
    KernelResult result = has_wide_vectors() ? jumper_choose_wide(&jumper) : jumper_choose(&jumper);
    kernel->work->floor += jumper.highest_g + 1;
    return result;
}
