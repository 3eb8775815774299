/* The questions that draw a grid, as text or SVG: a path and the search for it, a tour, a fleet or
 * a cut. Their captions say what was asked, what was found, and all that is left out. */
#include "api/draw/draw.h"

#include "api/questions/plans.h"
#include "draw/picture.h"
#include "host/lexer.h"

enum { MAX_QUOTED = 40, MAX_NAMES_IN_CAPTION = 12, NAMES_IN_A_LINE = 4, MAX_MOVES_PLAYED = 500000 };

/* The length of the UTF-8 character at `text` if it is well formed and prints, or else 0. */
static int printable_length(const char *text) {
    Lexer lexer = lexer_of(text_of_string(text));
    uint32_t code;
    if (!lexer_take_character(&lexer, &code) || code == 0xfffe || code == 0xffff) return 0;
    bool controls = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    return controls || reorders ? 0 : utf8_size(*text);
}

/* Appends a user's text, cut short if it is long. What a terminal would obey, and what XML cannot
 * hold, becomes U+FFFD. */
static void caption_quote(sqlite3_str *caption, const char *text) {
    for (int count = 0; *text && count < MAX_QUOTED; count++) {
        int length = printable_length(text);
        sqlite3_str_append(caption, length ? text : "\xef\xbf\xbd", length ? length : 3);
        text += length ? length : 1;
        while (!length && (*text & 0xc0) == 0x80)
            text++;
    }
    if (*text) sqlite3_str_appendall(caption, "...");
}

static sqlite3_str *caption_begin(const Call *call) {
    sqlite3_str *caption = sqlite3_str_new(call->job->host->db);
    caption_quote(caption, call->map.source->name);
    return caption;
}

/* Appends `lead`, the count and the noun, in the plural where it must be. */
static void caption_count(sqlite3_str *caption, const char *lead, size_t count, const char *noun) {
    sqlite3_str_appendf(caption, "%s%lld %s%s", lead, (long long)count, noun,
                        count == 1 ? "" : "s");
}

sqlite3_str *caption_of_outcome(const Call *call, const Outcome *outcome) {
    static const char *const endings[] = {[STATUS_FOUND] = "",
                                          [STATUS_PARTIAL] = ", short of the goal",
                                          [STATUS_NO_PATH] = ": no path",
                                          [STATUS_LIMIT] = ": no path",
                                          [STATUS_BLOCKED_START] =
                                              ": no path, the start is blocked",
                                          [STATUS_BLOCKED_GOAL] = ": no path, the goal is blocked"};
    sqlite3_str *caption = caption_begin(call);
    if (outcome->status <= STATUS_PARTIAL) {
        caption_count(caption, ": ", (size_t)outcome->steps, "step");
        sqlite3_str_appendf(caption, ", cost %s", cost_shown(outcome->total).text);
    }
    sqlite3_str_appendf(caption, "%s\n", endings[outcome->status]);
    return caption;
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

/* A picture with all that the call's options decide, but for the search. */
static Picture draw_begin(const Call *call) {
    return (Picture){call->job, call->planner.metric, .svg = call->options->format == FORMAT_SVG,
                     .has_floors = call->twin->kind == KIND_FLOORS,
                     .unbounded = call->options->reading.min_cost != NULL};
}

/* Composes the picture, ends the caption with what is shown and what is not, and gives both as the
 * result, unless the job has failed. It frees both. */
static void draw_finish(const Call *call, Picture *picture, sqlite3_str *caption,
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
    sql_result_built(result, out);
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
    sqlite3_str *caption = caption_of_outcome(call, &route->outcome);
    caption_point(call, caption, "From (%s=", picture.ends[0]);
    caption_point(call, caption, " to (%s=", picture.ends[1]);
    draw_finish(call, &picture, caption, result);
}

/* A picture is cropped to as much as fits of its route, so all that it should show goes there. */
static void include_waypoint(Picture *picture, Waypoint waypoint) {
    if (picture->route.waypoints.count == 0) picture->ends[0] = picture->ends[1] = waypoint.point;
    if (picture_poll(picture)) (void)VEC_PUSH(picture->job, &picture->route.waypoints, waypoint);
}

static void include_sites(Picture *picture, const Site *sites, size_t count) {
    for (size_t n = 0; n < count; n++)
        include_waypoint(picture, (Waypoint){sites[n].point, .via = VIA_LINK});
}

static void pin_sites(Picture *picture, const Site *sites, size_t count, Symbol symbol) {
    for (uint32_t n = 0; n < count; n++)
        picture_pin(picture, (Pin){sites[n].point, symbol, .number = n});
}

/* Each sketch function pins a plan in a picture, and says in the caption what it is. */
static void sketch_tour(const Call *call, const Itinerary *plan, Picture *picture,
                        sqlite3_str *caption) {
    const Visit *walk = plan->items;
    const Site *stops = call->lists[0]->sites.list.items;
    size_t rows = plan->count, count = call->lists[0]->sites.list.count;
    for (size_t n = 0; n < rows; n++) {
        if (n == 0 || !point_equal(walk[n].waypoint.point, walk[n - 1].waypoint.point))
            include_waypoint(picture, walk[n].waypoint);
    }
    /* Backwards, so that of stops in one cell the first is on top. */
    for (size_t n = rows, turn = count; n-- > 0;) {
        Symbol symbol = n ? SYMBOL_STOP : SYMBOL_PLAN_START;
        if (walk[n].item != NO_ITEM)
            picture_pin(picture, (Pin){walk[n].waypoint.point, symbol, .number = (uint32_t)--turn});
    }
    if (rows > 0) {
        picture->pathless = false;
        caption_count(caption, ": a tour of ", picture->route.waypoints.count - 1, "step");
        sqlite3_str_appendf(caption, ", cost %s", cost_shown(walk[rows - 1].waypoint.total).text);
    } else {
        include_sites(picture, stops, count);
        for (size_t n = count; n-- > 0;)
            pin_sites(picture, &stops[n], 1, n ? SYMBOL_PLAN_GOAL : SYMBOL_PLAN_START);
        sqlite3_str_appendall(caption, ": no tour");
    }
    caption_count(caption, "\n", count, "stop");
}

static void sketch_fleet(const Call *call, const Itinerary *plan, Picture *picture,
                         sqlite3_str *caption) {
    const Site *starts = call->lists[0]->sites.list.items, *goals = call->lists[0]->goals.items;
    size_t rows = plan->count, count = call->lists[0]->goals.count;
    if (rows > MAX_MOVES_PLAYED)
        job_fail(picture->job,
                 "a drawing can play %d rows of a timetable, and this has %lld; pass a "
                 "\"horizon\", or fewer units",
                 MAX_MOVES_PLAYED, (long long)rows);
    pin_sites(picture, goals, count, SYMBOL_UNIT_GOAL);
    double sum = 0;
    for (size_t n = 0; n < rows && job_ok(picture->job); n++) {
        const Visit *visit = &plan->items[n];
        uint32_t tick = visit->waypoint.step;
        include_waypoint(picture, visit->waypoint);
        sum += visit->waypoint.cost;
        if (tick > picture->ticks) picture->ticks = tick;
        if (n + 1 < rows && visit[1].item == visit->item) continue;
        const Visit *first = visit - tick;
        picture_pin(picture, (Pin){first->waypoint.point, SYMBOL_UNIT, visit->item, first, tick});
    }
    include_sites(picture, starts, count);
    include_sites(picture, goals, count);
    if (rows > 0) {
        caption_count(caption, ": a timetable of ", picture->ticks, "tick");
        sqlite3_str_appendf(caption, ", cost %s", cost_shown(sum).text);
    } else {
        pin_sites(picture, starts, count, SYMBOL_UNIT);
        sqlite3_str_appendall(caption, ": no timetable");
    }
    caption_count(caption, "\n", count, "unit");
}

static void sketch_cut(const Call *call, const Itinerary *plan, Picture *picture,
                       sqlite3_str *caption) {
    const Sites *starts = &call->lists[0]->sites, *goals = &call->lists[1]->sites;
    pin_sites(picture, starts->list.items, starts->list.count, SYMBOL_PLAN_START);
    pin_sites(picture, goals->list.items, goals->list.count, SYMBOL_PLAN_GOAL);
    VEC_EACH (cell, plan) {
        include_waypoint(picture, (Waypoint){cell->waypoint.point, .via = VIA_LINK});
        picture_pin(picture, (Pin){cell->waypoint.point, .symbol = SYMBOL_CUT});
    }
    include_sites(picture, starts->list.items, starts->list.count);
    include_sites(picture, goals->list.items, goals->list.count);
    caption_count(caption, ": a cut of ", plan->count, "cell");
    caption_count(caption, "\n", starts->list.count, "start");
    caption_count(caption, " and ", goals->list.count, "goal");
}

/* With no points there is nothing to draw, and the result is NULL. */
static void draw_plan(Call *call, sqlite3_context *result, const Question *question,
                      void (*sketch)(const Call *, const Itinerary *, Picture *, sqlite3_str *)) {
    ON_EXIT(plan_clear) PlanRows plan = {0};
    question->list(call, &plan);
    if (!job_ok(call->job) || !call->lists[0] || call->lists[0]->sites.list.count == 0) return;
    if (question == &cut_question && !call->lists[1]) return;
    Picture picture = draw_begin(call);
    picture.is_plan = picture.pathless = true;
    sqlite3_str *caption = caption_begin(call);
    sketch(call, &plan.itinerary, &picture, caption);
    draw_finish(call, &picture, caption, result);
}

static void draw_tour_give(Call *call, sqlite3_context *result) {
    options_need(call->job, call->options, "rows", false, "has no meaning in a drawing");
    if (job_ok(call->job)) draw_plan(call, result, &tour_question, sketch_tour);
}

static void draw_fleet_give(Call *call, sqlite3_context *result) {
    draw_plan(call, result, &fleet_question, sketch_fleet);
}

static void draw_cut_give(Call *call, sqlite3_context *result) {
    draw_plan(call, result, &cut_question, sketch_cut);
}

const Question draw_question = {.name = "_draw",
                                .parameters = {"start", "goal"},
                                .use = USE_DRAW,
                                .grids_only = true,
                                .give = draw_path_give};

const Question draw_tour_question = {.name = "_draw_tour",
                                     .parameters = {"stops"},
                                     .use = USE_TOUR | USE_DRAW_PLAN,
                                     .grids_only = true,
                                     .give = draw_tour_give};

const Question draw_fleet_question = {.name = "_draw_fleet",
                                      .parameters = {"units"},
                                      .use = USE_FLEET | USE_DRAW_PLAN,
                                      .grids_only = true,
                                      .give = draw_fleet_give};

const Question draw_cut_question = {.name = "_draw_cut",
                                    .parameters = {"starts", "goals"},
                                    .use = USE_CUT | USE_DRAW_PLAN,
                                    .grids_only = true,
                                    .reads_all = true,
                                    .give = draw_cut_give};
