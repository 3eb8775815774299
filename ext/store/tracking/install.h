/* Adding a table's change tracking, repairing it, or upgrading it to the current format. */
#ifndef STORE_TRACKING_INSTALL_H
#define STORE_TRACKING_INSTALL_H

#include "store/store.h"
#include "store/tracking/savepoint.h"

/* Returns whether it changed anything. */
bool tracking_install(Job *job, Savepoint *savepoint, Store *store, const char *table,
                      const ReadOptions *reading);

#endif
