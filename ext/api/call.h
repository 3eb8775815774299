/* What every call of a question does first and last: it reads the options and the arguments, opens
 * the map, and turns a search's status into an error. */
#ifndef API_CALL_H
#define API_CALL_H

#include "api/connection.h"
#include "plan/path/route.h"

/* One call of a twin. A question gets it with the map open and the planner begun. It must not move.
 */
struct Call {
    Job *job;
    Scope *scope;
    const Twin *twin;
    Options *options;
    Map map;
    Query query; /* a question may change its `method` */
    Planner planner;
    Point ends[2];             /* the question's "start" and "goal" */
    sqlite3_value **arguments; /* its others, in their order */
    Points *doors, *keys;      /* those options' lists, each NULL if it is empty */
    Points *lists[MAX_LISTS];  /* what call_points gave for each argument, or NULL */

    Value given[2 * MAX_AXES]; /* the arguments that `ends` come from */
    bool has_map, has_planner;
    void *held[10]; /* the options, and all the lists and tables above */
    size_t held_count;
    Value unknown_node;       /* the first node given that is in no edge */
    const char *unknown_role; /* what errors call that node; NULL if there is none */
};

/* `arguments` are all of the function's. `scope` is NULL if the job has failed. False, with no
 * error, if the start or the goal is NULL. call_end is always due. */
bool call_begin(Call *call, Job *job, Scope *scope, const Twin *twin, sqlite3_value **arguments);
void call_end(Call *call);

/* The name of a table. NULL if the job failed. */
const char *argument_name(Job *job, sqlite3_value *argument, const char *what);

/* One of call->arguments as a budget or radius; INFINITY for NULL. It can fail the job. */
double call_limit(Call *call, int argument);

/* One of call->arguments as a list of points, in a form of POINTS_ bits, and with costs
 * under "goal_cost". It is held until call_end. NULL, with no error, if the argument is NULL. */
Points *call_points(Call *call, int argument, unsigned form);

/* Fails the job if the status is an error under the options. Returns job_ok. */
bool call_judge(Call *call, Status status, Point blocked);

/* For a search that found no path: fails the job if no two cells are neighbours, which suggests
 * that the option "spacing" was forgotten. */
bool call_check_spacing(Call *call);

/* Searches from the start to the goal, or else to the nearest of lists[0], and judges the outcome.
 * With route->trace, it uses the reference search unless the options name another. */
bool call_route(Call *call, Route *route);

/* The error for STATUS_LIMIT. */
bool fail_at_limit(Job *job, const Method *method);

#endif
