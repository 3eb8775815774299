#include "api/plans/plans.h"

void plan_free(Plan *plan) {
    shared_drop(plan->points);
    shared_drop(plan->goals);
    mem_free(plan->itinerary.items);
    mem_free(plan->cut.items);
    *plan = (Plan){0};
}

void plan_rows_clear(void *rows) {
    plan_free(&((PlanRows *)rows)->plan);
}

size_t plan_rows_list(Call *call, void *rows, bool (*make)(Call *, Plan *)) {
    Plan *plan = &((PlanRows *)rows)->plan;
    plan_free(plan);
    return make(call, plan) ? plan->itinerary.count + plan->cut.count : 0;
}

void plan_give_visit(const PlanRows *rows, size_t row, VisitPart part, int axis,
                     sqlite3_context *result) {
    const Visit *visit = &rows->plan.itinerary.items[row];
    const Waypoint *waypoint = &visit->waypoint;
    if (part == VISIT_PLACE)
        codec_give(rows->rows.codec, &waypoint->point, axis, result);
    else if (part == VISIT_STEP || part == VISIT_INDEX)
        sqlite3_result_int64(result, part == VISIT_STEP ? waypoint->step : visit->item);
    else if (part == VISIT_EDGE)
        codec_give_edge(rows->rows.codec, waypoint->via, result);
    else if (part == VISIT_FORWARD && waypoint->step > 0)
        sqlite3_result_int(result, visit->forward);
    else if (part == VISIT_COST || part == VISIT_TOTAL)
        sqlite3_result_double(result, part == VISIT_COST ? waypoint->cost : waypoint->total);
    else if (part == VISIT_ITEM && visit->item != NO_ITEM)
        points_give_id(rows->plan.points, visit->item, result);
}
