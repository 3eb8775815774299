#include "search/tree.h"

/* A sweep settles whole tiles, which does not pay for a budget of fewer steps than this. */
enum { FEW_STEPS = 5 };

static Attempt tree_sweep(Job *job, Tree *tree) {
    double budget = tree->method.max_cost;
    if (kernel_for_tree(tree->metric, &tree->method, &tree->turning) != KERNEL_SWEEP ||
        (tree->seed_count == 1 && budget < INFINITY && !tree->guide &&
         budget < FEW_STEPS * metric_bounds(tree->metric).typical))
        return ATTEMPT_DECLINED;
    tree->sweep = (Sweep){.job = job,
                          .work = tree->work,
                          .metric = tree->metric,
                          .backward = tree->direction == IN,
                          .seeds = tree->seeds,
                          .seed_count = tree->seed_count,
                          .max_cost = budget,
                          .weight = 1,
                          .target = tree->guide,
                          .wanted = tree->wanted,
                          .wanted_count = tree->wanted_count,
                          .reads_totals = tree->use >= TREE_TOTALS,
                          .reads_steps = tree->use >= TREE_PARENTS,
                          .turning = &tree->turning};
    return sweep_search(&tree->sweep);
}

/* The node that has a place's total in a best-first search; node 0 if it has none. */
static const Node *tree_node(const Tree *tree, Place place) {
    const uint32_t *page = pages_find(tree->tiles, place / TILE_CELLS);
    return search_numbered(tree->work, page ? page[place % TILE_CELLS] : 0);
}

/* With the turn to the heading that the mover has at a leaf. NAN for node 0. */
static double tree_node_total(const Tree *tree, const Node *node) {
    int heading = tree->direction == OUT ? tree->turning.goal_facing : tree->turning.facing;
    return node->g + states_turn(&tree->space.states, node->state, heading);
}

/* Where a place has several states, keeps the best that has been closed. Of equals it takes the
 * fewest steps, so that following parents never leads in a circle. */
static void tree_note_closed(Job *job, Tree *tree, const Node *node) {
    Place place = states_place(&tree->space.states, node->state);
    const Node *old = tree_node(tree, place);
    double before = tree_node_total(tree, old);
    double total = tree_node_total(tree, node);
    if (total > before || (total == before && node->steps >= old->steps)) return;
    uint32_t *page = pages_at(job, tree->tiles, place / TILE_CELLS);
    if (page) page[place % TILE_CELLS] = *search_slot(&tree->space.search, node->state);
}

static void tree_search(Job *job, Tree *tree) {
    MetricSpace *space = &tree->space;
    Search *search = &space->search;
    Turning turning = tree->turning;
    int heading = tree->direction == OUT ? turning.facing : turning.goal_facing;
    turning.goal_facing = NO_HEADING;
    *search = (Search){job, tree->work, .method = tree->method};
    metric_space_begin(space, tree->metric, tree->guide, &turning, tree->direction);
    for (size_t i = 0; i < tree->seed_count && job_ok(job) && job_work(job, 1); i++)
        metric_space_add_source(space, tree->seeds[i].to, heading, tree->seeds[i].cost);
    bool plain = !turning.priced && !space->states.layered;
    if (!plain) {
        tree->tiles = &tree->work->best;
        pages_reset(tree->tiles, sizeof(uint32_t[TILE_CELLS]));
    }
    for (size_t settled = 0; search_next(search) != NO_STATE;) {
        if (!plain) tree_note_closed(job, tree, search->current);
        /* Under a consistent bound, a total is final once the search's key has reached it. */
        for (; settled < tree->wanted_count; settled++) {
            Place place = tree->wanted[settled];
            if (place && search_coarse(tree_total(tree, place)) > search_coarse(search->key)) break;
        }
        if (tree->wanted && settled == tree->wanted_count) break;
    }
}

bool tree_grow(Job *job, Tree *tree) {
    assert(!tree->work && tree->method.weight == 1);
    tree->work = pool_take(job, tree->pool);
    if (!tree->work) return false;
    tree->tiles = &tree->work->pages;
    if (tree->totals) return VEC_APPEND(job, &tree->kept_seeds, tree->seeds, tree->seed_count);
    Attempt attempt = tree_sweep(job, tree);
    tree->swept = attempt != ATTEMPT_DECLINED;
    if (!tree->swept) tree_search(job, tree);
    tree->outcome = tree->swept ? tree->sweep.outcome : tree->space.search.outcome;
    if (tree->outcome.status != STATUS_LIMIT) tree->outcome.status = STATUS_FOUND;
    return job_ok(job);
}

void tree_free(Tree *tree) {
    pool_give(tree->pool, tree->work);
    metric_space_end(&tree->space);
    mem_free(tree->totals);
    mem_free(tree->kept_seeds.items);
    mem_free(tree->parents);
}

size_t tree_size(const Tree *tree) {
    return (tree->work ? workspace_size(tree->work) : 0) + mem_size(tree->totals) +
           mem_size(tree->parents);
}

double tree_total(const Tree *tree, Place place) {
    if (tree->swept) return sweep_total(&tree->sweep, place);
    if (place >= world_place_limit(tree->metric->world)) return INFINITY;
    double total =
        tree->totals ? tree->totals[place] : tree_node_total(tree, tree_node(tree, place));
    return total_within(total, tree->method.max_cost);
}

size_t tree_page_count(const Tree *tree) {
    return tree->totals ? (world_place_limit(tree->metric->world) - 1) / TILE_CELLS + 1
                        : tree->tiles->list.count;
}

uint32_t tree_page_tile(const Tree *tree, size_t page) {
    return tree->totals ? (uint32_t)page : tree->tiles->list.items[page].number;
}

void tree_page_totals(const Tree *tree, size_t page, bool rim, double totals[TILE_CELLS]) {
    if (tree->swept) {
        sweep_totals(&tree->sweep, page, rim, totals);
        return;
    }
    Place first = tree_page_tile(tree, page) * TILE_CELLS;
    for (unsigned at = 0; at < (rim ? RIM_CELLS : TILE_CELLS); at++)
        totals[at] = tree_total(tree, first + (rim ? rim_cell(at) : at));
}

size_t tree_page_places(const Tree *tree, size_t page, Keyed reached[TILE_CELLS]) {
    if (tree->swept) return sweep_reached(&tree->sweep, page, reached);
    size_t count = 0;
    if (tree->totals || tree->tiles == &tree->work->best) {
        Place first = tree_page_tile(tree, page) * TILE_CELLS;
        const uint32_t *nodes = tree->totals ? NULL : tree->tiles->list.items[page].block;
        for (Place place = first; place < first + TILE_CELLS; place++) {
            if (nodes && nodes[place - first] == 0) continue;
            reached[count] = (Keyed){tree_total(tree, place), place};
            count += reached[count].key < INFINITY;
        }
        return count;
    }
    assert(tree->space.search.node_count - 1 <= tree_page_count(tree) * NODE_PAGE);
    /* Each node but node 0 is a place, so there are no more runs of nodes than pages. */
    size_t end = min_size((page + 1) * NODE_PAGE + 1, tree->space.search.node_count);
    for (size_t i = page * NODE_PAGE + 1; i < end; i++) {
        const Node *node = search_numbered(tree->work, (uint32_t)i);
        reached[count] = (Keyed){node->g, node->state};
        count += fits_budget(node->g, tree->method.max_cost);
    }
    return count;
}

/* An upper bound on the totals. A leaf may pay for a half turn more than a kernel has seen. */
static double tree_highest(const Tree *tree) {
    double highest = tree->space.search.key + 2 * tree->turning.cost;
    const Lanes *lanes = &tree->sweep.layout.lanes;
    if (tree->swept) highest = (tree->sweep.highest + 4 * lanes->turns[EAST]) / lanes->unit;
    for (size_t i = 0; tree->totals && i < world_place_limit(tree->metric->world); i++)
        highest = max_double(highest, tree->totals[i] < INFINITY ? tree->totals[i] : 0);
    return min_double(highest, tree->method.max_cost);
}

/* A counting sort of places into bands of nearly equal totals. Unlike a full sort, it needs no
 * memory for the totals. A total's band is that times `scale`. */
typedef struct {
    uint32_t *ends;
    size_t count;
    double scale;
} Bands;

/* Counts each band's places, or if `places` is given, puts them there. */
static void bands_deal(Job *job, const Tree *tree, const Bands *bands, Place *places) {
    double last = (int32_t)bands->count - 1;
    for (size_t page = 0; page < tree_page_count(tree) && job_work(job, TILE_SIDE); page++) {
        Keyed reached[TILE_CELLS];
        size_t count = tree_page_places(tree, page, reached);
        for (size_t i = 0; i < count; i++) {
            size_t band = (size_t)(int32_t)min_double(reached[i].key * bands->scale, last);
            uint32_t at = bands->ends[band + !places]++;
            if (places) places[at] = reached[i].item;
        }
    }
}

static void bands_sort_each(Job *job, const Tree *tree, const Bands *bands, Place *places) {
    AUTO_FREE VEC(Keyed) keyed = {0};
    for (size_t band = 0, first = 0; band < bands->count; first = bands->ends[band++]) {
        size_t count = bands->ends[band] - first;
        if (count < 2) continue;
        if (!VEC_RESERVE(job, &keyed, 2 * count) || !job_work(job, count)) return;
        assert(keyed.items);
        for (size_t i = 0; i < count; i++)
            keyed.items[i] = (Keyed){tree_total(tree, places[first + i]), places[first + i]};
        keyed_sort(keyed.items, count, keyed.items + count);
        for (size_t i = 0; i < count; i++)
            places[first + i] = keyed.items[i].item;
    }
}

Place *tree_places(Job *job, const Tree *tree, bool sorted, size_t *count) {
    enum { BANDS_FOR_A_PAGE = 16, MAX_BANDS = 1 << 15 };
    size_t last = sorted ? min_size(tree_page_count(tree) * BANDS_FOR_A_PAGE, MAX_BANDS - 1) : 0;
    double highest = sorted ? tree_highest(tree) : 0;
    /* Integer totals that each get a band need no more sorting. */
    const Lanes *lanes = &tree->sweep.layout.lanes;
    bool bands_suffice = !sorted || (tree->swept && lanes_are_integers(lanes) &&
                                     lanes->unit == lanes->room && highest < (double)last);
    AUTO_FREE uint32_t *ends = mem_zeroed(job, last + 2, sizeof *ends);
    if (!ends) return NULL;
    Bands bands = {ends, last + 1,
                   bands_suffice ? 1 : min_double((double)(last + 1) / highest, 0x1p1000)};
    bands_deal(job, tree, &bands, NULL);
    for (size_t band = 0; band <= last; band++)
        ends[band + 1] += ends[band];
    Place *places = mem_alloc(job, ends[last + 1], sizeof *places);
    if (job_ok(job)) bands_deal(job, tree, &bands, places);
    if (job_ok(job) && !bands_suffice) bands_sort_each(job, tree, &bands, places);
    *count = job_ok(job) ? ends[last + 1] : 0;
    if (job_ok(job)) return places;
    mem_free(places);
    return NULL;
}

State tree_state(const Tree *tree, Place place) {
    if (tree->totals) return place;
    return tree->swept ? sweep_state(&tree->sweep, place) : tree_node(tree, place)->state;
}

Place tree_place(const Tree *tree, State state) {
    return tree->swept ? state >> tree->sweep.bits : states_place(&tree->space.states, state);
}

Step tree_parent(Job *job, Tree *tree, State state) {
    assert(tree->use == TREE_PARENTS);
    if (tree->swept) return sweep_parent(job, &tree->sweep, state);
    if (!tree->totals) {
        const Node *node = search_node(tree->work, state);
        return (Step){node->cost, node->parent, node->via};
    }
    if (!tree->parents)
        tree->parents = graph_parents(job, &tree->metric->world->graph, tree->direction == IN,
                                      tree->totals, tree->kept_seeds.items, tree->kept_seeds.count);
    return tree->parents ? tree->parents[state] : (Step){0, NO_STATE, VIA_NOTHING};
}
