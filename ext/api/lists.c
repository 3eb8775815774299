#include "api/lists.h"

static Points *list_of_table(Job *job, const ListRequest *request, const Json *table) {
    if (!(request->form & POINTS_NOT_A_TABLE)) {
        return points_of_table(job, request->scope, table, request->reading, request->codec,
                               request->form);
    }
    points_refuse(job, request->codec->kind, request->form, request->what, json_shown(table).text);
    return NULL;
}

static Points *list_of_json(Job *job, const ListRequest *request, const Json *json) {
    return json_member(json, "table")
               ? list_of_table(job, request, json)
               : points_of_json(job, json, request->codec, request->form, request->what);
}

Points *list_of_argument(Job *job, const ListRequest *request, const Value *argument) {
    const PointCodec *codec = request->codec;
    bool is_array = json_text_begins(argument, '[');
    if (argument->type != SQLITE_BLOB && !is_array && !json_text_begins(argument, '{')) {
        if (argument->type == SQLITE_TEXT)
            return list_of_table(job, request, &(Json){.type = JSON_TEXT, .value = *argument});
        points_refuse(job, codec->kind, request->form, request->what, value_shown(argument).text);
        return NULL;
    }
    uint64_t as = PARSED_POINTS + codec->stamp * POINTS_FORMS + request->form;
    Points *points = connection_recall(connection_of(job), as, argument);
    if (points) return points;
    if (is_array) {
        points = points_of_text(job, argument, codec, request->form, request->what);
    } else {
        Json *json = json_parse(job, argument, request->what);
        points = json ? list_of_json(job, request, json) : NULL;
        json_free(json);
    }
    if (points && points->listed) connection_remember(job, as, argument, points);
    return shared_finish(job, points);
}

Points *list_of_option(Job *job, const ListRequest *request, PointsOption *option) {
    if (option->json->type == JSON_TEXT)
        return list_of_argument(job, request, &option->json->value);
    if (option->points && option->points->stamp == request->codec->stamp)
        return shared_hold(option->points);
    Points *points = list_of_json(job, request, option->json);
    shared_drop(option->points);
    option->points = points && points->listed ? shared_hold(points) : NULL;
    return points;
}
