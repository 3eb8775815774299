#include "world/links.h"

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
    return order ? order : COMPARE(a->cost, b->cost);
}

bool links_index(Job *job, Links *links) {
    size_t count = links->forward.count;
    links->cheapest = INFINITY;
    links->backward = mem_alloc(job, count, sizeof(Link));
    if (!links->backward) return false;
    for (size_t i = 0; i < count; i++) {
        Link link = links->forward.items[i];
        links->backward[i] = (Link){link.to, link.from, link.cost};
        links->zero_cost_count += link.cost == 0;
        if (link.cost > 0 && link.cost < links->cheapest) links->cheapest = link.cost;
    }
    VEC_SORT(&links->forward, link_order);
    sort_items(links->backward, count, sizeof(Link), link_order);
    return true;
}

const Link *links_find(const Links *links, Point from, Point to) {
    BoxWalk walk = links_in(links, false, box_of(from));
    const Link *link = box_walk_next(&walk);
    while (link && !point_equal(link->to, to))
        link = box_walk_next(&walk);
    return link;
}
