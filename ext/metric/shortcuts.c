#include "metric/shortcuts.h"

#include "base/sort.h"
#include "world/tile.h"

/* Each listed link adds to the time of every search. One between floors says more than one within.
 */
enum { MAX_SHORTCUTS = 128, MAX_STAIRS = 2048 };

static double shortcut_rate(const Shortcuts *shortcuts, const Link *link) {
    double span = distance_between(&shortcuts->lengths, link->from, link->to);
    return span > 0 && cost_is_open(link->cost) ? link->cost / span : INFINITY;
}

static bool link_is_stair(const Shortcuts *shortcuts, const Link *link) {
    return link->from.z != link->to.z && cost_is_open(link->cost) &&
           distance_between(&shortcuts->lengths, link->from, link->to) == INFINITY;
}

bool shortcuts_find(Job *job, Shortcuts *shortcuts, const Links *links, const Distance *lengths) {
    *shortcuts = (Shortcuts){*lengths, .rate = INFINITY};
    if (!links) return true;
    size_t count = links->forward.count;
    size_t stairs = 0;
    VEC_EACH (link, &links->forward)
        stairs += link_is_stair(shortcuts, link);
    if (stairs > MAX_STAIRS) {
        shortcuts->lengths.ignores_floors = true;
        shortcuts->lengths.simple = false;
        stairs = 0;
    }
    if (count > stairs + MAX_SHORTCUTS) {
        Keyed *rates = mem_alloc(job, count, 2 * sizeof *rates);
        if (!rates) return false;
        for (size_t i = 0; i < count; i++)
            rates[i] = (Keyed){shortcut_rate(shortcuts, &links->forward.items[i]), 0};
        keyed_sort(rates, count, rates + count);
        shortcuts->rate = rates[stairs + MAX_SHORTCUTS].key;
        mem_free(rates);
    }
    VEC_EACH (link, &links->forward) {
        CheapLink shortcut = {*link, shortcut_rate(shortcuts, link)};
        bool stair = link_is_stair(shortcuts, link);
        if (stair) shortcut.rate = -1;
        if (shortcut.rate < shortcuts->rate && !VEC_PUSH(job, &shortcuts->list, shortcut))
            return false;
    }
    return true;
}
