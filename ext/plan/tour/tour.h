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

enum { ORDER_EXACT_STOPS = 16 };

/* The costs from which stops are put in order: for a walk from stop 0 to stop count - 1. */
typedef struct {
    uint32_t count; /* at least 2 */
    double *costs;  /* [from * count + to]; infinite where there is no way */
} Legs;

static inline double leg_cost(const Legs *legs, uint32_t from, uint32_t to) {
    return legs->costs[(size_t)from * legs->count + to];
}

/* Each fills order[0 .. count), unless the job fails, and gives whether every leg of that has a
 * way. The second overwrites the costs. */
bool order_exactly(Job *job, const Legs *legs, uint32_t *order);
bool order_by_search(Job *job, const Legs *legs, double effort, uint32_t *order);

#endif
