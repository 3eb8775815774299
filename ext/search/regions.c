/* Kosaraju's method: flood backwards, from the cells that a depth-first walk leaves last. Where
 * every step has a step back, any order will do. */
#include "search/regions.h"

#define UNLABELLED UINT32_MAX
#define UNWALKED (UINT32_MAX - 1)
#define LEAVING ((Cell)1 << 31) /* on the stack: the cell's descendants are done */

typedef struct {
    Job *job;
    Mover mover;
    Regions *regions;
    size_t largest_size;
    Steps steps;
    VEC(Cell) stack;
    VEC(Cell) left;
} Labeller;

static void regions_clear(void *object) {
    mem_free(((Regions *)object)->labels);
}

/* Pushes the cell's neighbours that have the label `wanted`, and labels them `given`. */
static bool labeller_spread(Labeller *labeller, Cell cell, uint32_t wanted, uint32_t given) {
    labeller->steps.count = 0;
    if (!mover_steps(&labeller->mover, cell, &labeller->steps)) return false;
    for (size_t i = 0; i < labeller->steps.count; i++) {
        Cell next = labeller->steps.items[i].to;
        if (labeller->regions->labels[next] != wanted) continue;
        labeller->regions->labels[next] = given;
        if (!VEC_PUSH(labeller->job, &labeller->stack, next)) return false;
    }
    return job_work(labeller->job, 1);
}

static bool labeller_walk(Labeller *labeller, Cell root) {
    uint32_t *labels = labeller->regions->labels;
    if (labels[root] != UNWALKED) return true;
    if (!VEC_PUSH(labeller->job, &labeller->stack, root)) return false;
    while (labeller->stack.count > 0) {
        Cell cell = labeller->stack.items[--labeller->stack.count];
        if (cell & LEAVING) {
            if (!VEC_PUSH(labeller->job, &labeller->left, cell & ~LEAVING)) return false;
        } else if (labels[cell] == UNWALKED) {
            labels[cell] = UNLABELLED;
            if (!VEC_PUSH(labeller->job, &labeller->stack, cell | LEAVING) ||
                !labeller_spread(labeller, cell, UNWALKED, UNWALKED))
                return false;
        }
    }
    return true;
}

static bool labeller_flood(Labeller *labeller, Cell root) {
    Regions *regions = labeller->regions;
    if (regions->labels[root] != UNLABELLED) return true;
    uint32_t label = regions->labels[root] = ++regions->count;
    if (!VEC_PUSH(labeller->job, &labeller->stack, root)) return false;
    size_t size = 0;
    for (; labeller->stack.count > 0; size++) {
        Cell cell = labeller->stack.items[--labeller->stack.count];
        if (!labeller_spread(labeller, cell, UNLABELLED, label)) return false;
    }
    if (size > labeller->largest_size) {
        labeller->largest_size = size;
        regions->largest = label;
    }
    return true;
}

static void labeller_run(Labeller *labeller, bool one_way) {
    Job *job = labeller->job;
    const Grid *grid = labeller->mover.grid;
    for (Cell cell = 0; cell < grid->cell_count && job_ok(job); cell++) {
        bool stands = cost_is_open(grid_cost(grid, cell)) &&
                      (labeller->mover.by_offset ||
                       mover_stand(&labeller->mover, grid_point(grid, cell)) != NO_CELL);
        labeller->regions->labels[cell] = !stands ? 0 : one_way ? UNWALKED : UNLABELLED;
    }
    for (Cell cell = 0; cell < grid->cell_count && job_ok(job); cell++)
        one_way ? labeller_walk(labeller, cell) : labeller_flood(labeller, cell);
    labeller->mover.backward = true;
    while (labeller->left.count > 0 && job_ok(job))
        labeller_flood(labeller, labeller->left.items[--labeller->left.count]);
}

Regions *regions_build(Job *job, Grid *grid, const Rules *rules, const Points *avoid) {
    Regions *regions = shared_new(job, sizeof *regions, regions_clear);
    if (!regions) return NULL;
    regions->labels = mem_alloc(job, grid->cell_count, sizeof *regions->labels);

    Rules without_turns = *rules;
    without_turns.turns = false;
    Labeller labeller = {.job = job, .regions = regions};
    mover_init(&labeller.mover, job, grid, &without_turns, avoid);
    if (regions->labels) labeller_run(&labeller, rules_one_way(rules));
    mover_free(&labeller.mover);
    mem_free(labeller.steps.items);
    mem_free(labeller.stack.items);
    mem_free(labeller.left.items);
    return shared_finish(job, regions);
}
