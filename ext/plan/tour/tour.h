/* One walk from the first of some stops through all the others. */
#ifndef PLAN_TOUR_TOUR_H
#define PLAN_TOUR_TOUR_H

#include "plan/endpoints.h"
#include "plan/itinerary.h"

enum { ORDER_BEST, ORDER_GIVEN };
enum { FINISH_ANYWHERE, FINISH_START, FINISH_LAST };

typedef struct {
    int order, finish;
    double effort;
} TourRequest;

/* The stops are the endpoints' goals: at least one, and none blocked. The walk stays empty unless
 * the status is STATUS_FOUND. Errors go to the job. */
Status tour_find(const Endpoints *endpoints, const TourRequest *request, Itinerary *walk);

#endif
