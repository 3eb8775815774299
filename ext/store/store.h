/* All that a connection keeps of its users' tables, and the rule for when that is still true. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "search/workspace.h"
#include "store/cache.h"
#include "store/reading.h"

/* All zeros is empty. */
typedef struct {
    Catalog catalog;
    Cache cache;
    Pool pool;
    Kept guard; /* see scope_enter */
    size_t guard_holders;
    struct Scan *scan;   /* the innermost one under way */
    uint32_t scan_steps; /* SQLite's instructions in the one that ended last */
} Store;

/* A Memory's `reclaim`. */
bool store_reclaim(void *store);
void store_free(Store *store);

/* What a name meant when a scope first used it. */
typedef struct {
    char *name;
    Source *source;
    uint64_t version;
    bool trusted;
} Binding;

/* One place in one run of a statement. Its calls share a snapshot, so a name is checked once, and
 * what cannot be kept between statements is kept for the scope. All zeros is new. */
typedef struct {
    Store *store;
    uint64_t id;
    Writes writes;
    bool inside_write;
    bool has_entries;
    VEC(Binding) bindings;
} Scope;

/* Begins each call. */
bool scope_enter(Job *job, Store *store, Scope *scope);
void scope_end(Scope *scope);

/* The pointer lasts until the scope's next use. */
const Binding *scope_bind(Job *job, Scope *scope, const char *name);

/* The entry for a source as some options read it, for cache_release. Its data is true, or NULL for
 * the caller to set. */
Entry *store_entry(Job *job, Scope *scope, const Binding *binding, const Reading *reading,
                   Holds holds);

/* A small source's data, read by `load` if need be, and held for the caller. */
typedef void *Load(Job *job, Store *store, const Source *source, const Reading *reading);
void *store_fetch(Job *job, Scope *scope, const char *name, const Reading *reading, Holds holds,
                  Load *load);

static inline CacheKey store_key(Holds holds, Source *source, const Reading *reading) {
    return (CacheKey){holds, source, 0, reading->key, reading->key_size, reading->key_hash};
}

#endif
