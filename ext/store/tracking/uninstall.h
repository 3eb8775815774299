/* Removing what astar_track and astar_index have added to a database, and nothing else. */
#ifndef STORE_TRACKING_UNINSTALL_H
#define STORE_TRACKING_UNINSTALL_H

#include "store/store.h"
#include "store/tracking/savepoint.h"

/* The stored index, the log with its triggers, or both. */
typedef enum { UNINSTALL_INDEX = 1, UNINSTALL_LOG, UNINSTALL_ALL } Uninstall;

/* Each returns whether it changed anything. The first takes a name as the user gave it. */
bool uninstall(Job *job, Savepoint *savepoint, Store *store, const char *table, Uninstall what);
bool uninstall_objects(Job *job, Savepoint *savepoint, const char *schema, const char *table,
                       Uninstall what);

#endif
