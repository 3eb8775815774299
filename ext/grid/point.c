#include "grid/point.h"

int point_order(const void *a, const void *b) {
    return point_compare(*(const Point *)a, *(const Point *)b);
}

static void points_clear(void *object) {
    Points *points = object;
    mem_free(points->list.items);
    keys_free(&points->set);
}

Points *points_new(Job *job) {
    return shared_new(job, sizeof(Points), points_clear);
}

bool points_index(Job *job, Points *points) {
    if (points->set.records.count > 0) return true;
    for (size_t i = 0; i < points->list.count; i++) {
        if (keys_add(job, &points->set, point_key(&points->list.items[i])) != KEY_NONE) continue;
        keys_free(&points->set);
        return false;
    }
    return true;
}
