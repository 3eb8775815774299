#include "store/table/costs.h"

#include <math.h>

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
static Value costs_normal(const Value *value) {
    Value trimmed = value_trimmed(*value);
    return trimmed.size > 0 ? trimmed : *value;
}

/* The slot for the value's cost, which is NAN if it is new. NULL if the job failed. */
static double *costs_slot(Job *job, Costs *costs, const Value *value) {
    Value normal = costs_normal(value);
    uint32_t number = keys_add(job, &costs->values, value_key(&normal));
    if (number == KEY_NONE) return NULL;
    if (number == costs->costs.count && !VEC_PUSH(job, &costs->costs, NAN)) return NULL;
    return &costs->costs.items[number];
}

bool costs_add(Job *job, Costs *costs, const Value *value, const Value *cost, const char *where) {
    double price = costs_price(NULL, NULL, cost);
    if (isnan(price)) {
        return job_fail(job,
                        "%s gives %s the cost %s; a cost is a number that is not negative, "
                        "or null for a wall",
                        where, value_shown(value).text, value_shown(cost).text);
    }
    bool others = value->type == SQLITE_TEXT && value->size == 1 && value->bytes[0] == '*';
    double *slot = others ? &costs->others : costs_slot(job, costs, value);
    if (!slot) return false;
    if (!isnan(*slot) && *slot != price)
        return job_fail(job, "%s gives %s two costs; keep one", where, value_shown(value).text);
    *slot = price;
    return true;
}

bool costs_add_wall(Job *job, Costs *costs, const Value *value) {
    double *slot = costs_slot(job, costs, value);
    if (slot) *slot = INFINITY;
    if (value->numeric) {
        costs->least_listed = fmin(costs->least_listed, value->real);
        costs->most_listed = fmax(costs->most_listed, value->real);
    }
    return slot != NULL;
}

bool costs_list(const Costs *costs, const Value *value) {
    Value normal = costs_normal(value);
    return costs && keys_find(&costs->values, value_key(&normal)) != KEY_NONE;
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
    if (walls || costs) {
        if (!value->numeric && value->size == 0 && value->type != SQLITE_BLOB) return INFINITY;
        if (costs_lists_wall(walls, value)) return INFINITY;
        if (costs) {
            Value normal = costs_normal(value);
            uint32_t number = keys_find(&costs->values, value_key(&normal));
            if (number != KEY_NONE) return costs->costs.items[number];
            bool wall = value_is_blank(value) || value->real == INFINITY;
            return isnan(costs->others) && wall ? INFINITY : costs->others;
        }
    }
    if (value->numeric) return value->real >= 0 ? fabs(value->real) : NAN; /* no -0.0 */
    return value_is_blank(value) ? INFINITY : NAN;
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
