/* Adding a table's change tracking, or repairing it. */
#ifndef STORE_TRACK_INSTALL_H
#define STORE_TRACK_INSTALL_H

#include "store/savepoint.h"
#include "store/store.h"

/* Each returns whether it changed anything. The first is atomic. */
bool tracking_add(Job *job, Store *store, const char *table, const Reading *reading);
bool tracking_renew(Job *job, const Savepoint *savepoint, Store *store, const char *table,
                    const Reading *reading);

#endif
