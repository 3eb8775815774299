#include "metric/states.h"

#include <assert.h>
#include <string.h>

static void states_price_turns(States *states, const Turning *turning) {
    const Moves *moves = states->metric->moves;
    int headings[HEADINGS];
    unsigned count = 0;
    for (unsigned left = moves->headings; left; left &= left - 1) {
        states->facing_of[__builtin_ctz(left)] = (uint8_t)count;
        headings[count++] = __builtin_ctz(left);
    }
    states->facings = count;
    states->bits = 32U - (unsigned)__builtin_clz(count - 1);
    /* The compass repeats itself in each quarter, and an even one at each point. */
    unsigned period = count == HEADINGS ? HEADINGS / 4 : 1;
    for (unsigned from = 0; from < count; from++) {
        for (unsigned to = 0; to < count; to++) {
            states->turns[from][to] =
                from < period ? turning_price(turning, moves, headings[from], headings[to])
                              : states->turns[from - period][(to + count - period) % count];
        }
    }
}

static bool states_fit(const States *states, size_t places) {
    return places <= NO_STATE >> states->bits ||
           job_fail(states->job,
                    "with \"turn_cost\" or \"keys\" this search may span %lld cells; read a part "
                    "of the map with the option \"window\"",
                    (long long)(NO_STATE >> states->bits));
}

bool states_begin(States *states, Job *job, Metric *metric, const Turning *turning,
                  Direction direction) {
    states->job = job;
    states->metric = metric;
    states->direction = direction;
    states->bits = 0;
    states->facings = 1;
    states->turns[0][0] = 0;
    if (turning->priced) states_price_turns(states, turning);
    states->layered = metric_has_keys(metric);
    memset(&states->layers, 0, sizeof states->layers);
    assert(!states->layered || direction == OUT);
    return states_fit(states, world_place_limit(metric->world));
}

void states_end(States *states) {
    if (!states->layered) return;
    for (size_t i = 0; i < states->layers.metrics.count; i++)
        shared_drop(states->layers.metrics.items[i]);
    mem_free(states->layers.metrics.items);
    mem_free(states->layers.tiles.items);
    keys_free(&states->layers.by_held);
    keys_free(&states->layers.by_tile);
}

/* These two give an index, or KEY_NONE if the job failed. */
static uint32_t states_layer(States *states, uint64_t held, Metric *like) {
    Job *job = states->job;
    uint32_t layer = keys_add(job, &states->layers.by_held, (Key){&held, sizeof held, 0});
    if (layer != states->layers.metrics.count) return layer;
    if (VEC_RESERVE(job, &states->layers.metrics, 1))
        states->layers.metrics.items[states->layers.metrics.count++] =
            metric_holding(job, states->metric, held, like);
    return job_ok(job) ? layer : KEY_NONE;
}

static uint32_t states_tile(States *states, uint32_t layer, uint32_t tile) {
    const Metric *metric = states->metric;
    const World *world = metric->world;
    uint32_t pair[] = {layer, tile};
    uint32_t index = job_ok(states->job) ? keys_add(states->job, &states->layers.by_tile,
                                                    (Key){pair, sizeof pair, 0})
                                         : KEY_NONE;
    if (index != states->layers.tiles.count) return index;
    LayerTile met = {layer, tile, false};
    Box box = {world_point(world, tile * TILE_CELLS),
               world_point(world, tile * TILE_CELLS + TILE_CELLS - 1)};
    Box parts[4];
    for (int i = metric_footprints(metric, box, 0, parts); i-- > 0;)
        met.has_keys |= sites_meet(metric->locks->keys, parts[i]);
    return states_fit(states, ((size_t)index + 1) * TILE_CELLS) &&
                   VEC_PUSH(states->job, &states->layers.tiles, met)
               ? index
               : KEY_NONE;
}

Place states_arrive(States *states, uint32_t from, Place place) {
    LayerTile left = states->layers.tiles.items[from];
    uint32_t tile = place / TILE_CELLS;
    uint32_t index = tile == left.tile ? from : states_tile(states, left.layer, tile);
    if (index != KEY_NONE && states->layers.tiles.items[index].has_keys) {
        Metric *layer = states->layers.metrics.items[left.layer];
        uint64_t found = metric_keys_at(states->metric, world_point(states->metric->world, place));
        if (found & ~layer->held)
            index = states_tile(states, states_layer(states, layer->held | found, layer), tile);
    }
    return index * TILE_CELLS + place % TILE_CELLS;
}

unsigned states_of_start(States *states, Place place, int heading, State starts[HEADINGS]) {
    if (states->layered) {
        uint32_t index = states_tile(states, states_layer(states, 0, NULL), place / TILE_CELLS);
        if (index != KEY_NONE) place = states_arrive(states, index, place);
    }
    unsigned count = 0;
    for (unsigned facing = 0; facing < states->facings && job_ok(states->job); facing++) {
        if (states->facings == 1 || heading == NO_HEADING || states->facing_of[heading] == facing)
            starts[count++] = place << states->bits | facing;
    }
    return count;
}
