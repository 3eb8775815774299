/* Moved. */
#include "index/hierarchy/hierarchy.h"
