/* astar_search: the cheapest path over states that the user's queries make on demand. */
#include "api/call.h"
#include "api/functions.h"
#include "host/tokens.h"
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
    Value goal;
    sqlite3_stmt *next, *estimate, *goal_test; /* the user's queries; the last two may be NULL */
    Keys states;
    VEC(StateNote) notes;
    int64_t rows_read;
} StateSpace;

typedef struct {
    double cost, total;
} StepCost;

typedef struct {
    Rows rows;
    Values states; /* of each step, as are the costs */
    VEC(StepCost) costs;
    bool stats;
    Outcome outcome;
} SearchRows;

/* Skips white space, comments and semicolons. */
static Token first_token(const char *sql) {
    Token token = token_next(&sql);
    while (token_is(token, ";"))
        token = token_next(&sql);
    return token;
}

/* Accepts one SELECT with so many columns, or NULL for none, and binds :goal. `what` names it in
 * errors. */
static bool states_prepare(StateSpace *space, sqlite3_stmt **query, const char *sql,
                           const char *what, int columns) {
    Job *job = space->job;
    if (!sql) return true;
    /* This is checked first, since merely to prepare some pragmas changes a setting. */
    Token first = first_token(sql);
    const char *tail = "";
    if (token_is(first, "SELECT") || token_is(first, "WITH") || token_is(first, "VALUES"))
        sql_check(job, sqlite3_prepare_v2(job->host->db, first.text, -1, query, &tail));
    if (!*query || !sqlite3_stmt_readonly(*query) || first_token(tail).size)
        return job_fail(
            job, "%s must be one read-only statement that starts with SELECT, WITH or VALUES",
            what);
    int found = sqlite3_column_count(*query);
    if (found != columns) {
        return job_fail(job, "%s must give %s, and it gives %d", what,
                        columns == 1 ? "one column" : "two columns, a state and a cost", found);
    }
    callers_check_query(job, sql);
    for (int i = sqlite3_bind_parameter_count(*query); i > 0; i--) {
        const char *name = sqlite3_bind_parameter_name(*query, i);
        if (name && strcmp(name, ":goal") == 0)
            value_bind(job, *query, i, &space->goal);
        else if (!name || strcmp(name, ":state") != 0)
            job_fail(job, "%s has the parameter %s; use only :state and :goal", what,
                     name ? name : "?");
    }
    return job_ok(job);
}

/* KEY_NONE if the job failed. */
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

static ValueText states_shown(const StateSpace *space, State state) {
    Value value = states_value(space, state);
    return value_shown(&value);
}

/* Starts a query anew for a state. */
static void states_start(StateSpace *space, sqlite3_stmt *query, State state) {
    Value value = states_value(space, state);
    int parameter = sqlite3_bind_parameter_index(query, ":state");
    sqlite3_reset(query);
    if (parameter) value_bind(space->job, query, parameter, &value);
}

static bool states_steps(void *object, State state, Steps *steps) {
    StateSpace *space = object;
    Job *job = space->job;
    states_start(space, space->next, state);
    while (sql_user_row(job, space->next)) {
        space->rows_read++;
        Value to, cost;
        if (!value_peek(job, sqlite3_column_value(space->next, 0), &to) ||
            !value_read(job, sqlite3_column_value(space->next, 1), &cost))
            return false;
        Step step = {.cost = costs_price(NULL, NULL, &cost), .via = VIA_LINK};
        if (isinf(step.cost)) continue;
        if (to.type == SQLITE_NULL || isnan(step.cost)) {
            return job_fail(
                job,
                "next_sql gave a step from %s to %s that costs %s; a state cannot be "
                "NULL, and a cost must be a number that is not negative, or NULL for no step",
                states_shown(space, state).text, value_shown(&to).text, value_shown(&cost).text);
        }
        step.to = states_number(space, &to);
        if (step.to == KEY_NONE || !VEC_PUSH(job, steps, step)) return false;
    }
    return job_ok(job);
}

/* The first column of the query's first row for a state; NULL if there is none. */
static Value states_ask(StateSpace *space, sqlite3_stmt *query, State state) {
    states_start(space, query, state);
    return value_numeric(space->job,
                         sql_user_row(space->job, query) ? sqlite3_column_value(query, 0) : NULL);
}

static double states_estimate(void *object, State state) {
    StateSpace *space = object;
    double *estimate = &space->notes.items[state].estimate;
    if (!isnan(*estimate)) return *estimate;
    Value answer = states_ask(space, space->estimate, state);
    if (!answer.numeric) {
        job_fail(space->job,
                 "option \"estimate\" gave %s for the state %s; give a number for every state, 0 "
                 "where nothing is known",
                 value_shown(&answer).text, states_shown(space, state).text);
    }
    return *estimate = fmax(answer.real, 0);
}

static bool states_pass_goal_test(StateSpace *space, State state) {
    Value answer = states_ask(space, space->goal_test, state);
    if (answer.numeric || answer.type == SQLITE_NULL) return answer.real != 0;
    return job_fail(space->job, "option \"goal_sql\" gave %s; make it a test, which gives 1 or 0",
                    value_shown(&answer).text);
}

static void states_search(StateSpace *space, Search *search, const Value *start, SearchRows *path) {
    Job *job = space->job;
    State at = states_number(space, start);
    State goal = space->goal_test ? NO_STATE : states_number(space, &space->goal);
    if (!job_ok(job)) return;
    search_begin(search);
    if (!search_add_source(search, at, 0)) return;
    do
        at = search_next(search);
    while (at != NO_STATE && (goal == NO_STATE ? !states_pass_goal_test(space, at) : at != goal));
    if (search->outcome.status == STATUS_LIMIT) fail_at_limit(job, &search->method);
    if (at == NO_STATE || !search_trace_back(search, at)) return;
    double total = 0;
    VEC_EACH (step, &search->work->path) {
        total += step->cost;
        Value state = states_value(space, step->to);
        if (!values_add(job, &path->states, &state) ||
            !VEC_PUSH(job, &path->costs, (StepCost){step->cost, total}))
            return;
    }
    path->outcome = search->outcome;
    path->rows.rows_read = space->rows_read;
}

static void states_free(StateSpace *space) {
    sqlite3_finalize(space->next);
    sqlite3_finalize(space->estimate);
    sqlite3_finalize(space->goal_test);
    keys_free(&space->states);
    mem_free(space->notes.items);
}

static void search_run(Job *job, void *state, TableCall *table) {
    SearchRows *path = state;
    AUTO_DROP Options *options = connection_options(job, table->arguments[SEARCH_OPTIONS],
                                                    KIND_GRAPH, USE_SEARCH, "astar_search");
    if (!options || !scope_enter(job, &path->rows.scope)) return;
    values_free(&path->states);
    path->costs.count = 0;
    path->stats = options->stats;

    const Value *next_sql = &table->values[SEARCH_NEXT_SQL], *start = &table->values[SEARCH_START];
    ON_EXIT(states_free) StateSpace space = {job, .goal = table->values[SEARCH_GOAL]};
    bool has_goal = space.goal.type != SQLITE_NULL;
    if (options->goal_sql && has_goal)
        job_fail(job, "option \"goal_sql\" stands in place of the goal; pass NULL for that");
    if (!states_prepare(&space, &space.next, next_sql->type == SQLITE_TEXT ? next_sql->bytes : "",
                        "next_sql", 2) ||
        !states_prepare(&space, &space.estimate, options->estimate, "option \"estimate\"", 1) ||
        !states_prepare(&space, &space.goal_test, options->goal_sql, "option \"goal_sql\"", 1) ||
        start->type == SQLITE_NULL || (!has_goal && !options->goal_sql))
        return;

    Search search = {
        .job = job,
        .space = {&space, states_steps, .estimate = options->estimate ? states_estimate : NULL},
        .method = options->query.method,
        .work = pool_take(job, &store_of(job)->pool)};
    /* The reference search counts violations, and among equals takes the state that it met first,
     * so it cannot run off for ever over free steps. */
    if (search.method.algorithm == ALGORITHM_AUTO) search.method.algorithm = ALGORITHM_ASTAR;
    if (!options_has(options, "max_expanded")) search.method.max_expanded = DEFAULT_MAX_EXPANDED;
    if (search.work) states_search(&space, &search, start, path);
    pool_give(&store_of(job)->pool, search.work);
    table->end = path->costs.count;
}

static void search_column(void *state, size_t row, int column, sqlite3_context *result) {
    const SearchRows *path = state;
    if (column == SEARCH_STEP) {
        sqlite3_result_int64(result, (sqlite3_int64)row);
    } else if (column == SEARCH_STATE) {
        Value value = values_get(&path->states, row);
        value_result(result, &value);
    } else if (column <= SEARCH_TOTAL) {
        StepCost step = path->costs.items[row];
        sqlite3_result_double(result, column == SEARCH_COST ? step.cost : step.total);
    } else if (path->stats) {
        counters_give_json(&path->outcome, path->rows.rows_read, result);
    }
}

static void search_clear(void *state) {
    SearchRows *path = state;
    values_free(&path->states);
    mem_free(path->costs.items);
    scope_end(&path->rows.scope);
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
    .repeat = rows_repeat,
    .column = search_column,
    .clear = search_clear,
};
