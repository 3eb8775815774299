/* A rough size for a table that is read in parts, from a few steps in its index. */
#ifndef STORE_GRID_EXTENT_H
#define STORE_GRID_EXTENT_H

#include "store/grid/loader.h"

/* In tiles, at least 1. `cell` is one that the map has. It may be far out either way. */
double extent_estimate(const Loader *loader, Point cell);

#endif
