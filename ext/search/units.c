#include "search/units.h"

/* With this, and no more cells than MOST_CELLS, no sum of units overflows. */
#define DEAREST_STEP 0x1p44

/* A power of two keeps whole costs exact beside a diagonal that is not. */
double units_scale(bool whole, double lowest) {
    return whole ? 1 : ldexp(1, 31 - ilogb(lowest));
}

bool units_choose(Units *units, const Grid *grid, const Rules *rules) {
    const Survey *survey = &grid->survey;
    if (!grid->stride || survey->lowest == 0 || !cost_is_open(survey->lowest) ||
        !rules_plain(rules))
        return false;
    double diagonal = rules->moves == MOVES_8 ? rules->diagonal : 1;
    double scale = units_scale(!survey->fractions && diagonal == floor(diagonal), survey->lowest);
    if (scale < 1 || !(survey->highest * diagonal * scale <= DEAREST_STEP)) return false;
    units->scales[0] = scale;
    units->scales[1] = scale * diagonal;
    units->lowest = units_of(survey->lowest, scale);
    units->dearest = units_of(survey->highest, units->scales[1]);
    units->veer = units_of(survey->lowest, units->scales[1]) - units->lowest;
    if (rules->moves == MOVES_4 || units->veer > units->lowest) units->veer = units->lowest;
    double span = (double)grid->width + grid->height;
    return span * (double)units->lowest < 0x1p55;
}

void prices_init(Prices *prices, const Units *units, const Grid *grid, const Rules *rules) {
    prices->codes = grid->codes;
    prices->costs = grid->costs;
    prices->open_sides = 2 - (int)rules->cut_corners;
    for (int heading = 0; heading < HEADINGS; heading++)
        prices->offsets[heading] = heading_offset(heading, grid->stride);
    for (int kind = 0; kind < 2; kind++) {
        prices->scales[kind] = units->scales[kind];
        /* After edits the palette may hold costs that no cell has. */
        for (size_t code = 0; grid->codes && code < grid->palette_count; code++) {
            double cost = grid->palette[code] <= grid->survey.highest ? grid->palette[code] : 0;
            prices->of_code[kind][code] = units_of(cost, units->scales[kind]);
        }
    }
}
