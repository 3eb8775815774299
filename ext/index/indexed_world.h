/* A world, and the indexes that have been derived from it and kept. A new kind of index is a
 * pointer to a Shared in Profile or IndexedWorld, and a row in index_kinds. Its size is then
 * counted, it is told of edits, and it makes way when memory runs short. */
#ifndef INDEX_INDEXED_WORLD_H
#define INDEX_INDEXED_WORLD_H

#include "index/landmarks/landmarks.h"
#include "index/regions.h"

typedef enum {
    /* One for each set of rules, in a Profile. */
    INDEX_OVERLAY,
    INDEX_REGIONS,
    INDEX_LANDMARKS,
    /* One for the world, in its IndexedWorld. */
    INDEX_ANSWERS,
    INDEX_HIERARCHY,
    INDEX_KINDS,
    FIRST_WORLD_INDEX = INDEX_ANSWERS
} IndexKind;

/* What is kept for one set of rules. Each pointer is held, and an index may be NULL. */
typedef struct {
    Shared shared;
    Metric *metric;
    Metric *overlay; /* the last one used */
    Regions *regions;
    Landmarks *landmarks;
    uint64_t serial; /* unique in its IndexedWorld */
    /* Until the next edit: the serial of a profile whose landmarks serve this one, or 0; and
     * metric_saving from that one's metric. */
    uint64_t lender;
    double saving;
    uint64_t misses, missed_work; /* searches that found no path, and their work */
    bool stored_sought;           /* a stored index has been asked for its landmarks */
    int stored_count;             /* how many it had */
} Profile;

/* While it has two holders its world does not change, except that tiles are read. Whoever holds a
 * profile or a metric must hold this too. */
typedef struct {
    Shared shared;
    World world;
    VEC(Profile *) profiles; /* the most recently used comes last */
    void *answers;           /* fields and regions that are kept for look-ups */
    struct Hierarchy *hierarchy;
    uint64_t last_serial;
    bool pinned; /* its profiles are being visited, and none may be dropped */
} IndexedWorld;

/* Each is empty, and ready to be filled. */
IndexedWorld *indexed_world_of_grid(Job *job, bool has_heights);
IndexedWorld *indexed_world_of_graph(Job *job);

/* In all, and the landmarks' part of that. */
size_t indexed_world_size(const IndexedWorld *indexed);
size_t indexed_world_landmarks_size(const IndexedWorld *indexed);

/* Drops something that is not in use, or returns false. Any allocation may call it. */
bool indexed_world_shrink(IndexedWorld *indexed);

typedef struct {
    Point point;
    double cost, height;
} Edit;

/* What an edit would do to the prices round its cell, which is at `place`. */
typedef enum { EDIT_NOTHING, EDIT_RAISES, EDIT_MAY_LOWER } EditEffect;
EditEffect edit_effect(const Edit *edit, const Grid *grid, Place place);

/* Leaves *indexed as if it had been read with these cells, passing over those in unread tiles. It
 * is replaced by a copy if it has another holder. After a failure it is fit only to be dropped. */
bool indexed_world_edit(Job *job, IndexedWorld **indexed, const Edit *edits, size_t count);

/* Call this after editing its graph in place. `may_fall` is false if no step has become cheaper. */
void indexed_world_graph_edited(Job *job, IndexedWorld *indexed, bool may_fall);

/* Held for the caller. */
Profile *indexed_world_profile(Job *job, IndexedWorld *indexed, const Rules *rules);

/* Replaces one of the profile's indexes by a new one, which is held for the caller. The worker's
 * metric is the profile's. */
void *profile_build(Profile *profile, IndexKind kind, const Worker *worker, int helpers, int count);

/* At least `count` landmarks that serve the profile's metric, held: its own, or those of looser
 * rules. NULL if there are none. With `may_build`, those that edits have worn out are dropped. */
Landmarks *landmarks_find(Job *job, IndexedWorld *indexed, Profile *profile, int count,
                          bool may_build);

/* The same, repaired if need be. If there are none they are built, if `may_build` and the world is
 * fully loaded. NULL if the job failed. */
Landmarks *landmarks_take(const Worker *worker, int helpers, IndexedWorld *indexed,
                          Profile *profile, int count, bool may_build);

#endif
