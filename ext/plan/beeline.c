#include "plan/beeline.h"

typedef struct {
    int move;
    int64_t count;
} Leg;

static int move_towards(double dx, double dy) {
    static const int moves[3][3] = {
        {NORTH_WEST, NORTH, NORTH_EAST}, {WEST, EAST, EAST}, {SOUTH_WEST, SOUTH, SOUTH_EAST}};
    return moves[1 + (dy > 0) - (dy < 0)][1 + (dx > 0) - (dx < 0)];
}

static bool beeline_plan(const Metric *metric, Point from, Point to, Leg legs[2]) {
    double dx = gap_along(from.x, to.x, metric->rules.wrap.x);
    double dy = gap_along(from.y, to.y, metric->rules.wrap.y);
    if (from.z != to.z || fabs(dx) + fabs(dy) > MOST_PLACES) return false;
    const Move *diagonal = &metric->moves->list[move_towards(dx, dy)];
    if (diagonal->length == 0 || diagonal->length > metric->lengths.across + metric->lengths.down) {
        legs[0] = (Leg){move_towards(0, dy), (int64_t)fabs(dy)};
        legs[1] = (Leg){move_towards(dx, 0), (int64_t)fabs(dx)};
    } else {
        legs[0] = (Leg){move_towards(dx, dy), (int64_t)lesser(fabs(dx), fabs(dy))};
        legs[1] = (Leg){fabs(dx) > fabs(dy) ? move_towards(dx, 0) : move_towards(0, dy),
                        (int64_t)fabs(fabs(dx) - fabs(dy))};
    }
    return true;
}

double beeline_count(const Target *target, Point to) {
    Leg legs[2];
    const Metric *metric = target->metric;
    if (!beeline_plan(metric, world_point(metric->world, target->start), to, legs)) return INFINITY;
    return (double)(legs[0].count + legs[1].count);
}

static double beeline_turn(const Beeline *line, int *heading, int next) {
    int last = *heading;
    *heading = next;
    return last == NO_HEADING || next == NO_HEADING
               ? 0
               : turning_price(line->turning, line->target->metric->moves, last, next);
}

/* Where a move leads, in a tile whose neighbours may be unread or over a seam. */
static Place beeline_reach(const Target *target, const Tile *tile, unsigned cell, Offset by) {
    Point point = tile_point(tile, cell);
    if (!rules_shift(&target->metric->rules, &point, by.x, by.y, 0)) return NO_PLACE;
    return grid_reach(target->job, &target->metric->world->grid, point);
}

/* Walks on inside a tile where every step costs the same, and gives how many steps it took. */
static int64_t beeline_glide(Beeline *line, const Prices *prices, Leg leg, double cost,
                             Place *place) {
    const Move *move = &line->target->metric->moves->list[leg.move];
    Place at = *place;
    unsigned x = at % TILE_SIDE;
    unsigned y = at % TILE_CELLS / TILE_SIDE;
    double total = line->total;
    int64_t count = 0;
    for (; count < leg.count; count++) {
        x += (unsigned)move->to.x;
        y += (unsigned)move->to.y;
        if ((x | y) >= TILE_SIDE || !(prices->legal[move->back].rows[y] >> x & 1)) break;
        at = at / TILE_CELLS * TILE_CELLS + y * TILE_SIDE + x;
        total += cost;
        if (line->path)
            (void)VEC_PUSH(line->target->job, line->path, (Step){cost, at, (uint32_t)leg.move});
    }
    *place = at;
    line->total = total;
    return count;
}

/* `slack` is how much dearer than the bound the rest may be. */
static bool beeline_walk_leg(Beeline *line, Leg leg, Place *place, int *heading, double *slack) {
    const Target *target = line->target;
    Metric *metric = target->metric;
    const Grid *grid = &metric->world->grid;
    const Move *move = &metric->moves->list[leg.move];
    double least = target->bounds.rate * move->length;
    bool plain = !grid->read_tile && !metric->rules.wrap.x && !metric->rules.wrap.y;
    bool level = plain && !line->turning->priced && grid->census.highest == target->bounds.rate;
    const Tile *tile = grid_tile(grid, *place);
    for (int64_t i = 0; i < leg.count; i++) {
        unsigned cell = *place % TILE_CELLS;
        double cost =
            line->turning->priced
                ? beeline_turn(line, heading,
                               move->heading[moves_line(&metric->rules, tile_point(tile, cell))])
                : 0;
        *place = plain ? tile_step(tile, cell, move->to.x, move->to.y, 0)
                       : beeline_reach(target, tile, cell, move->to);
        const Prices *prices = *place >= TILE_CELLS
                                   ? metric_prices(target->job, metric, *place / TILE_CELLS, IN)
                                   : NULL;
        line->closed = !prices || !mask_has(&prices->legal[move->back], *place % TILE_CELLS);
        if (line->closed) return false;
        bool glides = level && !prices->own;
        cost +=
            glides ? least : prices_at(prices, metric->moves, IN, move->back, *place % TILE_CELLS);
        line->total += cost;
        *slack -= cost - least;
        if (!(*slack >= 0) || (line->path && !VEC_PUSH(target->job, line->path,
                                                       (Step){cost, *place, (uint32_t)leg.move})))
            return false;
        if (glides)
            i += beeline_glide(line, prices, (Leg){leg.move, leg.count - 1 - i}, cost, place);
        tile = prices->tile;
    }
    return job_work(target->job, (size_t)leg.count / TILE_SIDE);
}

bool beeline_walk(Beeline *line) {
    const Target *target = line->target;
    const Metric *metric = target->metric;
    Place place = target->start;
    Leg legs[2];
    line->total = 0;
    line->closed = !beeline_plan(metric, world_point(metric->world, place), line->to, legs);
    if (line->closed) return false;
    line->steps = legs[0].count + legs[1].count;
    /* Sums of the same prices in another order may differ in their last bits. */
    double slack = line->most + (line->most < 0x1p40 ? line->most * 0x1p-42 : 0);
    for (int i = 0; i < 2; i++)
        slack -=
            target->bounds.rate * metric->moves->list[legs[i].move].length * (double)legs[i].count;
    if (line->path) line->path->count = 0;
    int heading = line->turning->facing;
    if (!(slack >= 0 && slack < INFINITY) ||
        (line->path && !VEC_PUSH(target->job, line->path, (Step){0, place, VIA_NOTHING})) ||
        !beeline_walk_leg(line, legs[0], &place, &heading, &slack) ||
        !beeline_walk_leg(line, legs[1], &place, &heading, &slack))
        return false;
    if (line->turning->goal_facing == NO_HEADING) return true;
    Step turn = {beeline_turn(line, &heading, line->turning->goal_facing), place, VIA_TURN};
    line->total += turn.cost;
    return turn.cost <= slack && (!line->path || VEC_PUSH(target->job, line->path, turn));
}

/* Whatever the last step costs above the bound is paid by every path. */
double beeline_least(const Target *target, Steps *spare) {
    Metric *metric = target->metric;
    const Beacon *goal = target->goals.items;
    if (goal->place == target->start) return 0;
    double rate = target->bounds.rate;
    spare->count = 0;
    if (!metric_prices(target->job, metric, goal->place / TILE_CELLS, IN) ||
        !metric_known_steps(target->job, metric, goal->place, IN, spare))
        return 0;
    double surplus = spare->count > 0 && !metric->rules.links ? INFINITY : 0;
    for (const Step *step = spare->items; surplus > 0 && step < spare->items + spare->count; step++)
        surplus = lesser(surplus, step->cost - rate * metric->moves->list[step->via].length);
    return rate * ruler_between(&metric->lengths, world_point(metric->world, target->start),
                                goal->point) +
           greater(surplus, 0);
}
