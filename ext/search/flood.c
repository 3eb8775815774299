#include "search/flood.h"

#include "search/goals.h"

/* Whether this closed node is the first of its cell to have the facing. */
static bool flood_settles(const Search *search, const Node *node, int facing) {
    const Mover *mover = search->space.world;
    if (!mover->rules->turns) return true;
    if (facing != NO_HEADING) return mover_faces(node->state, facing);
    State states[HEADINGS];
    size_t count = mover_states(mover, mover_cell(mover, node->state), NO_HEADING, states);
    for (size_t i = 0; i < count; i++) {
        const Node *other = search_find(search, states[i]);
        if (other && other != node && other->closed) return false;
    }
    return true;
}

static Cell flood_link(const Search *search, const Node *node) {
    while (node->turn)
        node = search_node(search, node->parent);
    if (node->parent == NO_NODE) return NO_CELL;
    return mover_cell(search->space.world, search_node(search, node->parent)->state);
}

static void flood_run(Search *search, int facing, Reaches *reaches) {
    VEC(Cell) origins = {0}; /* of each closed node */
    for (uint32_t at; (at = search_next(search)) != NO_NODE;) {
        const Node *node = search_node(search, at);
        if (!VEC_RESERVE(search->job, &origins, (size_t)at + 1)) break;
        Cell cell = mover_cell(search->space.world, node->state);
        origins.items[at] = node->parent == NO_NODE ? cell : origins.items[node->parent];
        if (!flood_settles(search, node, facing)) continue;
        Reach reach = {node->g, cell, flood_link(search, node), origins.items[at]};
        if (!VEC_PUSH(search->job, reaches, reach)) break;
    }
    mem_free(origins.items);
}

static Status flood_generally(const Scene *scene, Mover *mover, Reaches *reaches) {
    const Rules *rules = mover->rules;
    Search search = moving_search(mover, &scene->style->method);
    search.in_order = true;
    search_begin(&search, scene->pool);
    for (size_t i = 0; i < reaches->count; i++)
        moving_add_source(&search, reaches->items[i].cell,
                          mover->backward ? rules->goal_facing : rules->facing);
    reaches->count = 0;
    flood_run(&search, mover->backward ? rules->facing : rules->goal_facing, reaches);
    search_end(&search);
    return search.outcome.status;
}

Status flood_cells(const Scene *scene, const Point *points, size_t count, bool backward,
                   Reaches *reaches, Point *blocked) {
    const Style *style = scene->style;
    Mover mover;
    mover_init(&mover, scene->job, &scene->terrain->grid, &style->rules, style->avoid);
    mover.backward = backward;
    if (!backward) mover_spare(&mover, points);
    Status status = STATUS_NO_PATH;
    for (size_t i = 0; i < count && status == STATUS_NO_PATH && job_ok(scene->job); i++) {
        Cell cell = mover_stand(&mover, points[i]);
        if (cell != NO_CELL) {
            if (!VEC_PUSH(scene->job, reaches, (Reach){0, cell, NO_CELL, cell})) break;
        } else if (style->strict) {
            status = backward ? STATUS_BLOCKED_GOAL : STATUS_BLOCKED_START;
            *blocked = points[i];
        }
    }
    bool unlimited = isinf(style->method.max_cost) && style->method.max_expanded == INT64_MAX;
    if (status != STATUS_NO_PATH || !job_ok(scene->job))
        reaches->count = 0;
    else if (backward && unlimited && spread_applies(&mover))
        spread_from(&mover, scene->pool, reaches);
    else
        status = flood_generally(scene, &mover, reaches);
    mover_free(&mover);
    return status;
}

/* The estimate is consistent, so each goal is final when it is first closed. */
static Status flood_until_goals(const Scene *scene, Goals *goals, Cell start, double *totals) {
    const Rules *rules = &scene->style->rules;
    size_t left = goals->cells.records.count;
    for (size_t i = 0; i < left; i++)
        totals[i] = NAN;
    goals_aim(goals, 0, NULL);
    Search search = moving_search(&goals->mover, &scene->style->method);
    search.space.estimate = goals_estimate;
    search.fewest_steps = false;
    if (search_begin(&search, scene->pool) && moving_add_source(&search, start, rules->facing)) {
        for (uint32_t at; left > 0 && (at = search_next(&search)) != NO_NODE;) {
            const Node *node = search_node(&search, at);
            uint32_t goal = goals_number(goals, mover_cell(&goals->mover, node->state));
            if (goal == KEY_NONE || !isnan(totals[goal]) ||
                !mover_faces(node->state, rules->goal_facing))
                continue;
            totals[goal] = node->g;
            left--;
        }
    }
    search_end(&search);
    return search.outcome.status;
}

Status flood_to_goals(const Scene *scene, Point start, const Point *points, size_t count,
                      double *totals, Point *blocked) {
    const Style *style = scene->style;
    Goals goals = {0};
    Mover *mover = &goals.mover;
    mover_init(mover, scene->job, &scene->terrain->grid, &style->rules, style->avoid);
    mover_spare(mover, &start);
    Cell from = mover_stand(mover, start);
    Status status = from == NO_CELL ? STATUS_BLOCKED_START : STATUS_NO_PATH;
    *blocked = start;
    for (size_t i = 0; i < count && status == STATUS_NO_PATH && job_ok(scene->job); i++) {
        Cell cell = mover_stand(mover, points[i]);
        if (cell != NO_CELL) {
            goals_add(&goals, points[i], cell);
        } else if (style->strict) {
            status = STATUS_BLOCKED_GOAL;
            *blocked = points[i];
        }
    }
    bool searched = status == STATUS_NO_PATH && goals.points.count > 0 && job_ok(scene->job);
    if (searched) status = flood_until_goals(scene, &goals, from, totals);

    /* The totals are by the goals' numbers, and no goal's number is above its place in the list. */
    for (size_t i = count; i-- > 0;) {
        uint32_t goal =
            searched ? goals_number(&goals, grid_find(mover->grid, points[i])) : KEY_NONE;
        totals[i] = goal == KEY_NONE ? NAN : totals[goal];
    }
    goals_free(&goals);
    return status;
}
