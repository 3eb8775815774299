#include "base/sort.h"

enum { FEW_KEYED = 20, DIGIT_BITS = 8 };

/* Doubles that are not negative are in the order of their bits. */
static uint64_t keyed_bits(const Keyed *item) {
    uint64_t bits;
    memcpy(&bits, &item->key, sizeof bits);
    return bits;
}

void keyed_sort(Keyed *items, size_t count, Keyed *spare) {
    if (count > FEW_KEYED) {
        uint64_t least = UINT64_MAX;
        uint64_t most = 0;
        for (size_t i = 0; i < count; i++) {
            uint64_t bits = keyed_bits(&items[i]);
            least = bits < least ? bits : least;
            most = bits > most ? bits : most;
        }
        if (least == most) return;
        int shift = max_int(64 - __builtin_clzll(most - least) - DIGIT_BITS, 0);
        uint32_t ends[(1 << DIGIT_BITS) + 1] = {0};
        for (size_t i = 0; i < count; i++)
            ends[((keyed_bits(&items[i]) - least) >> shift) + 1]++;
        for (int digit = 1; digit < 1 << DIGIT_BITS; digit++)
            ends[digit] += ends[digit - 1];
        for (size_t i = 0; i < count; i++)
            spare[ends[(keyed_bits(&items[i]) - least) >> shift]++] = items[i];
        memcpy(items, spare, count * sizeof *items);
        for (uint32_t digit = 0, first = 0; first < count; first = ends[digit++]) {
            if (ends[digit] - first > FEW_KEYED)
                keyed_sort(items + first, ends[digit] - first, spare);
        }
    }
    /* What is still out of order lies in short runs, which an insertion sort finishes. */
    for (size_t i = 1; i < count; i++) {
        Keyed item = items[i];
        size_t at = i;
        for (; at > 0 && items[at - 1].key > item.key; at--)
            items[at] = items[at - 1];
        items[at] = item;
    }
}
