/* Choosing a kernel, and making waypoints of its answer. */
#include "search/kernel.h"

#include "search/route.h"

#include <stdlib.h>

/* A jump stands for about so many cells' worth of work. */
enum { CELLS_PER_JUMP = 8 };

static void kernel_aim(Kernel *kernel, Point goal, double max_cost) {
    const Grid *grid = kernel->grid;
    double scale = kernel->units.scales[0];
    kernel->goal_x = (uint32_t)(goal.x - grid->origin.x) + 1;
    kernel->goal_y = (uint32_t)(goal.y - grid->origin.y) + 1;
    if (kernel->start != kernel->goal)
        kernel->surplus = units_of(grid_cost(grid, kernel->goal), scale) - kernel->units.lowest;
    double limit = max_cost * scale * (1 + 2 * TOLERANCE) + 1;
    kernel->limit = limit < 0x1p59 ? (uint64_t)limit : (uint64_t)1 << 59;
}

/* Walks work->headings from the start, adding up the true costs. */
static bool kernel_take(const Kernel *kernel, Point at, Route *route) {
    const Workspace *work = kernel->work;
    const Grid *grid = kernel->grid;
    const double factors[2] = {1, kernel->rules->diagonal};
    bool one_cost = grid->survey.lowest == grid->survey.highest;
    size_t count = work->headings.count;
    route->waypoints.count = 0;
    if (!route->total_only) {
        if (!VEC_RESERVE(kernel->job, &route->waypoints, count + 1)) return false;
        route->waypoints.items[route->waypoints.count++] = (Waypoint){at, 0, 0, NO_HEADING};
    }
    Cell cell = kernel->start;
    double total = 0;
    while (count-- > 0) {
        int heading = work->headings.items[count];
        if (!one_cost) cell += heading_offset(heading, grid->stride);
        double cost =
            (one_cost ? grid->survey.lowest : grid_cost(grid, cell)) * factors[heading % 2];
        total += cost;
        if (route->total_only) continue;
        at = (Point){at.x + heading_dx(heading), at.y + heading_dy(heading)};
        route->waypoints.items[route->waypoints.count++] = (Waypoint){at, cost, total, heading};
    }
    route->outcome.total = total;
    route->outcome.steps = (int64_t)work->headings.count;
    return true;
}

/* The plainest path: diagonal steps and then straight ones, or down and then across. */
typedef struct {
    int headings[2];
    uint32_t counts[2];
} Beeline;

static Beeline beeline_of(const Kernel *kernel, int64_t dx, int64_t dy) {
    int sign_x = (dx > 0) - (dx < 0);
    int sign_y = (dy > 0) - (dy < 0);
    uint32_t across = (uint32_t)llabs(dx);
    uint32_t down = (uint32_t)llabs(dy);
    if (kernel->rules->moves == MOVES_4 || kernel->rules->diagonal > 2)
        return (Beeline){{heading_of(0, sign_y), heading_of(sign_x, 0)}, {down, across}};
    if (across > down)
        return (Beeline){{heading_of(sign_x, sign_y), heading_of(sign_x, 0)},
                         {down, across - down}};
    return (Beeline){{heading_of(sign_x, sign_y), heading_of(0, sign_y)}, {across, down - across}};
}

/* Whether it can be walked for at most `slack` more than on a map of the lowest cost. */
static bool beeline_fits(const Kernel *kernel, const Beeline *line, uint64_t slack) {
    const Grid *grid = kernel->grid;
    Cell cell = kernel->start;
    for (int leg = 0; leg < 2; leg++) {
        int heading = line->headings[leg];
        for (uint32_t i = 0; i < line->counts[leg]; i++) {
            int walls = 0;
            for (int side = -1; side <= 1 && heading % 2; side += 2) {
                Cell beside = cell + heading_offset(heading_turned(heading, side), grid->stride);
                walls += !cost_is_open(grid_cost(grid, beside));
            }
            cell += heading_offset(heading, grid->stride);
            double cost = grid_cost(grid, cell);
            if (!cost_is_open(cost) || walls > kernel->rules->cut_corners) return false;
            if (cost == grid->survey.lowest) continue;
            uint64_t over = units_of(cost, kernel->units.scales[heading % 2]);
            if (heading % 2) over -= kernel->units.veer;
            if (over - kernel->units.lowest > slack) return false;
            slack -= over - kernel->units.lowest;
        }
    }
    return true;
}

static bool beeline_take(const Kernel *kernel, const Beeline *line) {
    kernel->work->headings.count = 0;
    return kernel_add_steps(kernel, line->headings[1], line->counts[1]) &&
           kernel_add_steps(kernel, line->headings[0], line->counts[0]);
}

static KernelResult kernel_search(Kernel *kernel, Terrain *terrain) {
    Job *job = kernel->job;
    *kernel->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "none"};
    if (terrain_separates(terrain, kernel->rules, kernel->start, kernel->goal))
        return KERNEL_NO_PATH;
    if (kernel->landmarks) {
        kernel->lane_units =
            (uint64_t)fmin(kernel->landmarks->unit * kernel->units.scales[0], 0x1p40);
        landmarks_aim(kernel->landmarks, kernel->goal, &kernel->aim);
    }
    const Stops *stops =
        jumps_apply(kernel->grid, kernel->rules) ? terrain_stops(job, terrain) : NULL;
    if (!job_ok(job) || !workspace_ready_marks(job, kernel->work, kernel->grid->cell_count))
        return KERNEL_GAVE_UP;
    kernel->work->headings.count = 0;
    bool jumps = stops && jumps_pay(stops);
    KernelResult result = jumps ? jumps_search(kernel, stops) : buckets_search(kernel);
    terrain_count_search(job, terrain, kernel->rules,
                         (uint64_t)kernel->outcome->expanded * (jumps ? CELLS_PER_JUMP : 1),
                         result == KERNEL_NO_PATH);
    return result;
}

/* No search is needed if the beeline costs what the heuristic says. After one, a beeline that is
 * as cheap as the answer is the more sensible path. */
static KernelResult kernel_answer(Kernel *kernel, Terrain *terrain, Point start, Point goal) {
    Beeline line = beeline_of(kernel, goal.x - start.x, goal.y - start.y);
    if (!beeline_fits(kernel, &line, kernel->surplus)) {
        KernelResult result = kernel_search(kernel, terrain);
        if (result != KERNEL_FOUND) return result;
        uint64_t least = kernel_estimate_at(kernel, kernel->start, false);
        if (!beeline_fits(kernel, &line, kernel->found - least + kernel->surplus)) return result;
    }
    return beeline_take(kernel, &line) ? KERNEL_FOUND : KERNEL_GAVE_UP;
}

bool route_by_kernel(const Scene *scene, Point start, Point goal, const Landmarks *landmarks,
                     Route *route) {
    const Style *style = scene->style;
    const Grid *grid = &scene->terrain->grid;
    Units units;
    if (style->avoid || !units_choose(&units, grid, &style->rules)) return false;
    Kernel kernel = {.job = scene->job,
                     .grid = grid,
                     .rules = &style->rules,
                     .start = grid_find(grid, start),
                     .goal = grid_find(grid, goal),
                     .units = units,
                     .landmarks = landmarks,
                     .outcome = &route->outcome};
    if (!cost_is_open(grid_cost(grid, kernel.start)) || !cost_is_open(grid_cost(grid, kernel.goal)))
        return false;
    kernel_aim(&kernel, goal, style->method.max_cost);
    kernel.work = pool_take(scene->job, scene->pool);
    if (!kernel.work) return false;

    route->outcome = (Outcome){.status = STATUS_NO_PATH, .algorithm = "beeline", .expanded = 1};
    KernelResult result = kernel_answer(&kernel, scene->terrain, start, goal);
    if (result == KERNEL_FOUND && kernel_take(&kernel, start, route) &&
        fits_budget(route->outcome.total, style->method.max_cost))
        route->outcome.status = STATUS_FOUND;
    pool_give(scene->pool, kernel.work);
    return result != KERNEL_GAVE_UP && job_ok(scene->job);
}
