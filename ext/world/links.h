/* One-way steps that a table lists: links, such as portals and stairs, or crossings. */
#ifndef WORLD_LINKS_H
#define WORLD_LINKS_H

#include "world/point.h"

typedef struct {
    Point from, to;
    double cost; /* a crossing that is closed has INFINITY */
} Link;

typedef struct {
    Shared shared;
    VEC(Link) forward;      /* in point_order of `from`, then of `to` */
    Link *backward;         /* the same with their ends swapped */
    double cheapest;        /* of those that cost anything */
    size_t zero_cost_count; /* how many cost nothing */
} Links;

/* Push to `forward`, then call links_index. */
Links *links_new(Job *job);
bool links_index(Job *job, Links *links);

/* The links that leave a box, or, with their ends swapped, those that enter it. Takes NULL. */
static inline BoxWalk links_in(const Links *links, bool entering, Box box) {
    if (!links) return (BoxWalk){0};
    return box_walk(entering ? links->backward : links->forward.items, links->forward.count,
                    sizeof(Link), box);
}

/* The cheapest link from one point to another, or NULL. Takes NULL. */
const Link *links_find(const Links *links, Point from, Point to);

#endif
