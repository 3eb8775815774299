/* Paths and ranges under `keys`, by one tile sweep for each set of keys that the mover can gather.
 * Keys are never lost, so the sets are swept from the smallest up, and each is seeded where the
 * smaller ones took a key. Both functions decline where the best-first search over States is the
 * better. */
#ifndef PLAN_KEY_LAYERS_H
#define PLAN_KEY_LAYERS_H

#include "search/tree.h"

/* Sets the outcome, and lists its path in the workspace. The target's bound must be consistent. */
Attempt key_layers_path(const Target *target, Workspace *work, double max_cost, Outcome *outcome);

/* Gives a tree that has one seed, and has not been grown, its totals and its parents. It can fail
 * the job. */
void key_layers_range(Job *job, Tree *tree);

#endif
