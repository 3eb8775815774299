#include "host/aggregate.h"

/* Copies the first row's settings, and compares each later row's with those. */
static bool aggregate_check_settings(Job *job, AggregateRun *run, sqlite3_value **settings,
                                     int count) {
    assert(count >= 1 && count <= MAX_ROW_SETTINGS);
    for (int i = 0; i < count; i++) {
        Value given;
        if (!value_peek(job, settings[i], &given)) return false;
        if (given.type == SQLITE_BLOB) given.type = SQLITE_TEXT;
        if (!run->function) {
            if (given.bytes) given.bytes = mem_copy(job, given.bytes, given.size);
            run->settings[i] = given;
        } else if (!value_identical(&given, &run->settings[i])) {
            return job_fail(job, "the %s from row to row; pass the same for all",
                            i + 1 < count ? "format differs" : "options differ");
        }
    }
    return job_ok(job);
}

static bool aggregate_add(Job *job, AggregateRun *run, sqlite3_value **arguments) {
    const CellAggregate *function = run->function;
    Value values[MAX_COORDINATES], value;
    int64_t at[MAX_COORDINATES] = {0};
    int blanks = 0;
    for (int axis = 0; axis < function->axes; axis++) {
        if (!value_read(job, arguments[axis], &values[axis])) return false;
        at[axis] = values[axis].integer;
        blanks += !values[axis].numeric && value_is_blank(&values[axis]);
    }
    if (blanks == function->axes) return true;
    for (int axis = 0; axis < function->axes; axis++) {
        if (values[axis].is_integer) continue;
        return job_fail(job,
                        "%c is %s; the coordinates of %s must be whole numbers, so round them or "
                        "leave the row out",
                        "xyz"[axis], value_shown(&values[axis]).text, function->product);
    }
    if (value_read(job, function->valued ? arguments[function->axes] : NULL, &value))
        function->add(job, run, at, &value);
    return job_ok(job);
}

void aggregate_step(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const CellAggregate *function = (const CellAggregate *)scalar_function(result);
    AggregateRun *run = sqlite3_aggregate_context(result, (int)function->state_size);
    if (!run) {
        job_out_of_memory(job);
        return;
    }
    int first = function->axes + function->valued;
    if (aggregate_check_settings(job, run, arguments + first,
                                 function->step.required + 1 - first) &&
        !run->function) {
        run->function = function;
        function->begin(job, run, arguments + first);
    }
    run->failed = !job_ok(job) || !aggregate_add(job, run, arguments);
}

/* SQLite also calls this to clean up after an error. */
static void aggregate_final(sqlite3_context *result) {
    const Registration *called = sqlite3_user_data(result);
    const CellAggregate *function = called->function;
    AggregateRun *run = sqlite3_aggregate_context(result, 0);
    if (!run) return;
    Job job;
    if (host_begin(called->host, &job) && !run->failed) function->finish(&job, run, result);
    function->clear(run);
    for (int i = 0; i < MAX_ROW_SETTINGS; i++)
        mem_free((void *)run->settings[i].bytes);
    scalar_end(&job, result);
}

void aggregate_register(Host *host, const CellAggregate *function) {
    function_register(host, &function->step, aggregate_final);
}
