/* Times one side of a comparison. Its arguments are the keys and values of a side, as bench.tcl
 * describes them. Each line of input asks for a round, and gets a line of figures. */
#include "stopwatch.h"

#include <string.h>
#include <time.h>

enum { MOST_COLUMNS = 8, MOST_STATEMENTS = 4 };

typedef struct {
    sqlite3_value *values[MOST_COLUMNS];
    double total;
} Trip;

/* A parameter such as :x0 takes the value of the trip's column of that name. */
typedef struct {
    int count;
    struct {
        sqlite3_stmt *compiled;
        int parameters[MOST_COLUMNS]; /* by column; 0 where it has none */
    } statements[MOST_STATEMENTS];
} Script;

typedef struct {
    double seconds, clock;
    sqlite3_int64 peak, kept;
} Figures;

static char **arguments;
static char *column_names[MOST_COLUMNS];
static int column_count;
static Trip *trips;
static size_t trip_count;
static sqlite3 *db;
static Script before, timed;
static double (*answer)(const Trip *trip);

void fail(const char *reason, const char *detail) {
    fprintf(stderr, "%s: %s\n", reason, detail);
    exit(EXIT_FAILURE);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) fail("out of memory", "calloc");
    return memory;
}

/* Empty if it is not given. */
static const char *setting(const char *key) {
    for (char **pair = arguments; pair[0] && pair[1]; pair += 2) {
        if (strcmp(pair[0], key) == 0) return pair[1];
    }
    return "";
}

static void check(int code, const char *sql) {
    if (code != SQLITE_OK) fail(sqlite3_errmsg(db), sql);
}

static double now(clockid_t clock) {
    struct timespec time;
    if (clock_gettime(clock, &time) != 0) fail("cannot read", "the clock");
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static Script script_compile(const char *sql) {
    Script script = {0};
    while (*sql) {
        sqlite3_stmt *compiled;
        const char *rest;
        check(sqlite3_prepare_v2(db, sql, -1, &compiled, &rest), sql);
        if (!compiled) break;
        if (script.count == MOST_STATEMENTS) fail("too many statements", sql);
        int unbound = sqlite3_bind_parameter_count(compiled);
        for (int i = 0; i < column_count; i++) {
            int parameter = sqlite3_bind_parameter_index(compiled, column_names[i]);
            script.statements[script.count].parameters[i] = parameter;
            unbound -= parameter > 0;
        }
        if (unbound > 0) fail("a parameter is no column of the trips", sql);
        script.statements[script.count++].compiled = compiled;
        sql = rest;
    }
    return script;
}

/* Fetches every column of every row. Returns the last value, or INFINITY for NULL or no rows. */
static double script_run(const Script *script, const Trip *trip) {
    double last = INFINITY;
    for (int s = 0; s < script->count; s++) {
        sqlite3_stmt *statement = script->statements[s].compiled;
        for (int i = 0; i < column_count; i++) {
            int parameter = script->statements[s].parameters[i];
            if (parameter) sqlite3_bind_value(statement, parameter, trip->values[i]);
        }
        int columns = sqlite3_column_count(statement);
        while (sqlite3_step(statement) == SQLITE_ROW) {
            for (int i = 0; i < columns; i++)
                last = sqlite3_column_double(statement, i);
            if (last == 0 && sqlite3_column_type(statement, columns - 1) == SQLITE_NULL)
                last = INFINITY;
        }
        check(sqlite3_reset(statement), sqlite3_sql(statement));
    }
    return last;
}

static void script_free(Script *script) {
    while (script->count > 0)
        sqlite3_finalize(script->statements[--script->count].compiled);
}

static void execute(const char *sql) {
    check(sqlite3_exec(db, sql, NULL, NULL, NULL), sql);
}

static void reconnect(void) {
    script_free(&before);
    script_free(&timed);
    check(sqlite3_close(db), "closing");
    check(sqlite3_open(setting("database"), &db), setting("database"));
    char *error = NULL;
    sqlite3_enable_load_extension(db, true);
    if (sqlite3_load_extension(db, setting("extension"), NULL, &error) != SQLITE_OK)
        fail("cannot load the extension", error);
    idle_register(db);
    tcod_sight_register(db);
}

static void read_trips(void) {
    sqlite3_stmt *rows;
    check(sqlite3_prepare_v2(db, setting("trips"), -1, &rows, NULL), setting("trips"));
    column_count = sqlite3_column_count(rows);
    if (column_count > MOST_COLUMNS) fail("too many columns", setting("trips"));
    for (int i = 0; i < column_count; i++)
        column_names[i] = sqlite3_mprintf(":%s", sqlite3_column_name(rows, i));
    size_t most = strtoul(setting("count"), NULL, 10);
    trips = allocate(most, sizeof *trips);
    for (; trip_count < most && sqlite3_step(rows) == SQLITE_ROW; trip_count++) {
        for (int i = 0; i < column_count; i++)
            trips[trip_count].values[i] = sqlite3_value_dup(sqlite3_column_value(rows, i));
    }
    check(sqlite3_finalize(rows), setting("trips"));
    if (trip_count == 0) fail("there are no trips", setting("trips"));
}

/* On a new connection, preparing the statement is part of the call. */
static double by_sql(const Trip *trip) {
    if (timed.count == 0) timed = script_compile(setting("sql"));
    return script_run(&timed, trip);
}

static double by_tcod_path(const Trip *trip) {
    return tcod_path(sqlite3_value_int(trip->values[0]), sqlite3_value_int(trip->values[1]),
                     sqlite3_value_int(trip->values[2]), sqlite3_value_int(trip->values[3]));
}

static double by_tcod_field(const Trip *trip) {
    return tcod_field(sqlite3_value_int(trip->values[2]), sqlite3_value_int(trip->values[3]));
}

/* Reading the clock takes as long as a short call, so it is read once for a run of trips. */
static void time_trips(Trip *first, size_t count, Figures *sum) {
    if (*setting("fresh")) reconnect();
    if (before.count == 0) before = script_compile(setting("before"));
    script_run(&before, first);
    sqlite3_int64 used = sqlite3_memory_used();
    sqlite3_memory_highwater(true);
    sum->clock -= now(CLOCK_MONOTONIC);
    sum->seconds -= now(CLOCK_PROCESS_CPUTIME_ID);
    for (Trip *trip = first; trip < first + count; trip++)
        trip->total = answer(trip);
    sum->seconds += now(CLOCK_PROCESS_CPUTIME_ID);
    sum->clock += now(CLOCK_MONOTONIC);
    sqlite3_int64 peak = sqlite3_memory_highwater(false) - used;
    if (peak > sum->peak) sum->peak = peak;
    sum->kept = sqlite3_memory_used() - used;
}

static void run_round(void) {
    Figures sum = {0};
    size_t run = *setting("fresh") || *setting("before") ? 1 : trip_count;
    for (size_t i = 0; i < trip_count; i += run)
        time_trips(&trips[i], run, &sum);
    printf("seconds %g clock %g peak %lld kept %lld totals {", sum.seconds / (double)trip_count,
           sum.clock / (double)trip_count, sum.peak, sum.kept);
    for (size_t i = 0; i < trip_count; i++)
        printf(" %.17g", trips[i].total);
    puts("}");
    fflush(stdout);
}

/* Fills the caches: the first trip reads the map, and the others have a second between them. */
static void warm_up(void) {
    Figures sum = {0};
    time_trips(&trips[0], 1, &(Figures){0});
    for (size_t i = 1; i < trip_count && sum.seconds < 1; i++)
        time_trips(&trips[i], 1, &sum);
}

int main(int argc, char **argv) {
    if (argc % 2 == 0) fail("usage", "stopwatch KEY VALUE...");
    arguments = argv + 1;
    reconnect();
    /* Waiting for the disk is no CPU time, and would only make the run longer. */
    execute("PRAGMA synchronous = OFF");
    execute(setting("setup"));
    read_trips();
    if (*setting("libtcod")) {
        tcod_open(db, atoi(setting("moves")));
        answer = strcmp(setting("libtcod"), "field") == 0 ? by_tcod_field : by_tcod_path;
    } else {
        answer = by_sql;
        if (!*setting("fresh") && !*setting("cold")) warm_up();
    }
    for (int c; (c = getchar()) != EOF;) {
        if (c == '\n') run_round();
    }
    return EXIT_SUCCESS;
}
