/* The options "doors", "keys" and "holding": their names become the numbers that Locks has. */
#include "api/options/options.h"

typedef struct {
    Locks locks;
    Points *doors, *keys; /* held, so that the same address means the same list */
} KeptLocks;

/* Names are numbered in this order: those held, those of keys, and then the rest. */
typedef struct {
    Keys numbers;
    uint32_t held, found; /* where the first two kinds end */
} KeyNames;

static void kept_locks_clear(void *object) {
    KeptLocks *kept = object;
    shared_drop(kept->locks.doors);
    shared_drop(kept->locks.keys);
    shared_drop(kept->doors);
    shared_drop(kept->keys);
}

/* The name's number, or KEY_NONE if the job has failed. */
static uint32_t key_names_add(Job *job, KeyNames *names, Value name) {
    if (!job_ok(job) || !job_work(job, 1)) return KEY_NONE;
    name = value_of_spelling(name);
    return keys_add(job, &names->numbers, value_key(&name));
}

static void key_names_read(Job *job, KeyNames *names, const Json *holding, const Points *keys) {
    /* The nodes of an array's items follow its own. One name may stand for a list of one. */
    for (size_t i = holding && holding->type == JSON_ARRAY; holding && i < holding->span; i++) {
        if (holding[i].type != JSON_TEXT && holding[i].type != JSON_NUMBER)
            job_fail(job, "option \"holding\" must list names, like [\"red\",2], not %s",
                     json_shown(holding + i).text);
        key_names_add(job, names, holding[i].value);
    }
    names->held = (uint32_t)names->numbers.records.count;
    for (size_t i = 0; keys && i < keys->sites.list.count && job_ok(job); i++)
        key_names_add(job, names, points_name(keys, i));
    names->found = (uint32_t)names->numbers.records.count;
    if (names->found - names->held <= MAX_KEY_NAMES) return;
    job_fail(job,
             "option \"keys\" has %u different names, and the limit is %d; pass those that are "
             "already taken as \"holding\"",
             names->found - names->held, MAX_KEY_NAMES);
}

/* The points whose names are not held, with the names' numbers; of keys, only those that are
 * `wanted`. Adds the numbers to *used. NULL if there are none. */
static Sites *key_names_sites(Job *job, KeyNames *names, const Points *points, uint64_t wanted,
                              uint64_t *used) {
    Sites *sites = points && job_ok(job) ? sites_new(job) : NULL;
    for (size_t i = 0; sites && i < points->sites.list.count; i++) {
        uint32_t name = key_names_add(job, names, points_name(points, i));
        if (name == KEY_NONE) break;
        if (name < names->held) continue;
        uint32_t number = name < names->found ? name - names->held : NO_KEY;
        if (number != NO_KEY && !(wanted >> number & 1)) continue;
        if (number != NO_KEY) *used |= (uint64_t)1 << number;
        (void)VEC_PUSH(job, &sites->list, (Site){points->sites.list.items[i].point, number});
    }
    if (sites && sites->list.count > 0 && sites_index(job, sites)) return sites;
    shared_drop(sites);
    return NULL;
}

Locks *options_locks(Job *job, Options *options, Points *doors, Points *keys) {
    KeptLocks *kept = options->locks;
    if (!kept || kept->doors != doors || kept->keys != keys) {
        kept = shared_new(job, sizeof *kept, kept_locks_clear);
        if (!kept) return NULL;
        kept->doors = shared_hold(doors);
        kept->keys = shared_hold(keys);
        KeyNames names = {0};
        uint64_t needed = 0;
        key_names_read(job, &names, options->holding, keys);
        kept->locks.doors = key_names_sites(job, &names, doors, EVERY_KEY, &needed);
        kept->locks.keys = key_names_sites(job, &names, keys, needed, &needed);
        keys_free(&names.numbers);
        shared_drop(options->locks);
        kept = options->locks = shared_finish(job, kept);
    }
    return kept && kept->locks.doors ? shared_hold(kept) : NULL;
}
