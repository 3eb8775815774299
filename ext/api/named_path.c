#include "api/named_path.h"

#include "api/call.h"
#include "api/stats.h"

enum { NAMED_STEP, NAMED_NAME, NAMED_COST, NAMED_TOTAL };

static void named_path_forget(NamedPath *path) {
    while (path->steps.count > 0)
        mem_free((void *)path->steps.items[--path->steps.count].name.bytes);
    mem_free(path->stats);
    path->stats = NULL;
}

static void named_path_take(NamedPath *path, Search *search, uint32_t last, const Naming *naming) {
    Job *job = search->job;
    if (!search_trace_back(search, last) ||
        !VEC_RESERVE(job, &path->steps, search->work->path.count))
        return;
    double total = 0;
    for (size_t i = 0; i < search->work->path.count && job_ok(job); i++) {
        const Node *node = search_node(search, search->work->path.items[i]);
        char digits[24];
        Value name = naming->name(search->space.world, node->state, digits);
        bool has_bytes = name.type == SQLITE_TEXT || name.type == SQLITE_BLOB;
        name.bytes = has_bytes ? mem_copy(job, name.bytes, name.size) : NULL;
        total += node->cost;
        path->steps.items[path->steps.count++] = (NamedStep){name, node->cost, total};
    }
    search->outcome.total = total;
    search->outcome.steps = (int64_t)path->steps.count - 1;
    path->outcome = search->outcome;
    if (naming->stats) path->stats = stats_json(job, &search->outcome, naming->rows_read);
}

/* The goal's node, or NO_NODE. */
static uint32_t named_path_explore(Search *search, State start, const Naming *naming) {
    uint32_t at = NO_NODE;
    if (naming->shortcut && naming->shortcut(search, start, &at)) return at;
    if (!search_add_source(search, start)) return NO_NODE;
    do
        at = search_next(search);
    while (at != NO_NODE && !naming->is_goal(search->space.world, search_node(search, at)->state));
    return at;
}

void named_path_find(NamedPath *path, Search *search, State start, const Naming *naming,
                     TableCall *table) {
    named_path_forget(path);
    if (search_begin(search, &path->scope.store->pool)) {
        uint32_t last = named_path_explore(search, start, naming);
        if (last != NO_NODE) named_path_take(path, search, last, naming);
    }
    if (search->outcome.status == STATUS_LIMIT) fail_at_limit(search->job, &search->method);
    search_end(search);
    table->end = path->steps.count;
}

void named_path_repeat(Job *job, void *state) {
    NamedPath *path = state;
    if (!path->stats) return;
    mem_free(path->stats);
    path->stats = stats_json(job, &path->outcome, 0);
}

void named_path_column(void *state, size_t row, int column, sqlite3_context *result) {
    const NamedPath *path = state;
    const NamedStep *step = &path->steps.items[row];
    if (column == NAMED_STEP)
        sqlite3_result_int64(result, (sqlite3_int64)row);
    else if (column == NAMED_NAME)
        value_result(result, &step->name);
    else if (column <= NAMED_TOTAL)
        sqlite3_result_double(result, column == NAMED_COST ? step->cost : step->total);
    else if (path->stats)
        sqlite3_result_text(result, path->stats, -1, SQLITE_TRANSIENT);
}

void named_path_clear(void *state) {
    NamedPath *path = state;
    named_path_forget(path);
    mem_free(path->steps.items);
    scope_end(&path->scope);
}
