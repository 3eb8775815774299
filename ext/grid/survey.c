/* A grid that is edited keeps a survey of each strip of consecutive cells, so that to lose its
 * cheapest or outermost cell costs no pass over the map. */
#include "grid/survey.h"

enum { STRIP_CELLS = 1024 };

static Survey survey_empty(void) {
    return (Survey){.box = EMPTY_BOX, .lowest = COST_WALL};
}

/* Counts and bounds cells that lie in one row. */
static inline void survey_row(Survey *survey, const Grid *grid, Cell first, Cell end) {
    while (first < end && isnan(grid_cost(grid, first)))
        first++;
    while (first < end && isnan(grid_cost(grid, end - 1)))
        end--;
    if (first == end) return;
    Point left = grid_point(grid, first);
    survey->box = box_union(survey->box, (Box){left, {left.x + (end - 1 - first), left.y}});
    for (Cell cell = first; cell < end; cell++)
        survey->rows += isnan(grid_cost(grid, cell)) ? 0U : 1U;
}

static inline void survey_cost(Survey *survey, double cost) {
    if (!cost_is_open(cost)) return;
    if (cost < survey->lowest) survey->lowest = cost;
    if (cost > survey->highest) survey->highest = cost;
    survey->fractions = survey->fractions || cost != floor(cost);
}

static Survey survey_range(const Grid *grid, Cell first, Cell end) {
    Survey survey = survey_empty();
    Cell row = grid->stride ? grid->stride : BLOCK_SIDE;
    for (Cell at = first, next = first - first % row + row; at < end; at = next, next += row)
        survey_row(&survey, grid, at, next < end ? next : end);
    if (!grid->codes) {
        for (Cell cell = first; cell < end; cell++)
            survey_cost(&survey, grid->costs[cell]);
        return survey;
    }
    bool used[PALETTE_SIZE] = {0};
    for (Cell cell = first; cell < end; cell++)
        used[grid->codes[cell]] = true;
    for (size_t code = 0; code < grid->palette_count; code++) {
        if (used[code]) survey_cost(&survey, grid->palette[code]);
    }
    return survey;
}

void survey_whole(Grid *grid) {
    grid->survey = survey_range(grid, 0, (Cell)grid->cell_count);
}

static size_t strip_count(const Grid *grid) {
    return (grid->cell_count + STRIP_CELLS - 1) / STRIP_CELLS;
}

static void survey_strip(Grid *grid, size_t strip) {
    size_t end = (strip + 1) * STRIP_CELLS;
    grid->strips[strip] = survey_range(grid, (Cell)(strip * STRIP_CELLS),
                                       (Cell)(end < grid->cell_count ? end : grid->cell_count));
}

bool survey_note(Job *job, Grid *grid, Cell cell) {
    if (grid->surveyed_strips < strip_count(grid)) {
        Survey *strips = mem_resize(job, grid->strips, strip_count(grid), sizeof *strips);
        if (!strips) return false;
        grid->strips = strips;
        while (grid->surveyed_strips < strip_count(grid))
            survey_strip(grid, grid->surveyed_strips++);
    }
    survey_strip(grid, cell / STRIP_CELLS);
    return true;
}

void survey_add_up(Grid *grid) {
    Survey sum = survey_empty();
    for (size_t i = 0; i < grid->surveyed_strips; i++) {
        const Survey *strip = &grid->strips[i];
        sum.rows += strip->rows;
        sum.box = box_union(sum.box, strip->box);
        sum.lowest = strip->lowest < sum.lowest ? strip->lowest : sum.lowest;
        sum.highest = strip->highest > sum.highest ? strip->highest : sum.highest;
        sum.fractions |= strip->fractions;
    }
    grid->survey = sum;
}
