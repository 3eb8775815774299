/* Pseudo-random numbers that are the same on every machine, so that results repeat. */
#ifndef BASE_RNG_H
#define BASE_RNG_H

#include "base/keys.h"

/* Any value is a seed. */
typedef struct {
    uint64_t rolls;
} Rng;

/* From 0 to sides - 1. */
static inline uint32_t rng_below(Rng *rng, uint32_t sides) {
    return (uint32_t)((hash_mix(0, ++rng->rolls) >> 32) * sides >> 32);
}

/* At least 0, and less than 1. */
static inline double rng_fraction(Rng *rng) {
    return (double)(hash_mix(0, ++rng->rolls) >> 11) * 0x1p-53;
}

#endif
