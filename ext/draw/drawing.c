#include "draw/drawing.h"

#include <stdlib.h>

/* A scaled picture of a map that is read in parts shows so many spots on each side of the path. */
enum { PATH_MARGIN = 8 };

void drawing_free(Drawing *drawing) {
    picture_free(&drawing->picture);
    mem_free(drawing->trace.items);
    mem_free(drawing->route.waypoints.items);
}

size_t drawing_hidden_points(const Drawing *drawing, size_t first) {
    size_t hidden = 0;
    for (size_t i = first; i < drawing->route.waypoints.count && job_work(drawing->job, 1); i++)
        hidden += !spot_shown(drawing_spot(drawing, drawing->route.waypoints.items[i].point));
    return hidden;
}

static Vector2 drawing_way(const Picture *picture, Spot from, Spot to) {
    Vector2 a = picture_place(picture, from);
    Vector2 b = picture_place(picture, to);
    return (Vector2){b.x - a.x, b.y - a.y};
}

/* On a narrow wrapped map several moves may lead to one cell. The one that crosses no seam wins. */
static const Move *drawing_move(const Metric *metric, Point from, Point to) {
    const Move *found = NULL;
    for (uint32_t left = metric->moves->used; left; left &= left - 1) {
        const Move *move = &metric->moves->list[__builtin_ctz(left)];
        Point next = from;
        if (!move->from_line[metric_line(metric, from)] ||
            !metric_shift(metric, &next, move->to.x, move->to.y, move->to.z) ||
            !point_equal(next, to))
            continue;
        if (to.x - from.x == move->to.x && to.y - from.y == move->to.y) return move;
        found = move;
    }
    return found;
}

Hop drawing_hop(const Drawing *drawing, Point from, Point to, bool may_be_link) {
    const Picture *picture = &drawing->picture;
    const Viewport *viewport = &picture->viewport;
    Hop hop = {.from = drawing_spot(drawing, from),
               .to = drawing_spot(drawing, to),
               .rise = (to.z > from.z) - (to.z < from.z)};
    const Move *move = drawing_move(drawing->metric, from, to);
    if (!move && may_be_link) return hop;

    /* The offset depends only on whether the row and the column are odd. */
    Spot like = {(int)((from.x ^ viewport->x.first) & 1), (int)((from.y ^ viewport->y.first) & 1),
                 0};
    int across = move ? move->to.x : (int)(to.x - from.x);
    int down = move ? move->to.y : (int)(to.y - from.y);
    hop.way = drawing_way(picture, like, (Spot){like.x + across, like.y + down, 0});
    if (viewport->block > 1 && spot_shown(hop.from) && spot_shown(hop.to) &&
        abs(hop.to.x - hop.from.x) <= abs(across) && abs(hop.to.y - hop.from.y) <= abs(down))
        hop.way = drawing_way(picture, hop.from, hop.to);
    return hop;
}

/* When scaled down, a step into a spot that the path has been in would add nothing to be seen. */
static bool drawing_path(Drawing *drawing) {
    Picture *picture = &drawing->picture;
    const Waypoint *waypoints = drawing->route.waypoints.items;
    size_t count = drawing->pathless ? 0 : drawing->route.waypoints.count;
    for (size_t i = 1; i < count && job_work(drawing->job, 1); i++) {
        Point from = waypoints[i - 1].point;
        Point to = waypoints[i].point;
        Spot spot = drawing_spot(drawing, to);
        if (picture->viewport.block > 1) {
            Spot last = drawing_spot(drawing, from);
            if (spot_equal(last, spot)) continue;
            bool short_step = abs(spot.x - last.x) <= 1 && abs(spot.y - last.y) <= 1;
            if (spot_shown(spot) && short_step && picture_patch(picture, spot)->on_path) continue;
        }
        if (spot_shown(spot)) picture_patch(picture, spot)->on_path = true;
        Hop hop = drawing_hop(drawing, from, to, waypoints[i].via == VIA_LINK);
        if (!VEC_PUSH(drawing->job, &picture->path, hop)) return false;
    }
    Spot end = count > 1 ? drawing_spot(drawing, waypoints[count - 1].point) : NO_SPOT;
    picture->end = spot_equal(end, picture->goal) ? NO_SPOT : end;
    return job_ok(drawing->job);
}

static void drawing_read_round(Picture *picture, Spot centre) {
    for (int y = centre.y - PATH_MARGIN; y <= centre.y + PATH_MARGIN; y++) {
        for (int x = centre.x - PATH_MARGIN; x <= centre.x + PATH_MARGIN; x++) {
            if (x >= 0 && x < viewport_width(&picture->viewport) && y >= 0 &&
                y < viewport_height(&picture->viewport))
                picture_patch(picture, (Spot){x, y, centre.floor})->unread = false;
        }
    }
}

static void drawing_mark_unread(Job *job, Picture *picture) {
    for (size_t i = 0; i < picture_area(picture); i++)
        picture->patches[i].unread = true;
    for (size_t i = 0; i < picture->path.count && job_work(job, PATH_MARGIN); i++) {
        Hop hop = picture->path.items[i];
        if (spot_shown(hop.from)) drawing_read_round(picture, hop.from);
        if (spot_shown(hop.to)) drawing_read_round(picture, hop.to);
        if (!picture_joins(picture, hop)) continue;
        Vector2 by = {hop.to.x - hop.from.x, hop.to.y - hop.from.y};
        int spots = (int)max_double(abs(by.x), abs(by.y));
        for (int k = 1; k < spots; k++)
            drawing_read_round(picture, (Spot){hop.from.x + by.x * k / spots,
                                               hop.from.y + by.y * k / spots, hop.from.floor});
    }
}

/* NULL unless the cell is shown, and its spot is open. */
static Patch *drawing_open_patch(const Drawing *drawing, Point point) {
    Spot spot = job_work(drawing->job, 1) ? drawing_spot(drawing, point) : NO_SPOT;
    Patch *patch = spot_shown(spot) ? picture_patch(&drawing->picture, spot) : NULL;
    return patch && cost_is_open(patch->cost) ? patch : NULL;
}

/* The cells under the mover at its start are spared from "avoid". */
static void drawing_overlay(Drawing *drawing) {
    const Metric *metric = drawing->metric;
    for (size_t i = 0; metric->extra && i < metric->extra->list.count; i++) {
        const Site *site = &metric->extra->list.items[i];
        Patch *patch = drawing_open_patch(drawing, site->point);
        if (patch && site->cost > 0) patch->surcharged = true;
    }
    if (!metric->avoid) return;
    for (size_t i = 0; i < metric->avoid->list.count; i++) {
        Patch *patch = drawing_open_patch(drawing, metric->avoid->list.items[i].point);
        if (patch) patch->avoided = true;
    }
    Vector2 mover = drawing->picture.mover;
    for (int i = 0; i < mover.x * mover.y; i++) {
        Point point = drawing->ends[0];
        if (!metric_shift(metric, &point, i % mover.x, i / mover.x, 0)) continue;
        Patch *patch = drawing_open_patch(drawing, point);
        if (patch) patch->avoided = false;
    }
}

static bool drawing_cells(Drawing *drawing) {
    Picture *picture = &drawing->picture;
    if (drawing->unbounded && !drawing->pathless && picture->viewport.block > 1)
        drawing_mark_unread(drawing->job, picture);
    VIEWPORT_EACH(spot, &picture->viewport) {
        Patch *patch = picture_patch(picture, spot);
        patch->cost = patch->unread ? COST_ABSENT : drawing_cost(drawing, spot);
    }
    /* A spot that the route enters shows a cell of the route, or it might seem to cross a wall. */
    Grid *grid = &drawing->metric->world->grid;
    for (size_t i = 0; picture->viewport.block > 1 && i < drawing->route.waypoints.count &&
                       job_work(drawing->job, 1);
         i++) {
        Point point = drawing->route.waypoints.items[i].point;
        Spot spot = drawing_spot(drawing, point);
        if (spot_shown(spot) && !cost_is_open(picture_patch(picture, spot)->cost))
            picture_patch(picture, spot)->cost =
                grid_cost(grid, grid_reach(drawing->job, grid, point));
    }
    drawing_overlay(drawing);
    return job_ok(drawing->job) && picture_shade(drawing->job, picture);
}

static bool drawing_links(Drawing *drawing) {
    const Links *links = metric_links(drawing->metric);
    Hops *drawn = &drawing->picture.links;
    for (size_t i = 0; links && i < links->forward.count && job_work(drawing->job, 1); i++) {
        const Link *link = &links->forward.items[i];
        Hop hop = {.from = drawing_spot(drawing, link->from),
                   .to = drawing_spot(drawing, link->to),
                   .rise = (link->to.z > link->from.z) - (link->to.z < link->from.z)};
        if (!spot_shown(hop.from) && (hop.rise || !spot_shown(hop.to))) continue;
        if (drawn->count == MAX_LINKS_DRAWN)
            drawing->links_left_out++;
        else if (!VEC_PUSH(drawing->job, drawn, hop))
            return false;
    }
    return true;
}

/* A side that two crossings share is drawn once, unless a seam puts it in two places. */
static bool drawing_crossings(Drawing *drawing) {
    const Links *crossings = metric_crossings(drawing->metric);
    Picture *picture = &drawing->picture;
    if (!crossings || picture->viewport.block > 1) return true;
    for (size_t i = 0; i < crossings->forward.count && job_work(drawing->job, 1); i++) {
        const Link *link = &crossings->forward.items[i];
        if (link->from.z != link->to.z || !spot_shown(drawing_spot(drawing, link->from))) continue;
        BoxWalk walk = links_in(crossings, false, box_of(link->to));
        const Link *back = box_walk_next(&walk);
        while (back && !point_equal(back->to, link->from))
            back = box_walk_next(&walk);
        Hop hop = drawing_hop(drawing, link->from, link->to, true);
        if (hop_is_link(hop) || (back && back < link && picture_joins(picture, hop))) continue;
        bool is_wall = back && isinf(back->cost) && isinf(link->cost);
        Hops *sides = is_wall ? &picture->thin_walls : &picture->crossings;
        if (!VEC_PUSH(drawing->job, sides, hop)) return false;
    }
    return job_ok(drawing->job);
}

bool drawing_compose(Drawing *drawing) {
    const Traits *traits = &drawing->metric->traits;
    Picture *picture = &drawing->picture;
    picture->tiling = traits->tiling;
    picture->diamonds = traits->diamonds;
    picture->mover = (Vector2){(int)traits->footprint.x, (int)traits->footprint.y};
    if (!drawing_crop(drawing)) return false;
    picture->start = drawing_spot(drawing, drawing->ends[0]);
    picture->goal = drawing_spot(drawing, drawing->ends[1]);
    picture->patches = mem_zeroed(drawing->job, picture_area(picture), sizeof *picture->patches);
    return picture->patches && drawing_path(drawing) && drawing_cells(drawing) &&
           drawing_links(drawing) && drawing_crossings(drawing) && drawing_add_search(drawing);
}
