/* Usage: inject FAULT DATABASE EXTENSION BEFORE CALL AFTER
 *
 * Lets the fault strike the SQL in CALL at each moment in turn, each time in a new connection to a
 * fresh copy of the database, once BEFORE has run. The call must fail as the fault demands, or
 * give what it gives undisturbed. Then it must hold no lock, CALL and AFTER must be right, and
 * closing must free everything. An empty CALL stands for loading the extension. With STRIDE in the
 * environment, only one moment in so many is tried.
 *
 * Prints how many calls failed, how many came through, and what went wrong. */
#define _POSIX_C_SOURCE 200809L
#include "faults.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FAULT = 1, DATABASE, EXTENSION, BEFORE, CALL, AFTER, ARGUMENTS };
enum { LARGEST_DATABASE = 1 << 20, MOST_COMPLAINTS = 5 };

typedef struct {
    Answer call, again, after;
    bool struck, locked;
    sqlite3_int64 leaked;
} Trial;

static char **arguments;
static const Fault *fault;
static int complaints;

/* The first call keeps the file's contents, and each later one puts them back. */
static void restore_database(void) {
    static char image[LARGEST_DATABASE];
    static size_t size;
    FILE *file = fopen(arguments[DATABASE], "r+b");
    require(file, "cannot open %s", arguments[DATABASE]);
    size = size ? fwrite(image, 1, size, file) : fread(image, 1, sizeof image, file);
    require(size > 0 && size < sizeof image, "the database is empty or too large");
    require(ftruncate(fileno(file), (off_t)size) == 0, "cannot shorten the database");
    fclose(file);
}

/* SQLite reports every failure of an entry point as SQLITE_ERROR. */
static Answer call(sqlite3 *db) {
    if (*arguments[CALL]) return driver_ask(db, arguments[CALL]);
    int code = driver_load(db, arguments[EXTENSION]);
    return (Answer){code == SQLITE_ERROR ? SQLITE_NOMEM : code, calloc(1, 1)};
}

/* SQLite unloads a library whose entry point fails, though the connection may still point into it.
 * To load it again would hide that. */
static void abandon_load(long moment) {
    sqlite3 *db = driver_open(arguments[DATABASE], NULL);
    fault->arm(db, moment);
    driver_load(db, arguments[EXTENSION]);
    fault->disarm(db);
    driver_close(db);
}

/* At moment 0 the fault never strikes. */
static Trial trial_run(long moment) {
    sqlite3_int64 used = sqlite3_memory_used();
    if (!*arguments[CALL]) abandon_load(moment);
    sqlite3 *db = driver_open(arguments[DATABASE], *arguments[CALL] ? arguments[EXTENSION] : NULL);
    driver_run(db, "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; %s", arguments[BEFORE]);
    Trial trial = {0};
    if (moment > 0) fault->arm(db, moment);
    trial.call = call(db);
    trial.struck = fault->disarm(db);
    trial.locked = sqlite3_txn_state(db, NULL) != SQLITE_TXN_NONE || !sqlite3_get_autocommit(db);
    trial.again = call(db);
    trial.after = driver_ask(db, arguments[AFTER]);
    driver_close(db);
    trial.leaked = sqlite3_memory_used() - used;
    restore_database();
    return trial;
}

static void trial_free(Trial *trial) {
    free(trial->call.text);
    free(trial->again.text);
    free(trial->after.text);
}

static bool same(Answer a, Answer b) {
    return a.code == b.code && strcmp(a.text, b.text) == 0;
}

static void expect(bool met, long moment, const char *what, Answer answer) {
    if (met) return;
    complaints++;
    printf("at %ld %s: %d %.200s\n", moment, what, answer.code, answer.text);
}

/* Returns whether the call failed by the fault. */
static bool trial_judge(const Trial *trial, const Trial *calm, long moment) {
    bool failed = trial->struck && trial->call.code == fault->code &&
                  strstr(trial->call.text, fault->message);
    expect(failed || same(trial->call, calm->call), moment, "the call gave", trial->call);
    expect(!trial->locked, moment, "a transaction stayed open after", trial->call);
    /* A call that writes may fail before or after its work is committed. */
    expect(same(trial->again, calm->again) || (failed && same(trial->again, calm->call)), moment,
           "the next call gave", trial->again);
    expect(same(trial->after, calm->after), moment, "the last query gave", trial->after);
    expect(trial->leaked == 0, moment, "memory leaked after", trial->call);
    return failed;
}

int main(int count, char **given) {
    arguments = given;
    require(count == ARGUMENTS, "usage: inject FAULT DATABASE EXTENSION BEFORE CALL AFTER");
    fault = fault_install(arguments[FAULT]);
    require(fault, "no such fault: %s", arguments[FAULT]);
    /* To map the library anew for each trial is slow, but part of what loading must survive. */
    sqlite3 *keeper = driver_open(":memory:", *arguments[CALL] ? arguments[EXTENSION] : NULL);
    restore_database();

    Trial calm = trial_run(0);
    require(calm.after.code == SQLITE_OK, "the last query fails: %s", calm.after.text);
    long outcomes[2] = {0};
    bool struck = true;
    const char *given_stride = getenv("STRIDE");
    long stride = given_stride ? strtol(given_stride, NULL, 10) : 1;
    for (long moment = 1; struck && complaints < MOST_COMPLAINTS; moment += stride) {
        Trial trial = trial_run(moment);
        struck = trial.struck;
        outcomes[trial_judge(&trial, &calm, moment)] += struck;
        trial_free(&trial);
    }
    printf("%ld failed, %ld came through; undisturbed: %s\n", outcomes[true], outcomes[false],
           calm.call.code == SQLITE_OK ? "ok" : calm.call.text);
    trial_free(&calm);
    driver_close(keeper);
    return complaints > 0;
}
