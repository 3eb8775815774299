/* All that a connection keeps of its users' tables, and the rule for when that is up to date. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "search/workspace.h"
#include "store/cache.h"
#include "store/coords/point_codec.h"

/* All zeros is empty. */
typedef struct Store {
    Catalog catalog;
    Cache cache;
    Pool pool;
    KeptStatement guard; /* see scope_hold_snapshot */
    size_t guard_holders;
    KeptStatement cell_query; /* finds a cell of the map that was patched last */
    uint64_t cell_query_map;  /* that map's serial */
    struct Scan *scan;        /* the innermost one under way */
    uint32_t scan_steps;      /* SQLite's instructions in the one that ended last */
} Store;

/* A Memory's `reclaim`. */
bool store_reclaim(void *store);
void store_free(Store *store);

/* What a name meant, and the state of that source, when a scope first used it. */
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
    bool inside_write; /* see sql_inside_write */
    bool has_entries;  /* some in the cache belong to it */
    bool indexing;     /* its map is for astar_index: read afresh, and kept for nobody else */
    VEC(Binding) bindings;
} Scope;

/* Begins each call. */
bool scope_enter(Job *job, Store *store, Scope *scope);
void scope_end(Scope *scope);

/* The pointer lasts until the scope's next use. */
const Binding *scope_bind(Job *job, Scope *scope, const char *name);

/* The entry for a source as some options read it, for cache_release. Its data is up to date,
 * or NULL for the caller to set. */
Entry *store_entry(Job *job, Scope *scope, const Binding *binding, const ReadOptions *reading,
                   CacheKey key);

/* How to read a table beside the map, such as one of points or links. */
typedef struct Fetch {
    Load *load;
    uint64_t variant; /* as a CacheKey's */
    const ReadOptions *reading;
    const PointCodec *codec; /* if it has points */
    const void *detail;      /* for `load` */
    /* May be NULL. If what is read anew is the same as before, the old object is kept, and with it
     * all that was derived from it. */
    bool (*same)(const void *a, const void *b);
    const Json *where; /* the table's own filter, which side_fetch sets; or NULL */
} Fetch;

/* The data, read if need be, and held for the caller. */
void *store_fetch(Job *job, Scope *scope, const char *name, const Fetch *fetch);

static inline CacheKey store_key(Load *load, Source *source, const ReadOptions *reading,
                                 uint64_t variant) {
    variant = variant * (MAX_AXES + 1) + reading->kind;
    return (CacheKey){load, !!load, source, 0, reading->key, reading->key_hash, variant};
}

#endif
