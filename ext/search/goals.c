#include "search/goals.h"

#include <stdlib.h>

/* Up to so many goals are measured one by one. More are measured by the box around them. */
enum { FEW_GOALS = 4 };

bool goals_add(Goals *goals, Point point, Cell cell) {
    Job *job = goals->mover.job;
    goals->box = box_with(goals->points.count ? goals->box : EMPTY_BOX, point);
    return VEC_PUSH(job, &goals->points, point) &&
           (cell == NO_CELL ||
            keys_add(job, &goals->cells, (Key){&cell, sizeof cell, 0}) != KEY_NONE);
}

void goals_free(Goals *goals) {
    mover_free(&goals->mover);
    mem_free(goals->points.items);
    keys_free(&goals->cells);
    mem_free(goals->tree);
}

/* A lower bound on the cost of arriving with no link. */
static double goals_on_foot(const Goals *goals, Point point) {
    const Rules *rules = goals->mover.rules;
    double length = INFINITY;
    if (goals->points.count > FEW_GOALS) length = rules_length_between(rules, point, goals->box);
    for (size_t i = 0; goals->points.count <= FEW_GOALS && i < goals->points.count; i++) {
        Point goal = goals->points.items[i];
        double to_goal = rules_length_between(rules, point, (Box){goal, goal});
        if (to_goal < length) length = to_goal;
    }
    length -= goals->within * rules_longest_step(rules);
    return length > 0 ? length * goals->mover.grid->survey.lowest : 0;
}

/* Aims at each cell of a square round each goal, which holds all that are near enough. False if
 * there is none, or if the squares are so large that landmarks could tell nothing. */
static bool goals_aim_landmarks(Goals *goals, int64_t within, const Landmarks *landmarks) {
    Mover *mover = &goals->mover;
    double area = (2 * goals->within + 1) * (2 * goals->within + 1) * (double)goals->points.count;
    if (within > 0 && area > (double)mover->grid->survey.rows) return false;
    bool aimed = false;
    for (size_t i = 0; i < goals->points.count; i++) {
        for (int64_t dy = -within; dy <= within; dy++) {
            for (int64_t dx = -within; dx <= within; dx++) {
                Point point = goals->points.items[i];
                if (!rules_shift(mover->rules, &point, dx, dy)) continue;
                Cell cell = mover_stand(mover, point);
                if (cell != NO_CELL) landmarks_aim(landmarks, cell, &goals->aim);
                aimed = aimed || cell != NO_CELL;
            }
        }
    }
    return aimed;
}

void goals_aim(Goals *goals, int64_t within, const Landmarks *landmarks) {
    goals->within = (double)within;
    goals->through_link = INFINITY;
    const Links *links = goals->mover.rules->links;
    for (size_t i = 0; links && i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        goals->through_link =
            fmin(goals->through_link, link->cost + goals_on_foot(goals, link->to));
    }
    goals->landmarks =
        landmarks && goals_aim_landmarks(goals, within, landmarks) ? landmarks : NULL;
}

double goals_estimate(void *world, State state) {
    const Goals *goals = world;
    const Mover *mover = &goals->mover;
    Cell cell = mover_cell(mover, state);
    Point point = grid_point(mover->grid, cell);
    double h = goals_on_foot(goals, point);
    /* A path with links walks to some entrance, and at last takes some link and walks on. */
    if (goals->through_link < h) {
        double length = rules_length_between(mover->rules, point, mover->rules->links->entrances);
        h = fmin(h, length * mover->grid->survey.lowest + goals->through_link);
    }
    if (!goals->landmarks) return h;
    return fmax(h, landmarks_bound(goals->landmarks, &goals->aim, cell) * goals->landmarks->unit);
}

static int point_order_by_x(const void *a, const void *b) {
    return (((const Point *)a)->x > ((const Point *)b)->x) -
           (((const Point *)a)->x < ((const Point *)b)->x);
}

/* A k-d tree. The points from `first` up to `end` have the middle one at their root, and the box
 * around them all in `tree` at the same place. */
static void goals_split(Goals *goals, size_t first, size_t end) {
    if (first == end) return;
    Box box = EMPTY_BOX;
    for (size_t i = first; i < end; i++)
        box = box_with(box, goals->points.items[i]);
    bool wide = coordinate_gap(box.low.x, box.high.x) > coordinate_gap(box.low.y, box.high.y);
    qsort(goals->points.items + first, end - first, sizeof(Point),
          wide ? point_order_by_x : point_order);
    size_t middle = first + (end - first) / 2;
    goals->tree[middle] = box;
    goals_split(goals, first, middle);
    goals_split(goals, middle + 1, end);
}

bool goals_index(Goals *goals) {
    goals->tree = mem_alloc(goals->mover.job, goals->points.count, sizeof *goals->tree);
    if (goals->tree) goals_split(goals, 0, goals->points.count);
    return goals->tree != NULL;
}

/* The fewest steps to one of these points, if that is less than `best`. */
static double goals_descend(const Goals *goals, size_t first, size_t end, Point point,
                            double best) {
    if (first == end) return best;
    const Rules *rules = goals->mover.rules;
    size_t middle = first + (end - first) / 2;
    if (rules_steps_between(rules, point, goals->tree[middle]) >= best) return best;
    Point goal = goals->points.items[middle];
    best = fmin(best, rules_steps_between(rules, point, (Box){goal, goal}));
    best = goals_descend(goals, first, middle, point, best);
    return goals_descend(goals, middle + 1, end, point, best);
}

double goals_steps_from(const Goals *goals, Point point, double bound) {
    return goals_descend(goals, 0, goals->points.count, point, nextafter(bound, INFINITY));
}
