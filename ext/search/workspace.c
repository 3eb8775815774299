#include "search/workspace.h"

Workspace *pool_take(Job *job, Pool *pool) {
    Workspace *workspace = pool->idle;
    if (!workspace) return mem_zeroed(job, 1, sizeof *workspace);
    pool->idle = workspace->next_idle;
    return workspace;
}

void pool_give(Pool *pool, Workspace *workspace) {
    if (!workspace) return;
    workspace->next_idle = pool->idle;
    pool->idle = workspace;
}

bool pool_shrink(Pool *pool) {
    Workspace *workspace = pool->idle;
    if (!workspace) return false;
    pool->idle = workspace->next_idle;
    radix_free(&workspace->radix);
    mem_free(workspace->nodes.items);
    slots_free(&workspace->node_of_state);
    mem_free(workspace->heap.entries.items);
    mem_free(workspace->steps.items);
    mem_free(workspace->path.items);
    mem_free(workspace->marks);
    ring_free(&workspace->ring);
    mem_free(workspace->jumps.items);
    mem_free(workspace->headings.items);
    mem_free(workspace);
    return true;
}

bool workspace_ready_marks(Job *job, Workspace *workspace, size_t cell_count) {
    if (cell_count <= workspace->mark_count && workspace->floor < MARK_RANGE) return true;
    mem_free(workspace->marks);
    workspace->marks = mem_zeroed(job, cell_count, sizeof *workspace->marks);
    workspace->mark_count = workspace->marks ? cell_count : 0;
    workspace->floor = 1;
    return workspace->marks != NULL;
}
