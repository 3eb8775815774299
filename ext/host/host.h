/* What an extension keeps for one connection, the life of a call, and the base of every scalar and
 * aggregate function. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "base/memory.h"

/* See kept_statement. All zeros is empty. It must not move while it holds a statement. */
typedef struct KeptStatement {
    sqlite3_stmt *statement;
    struct KeptStatement *next, **link;
} KeptStatement;

enum { MAX_FUNCTIONS = 128, DEEPEST_CALL = 16 };

/* A function of ours, as SQLite hands it back to the callbacks. */
typedef struct {
    struct Host *host;
    const char *name;
    const void *function; /* a ScalarFunction or a TableFunction */
} Registration;

typedef struct Host {
    sqlite3 *db;
    const char *name; /* begins every error message */
    Memory memory;
    size_t holders; /* registered functions and modules */
    int load_code;  /* of the first registration that failed; later ones then do nothing */
    int depth;      /* calls under way */
    /* The level that the next call gets. Calls share their caches and kept statements only within
     * a level. A callback, such as a progress handler, may call us while those are half changed, so
     * a nested call is one level up, unless it comes through sql_user_row. */
    uint8_t level;
    uint64_t clock; /* numbers versions, scopes and cached data, so that no two are alike */
    bool anchored;  /* see kept.c */
    KeptStatement *kept;
    KeptStatement polls[DEEPEST_CALL], json_queries[DEEPEST_CALL]; /* by level */
    struct Scan *scan; /* the innermost reading of a table that is under way */
    void *product;     /* the extension's own state */
    void (*free_product)(void *product);

    /* SQLite does not count ROLLBACK TO. A product that can see one counts it here, and looks for
     * one when `review`, which may be NULL, is called. */
    uint64_t rollbacks;
    void (*review)(Job *job);

    Registration registered[MAX_FUNCTIONS];
    size_t function_count;
} Host;

/* Within one run of a statement, the connection has written nothing while this stays the same. */
typedef struct {
    int64_t changes;
    uint64_t rollbacks;
    bool writing;
} Writes;

static inline Writes host_writes(const Host *host) {
    return (Writes){sqlite3_total_changes64(host->db), host->rollbacks,
                    sqlite3_txn_state(host->db, NULL) == SQLITE_TXN_WRITE};
}

static inline bool writes_same(Writes a, Writes b) {
    return a.changes == b.changes && a.rollbacks == b.rollbacks && a.writing == b.writing;
}

/* Checks SQLite's version and makes a Host, held by the caller. Returns an SQLite code. The memory
 * limit starts at 2 GiB; the caller names it and its remedy. */
int host_new(sqlite3 *db, const char *name, Host **host, char **error);
void host_drop(void *host);
/* Ends an entry point: drops the host, and returns its load_code. */
int host_loaded(Host *host);

/* Notes a function, which must last as long as the host. Each time that the result is given to
 * SQLite, the host must be held once more, and host_unregister be the destructor. */
Registration *host_register(Host *host, const char *name, const void *function);
void host_unregister(void *registration);

/* Every host_begin, failed or not, is followed by host_end. That returns the job's result code,
 * and leaves job->message ready for the user, for the caller to sqlite3_free. */
bool host_begin(Host *host, Job *job);
int host_end(Job *job);

enum { MAX_ARGUMENTS = 8 };

typedef struct {
    const char *name;
    int required, optional; /* numbers of arguments */
    int flags;              /* such as SQLITE_DIRECTONLY */
    /* An optional argument that was left out is a NULL pointer. Errors go to the job. */
    void (*run)(Job *job, sqlite3_context *result, sqlite3_value **arguments);
} ScalarFunction;

/* An error goes to host->load_code. With a `final` it is an aggregate, and `run` is called for each
 * row. */
void function_register(Host *host, const ScalarFunction *function,
                       void (*final)(sqlite3_context *));
#define scalar_register(host, function) function_register(host, function, NULL)

/* Inside `run`: the function that was called. */
static inline const ScalarFunction *scalar_function(sqlite3_context *result) {
    return ((const Registration *)sqlite3_user_data(result))->function;
}

/* Ends the job, as host_end does, and makes its error, if any, the function's result. */
void scalar_end(Job *job, sqlite3_context *result);

#endif
