/* Independent tasks, shared between the calling thread and some helpers.
 *
 * A task writes only its worker's things and its own part of the result, and neither resizes nor
 * frees what another thread allocated. What it allocates may outlive the batch. If it fails while
 * helpers run, it is run again later on the calling thread alone, so it must be fit to start over.
 * Thus errors, and whether `max_memory` is enough, do not depend on the helpers. */
#ifndef SEARCH_BATCH_H
#define SEARCH_BATCH_H

#include "metric/metric.h"
#include "search/workspace.h"

/* To start a thread takes about as long as to sweep a tenth of so many cells. */
enum { WORTH_HELPERS = 1 << 18 };

/* What one thread works with. A helper's metric is its own, and ends with it. */
typedef struct {
    Job *job;
    Pool *pool;
    Metric *metric;
} Worker;

/* False, or a failed job, ends the batch. */
typedef bool Task(const Worker *worker, size_t number, void *context);

typedef struct {
    Worker caller;
    int helpers; /* at most; and none while the world is read in parts */
    size_t count;
    Task *task;
    void *context;
} Batch;

/* Whether every task was done. */
bool batch_run(const Batch *batch);

#endif
