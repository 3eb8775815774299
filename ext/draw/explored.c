/* From the trace of a search to what a picture shows of it. */
#include "draw/drawing.h"

/* The cheapest way into a cell so far. A cell has several states when turning has a price. */
typedef struct {
    double g;
    size_t parent; /* a place in the picture's parents, plus 1; or 0 */
} BestWay;

static bool explored_add(Drawing *drawing, const TraceEvent *event, BestWay *ways) {
    Job *job = drawing->job;
    Picture *picture = &drawing->picture;
    Spot spot = drawing_spot(drawing, event->point);
    picture->expansions += event->expands;
    if (!spot_shown(spot)) return true;

    Patch *patch = picture_patch(picture, spot);
    SearchMark mark = {{.from = spot, .to = spot}, picture->expansions, UNTIL_THE_END};
    if (event->expands) {
        if (patch->closed) return true;
        patch->closed = true;
        return VEC_PUSH(job, &picture->closed, mark);
    }
    BestWay *way = &ways[patch - picture->patches];
    if (patch->opened && event->g >= way->g) return true;
    if (!patch->opened && !VEC_PUSH(job, &picture->opened, mark)) return false;
    patch->opened = true;
    way->g = event->g;
    if (!event->has_previous || picture->viewport.block > 1) return true;
    if (way->parent) picture->parents.items[way->parent - 1].until = picture->expansions;
    way->parent = picture->parents.count + 1;
    mark.hop = drawing_hop(drawing, event->previous, event->point, true);
    return VEC_PUSH(job, &picture->parents, mark);
}

bool drawing_add_search(Drawing *drawing) {
    Job *job = drawing->job;
    Picture *picture = &drawing->picture;
    if (!picture->explored) return true;
    BestWay *ways = mem_zeroed(job, picture_area(picture), sizeof *ways);
    for (size_t i = 0; ways && i < drawing->trace.count; i++) {
        if (!explored_add(drawing, &drawing->trace.items[i], ways) || !job_work(job, 1)) break;
    }
    mem_free(ways);

    size_t changes = picture->opened.count + picture->closed.count + picture->parents.count;
    if (picture->animated && changes > MAX_ANIMATED_MARKS)
        return job_fail(job,
                        "option \"animate\" can play %d changes to cells, and this search makes "
                        "%lld; choose a nearer goal, or ask for \"explored\" instead",
                        MAX_ANIMATED_MARKS, (long long)changes);
    if (!picture->animated) {
        /* A still needs no ring under a dot. */
        size_t kept = 0;
        for (size_t i = 0; i < picture->opened.count; i++) {
            SearchMark mark = picture->opened.items[i];
            if (!picture_patch(picture, mark.hop.to)->closed) picture->opened.items[kept++] = mark;
        }
        picture->opened.count = kept;
    }
    return job_ok(job);
}
