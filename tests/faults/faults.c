#define _POSIX_C_SOURCE 200809L
#include "faults.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { OPERATIONS_PER_PROGRESS = 400, LADDER_RUNGS = 100 };

static long countdown; /* 0 while nothing is armed */
static bool struck;
static bool lasting; /* once it has struck, it strikes every time */
static sqlite3_mem_methods real_memory;

static bool strikes(void) {
    if (countdown == 0 || (countdown > 1 && countdown--)) return false;
    countdown = lasting;
    return struck = true;
}

static void arm(sqlite3 *db, long moment) {
    (void)db;
    countdown = moment;
    struck = false;
}

static bool disarm(sqlite3 *db) {
    (void)db;
    countdown = 0;
    return struck;
}

static void *failing_malloc(int size) {
    return strikes() ? NULL : real_memory.xMalloc(size);
}

static void *failing_realloc(void *block, int size) {
    return strikes() ? NULL : real_memory.xRealloc(block, size);
}

static void install_allocator(void) {
    sqlite3_config(SQLITE_CONFIG_GETMALLOC, &real_memory);
    sqlite3_mem_methods failing = real_memory;
    failing.xMalloc = failing_malloc;
    failing.xRealloc = failing_realloc;
    sqlite3_config(SQLITE_CONFIG_MALLOC, &failing);
}

/* SQLite would report EIO as a corrupt file. */
static ssize_t failing_read(int file, void *bytes, size_t size, off_t offset) {
    if (!strikes()) return pread(file, bytes, size, offset);
    errno = ESTALE;
    return -1;
}

static void arm_read(sqlite3 *db, long moment) {
    sqlite3_vfs *vfs = sqlite3_vfs_find(NULL);
    vfs->xSetSystemCall(vfs, "pread64", (sqlite3_syscall_ptr)failing_read);
    sqlite3_db_release_memory(db);
    arm(db, moment);
}

/* A poll is a row of an inner statement, so it is among these events. */
static int interrupt_on_event(unsigned event, void *db, void *statement, void *detail) {
    (void)event, (void)statement, (void)detail;
    if (strikes()) sqlite3_interrupt(db);
    return 0;
}

static void arm_interrupt(sqlite3 *db, long moment) {
    sqlite3_trace_v2(db, SQLITE_TRACE_STMT | SQLITE_TRACE_ROW, interrupt_on_event, db);
    arm(db, moment);
}

static int refuse_progress(void *unused) {
    (void)unused;
    return strikes();
}

static void arm_progress(sqlite3 *db, long moment) {
    sqlite3_progress_handler(db, OPERATIONS_PER_PROGRESS, refuse_progress, NULL);
    arm(db, moment);
}

/* The rungs are 10% apart, from 200 bytes to 2.7 MB. */
static void arm_ladder(sqlite3 *db, long rung) {
    driver_run(db, "SELECT astar_config('max_memory', %d)", (int)(182 * pow(1.1, (double)rung)));
    struck = rung <= LADDER_RUNGS;
}

static bool disarm_ladder(sqlite3 *db) {
    driver_run(db, "SELECT astar_config('max_memory', 1 << 30)");
    return struck;
}

const Fault *fault_install(const char *name) {
    static const Fault faults[] = {
        {"allocation", arm, disarm, SQLITE_NOMEM, ""},
        {"exhaustion", arm, disarm, SQLITE_NOMEM, ""},
        {"read", arm_read, disarm, SQLITE_IOERR, "disk I/O error"},
        {"interrupt", arm_interrupt, disarm, SQLITE_INTERRUPT, ""},
        {"progress", arm_progress, disarm, SQLITE_INTERRUPT, ""},
        {"ladder", arm_ladder, disarm_ladder, SQLITE_ERROR, "more memory than max_memory"},
    };
    lasting = strcmp(name, "exhaustion") == 0;
    for (const Fault *fault = faults; fault < faults + COUNT_OF(faults); fault++) {
        if (strcmp(name, fault->name) != 0) continue;
        if (fault->code == SQLITE_NOMEM) install_allocator();
        return fault;
    }
    return NULL;
}
