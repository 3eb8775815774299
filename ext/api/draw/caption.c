/* The lines above a picture: what was asked, what was found, and all that is left out. */
#include "api/draw/draw.h"
#include "host/sql.h"

#include <assert.h>

static const char *caption_plural(int64_t count) {
    return count == 1 ? "" : "s";
}

/* The map's own name for a coordinate, by its position in a user's point. */
static const char *caption_axis(const Call *call, int position) {
    static const char *const names[2][MAX_AXES] = {{"x", "y", "z"}, {"row", "col", "z"}};
    assert(position >= 0 && position < MAX_AXES);
    return names[call->map.codec->by_rows][position];
}

static void caption_coordinate(const Call *call, sqlite3_str *out, const char *lead, Point point,
                               int position) {
    PointCodec *codec = call->map.codec;
    Digits digits;
    Value value = codec_value(codec, point,
                              codec->by_rows && position < 2 ? 1 - position : position, &digits);
    if (value.is_integer)
        sqlite3_str_appendf(out, "%s%lld", lead, (long long)value.integer);
    else
        sqlite3_str_appendf(out, "%s%.12g", lead, value.real);
}

static void caption_point(const Call *call, sqlite3_str *out, const char *lead, Point point) {
    sqlite3_str_appendall(out, lead);
    for (int i = 0; i < (int)call->twin->kind; i++) {
        sqlite3_str_appendf(out, "%s%s", i ? ", " : " (", caption_axis(call, i));
        caption_coordinate(call, out, "=", point, i);
    }
    sqlite3_str_appendall(out, ")");
}

static void caption_box(const Call *call, sqlite3_str *out, Box box) {
    for (int i = 0; i < KIND_PLANE; i++) {
        sqlite3_str_appendf(out, "%s%s", i ? ", " : "", caption_axis(call, i));
        caption_coordinate(call, out, " ", box.low, i);
        caption_coordinate(call, out, " to ", box.high, i);
    }
}

void draw_caption_title(const Call *call, const Outcome *outcome, sqlite3_str *out) {
    caption_quote(out, call->map.source->name);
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

void draw_caption_window(const Call *call, const Drawing *drawing, sqlite3_str *out) {
    const Viewport *viewport = &drawing->picture.viewport;
    Box shown = {{viewport->x.first, viewport->y.first, 0},
                 {extent_at(viewport->x, viewport->x.count - 1),
                  extent_at(viewport->y, viewport->y.count - 1), 0}};
    sqlite3_str_appendall(out, drawing->cropped ? "\nCropped to " : "; showing ");
    caption_box(call, out, shown);
    if (shown.high.x < shown.low.x || shown.high.y < shown.low.y)
        sqlite3_str_appendall(out, ", over the seam");
    if (drawing->cropped && !drawing->unbounded) {
        sqlite3_str_appendall(out, "; the map has ");
        caption_box(call, out, call->map.indexed->world.grid.stats.box);
    }
    sqlite3_str_appendall(out, "\n");
    int block = drawing->picture.viewport.block;
    if (block > 1)
        sqlite3_str_appendf(out, "Scaled down: of each %d by %d cells, the middle one is shown\n",
                            block, block);
    Vector2 mover = drawing->picture.mover;
    if (mover.x * mover.y > 1)
        sqlite3_str_appendf(out, "The mover is %d by %d cells; the path is that of its top left\n",
                            mover.x, mover.y);
}

static void caption_omissions(const Drawing *drawing, sqlite3_str *out) {
    const Picture *picture = &drawing->picture;
    int64_t hidden = (int64_t)drawing_hidden_points(drawing, 1);
    if (!spot_shown(picture->start)) sqlite3_str_appendall(out, "Not shown: the start\n");
    if (hidden > 0)
        sqlite3_str_appendf(out, "Not shown: %lld step%s of the path%s\n", (long long)hidden,
                            caption_plural(hidden),
                            spot_shown(picture->goal) ? "" : ", and the goal");
    else if (!spot_shown(picture->goal))
        sqlite3_str_appendall(out, "Not shown: the goal\n");
}

void draw_caption_extras(const Drawing *drawing, sqlite3_str *out) {
    if (drawing->picture.viewport.block > 1 && drawing->metric->traits.has_crossings)
        sqlite3_str_appendall(out, "Not shown: thin walls and other crossings\n");
    int64_t links = (int64_t)drawing->links_left_out;
    if (links > 0)
        sqlite3_str_appendf(out, "Not shown: %lld more link%s\n", (long long)links,
                            caption_plural(links));
}

bool draw_caption(const Call *call, Drawing *drawing) {
    const Outcome *outcome = &drawing->route.outcome;
    sqlite3_str *out = sqlite3_str_new(call->job->host->db);
    draw_caption_title(call, outcome, out);
    caption_point(call, out, "From", drawing->ends[0]);
    caption_point(call, out, " to", drawing->ends[1]);
    draw_caption_window(call, drawing, out);
    if (drawing->trace.count > 0)
        sqlite3_str_appendf(out, "Searched by %s, in %lld expansion%s\n", outcome->algorithm,
                            (long long)outcome->expanded, caption_plural(outcome->expanded));
    draw_locks(call, drawing, out);
    caption_omissions(drawing, out);
    draw_caption_extras(drawing, out);
    drawing->picture.caption = sql_finish(call->job, out);
    return drawing->picture.caption != NULL;
}
