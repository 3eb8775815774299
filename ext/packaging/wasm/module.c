/* The C side of the WebAssembly module: a system with no files, and databases from bytes. */
#include "packaging/astar.h"

#include <stddef.h>

/* Imported from engine.mjs. */
void js_random(char *bytes, int count);
double js_now(void);
int js_progress(void *db);

/* Exported to it. */
int wasm_open(sqlite3 **db);
int wasm_restore(sqlite3 *db, unsigned char *bytes, int size);
void wasm_watch(sqlite3 *db, int instructions);

static int vfs_open(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *given) {
    (void)vfs, (void)name, (void)flags;
    if (given) *given = 0;
    file->pMethods = NULL;
    return SQLITE_CANTOPEN;
}

static int vfs_full_name(sqlite3_vfs *vfs, const char *name, int size, char *full) {
    (void)vfs;
    sqlite3_snprintf(size, full, "%s", name);
    return SQLITE_OK;
}

static int vfs_random(sqlite3_vfs *vfs, int count, char *bytes) {
    (void)vfs;
    js_random(bytes, count);
    return count;
}

static int vfs_sleep(sqlite3_vfs *vfs, int microseconds) {
    (void)vfs;
    return microseconds;
}

static int vfs_time(sqlite3_vfs *vfs, sqlite3_int64 *julian_milliseconds) {
    (void)vfs;
    const sqlite3_int64 unix_epoch = 210866760000000;
    *julian_milliseconds = unix_epoch + (sqlite3_int64)js_now();
    return SQLITE_OK;
}

int sqlite3_os_init(void) {
    static sqlite3_vfs vfs = {.iVersion = 2,
                              .szOsFile = sizeof(sqlite3_file),
                              .mxPathname = 512,
                              .zName = "none",
                              .xOpen = vfs_open,
                              .xFullPathname = vfs_full_name,
                              .xRandomness = vfs_random,
                              .xSleep = vfs_sleep,
                              .xCurrentTimeInt64 = vfs_time};
    return sqlite3_vfs_register(&vfs, 1);
}

int sqlite3_os_end(void) {
    return SQLITE_OK;
}

/* *db is to be closed even if this fails. */
int wasm_open(sqlite3 **db) {
    sqlite3_auto_extension((void (*)(void))sqlite3_astar_init);
    return sqlite3_open(":memory:", db);
}

/* Fills a new connection from a database file, whose bytes it frees. They are copied, since astar
 * keeps no map between the statements of a deserialized database. */
int wasm_restore(sqlite3 *db, unsigned char *bytes, int size) {
    /* A database in memory cannot be in WAL mode, which these two bytes of the header select. */
    enum { WRITE_VERSION = 18, READ_VERSION };
    if (size > READ_VERSION && bytes[READ_VERSION] == 2)
        bytes[WRITE_VERSION] = bytes[READ_VERSION] = 1;
    sqlite3 *file;
    int code = sqlite3_open(":memory:", &file);
    if (code == SQLITE_OK)
        code = sqlite3_deserialize(file, "main", bytes, size, size, SQLITE_DESERIALIZE_READONLY);
    if (code == SQLITE_OK)
        code = sqlite3_exec(file, "SELECT 1 FROM sqlite_schema", NULL, NULL, NULL);
    if (code == SQLITE_OK) {
        sqlite3_backup *backup = sqlite3_backup_init(db, "main", file, "main");
        if (backup) sqlite3_backup_step(backup, -1);
        code = backup ? sqlite3_backup_finish(backup) : sqlite3_errcode(db);
    }
    sqlite3_close(file);
    sqlite3_free(bytes);
    return code;
}

/* Calls js_progress after every so many of SQLite's instructions, or with 0 never. */
void wasm_watch(sqlite3 *db, int instructions) {
    sqlite3_progress_handler(db, instructions, js_progress, db);
}
