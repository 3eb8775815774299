/* Landmarks as the Heuristic of one search. */
#ifndef INDEX_LANDMARKS_HEURISTIC_H
#define INDEX_LANDMARKS_HEURISTIC_H

#include "index/landmarks/landmarks.h"
#include "search/target.h"

/* Goals that are spread over more tiles than this lie every way, so no landmark would help. */
enum { MAX_GOAL_TILES = 64 };

/* It must not move. */
typedef struct {
    Heuristic heuristic;
    Target *target;
    Landmarks *landmarks;
    int count;       /* of those in use */
    int back;        /* where in a row the costs to the landmarks are */
    double toll;     /* see metric_reversal_toll; 0 if they are two-way */
    double scale;    /* from costs to units */
    double slack;    /* in units: what rounding may have added to a bound, plus the discount */
    Workspace *work; /* NULL until it holds the bounds inside some tile */

    /* For each landmark, no goal is nearer from it than `ahead`, or further to it than `behind`. */
    uint16_t ahead[MAX_LANDMARKS], behind[MAX_LANDMARKS];
    uint32_t goal_tiles[MAX_GOAL_TILES]; /* those whose goals these two allow for */
    int goal_tile_count;
} LandmarkHeuristic;

/* Gives an aimed target the guidance of the first `count` landmarks, unless they are NULL or could
 * tell it nothing. Whether it did. It can fail the job. landmark_heuristic_end is due either way.
 */
bool landmark_heuristic_begin(LandmarkHeuristic *heuristic, Target *target, Landmarks *landmarks,
                              int count);
void landmark_heuristic_end(LandmarkHeuristic *heuristic);

#endif
