/* Adding a table's change tracking, or repairing it. */
#ifndef STORE_TRACKING_INSTALL_H
#define STORE_TRACKING_INSTALL_H

#include "store/store.h"
#include "store/tracking/savepoint.h"

/* Each returns whether it changed anything. The first is atomic. */
bool tracking_add(Job *job, Store *store, const char *table, const ReadOptions *reading);
bool tracking_renew(Job *job, const Savepoint *savepoint, Store *store, const char *table,
                    const ReadOptions *reading);

#endif
