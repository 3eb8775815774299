#include "store/grid/loader.h"
