/* Landmarks as the Guide of one search. */
#ifndef INDEX_LANDMARK_GUIDE_H
#define INDEX_LANDMARK_GUIDE_H

#include "index/landmarks.h"
#include "search/target.h"

/* It must not move. */
typedef struct {
    Guide guide;
    Target *target;
    Landmarks *landmarks;
    int count;       /* of those in use */
    int back;        /* where in a row the costs to the landmarks are */
    double toll;     /* see landmarks_toll; 0 if they are two-way */
    double scale;    /* from costs to units */
    double slack;    /* in units: what rounding may have added to a bound */
    Workspace *work; /* NULL until it holds the bounds inside some tile */

    /* For each landmark, no goal is nearer from it than `ahead`, or further to it than `behind`. */
    uint16_t ahead[MOST_LANDMARKS], behind[MOST_LANDMARKS];
} LandmarkGuide;

/* Gives an aimed target the guidance of the first `count` landmarks, unless they are NULL or could
 * tell it nothing. Whether it did. It can fail the job. landmark_guide_end is due either way. */
bool landmark_guide_begin(LandmarkGuide *guide, Target *target, Landmarks *landmarks, int count);
void landmark_guide_end(LandmarkGuide *guide);

#endif
