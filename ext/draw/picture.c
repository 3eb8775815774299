/* Composes a picture: from a map, a route and a search to patches and layers of hops. */
#include "draw/picture.h"

enum { MAX_LINKS_DRAWN = 500, MAX_ANIMATED_MARKS = 60000 };

/* A scaled picture of a map that is read in parts shows so many spots on each side of the path. */
enum { PATH_MARGIN = 8 };

const LegendEntry legend_entries[SYMBOLS] = {[SYMBOL_WALL] = {{"██"}, "wall"},
                                             [SYMBOL_ABSENT] = {{"  "}, "no cell"},
                                             [SYMBOL_UNREAD] = {{"  "}, "not read"},
                                             [SYMBOL_PLAN_START] = {{"S "}, "start"},
                                             [SYMBOL_PLAN_GOAL] = {{"G "}, "goal"},
                                             [SYMBOL_STOP] = {{"1 "}, "stop, in its turn"},
                                             [SYMBOL_CUT] = {{"##"}, "cut"},
                                             [SYMBOL_DOOR] = {{"D1"}, "door"},
                                             [SYMBOL_KEY] = {{"k1"}, "key"},
                                             [SYMBOL_UNIT] = {{"a "}, "unit"},
                                             [SYMBOL_UNIT_GOAL] = {{"A "}, "its goal"},
                                             [SYMBOL_START] = {{"S "}, "start"},
                                             [SYMBOL_GOAL] = {{"G "}, "goal"},
                                             [SYMBOL_PATH] = {{"→ "}, "path"},
                                             [SYMBOL_END] = {{"* "}, "end of the path"},
                                             [SYMBOL_UP] = {{"▲ "}, "path goes up"},
                                             [SYMBOL_DOWN] = {{"▼ "}, "path goes down"},
                                             [SYMBOL_LINK] = {{"@ "}, "link"},
                                             [SYMBOL_LINK_UP] = {{""}, "link up"},
                                             [SYMBOL_LINK_DOWN] = {{""}, "link down"},
                                             [SYMBOL_THIN_WALL] = {{"│ "}, "thin wall"},
                                             [SYMBOL_CROSSING] = {{"┆ "}, "crossing"},
                                             [SYMBOL_AVOIDED] = {{"X "}, "avoided"},
                                             [SYMBOL_SURCHARGE] = {{"! "}, "extra cost"},
                                             [SYMBOL_OPEN] = {{"o "}, "open"},
                                             [SYMBOL_CLOSED] = {{"+ "}, "closed"},
                                             [SYMBOL_PARENT] = {{""}, "to parent"}};

CostShown cost_shown(double cost) {
    CostShown shown;
    if (cost >= 1e5 && cost <= 0x1p53)
        sqlite3_snprintf(sizeof shown.text, shown.text, "%lld", llround(cost));
    else
        sqlite3_snprintf(sizeof shown.text, shown.text, "%.6g", cost);
    return shown;
}

/* NULL for NO_SPOT. */
static Patch *patch_at(const Picture *picture, Spot spot) {
    if (!spot_shown(spot)) return NULL;
    return &picture->patches[(spot.floor * picture->height + spot.y) * picture->width + spot.x];
}

static Vector2 way_between(const Picture *picture, Spot from, Spot to) {
    Vector2 a = picture_place(picture, from), b = picture_place(picture, to);
    return (Vector2){b.x - a.x, b.y - a.y};
}

bool picture_joins(const Picture *picture, Hop hop) {
    if (!spot_shown(hop.from) || hop.from.floor != hop.to.floor) return false;
    Vector2 way = way_between(picture, hop.from, hop.to);
    return way.x == hop.way.x && way.y == hop.way.y;
}

/* On a narrow wrapped map several moves may lead to one cell. The one that crosses no seam wins. */
static const Move *move_between(const Metric *metric, Point from, Point to) {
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

static Hop link_hop(const Picture *picture, Point from, Point to) {
    return (Hop){picture_spot(picture, from), picture_spot(picture, to),
                 .rise = COMPARE(to.z, from.z), .until = UNTIL_THE_END};
}

Hop picture_hop(const Picture *picture, Point from, Point to, bool may_be_link) {
    Hop hop = link_hop(picture, from, to);
    const Move *move = move_between(picture->metric, from, to);
    if (!move && may_be_link) return hop;

    /* The way depends only on whether the row and the column are odd. */
    Spot like = {(int)((from.x ^ picture->x.first) & 1), (int)((from.y ^ picture->y.first) & 1), 0};
    int across = move ? move->to.x : (int)(to.x - from.x);
    int down = move ? move->to.y : (int)(to.y - from.y);
    hop.way = way_between(picture, like, (Spot){like.x + across, like.y + down, 0});
    if (picture->block > 1 && spot_shown(hop.from) && spot_shown(hop.to) &&
        abs(hop.to.x - hop.from.x) <= abs(across) && abs(hop.to.y - hop.from.y) <= abs(down))
        hop.way = way_between(picture, hop.from, hop.to);
    return hop;
}

static void add_hop(Picture *picture, Symbol layer, Hop hop) {
    picture->uses[layer] |= layer != SYMBOL_LINK || hop.rise == 0;
    (void)VEC_PUSH(picture->job, &picture->layers[layer], hop);
}

/* When scaled down, a step into a spot that the path has been in would add nothing to be seen. */
static void add_path(Picture *picture) {
    const Waypoint *waypoints = picture->route.waypoints.items;
    size_t count = picture->pathless ? 0 : picture->route.waypoints.count;
    Spot end = count > 1 ? picture_spot(picture, waypoints[0].point) : NO_SPOT;
    for (size_t i = 1; i < count && picture_poll(picture); i++) {
        Spot last = end;
        end = picture_spot(picture, waypoints[i].point);
        Patch *patch = patch_at(picture, end);
        bool short_step = abs(end.x - last.x) <= 1 && abs(end.y - last.y) <= 1;
        if (picture->block > 1 &&
            (spot_equal(last, end) || (short_step && patch && patch->on_path)))
            continue;
        if (patch) patch->on_path = true;
        Hop hop = picture_hop(picture, waypoints[i - 1].point, waypoints[i].point,
                              waypoints[i].via == VIA_LINK);
        add_hop(picture, SYMBOL_PATH, hop);
        if (hop.rise) picture->uses[hop.rise > 0 ? SYMBOL_UP : SYMBOL_DOWN] = true;
    }
    picture->end = picture->is_plan || spot_equal(end, picture->goal) ? NO_SPOT : end;
    picture->uses[SYMBOL_END] = spot_shown(picture->end);
}

static void read_round(Picture *picture, Spot centre) {
    for (int y = centre.y - PATH_MARGIN; spot_shown(centre) && y <= centre.y + PATH_MARGIN; y++) {
        for (int x = centre.x - PATH_MARGIN; x <= centre.x + PATH_MARGIN; x++) {
            if (x >= 0 && x < picture->width && y >= 0 && y < picture->height)
                patch_at(picture, (Spot){x, y, centre.floor})->unread = false;
        }
    }
}

/* Marks every spot as unread but those near the path. */
static void mark_unread(Picture *picture) {
    for (int n = 0; n < picture_area(picture); n++)
        picture->patches[n].unread = true;
    VEC_EACH (hop, &picture->layers[SYMBOL_PATH]) {
        if (!job_work(picture->job, PATH_MARGIN)) return;
        read_round(picture, hop->from);
        read_round(picture, hop->to);
        Vector2 by = {hop->to.x - hop->from.x, hop->to.y - hop->from.y};
        int spots = picture_joins(picture, *hop) ? max_int(abs(by.x), abs(by.y)) : 0;
        for (int k = 1; k < spots; k++)
            read_round(picture, (Spot){hop->from.x + by.x * k / spots,
                                       hop->from.y + by.y * k / spots, hop->from.floor});
    }
}

static void read_costs(Picture *picture) {
    if (picture->unbounded && !picture->pathless && picture->block > 1) mark_unread(picture);
    for (int n = 0; n < picture_area(picture); n++) {
        Patch *patch = &picture->patches[n];
        patch->cost =
            patch->unread ? COST_ABSENT : picture_cost(picture, picture_spot_of_patch(picture, n));
    }
    /* A spot that the route enters shows a cell of the route, or it might seem to cross a wall. */
    Grid *grid = &picture->metric->world->grid;
    VEC_EACH (waypoint, &picture->route.waypoints) {
        if (picture->block == 1 || !picture_poll(picture)) return;
        Patch *patch = patch_at(picture, picture_spot(picture, waypoint->point));
        if (patch && !cost_is_open(patch->cost))
            patch->cost = grid_cost(grid, grid_reach(picture->job, grid, waypoint->point));
    }
}

static int cost_order(const void *a, const void *b) {
    return COMPARE(*(const double *)a, *(const double *)b);
}

/* Shades go by rank, so that one huge cost does not leave all the others alike. */
static void choose_fills(Picture *picture) {
    /* A few costs get shades that lie well apart. */
    static const uint8_t spreads[SHADES + 1][SHADES] = {{0},       {0},          {0, 3},
                                                        {0, 2, 4}, {0, 2, 3, 4}, {0, 1, 2, 3, 4}};
    size_t area = (size_t)picture_area(picture);
    AUTO_FREE double *costs = mem_alloc(picture->job, area, sizeof *costs);
    if (!costs || !job_work(picture->job, area)) return;
    size_t open = 0;
    for (size_t n = 0; n < area; n++) {
        if (isfinite(picture->patches[n].cost)) costs[open++] = picture->patches[n].cost;
    }
    size_t distinct = sort_unique(costs, open, sizeof *costs, cost_order);
    size_t shades = min_size(distinct, SHADES);
    double highest[SHADES] = {0};
    for (size_t i = 0; i < shades; i++) {
        double lowest = costs[distinct * i / shades];
        highest[i] = costs[distinct * (i + 1) / shades - 1];
        sqlite3_snprintf(sizeof picture->shade_labels[0], picture->shade_labels[spreads[shades][i]],
                         lowest < highest[i] ? "%s%s to %s" : "%s%s", i == 0 ? "cost " : "",
                         cost_shown(lowest).text, cost_shown(highest[i]).text);
    }
    for (Patch *patch = picture->patches; patch < picture->patches + area; patch++) {
        patch->fill = isnan(patch->cost) ? SYMBOL_ABSENT : SYMBOL_WALL;
        if (patch->unread) patch->fill = SYMBOL_UNREAD;
        for (size_t rank = shades; rank > 0 && patch->cost <= highest[rank - 1]; rank--)
            patch->fill = spreads[shades][rank - 1];
        picture->uses[patch->fill] = true;
    }
}

/* NULL unless the cell is shown, and its spot is open. */
static Patch *open_patch(const Picture *picture, Point point) {
    Patch *patch = picture_poll(picture) ? patch_at(picture, picture_spot(picture, point)) : NULL;
    return patch && cost_is_open(patch->cost) ? patch : NULL;
}

static void set_avoided(const Picture *picture, Point point, bool avoided) {
    Patch *patch = open_patch(picture, point);
    if (patch) patch->avoided = avoided;
}

/* Marks the cells of "extra_cost", and those of "avoid" that are not under a mover at its start. */
static void add_overlay(Picture *picture) {
    const Metric *metric = picture->metric;
    if (!metric->extra && !metric->avoid) return;
    for (size_t i = 0; metric->extra && i < metric->extra->list.count; i++) {
        Patch *patch = open_patch(picture, metric->extra->list.items[i].point);
        if (patch && metric->extra->list.items[i].cost > 0) patch->surcharged = true;
    }
    for (size_t i = 0; metric->avoid && i < metric->avoid->list.count; i++)
        set_avoided(picture, metric->avoid->list.items[i].point, true);
    int64_t width = metric->traits.footprint.x;
    for (int64_t i = 0; i < width * metric->traits.footprint.y; i++) {
        Point point = picture->ends[0];
        if (metric_shift(metric, &point, i % width, i / width, 0))
            set_avoided(picture, point, false);
    }
    for (int n = 0; n < picture_area(picture); n++)
        picture->uses[SYMBOL_AVOIDED] |= picture->patches[n].avoided;
    VEC_EACH (pin, &picture->pins) {
        if (pin->symbol == SYMBOL_PLAN_START || pin->symbol == SYMBOL_UNIT)
            set_avoided(picture, pin->point, false);
    }
    for (int n = 0; n < picture_area(picture); n++) {
        Hop mark = {.to = picture_spot_of_patch(picture, n)};
        if (picture->patches[n].avoided) add_hop(picture, SYMBOL_AVOIDED, mark);
        if (picture->patches[n].surcharged) add_hop(picture, SYMBOL_SURCHARGE, mark);
    }
}

static void add_links(Picture *picture) {
    const Links *links = metric_links(picture->metric);
    for (size_t i = 0; links && i < links->forward.count && picture_poll(picture); i++) {
        Hop hop = link_hop(picture, links->forward.items[i].from, links->forward.items[i].to);
        if (!spot_shown(hop.from) && (hop.rise || !spot_shown(hop.to))) continue;
        if (picture->layers[SYMBOL_LINK].count == MAX_LINKS_DRAWN) {
            picture->links_left_out++;
            continue;
        }
        add_hop(picture, SYMBOL_LINK, hop);
        if (hop.rise) picture->uses[hop.rise > 0 ? SYMBOL_LINK_UP : SYMBOL_LINK_DOWN] = true;
    }
}

/* A side that two crossings share is drawn once, unless a seam puts it in two places. */
static void add_crossings(Picture *picture) {
    const Links *crossings = metric_crossings(picture->metric);
    for (size_t i = 0; crossings && i < crossings->forward.count && picture_poll(picture); i++) {
        const Link *link = &crossings->forward.items[i];
        if (link->from.z != link->to.z || !spot_shown(picture_spot(picture, link->from))) continue;
        BoxWalk walk = links_in(crossings, false, box_of(link->to));
        const Link *back = box_walk_next(&walk);
        while (back && !point_equal(back->to, link->from))
            back = box_walk_next(&walk);
        Hop hop = picture_hop(picture, link->from, link->to, true);
        if (hop_is_link(hop) || (back && back < link && picture_joins(picture, hop))) continue;
        bool is_wall = back && isinf(back->cost) && isinf(link->cost);
        add_hop(picture, is_wall ? SYMBOL_THIN_WALL : SYMBOL_CROSSING, hop);
    }
}

/* The cheapest way into a cell so far. A cell has several states when turning has a price. */
typedef struct {
    double g;
    size_t parent; /* an index in the layer of parents, plus 1; or 0 */
} BestWay;

static void add_event(Picture *picture, const TraceEvent *event, BestWay *ways) {
    picture->expansions += event->expands;
    Hop mark = {.to = picture_spot(picture, event->point),
                .since = picture->expansions,
                .until = UNTIL_THE_END};
    Patch *patch = patch_at(picture, mark.to);
    if (!patch) return;
    if (event->expands) {
        if (!patch->closed) add_hop(picture, SYMBOL_CLOSED, mark);
        patch->closed = true;
        return;
    }
    BestWay *way = &ways[patch - picture->patches];
    if (patch->opened && event->g >= way->g) return;
    if (!patch->opened) add_hop(picture, SYMBOL_OPEN, mark);
    patch->opened = true;
    way->g = event->g;
    if (!event->has_previous || picture->block > 1) return;
    if (way->parent) picture->layers[SYMBOL_PARENT].items[way->parent - 1].until = mark.since;
    way->parent = picture->layers[SYMBOL_PARENT].count + 1;
    mark = picture_hop(picture, event->previous, event->point, true);
    mark.since = picture->expansions;
    add_hop(picture, SYMBOL_PARENT, mark);
}

static void add_search(Picture *picture) {
    Job *job = picture->job;
    AUTO_FREE BestWay *ways = mem_zeroed(job, (size_t)picture_area(picture), sizeof *ways);
    for (size_t i = 0; i < picture->trace.count && picture_poll(picture); i++)
        add_event(picture, &picture->trace.items[i], ways);
    size_t changes = 0;
    for (Symbol layer = SYMBOL_OPEN; layer <= SYMBOL_PARENT; layer++) {
        picture->uses[layer] = true;
        changes += picture->layers[layer].count;
    }
    if (picture->animated && changes > MAX_ANIMATED_MARKS)
        job_fail(job,
                 "option \"animate\" can play %d changes to cells, and this search makes %lld; "
                 "choose a nearer goal, or ask for \"explored\" instead",
                 MAX_ANIMATED_MARKS, (long long)changes);
    /* A still needs no ring under a dot, so those rings last for no time. */
    for (size_t i = 0; !picture->animated && i < picture->layers[SYMBOL_OPEN].count; i++) {
        Hop *ring = &picture->layers[SYMBOL_OPEN].items[i];
        if (patch_at(picture, ring->to)->closed) ring->until = ring->since;
    }
}

bool picture_compose(Picture *picture) {
    if (!picture_crop(picture)) return false;
    picture->patches = mem_zeroed(picture->job, (size_t)picture_area(picture), sizeof(Patch));
    if (!picture->patches) return false;
    picture->start = picture->is_plan ? NO_SPOT : picture_spot(picture, picture->ends[0]);
    picture->goal = picture->is_plan ? NO_SPOT : picture_spot(picture, picture->ends[1]);
    picture->uses[SYMBOL_START] = picture->uses[SYMBOL_GOAL] = !picture->is_plan;
    add_path(picture);
    read_costs(picture);
    choose_fills(picture);
    add_overlay(picture);
    add_links(picture);
    if (picture->block == 1) add_crossings(picture);
    if (picture->explored) add_search(picture);
    return job_ok(picture->job);
}

void picture_free(Picture *picture) {
    for (Symbol layer = 0; layer < SYMBOLS; layer++)
        mem_free(picture->layers[layer].items);
    mem_free(picture->patches);
    mem_free(picture->pins.items);
    mem_free(picture->trace.items);
    mem_free(picture->route.waypoints.items);
}
