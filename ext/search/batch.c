/* Runs a Batch of tasks on several threads. */
#include "base/thread.h"
#include "search/search.h"

#include <stdatomic.h>

typedef struct {
    const Batch *batch;
    bool *done;         /* by task */
    atomic_size_t next; /* the first task that nobody has taken */
    atomic_bool halted;
} WorkQueue;

typedef struct {
    Job job; /* first, for helper_poll */
    WorkQueue *queue;
    Pool pool;
    Metric *metric;
    Thread *thread;
} Helper;

static bool batch_do(const Batch *batch, const Worker *worker, size_t task) {
    return job_ok(worker->job) && batch->task(worker, task, batch->context) && job_ok(worker->job);
}

/* False if it stopped at a task that failed. */
static bool work_queue_drain(WorkQueue *queue, const Worker *worker) {
    while (!atomic_load(&queue->halted)) {
        size_t task = atomic_fetch_add(&queue->next, 1);
        if (task >= queue->batch->count) break;
        queue->done[task] = batch_do(queue->batch, worker, task);
        if (!queue->done[task]) return false;
    }
    return true;
}

static bool helper_poll(Job *job) {
    if (atomic_load(&((Helper *)job)->queue->halted)) job_record(job, SQLITE_INTERRUPT, NULL);
    return job_ok(job);
}

/* A helper that runs out of memory frees its workspaces and stops, and the others go on. */
static void helper_run(void *object) {
    Helper *helper = object;
    if (!work_queue_drain(helper->queue, &(Worker){&helper->job, &helper->pool, helper->metric})) {
        if (job_ok(&helper->job)) atomic_store(&helper->queue->halted, true);
        while (pool_shrink(&helper->pool))
            continue;
    }
    shared_drop(helper->metric);
}

static void workspace_move(Workspace **from, Workspace **to) {
    Workspace *work = *from;
    *from = work->next_idle;
    work->next_idle = *to;
    *to = work;
}

static void helpers_start(WorkQueue *queue, Helper *helpers, size_t count) {
    const Worker *caller = &queue->batch->caller;
    for (size_t turn = 0; caller->pool->left_by_helpers; turn++)
        workspace_move(&caller->pool->left_by_helpers, &helpers[turn % count].pool.idle);
    for (Helper *helper = helpers; helper < helpers + count; helper++) {
        helper->job = (Job){.memory = caller->job->memory, .poll = helper_poll, .on_helper = true};
        helper->queue = queue;
        helper->metric = metric_for_helper(&helper->job, caller->metric);
        if (helper->metric) helper->thread = thread_start(&helper->job, helper_run, helper);
        if (!helper->thread) shared_drop(helper->metric);
    }
}

/* Does what tasks it can with so many helpers. */
static void batch_share(WorkQueue *queue, size_t count) {
    const Worker *caller = &queue->batch->caller;
    Job *job = caller->job;
    World *world = caller->metric->world;
    /* Of all that is made on first use, only a graph's reversed edges belong to the world. */
    if (world->is_graph && !graph_reverse(job, &world->graph)) return;
    AUTO_FREE Helper *helpers = mem_zeroed(job, count, sizeof *helpers);
    queue->done = mem_zeroed(job, queue->batch->count, sizeof(bool));
    if (!helpers || !queue->done) return;
    job->memory->threaded = true;
    helpers_start(queue, helpers, count);
    if (!work_queue_drain(queue, caller)) atomic_store(&queue->halted, true);
    /* It may be the helpers who took the memory. */
    job_clear_over_limit(job);
    for (Helper *helper = helpers; helper < helpers + count; helper++) {
        while (helper->thread && !thread_join_soon(helper->thread)) {
            if (!job_ok(job) || !job->poll(job)) atomic_store(&queue->halted, true);
        }
        while (helper->pool.idle)
            workspace_move(&helper->pool.idle, &caller->pool->left_by_helpers);
    }
    job->memory->threaded = false;
}

bool batch_run(const Batch *batch) {
    Job *job = batch->caller.job;
    WorkQueue queue = {.batch = batch};
    if (batch->helpers > 0 && batch->count > 1 && job_ok(job) && !job->memory->threaded &&
        world_is_loaded(batch->caller.metric->world)) {
        batch_share(&queue, min_size((size_t)batch->helpers, batch->count - 1));
        job_clear_over_limit(job);
    }
    /* The rest go in order, so that the same task fails first as without helpers. */
    AUTO_FREE bool *done = queue.done;
    for (size_t task = 0; task < batch->count; task++) {
        if (!(done && done[task]) && !batch_do(batch, &batch->caller, task)) return false;
    }
    return job_ok(job);
}
