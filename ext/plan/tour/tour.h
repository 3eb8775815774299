/* One walk through some stops. */
#ifndef PLAN_TOUR_TOUR_H
#define PLAN_TOUR_TOUR_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

enum { ORDER_BEST, ORDER_GIVEN };
enum { BEGIN_FIRST, BEGIN_ANYWHERE };
enum { FINISH_ANYWHERE, FINISH_START, FINISH_LAST };

typedef struct {
    int order, begin, finish;
    double effort;
} TourRequest;

/* A round trip costs the same from any of its stops, so it begins at the first. */
static inline bool tour_chooses_start(const TourRequest *request) {
    return request->begin == BEGIN_ANYWHERE && request->finish != FINISH_START;
}

/* The stops are the endpoints' goals: at least one, and none blocked. If there is no walk, it stays
 * empty and the endpoints' status says why. Errors go to the job. */
void tour_find(Endpoints *endpoints, const TourRequest *request, Itinerary *walk);

#endif
