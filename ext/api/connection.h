/* What a connection keeps between calls: its stores, parsed texts, and the scopes of scalars. */
#ifndef API_CONNECTION_H
#define API_CONNECTION_H

#include "api/memo.h"
#include "api/question.h"

typedef struct {
    Store stores[DEEPEST_CALL]; /* first, for store_of */
    void *parsed;               /* Memos, held: options and lists that were parsed lately */
    Twin twins[80];             /* those registered */
    size_t twin_count;
} Connection;

/* Becomes the host's product. Returns an SQLite code. */
int connection_attach(Host *host);

static inline Connection *connection_of(const Job *job) {
    return job->host->product;
}

/* A list of points as JSON, or as the name of a table; held for the caller. JSON that was read
 * lately is not read again. */
Points *connection_points(Job *job, const ListRequest *request, const Value *text);

/* The options argument, checked and held for the caller. */
Options *connection_options(Job *job, sqlite3_value *argument, Kind kind, Uses use,
                            const char *function);

/* The scope of the place in its statement where a scalar function is called. */
Scope *connection_scalar_scope(Job *job, sqlite3_context *context);

#endif
