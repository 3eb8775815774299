/* Labels regions by the quickest method that suits, and puts them in the order that users see. */
#ifndef INDEX_LABELLING_H
#define INDEX_LABELLING_H

#include "index/regions.h"

/* The world must be loaded. If `ordered`, the regions are numbered in the point_order of their
 * first places, and regions_separate may not be asked. The result is held for the caller. */
Regions *regions_label(Job *job, Metric *metric, bool ordered);

/* The places that have a label, in point_order. The list is made once, and belongs to the regions.
 */
const Place *regions_places(Job *job, Regions *regions, const World *world, size_t *count);

#endif
