#include "world/grid.h"
