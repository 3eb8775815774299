#include "tilemap/functions/gather.h"

#include <assert.h>
#include <string.h>

typedef struct {
    Host *host;
    const Aggregate *aggregate;
} GatherBinding;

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

static bool gather_settings(Job *job, const Aggregate *aggregate, Gather *gather, int count,
                            sqlite3_value **arguments) {
    for (int i = 0; i < aggregate->settings; i++) {
        Value given, *kept = &gather->settings[i];
        if (!value_peek(job, i < count ? arguments[i] : NULL, &given)) return false;
        if (!gather->started) {
            *kept = given;
            if (given.bytes) kept->bytes = mem_copy(job, given.bytes, given.size);
        } else if (!given.bytes != !kept->bytes || given.size != kept->size ||
                   (given.bytes && memcmp(given.bytes, kept->bytes, given.size) != 0)) {
            return job_fail(job, "the %s from row to row; pass the same for all",
                            i + 1 < aggregate->settings ? "format differs" : "options differ");
        }
    }
    if (gather->started || !job_ok(job)) return job_ok(job);
    gather->started = true;
    const Value *text = &gather->settings[aggregate->settings - 1];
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

static void gather_step(sqlite3_context *result, int count, sqlite3_value **arguments) {
    const GatherBinding *binding = sqlite3_user_data(result);
    const Aggregate *aggregate = binding->aggregate;
    int columns = 2 + aggregate->valued;
    Job job;
    bool begun = host_begin(binding->host, &job);
    Gather *gather = sqlite3_aggregate_context(result, (int)aggregate->state_size);
    if (!gather) {
        job_out_of_memory(&job);
    } else {
        gather->failed =
            !begun ||
            !gather_settings(&job, aggregate, gather, count - columns, arguments + columns) ||
            !gather_add(&job, aggregate, gather, arguments);
    }
    scalar_end(&job, result);
}

/* SQLite also calls this to clean up after an error. */
static void gather_final(sqlite3_context *result) {
    const GatherBinding *binding = sqlite3_user_data(result);
    Gather *gather = sqlite3_aggregate_context(result, 0);
    if (!gather) return;
    Job job;
    if (host_begin(binding->host, &job) && gather->placed && !gather->failed)
        binding->aggregate->finish(&job, gather, result);
    scalar_end(&job, result);
    binding->aggregate->clear(gather);
    for (int i = 0; i < MAX_SETTINGS; i++)
        mem_free((void *)gather->settings[i].bytes);
}

static void gather_unbind(void *binding) {
    host_drop(((GatherBinding *)binding)->host);
    sqlite3_free(binding);
}

int aggregate_register(Host *host, const Aggregate *aggregate) {
    int most = 2 + aggregate->valued + aggregate->settings, code = SQLITE_OK;
    for (int count = most - 1; count <= most && code == SQLITE_OK; count++) {
        GatherBinding *binding = sqlite3_malloc(sizeof *binding);
        if (!binding) return SQLITE_NOMEM;
        *binding = (GatherBinding){host, aggregate};
        host->holders++;
        code = sqlite3_create_function_v2(host->db, aggregate->name, count,
                                          SQLITE_UTF8 | SQLITE_INNOCUOUS | aggregate->flags,
                                          binding, NULL, gather_step, gather_final, gather_unbind);
    }
    return code;
}
