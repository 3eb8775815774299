/* Keeping a grid's Survey exact. */
#ifndef GRID_SURVEY_H
#define GRID_SURVEY_H

#include "grid/grid.h"

void survey_whole(Grid *grid);

/* After edits: tell of each cell that changed, and then add up. */
bool survey_note(Job *job, Grid *grid, Cell cell);
void survey_add_up(Grid *grid);

#endif
