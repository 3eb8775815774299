/* astar_draw_tour, astar_draw_fleet and astar_draw_cut: the plan that the same arguments give, as
 * text or SVG. Each sketch function pins a plan in a picture, and says in the caption what it is.
 */
#include "api/plans/plans.h"
#include "api/draw/draw.h"

enum { MAX_MOVES_PLAYED = 500000 };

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
