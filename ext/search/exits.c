#include "search/exits.h"

#include "search/bits.h"

#define EACH_BYTE 0x0101010101010101U

enum { VECTOR = 32 };

/* A byte of 0 or 1 for each of the low eight bits. */
static inline uint64_t bits_to_bytes(unsigned bits) {
    return (((bits & 0xff) * EACH_BYTE & 0x8040201008040201U) + 0x7f * EACH_BYTE) >> 7 & EACH_BYTE;
}

/* Sets which neighbours are open, for the eight cells from 8 * group. */
static inline void exits_look_round(const Exits *exits, size_t group) {
    const uint8_t *open = exits->open + group;
    size_t row = exits->pitch / 8;
    unsigned here = *open;
    uint64_t bytes = bits_load(exits->bytes + 8 * group) & 0xaa * EACH_BYTE;
    bytes |= bits_to_bytes(here & (here >> 1 | (unsigned)open[1] << 7)) << EAST;
    bytes |= bits_to_bytes(here & open[row]) << SOUTH;
    bytes |= bits_to_bytes(here & (here << 1 | open[-1] >> 7)) << WEST;
    bytes |= bits_to_bytes(here & *(open - row)) << NORTH;
    bits_store(exits->bytes + 8 * group, bytes);
}

/* A cell's exit_leads bit, from its exits and those of the next cell. */
SPECIALISED uint8_t exits_lead(uint8_t here, uint8_t next, int heading) {
    uint8_t ahead = (uint8_t)((next & exit_leads(heading)) | exits_corners(here, next, heading));
    return (uint8_t)((ahead ? here << 1 : 0) & exit_leads(heading));
}

SPECIALISED void exits_lead_across(uint8_t *row, size_t pitch) {
    uint8_t east = 0;
    uint8_t west = 0;
    for (size_t x = 0; x < pitch; x++) {
        west = row[x] |= exits_lead(row[x], west, WEST);
        east = row[pitch - 1 - x] |= exits_lead(row[pitch - 1 - x], east, EAST);
    }
}

SPECIALISED void exits_lead_to_row(uint8_t *restrict row, const uint8_t *restrict next,
                                   size_t pitch, int heading) {
    for (size_t x = 0; x < pitch / VECTOR * VECTOR; x++)
        row[x] |= exits_lead(row[x], next[x], heading);
}

void exits_derive(const Exits *exits) {
    const size_t pitch = exits->pitch;
    for (size_t y = 1; y <= exits->height; y++) {
        for (size_t group = y * pitch / 8; group < (y + 1) * pitch / 8; group++)
            exits_look_round(exits, group);
        uint8_t *row = exits->bytes + y * pitch;
        exits_lead_across(row, pitch);
        exits_lead_to_row(row, row - pitch, pitch, NORTH);
    }
    for (size_t y = exits->height; y > 0; y--)
        exits_lead_to_row(exits->bytes + y * pitch, exits->bytes + (y + 1) * pitch, pitch, SOUTH);
}

/* Mends the cell's bit for the heading, and those of the cells that lead to it. */
static void exits_mend(const Exits *exits, size_t cell, int heading) {
    size_t offset = exits_offset(exits, heading);
    uint8_t *bytes = exits->bytes;
    for (bool first = true;; first = false, cell -= offset) {
        uint8_t lead = exits_lead(bytes[cell], bytes[cell + offset], heading);
        if (!first && lead == (bytes[cell] & exit_leads(heading))) return;
        bytes[cell] = (uint8_t)((bytes[cell] & ~exit_leads(heading)) | lead);
    }
}

void exits_update(const Exits *exits, size_t cell) {
    size_t changed[1 + HEADINGS / 2] = {cell};
    size_t count = 1;
    for (int heading = 0; heading < HEADINGS; heading += 2) {
        changed[count] = cell + exits_offset(exits, heading);
        count += bit_at(exits->open, changed[count]);
    }
    for (size_t i = 0; i < count; i++)
        exits_look_round(exits, changed[i] / 8);
    for (size_t i = 0; i < count; i++) {
        for (int heading = 0; heading < HEADINGS; heading += 2)
            exits_mend(exits, changed[i], heading);
    }
}
