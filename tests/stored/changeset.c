/* changeset FROM TO SQL: runs the SQL on one database, and applies the changes to all its tables to
 * another, which has no extension loaded. Conflicts are omitted, and their count is printed. */
#define SQLITE_ENABLE_SESSION
#include "../support/driver.h"

#include <stdio.h>

static int count_conflict(void *count, int kind, sqlite3_changeset_iter *change) {
    (void)kind, (void)change;
    ++*(int *)count;
    return SQLITE_CHANGESET_OMIT;
}

int main(int count, char **arguments) {
    require(count == 4, "usage: changeset FROM TO SQL");
    sqlite3 *from = driver_open(arguments[1], "astar");
    sqlite3 *to = driver_open(arguments[2], NULL);
    sqlite3_session *session;
    require(sqlite3session_create(from, "main", &session) == SQLITE_OK &&
                sqlite3session_attach(session, NULL) == SQLITE_OK,
            "cannot record");
    driver_run(from, "%s", arguments[3]);

    int size;
    void *changes;
    int conflicts = 0;
    require(sqlite3session_changeset(session, &size, &changes) == SQLITE_OK &&
                sqlite3changeset_apply(to, size, changes, NULL, count_conflict, &conflicts) ==
                    SQLITE_OK,
            "cannot apply: %s", sqlite3_errmsg(to));
    printf("%d\n", conflicts);
    sqlite3_free(changes);
    sqlite3session_delete(session);
    driver_close(from);
    driver_close(to);
    return 0;
}
