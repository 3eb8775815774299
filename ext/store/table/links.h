/* The tables of the options "links" and "crossings". */
#ifndef STORE_TABLE_LINKS_H
#define STORE_TABLE_LINKS_H

#include "metric/rules.h"
#include "store/store.h"

/* Links, or with `rules` crossings, which must be between neighbours under those. The result is
 * held for the caller. While the table's rows stay the same, so does its address, so that what was
 * compiled from it is used again. `table` is as side_fetch takes it. */
Links *links_of_table(Job *job, Scope *scope, const Json *table, const ReadOptions *reading,
                      const PointCodec *codec, const Rules *rules);

#endif
