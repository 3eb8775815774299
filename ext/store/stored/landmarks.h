#include "store/stored/map.h"
