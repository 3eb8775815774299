/* The base of every table-valued function: arguments in, numbered rows out. */
#ifndef HOST_TABLE_H
#define HOST_TABLE_H

#include "host/host.h"
#include "host/value.h"

enum { MAX_KEYS = 3 };

typedef struct TableFunction TableFunction;

typedef struct {
    const TableFunction *function;
    sqlite3_value *arguments[MAX_ARGUMENTS]; /* NULL where an optional one was left out */
    const Value *values;                     /* copies of them, which last until the next `run` */
    /* One for each key that the function has, or all NULL. If set, the statement wants only rows
     * with these values. SQLite checks the rows again, so to give more is no error. */
    sqlite3_value *keys[MAX_KEYS];
    bool wants_costly;   /* the statement reads one of the function's costly_columns */
    bool same_arguments; /* as those of the last `run` */
    size_t end;          /* set by `run`: how many rows there are */
} TableCall;

struct TableFunction {
    const char *name;
    const char *usage;      /* the arguments, for messages */
    int required, optional; /* numbers of arguments */
    const char *columns;    /* as in CREATE TABLE; some may be HIDDEN */
    int safety;             /* 0, SQLITE_VTAB_DIRECTONLY or SQLITE_VTAB_INNOCUOUS */
    bool many_rows;         /* as many as a map has cells, so the planner should run it first */
    bool never_repeats;     /* its rows can change though the arguments and the database do not */
    /* Only `run` reads the first argument, so a very large one is not copied to `values`. */
    bool borrows_first;
    /* For a function that can look a row up: for each key, a bit for each column that shows it. */
    unsigned key_columns[MAX_KEYS];
    unsigned costly_columns; /* a bit for each that `run` prepares only if it is wanted */
    bool text_keys;          /* they may be text */

    /* The state belongs to one place in one run of a statement. It starts as zeros, goes through
     * `run` once for each set of arguments, and ends in `clear`. Rows are asked for in order. If
     * the same call comes again, they are asked for again from the first, with no `run`. */
    size_t state_size;
    void (*run)(Job *job, void *state, TableCall *call);
    void (*repeat)(Job *job, void *state); /* in place of that `run`; may be NULL */
    /* For rows that are made as they are read; may be NULL. Once those up to `end` are used up, it
     * says how many follow, and 0 if none do. A repeat starts again with the rows of `run`. */
    size_t (*more)(Job *job, void *state, size_t end);
    void (*column)(void *state, size_t row, int column, sqlite3_context *result);
    /* With keys: a number below 2^62 that a row has whether it was looked up or not. */
    uint64_t (*identity)(void *state, size_t row);
    void (*clear)(void *state); /* may be NULL */
};

void table_register(Host *host, const TableFunction *function);

#endif
