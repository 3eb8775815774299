/* astar_draw: a map, a path and the search for it, as text or SVG. Also the captions of all
 * pictures, which say what was asked, what was found, and all that is left out. */
#include "api/draw/draw.h"

#include "host/sql.h"

enum { MAX_QUOTED = 40, MAX_NAMES_IN_CAPTION = 12, NAMES_IN_A_LINE = 4 };

/* The length of the UTF-8 character at `text` if it is well formed and prints, or else 0. */
static int printable_length(const unsigned char *text) {
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    if (*text < 0x80) return *text >= least[1] && *text != 0x7f;
    if (*text < 0xc0 || *text >= 0xf8) return 0;
    int length = 2 + (*text >= 0xe0) + (*text >= 0xf0);
    uint32_t code = *text & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool is_character = code >= least[length] && code <= 0x10ffff &&
                        (code < 0xd800 || code > 0xdfff) && code != 0xfffe && code != 0xffff;
    return is_character && !reorders ? length : 0;
}

/* Appends a user's text, cut short if it is long. What a terminal would obey, and what XML cannot
 * hold, becomes U+FFFD. */
static void caption_quote(sqlite3_str *caption, const char *text) {
    for (int count = 0; *text && count < MAX_QUOTED; count++) {
        int length = printable_length((const unsigned char *)text);
        sqlite3_str_append(caption, length ? text : "\xef\xbf\xbd", length ? length : 3);
        text += length ? length : 1;
        while (!length && (*text & 0xc0) == 0x80)
            text++;
    }
    if (*text) sqlite3_str_appendall(caption, "...");
}

sqlite3_str *caption_begin(const Call *call) {
    sqlite3_str *caption = sqlite3_str_new(call->job->host->db);
    caption_quote(caption, call->map.source->name);
    return caption;
}

void caption_count(sqlite3_str *caption, const char *lead, size_t count, const char *noun) {
    sqlite3_str_appendf(caption, "%s%lld %s%s", lead, (long long)count, noun,
                        count == 1 ? "" : "s");
}

void caption_outcome(sqlite3_str *caption, const Outcome *outcome) {
    static const char *const endings[] = {[STATUS_FOUND] = "",
                                          [STATUS_PARTIAL] = ", short of the goal",
                                          [STATUS_NO_PATH] = ": no path",
                                          [STATUS_LIMIT] = ": no path",
                                          [STATUS_BLOCKED_START] =
                                              ": no path, the start is blocked",
                                          [STATUS_BLOCKED_GOAL] = ": no path, the goal is blocked"};
    if (outcome->status <= STATUS_PARTIAL) {
        caption_count(caption, ": ", (size_t)outcome->steps, "step");
        sqlite3_str_appendf(caption, ", cost %s", cost_shown(outcome->total).text);
    }
    sqlite3_str_appendf(caption, "%s\n", endings[outcome->status]);
}

/* Appends `lead` and one coordinate, by its position in a user's point. A "%s" in `lead` stands for
 * the map's own name for that axis. */
static void caption_coordinate(const Call *call, sqlite3_str *caption, const char *lead,
                               Point point, int position) {
    static const char *const names[2][MAX_AXES] = {{"x", "y", "z"}, {"row", "col", "z"}};
    assert(position >= 0 && position < MAX_AXES);
    PointCodec *codec = call->map.codec;
    Digits digits;
    int axis = codec->by_rows && position < 2 ? 1 - position : position;
    Value value = codec_value(codec, point, axis, &digits);
    sqlite3_str_appendf(caption, lead, names[codec->by_rows][position]);
    if (value.is_integer)
        sqlite3_str_appendf(caption, "%lld", (long long)value.integer);
    else
        sqlite3_str_appendf(caption, "%.12g", value.real);
}

static void caption_point(const Call *call, sqlite3_str *caption, const char *lead, Point point) {
    for (int i = 0; i < (int)call->twin->kind; i++)
        caption_coordinate(call, caption, i ? ", %s=" : lead, point, i);
    sqlite3_str_appendall(caption, ")");
}

static void caption_box(const Call *call, sqlite3_str *caption, const char *lead, Box box) {
    for (int i = 0; i < KIND_PLANE; i++) {
        caption_coordinate(call, caption, i ? ", %s " : lead, box.low, i);
        caption_coordinate(call, caption, " to ", box.high, i);
    }
}

/* Ends the line that says what was asked, and adds which part of the map is shown, and how. */
static void caption_view(const Call *call, const Picture *picture, sqlite3_str *caption) {
    Box shown = picture_box(picture);
    caption_box(call, caption, picture->cropped ? "\nCropped to %s " : "; showing %s ", shown);
    if (box_is_empty(shown)) sqlite3_str_appendall(caption, ", over the seam");
    if (picture->cropped && !picture->unbounded)
        caption_box(call, caption, "; the map has %s ", picture->metric->world->grid.stats.box);
    sqlite3_str_appendall(caption, "\n");
    if (picture->block > 1)
        sqlite3_str_appendf(caption,
                            "Scaled down: of each %d by %d cells, the middle one is shown\n",
                            picture->block, picture->block);
    const Traits *traits = &picture->metric->traits;
    if (traits->footprint.x * traits->footprint.y > 1)
        sqlite3_str_appendf(caption,
                            "The mover is %d by %d cells; the path is that of its top left\n",
                            (int)traits->footprint.x, (int)traits->footprint.y);
    if (picture->trace.count == 0) return;
    sqlite3_str_appendf(caption, "Searched by %s", picture->route.outcome.algorithm);
    caption_count(caption, ", in ", (size_t)picture->route.outcome.expanded, "expansion");
    sqlite3_str_appendall(caption, "\n");
}

/* Pins the doors or keys that lie in the picture. Each name gets a number, which the caption
 * explains. `points` may be NULL. */
static void pin_locks(Picture *picture, const Points *points, Symbol symbol, Keys *names,
                      sqlite3_str *caption) {
    for (size_t n = 0; points && n < points->sites.list.count && picture_poll(picture); n++) {
        Point point = points->sites.list.items[n].point;
        if (!spot_shown(picture_spot(picture, point))) continue;
        Value name = points_name(points, n);
        name_of_value(&name);
        size_t known = names->records.count;
        uint32_t index = keys_add(picture->job, names, value_key(&name));
        picture_pin(picture, (Pin){point, symbol, .number = index + 1});
        if (index == known && index == MAX_NAMES_IN_CAPTION) sqlite3_str_appendall(caption, " ...");
        if (index != known || index >= MAX_NAMES_IN_CAPTION) continue;
        const char *separator = index % NAMES_IN_A_LINE ? ", " : ",\n";
        sqlite3_str_appendf(caption, "%s%u ", index ? separator : "Doors and keys: ", index + 1);
        caption_quote(caption, value_shown(&name).text);
    }
}

static void caption_omissions(const Picture *picture, sqlite3_str *caption) {
    size_t hidden = 0;
    for (size_t i = !picture->is_plan; i < picture->route.waypoints.count && picture_poll(picture);
         i++)
        hidden += !spot_shown(picture_spot(picture, picture->route.waypoints.items[i].point));
    bool lacks_goal = !picture->is_plan && !spot_shown(picture->goal);
    if (!picture->is_plan && !spot_shown(picture->start))
        sqlite3_str_appendall(caption, "Not shown: the start\n");
    if (hidden > 0) {
        caption_count(caption, "Not shown: ", hidden, picture->is_plan ? "point" : "step");
        sqlite3_str_appendf(caption, " of the %s%s\n", picture->is_plan ? "plan" : "path",
                            lacks_goal ? ", and the goal" : "");
    } else if (lacks_goal) {
        sqlite3_str_appendall(caption, "Not shown: the goal\n");
    }
    if (picture->block > 1 && picture->metric->traits.has_crossings)
        sqlite3_str_appendall(caption, "Not shown: thin walls and other crossings\n");
    if (picture->links_left_out == 0) return;
    caption_count(caption, "Not shown: ", picture->links_left_out, "more link");
    sqlite3_str_appendall(caption, "\n");
}

Picture draw_begin(const Call *call) {
    return (Picture){call->job, call->planner.metric, .svg = call->options->format == FORMAT_SVG,
                     .has_floors = call->twin->kind == KIND_FLOORS,
                     .unbounded = call->options->reading.min_cost != NULL};
}

void draw_finish(const Call *call, Picture *picture, sqlite3_str *caption,
                 sqlite3_context *result) {
    if (job_ok(call->job) && picture_compose(picture)) {
        caption_view(call, picture, caption);
        ON_EXIT(keys_free) Keys names = {0};
        pin_locks(picture, call->doors, SYMBOL_DOOR, &names, caption);
        pin_locks(picture, call->keys, SYMBOL_KEY, &names, caption);
        if (names.records.count > 0) sqlite3_str_appendall(caption, "\n");
        caption_omissions(picture, caption);
    }
    AUTO_FREE char *lines = sql_finish(call->job, caption);
    sqlite3_str *out = sqlite3_str_new(call->job->host->db);
    if (lines) (picture->svg ? picture_write_svg : picture_write_text)(picture, lines, out);
    sql_give(call->job, result, out);
    picture_free(picture);
}

static void draw_path_give(Call *call, sqlite3_context *result) {
    const Options *options = call->options;
    if (options->animate && options->format != FORMAT_SVG)
        job_fail(call->job, "option \"animate\" needs \"format\":\"svg\"; add that, or ask for "
                            "\"explored\" to see the search in text");
    if (options->animate && options_has(options, "explored") && !options->explored)
        job_fail(call->job, "option \"animate\" shows what was explored, so it cannot go with "
                            "\"explored\":false; remove one of them");
    if (!job_ok(call->job)) return;
    Picture picture = draw_begin(call);
    picture.animated = options->animate;
    picture.explored = options->explored || options->animate;
    Route *route = &picture.route;
    if (picture.explored) route->trace = &picture.trace;
    call_route(call, route);
    if (route->outcome.status > STATUS_PARTIAL) route->waypoints.count = 0;
    /* "snap" may have moved either end. */
    size_t count = route->waypoints.count;
    bool arrived = count > 0 && route->outcome.status == STATUS_FOUND && call->query.within == 0;
    picture.ends[0] = count > 0 ? route->waypoints.items[0].point : call->ends[0];
    picture.ends[1] = arrived ? route->waypoints.items[count - 1].point : call->ends[1];
    sqlite3_str *caption = caption_begin(call);
    caption_outcome(caption, &route->outcome);
    caption_point(call, caption, "From (%s=", picture.ends[0]);
    caption_point(call, caption, " to (%s=", picture.ends[1]);
    draw_finish(call, &picture, caption, result);
}

const Question draw_question = {.name = "_draw",
                                .parameters = {"start", "goal"},
                                .use = USE_DRAW,
                                .grids_only = true,
                                .give = draw_path_give};
