#include "metric/states.h"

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

/* The index of a tile in the layer for some keys, or KEY_NONE if the job failed. A new layer
 * borrows prices from `like`. */
static uint32_t states_tile(States *states, uint64_t held, uint32_t tile, Metric *like) {
    Job *job = states->job;
    uint64_t pair[] = {held, tile};
    uint32_t index = keys_add(job, &states->layers.by_tile, (Key){pair, sizeof pair, 0});
    if (!job_ok(job)) return KEY_NONE;
    if (index < states->layers.tiles.count) return index;
    uint32_t layer = keys_add(job, &states->layers.by_held, (Key){&held, sizeof held, 0});
    if (layer == states->layers.metrics.count)
        (void)VEC_PUSH(job, &states->layers.metrics,
                       metric_holding(job, states->metric, held, like));
    if (!job_ok(job) || !states_fit(states, ((size_t)index + 1) * TILE_CELLS)) return KEY_NONE;
    const World *world = states->metric->world;
    Box box = {world_point(world, tile * TILE_CELLS),
               world_point(world, tile * TILE_CELLS + TILE_CELLS - 1)};
    LayerTile met = {states->layers.metrics.items[layer], tile,
                     metric_keys_in(states->metric, box) & ~held};
    return VEC_PUSH(job, &states->layers.tiles, met) ? index : KEY_NONE;
}

Place states_arrive(States *states, uint32_t from, Place place) {
    LayerTile left = states->layers.tiles.items[from];
    uint64_t held = left.metric->held;
    uint32_t tile = place / TILE_CELLS;
    uint32_t index = tile == left.tile ? from : states_tile(states, held, tile, NULL);
    if (index != KEY_NONE && states->layers.tiles.items[index].has_keys) {
        held |= metric_keys_in(states->metric, box_of(world_point(states->metric->world, place)));
        if (held != left.metric->held) index = states_tile(states, held, tile, left.metric);
    }
    return index * TILE_CELLS + place % TILE_CELLS;
}

State states_of_start(States *states, Place place) {
    if (!states->layered) return place << states->bits;
    uint64_t held =
        metric_keys_in(states->metric, box_of(world_point(states->metric->world, place)));
    uint32_t index = states_tile(states, held, place / TILE_CELLS, NULL);
    return (index * TILE_CELLS + place % TILE_CELLS) << states->bits;
}
