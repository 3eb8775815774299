/* A program that links the amalgamation. It runs the SQL in its argument and prints the rows. */
#include "packaging/astar.h"

#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names) {
    (void)unused, (void)names;
    for (int i = 0; i < count; i++)
        printf("%s%c", values[i] ? values[i] : "", i + 1 < count ? '|' : '\n');
    return 0;
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    sqlite3 *db = NULL;
    int code = sqlite3_auto_extension((void (*)(void))sqlite3_astar_init);
    if (code == SQLITE_OK) code = sqlite3_open(":memory:", &db);
    if (code == SQLITE_OK) code = sqlite3_exec(db, arguments[1], print_row, NULL, NULL);
    if (code != SQLITE_OK) printf("%s\n", sqlite3_errmsg(db));
    return sqlite3_close(db) != SQLITE_OK || code != SQLITE_OK;
}
