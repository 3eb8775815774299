#include "api/lists.h"

Points *list_of_argument(Job *job, const ListRequest *request, const Value *argument) {
    uint64_t as = PARSED_POINTS + request->codec->stamp * POINTS_FORMS + request->form;
    Points *points = connection_recall(connection_of(job), as, argument);
    if (points) return points;
    points = points_of_value(job, request, argument);
    if (points && points->listed) connection_remember(job, as, argument, points);
    return shared_finish(job, points);
}

Points *list_of_option(Job *job, const ListRequest *request, PointsOption *option) {
    if (option->json->type == JSON_TEXT)
        return list_of_argument(job, request, &option->json->value);
    if (option->points && option->points->stamp == request->codec->stamp)
        return shared_hold(option->points);
    Points *points = points_of_json(job, request, option->json);
    shared_drop(option->points);
    option->points = points && points->listed ? shared_hold(points) : NULL;
    return points;
}
