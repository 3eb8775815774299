/* astar_draw_tour, astar_draw_fleet and astar_draw_cut: the plan that the same arguments give, as
 * text or SVG. */
#include "api/plans/plans.h"
#include "api/draw/draw.h"
#include "host/sql.h"

enum { MAX_MOVES_PLAYED = 500000 };

typedef struct {
    Call *call;
    Plan plan;
    Drawing drawing;
    sqlite3_str *caption;
} PlanSketch;

/* The picture is cropped to the route, so all that it should show goes there. */
static void sketch_include(PlanSketch *sketch, Waypoint waypoint) {
    Job *job = sketch->call->job;
    if (job_work(job, 1)) (void)VEC_PUSH(job, &sketch->drawing.route.waypoints, waypoint);
}

static void sketch_include_sites(PlanSketch *sketch, const Site *sites, size_t count) {
    for (size_t n = 0; n < count; n++)
        sketch_include(sketch, (Waypoint){sites[n].point, .via = VIA_LINK});
}

/* Draws the map round what has been included, which is a path if `walked`. */
static bool sketch_map(PlanSketch *sketch, bool walked) {
    Drawing *drawing = &sketch->drawing;
    if (!job_ok(drawing->job)) return false;
    drawing->ends[0] = drawing->ends[1] = drawing->route.waypoints.items[0].point;
    drawing->pathless = !walked;
    drawing->picture.is_plan = true;
    if (!drawing_compose(drawing)) return false;
    drawing->picture.start = drawing->picture.goal = drawing->picture.end = NO_SPOT;
    return true;
}

static Pin *sketch_pin(PlanSketch *sketch, Point point, PinKind kind, size_t number) {
    Picture *picture = &sketch->drawing.picture;
    Spot spot = drawing_spot(&sketch->drawing, point);
    if (!VEC_PUSH(sketch->call->job, &picture->pins, pin_new(spot, kind, (uint32_t)number)))
        return NULL;
    picture->pinned[kind] = true;
    if (spot_shown(spot) && (kind == PIN_START || kind == PIN_UNIT))
        picture_patch(picture, spot)->avoided = false;
    return &picture->pins.items[picture->pins.count - 1];
}

static void sketch_count(PlanSketch *sketch, const char *lead, size_t count, const char *noun) {
    sqlite3_str_appendf(sketch->caption, "%s%lld %s%s", lead, (long long)count, noun,
                        count == 1 ? "" : "s");
}

static bool sketch_tour(PlanSketch *sketch) {
    const Itinerary *walk = &sketch->plan.itinerary;
    const Sites *stops = &sketch->plan.points->sites;
    for (size_t n = 0; n < walk->count; n++) {
        Waypoint waypoint = walk->items[n].waypoint;
        if (n == 0 || !point_equal(waypoint.point, walk->items[n - 1].waypoint.point))
            sketch_include(sketch, waypoint);
    }
    if (walk->count == 0) sketch_include_sites(sketch, stops->list.items, stops->list.count);
    if (!sketch_map(sketch, walk->count > 0)) return false;
    if (walk->count == 0) {
        for (size_t n = stops->list.count; n-- > 0;)
            sketch_pin(sketch, stops->list.items[n].point, n ? PIN_GOAL : PIN_START, 0);
        sqlite3_str_appendall(sketch->caption, ": no tour");
    } else {
        /* Backwards, so that of stops in one cell the first is on top. */
        for (size_t n = walk->count, turn = stops->list.count; n-- > 0;) {
            if (walk->items[n].item != NO_ITEM)
                sketch_pin(sketch, walk->items[n].waypoint.point, n ? PIN_STOP : PIN_START, --turn);
        }
        sketch_count(sketch, ": a tour of ", sketch->drawing.route.waypoints.count - 1, "step");
        sqlite3_str_appendf(sketch->caption, ", cost %s",
                            cost_shown(walk->items[walk->count - 1].waypoint.total).text);
    }
    sketch_count(sketch, "\n", stops->list.count, "stop");
    return job_ok(sketch->call->job);
}

/* Pins each unit with its moves, and gives the sum of their totals. */
static double sketch_units(PlanSketch *sketch) {
    const Itinerary *timetable = &sketch->plan.itinerary;
    Picture *picture = &sketch->drawing.picture;
    Job *job = sketch->call->job;
    Pin *unit = NULL;
    double sum = 0;
    for (size_t n = 0; n < timetable->count && job_ok(job) && job_work(job, 1); n++) {
        const Visit *visit = &timetable->items[n];
        sum += visit->waypoint.cost;
        if (visit->waypoint.step == 0) {
            unit = sketch_pin(sketch, visit->waypoint.point, PIN_UNIT, visit->item);
            if (unit) unit->first_move = (uint32_t)picture->moves.count;
        } else if (unit) {
            (void)VEC_PUSH(job, &picture->moves,
                           drawing_hop(&sketch->drawing, visit[-1].waypoint.point,
                                       visit->waypoint.point, true));
            unit->move_count++;
        }
        if (unit) unit->leaves = visit->left;
        if (visit->waypoint.step > picture->ticks) picture->ticks = visit->waypoint.step;
    }
    return sum;
}

static bool sketch_fleet(PlanSketch *sketch) {
    const Itinerary *timetable = &sketch->plan.itinerary;
    const Points *units = sketch->plan.points;
    size_t count = units->goals.count;
    if (timetable->count > MAX_MOVES_PLAYED) {
        return job_fail(sketch->call->job,
                        "a drawing can play %d rows of a timetable, and this has %lld; pass a "
                        "\"horizon\", or fewer units",
                        MAX_MOVES_PLAYED, (long long)timetable->count);
    }
    for (size_t n = 0; n < timetable->count; n++)
        sketch_include(sketch, timetable->items[n].waypoint);
    sketch_include_sites(sketch, units->sites.list.items, count);
    sketch_include_sites(sketch, units->goals.items, count);
    if (!sketch_map(sketch, false)) return false;
    for (size_t n = 0; n < count; n++)
        sketch_pin(sketch, units->goals.items[n].point, PIN_UNIT_GOAL, n);
    if (timetable->count == 0) {
        for (size_t n = 0; n < count; n++)
            sketch_pin(sketch, units->sites.list.items[n].point, PIN_UNIT, n);
        sqlite3_str_appendall(sketch->caption, ": no timetable");
    } else {
        double sum = sketch_units(sketch);
        sketch_count(sketch, ": a timetable of ", sketch->drawing.picture.ticks, "tick");
        sqlite3_str_appendf(sketch->caption, ", cost %s", cost_shown(sum).text);
    }
    sketch_count(sketch, "\n", count, "unit");
    return job_ok(sketch->call->job);
}

static bool sketch_cut(PlanSketch *sketch) {
    const Plan *plan = &sketch->plan;
    const Sites *starts = &plan->points->sites, *goals = &plan->goals->sites;
    for (size_t n = 0; n < plan->cut.count; n++)
        sketch_include_sites(sketch, &(Site){plan->cut.items[n], 0}, 1);
    sketch_include_sites(sketch, starts->list.items, starts->list.count);
    sketch_include_sites(sketch, goals->list.items, goals->list.count);
    if (!sketch_map(sketch, false)) return false;
    for (size_t n = 0; n < starts->list.count; n++)
        sketch_pin(sketch, starts->list.items[n].point, PIN_START, 0);
    for (size_t n = 0; n < goals->list.count; n++)
        sketch_pin(sketch, goals->list.items[n].point, PIN_GOAL, 0);
    for (size_t n = 0; n < plan->cut.count; n++)
        sketch_pin(sketch, plan->cut.items[n], PIN_CUT, 0);
    sketch_count(sketch, ": a cut of ", plan->cut.count, "cell");
    sketch_count(sketch, "\n", starts->list.count, "start");
    sketch_count(sketch, " and ", goals->list.count, "goal");
    return job_ok(sketch->call->job);
}

/* With no points there is nothing to draw, and the result is NULL. */
static void sketch_give(Call *call, sqlite3_context *result, bool (*plan)(Call *, Plan *),
                        bool (*draw)(PlanSketch *)) {
    PlanSketch sketch = {call, .drawing = draw_begin(call)};
    Drawing *drawing = &sketch.drawing;
    if (plan(call, &sketch.plan) && sketch.plan.points &&
        sketch.plan.points->sites.list.count > 0 && (plan != plan_cut || sketch.plan.goals)) {
        sketch.caption = sqlite3_str_new(call->job->host->db);
        caption_quote(sketch.caption, call->map.source->name);
        if (draw(&sketch)) {
            draw_caption_window(call, drawing, sketch.caption);
            draw_locks(call, drawing, sketch.caption);
            size_t hidden = drawing_hidden_points(drawing, 0);
            if (hidden) sketch_count(&sketch, "Not shown: ", hidden, "point");
            if (hidden) sqlite3_str_appendall(sketch.caption, " of the plan\n");
            draw_caption_extras(drawing, sketch.caption);
        }
        drawing->picture.caption = sql_finish(call->job, sketch.caption);
        if (job_ok(call->job)) draw_write(drawing, result);
    }
    drawing_free(drawing);
    plan_free(&sketch.plan);
}

static void draw_tour_give(Call *call, sqlite3_context *result) {
    options_need(call->job, call->options, "rows", false, "has no meaning in a drawing");
    if (job_ok(call->job)) sketch_give(call, result, plan_tour, sketch_tour);
}

static void draw_fleet_give(Call *call, sqlite3_context *result) {
    sketch_give(call, result, plan_fleet, sketch_fleet);
}

static void draw_cut_give(Call *call, sqlite3_context *result) {
    sketch_give(call, result, plan_cut, sketch_cut);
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
