/* What has been read from sources, found by key and evicted least recently used first. */
#ifndef STORE_CACHE_H
#define STORE_CACHE_H

#include "store/table/source.h"

enum { HOLDS_MAP };

struct Store;
struct Fetch;

/* Reads a table beside the map, into a Shared. See store_fetch. */
typedef void *Load(Job *job, struct Store *store, const Source *source, const struct Fetch *fetch);

typedef struct {
    Load *load; /* what makes the data, and so tells its type; NULL for a map */
    int holds;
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

/* The cache is one holder. An entry with another is never evicted. */
typedef struct Entry {
    Shared shared;
    CacheKey key;
    struct Entry *same_slot;     /* the next in its hash chain */
    struct Entry *older, *newer; /* by when they were last used */
    void *data;                  /* a Shared, or NULL */
    int64_t loads;               /* how often the data has been read anew */
    uint64_t stamp;              /* of the codec that its points were read with, if any */

    /* What the data is up to date with: a version of the source, or else a place in its log. */
    uint64_t version;
    void *log_cursor; /* held, or NULL; see log_cursor.h */
} Entry;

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
/* Takes NULL. */
void cache_release(Cache *cache, Entry *entry);

/* Replaces the entry's data, taking over the caller's hold. */
void entry_set(Entry *entry, void *data);

/* The entry must have no other holder. */
void cache_remove(Cache *cache, Entry *entry);
bool cache_evict_one(Cache *cache);
void cache_evict_scope(Cache *cache, uint64_t scope);
void cache_free(Cache *cache);

#endif
