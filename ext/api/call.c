#include "api/call.h"

#include "store/sides.h"

#include <string.h>

bool call_begin(Call *call, Job *job, Scope *scope, sqlite3_value *options, unsigned use,
                const char *function) {
    call->job = job;
    call->scope = scope;
    call->has_map = false;
    call->avoid = call->held[0] = call->held[1] = NULL;
    call->options = scope ? connection_options(job, options, use, function) : NULL;
    if (call->options) call->style = call->options->style;
    return call->options != NULL;
}

/* A cell outside a wrapped axis could be neither reached nor left. */
static void call_check_wrap(Call *call) {
    const Survey *survey = &call->map.terrain->grid.survey;
    Point wrap = call->style.rules.wrap;
    for (int axis = 0; axis < 2; axis++) {
        long long period = axis ? wrap.y : wrap.x;
        long long low = axis ? survey->box.low.y : survey->box.low.x;
        long long high = axis ? survey->box.high.y : survey->box.high.x;
        if (period == 0 || (low >= 0 && high < period)) continue;
        job_record(call->job, SQLITE_ERROR,
                   "option \"wrap\" has %c run from 0 to %lld, but %s has a cell at %c=%lld; "
                   "correct the option, or shift the coordinates in a view",
                   "xy"[axis], period - 1, call->map.source->name, "xy"[axis],
                   low < 0 ? low : high);
    }
}

void call_end(Call *call) {
    if (call->has_map) {
        if (call->map.terrain && call->map.terrain->grid.read_block) call_check_wrap(call);
        map_close(&call->map);
        shared_drop(call->style.rules.links);
    }
    shared_drop(call->avoid);
    shared_drop(call->held[0]);
    shared_drop(call->held[1]);
    shared_drop(call->options);
}

const char *argument_name(Job *job, sqlite3_value *argument, const char *what) {
    Value name;
    if (!value_peek(job, argument, &name)) return NULL;
    if (name.type == SQLITE_TEXT && strlen(name.bytes) == name.size) return name.bytes;
    job_record(job, SQLITE_ERROR, "%s must be the name of a table or view in single quotes, not %s",
               what, value_shown(&name).text);
    return NULL;
}

bool call_pair(Call *call, sqlite3_value **arguments, const char *what, Point *pair) {
    int64_t *coordinates[] = {&pair->x, &pair->y};
    bool given = true;
    for (size_t i = 0; i < COUNT_OF(coordinates); i++) {
        Value value;
        if (!value_read(call->job, arguments[i], &value)) return false;
        *coordinates[i] = value.integer;
        if (value.whole) continue;
        given = false;
        if (value_is_blank(&value)) continue;
        return job_fail(call->job,
                        "the %s has the coordinate %s, but coordinates must be whole numbers of "
                        "64 bits; round it, or check the order of the arguments",
                        what, value_shown(&value).text);
    }
    return given;
}

static Points *call_points_of_json(const Call *call, const Json *array, const char *what) {
    Job *job = call->job;
    if (array->type != JSON_ARRAY) {
        job_record(job, SQLITE_ERROR,
                   "%s must be a JSON array of pairs, like '[[1,2],[3,4]]', not %s", what,
                   json_shown(array).text);
        return NULL;
    }
    Points *points = points_new(job);
    if (!points) return NULL;
    JSON_EACH (pair, array) {
        if (pair->type != JSON_ARRAY || pair->count != 2 || pair->span != 3 ||
            !pair[1].value.whole || !pair[2].value.whole || pair[1].type == JSON_BOOLEAN ||
            pair[2].type == JSON_BOOLEAN) {
            job_record(job, SQLITE_ERROR,
                       "item %d of %s is not a pair of whole numbers; write points as "
                       "[[1,2],[3,4]]%s",
                       (int)points->list.count + 1, what,
                       pair->type == JSON_TEXT ? ", and wrap a pair that is text in json()" : "");
            break;
        }
        Point point = call_point(call, (Point){pair[1].value.integer, pair[2].value.integer});
        if (!VEC_PUSH(job, &points->list, point)) break;
    }
    return shared_finish(job, points);
}

static Points *call_points_of_text(Call *call, const Value *text, const char *what,
                                   bool allow_table) {
    Job *job = call->job;
    Value trimmed = value_trimmed(*text);
    if (text->type == SQLITE_BLOB ||
        (text->type == SQLITE_TEXT && trimmed.size > 0 && trimmed.bytes[0] == '[')) {
        ParsedAs as = call->map.cached->by_rows ? PARSED_ROW_POINTS : PARSED_POINTS;
        Points *points = connection_recall(connection_of(job), as, text);
        if (points) return points;
        Json *json = json_parse(job, text, what);
        points = json ? call_points_of_json(call, json, what) : NULL;
        json_free(json);
        connection_remember(job, as, text, points);
        return shared_finish(job, points);
    }
    if (text->type == SQLITE_TEXT && allow_table)
        return sides_points(job, call->scope, text->bytes, &call->options->reading);
    job_record(job, SQLITE_ERROR,
               "%s must be a JSON array of pairs, like '[[1,2],[3,4]]'%s, not %s", what,
               allow_table ? ", or the name of a table" : "", value_shown(text).text);
    return NULL;
}

Points *call_points(Call *call, sqlite3_value *argument, const char *what, bool allow_table) {
    Value text;
    if (!job_ok(call->job) || !value_peek(call->job, argument, &text) || text.type == SQLITE_NULL)
        return NULL;
    return call->held[call->held[0] != NULL] = call_points_of_text(call, &text, what, allow_table);
}

static void call_read_avoid(Call *call) {
    const Json *avoid = call->options->avoid;
    const char *what = "the option \"avoid\"";
    if (avoid->type == JSON_ARRAY) {
        Points **parsed = &call->options->avoid_points[call->map.cached->by_rows];
        if (!*parsed) *parsed = call_points_of_json(call, avoid, what);
        call->avoid = shared_hold(*parsed);
    } else {
        call->avoid = call_points_of_text(call, &avoid->value, what, true);
    }
    if (call->avoid && call->avoid->list.count > 0 && points_index(call->job, call->avoid))
        call->style.avoid = call->avoid;
}

bool call_open_map(Call *call, sqlite3_value *source, bool whole) {
    Job *job = call->job;
    const Options *options = call->options;
    Store *store = &connection_of(job)->store;
    const char *name = argument_name(job, source, "the source");
    if (!name || !scope_enter(job, store, call->scope)) return false;
    call->has_map = true;
    if (!map_open(job, call->scope, name, &options->reading, whole || call->style.landmarks > 0,
                  &call->map))
        return false;
    call->scene = (Scene){job, &store->pool, call->map.terrain, &call->style};
    if (options->wrap) call_check_wrap(call);
    if (options->links && job_ok(job))
        call->style.rules.links = sides_links(job, call->scope, options->links, &options->reading);
    if (options->avoid && job_ok(job)) call_read_avoid(call);
    return job_ok(job);
}

bool call_open_ends(Call *call, sqlite3_value **arguments, Point ends[2]) {
    bool has_start = call_pair(call, arguments + 1, "start", &ends[0]);
    bool has_goal = call_pair(call, arguments + 3, "goal", &ends[1]);
    if (!has_start || !has_goal || !call_open_map(call, arguments[0], false)) return false;
    ends[0] = call_point(call, ends[0]);
    ends[1] = call_point(call, ends[1]);
    return true;
}

bool fail_at_limit(Job *job, const Method *method) {
    return job_fail(
        job, "the search gave up after %lld expansions, the limit \"max_expanded\"; raise it",
        (long long)method->max_expanded);
}

/* Completes "the start at (x=1, y=2) ... cells". */
static const char *call_why_blocked(const Call *call, bool is_start, Point point) {
    const Grid *grid = &call->map.terrain->grid;
    double cost = grid_cost(grid, grid_find(grid, point));
    if (isnan(cost)) return "is not in";
    if (!cost_is_open(cost)) return "is a wall in";
    if (!is_start && call->style.avoid && points_contain(call->style.avoid, point))
        return "is made a wall by the option \"avoid\" in";
    return "has a wall under a mover of this \"size\" in";
}

bool call_judge(Call *call, Status status, Point blocked) {
    Job *job = call->job;
    if (status == STATUS_LIMIT) return fail_at_limit(job, &call->style.method);
    if (status < STATUS_BLOCKED_START || !call->style.strict) return job_ok(job);
    const Map *map = &call->map;
    const Grid *grid = &map->terrain->grid;
    const char *emptiness =
        map->reading->where ? ", where no row matches the option \"where\"" : ", which has no rows";
    Axes axes;
    if (!reading_axes(job, map->reading, map->source, &axes)) return false;
    bool is_start = status == STATUS_BLOCKED_START;
    return job_fail(job,
                    "the %s %s %s %s%s; choose an open cell, or pass {\"strict\":false} to "
                    "treat it as unreachable",
                    is_start ? "start" : "goal", axes_shown(&axes, blocked).text,
                    call_why_blocked(call, is_start, blocked), map->source->name,
                    grid->survey.rows == 0 && !grid->read_block ? emptiness : "");
}
