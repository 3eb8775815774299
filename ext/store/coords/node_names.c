#include "store/coords/node_names.h"

#include "base/sort.h"

/* Appends a decimal digit to an integer. False if it is no digit, or the integer overflows. */
static bool integer_append(int64_t *integer, int sign, char digit) {
    return digit >= '0' && digit <= '9' && !__builtin_mul_overflow(*integer, 10, integer) &&
           !__builtin_add_overflow(*integer, sign * (digit - '0'), integer);
}

/* Whether text is an integer as programs write one. Spreadsheets write 7 as 7.0, and R writes
 * 100000 as 1e+05 and 12000000 as 1.2e+07. */
static bool integer_of_text(const char *at, const char *end, int64_t *integer) {
    enum { LEAST_EXPONENT = 5 };
    int sign = at < end && *at == '-' ? -1 : 1;
    at += sign < 0;
    int64_t zeros = 0;
    const char *point = NULL;
    if (end - at > 4 && memcmp(end - 4, "e+", 2) == 0) {
        end -= 4;
        point = end - at > 2 && at[1] == '.' ? at + 1 : NULL;
        if (!integer_append(&zeros, 1, end[2]) || !integer_append(&zeros, 1, end[3]) ||
            zeros < LEAST_EXPONENT || *at == '0' || (!point && end - at > 1))
            return false;
        if (point) zeros -= end - point - 1;
    } else if (end - at > 2 && memcmp(end - 2, ".0", 2) == 0) {
        end -= 2;
    }
    bool sound = at < end && zeros >= 0 && (*at != '0' || (sign > 0 && end - at == 1));
    for (*integer = 0; sound && at < end; at++)
        sound = at == point || integer_append(integer, sign, *at);
    for (; sound && zeros > 0; zeros--)
        sound = integer_append(integer, sign, '0');
    return sound;
}

bool name_of_value(Value *value) {
    if (value->type != SQLITE_TEXT) return value->is_integer;
    *value = value_trimmed(*value);
    value->is_integer = integer_of_text(value->bytes, value->bytes + value->size, &value->integer);
    value->numeric = value->is_integer;
    return true;
}

static uint8_t names_fold(const Names *names, char c) {
    return (uint8_t)(names->folds_case && c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

size_t names_first_slot(const Names *names, const Value *name) {
    uint64_t hash = name->is_integer ? (uint64_t)name->integer : 0;
    for (size_t i = 0; !name->is_integer && i < name->size; i++)
        hash = (hash ^ names_fold(names, name->bytes[i])) * 0x100000001b3U;
    hash *= 0x9e3779b97f4a7c15U;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    return (size_t)((hash >> 32) * names->slot_count >> 32);
}

bool names_match(const Names *names, Place place, const Value *name) {
    const Name *known = &names->list.items[place - 1];
    if (name->is_integer) return known->integer == name->integer && known->kind != NAME_TEXT;
    if (known->kind != NAME_TEXT || known->size != name->size) return false;
    const char *text = names->texts.items + known->integer;
    if (!names->folds_case) return memcmp(text, name->bytes, name->size) == 0;
    size_t same = 0;
    while (same < name->size &&
           names_fold(names, text[same]) == names_fold(names, name->bytes[same]))
        same++;
    return same == name->size;
}

/* The slot that holds a name, or the empty one where it belongs. */
static Place *names_slot(const Names *names, const Value *name) {
    size_t at = names_first_slot(names, name);
    while (names->slots[at] != NO_PLACE && !names_match(names, names->slots[at], name))
        at = at + 1 < names->slot_count ? at + 1 : 0;
    return &names->slots[at];
}

Value names_value(const Names *names, Place place) {
    const Name *name = &names->list.items[place - 1];
    return name->kind == NAME_TEXT ? value_of_text(names->texts.items + name->integer, name->size)
                                   : value_of_integer(name->integer);
}

bool names_rehash(Job *job, Names *names, size_t slot_count) {
    Place *slots = mem_zeroed(job, slot_count, sizeof *slots);
    if (!slots) return false;
    mem_free(names->slots);
    names->slots = slots;
    names->slot_count = slot_count;
    for (Place place = 1; place <= names->list.count; place++) {
        Value name = names_value(names, place);
        size_t at = names_first_slot(names, &name);
        while (slots[at] != NO_PLACE)
            at = at + 1 < slot_count ? at + 1 : 0;
        slots[at] = place;
    }
    return true;
}

/* Of several spellings the least is kept, so that the order of the table's rows does not choose. */
static void names_respell(Names *names, Name *known, NameKind kind, const Value *name) {
    known->varies |= known->kind != kind;
    if (kind < known->kind) known->kind = (uint8_t)kind;
    if (kind != NAME_TEXT || !names->folds_case) return;
    char *text = names->texts.items + known->integer;
    int order = memcmp(name->bytes, text, name->size);
    known->varies |= order != 0;
    if (order < 0) memcpy(text, name->bytes, name->size);
}

bool names_keep(Job *job, Names *names, Name *name, const Value *value) {
    name->integer = name->kind == NAME_TEXT ? (int64_t)names->texts.count : value->integer;
    if (name->kind != NAME_TEXT) return true;
    name->size = (uint32_t)value->size;
    /* So that `texts` is not NULL, even for an empty name. */
    return VEC_RESERVE(job, &names->texts, 1) &&
           VEC_APPEND(job, &names->texts, value->bytes, value->size);
}

Place names_add(Job *job, Names *names, const Value *name) {
    if (2 * names->list.count + 2 > names->slot_count &&
        !names_rehash(job, names, 4 * names->list.count + 16))
        return NO_PLACE;
    NameKind kind = name->type == SQLITE_TEXT ? NAME_DIGITS : NAME_INTEGER;
    if (!name->is_integer) kind = NAME_TEXT;
    Place *slot = names_slot(names, name);
    if (*slot != NO_PLACE) {
        names_respell(names, &names->list.items[*slot - 1], kind, name);
        return *slot;
    }
    Name added = {.kind = (uint8_t)kind};
    if (names_keep(job, names, &added, name) && VEC_PUSH(job, &names->list, added))
        *slot = (Place)names->list.count;
    return *slot;
}

/* A part of a name, as a number under 2^52 that sorts as the name does. An integer's parts are
 * itself, clamped, and then its two halves. Texts come after, six bytes and a count at a time. */
static uint64_t name_sort_key(const Names *names, const Name *name, size_t part) {
    enum { BYTES = 6 };
    const int64_t most = (int64_t)1 << 49;
    if (name->kind != NAME_TEXT) {
        if (part == 0) return (uint64_t)(most + max_int64(min_int64(name->integer, most), -most));
        return part == 1 ? (uint64_t)name->integer >> 32 : (uint32_t)name->integer;
    }
    const uint8_t *text = (const uint8_t *)names->texts.items + name->integer + part * BYTES;
    size_t left = name->size - part * BYTES;
    uint64_t key = 1;
    for (size_t i = 0; i < BYTES; i++)
        key = key << 8 | (i < left ? text[i] : 0U);
    return key << 3 | min_size(left, BYTES + 1);
}

/* Sorts by the first parts of the names, and then each run of equal keys by the next. To compare
 * names in pairs would take nearly as long as to read their table. */
static bool names_radix_sort(Job *job, const Names *names, Keyed *items, Keyed *spare) {
    typedef struct {
        size_t first, end, part;
    } Run;
    AUTO_FREE VEC(Run) runs = {0};
    (void)VEC_PUSH(job, &runs, (Run){0, names->list.count, 0});
    while (runs.count > 0 && job_ok(job)) {
        Run run = runs.items[--runs.count];
        /* With one exponent, the keys' bits are as evenly spread as they are. */
        for (size_t i = run.first; i < run.end; i++)
            items[i].key = 0x1p52 + (double)(int64_t)name_sort_key(
                                        names, &names->list.items[items[i].item], run.part);
        keyed_sort(items + run.first, run.end - run.first, spare);
        for (size_t first = run.first, end = first + 1; first < run.end; first = end++) {
            while (end < run.end && items[end].key == items[first].key)
                end++;
            if (end - first > 1) (void)VEC_PUSH(job, &runs, (Run){first, end, run.part + 1});
        }
        job_work(job, run.end - run.first);
    }
    return job_ok(job);
}

Place *names_sort(Job *job, Names *names) {
    size_t count = names->list.count;
    AUTO_FREE Keyed *items = mem_alloc(job, 2 * count, sizeof *items);
    for (uint32_t i = 0; items && i < count; i++)
        items[i].item = i;
    if (!items || !names_radix_sort(job, names, items, items + count)) return NULL;
    AUTO_FREE Name *old = (Name *)mem_copy(job, names->list.items, count * sizeof *old);
    Place *renamed = old ? mem_zeroed(job, count + 1, sizeof *renamed) : NULL;
    for (size_t i = 0; renamed && i < count; i++) {
        names->list.items[i] = old[items[i].item];
        renamed[items[i].item + 1] = (Place)i + 1;
    }
    for (size_t i = 0; renamed && i < names->slot_count; i++)
        names->slots[i] = renamed[names->slots[i]];
    return renamed;
}

Place names_find(const Names *names, const Value *name) {
    Place place = names->slots ? *names_slot(names, name) : NO_PLACE;
    return place != NO_PLACE && !names->list.items[place - 1].gone ? place : NO_PLACE;
}

Value names_get(const Names *names, Place place, Digits *digits) {
    const Name *name = &names->list.items[place - 1];
    if (name->kind != NAME_DIGITS) return names_value(names, place);
    sqlite3_snprintf(sizeof digits->text, digits->text, "%lld", (long long)name->integer);
    return value_of_text(digits->text, strlen(digits->text));
}

size_t names_size(const Names *names) {
    return mem_size(names->list.items) + mem_size(names->texts.items) + mem_size(names->slots);
}

void names_free(Names *names) {
    mem_free(names->list.items);
    mem_free(names->texts.items);
    mem_free(names->slots);
}
