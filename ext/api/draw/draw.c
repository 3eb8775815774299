/* astar_draw: a map, a path and the search for it, as text or SVG. */
#include "api/draw/draw.h"

#include "api/question.h"
#include "host/sql.h"

static bool draw_check_options(Job *job, const Options *options) {
    if (!options->animate) return true;
    if (options->format != FORMAT_SVG)
        return job_fail(job, "option \"animate\" needs \"format\":\"svg\"; add that, or ask for "
                             "\"explored\" to see the search in text");
    if (options_has(options, "explored") && !options->explored)
        return job_fail(job, "option \"animate\" shows what was explored, so it cannot go with "
                             "\"explored\":false; remove one of them");
    return true;
}

static bool draw_search(Call *call, Drawing *drawing) {
    Route *route = &drawing->route;
    if (drawing->picture.explored) route->trace = &drawing->trace;
    call_route(call, route);
    if (route->outcome.status > STATUS_PARTIAL) route->waypoints.count = 0;
    /* "snap" may have moved either end. */
    size_t count = route->waypoints.count;
    if (count > 0) drawing->ends[0] = route->waypoints.items[0].point;
    if (count > 0 && route->outcome.status == STATUS_FOUND && call->query.within == 0)
        drawing->ends[1] = route->waypoints.items[count - 1].point;
    return job_ok(call->job);
}

Drawing draw_begin(const Call *call) {
    return (Drawing){.job = call->job,
                     .metric = call->planner.metric,
                     .svg = call->options->format == FORMAT_SVG,
                     .unbounded = call->options->reading.min_cost != NULL,
                     .picture = {.floors = call->twin->kind == KIND_FLOORS}};
}

void draw_write(const Drawing *drawing, sqlite3_context *result) {
    sqlite3_str *out = sqlite3_str_new(drawing->job->host->db);
    if (drawing->svg)
        picture_write_svg(drawing->job, &drawing->picture, out);
    else
        picture_write_text(drawing->job, &drawing->picture, out);
    draw_give_text(drawing->job, out, result);
}

void draw_give_text(Job *job, sqlite3_str *out, sqlite3_context *result) {
    char *text = sql_finish(job, out);
    if (text) sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT);
    mem_free(text);
}

static void draw_give(Call *call, sqlite3_context *result) {
    const Options *options = call->options;
    Drawing drawing = draw_begin(call);
    drawing.ends[0] = call->ends[0];
    drawing.ends[1] = call->ends[1];
    drawing.picture.explored = options->explored || options->animate;
    drawing.picture.animated = options->animate;
    if (draw_check_options(call->job, options) && draw_search(call, &drawing) &&
        drawing_compose(&drawing) && draw_caption(call, &drawing))
        draw_write(&drawing, result);
    drawing_free(&drawing);
}

const Question draw_question = {.name = "_draw",
                                .parameters = {"start", "goal"},
                                .use = USE_DRAW,
                                .grids_only = true,
                                .give = draw_give};
