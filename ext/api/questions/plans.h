/* The rows of a tour, a fleet or a cut, for the questions that draw them. */
#ifndef API_QUESTIONS_PLANS_H
#define API_QUESTIONS_PLANS_H

#include "api/call.h"
#include "plan/plans.h"

typedef struct {
    Rows rows;
    Itinerary itinerary;
    const int *parts; /* what each of the question's outputs shows of a Visit */
} PlanRows;

void plan_clear(void *rows);

#endif
