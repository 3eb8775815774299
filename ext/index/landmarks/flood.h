/* The search by which landmarks are measured and repaired. */
#ifndef INDEX_LANDMARKS_FLOOD_H
#define INDEX_LANDMARKS_FLOOD_H

#include "index/landmarks/landmarks.h"
#include "search/sweep/sweep.h"

typedef struct {
    const Worker *worker;
    Direction direction; /* OUT from the seeds, or IN to them */
    const Step *seeds;
    size_t seed_count;
    double most;                /* it goes on from no place whose total, */
    const Heuristic *heuristic; /* plus this bound if there is one, is higher */

    bool swept;
    Sweep sweep; /* its workspace serves the best-first search too */
} LandmarkFlood;

/* Fill in the first part. landmark_flood_end is due even if this fails. */
bool landmark_flood_run(LandmarkFlood *flood);
void landmark_flood_end(LandmarkFlood *flood);

/* INFINITY for a place that was not reached. */
double landmark_flood_total(const LandmarkFlood *flood, Place place);

/* Lowers a landmark's lane to the totals, wherever the block has rows. It cannot stop half way. */
void landmark_flood_store(const LandmarkFlood *flood, const Landmarks *landmarks, int landmark);

#endif
