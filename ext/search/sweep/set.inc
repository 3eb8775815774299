/* The kernels of one instruction set. kernels.c defines SET, TARGET and SET_BYTES. */

#define LANE_BYTES 2
#include "search/sweep/kernel.inc"
#define LANE_BYTES 4
#include "search/sweep/kernel.inc"
#define LANE_BYTES 8
#include "search/sweep/kernel.inc"

#undef SET
#undef TARGET
#undef SET_BYTES
