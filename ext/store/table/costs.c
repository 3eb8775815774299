/* From what a cost column holds to a cell's cost, under the options "costs" and "walls". */
#include "store/table/read_options.h"

static void costs_clear(void *object) {
    Costs *costs = object;
    keys_free(&costs->values);
    mem_free(costs->costs.items);
}

Costs *costs_new(Job *job) {
    Costs *costs = shared_new(job, sizeof *costs, costs_clear);
    if (!costs) return NULL;
    costs->others = NAN;
    costs->below = costs->most_listed = -INFINITY;
    costs->above = costs->least_listed = INFINITY;
    return costs;
}

/* Spaces around a word do not count, but in a map drawn in text a space is a cell. */
static Key costs_key(const Value *value) {
    Value trimmed = value_trimmed(*value);
    return value_key(trimmed.size > 0 && !value->numeric ? &trimmed : value);
}

bool costs_add(Job *job, Costs *costs, const Value *value, const Value *cost, const char *origin) {
    double price = costs_price(NULL, NULL, cost);
    if (isnan(price)) {
        return job_fail(job,
                        "%s gives %s the cost %s; a cost is a number that is not negative, "
                        "or null for a wall",
                        origin, value_shown(value).text, value_shown(cost).text);
    }
    double *slot = &costs->others;
    if (value->type != SQLITE_TEXT || value->size != 1 || value->bytes[0] != '*') {
        uint32_t number = keys_add(job, &costs->values, costs_key(value));
        if (number == KEY_NONE) return false;
        if (number == costs->costs.count) return VEC_PUSH(job, &costs->costs, price);
        slot = &costs->costs.items[number];
    }
    if (!isnan(*slot) && *slot != price)
        return job_fail(job, "%s gives %s two costs; keep one", origin, value_shown(value).text);
    *slot = price;
    return true;
}

Costs *costs_of_object(Job *job, const Json *object) {
    Costs *costs = costs_new(job);
    JSON_EACH (pair, object) {
        /* As a number, false would make a wall free. */
        const char *word = pair->value.integer ? "true" : "false";
        Value cost = pair->type == JSON_BOOLEAN ? value_of_text(word, strlen(word)) : pair->value;
        if (!costs || !costs_add(job, costs, &pair->key, &cost, "option \"costs\"")) break;
    }
    return shared_finish(job, costs);
}

static void walls_add_bounds(Job *job, Costs *walls, const Json *bounds) {
    double below = -INFINITY;
    double above = INFINITY;
    bool valid = bounds->type == JSON_OBJECT && bounds->count > 0;
    JSON_EACH (bound, bounds) {
        valid &= bound->type == JSON_NUMBER;
        if (valid && strcmp(bound->key.bytes, "below") == 0)
            below = fmax(below, bound->value.real);
        else if (valid && strcmp(bound->key.bytes, "above") == 0)
            above = fmin(above, bound->value.real);
        else
            valid = false;
    }
    if (!valid)
        job_fail(job, "option \"walls\" must hold single values, or bounds like "
                      "{\"below\":0} and {\"above\":250}");
    walls->below = fmax(walls->below, below);
    walls->above = fmin(walls->above, above);
    if (below > above)
        job_fail(job, "in option \"walls\", \"below\" is greater than \"above\", so every "
                      "number would be a wall; for a band of walls, use a view");
}

Costs *costs_of_walls(Job *job, const Json *array) {
    Costs *walls = costs_new(job);
    JSON_EACH (wall, array) {
        if (!job_ok(job)) break;
        if (json_is_scalar(wall))
            keys_add(job, &walls->values, costs_key(&wall->value));
        else
            walls_add_bounds(job, walls, wall);
        if (!wall->value.numeric) continue;
        walls->least_listed = fmin(walls->least_listed, wall->value.real);
        walls->most_listed = fmax(walls->most_listed, wall->value.real);
    }
    return shared_finish(job, walls);
}

bool costs_list(const Costs *costs, const Value *value) {
    return costs && keys_find(&costs->values, costs_key(value)) != KEY_NONE;
}

bool costs_lists_wall(const Costs *walls, const Value *value) {
    return walls &&
           ((value->numeric && (value->real < walls->below || value->real > walls->above)) ||
            costs_list(walls, value));
}

bool costs_equal(const Costs *a, const Costs *b) {
    if (a == b) return true;
    if (!a || !b || a->costs.count != b->costs.count) return false;
    for (uint32_t i = 0; i < a->costs.count; i++) {
        uint32_t same = keys_find(&b->values, keys_get(&a->values, i));
        if (same == KEY_NONE || b->costs.items[same] != a->costs.items[i]) return false;
    }
    return a->others == b->others || (isnan(a->others) && isnan(b->others));
}

double costs_price(const Costs *walls, const Costs *costs, const Value *value) {
    bool empty = !value->numeric && value->size == 0 && value->type != SQLITE_BLOB;
    if (empty || costs_lists_wall(walls, value)) return INFINITY;
    if (!costs && value->numeric) return value->real >= 0 ? fabs(value->real) : NAN; /* no -0.0 */
    uint32_t number = costs ? keys_find(&costs->values, costs_key(value)) : KEY_NONE;
    if (number != KEY_NONE) return costs->costs.items[number];
    if (costs && !isnan(costs->others)) return costs->others;
    return value_is_blank(value) || value->real == INFINITY ? INFINITY : NAN;
}

bool costs_refuse(Job *job, const Costs *costs, const Value *value, const char *table,
                  const char *place) {
    ValueText shown = value_shown(value);
    if (costs) {
        return job_fail(job,
                        "%s has the value %s %s, which the option \"costs\" does not list; add it, "
                        "or add \"*\" for every other value, or list it in \"walls\"",
                        table, shown.text, place);
    }
    if (value->is_integer) {
        long long cost = value->integer;
        return job_fail(
            job,
            "%s has cost %lld %s; costs cannot be negative. If %lld marks walls, pass "
            "{\"walls\":[%lld]}; if any negative cost does, {\"walls\":[{\"below\":0}]}",
            table, cost, place, cost, cost);
    }
    /* As it is shown, the number may be rounded, and would then match no cell. */
    if (value->numeric) {
        return job_fail(job,
                        "%s has cost %.15g %s; costs cannot be negative. If negative costs mark "
                        "walls, pass {\"walls\":[{\"below\":0}]}",
                        table, value->real, place);
    }
    return job_fail(job,
                    "%s has cost %s %s, which is not a number like 2.5. If it is a terrain, price "
                    "it with the option \"costs\"; if it marks walls, list it in \"walls\"",
                    table, shown.text, place);
}
