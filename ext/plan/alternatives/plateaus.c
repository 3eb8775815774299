/* Alternatives by plateaus (Cambridge Vehicle Information Technology, 2005; Abraham, Delling,
 * Goldberg and Werneck, 2013). A plateau is a run of edges that lie in both the tree from the start
 * and the tree to the goal. The cheapest path through it has no needless detour shorter than the
 * plateau, so long plateaus give the routes that a person would call different. */
#include "plan/alternatives/selection.h"

#include <stdlib.h>

/* The most plateaus that are tried for each path wanted. */
enum { PLATEAUS_PER_PATH = 400 };

typedef struct {
    double total;
    Place node; /* its first */
    bool is_long;
} Plateau;

typedef struct {
    Selection *selection;
    Tree *from_start;
    VEC(Plateau) list;
    Steps path;
} Plateaus;

static int plateau_order(const void *left, const void *right) {
    const Plateau *a = left, *b = right;
    if (a->is_long != b->is_long) return a->is_long ? -1 : 1;
    if (a->total != b->total) return a->total < b->total ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

/* The node's parent in one tree, if the same edge makes it that parent's parent in the other. */
static Place plateau_next(Job *job, Tree *tree, Tree *other, Place node) {
    Step step = tree_parent(job, tree, node);
    if (step.to == NO_STATE || isinf(tree_total(other, step.to))) return NO_PLACE;
    Step back = tree_parent(job, other, step.to);
    return back.to == node && back.via == step.via ? step.to : NO_PLACE;
}

static void plateaus_list(Plateaus *plateaus) {
    Selection *selection = plateaus->selection;
    Job *job = selection->job;
    Tree *from_start = plateaus->from_start, *to_goal = &selection->to_goal;
    for (size_t page = 0;
         page < tree_page_count(from_start) && job_work(job, TILE_CELLS) && job_ok(job); page++) {
        Keyed reached[TILE_CELLS];
        for (size_t n = tree_page_places(from_start, page, reached); n-- > 0;) {
            Place first = reached[n].item, last = first;
            double total = reached[n].key + tree_total(to_goal, first);
            if (total > selection->horizon || plateau_next(job, from_start, to_goal, first))
                continue;
            for (Place next; (next = plateau_next(job, to_goal, from_start, last)) && job_ok(job);)
                last = next;
            double length = tree_total(from_start, last) - reached[n].key;
            (void)VEC_PUSH(
                job, &plateaus->list,
                (Plateau){total, first,
                          length >= LOCAL_OPTIMALITY * selection->chosen.items[0].total});
        }
    }
}

static void offer_through(Plateaus *plateaus, Place node) {
    Selection *selection = plateaus->selection;
    Job *job = selection->job;
    plateaus->path.count = 0;
    for (Place at = node; at != NO_STATE;) {
        Step back = at == selection->start ? (Step){0, NO_STATE, VIA_NOTHING}
                                           : tree_parent(job, plateaus->from_start, at);
        if (!job_ok(job) ||
            !selection_extend(selection, &plateaus->path, (Step){back.cost, at, back.via}))
            return;
        at = back.to;
    }
    steps_reverse(&plateaus->path);
    for (Place at = node; at != selection->goal;) {
        Step step = tree_parent(job, &selection->to_goal, at);
        if (!job_ok(job) || !selection_extend(selection, &plateaus->path, step)) return;
        at = step.to;
    }
    selection_offer(selection, plateaus->path.items, plateaus->path.count);
}

void plateaus_offer(Selection *selection, Tree *from_start) {
    Plateaus plateaus = {selection, .from_start = from_start};
    plateaus_list(&plateaus);
    if (plateaus.list.count > 1)
        qsort(plateaus.list.items, plateaus.list.count, sizeof(Plateau), plateau_order);
    for (uint32_t n = 0; n < plateaus.list.count && n / PLATEAUS_PER_PATH < selection->wanted &&
                         selection_is_open(selection);
         n++)
        offer_through(&plateaus, plateaus.list.items[n].node);
    mem_free(plateaus.list.items);
    mem_free(plateaus.path.items);
}
