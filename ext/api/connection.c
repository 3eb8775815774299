#include "api/connection.h"

static bool connection_reclaim(void *object) {
    Connection *connection = object;
    Store *stores = connection->stores;
    bool freed = false;
    for (int level = DEEPEST_CALL; !freed && level-- > 0;)
        freed = store_reclaim(&stores[level]);
    freed = freed || memos_drop_oldest(connection->parsed);
    for (int level = DEEPEST_CALL; !freed && level-- > 0;)
        freed = maps_shrink(&stores[level]);
    return freed;
}

static void connection_free(void *object) {
    Connection *connection = object;
    for (int level = 0; level < DEEPEST_CALL; level++)
        store_free(&connection->stores[level]);
    shared_drop(connection->parsed);
    sqlite3_free(connection);
}

int connection_attach(Host *host) {
    Connection *connection = sqlite3_malloc(sizeof *connection);
    if (!connection) return SQLITE_NOMEM;
    memset(connection, 0, sizeof *connection);
    host->product = connection;
    host->free_product = connection_free;
    host->review = change_logs_review;
    host->memory.limit_name = "max_memory";
    host->memory.remedy = "raise it with astar_config('max_memory', bytes), or read less of the "
                          "map with the option \"where\" or \"min_cost\"";
    host->memory.reclaim = connection_reclaim;
    host->memory.owner = connection;
    return scan_register(host);
}

/* Options are parsed `as` their Kind, and points as some number past those. */
static MemoKey parsed_key(uint64_t as, const Value *text) {
    return (MemoKey){as * (SQLITE_NULL + 1) + (uint64_t)text->type, text->bytes, text->size};
}

static void connection_remember(Job *job, MemoKey key, void *result) {
    enum { MAX_PARSED = 16 };
    memos_add(job, &connection_of(job)->parsed, key, result);
    Memos *parsed = connection_of(job)->parsed;
    if (parsed && parsed->list.count > MAX_PARSED) memos_drop_oldest(parsed);
}

Points *connection_points(Job *job, const ListRequest *request, const Value *text) {
    MemoKey key =
        parsed_key(MAX_AXES + 1 + request->map->codec->stamp * POINTS_FORMS + request->form, text);
    Points *points = memos_find(connection_of(job)->parsed, key);
    if (points) return points;
    points = points_of_value(job, request, text);
    if (points && points->listed) connection_remember(job, key, points);
    return shared_finish(job, points);
}

Options *connection_options(Job *job, sqlite3_value *argument, Kind kind, Uses use,
                            const char *function) {
    Value text;
    if (!value_peek(job, argument, &text)) return NULL;
    Options *options = memos_find(connection_of(job)->parsed, parsed_key(kind, &text));
    if (!options) {
        options = options_parse(job, &text, kind, use);
        connection_remember(job, parsed_key(kind, &text), options);
    }
    if (options) options_check(job, options, use, function);
    return shared_finish(job, options);
}

/* Auxiliary data under a negative number lasts for one run of a statement or trigger, whatever the
 * arguments do. SQLite's JSON functions keep their cache that way. All places in the statement
 * share it, so it is a list, and each is known by its context, which does not move. */
enum { SCOPES_AUXDATA = -0x41535441 };

typedef struct ScalarScope {
    struct ScalarScope *next;
    const sqlite3_context *place;
    Scope scope;
} ScalarScope;

static void scalar_scopes_free(void *first) {
    for (ScalarScope *at = first, *next; at; at = next) {
        next = at->next;
        scope_end(&at->scope);
        mem_free(at);
    }
}

Scope *connection_scalar_scope(Job *job, sqlite3_context *context) {
    ScalarScope *first = sqlite3_get_auxdata(context, SCOPES_AUXDATA);
    for (ScalarScope *at = first; at; at = at->next) {
        if (at->place == context) return &at->scope;
    }
    ScalarScope *added = mem_zeroed(job, 1, sizeof *added);
    if (!added) return NULL;
    added->place = context;
    if (first) {
        added->next = first->next;
        first->next = added;
        return &added->scope;
    }
    sqlite3_set_auxdata(context, SCOPES_AUXDATA, added, scalar_scopes_free);
    if (sqlite3_get_auxdata(context, SCOPES_AUXDATA)) return &added->scope;
    job_out_of_memory(job);
    return NULL;
}
