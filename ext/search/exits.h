/* A byte for each cell of a packed grid, that lets a sweep pass over the runs that find nothing.
 * For each straight heading it says whether the next cell is open, and whether a run that way ends
 * at a corner and not at a wall. A wall's byte is 0. Cells are numbered as the bits of the rows. */
#ifndef SEARCH_EXITS_H
#define SEARCH_EXITS_H

#include "base/compiler.h"
#include "grid/rules.h"

SPECIALISED uint8_t exit_open(int heading) {
    return (uint8_t)(1U << heading);
}

SPECIALISED uint8_t exit_leads(int heading) {
    return (uint8_t)(2U << heading);
}

/* The sides that open where a step goes from a cell with these exits to one with those. */
SPECIALISED uint8_t exits_corners(uint8_t from, uint8_t to, int heading) {
    return (
        uint8_t)(to & ~from &
                 (exit_open(heading_turned(heading, 2)) | exit_open(heading_turned(heading, -2))));
}

typedef struct {
    uint8_t *bytes;
    const uint8_t *open; /* a bit for each cell */
    size_t pitch;        /* a multiple of 64 */
    size_t height;       /* without the border */
} Exits;

SPECIALISED size_t exits_offset(const Exits *exits, int heading) {
    return (size_t)heading_dy(heading) * exits->pitch + (size_t)heading_dx(heading);
}

/* The bytes start as zeros. */
void exits_derive(const Exits *exits);

/* After the cell's bit has changed. */
void exits_update(const Exits *exits, size_t cell);

#endif
