/* The names are put in order by a radix sort, eight bytes at a time, since to compare them in pairs
 * would take nearly as long as to read their table. */
#include "store/coords/node_names.h"

#include <stdlib.h>
#include <string.h>

enum { WORD_BYTES = 8, DEEPEST_WORD = 4 * WORD_BYTES, FEWEST_FOR_RADIX = 48 };

/* A name that is being sorted. */
typedef struct {
    uint64_t word; /* an integer, or eight bytes of text, such that it compares as they do */
    const uint8_t *text;
    uint32_t size, number;
} Ranked;

int bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size) {
    int order = memcmp(a, b, a_size < b_size ? a_size : b_size);
    return order ? order : (a_size > b_size) - (a_size < b_size);
}

bool name_of_value(Value *value) {
    if (value->type != SQLITE_TEXT) return value->is_integer;
    *value = value_trimmed(*value);
    value->numeric = value->is_integer = false;
    const char *at = value->bytes;
    const char *end = at + value->size;
    /* Spreadsheets and data frames write 7 as 7.0. */
    if (value->size > 2 && memcmp(end - 2, ".0", 2) == 0) end -= 2;
    int sign = at < end && *at == '-' ? -1 : 1;
    at += sign < 0;
    if (at == end || (*at == '0' && (sign < 0 || end - at > 1))) return true;
    for (value->integer = 0; at < end; at++) {
        if (*at < '0' || *at > '9' || __builtin_mul_overflow(value->integer, 10, &value->integer) ||
            __builtin_add_overflow(value->integer, sign * (*at - '0'), &value->integer))
            return true;
    }
    value->numeric = value->is_integer = true;
    return true;
}

uint32_t names_add(Job *job, Names *names, const Value *name) {
    uint32_t number = keys_add(job, &names->keys, value_key(name));
    if (number == KEY_NONE ||
        (number == names->as_text.count && !VEC_PUSH(job, &names->as_text, true)))
        return KEY_NONE;
    if (name->type != SQLITE_TEXT) names->as_text.items[number] = false;
    return number;
}

static void ranked_sort_words(Ranked *items, Ranked *spare, size_t count) {
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= items[i].word ^ items[0].word;
        sorted &= items[i - 1].word <= items[i].word;
    }
    Ranked *from = items;
    for (int shift = 0; shift < 64 && !sorted; shift += 8) {
        if (!(differing >> shift & UINT8_MAX)) continue;
        size_t starts[UINT8_MAX + 2] = {0};
        for (size_t i = 0; i < count; i++)
            starts[(from[i].word >> shift & UINT8_MAX) + 1]++;
        for (size_t digit = 1; digit <= UINT8_MAX; digit++)
            starts[digit] += starts[digit - 1];
        Ranked *to = from == items ? spare : items;
        for (size_t i = 0; i < count; i++)
            to[starts[from[i].word >> shift & UINT8_MAX]++] = from[i];
        from = to;
    }
    if (from != items) memcpy(items, from, count * sizeof *items);
}

static int ranked_order(const void *left, const void *right) {
    const Ranked *a = left;
    const Ranked *b = right;
    return bytes_compare(a->text, a->size, b->text, b->size);
}

/* Sorts texts that are alike in their first `depth` bytes. */
/* NOLINTNEXTLINE(misc-no-recursion): DEEPEST_WORD bounds it. */
static void ranked_sort_texts(Ranked *items, Ranked *spare, size_t count, size_t depth) {
    if (count < FEWEST_FOR_RADIX || depth == DEEPEST_WORD) {
        if (count > 1) qsort(items, count, sizeof *items, ranked_order);
        return;
    }
    for (Ranked *item = items; item < items + count; item++) {
        for (size_t at = depth; at < depth + WORD_BYTES; at++)
            item->word = item->word << 8 | (at < item->size ? item->text[at] : 0U);
    }
    ranked_sort_words(items, spare, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && items[end].word == items[first].word)
            end++;
        ranked_sort_texts(items + first, spare, end - first, depth + WORD_BYTES);
    }
}

bool names_rank(Job *job, Names *names) {
    size_t count = names->keys.records.count;
    names->places = mem_alloc(job, count, sizeof *names->places);
    names->numbers = mem_alloc(job, count + 1, sizeof *names->numbers);
    Ranked *items = job_ok(job) ? mem_alloc(job, 2 * count, sizeof *items) : NULL;
    if (!items) return false;
    size_t integers = 0;
    size_t texts = 0;
    for (uint32_t number = 0; number < count; number++) {
        Key key = keys_get(&names->keys, number);
        Ranked item = {0, key.bytes, (uint32_t)key.size, number};
        if (key.tag == SQLITE_INTEGER) memcpy(&item.word, key.bytes, sizeof item.word);
        item.word ^= (uint64_t)1 << 63;
        items[key.tag == SQLITE_INTEGER ? integers++ : count - ++texts] = item;
    }
    ranked_sort_words(items, items + count, integers);
    ranked_sort_texts(items + integers, items + count, texts, 0);
    for (Place place = 1; place <= count; place++) {
        names->numbers[place] = items[place - 1].number;
        names->places[items[place - 1].number] = place;
    }
    mem_free(items);
    return true;
}

Place names_find(const Names *names, const Value *name) {
    uint32_t number = keys_find(&names->keys, value_key(name));
    return number == KEY_NONE ? NO_PLACE : names->places[number];
}

Value names_get(const Names *names, Place place, Digits *digits) {
    uint32_t number = names->numbers[place];
    Value name = value_of_key(keys_get(&names->keys, number));
    if (!name.is_integer || !names->as_text.items[number]) return name;
    sqlite3_snprintf(sizeof digits->text, digits->text, "%lld", (long long)name.integer);
    return (Value){.type = SQLITE_TEXT, .bytes = digits->text, .size = strlen(digits->text)};
}

size_t names_size(const Names *names) {
    return keys_size(&names->keys) + mem_size(names->as_text.items) + mem_size(names->places) +
           mem_size(names->numbers);
}

void names_free(Names *names) {
    keys_free(&names->keys);
    mem_free(names->as_text.items);
    mem_free(names->places);
    mem_free(names->numbers);
}
