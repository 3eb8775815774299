#include "index/regions.h"
