#include "store/table/links.h"

#include "metric/moves.h"
#include "store/table/side_tables.h"

#include <string.h>

typedef struct {
    Scan scan;
    const Fetch *fetch;
    const Rules *rules; /* NULL unless they are crossings */
    Moves moves;
    Axes axes[2];
    Links *links;
} LinksScan;

static bool crossings_add(LinksScan *side, Link link, const Value *values) {
    Job *job = side->scan.job;
    if (moves_between(&side->moves, side->rules, link.from, link.to) == NO_MOVE) {
        return job_fail(job,
                        "%s has a crossing between the cells %s and %s, which are not neighbours "
                        "under these \"moves\"; correct it, or for a jump use the option \"links\"",
                        side->scan.source->name, axes_shown_values(&side->axes[0], values).text,
                        axes_shown_values(&side->axes[1], values + side->fetch->codec->kind).text);
    }
    bool thin_wall = !side->scan.columns[0];
    return VEC_PUSH(job, &side->links->forward, link) &&
           (!thin_wall ||
            VEC_PUSH(job, &side->links->forward, (Link){link.to, link.from, link.cost}));
}

/* The columns are the cost and the two ends. */
static bool links_row(Scan *scan, sqlite3_value **stored) {
    LinksScan *side = (LinksScan *)scan;
    const char *noun = side->rules ? "crossing" : "link";
    Value values[2 * MAX_AXES];
    Point ends[2];
    PointResult result = scan_ends(scan, side->fetch->reading, side->fetch->codec, side->axes, 2,
                                   stored + 1, values, ends, noun);
    Value cost;
    if (result != POINT_READ || !value_read(scan->job, stored[0], &cost))
        return result == POINT_BLANK;
    Link link = {ends[0], ends[1], costs_price(NULL, NULL, &cost)};
    if (isnan(link.cost)) {
        return job_fail(scan->job,
                        "%s has a %s of cost %s %s; give a number that is not negative, or NULL to "
                        "close it",
                        scan->source->name, noun, value_shown(&cost).text,
                        axes_shown_values(side->axes, values).text);
    }
    if (side->rules) return crossings_add(side, link, values);
    return isinf(link.cost) || VEC_PUSH(scan->job, &side->links->forward, link);
}

static bool link_same_step(const Link *a, const Link *b) {
    return point_equal(a->from, b->from) && point_equal(a->to, b->to);
}

/* Of a sorted list. Returns how many are left. */
static size_t crossings_drop_repeats(Link *links, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        if (kept == 0 || !link_same_step(&links[kept - 1], &links[i])) links[kept++] = links[i];
    }
    return kept;
}

static bool crossings_settle(Job *job, const LinksScan *side) {
    Links *links = side->links;
    for (size_t i = 1; i < links->forward.count; i++) {
        const Link *link = &links->forward.items[i];
        if (!link_same_step(link - 1, link) || link[-1].cost == link->cost) continue;
        return job_fail(job, "%s gives two costs to the step between the cells %s and %s; keep one",
                        side->scan.source->name,
                        axes_shown(&side->axes[0], side->fetch->codec, link->from).text,
                        axes_shown(&side->axes[1], side->fetch->codec, link->to).text);
    }
    crossings_drop_repeats(links->backward, links->forward.count);
    links->forward.count = crossings_drop_repeats(links->forward.items, links->forward.count);
    return true;
}

static void *links_load(Job *job, Store *store, const Source *source, const Fetch *fetch) {
    LinksScan side = {.scan = {.job = job, .store = store, .source = source, .row = links_row},
                      .fetch = fetch,
                      .rules = fetch->detail};
    const Column *cost = source_column(source, "cost");
    if (!read_options_side_axes(job, fetch->reading, source, "", &side.axes[0]) ||
        !read_options_side_axes(job, fetch->reading, source, "to_", &side.axes[1]) ||
        (!cost && !side.rules &&
         !source_lacks(job, source, "cost", "The option \"links\" needs one")))
        return NULL;
    scan_add(&side.scan, cost);
    scan_add_axes(&side.scan, &side.axes[0]);
    scan_add_axes(&side.scan, &side.axes[1]);
    if (side.rules) moves_init(&side.moves, side.rules);
    side.links = links_new(job);
    if (scan_links(&side.scan, side_where(&side.scan, fetch, NULL), fetch->reading->where) &&
        links_index(job, side.links) && side.rules)
        crossings_settle(job, &side);
    return shared_finish(job, side.links);
}

static bool links_same(const void *left, const void *right) {
    const Links *a = left;
    const Links *b = right;
    return VEC_SAME(&a->forward, &b->forward);
}

Links *links_of_table(Job *job, Scope *scope, const Json *table, const ReadOptions *reading,
                      const PointCodec *codec, const Rules *rules) {
    Fetch fetch = {.holds = rules ? HOLDS_CROSSINGS : HOLDS_LINKS,
                   .variant =
                       rules ? hash_bytes((uint64_t)rules->moves, &rules->wrap, sizeof(Point)) : 0,
                   .reading = reading,
                   .codec = codec,
                   .detail = rules,
                   .load = links_load,
                   .same = links_same};
    return side_fetch(job, scope, table, &fetch);
}
