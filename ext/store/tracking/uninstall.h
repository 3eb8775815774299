/* Removing what astar_track and astar_index have added to a database, and nothing else. */
#ifndef STORE_TRACKING_UNINSTALL_H
#define STORE_TRACKING_UNINSTALL_H

#include "store/store.h"
#include "store/tracking/savepoint.h"

/* An index is of no use without its log, so it goes with the tracking. */
typedef enum { UNINSTALL_INDEX, UNINSTALL_TRACKING } Uninstall;

/* Each returns whether it changed anything. The first is atomic. */
bool uninstall(Job *job, Store *store, const char *table, Uninstall what);
bool uninstall_within(Job *job, const Savepoint *savepoint, const char *schema, const char *table,
                      Uninstall what);

#endif
