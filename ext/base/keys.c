#include "base/keys.h"

uint64_t hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t hash = seed + ((uint64_t)size << 32);
    uint64_t word;
    for (; size >= sizeof word; size -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | *next++;
    return hash_mix(hash, word);
}

Key keys_get(const Keys *keys, uint32_t number) {
    const KeyRecord *record = &keys->records.items[number];
    const uint8_t *stored = keys->bytes.items + record->offset;
    return (Key){stored + 1, record->size, stored[0]};
}

/* The slot that holds `key`, or the empty one where it belongs. */
static uint32_t *keys_slot(const Keys *keys, Key key, uint32_t hash) {
    for (size_t at = hash;; at++) {
        uint32_t *slot = &keys->slots[at & (keys->slot_count - 1)];
        if (*slot == 0) return slot;
        if (keys->records.items[*slot - 1].hash != hash) continue;
        Key stored = keys_get(keys, *slot - 1);
        if (stored.tag != key.tag || stored.size != key.size) continue;
        if (key.size == 0 || memcmp(stored.bytes, key.bytes, key.size) == 0) return slot;
    }
}

uint32_t keys_find(const Keys *keys, Key key) {
    if (keys->slot_count == 0) return KEY_NONE;
    return *keys_slot(keys, key, (uint32_t)hash_bytes(key.tag, key.bytes, key.size)) - 1;
}

static bool keys_rehash(Job *job, Keys *keys) {
    size_t slot_count = keys->slot_count ? keys->slot_count * 2 : 16;
    uint32_t *slots = mem_zeroed(job, slot_count, sizeof *slots);
    if (!slots) return false;
    for (uint32_t number = 0; number < keys->records.count; number++) {
        size_t at = keys->records.items[number].hash;
        while (slots[at & (slot_count - 1)])
            at++;
        slots[at & (slot_count - 1)] = number + 1;
    }
    mem_free(keys->slots);
    keys->slots = slots;
    keys->slot_count = slot_count;
    return true;
}

uint32_t keys_add(Job *job, Keys *keys, Key key) {
    if (keys->records.count * 2 >= keys->slot_count && !keys_rehash(job, keys)) return KEY_NONE;
    uint32_t hash = (uint32_t)hash_bytes(key.tag, key.bytes, key.size);
    uint32_t *slot = keys_slot(keys, key, hash);
    if (*slot) return *slot - 1;

    KeyRecord record = {hash, (uint32_t)keys->bytes.count, (uint32_t)key.size, 0};
    if (!VEC_RESERVE(job, &keys->bytes, key.size + 1) || !VEC_PUSH(job, &keys->records, record))
        return KEY_NONE;
    keys->bytes.items[record.offset] = key.tag;
    if (key.size) memcpy(keys->bytes.items + record.offset + 1, key.bytes, key.size);
    keys->bytes.count += key.size + 1;
    *slot = (uint32_t)keys->records.count;
    return *slot - 1;
}

uint32_t keys_value(const Keys *keys, Key key) {
    uint32_t number = keys_find(keys, key);
    return number == KEY_NONE ? 0 : keys->records.items[number].value;
}

uint32_t *keys_value_at(Job *job, Keys *keys, Key key) {
    uint32_t number = keys_add(job, keys, key);
    return number == KEY_NONE ? NULL : &keys->records.items[number].value;
}

size_t keys_size(const Keys *keys) {
    return mem_size(keys->records.items) + mem_size(keys->bytes.items) + mem_size(keys->slots);
}

void keys_free(Keys *keys) {
    mem_free(keys->records.items);
    mem_free(keys->bytes.items);
    mem_free(keys->slots);
    *keys = (Keys){0};
}
