/* Bit maps in bytes, lowest bit first on any processor. */
#ifndef SEARCH_BITS_H
#define SEARCH_BITS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bits_in_order(uint64_t word) {
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline uint64_t bits_load(const uint8_t *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return bits_in_order(word);
}

static inline void bits_store(uint8_t *bytes, uint64_t word) {
    word = bits_in_order(word);
    memcpy(bytes, &word, sizeof word);
}

static inline bool bit_at(const uint8_t *bits, size_t bit) {
    return bits[bit / 8] >> bit % 8 & 1;
}

#endif
