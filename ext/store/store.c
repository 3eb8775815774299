#include "store/store.h"

static Entry **cache_slot(const Cache *cache, const CacheKey *key) {
    uint64_t hash = hash_mix(key->text_hash + key->scope, (uintptr_t)key->source);
    return &cache->slots[hash & (cache->slot_count - 1)];
}

static void cache_chain(Cache *cache, Entry *entry) {
    Entry **slot = cache_slot(cache, &entry->key);
    entry->same_slot = *slot;
    *slot = entry;
}

static void cache_unlist(Cache *cache, Entry *entry) {
    *(entry->older ? &entry->older->newer : &cache->oldest) = entry->newer;
    *(entry->newer ? &entry->newer->older : &cache->newest) = entry->older;
}

static void cache_list_as_newest(Cache *cache, Entry *entry) {
    entry->older = cache->newest;
    entry->newer = NULL;
    *(cache->newest ? &cache->newest->newer : &cache->oldest) = entry;
    cache->newest = entry;
}

void cache_remove(Cache *cache, Entry *entry) {
    Entry **link = cache_slot(cache, &entry->key);
    while (*link != entry)
        link = &(*link)->same_slot;
    *link = entry->same_slot;
    cache_unlist(cache, entry);
    cache->count--;
    shared_drop(entry);
}

static bool cache_grow(Job *job, Cache *cache) {
    size_t slot_count = cache->slot_count ? cache->slot_count * 2 : 16;
    Entry **slots = mem_zeroed(job, slot_count, sizeof(Entry *));
    if (!slots) return false;
    mem_free(cache->slots);
    cache->slots = slots;
    cache->slot_count = slot_count;
    for (Entry *entry = cache->oldest; entry; entry = entry->newer)
        cache_chain(cache, entry);
    return true;
}

static void entry_clear(void *object) {
    Entry *entry = object;
    shared_drop(entry->data);
    shared_drop(entry->key.source);
}

void entry_set(Entry *entry, void *data) {
    shared_drop(entry->data);
    entry->data = data;
}

Entry *cache_touch(Cache *cache, Entry *entry) {
    cache_unlist(cache, entry);
    cache_list_as_newest(cache, entry);
    return shared_hold(entry);
}

Entry *cache_add(Job *job, Cache *cache, const CacheKey *key) {
    if (cache->count == cache->slot_count && !cache_grow(job, cache)) return NULL;
    size_t size = strlen(key->text) + 1;
    Entry *entry = shared_new(job, sizeof *entry + size, entry_clear);
    if (!entry) return NULL;
    entry->key = *key;
    entry->key.text = memcpy(entry + 1, key->text, size);
    shared_hold(key->source);
    cache_chain(cache, entry);
    cache_list_as_newest(cache, entry);
    cache->count++;
    return shared_hold(entry);
}

Entry *cache_take(Job *job, Cache *cache, const CacheKey *key) {
    Entry *entry = cache->count ? *cache_slot(cache, key) : NULL;
    while (entry && (entry->key.scope != key->scope || !cache_key_alike(&entry->key, key)))
        entry = entry->same_slot;
    return entry ? cache_touch(cache, entry) : cache_add(job, cache, key);
}

void cache_release(Cache *cache, Entry *entry) {
    if (entry && --entry->shared.holders == 1 && !entry->data) cache_remove(cache, entry);
}

/* A workspace is much cheaper to make again than a grid. */
bool store_reclaim(Store *store) {
    if (pool_shrink(&store->pool)) return true;
    Entry *idle = store->cache.oldest;
    while (idle && idle->shared.holders > 1)
        idle = idle->newer;
    if (idle) cache_remove(&store->cache, idle);
    return idle != NULL;
}

void store_free(Store *store) {
    while (store_reclaim(store)) {
    }
    mem_free(store->cache.slots);
    catalog_free(&store->catalog);
    kept_finalize(&store->snapshot_guard);
    kept_finalize(&store->cell_query);
}

static void scope_forget(Scope *scope) {
    Cache *cache = &scope->store->cache;
    for (Entry *entry = scope->has_entries ? cache->oldest : NULL, *next; entry; entry = next) {
        next = entry->newer;
        if (entry->key.scope == scope->id) cache_remove(cache, entry);
    }
    scope->has_entries = false;
    while (scope->bindings.count > 0) {
        Binding *binding = &scope->bindings.items[--scope->bindings.count];
        mem_free(binding->name);
        shared_drop(binding->source);
    }
}

bool scope_enter(Job *job, Scope *scope) {
    Writes writes = host_writes(job->host);
    if (scope->store) {
        if (!scope_check_level(job, scope)) return false;
        /* The host may write between two rows of a query, and the next call must see that. A
         * statement that writes runs in one step, and counts only its own triggers' changes. */
        if (scope->inside_write || writes_same(writes, scope->writes)) return true;
        scope_forget(scope);
    } else {
        /* SQLite ends its read transactions when no statement that reads a table is running, and
         * the caller's may read none. The guard stays on its row for as long as any scope lives, so
         * that all we read is one snapshot. */
        Store *store = store_of(job);
        sqlite3_stmt *guard =
            kept_statement(job, &store->snapshot_guard,
                           "SELECT (SELECT 1 FROM main.sqlite_schema LIMIT 0), :kept");
        if (!sqlite3_stmt_busy(guard) && !sql_row(job, guard)) {
            sqlite3_reset(guard);
            return false;
        }
        store->scope_count++;
        scope->store = store;
        scope->inside_write = writes.writing && sql_inside_write(job->host->db);
    }
    scope->id = ++job->host->clock;
    scope->writes = writes;
    return true;
}

void scope_end(Scope *scope) {
    if (!scope->store) return;
    scope_forget(scope);
    mem_free(scope->bindings.items);
    if (--scope->store->scope_count == 0) sqlite3_reset(scope->store->snapshot_guard.statement);
}

const Binding *scope_bind(Job *job, Scope *scope, const char *name) {
    for (size_t i = scope->bindings.count; i-- > 0;) {
        if (strcmp(scope->bindings.items[i].name, name) == 0) return &scope->bindings.items[i];
    }
    Source *source = source_require(job, &scope->store->catalog, name);
    if (!source) return NULL;
    Binding binding = {mem_copy_text(job, name), source, source->version};
    if (binding.name && VEC_PUSH(job, &scope->bindings, binding))
        return &VEC_LAST(&scope->bindings);
    mem_free(binding.name);
    shared_drop(source);
    return NULL;
}

Entry *store_entry(Job *job, Scope *scope, const Binding *binding, const ReadOptions *reading,
                   CacheKey key) {
    /* Versions miss what is written and rolled back inside a transaction, and what a view takes
     * from elsewhere than tables. */
    bool keeps = binding->source->ordinary ? reading->keeps_tables : reading->keeps_views;
    if (!keeps || binding->version == 0 || scope->writes.writing) {
        key.scope = scope->id;
        scope->has_entries = true;
    }
    Entry *entry = cache_take(job, &scope->store->cache, &key);
    if (entry && !key.scope && entry->version < binding->version) {
        entry_set(entry, NULL);
        entry->version = binding->version;
    }
    return entry;
}

/* Gives the entry the data last read under its key, if that is the same as its new data. The entry
 * that remembers that data is only compared, so it has no scope or version. */
static void store_prefer_old(Job *job, Cache *cache, const Fetch *fetch, Entry *entry) {
    CacheKey key = entry->key;
    key.scope = UINT64_MAX;
    Entry *last = cache_take(job, cache, &key);
    if (!last) return;
    bool same = last->data && fetch->same(last->data, entry->data);
    Entry *from = same ? last : entry;
    Entry *to = same ? entry : last;
    entry_set(to, shared_hold(from->data));
    to->serial = from->serial;
    cache_release(cache, last);
}

void *store_fetch(Job *job, Scope *scope, const char *name, const Fetch *fetch) {
    const Binding *binding = scope_bind(job, scope, name);
    if (!binding) return NULL;
    Cache *cache = &scope->store->cache;
    CacheKey key = store_key(fetch->load, binding->source, fetch->reading, fetch->variant);
    AUTO_FREE char *text = NULL;
    if (fetch->where) {
        sqlite3_str *builder = sqlite3_str_new(NULL);
        sqlite3_str_appendall(builder, key.text);
        json_write(builder, fetch->where);
        key.text = text = sql_finish(job, builder);
        if (!text) return NULL;
        key.text_hash = hash_bytes(0, text, strlen(text));
    }
    Entry *entry = store_entry(job, scope, binding, fetch->reading, key);
    if (!entry) return NULL;
    uint64_t stamp = fetch->codec ? fetch->codec->stamp : 0;
    if (!entry->data || entry->codec_stamp != stamp) {
        entry_set(entry, NULL);
        entry_set(entry, fetch->load(job, key.source, fetch));
        entry->serial = ++job->host->clock;
        entry->codec_stamp = stamp;
        if (entry->data && fetch->same && fetch->reading->keeps_tables)
            store_prefer_old(job, cache, fetch, entry);
    }
    scope->fetched = hash_mix(scope->fetched, entry->serial);
    void *data = shared_finish(job, shared_hold(entry->data));
    cache_release(cache, entry);
    return data;
}
