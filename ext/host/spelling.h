/* The name that a user probably meant. */
#ifndef HOST_SPELLING_H
#define HOST_SPELLING_H

#include <stddef.h>

/* Set `typed`, and leave the rest zero. */
typedef struct {
    const char *typed;
    const char *meant; /* the nearest name so far, or NULL if none is near */
    size_t edits;
} Spelling;

void spelling_offer(Spelling *spelling, const char *name);

#endif
