#include "search/batch.h"

#include "base/thread.h"

#include <stdatomic.h>

#define NO_TASK SIZE_MAX

typedef struct {
    const Batch *batch;
    atomic_size_t next; /* the first task that nobody has taken */
    atomic_bool halted;
} Crew;

/* The first of a crew's hands is the calling thread, which has only `undone`. */
typedef struct {
    Job job; /* first, for hand_poll */
    Crew *crew;
    Pool pool;
    Metric *metric;
    Thread *thread;
    size_t undone; /* the task that it gave up, or NO_TASK */
} Hand;

static bool batch_do(const Batch *batch, const Worker *worker, size_t task) {
    return job_ok(worker->job) && batch->task(worker, task, batch->context) && job_ok(worker->job);
}

/* Gives the task that failed, or NO_TASK. */
static size_t crew_work(Crew *crew, const Worker *worker) {
    while (!atomic_load(&crew->halted)) {
        size_t task = atomic_fetch_add(&crew->next, 1);
        if (task >= crew->batch->count) break;
        if (!batch_do(crew->batch, worker, task)) return task;
    }
    return NO_TASK;
}

static bool hand_poll(Job *job) {
    if (atomic_load(&((Hand *)job)->crew->halted)) job_record(job, SQLITE_INTERRUPT, NULL);
    return job_ok(job);
}

/* One that is short of memory leaves what it had to the others, who go on. */
static void hand_run(void *object) {
    Hand *hand = object;
    hand->undone = crew_work(hand->crew, &(Worker){&hand->job, &hand->pool, hand->metric});
    if (hand->undone != NO_TASK && job_ok(&hand->job)) atomic_store(&hand->crew->halted, true);
    while (hand->undone != NO_TASK && pool_shrink(&hand->pool)) {
    }
    shared_drop(hand->metric);
}

static void hand_start(Hand *hand) {
    hand->metric = metric_for_helper(&hand->job, hand->crew->batch->caller.metric);
    if (hand->metric) hand->thread = thread_start(&hand->job, hand_run, hand);
    if (!hand->thread) shared_drop(hand->metric);
}

static void workspace_move(Workspace **from, Workspace **to) {
    Workspace *work = *from;
    *from = work->next_idle;
    work->next_idle = *to;
    *to = work;
}

static void crew_start(Crew *crew, Hand *hands, size_t count) {
    const Worker *caller = &crew->batch->caller;
    Job job = {.memory = caller->job->memory, .poll = hand_poll, .on_helper = true};
    for (size_t i = 1; i < count; i++)
        hands[i] = (Hand){job, crew, .undone = NO_TASK};
    for (size_t turn = 0; caller->pool->left_by_helpers; turn++)
        workspace_move(&caller->pool->left_by_helpers, &hands[1 + turn % (count - 1)].pool.idle);
    for (size_t i = 1; i < count; i++)
        hand_start(&hands[i]);
}

static void crew_work_together(Crew *crew, Hand *hands, size_t count) {
    const Worker *caller = &crew->batch->caller;
    Job *job = caller->job;
    job->memory->threaded = true;
    crew_start(crew, hands, count);
    hands->undone = crew_work(crew, caller);
    if (hands->undone != NO_TASK) atomic_store(&crew->halted, true);
    /* It may be the helpers who took the memory. */
    job_clear_over_limit(job);
    for (size_t i = 1; i < count; i++) {
        while (hands[i].thread && !thread_join_soon(hands[i].thread)) {
            if (!job_ok(job) || !job->poll(job)) atomic_store(&crew->halted, true);
        }
        while (hands[i].pool.idle)
            workspace_move(&hands[i].pool.idle, &caller->pool->left_by_helpers);
    }
    job->memory->threaded = false;
}

/* In order, so that the first task to fail is the one that would without helpers. */
static bool batch_make_up(const Batch *batch, Hand *hands, size_t count) {
    for (;;) {
        Hand *first = hands;
        for (size_t i = 1; i < count; i++) {
            if (hands[i].undone < first->undone) first = &hands[i];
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
        Hand *hands = ready ? mem_alloc(job, count, sizeof *hands) : NULL;
        Crew crew = {.batch = batch};
        if (hands) crew_work_together(&crew, hands, count);
        if (!hands) job_clear_over_limit(job);
        bool done = !hands || batch_make_up(batch, hands, count);
        mem_free(hands);
        if (!done) return false;
        next = atomic_load(&crew.next);
    }
    for (; next < batch->count; next++) {
        if (!batch_do(batch, &batch->caller, next)) return false;
    }
    return job_ok(job);
}
