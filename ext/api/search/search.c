/* astar_search: the cheapest path over states that a query makes on demand. */
#include "api/functions.h"
#include "api/question.h"
#include "api/search/user_query.h"
#include "host/sql.h"
#include "search/best_first/best_first.h"

enum { SEARCH_NEXT_SQL, SEARCH_START, SEARCH_GOAL, SEARCH_OPTIONS };
enum { SEARCH_STEP, SEARCH_STATE, SEARCH_COST, SEARCH_TOTAL };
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
    int64_t rows_read;
} StateSpace;

typedef struct {
    double cost, total;
} Leg;

typedef struct {
    Scope scope;
    Values states;
    VEC(Leg) legs;
    bool stats;
    Outcome outcome;
    int64_t rows_read;
} SearchRows;

static State states_number(StateSpace *space, const Value *value) {
    State state = keys_add(space->job, &space->states, value_key(value));
    StateNote note = {NAN, value->type == SQLITE_FLOAT};
    return state != space->notes.count || VEC_PUSH(space->job, &space->notes, note) ? state
                                                                                    : KEY_NONE;
}

static Value states_value(const StateSpace *space, State state) {
    Value value = value_of_key(keys_get(&space->states, state));
    if (space->notes.items[state].real) value.type = SQLITE_FLOAT;
    return value;
}

static bool states_steps(void *object, State state, Steps *steps) {
    StateSpace *space = object;
    Job *job = space->job;
    sqlite3_stmt *next = space->next.statement;
    Value from = states_value(space, state);
    user_query_start(job, &space->next, &from);
    while (sql_row(job, next)) {
        space->rows_read++;
        Value to;
        Value cost;
        if (!value_peek(job, sqlite3_column_value(next, 0), &to) ||
            !value_read(job, sqlite3_column_value(next, 1), &cost))
            return false;
        Step step = {.cost = costs_price(NULL, NULL, &cost), .via = VIA_LINK};
        if (isinf(step.cost)) continue;
        if (to.type == SQLITE_NULL || isnan(step.cost)) {
            from = states_value(space, state);
            return job_fail(job,
                            "next_sql gave a step from %s to %s that costs %s; a state cannot "
                            "be NULL, and a cost must be a number that is not negative, or "
                            "NULL for no step",
                            value_shown(&from).text, value_shown(&to).text,
                            value_shown(&cost).text);
        }
        step.to = states_number(space, &to);
        if (step.to == KEY_NONE || !VEC_PUSH(job, steps, step)) return false;
    }
    return job_ok(job);
}

/* The first column of the query's first row for a state; NULL if there is none. */
static Value states_ask(StateSpace *space, const UserQuery *query, State state) {
    Value value = states_value(space, state);
    Value answer = {.type = SQLITE_NULL};
    if (user_query_start(space->job, query, &value) && sql_row(space->job, query->statement))
        value_read(space->job, sqlite3_column_value(query->statement, 0), &answer);
    return answer;
}

static double states_estimate(void *object, State state) {
    StateSpace *space = object;
    double *estimate = &space->notes.items[state].estimate;
    if (!isnan(*estimate)) return *estimate;
    Value answer = states_ask(space, &space->estimate, state);
    if (!answer.numeric) {
        Value value = states_value(space, state);
        job_record(space->job, SQLITE_ERROR,
                   "option \"estimate\" gave %s for the state %s; give a number for every state, 0 "
                   "where nothing is known",
                   value_shown(&answer).text, value_shown(&value).text);
    }
    return *estimate = fmax(answer.real, 0);
}

static bool states_is_goal(StateSpace *space, State state) {
    if (!space->goal_test.statement) return state == space->goal;
    Value answer = states_ask(space, &space->goal_test, state);
    if (answer.numeric || answer.type == SQLITE_NULL) return answer.real != 0;
    return job_fail(space->job, "option \"goal_sql\" gave %s; make it a test, which gives 1 or 0",
                    value_shown(&answer).text);
}

static bool states_prepare(StateSpace *space, const Value *next_sql, const Value *goal,
                           const Options *options) {
    Job *job = space->job;
    if (options->goal_sql && goal->type != SQLITE_NULL)
        return job_fail(job, "option \"goal_sql\" stands in place of the goal; pass NULL for that");
    return user_query_prepare(job, &space->next,
                              next_sql->type == SQLITE_TEXT ? next_sql->bytes : "", "next_sql", 2,
                              goal) &&
           (!options->estimate || user_query_prepare(job, &space->estimate, options->estimate,
                                                     "option \"estimate\"", 1, goal)) &&
           (!options->goal_sql || user_query_prepare(job, &space->goal_test, options->goal_sql,
                                                     "option \"goal_sql\"", 1, goal));
}

static void states_list_path(const StateSpace *space, const Search *search, SearchRows *path) {
    const Steps *steps = &search->work->path;
    double total = 0;
    for (size_t i = 0; i < steps->count; i++) {
        Value state = states_value(space, steps->items[i].to);
        total += steps->items[i].cost;
        if (!values_add(space->job, &path->states, &state) ||
            !VEC_PUSH(space->job, &path->legs, (Leg){steps->items[i].cost, total}))
            return;
    }
    path->outcome = search->outcome;
    path->rows_read = space->rows_read;
}

static void states_explore(StateSpace *space, Search *search, State start, SearchRows *path) {
    search_begin(search);
    if (!search_add_source(search, start, 0)) return;
    State at;
    do
        at = search_next(search);
    while (at != NO_STATE && !states_is_goal(space, at));
    if (at != NO_STATE && search_trace_back(search, at)) states_list_path(space, search, path);
    if (search->outcome.status == STATUS_LIMIT) fail_at_limit(space->job, &search->method);
}

static void states_search(StateSpace *space, SearchRows *path, const Options *options,
                          TableCall *table) {
    Job *job = space->job;
    Value values[SEARCH_OPTIONS];
    for (int i = 0; i < SEARCH_OPTIONS; i++) {
        if (!value_peek(job, table->arguments[i], &values[i])) return;
    }
    if (!scope_enter(job, &connection_of(job)->store, &path->scope) ||
        !states_prepare(space, &values[SEARCH_NEXT_SQL], &values[SEARCH_GOAL], options) ||
        values[SEARCH_START].type == SQLITE_NULL ||
        (values[SEARCH_GOAL].type == SQLITE_NULL && !options->goal_sql))
        return;
    State start = states_number(space, &values[SEARCH_START]);
    if (!options->goal_sql && job_ok(job)) space->goal = states_number(space, &values[SEARCH_GOAL]);

    Search search = {
        .job = job,
        .space = {space, states_steps, .estimate = options->estimate ? states_estimate : NULL},
        .method = options->query.method};
    /* The reference search counts violations, and among equals takes the state that it met first,
     * so it cannot run off for ever over free steps. */
    if (search.method.algorithm == ALGORITHM_AUTO) search.method.algorithm = ALGORITHM_ASTAR;
    if (!options_has(options, "max_expanded")) search.method.max_expanded = DEFAULT_MAX_EXPANDED;
    Pool *pool = &path->scope.store->pool;
    search.work = job_ok(job) ? pool_take(job, pool) : NULL;
    if (search.work) states_explore(space, &search, start, path);
    pool_give(pool, search.work);
    table->end = path->legs.count;
}

static void search_run(Job *job, void *state, TableCall *table) {
    Options *options = connection_options(job, table->arguments[SEARCH_OPTIONS], KIND_GRAPH,
                                          USE_SEARCH, "astar_search");
    if (!options) return;
    SearchRows *path = state;
    values_free(&path->states);
    path->legs.count = 0;
    path->stats = options->stats;
    StateSpace space = {.job = job, .goal = KEY_NONE};
    states_search(&space, path, options, table);
    sqlite3_finalize(space.next.statement);
    sqlite3_finalize(space.estimate.statement);
    sqlite3_finalize(space.goal_test.statement);
    keys_free(&space.states);
    mem_free(space.notes.items);
    shared_drop(options);
}

static void search_repeat(Job *job, void *state) {
    (void)job;
    ((SearchRows *)state)->rows_read = 0;
}

static void search_column(void *state, size_t row, int column, sqlite3_context *result) {
    const SearchRows *path = state;
    const Leg *leg = &path->legs.items[row];
    if (column == SEARCH_STEP) {
        sqlite3_result_int64(result, (sqlite3_int64)row);
    } else if (column == SEARCH_STATE) {
        Value value = values_get(&path->states, row);
        value_result(result, &value);
    } else if (column <= SEARCH_TOTAL) {
        sqlite3_result_double(result, column == SEARCH_COST ? leg->cost : leg->total);
    } else if (path->stats) {
        counters_give_json(&path->outcome, path->rows_read, result);
    }
}

static void search_clear(void *state) {
    SearchRows *path = state;
    values_free(&path->states);
    mem_free(path->legs.items);
    scope_end(&path->scope);
}

const TableFunction search_function = {
    .name = "astar_search",
    .usage = "next_sql, start, goal [, options]",
    .required = 3,
    .optional = 1,
    .columns = "step INTEGER, state, cost REAL, total_cost REAL, stats TEXT HIDDEN",
    /* It runs SQL, which a database's views and triggers must not be able to choose. */
    .safety = SQLITE_VTAB_DIRECTONLY,
    .state_size = sizeof(SearchRows),
    .run = search_run,
    .repeat = search_repeat,
    .column = search_column,
    .clear = search_clear,
};
