/* Adding and removing a table's change tracking. Each is atomic, and may be repeated. */
#ifndef STORE_TRACK_INSTALL_H
#define STORE_TRACK_INSTALL_H

#include "store/store.h"

/* Each returns whether it changed anything. */
bool tracking_add(Job *job, Store *store, const char *table, const Reading *reading);
bool tracking_remove(Job *job, Store *store, const char *table);

#endif
