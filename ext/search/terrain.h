/* A grid, and what searches have worked out about it. */
#ifndef SEARCH_TERRAIN_H
#define SEARCH_TERRAIN_H

#include "search/landmarks.h"
#include "search/stops.h"

/* What holds under one set of rules, until the next edit. */
typedef struct {
    bool in_use;
    Rules rules; /* holds its links */
    Regions *regions;
    Landmarks *landmarks;
    size_t landmark_count;
    uint64_t misses, missed_work; /* searches that found no path, and what they took */
    uint64_t work;                /* of all searches */
} Aids;

enum { MOST_AIDS = 4 };

/* It never changes while it has two holders, but for blocks being read and aids being added. */
typedef struct {
    Shared shared;
    Grid grid;
    Stops *stops; /* NULL until needed */
    Aids aids[MOST_AIDS];
    size_t aids_made;
    bool edited;
} Terrain;

/* Fill the grid, then call terrain_finish, unless it is to be read in parts. */
Terrain *terrain_new(Job *job, bool has_heights);
bool terrain_finish(Job *job, Terrain *terrain);
size_t terrain_size(const Terrain *terrain);

typedef struct {
    Point point;
    double cost, height;
} Edit;

/* Leaves *terrain as if it had been read with these cells. It may be replaced by a copy. After a
 * failure it is fit only to be dropped. */
bool terrain_edit(Job *job, Terrain **terrain, const Edit *edits, size_t count);

const Stops *terrain_stops(Job *job, Terrain *terrain);

/* Whether region labels are at hand, and show that no path joins the cells. */
bool terrain_separates(Terrain *terrain, const Rules *rules, Cell a, Cell b);

/* Held for the caller. NULL on failure, and after an edit until they are worth building again. */
Landmarks *terrain_landmarks(Job *job, Pool *pool, Terrain *terrain, const Rules *rules,
                             size_t count);

/* Counts a search's work, in cells. Enough misses bring region labels. */
void terrain_count_search(Job *job, Terrain *terrain, const Rules *rules, uint64_t work,
                          bool missed);

#endif
