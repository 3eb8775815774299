/* What a call gives beside the map, as tables or as JSON: points, costs, links and the like. */
#ifndef STORE_TABLE_SIDE_TABLES_H
#define STORE_TABLE_SIDE_TABLES_H

#include "store/map.h"

/* As store_fetch. `table` is a name, or {"table":name,"where":{...}}, which may come as text. */
void *side_fetch(Job *job, Scope *scope, const Json *table, const Fetch *fetch);

/* For the `load` of a side_fetch, once the scan has its columns: the filter to scan with, or NULL.
 * That is the table's own "where", or else the map's if the table has all its columns. The map's is
 * an error if it tests a column of the scan, or `unread`, which may be NULL. */
const Json *side_where(const Scan *scan, const Fetch *fetch, const Column *unread);

/* A scan of a table whose rows have one point or two. */
typedef struct {
    Scan scan;
    const PointCodec *codec;
    int count;
    Axes axes[2];
    /* Of the current row: its points, and their values as it has them, x first. */
    Point ends[2];
    Value values[2 * MAX_AXES];
} PointScan;

/* Adds the columns of one more point, whose names begin with `prefix`. */
bool point_scan_add(PointScan *side, const char *prefix);
/* `stored` begins with the first point's columns. `noun` is what errors call the row. */
PointResult point_scan_read(PointScan *side, sqlite3_value **stored, const char *noun);

/* The form of a list of points: what each item holds besides its point, and how a table's rows are
 * taken. */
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

/* A list of points that a user gave, with their ids. It does not change once it is made. */
typedef struct {
    Sites sites;
    VEC(Site) goals; /* under POINTS_WITH_GOAL, one for each site */
    uint64_t stamp;  /* of the codec that read it */
    bool of_graph;
    bool listed;    /* it came as JSON */
    int width;      /* how many values each item has in `given` */
    Values ids;     /* empty if the table has no such column */
    Values given;   /* the coordinates or the nodes; empty if the codec is plain */
    Values names;   /* under POINTS_WITH_NAME */
    uint32_t *rows; /* each item's index in those three; NULL if they are in order */
    size_t unknown; /* the index in `given`, plus 1, of a node that is not in the graph; or 0 */
} Points;

/* How to read a list of points. */
typedef struct {
    const Map *map;
    unsigned form;    /* POINTS_ bits */
    const char *what; /* names the list in errors */
} ListRequest;

/* Each takes an array or a table, as side_fetch does, and its result is held for the caller. An
 * array that comes as text takes little more memory to read than its points do. */
Points *points_of_value(Job *job, const ListRequest *request, const Value *value);
Points *points_of_json(Job *job, const ListRequest *request, const Json *json);

/* An item's id: its position in JSON, its `id` in a table, or NULL. */
Value points_id(const Points *points, size_t index);
void points_give_id(const Points *points, size_t index, sqlite3_context *result);
Value points_name(const Points *points, size_t index);

/* A coordinate, or the node, as the user gave it. */
Value points_value(const Points *points, size_t index, int axis);

/* The option "links", or with `rules` "crossings", which must be between neighbours under those.
 * The result is held for the caller, and is NULL if `table` is. While the table's rows stay the
 * same, so does its address, so that what was compiled from it is used again. */
Links *links_of_table(Job *job, const Map *map, const Json *table, const Rules *rules);

/* What the option "costs" gives, held for the caller; or NULL if there is none. */
Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading);

#endif
