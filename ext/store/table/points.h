/* A list of points that a user gives, as JSON or as a table, with their ids. */
#ifndef STORE_TABLE_POINTS_H
#define STORE_TABLE_POINTS_H

#include "store/store.h"

/* What each item holds besides its point, and how a table's rows are taken. */
enum {
    POINTS_WITH_COST = 1 << 0, /* a number that is not negative: [x,y,5], or the column `cost` */
    POINTS_WITH_ANY_COST = 1 << 1, /* such a number, which may be negative */
    POINTS_WITH_GOAL = 1 << 2,     /* a second point: [x,y,goal_x,goal_y], or such columns */
    POINTS_BY_ID = 1 << 3,         /* in the order of `id` or rowid; else in point_order */
    POINTS_NOT_A_TABLE = 1 << 4,
    POINTS_UNNAMED = 1 << 5,   /* no result repeats them, so ids and spellings are not kept */
    POINTS_WITH_NAME = 1 << 6, /* text or a number: [x,y,"red"], or the column `name` */
    /* On a graph: {"edge":7,"fraction":0.4}, or such columns, may stand for a node. */
    POINTS_ON_EDGES = 1 << 7,
    POINTS_WHOLE_EDGES = 1 << 8, /* likewise {"edge":7}, for the edge itself */
    POINTS_FORMS = 1 << 9
};

/* It does not change once it is made. */
typedef struct {
    Sites sites;
    VEC(Site) goals; /* under POINTS_WITH_GOAL, one for each site */
    uint64_t stamp;  /* of the codec that read it */
    bool of_graph;
    bool listed;    /* it came as JSON */
    int width;      /* of an item in `given` */
    Values ids;     /* empty if the table has no such column */
    Values given;   /* the coordinates or the nodes; empty if the codec is plain */
    Values names;   /* under POINTS_WITH_NAME */
    uint32_t *rows; /* each item's index in those three; NULL if they are in order */
    size_t stray;   /* the place in `given`, plus 1, of a node that is not in the graph; or 0 */
} Points;

typedef struct {
    Scope *scope;
    const ReadOptions *reading;
    const PointCodec *codec;
    unsigned form;    /* POINTS_ bits */
    const char *what; /* names the list in errors */
} ListRequest;

/* Each takes an array or a table, as side_fetch does, and its result is held for the caller. An
 * array that comes as text takes little more memory to read than its points do. */
Points *points_of_value(Job *job, const ListRequest *request, const Value *value);
Points *points_of_json(Job *job, const ListRequest *request, const Json *json);

/* Its position in JSON, its `id` in a table, or NULL. */
Value points_id(const Points *points, size_t index);
void points_give_id(const Points *points, size_t index, sqlite3_context *result);
Value points_name(const Points *points, size_t index);

/* A coordinate, or the node, as the user gave it. */
Value points_value(const Points *points, size_t index, int axis);

#endif
