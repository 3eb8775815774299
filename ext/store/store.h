/* What a connection keeps of its users' tables: the cache, and when that is up to date. */
#ifndef STORE_STORE_H
#define STORE_STORE_H

#include "search/search.h"
#include "store/coords/point_codec.h"

typedef struct Store Store;
typedef struct Fetch Fetch;

/* Reads a table beside the map, into a Shared. See store_fetch. */
typedef void *Load(Job *job, const Source *source, const Fetch *fetch);

typedef struct {
    Load *load;       /* what makes the data, and so tells its type; NULL for a map */
    Source *source;   /* NULL for a map that is a value */
    uint64_t scope;   /* the id of the Scope that it belongs to, or 0 if it outlives statements */
    const char *text; /* the options that it was read with */
    uint64_t text_hash;
    uint64_t variant; /* what else decides the data, such as the kind of place */
} CacheKey;

/* Whether they are equal, but for their scopes. */
static inline bool cache_key_alike(const CacheKey *a, const CacheKey *b) {
    return a->load == b->load && a->source == b->source && a->variant == b->variant &&
           a->text_hash == b->text_hash && strcmp(a->text, b->text) == 0;
}

/* A map, or a table beside one, in the cache. The cache is one holder of it, and an entry with
 * another is never evicted. */
typedef struct Entry {
    Shared shared;
    CacheKey key;
    struct Entry *same_slot;     /* the next in its hash chain */
    struct Entry *older, *newer; /* by when they were last used */
    void *data;                  /* a Shared, or NULL */
    int64_t loads;               /* how often the data has been read anew */
    uint64_t version;            /* of the source, when the data was read; unused beside a log */
    uint64_t serial;             /* of a table beside the map: no other data has had it */
    uint64_t codec_stamp;        /* of the codec that its points were read with, if any */
    uint64_t seek_steps;         /* SQLite's instructions in the last seek of a map's cell */
} Entry;

/* A hash table of entries, which are evicted least recently used first. */
typedef struct {
    Entry **slots;
    size_t slot_count, count;
    Entry *oldest, *newest;
} Cache;

/* Each of these makes an entry the most recently used, and holds it for cache_release. cache_add
 * makes an empty one, even if another has the key; cache_take does so only if none has. */
Entry *cache_touch(Cache *cache, Entry *entry);
Entry *cache_add(Job *job, Cache *cache, const CacheKey *key);
Entry *cache_take(Job *job, Cache *cache, const CacheKey *key);
/* Removes the entry if that leaves it idle and empty. Takes NULL. */
void cache_release(Cache *cache, Entry *entry);

/* Replaces the entry's data, taking over the caller's hold. */
void entry_set(Entry *entry, void *data);

/* The entry must have no other holder. */
void cache_remove(Cache *cache, Entry *entry);

/* All zeros is empty. The host's product begins with one for each Host.level. */
struct Store {
    Catalog catalog;
    Cache cache;
    Pool pool;
    KeptStatement snapshot_guard; /* see scope_enter */
    size_t scope_count;           /* those that have begun, and not ended */
    KeptStatement cell_query;     /* finds a cell of the map that was patched last */
    uint64_t cell_query_map;      /* that map's serial */
};

static inline Store *store_of(const Job *job) {
    return (Store *)job->host->product + job->level;
}

/* Frees something idle, if there is anything. */
bool store_reclaim(Store *store);
void store_free(Store *store);

/* What a name meant, and the state of that source, when a scope first used it. */
typedef struct {
    char *name;
    Source *source;
    uint64_t version;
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
    uint64_t fetched;  /* store_fetch mixes the serial of each result into this hash */
    VEC(Binding) bindings;
} Scope;

/* Begins each call. After a write, the scope forgets all that it has bound and kept. */
bool scope_enter(Job *job, Scope *scope);
void scope_end(Scope *scope);

/* Fails unless the scope began at the job's level. */
static inline bool scope_check_level(Job *job, const Scope *scope) {
    return scope->store == store_of(job) ||
           job_fail(job, "a statement cannot run partly in a callback and partly outside it; run "
                         "a statement of the callback's own");
}

/* Finds a source by its name, once for the scope. The pointer lasts until the scope's next use. */
const Binding *scope_bind(Job *job, Scope *scope, const char *name);

/* The entry for a source as some options read it, for cache_release. Its data is of the binding's
 * version, or NULL for the caller to set. */
Entry *store_entry(Job *job, Scope *scope, const Binding *binding, const ReadOptions *reading,
                   CacheKey key);

/* How to read a table beside the map, such as one of points or links. */
struct Fetch {
    Load *load;
    uint64_t variant; /* as a CacheKey's */
    const ReadOptions *reading;
    const PointCodec *codec; /* if it has points */
    const void *detail;      /* for `load` */
    /* May be NULL. If what is read anew is the same as before, the old object is kept, and with it
     * all that was derived from it. */
    bool (*same)(const void *a, const void *b);
    const Json *where; /* the table's own filter, which side_fetch sets; or NULL */
};

/* The data, read if need be, and held for the caller. */
void *store_fetch(Job *job, Scope *scope, const char *name, const Fetch *fetch);

static inline CacheKey store_key(Load *load, Source *source, const ReadOptions *reading,
                                 uint64_t variant) {
    variant = variant * (MAX_AXES + 1) + reading->kind;
    return (CacheKey){load, source, 0, reading->key, reading->key_hash, variant};
}

#endif
