#include "store/coords/node_names.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 8, DEEPEST_WORD = 4 * WORD_BYTES, FEWEST_FOR_RADIX = 48 };

int bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size) {
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

/* R writes 100000 as 1e+05, and 12000000 as 1.2e+07. Gives how many zeros such an exponent adds to
 * the digits before it, or -1 if the text is not of that form. */
static int scientific_zeros(const char *text, size_t size) {
    enum { SUFFIX = sizeof "e+05" - 1, LEAST_EXPONENT = 5 };
    if (size <= SUFFIX) return -1;
    size_t length = size - SUFFIX;
    const char *suffix = text + length;
    if (memcmp(suffix, "e+", 2) != 0 || !is_digit(suffix[2]) || !is_digit(suffix[3]) ||
        (length > 1 && (length == 2 || text[1] != '.')))
        return -1;
    int exponent = 10 * (suffix[2] - '0') + suffix[3] - '0';
    size_t decimals = length > 1 ? length - 2 : 0;
    return exponent >= LEAST_EXPONENT && decimals <= (size_t)exponent ? exponent - (int)decimals
                                                                      : -1;
}

bool name_of_value(Value *value) {
    if (value->type != SQLITE_TEXT) return value->is_integer;
    *value = value_trimmed(*value);
    value->numeric = value->is_integer = false;
    const char *at = value->bytes;
    const char *end = at + value->size;
    int sign = at < end && *at == '-' ? -1 : 1;
    at += sign < 0;
    int zeros = scientific_zeros(at, (size_t)(end - at));
    const char *point = zeros >= 0 ? at + 1 : NULL;
    /* Spreadsheets and data frames write 7 as 7.0. */
    end -= zeros >= 0 ? 4 : end - at > 2 && memcmp(end - 2, ".0", 2) == 0 ? 2 : 0;
    if (at == end || (*at == '0' && (sign < 0 || end - at > 1 || zeros >= 0))) return true;
    for (value->integer = 0; at < end || zeros-- > 0; at += at < end) {
        if (at < end && at == point) continue;
        int digit = at < end ? *at - '0' : 0;
        if (digit < 0 || digit > 9 || __builtin_mul_overflow(value->integer, 10, &value->integer) ||
            __builtin_add_overflow(value->integer, sign * digit, &value->integer))
            return true;
    }
    value->numeric = value->is_integer = true;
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

static Value names_value(const Names *names, Place place) {
    const Name *name = &names->list.items[place - 1];
    if (name->kind != NAME_TEXT) return value_of_integer(name->integer);
    return (Value){
        .type = SQLITE_TEXT, .bytes = names->texts.items + name->integer, .size = name->size};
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

Place names_add(Job *job, Names *names, const Value *name) {
    if (2 * names->list.count + 2 > names->slot_count &&
        !names_rehash(job, names, 4 * names->list.count + 16))
        return NO_PLACE;
    NameKind kind = !name->is_integer           ? NAME_TEXT
                    : name->type == SQLITE_TEXT ? NAME_DIGITS
                                                : NAME_INTEGER;
    Place *slot = names_slot(names, name);
    if (*slot != NO_PLACE) {
        names_respell(names, &names->list.items[*slot - 1], kind, name);
        return *slot;
    }
    Name added = {.integer = name->integer, .kind = (uint8_t)kind};
    if (kind == NAME_TEXT) {
        if (!VEC_RESERVE(job, &names->texts, name->size + 1)) return NO_PLACE;
        added.integer = (int64_t)names->texts.count;
        added.size = (uint32_t)name->size;
        memcpy(names->texts.items + names->texts.count, name->bytes, name->size);
        names->texts.count += name->size;
    }
    if (VEC_PUSH(job, &names->list, added)) *slot = (Place)names->list.count;
    return *slot;
}

/* Names are radix sorted, eight bytes at a time, since to compare them in pairs would take nearly
 * as long as to read their table. */
typedef struct {
    uint64_t word; /* an integer, or eight bytes of text, such that it compares as they do */
    const uint8_t *text;
    uint32_t size;
    Place place;
} SortItem;

static void radix_sort_words(SortItem *items, SortItem *spare, size_t count) {
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].word ^ items[0].word;
        sorted &= items[i - 1].word <= items[i].word;
    }
    SortItem *from = items;
    for (int shift = 0; shift < 64 && !sorted; shift += 8) {
        if (!(differing >> shift & UINT8_MAX)) continue;
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].word >> shift & UINT8_MAX) + 1]++;
        for (size_t digit = 1; digit <= UINT8_MAX; digit++)
            starts[digit] += starts[digit - 1];
        SortItem *to = from == items ? spare : items;
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].word >> shift & UINT8_MAX]++] = from[i];
        from = to;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}

static int sort_item_order(const void *left, const void *right) {
    const SortItem *a = left;
    const SortItem *b = right;
    return bytes_compare(a->text, a->size, b->text, b->size);
}

/* Sorts texts that are alike in their first `depth` bytes. */
/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_WORD bounds it. */
static void radix_sort_texts(SortItem *items, SortItem *spare, size_t count, size_t depth) {
    if (count < FEWEST_FOR_RADIX || depth == DEEPEST_WORD) {
        if (count > 1) qsort(items, count, sizeof *items, sort_item_order);
        return;
    }
    for (SortItem *item = items; item < items + count; item++) {
        for (size_t at = depth; at < depth + WORD_BYTES; at++)
            item->word = item->word << 8 | (at < item->size ? item->text[at] : 0U);
    }
    radix_sort_words(items, spare, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && items[end].word == items[first].word)
            end++;
        radix_sort_texts(items + first, spare, end - first, depth + WORD_BYTES);
    }
}

Place *names_sorted(Job *job, const Names *names) {
    size_t count = names->list.count;
    SortItem *items = mem_alloc(job, 2 * count, sizeof *items);
    Place *places = items ? mem_alloc(job, count, sizeof *places) : NULL;
    size_t integers = 0;
    size_t texts = 0;
    for (Place place = 1; places && place <= count; place++) {
        Value name = names_value(names, place);
        items[name.is_integer ? integers++ : count - ++texts] =
            (SortItem){(uint64_t)name.integer ^ (uint64_t)1 << 63, (const uint8_t *)name.bytes,
                       (uint32_t)name.size, place};
    }
    if (places) {
        radix_sort_words(items, items + count, integers);
        radix_sort_texts(items + integers, items + count, texts, 0);
    }
    for (size_t i = 0; places && i < count; i++)
        places[i] = items[i].place;
    mem_free(items);
    return places;
}

bool names_renumber(Job *job, Names *names, const Place *renamed) {
    Name *list = mem_alloc(job, names->list.count, sizeof *list);
    if (!list) return false;
    for (size_t i = 0; i < names->list.count; i++)
        list[renamed[i + 1] - 1] = names->list.items[i];
    mem_free(names->list.items);
    names->list.items = list;
    names->list.capacity = names->list.count;
    for (size_t i = 0; i < names->slot_count; i++)
        names->slots[i] = renamed[names->slots[i]];
    return true;
}

Place names_find(const Names *names, const Value *name) {
    Place place = names->slots ? *names_slot(names, name) : NO_PLACE;
    return place != NO_PLACE && !names->list.items[place - 1].gone ? place : NO_PLACE;
}

Value names_get(const Names *names, Place place, Digits *digits) {
    const Name *name = &names->list.items[place - 1];
    if (name->kind != NAME_DIGITS) return names_value(names, place);
    sqlite3_snprintf(sizeof digits->text, digits->text, "%lld", (long long)name->integer);
    return (Value){.type = SQLITE_TEXT, .bytes = digits->text, .size = strlen(digits->text)};
}

size_t names_size(const Names *names) {
    return mem_size(names->list.items) + mem_size(names->texts.items) + mem_size(names->slots);
}

void names_free(Names *names) {
    mem_free(names->list.items);
    mem_free(names->texts.items);
    mem_free(names->slots);
}
