/* Pseudo-random numbers that are the same on every machine, so that results repeat. */
#ifndef BASE_DICE_H
#define BASE_DICE_H

#include "base/keys.h"

/* Any value is a seed. */
typedef struct {
    uint64_t rolls;
} Dice;

/* From 0 to sides - 1. */
static inline uint32_t dice_roll(Dice *dice, uint32_t sides) {
    return (uint32_t)((hash_mix(0, ++dice->rolls) >> 32) * sides >> 32);
}

/* At least 0, and less than 1. */
static inline double dice_fraction(Dice *dice) {
    return (double)(hash_mix(0, ++dice->rolls) >> 11) * 0x1p-53;
}

#endif
