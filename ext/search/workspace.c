/* The pool of workspaces. */
#include "search/search.h"

Workspace *pool_take(Job *job, Pool *pool) {
    Workspace *work = pool->idle;
    if (!work) return mem_zeroed(job, 1, sizeof *work);
    pool->idle = work->next_idle;
    return work;
}

void pool_give(Pool *pool, Workspace *work) {
    if (!work) return;
    work->next_idle = pool->idle;
    pool->idle = work;
}

bool pool_shrink(Pool *pool) {
    Workspace **list = pool->left_by_helpers ? &pool->left_by_helpers : &pool->idle;
    Workspace *work = *list;
    if (!work) return false;
    *list = work->next_idle;
    queue_free(&work->queue);
    pages_free(&work->pages);
    pages_free(&work->nodes);
    pages_free(&work->best);
    mem_free(work->steps.items);
    mem_free(work->path.items);
    mem_free(work->edges.items);
    mem_free(work->visits.items);
    mem_free(work);
    return true;
}

size_t workspace_size(const Workspace *work) {
    return mem_size(work) + work->pages.size + work->nodes.size + work->best.size +
           mem_size(work->edges.items) + mem_size(work->visits.items);
}
