#include "world/links.h"

#include <math.h>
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
    links->cheapest = INFINITY;
    links->backward = mem_alloc(job, count, sizeof(Link));
    if (!links->backward || count == 0) return job_ok(job);
    for (size_t i = 0; i < count; i++) {
        Link link = links->forward.items[i];
        links->backward[i] = (Link){link.to, link.from, link.cost};
        links->zero_cost_count += link.cost == 0;
        if (link.cost > 0 && link.cost < links->cheapest) links->cheapest = link.cost;
    }
    qsort(links->forward.items, count, sizeof(Link), link_order);
    qsort(links->backward, count, sizeof(Link), link_order);
    return true;
}
