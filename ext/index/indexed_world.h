/* A world, and what has been derived from it and kept: a profile for each set of rules in use. */
#ifndef INDEX_INDEXED_WORLD_H
#define INDEX_INDEXED_WORLD_H

#include "metric/metric.h"

typedef struct Landmarks Landmarks;
typedef struct Regions Regions;

enum { MAX_LANDMARKS = 64, MAX_PROFILES = 8 };

/* What is kept for one set of rules. It holds each of them. */
typedef struct {
    Shared shared;
    Metric *metric;
    Metric *overlay; /* the last one used, or NULL */
    Regions *regions;
    Landmarks *landmarks;
    uint64_t misses, missed_work; /* searches that found no path, and what they took */
    bool stored_sought;           /* in a stored index, for landmarks, */
    int stored_count;             /* of which it has so many */
} Profile;

/* Its world never changes while it has two holders, but for tiles being read. Whoever holds a
 * profile or a metric must hold the terrain too. */
typedef struct {
    Shared shared;
    World world;
    Profile *profiles[MAX_PROFILES]; /* the most recently used first, and then NULL */
} IndexedWorld;

/* Its grid is ready to be filled. */
IndexedWorld *indexed_world_of_grid(Job *job, bool has_heights);
/* Its graph is ready for graph_build. */
IndexedWorld *indexed_world_of_graph(Job *job);

/* In all, and the landmarks' part of that. */
size_t indexed_world_size(const IndexedWorld *indexed);
size_t indexed_world_landmarks_size(const IndexedWorld *indexed);

/* Drops the least recently used profile that is idle, if there is one. Any allocation may call it.
 */
bool indexed_world_shrink(IndexedWorld *indexed);

typedef struct {
    Point point;
    double cost, height;
} Edit;

/* Leaves *terrain as if it had been read with these cells, passing over those in unread tiles. It
 * is replaced by a copy if it has another holder. After a failure it is fit only to be dropped. */
bool indexed_world_edit(Job *job, IndexedWorld **indexed, const Edit *edits, size_t count);

/* Held for the caller. */
Profile *indexed_world_profile(Job *job, IndexedWorld *indexed, const Rules *rules);

#endif
