/* The tables that options name beside the map. Each result is held for the caller. */
#ifndef STORE_TABLE_SIDE_TABLES_H
#define STORE_TABLE_SIDE_TABLES_H

#include "store/map.h"

/* What the option "costs" gives, or NULL if there is none. */
Costs *side_costs(Job *job, Scope *scope, const ReadOptions *reading);

/* Links, or with `rules` crossings, which must be between neighbours under those. While they stay
 * the same, so does their address, and what was compiled from them is used again. */
Links *side_links(Job *job, Scope *scope, const char *name, const Map *map, const Rules *rules);

#endif
