#include "store/cache.h"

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
    shared_drop(entry->log_cursor);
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
    while (entry && !(entry->key.scope == key->scope && cache_key_alike(&entry->key, key)))
        entry = entry->same_slot;
    return entry ? cache_touch(cache, entry) : cache_add(job, cache, key);
}

void cache_release(Cache *cache, Entry *entry) {
    if (entry && --entry->shared.holders == 1 && !entry->data) cache_remove(cache, entry);
}

bool cache_evict_one(Cache *cache) {
    Entry *entry = cache->oldest;
    while (entry && entry->shared.holders > 1)
        entry = entry->newer;
    if (entry) cache_remove(cache, entry);
    return entry != NULL;
}

void cache_evict_scope(Cache *cache, uint64_t scope) {
    for (Entry *entry = cache->oldest, *next; entry; entry = next) {
        next = entry->newer;
        if (entry->key.scope == scope) cache_remove(cache, entry);
    }
}

void cache_free(Cache *cache) {
    while (cache_evict_one(cache)) {
    }
    mem_free(cache->slots);
}
