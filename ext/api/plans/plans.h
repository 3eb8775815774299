/* What tours, fleets, cuts and alternatives share: their rows are an itinerary. */
#ifndef API_PLANS_PLANS_H
#define API_PLANS_PLANS_H

#include "api/question.h"
#include "plan/itinerary.h"

/* What a column shows of a Visit. */
typedef enum {
    VISIT_STEP,
    VISIT_PLACE,
    VISIT_COST,
    VISIT_TOTAL,
    VISIT_ID,    /* of its stop or its unit */
    VISIT_INDEX, /* of its path */
    VISIT_EDGE,
    VISIT_FORWARD
} VisitPart;

typedef struct {
    Rows rows;
    Itinerary itinerary;
    const VisitPart *parts; /* one for each of the question's outputs */
} PlanRows;

/* Begins a question's `list`: empties the rows, and gives their itinerary. */
Itinerary *plan_begin(void *rows, const VisitPart *parts);

/* A question's `column` and `clear`. */
void plan_column(void *rows, size_t row, int column, sqlite3_context *result);
void plan_clear(void *rows);

#endif
