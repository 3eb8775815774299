/* astar_draw: a map, a path and the search for it, as text or SVG. */
#include "api/drawing.h"
#include "api/functions.h"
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

static bool draw_search(Drawing *drawing) {
    Call *call = &drawing->call;
    Route *route = &drawing->route;
    if (drawing->picture.explored)
        trace_route(call, drawing->ends, route, &drawing->events);
    else
        route_find(&call->scene, drawing->ends[0], &drawing->ends[1], 1, route);
    if (route->outcome.status > STATUS_PARTIAL) route->waypoints.count = 0;
    return job_ok(call->job) && call_judge(call, route->outcome.status, route->blocked);
}

/* What is not a step to a neighbour is a link. On a narrow wrapped map several headings may lead
 * to one neighbour, and the one that crosses no seam is taken. */
static Hop draw_hop(const Drawing *drawing, Point from, Point to) {
    Hop hop = {drawing_spot(drawing, from), drawing_spot(drawing, to), 0, 0};
    Rules rules = drawing->call.style.rules;
    for (int pass = 0; pass < 2; pass++, rules.wrap = (Point){0, 0}) {
        for (unsigned left = rules_headings(&rules); left; left &= left - 1) {
            int heading = __builtin_ctz(left);
            Point next = from;
            if (!rules_neighbour(&rules, &next, heading) || !point_equal(next, to)) continue;
            hop.dx = (int8_t)heading_dx(heading);
            hop.dy = (int8_t)heading_dy(heading);
        }
    }
    return hop;
}

static void draw_set_avoided(Drawing *drawing, Point point, bool avoided) {
    Spot spot = drawing_spot(drawing, point);
    if (!spot_shown(spot)) return;
    Patch *patch = picture_patch(&drawing->picture, spot);
    patch->avoided = avoided && cost_is_open(patch->cost);
}

/* The cells under the mover at its start are spared. */
static void draw_avoided(Drawing *drawing) {
    const Style *style = &drawing->call.style;
    for (size_t i = 0; i < style->avoid->list.count; i++)
        draw_set_avoided(drawing, style->avoid->list.items[i], true);
    int64_t size = style->rules.size;
    for (int64_t i = 0; i < size * size; i++) {
        Point point = drawing->ends[0];
        if (rules_shift(&style->rules, &point, i % size, i / size))
            draw_set_avoided(drawing, point, false);
    }
}

static bool draw_ground(Drawing *drawing) {
    Job *job = drawing->call.job;
    Picture *picture = &drawing->picture;
    picture->patches = mem_zeroed(job, picture_area(picture), sizeof *picture->patches);
    if (!picture->patches) return false;
    for (Spot spot = {0, 0}; spot.y < picture->window.y.count; spot.y++) {
        for (spot.x = 0; spot.x < picture->window.x.count; spot.x++)
            picture_patch(picture, spot)->cost = drawing_cost(drawing, spot);
    }
    if (drawing->call.style.avoid) draw_avoided(drawing);
    return job_ok(job) && picture_shade(job, picture);
}

static bool draw_path(Drawing *drawing) {
    const Waypoint *waypoints = drawing->route.waypoints.items;
    for (size_t i = 1; i < drawing->route.waypoints.count; i++) {
        Hop hop = draw_hop(drawing, waypoints[i - 1].point, waypoints[i].point);
        if (!VEC_PUSH(drawing->call.job, &drawing->picture.path, hop)) return false;
    }
    return true;
}

static bool draw_links(Drawing *drawing) {
    const Links *links = drawing->call.style.rules.links;
    Hops *drawn = &drawing->picture.links;
    for (size_t i = 0; links && i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        Hop hop = {drawing_spot(drawing, link->from), drawing_spot(drawing, link->to), 0, 0};
        if (!spot_shown(hop.from) && !spot_shown(hop.to)) continue;
        if (drawn->count == MOST_LINKS_DRAWN)
            drawing->links_left_out++;
        else if (!VEC_PUSH(drawing->call.job, drawn, hop))
            return false;
    }
    return true;
}

/* The cheapest way into a cell so far. A cell has several states when turning has a price. */
typedef struct {
    double g;
    size_t parent; /* a place in the picture's parents, plus 1; or 0 */
} BestWay;

static bool draw_event(Drawing *drawing, const Event *event, BestWay *ways) {
    Job *job = drawing->call.job;
    Picture *picture = &drawing->picture;
    Spot spot = drawing_spot(drawing, event->point);
    picture->expansions += event->expands;
    if (!spot_shown(spot)) return true;

    Patch *patch = picture_patch(picture, spot);
    Finding finding = {{spot, spot, 0, 0}, picture->expansions, FOR_GOOD};
    if (event->expands) {
        if (patch->closed) return true;
        patch->closed = true;
        return VEC_PUSH(job, &picture->closed, finding);
    }
    BestWay *way = &ways[patch - picture->patches];
    if (patch->opened && event->g >= way->g) return true;
    if (!patch->opened && !VEC_PUSH(job, &picture->opened, finding)) return false;
    patch->opened = true;
    way->g = event->g;
    if (!event->has_previous) return true;
    if (way->parent) picture->parents.items[way->parent - 1].until = picture->expansions;
    way->parent = picture->parents.count + 1;
    finding.hop = draw_hop(drawing, event->previous, event->point);
    return VEC_PUSH(job, &picture->parents, finding);
}

static bool draw_findings(Drawing *drawing) {
    Job *job = drawing->call.job;
    Picture *picture = &drawing->picture;
    if (!picture->explored) return true;
    BestWay *ways = mem_zeroed(job, picture_area(picture), sizeof *ways);
    for (size_t i = 0; ways && i < drawing->events.count; i++) {
        if (!draw_event(drawing, &drawing->events.items[i], ways) || !job_work(job, 1)) break;
    }
    mem_free(ways);

    size_t changes = picture->opened.count + picture->closed.count + picture->parents.count;
    if (picture->animated && changes > MOST_FILMED)
        return job_fail(job,
                        "option \"animate\" can play %d changes to cells, and this search makes "
                        "%lld; choose a nearer goal, or ask for \"explored\" instead",
                        MOST_FILMED, (long long)changes);
    if (!picture->animated) {
        /* A still needs no ring under a dot. */
        size_t kept = 0;
        for (size_t i = 0; i < picture->opened.count; i++) {
            Finding finding = picture->opened.items[i];
            if (!picture_patch(picture, finding.hop.to)->closed)
                picture->opened.items[kept++] = finding;
        }
        picture->opened.count = kept;
    }
    return job_ok(job);
}

static bool draw_compose(Drawing *drawing) {
    static const Layout layouts[] = {
        [MOVES_4] = LAYOUT_SQUARE,          [MOVES_8] = LAYOUT_SQUARE,
        [MOVES_HEX] = LAYOUT_AXIAL,         [MOVES_HEX_ODD_R] = LAYOUT_ODD_R,
        [MOVES_HEX_EVEN_R] = LAYOUT_EVEN_R, [MOVES_HEX_ODD_Q] = LAYOUT_ODD_Q,
        [MOVES_HEX_EVEN_Q] = LAYOUT_EVEN_Q};
    const Options *options = drawing->call.options;
    Picture *picture = &drawing->picture;
    picture->layout = layouts[options->style.rules.moves];
    picture->mover_size = (int)options->style.rules.size;
    picture->animated = options->animate;
    picture->explored = options->explored || options->animate;
    if (!draw_search(drawing) ||
        !drawing_crop(drawing, options->format == FORMAT_SVG ? MOST_SVG_SIDE : MOST_TEXT_SIDE))
        return false;
    picture->start = drawing_spot(drawing, drawing->ends[0]);
    picture->goal = drawing_spot(drawing, drawing->ends[1]);
    return draw_ground(drawing) && draw_path(drawing) && draw_links(drawing) &&
           draw_findings(drawing) && drawing_caption(drawing);
}

static void draw_run(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    Drawing drawing = {0};
    Call *call = &drawing.call;
    if (call_begin(call, job, connection_scalar_scope(job, result), arguments[ENDS_ARGUMENTS],
                   USE_DRAW, "astar_draw") &&
        draw_check_options(job, call->options) && call_open_ends(call, arguments, drawing.ends) &&
        draw_compose(&drawing)) {
        sqlite3_str *out = sqlite3_str_new(job->host->db);
        if (call->options->format == FORMAT_SVG)
            picture_write_svg(&drawing.picture, out);
        else
            picture_write_text(job, &drawing.picture, out);
        char *text = sql_finish(job, out);
        if (text) sqlite3_result_text(result, text, -1, SQLITE_TRANSIENT);
        mem_free(text);
    }
    picture_free(&drawing.picture);
    mem_free(drawing.events.items);
    mem_free(drawing.route.waypoints.items);
    call_end(call);
}

const ScalarFunction draw_function = {"astar_draw", ENDS_ARGUMENTS, 1, 0, draw_run};
