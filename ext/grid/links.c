#include "grid/links.h"

#include <stdlib.h>

static void links_clear(void *object) {
    Links *links = object;
    mem_free(links->forward.items);
    mem_free(links->backward);
}

Links *links_new(Job *job) {
    return shared_new(job, sizeof(Links), links_clear);
}

/* A full order, so that nothing depends on the order of the table's rows. */
static int link_order(const void *left, const void *right) {
    const Link *a = left;
    const Link *b = right;
    int order = point_compare(a->from, b->from);
    if (order == 0) order = point_compare(a->to, b->to);
    return order ? order : (a->cost > b->cost) - (a->cost < b->cost);
}

bool links_index(Job *job, Links *links) {
    size_t count = links->forward.count;
    links->entrances = EMPTY_BOX;
    links->backward = mem_alloc(job, count, sizeof(Link));
    if (!links->backward || count == 0) return job_ok(job);
    for (size_t i = 0; i < count; i++) {
        Link link = links->forward.items[i];
        links->backward[i] = (Link){link.to, link.from, link.cost};
        links->entrances = box_with(links->entrances, link.from);
    }
    qsort(links->forward.items, count, sizeof(Link), link_order);
    qsort(links->backward, count, sizeof(Link), link_order);
    return true;
}

const Link *links_at(const Links *links, bool backward, Point point, size_t *count) {
    const Link *sorted = backward ? links->backward : links->forward.items;
    size_t first = 0;
    for (size_t end = links->forward.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (point_compare(sorted[middle].from, point) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    *count = 0;
    while (first + *count < links->forward.count && point_equal(sorted[first + *count].from, point))
        ++*count;
    return *count ? sorted + first : NULL;
}

bool links_equal(const Links *a, const Links *b) {
    if (a == b) return true;
    if (!a || !b || a->forward.count != b->forward.count) return false;
    for (size_t i = 0; i < a->forward.count; i++) {
        if (link_order(&a->forward.items[i], &b->forward.items[i]) != 0) return false;
    }
    return true;
}
