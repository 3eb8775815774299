#include "search/batch.h"

#include "base/thread.h"

#include <stdatomic.h>

#define NO_TASK SIZE_MAX

typedef struct {
    const Batch *batch;
    atomic_size_t next; /* the first task that nobody has taken */
    atomic_bool halted;
} WorkQueue;

/* The first Helper of a batch stands for the calling thread, which has only `undone`. */
typedef struct {
    Job job; /* first, for helper_poll */
    WorkQueue *queue;
    Pool pool;
    Metric *metric;
    Thread *thread;
    size_t undone; /* the task that it gave up, or NO_TASK */
} Helper;

static bool batch_do(const Batch *batch, const Worker *worker, size_t task) {
    return job_ok(worker->job) && batch->task(worker, task, batch->context) && job_ok(worker->job);
}

/* Gives the task that failed, or NO_TASK. */
static size_t work_queue_drain(WorkQueue *queue, const Worker *worker) {
    while (!atomic_load(&queue->halted)) {
        size_t task = atomic_fetch_add(&queue->next, 1);
        if (task >= queue->batch->count) break;
        if (!batch_do(queue->batch, worker, task)) return task;
    }
    return NO_TASK;
}

static bool helper_poll(Job *job) {
    if (atomic_load(&((Helper *)job)->queue->halted)) job_record(job, SQLITE_INTERRUPT, NULL);
    return job_ok(job);
}

/* A helper that runs out of memory frees its workspaces and stops, and the others go on. */
static void helper_run(void *object) {
    Helper *helper = object;
    helper->undone =
        work_queue_drain(helper->queue, &(Worker){&helper->job, &helper->pool, helper->metric});
    if (helper->undone != NO_TASK && job_ok(&helper->job))
        atomic_store(&helper->queue->halted, true);
    while (helper->undone != NO_TASK && pool_shrink(&helper->pool)) {
    }
    shared_drop(helper->metric);
}

static void helper_start(Helper *helper) {
    helper->metric = metric_for_helper(&helper->job, helper->queue->batch->caller.metric);
    if (helper->metric) helper->thread = thread_start(&helper->job, helper_run, helper);
    if (!helper->thread) shared_drop(helper->metric);
}

static void workspace_move(Workspace **from, Workspace **to) {
    Workspace *work = *from;
    *from = work->next_idle;
    work->next_idle = *to;
    *to = work;
}

static void helpers_start(WorkQueue *queue, Helper *helpers, size_t count) {
    const Worker *caller = &queue->batch->caller;
    Job job = {.memory = caller->job->memory, .poll = helper_poll, .on_helper = true};
    for (size_t i = 1; i < count; i++)
        helpers[i] = (Helper){job, queue, .undone = NO_TASK};
    for (size_t turn = 0; caller->pool->left_by_helpers; turn++)
        workspace_move(&caller->pool->left_by_helpers, &helpers[1 + turn % (count - 1)].pool.idle);
    for (size_t i = 1; i < count; i++)
        helper_start(&helpers[i]);
}

static void batch_run_threaded(WorkQueue *queue, Helper *helpers, size_t count) {
    const Worker *caller = &queue->batch->caller;
    Job *job = caller->job;
    job->memory->threaded = true;
    helpers_start(queue, helpers, count);
    helpers->undone = work_queue_drain(queue, caller);
    if (helpers->undone != NO_TASK) atomic_store(&queue->halted, true);
    /* It may be the helpers who took the memory. */
    job_clear_over_limit(job);
    for (size_t i = 1; i < count; i++) {
        while (helpers[i].thread && !thread_join_soon(helpers[i].thread)) {
            if (!job_ok(job) || !job->poll(job)) atomic_store(&queue->halted, true);
        }
        while (helpers[i].pool.idle)
            workspace_move(&helpers[i].pool.idle, &caller->pool->left_by_helpers);
    }
    job->memory->threaded = false;
}

/* In order, so that the first task to fail is the one that would without helpers. */
static bool batch_redo_failed(const Batch *batch, Helper *helpers, size_t count) {
    for (;;) {
        Helper *first = helpers;
        for (size_t i = 1; i < count; i++) {
            if (helpers[i].undone < first->undone) first = &helpers[i];
        }
        if (first->undone == NO_TASK) return true;
        if (!batch_do(batch, &batch->caller, first->undone)) return false;
        first->undone = NO_TASK;
    }
}

bool batch_run(const Batch *batch) {
    Job *job = batch->caller.job;
    World *world = batch->caller.metric->world;
    size_t count =
        (size_t)batch->helpers < batch->count ? (size_t)batch->helpers + 1 : batch->count;
    size_t next = 0;
    if (count > 1 && job_ok(job) && world_is_loaded(world) && !job->memory->threaded) {
        /* Of all that is made on first use, only a graph's reversed edges belong to the world. */
        bool ready = !world->is_graph || graph_reverse(job, &world->graph);
        Helper *helpers = ready ? mem_alloc(job, count, sizeof *helpers) : NULL;
        WorkQueue queue = {.batch = batch};
        if (helpers) batch_run_threaded(&queue, helpers, count);
        if (!helpers) job_clear_over_limit(job);
        bool done = !helpers || batch_redo_failed(batch, helpers, count);
        mem_free(helpers);
        if (!done) return false;
        next = atomic_load(&queue.next);
    }
    for (; next < batch->count; next++) {
        if (!batch_do(batch, &batch->caller, next)) return false;
    }
    return job_ok(job);
}
