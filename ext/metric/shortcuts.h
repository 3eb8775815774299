/* What links do to the bound by distance. A link that costs no less for each unit of its span than
 * the bound's rate leaves the bound true. So the few cheapest are listed, for a search to reckon
 * with one by one, and the rest only cap the rate. */
#ifndef METRIC_SHORTCUTS_H
#define METRIC_SHORTCUTS_H

#include "metric/distance.h"

typedef struct {
    Link link;
    double rate; /* its cost for each unit of its span; below 0 if no walk could replace it */
} CheapLink;

typedef struct {
    Distance lengths;    /* what spans are measured by. With very many stairs, it ignores floors */
    double rate;         /* the least of any link that is not listed */
    VEC(CheapLink) list; /* in the links' order */
} Shortcuts;

/* `links` may be NULL. Free the list even if this fails. */
bool shortcuts_find(Job *job, Shortcuts *shortcuts, const Links *links, const Distance *lengths);

#endif
