#include "grid/mover.h"

#include "base/compiler.h"

/* Somewhere the mover might stand. `point` is unset when moving by offset. */
typedef struct {
    Cell cell;
    double cost;
    Point point;
} Place;

void mover_init(Mover *mover, Job *job, Grid *grid, const Rules *rules, const Points *avoid) {
    *mover = (Mover){.job = job, .grid = grid, .rules = rules, .avoid = avoid};
    mover->headings = rules_headings(rules);
    mover->by_offset = grid->stride && rules->moves <= MOVES_HEX && !rules->wrap.x &&
                       !rules->wrap.y && rules->size == 1 && !avoid;
    for (int heading = 0; mover->by_offset && heading < HEADINGS; heading++) {
        Point point = {0, 0};
        rules_neighbour(rules, &point, heading);
        mover->offsets[heading] = (Cell)(point.y * grid->stride + point.x);
    }
}

void mover_free(Mover *mover) {
    keys_free(&mover->footprints);
    mem_free(mover->dearest.items);
}

void mover_spare(Mover *mover, const Point *start) {
    mover->spared = start;
    if (!mover->avoid) return;
    keys_free(&mover->footprints);
    mover->dearest.count = 0;
}

static bool axis_covers(int64_t start, int64_t size, int64_t period, int64_t coordinate) {
    double gap = coordinate_gap(start, coordinate);
    if (gap < 0) gap += (double)period;
    return gap >= 0 && gap < (double)size;
}

static bool mover_avoids(const Mover *mover, Point point) {
    if (!mover->avoid || !points_contain(mover->avoid, point)) return false;
    const Rules *rules = mover->rules;
    return !mover->spared || !axis_covers(mover->spared->x, rules->size, rules->wrap.x, point.x) ||
           !axis_covers(mover->spared->y, rules->size, rules->wrap.y, point.y);
}

static Place mover_one_cell(Mover *mover, Point point) {
    Cell cell = grid_reach(mover->job, mover->grid, point);
    double cost = grid_cost(mover->grid, cell);
    return (Place){cell, cost_is_open(cost) && !mover_avoids(mover, point) ? cost : COST_WALL,
                   point};
}

/* The dearest cell under a large mover. */
static double mover_footprint(Mover *mover, Place corner) {
    Key key = {&corner.cell, sizeof corner.cell, 0};
    uint32_t known = keys_find(&mover->footprints, key);
    if (known != KEY_NONE) return mover->dearest.items[known];

    int64_t size = mover->rules->size;
    double dearest = corner.cost;
    for (int64_t i = 1; i < size * size && cost_is_open(dearest); i++) {
        Point point = corner.point;
        bool exists = rules_shift(mover->rules, &point, i % size, i / size);
        dearest = fmax(dearest, exists ? mover_one_cell(mover, point).cost : COST_WALL);
    }
    if (job_work(mover->job, (size_t)size) && VEC_PUSH(mover->job, &mover->dearest, dearest))
        keys_add(mover->job, &mover->footprints, key);
    return dearest;
}

static Place mover_place(Mover *mover, Point point) {
    Place place = mover_one_cell(mover, point);
    if (mover->rules->size > 1 && cost_is_open(place.cost))
        place.cost = mover_footprint(mover, place);
    return place;
}

Cell mover_stand(Mover *mover, Point point) {
    Place place = mover_place(mover, point);
    return cost_is_open(place.cost) ? place.cell : NO_CELL;
}

SPECIALISED Place mover_beside(Mover *mover, const Place *from, int heading, bool by_offset) {
    if (by_offset) {
        Cell cell = from->cell + mover->offsets[heading];
        return (Place){.cell = cell, .cost = grid_cost(mover->grid, cell)};
    }
    Point point = from->point;
    if (!rules_neighbour(mover->rules, &point, heading)) return (Place){.cost = COST_WALL};
    return mover_place(mover, point);
}

/* Adds the price of a change in height. False if it is too steep. */
static bool mover_climb(const Mover *mover, Cell from, Cell to, double *cost) {
    const Rules *rules = mover->rules;
    double rise = mover->grid->heights[to] - mover->grid->heights[from];
    *cost += fabs(rise) * (rise > 0 ? rules->climb : rules->descend);
    return fits_budget(fabs(rise), rise > 0 ? rules->max_climb : rules->max_descend);
}

/* Steps to the neighbours of a state. There is room for them. */
SPECIALISED void mover_walk(Mover *mover, State state, Steps *steps, bool by_offset) {
    const Rules *rules = mover->rules;
    Cell cell = mover_cell(mover, state);
    Place here = by_offset ? (Place){.cell = cell, .cost = grid_cost(mover->grid, cell)}
                           : mover_place(mover, grid_point(mover->grid, cell));
    State facing = rules->turns ? state % HEADINGS : 0;
    for (unsigned left = rules->turns ? 1U << facing : mover->headings; left; left &= left - 1) {
        int heading = __builtin_ctz(left);
        int towards = mover->backward ? heading_turned(heading, 4) : heading;
        Place there = mover_beside(mover, &here, towards, by_offset);
        if (!cost_is_open(there.cost)) continue;

        double cost = mover->backward ? here.cost : there.cost;
        if (rules->step_cost == PAY_MEAN) cost = here.cost / 2 + there.cost / 2;
        if (rules->moves == MOVES_8 && heading % 2) {
            Place one = mover_beside(mover, &here, heading_turned(towards, -1), by_offset);
            Place other = mover_beside(mover, &here, heading_turned(towards, 1), by_offset);
            if (!cost_is_open(one.cost) + !cost_is_open(other.cost) > rules->cut_corners) continue;
            cost *= rules->diagonal;
        }
        if (rules->heights && !mover_climb(mover, mover->backward ? there.cell : cell,
                                           mover->backward ? cell : there.cell, &cost))
            continue;
        State to = there.cell << mover_facing_bits(mover) | facing;
        steps->items[steps->count++] = (Step){cost, to, (int8_t)heading, false};
    }
}

/* A turn to the next heading each way. There is room for them. */
static void mover_turn(const Mover *mover, State state, Steps *steps) {
    double price = rules_notch_price(mover->rules);
    for (int side = -1; side <= 1; side += 2) {
        int heading = heading_turned((int)(state % HEADINGS), side);
        if (!(mover->headings >> heading & 1)) heading = heading_turned(heading, side);
        State to = state - state % HEADINGS + (State)heading;
        steps->items[steps->count++] = (Step){price, to, (int8_t)heading, true};
    }
}

/* A link leaves the facing as it was. */
static void mover_follow_links(Mover *mover, State state, Steps *steps) {
    size_t count;
    Point point = grid_point(mover->grid, mover_cell(mover, state));
    const Link *links = links_at(mover->rules->links, mover->backward, point, &count);
    for (size_t i = 0; i < count; i++) {
        Cell cell = mover_stand(mover, links[i].to);
        State to = mover->rules->turns ? cell * HEADINGS + state % HEADINGS : cell;
        Step step = {links[i].cost, to, NO_HEADING, false};
        if (cell != NO_CELL && !VEC_PUSH(mover->job, steps, step)) return;
    }
}

bool mover_steps(Mover *mover, State state, Steps *steps) {
    if (!VEC_RESERVE(mover->job, steps, HEADINGS)) return false;
    if (mover->by_offset)
        mover_walk(mover, state, steps, true);
    else
        mover_walk(mover, state, steps, false);
    if (mover->rules->turns) mover_turn(mover, state, steps);
    if (mover->rules->links) mover_follow_links(mover, state, steps);
    return job_ok(mover->job);
}

size_t mover_states(const Mover *mover, Cell cell, int facing, State states[HEADINGS]) {
    if (!mover->rules->turns) {
        states[0] = cell;
        return 1;
    }
    size_t count = 0;
    for (State heading = 0; heading < HEADINGS; heading++) {
        if ((mover->headings >> heading & 1) && mover_faces(heading, facing))
            states[count++] = cell * HEADINGS + heading;
    }
    return count;
}
