/* Forwards to world/tile.h. */
#include "world/tile.h"
