#include "api/plans/plans.h"

Itinerary *plan_begin(void *rows, const VisitPart *parts) {
    PlanRows *plan = rows;
    plan_clear(plan);
    plan->parts = parts;
    return &plan->itinerary;
}

void plan_clear(void *rows) {
    PlanRows *plan = rows;
    mem_free(plan->itinerary.items);
    plan->itinerary = (Itinerary){0};
}

void plan_column(void *rows, size_t row, int column, sqlite3_context *result) {
    const PlanRows *plan = rows;
    const Visit *visit = &plan->itinerary.items[row];
    const Waypoint *waypoint = &visit->waypoint;
    VisitPart part = plan->parts[rows_part(rows, column).output];
    if (part == VISIT_PLACE)
        codec_give(plan->rows.codec, &waypoint->point, rows_part(rows, column).axis, result);
    else if (part == VISIT_STEP || part == VISIT_INDEX)
        sqlite3_result_int64(result, part == VISIT_STEP ? waypoint->step : visit->item);
    else if (part == VISIT_EDGE)
        codec_give_edge(plan->rows.codec, waypoint->via, result);
    else if (part == VISIT_FORWARD && waypoint->step > 0)
        sqlite3_result_int(result, visit->forward);
    else if (part == VISIT_COST || part == VISIT_TOTAL)
        sqlite3_result_double(result, part == VISIT_COST ? waypoint->cost : waypoint->total);
    else if (part == VISIT_ID && visit->item != NO_ITEM)
        points_give_id(plan->rows.lists[0], visit->item, result);
}
