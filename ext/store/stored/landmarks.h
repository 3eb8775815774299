/* The landmarks that astar_index stored for a map. Each set has its own place in the log, so that
 * it stays of use when the map is written again without it. */
#ifndef STORE_STORED_LANDMARKS_H
#define STORE_STORED_LANDMARKS_H

#include "store/map.h"
#include "store/stored/map.h"

/* Gives the map the stored landmarks that serve some rules, to be read as they are needed.
 * Returns how many are worth using unasked. It can fail the job. */
int stored_landmarks_offer(Job *job, Map *map, const Scope *scope, const Rules *rules);

/* Reads every tile of each of the map's sets, and deletes the sets that are damaged. */
void stored_landmarks_delete_damaged(Job *job, StoredMap *stored);

/* Writes them, or what has changed if they came from the index. Whether there was anything. */
bool stored_landmarks_write(Job *job, const StoredMap *stored, Landmarks *landmarks);

#endif
