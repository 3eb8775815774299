/* What every grid function does first and last: options, arguments, the map, and the errors that
 * a search's status stands for. */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/connection.h"
#include "store/map.h"

/* It must not move. */
typedef struct {
    Job *job;
    Scope *scope;
    Options *options;
    bool has_map;
    Map map;
    Points *avoid, *held[2];
    Style style; /* the caller may adjust it before searching */
    Scene scene;
} Call;

/* `scope` is NULL if the job has failed. call_end is always due. */
bool call_begin(Call *call, Job *job, Scope *scope, sqlite3_value *options, unsigned use,
                const char *function);
void call_end(Call *call);

/* The name of a table. NULL if the job failed. */
const char *argument_name(Job *job, sqlite3_value *argument, const char *what);

/* Two arguments, in the order given. False, with no error, if one is NULL. */
bool call_pair(Call *call, sqlite3_value **arguments, const char *what, Point *pair);

/* Readies call->scene. If `whole`, all of the map is read, whatever "min_cost" allows. */
bool call_open_map(Call *call, sqlite3_value *source, bool whole);

/* Once the map is open: the point that a pair means. */
static inline Point call_point(const Call *call, Point pair) {
    return call->map.cached->by_rows ? (Point){pair.y, pair.x} : pair;
}

/* Once the map is open: a JSON array or a table, held until call_end. A call has room for two.
 * NULL, with no error, if the argument is NULL. */
Points *call_points(Call *call, sqlite3_value *argument, const char *what, bool allow_table);

/* For the arguments (source, x0, y0, x1, y1): opens the map and gives the start and the goal.
 * False, with no error, if a coordinate is NULL. */
bool call_open_ends(Call *call, sqlite3_value **arguments, Point ends[2]);

/* Fails the job if the status is an error under the options. Returns job_ok. */
bool call_judge(Call *call, Status status, Point blocked);

/* The error for STATUS_LIMIT. */
bool fail_at_limit(Job *job, const Method *method);

#endif
