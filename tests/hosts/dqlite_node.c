/* Usage: dqlite_node ID ADDRESS FOLDER
 * A dqlite node whose connections have astar. It runs until its input closes. */
#include "packaging/astar.h"

#include <dqlite.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **arguments) {
    if (count != 4) return 2;
    /* Otherwise a write to a peer that has died ends this node too. */
    if (signal(SIGPIPE, SIG_IGN) == SIG_ERR) return 1;
    const char *address = arguments[2];
    dqlite_node *node = NULL;
    if (dqlite_node_create(strtoull(arguments[1], NULL, 10), address, arguments[3], &node) ||
        sqlite3_auto_extension((void (*)(void))sqlite3_astar_init) ||
        dqlite_node_set_bind_address(node, address) || dqlite_node_start(node)) {
        printf("cannot start: %s\n", node ? dqlite_node_errmsg(node) : "no node");
        return 1;
    }
    if (puts("ready") == EOF || fflush(stdout) != 0) return 1;
    while (getchar() != EOF) {
    }
    return dqlite_node_stop(node);
}
