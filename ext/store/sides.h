/* The tables that options and arguments name beside the map. Each result is held for the caller. */
#ifndef STORE_SIDES_H
#define STORE_SIDES_H

#include "grid/links.h"
#include "store/store.h"

/* What the option "costs" gives, or NULL if there is none. */
Costs *sides_costs(Job *job, Scope *scope, const Reading *reading);

/* In the order of row and column, whatever the table's own. */
Points *sides_points(Job *job, Scope *scope, const char *name, const Reading *reading);

Links *sides_links(Job *job, Scope *scope, const char *name, const Reading *reading);

#endif
