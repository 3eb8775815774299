/* The lines above a picture: what was asked, what was found, and all that is left out. */
#include "api/drawing.h"
#include "host/sql.h"

static const char *caption_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

static void caption_point(const Drawing *drawing, sqlite3_str *out, const char *lead, Point point) {
    bool by_rows = drawing->call.map.cached->by_rows;
    sqlite3_str_appendf(out, by_rows ? "%s (row=%lld, col=%lld)" : "%s (x=%lld, y=%lld)", lead,
                        (long long)(by_rows ? point.y : point.x),
                        (long long)(by_rows ? point.x : point.y));
}

static void caption_box(const Drawing *drawing, sqlite3_str *out, Box box) {
    bool by_rows = drawing->call.map.cached->by_rows;
    if (by_rows) box = (Box){{box.low.y, box.low.x}, {box.high.y, box.high.x}};
    sqlite3_str_appendf(
        out, by_rows ? "row %lld to %lld, col %lld to %lld" : "x %lld to %lld, y %lld to %lld",
        (long long)box.low.x, (long long)box.high.x, (long long)box.low.y, (long long)box.high.y);
}

static void caption_title(const Drawing *drawing, sqlite3_str *out) {
    const Outcome *outcome = &drawing->route.outcome;
    caption_quote(out, drawing->call.map.source->name);
    if (outcome->status <= STATUS_PARTIAL)
        sqlite3_str_appendf(out, ": %lld step%s, cost %s", (long long)outcome->steps,
                            caption_plural(outcome->steps), cost_shown(outcome->total).text);
    else
        sqlite3_str_appendall(out, ": no path");
    if (outcome->status == STATUS_PARTIAL) sqlite3_str_appendall(out, ", short of the goal");
    if (outcome->status == STATUS_BLOCKED_START)
        sqlite3_str_appendall(out, ", the start is blocked");
    if (outcome->status == STATUS_BLOCKED_GOAL) sqlite3_str_appendall(out, ", the goal is blocked");
    sqlite3_str_appendall(out, "\n");
}

static void caption_window(const Drawing *drawing, sqlite3_str *out) {
    const Window *window = &drawing->picture.window;
    Box shown = {
        {window->x.first, window->y.first},
        {extent_at(window->x, window->x.count - 1), extent_at(window->y, window->y.count - 1)}};
    sqlite3_str_appendall(out, drawing->cropped ? "\nCropped to " : "; showing ");
    caption_box(drawing, out, shown);
    if (shown.high.x < shown.low.x || shown.high.y < shown.low.y)
        sqlite3_str_appendall(out, ", over the seam");
    if (drawing->cropped && !drawing->call.options->reading.min_cost) {
        sqlite3_str_appendall(out, "; the map has ");
        caption_box(drawing, out, drawing->call.map.terrain->grid.survey.box);
    }
    sqlite3_str_appendall(out, "\n");
}

static void caption_omissions(const Drawing *drawing, sqlite3_str *out) {
    const Picture *picture = &drawing->picture;
    int64_t hidden = 0;
    for (size_t i = 1; i < drawing->route.waypoints.count; i++)
        hidden += !spot_shown(drawing_spot(drawing, drawing->route.waypoints.items[i].point));
    if (!spot_shown(picture->start)) sqlite3_str_appendall(out, "Not shown: the start\n");
    if (hidden > 0)
        sqlite3_str_appendf(out, "Not shown: %lld step%s of the path%s\n", (long long)hidden,
                            caption_plural(hidden),
                            spot_shown(picture->goal) ? "" : ", and the goal");
    else if (!spot_shown(picture->goal))
        sqlite3_str_appendall(out, "Not shown: the goal\n");
    int64_t links = (int64_t)drawing->links_left_out;
    if (links > 0)
        sqlite3_str_appendf(out, "Not shown: %lld more link%s\n", (long long)links,
                            caption_plural(links));
}

bool drawing_caption(Drawing *drawing) {
    const Outcome *outcome = &drawing->route.outcome;
    sqlite3_str *out = sqlite3_str_new(drawing->call.job->host->db);
    caption_title(drawing, out);
    caption_point(drawing, out, "From", drawing->ends[0]);
    caption_point(drawing, out, " to", drawing->ends[1]);
    caption_window(drawing, out);
    if (drawing->picture.mover_size > 1)
        sqlite3_str_appendf(out, "The mover is %d cells square; the path is that of its top left\n",
                            drawing->picture.mover_size);
    if (drawing->events.count > 0)
        sqlite3_str_appendf(out, "Searched by %s, in %lld expansion%s\n", outcome->algorithm,
                            (long long)outcome->expanded, caption_plural(outcome->expanded));
    caption_omissions(drawing, out);
    drawing->picture.caption = sql_finish(drawing->call.job, out);
    return drawing->picture.caption != NULL;
}
