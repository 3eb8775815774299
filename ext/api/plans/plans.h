/* Tours, fleets and cuts from a call's arguments, for their rows and for their drawings. */
#ifndef API_PLANS_PLANS_H
#define API_PLANS_PLANS_H

#include "api/question.h"
#include "plan/cut.h"
#include "plan/itinerary.h"

enum { MAX_STOPS = 5000, MAX_UNITS = 20000 };

/* Start with zeros. */
typedef struct {
    Points *points; /* held: the stops, the units or the starts. NULL if an argument is */
    Points *goals;  /* held, of a cut */
    Itinerary itinerary;
    VEC(Point) cut; /* in point_order */
} Plan;

/* Each takes an empty plan. It stays without rows where there is none. */
bool plan_tour(Call *call, Plan *plan);
bool plan_fleet(Call *call, Plan *plan);
bool plan_cut(Call *call, Plan *plan);
/* Leaves it empty. */
void plan_free(Plan *plan);

typedef struct {
    Rows rows;
    Plan plan;
} PlanRows;

void plan_rows_clear(void *rows);

/* Makes the rows anew by one of the functions above, and gives how many there are. */
size_t plan_rows_list(Call *call, void *rows, bool (*make)(Call *, Plan *));

/* What the columns of an itinerary show. */
typedef enum {
    VISIT_STEP,
    VISIT_PLACE,
    VISIT_COST,
    VISIT_TOTAL,
    VISIT_ITEM,
    VISIT_EDGE,
    VISIT_INDEX,
    VISIT_FORWARD
} VisitPart;
void plan_give_visit(const PlanRows *rows, size_t row, VisitPart part, int axis,
                     sqlite3_context *result);

#endif
