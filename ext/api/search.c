/* astar_search: the cheapest path over states that a query makes on demand. */
#include "api/functions.h"
#include "api/named_path.h"
#include "api/user_query.h"
#include "host/sql.h"

enum { SEARCH_NEXT_SQL, SEARCH_START, SEARCH_GOAL, SEARCH_OPTIONS };
enum { DEFAULT_MAX_EXPANDED = 1000000 };

typedef struct {
    double estimate; /* NAN until it is asked for */
    bool real;       /* 1.0 is the same state as 1, but stays a real */
} StateNote;

typedef struct {
    Job *job;
    UserQuery next, estimate, goal_test;
    Keys states;
    VEC(StateNote) notes;
    State goal; /* KEY_NONE where goal_test decides */
    Naming naming;
} QueryWorld;

static State world_number(QueryWorld *world, const Value *value) {
    State state = keys_add(world->job, &world->states, value_key(value));
    StateNote note = {NAN, value->type == SQLITE_FLOAT};
    return state != world->notes.count || VEC_PUSH(world->job, &world->notes, note) ? state
                                                                                    : KEY_NONE;
}

static Value world_value(const QueryWorld *world, State state) {
    Value value = value_of_key(keys_get(&world->states, state));
    if (world->notes.items[state].real) value.type = SQLITE_FLOAT;
    return value;
}

static Value world_name(void *world, State state, char digits[24]) {
    (void)digits;
    return world_value(world, state);
}

static bool world_steps(void *object, State state, Steps *steps) {
    QueryWorld *world = object;
    Job *job = world->job;
    sqlite3_stmt *next = world->next.statement;
    Value from = world_value(world, state);
    user_query_start(job, &world->next, &from);
    while (sql_row(job, next)) {
        world->naming.rows_read++;
        Value to;
        Value cost;
        if (!value_peek(job, sqlite3_column_value(next, 0), &to) ||
            !value_read(job, sqlite3_column_value(next, 1), &cost))
            return false;
        Step step = {.cost = costs_price(NULL, NULL, &cost)};
        if (isinf(step.cost)) continue;
        if (to.type == SQLITE_NULL || isnan(step.cost)) {
            from = world_value(world, state);
            return job_fail(job,
                            "next_sql gave a step from %s to %s that costs %s; a state cannot "
                            "be NULL, and a cost must be a number that is not negative, or "
                            "NULL for no step",
                            value_shown(&from).text, value_shown(&to).text,
                            value_shown(&cost).text);
        }
        step.to = world_number(world, &to);
        if (step.to == KEY_NONE || !VEC_PUSH(job, steps, step)) return false;
    }
    return job_ok(job);
}

/* The first column of the query's first row for a state; NULL if there is none. */
static Value world_ask(QueryWorld *world, const UserQuery *query, State state) {
    Value value = world_value(world, state);
    Value answer = {.type = SQLITE_NULL};
    if (user_query_start(world->job, query, &value) && sql_row(world->job, query->statement))
        value_read(world->job, sqlite3_column_value(query->statement, 0), &answer);
    return answer;
}

static double world_estimate(void *object, State state) {
    QueryWorld *world = object;
    double *estimate = &world->notes.items[state].estimate;
    if (!isnan(*estimate)) return *estimate;
    Value answer = world_ask(world, &world->estimate, state);
    if (!answer.numeric) {
        Value value = world_value(world, state);
        job_record(world->job, SQLITE_ERROR,
                   "option \"estimate\" gave %s for the state %s; give a number for every state, 0 "
                   "where nothing is known",
                   value_shown(&answer).text, value_shown(&value).text);
    }
    return *estimate = fmax(answer.real, 0);
}

static bool world_is_goal(void *object, State state) {
    QueryWorld *world = object;
    if (!world->goal_test.statement) return state == world->goal;
    Value answer = world_ask(world, &world->goal_test, state);
    if (answer.numeric || answer.type == SQLITE_NULL) return answer.real != 0;
    return job_fail(world->job, "option \"goal_sql\" gave %s; make it a test, which gives 1 or 0",
                    value_shown(&answer).text);
}

static bool world_prepare(QueryWorld *world, const Value *next_sql, const Value *goal,
                          const Options *options) {
    Job *job = world->job;
    if (options->goal_sql && goal->type != SQLITE_NULL)
        return job_fail(job, "option \"goal_sql\" stands in place of the goal; pass NULL for that");
    return user_query_prepare(job, &world->next,
                              next_sql->type == SQLITE_TEXT ? next_sql->bytes : "", "next_sql", 2,
                              goal) &&
           (!options->estimate || user_query_prepare(job, &world->estimate, options->estimate,
                                                     "option \"estimate\"", 1, goal)) &&
           (!options->goal_sql || user_query_prepare(job, &world->goal_test, options->goal_sql,
                                                     "option \"goal_sql\"", 1, goal));
}

static void world_search(QueryWorld *world, NamedPath *path, const Options *options,
                         TableCall *table) {
    Job *job = world->job;
    Value values[SEARCH_OPTIONS];
    for (int i = 0; i < SEARCH_OPTIONS; i++) {
        if (!value_peek(job, table->arguments[i], &values[i])) return;
    }
    if (!scope_enter(job, &connection_of(job)->store, &path->scope) ||
        !world_prepare(world, &values[SEARCH_NEXT_SQL], &values[SEARCH_GOAL], options) ||
        values[SEARCH_START].type == SQLITE_NULL ||
        (values[SEARCH_GOAL].type == SQLITE_NULL && !options->goal_sql))
        return;
    State start = world_number(world, &values[SEARCH_START]);
    if (!options->goal_sql && job_ok(job)) world->goal = world_number(world, &values[SEARCH_GOAL]);

    Search search = {
        .job = job,
        .space = {world, world_steps, options->estimate ? world_estimate : NULL, false, NULL},
        .method = options->style.method};
    /* The reference search counts violations, and among equals takes the state that it met first,
     * so it cannot run off for ever over free steps. */
    if (search.method.algorithm == ALGORITHM_AUTO) search.method.algorithm = ALGORITHM_ASTAR;
    if (!options_has(options, "max_expanded")) search.method.max_expanded = DEFAULT_MAX_EXPANDED;
    if (job_ok(job)) named_path_find(path, &search, start, &world->naming, table);
}

static void search_run(Job *job, void *state, TableCall *table) {
    Options *options =
        connection_options(job, table->arguments[SEARCH_OPTIONS], USE_SEARCH, "astar_search");
    if (!options) return;
    QueryWorld world = {.job = job,
                        .goal = KEY_NONE,
                        .naming = {world_is_goal, world_name, .stats = options->stats}};
    world_search(&world, state, options, table);
    sqlite3_finalize(world.next.statement);
    sqlite3_finalize(world.estimate.statement);
    sqlite3_finalize(world.goal_test.statement);
    keys_free(&world.states);
    mem_free(world.notes.items);
    shared_drop(options);
}

const TableFunction search_function = {
    .name = "astar_search",
    .usage = "next_sql, start, goal [, options]",
    .required = 3,
    .optional = 1,
    .columns = NAMED_PATH_COLUMNS("state"),
    /* It runs SQL, which a database's views and triggers must not be able to choose. */
    .safety = SQLITE_VTAB_DIRECTONLY,
    .state_size = sizeof(NamedPath),
    .run = search_run,
    .repeat = named_path_repeat,
    .column = named_path_column,
    .clear = named_path_clear,
};
