#include "store/map.h"
#include "store/stored/map.h"
