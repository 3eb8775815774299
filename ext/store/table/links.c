/* The tables of the options "links" and "crossings". */
#include "metric/moves.h"
#include "store/table/side_tables.h"

typedef struct {
    PointScan points;
    Links *links;
    const Rules *rules; /* NULL unless they are crossings */
    Moves moves;
} LinksScan;

/* The columns are the cost and the two ends. */
static bool links_row(Scan *scan, sqlite3_value **stored) {
    LinksScan *side = (LinksScan *)scan;
    PointScan *row = &side->points;
    Job *job = scan->job;
    const char *noun = side->rules ? "crossing" : "link";
    PointResult result = point_scan_read(row, stored + 1, noun);
    Value cost;
    if (result != POINT_READ || !value_read(job, stored[0], &cost)) return result == POINT_BLANK;
    Link link = {row->ends[0], row->ends[1], costs_price(NULL, NULL, &cost)};
    if (isnan(link.cost)) {
        return scan_fail(
            scan,
            "%s has a %s of cost %s %s; give a number that is not negative, or NULL to "
            "close it",
            noun, value_shown(&cost).text, axes_shown_values(row->axes, row->values).text);
    }
    if (!side->rules) return isinf(link.cost) || VEC_PUSH(job, &side->links->forward, link);
    if (!moves_leading(&side->moves, side->rules, link.from, link.to)) {
        return scan_fail(
            scan,
            "%s has a crossing between the cells %s and %s, which are not neighbours "
            "under these \"moves\"; correct it, or for a jump use the option \"links\"",
            axes_shown_values(row->axes, row->values).text,
            axes_shown_values(row->axes + 1, row->values + row->codec->kind).text);
    }
    /* A table with no costs lists thin walls, which close both directions. */
    Link back = {link.to, link.from, link.cost};
    return VEC_PUSH(job, &side->links->forward, link) &&
           (scan->columns[0] || VEC_PUSH(job, &side->links->forward, back));
}

/* Drops the repeats from a sorted list, and returns how many crossings are left. */
static size_t crossings_drop_repeats(const PointScan *side, Link *links, size_t count) {
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        Link link = links[i];
        if (!point_equal(link.from, links[last].from) || !point_equal(link.to, links[last].to))
            links[++last] = link;
        if (link.cost == links[last].cost) continue;
        scan_fail(&side->scan,
                  "%s gives two costs to the step between the cells %s and %s; keep one",
                  axes_shown(&side->axes[0], side->codec, link.from).text,
                  axes_shown(&side->axes[1], side->codec, link.to).text);
    }
    return count ? last + 1 : 0;
}

static void *links_load(Job *job, const Source *source, const Fetch *fetch) {
    Links *links = links_new(job);
    LinksScan side = {.points.codec = fetch->codec, .links = links, .rules = fetch->detail};
    Scan *scan = &side.points.scan;
    *scan = (Scan){job, source, links_row, .reading = fetch->reading};
    scan_add(scan, source_column(source, "cost"));
    point_scan_add(&side.points, "");
    point_scan_add(&side.points, "to_");
    if (!scan->columns[0] && !side.rules)
        source_lacks(job, source, "cost", "The option \"links\" needs one");
    if (side.rules) moves_init(&side.moves, side.rules);

    /* The links' ends are tested even where the filter as a whole does not apply to the table. */
    const Json *filter = fetch->where ? fetch->where : fetch->reading->where;
    sqlite3_str *tests = sqlite3_str_new(NULL);
    sqlite3_str_appendall(tests, "1");
    where_append_link_ends(job, tests, source, filter);
    AUTO_FREE char *condition = sql_finish(job, tests);
    AUTO_FINALIZE sqlite3_stmt *query =
        scan_prepare(scan, side_where(scan, fetch, NULL), NULL, condition, NULL);
    where_bind(job, query, filter);
    if (scan_run(scan, query) && links_index(job, links) && side.rules) {
        size_t count = links->forward.count;
        links->forward.count = crossings_drop_repeats(&side.points, links->forward.items, count);
        crossings_drop_repeats(&side.points, links->backward, count);
    }
    return shared_finish(job, links);
}

static bool links_same(const void *left, const void *right) {
    return VEC_SAME(&((const Links *)left)->forward, &((const Links *)right)->forward);
}

Links *links_of_table(Job *job, const Map *map, const Json *table, const Rules *rules) {
    if (!table || !job_ok(job)) return NULL;
    Fetch fetch = {links_load, 0, map->reading, map->codec, rules, .same = links_same};
    if (rules) fetch.variant = hash_bytes((uint64_t)rules->moves, &rules->wrap, sizeof(Point)) | 1;
    return side_fetch(job, map->scope, table, &fetch);
}
