/* Extra one-way steps between cells: portals, drops, ladders. */
#ifndef GRID_LINKS_H
#define GRID_LINKS_H

#include "grid/point.h"

typedef struct {
    Point from, to;
    double cost;
} Link;

typedef struct {
    Shared shared;
    VEC(Link) forward;
    Link *backward; /* the same with their ends swapped */
    Box entrances;
} Links;

/* Push to `forward`, then call links_index. */
Links *links_new(Job *job);
bool links_index(Job *job, Links *links);

/* The links whose `from` is the point: *count of them. */
const Link *links_at(const Links *links, bool backward, Point point, size_t *count);

/* Either may be NULL. */
bool links_equal(const Links *a, const Links *b);

#endif
