/* The sets of places that can reach each other. */
#ifndef INDEX_REGIONS_H
#define INDEX_REGIONS_H

#include "metric/metric.h"

typedef struct {
    Shared shared;
    size_t place_limit;
    uint32_t *labels; /* for each place, from 1; 0 where the mover cannot stand */
    uint32_t count;
    VEC(bool) leaks;   /* for each label less 1: some step leads out of that region */
    VEC(Place) places; /* empty until regions_places */
} Regions;

/* With no labels yet. */
Regions *regions_new(Job *job);

/* The world must be fully loaded. Turning makes no difference. */
Regions *regions_build(Job *job, Metric *metric);

/* Whether the labels show that no path leads from one open place to another. */
static inline bool regions_separate(const Regions *regions, Place from, Place to) {
    uint32_t label = regions->labels[from];
    return label && label != regions->labels[to] && !regions->leaks.items[label - 1];
}

size_t regions_size(const void *regions);

#endif
