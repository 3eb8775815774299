/* The sets of places that can reach each other. */
#ifndef INDEX_REGIONS_H
#define INDEX_REGIONS_H

#include "metric/metric.h"

typedef struct {
    Shared shared;
    uint32_t *labels; /* for each place, from 1; 0 where the mover cannot stand */
    uint32_t count;
    VEC(bool) leaks;   /* for each label less 1: some step leads out of that region */
    VEC(Place) places; /* empty until regions_places */
} Regions;

/* The world must be loaded. Turning makes no difference. If `ordered`, the regions are numbered in
 * the point_order of their first places, and regions_separate may not be asked. */
Regions *regions_label(Job *job, Metric *metric, bool ordered);

/* The places that have a label, in point_order. The regions make the list once, and keep it. */
const Place *regions_places(Job *job, Regions *regions, const World *world, size_t *count);

/* Whether the labels show that no path leads from one open place to another. */
static inline bool regions_separate(const Regions *regions, Place from, Place to) {
    uint32_t label = regions->labels[from];
    return label && label != regions->labels[to] && !regions->leaks.items[label - 1];
}

size_t regions_size(const void *regions);

#endif
