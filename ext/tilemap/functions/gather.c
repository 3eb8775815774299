#include "tilemap/functions/gather.h"

#include <assert.h>
#include <string.h>

bool gather_place(Gather *gather, Cell cell, int32_t longest, int32_t at[2]) {
    assert(longest <= 1 << 30);
    for (int axis = 0; axis < 2; axis++) {
        int64_t place = axis ? cell.y : cell.x;
        if (!gather->placed) gather->first[axis] = place;
        int64_t first = gather->first[axis];
        uint64_t apart =
            place < first ? (uint64_t)first - (uint64_t)place : (uint64_t)place - (uint64_t)first;
        if (apart >= (uint64_t)longest) return false;
        at[axis] = (int32_t)(place - first);
        if (at[axis] < gather->least[axis]) gather->least[axis] = at[axis];
        if (at[axis] > gather->most[axis]) gather->most[axis] = at[axis];
        if (gather_side(gather, axis) > (uint32_t)longest) return false;
    }
    return gather->placed = true;
}

static bool gather_settings(Job *job, const Aggregate *aggregate, Gather *gather,
                            sqlite3_value **arguments) {
    int first = 2 + aggregate->valued, count = aggregate->function.step.required + 1 - first;
    assert(count >= 1 && count <= MAX_SETTINGS);
    for (int i = 0; i < count; i++) {
        Value given, *kept = &gather->settings[i];
        if (!value_peek(job, arguments[first + i], &given)) return false;
        if (!gather->started) {
            *kept = given;
            if (given.bytes) kept->bytes = mem_copy(job, given.bytes, given.size);
        } else if (!given.bytes != !kept->bytes || given.size != kept->size ||
                   (given.bytes && memcmp(given.bytes, kept->bytes, given.size) != 0)) {
            return job_fail(job, "the %s from row to row; pass the same for all",
                            i + 1 < count ? "format differs" : "options differ");
        }
    }
    if (gather->started || !job_ok(job)) return job_ok(job);
    gather->started = true;
    const Value *text = &gather->settings[count - 1];
    Json *options = text->type == SQLITE_NULL ? NULL : json_parse(job, text, "the options");
    if (job_ok(job)) aggregate->begin(job, gather, options);
    json_free(options);
    return job_ok(job);
}

static bool gather_add(Job *job, const Aggregate *aggregate, Gather *gather,
                       sqlite3_value **arguments) {
    Value position[2], value;
    if (!value_read(job, arguments[0], &position[0]) ||
        !value_read(job, arguments[1], &position[1]) ||
        !value_read(job, aggregate->valued ? arguments[2] : NULL, &value))
        return false;
    if (position[0].is_integer && position[1].is_integer)
        return aggregate->add(job, gather, (Cell){position[0].integer, position[1].integer},
                              &value);
    int axis = position[0].is_integer;
    return (value_is_blank(&position[0]) && value_is_blank(&position[1])) ||
           job_fail(job, "%c is %s; the coordinates of %s must be whole numbers", "xy"[axis],
                    value_shown(&position[axis]).text, aggregate->product);
}

void gather_step(Job *job, sqlite3_context *result, sqlite3_value **arguments) {
    const Aggregate *aggregate = (const Aggregate *)scalar_function(result);
    Gather *gather = sqlite3_aggregate_context(result, (int)aggregate->state_size);
    if (!gather)
        job_out_of_memory(job);
    else
        gather->failed = !gather_settings(job, aggregate, gather, arguments) ||
                         !gather_add(job, aggregate, gather, arguments);
}

/* SQLite also calls this to clean up after an error. */
void gather_final(Job *job, sqlite3_context *result) {
    const Aggregate *aggregate = (const Aggregate *)scalar_function(result);
    Gather *gather = sqlite3_aggregate_context(result, 0);
    if (!gather) return;
    if (job_ok(job) && gather->placed && !gather->failed) aggregate->finish(job, gather, result);
    aggregate->clear(gather);
    for (int i = 0; i < MAX_SETTINGS; i++)
        mem_free((void *)gather->settings[i].bytes);
}
