/* What a picture of a tour, a fleet or a cut has besides its map. */
#ifndef DRAW_PINS_H
#define DRAW_PINS_H

#include "draw/viewport.h"

typedef enum { PIN_START, PIN_GOAL, PIN_STOP, PIN_CUT, PIN_UNIT, PIN_UNIT_GOAL, PIN_KINDS } PinKind;

typedef struct {
    Spot spot; /* may be NO_SPOT */
    PinKind kind;
    uint32_t number;                 /* a stop's turn in the tour, or a unit's place in the list */
    uint32_t first_move, move_count; /* of a unit: one for each tick, in the picture's `moves` */
    char glyph[3];                   /* for text */
} Pin;

Pin pin_new(Spot spot, PinKind kind, uint32_t number);

/* For the legends. */
const char *pin_label(PinKind kind);

#endif
