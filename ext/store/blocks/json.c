/* Nested JSON arrays of cells. SQLite's json_tree takes some 300 ns an element, which is a hundred
 * times as long as this takes for small integers. */
#include "host/json.h"
#include "store/blocks/block.h"

enum { MAX_JSON_RANK = 3 };

typedef struct {
    Job *job;
    const char *begin, *at, *end;
    Block *block;
    /* The elements, until one is neither null nor a small integer. They then move to the block's
     * `values`. */
    VEC(uint8_t) bytes;
    bool has_numbers;
    Point line; /* the first cell of the next */
} CellParser;

/* Skips white space, and gives the next character, or NUL at the end. */
static char parser_peek(CellParser *parser) {
    for (; parser->at < parser->end; parser->at++) {
        char c = *parser->at;
        if (c != ' ' && c != '\n' && c != '\r' && c != '\t') return c;
    }
    return '\0';
}

static bool parser_take(CellParser *parser, char c) {
    if (parser_peek(parser) != c) return false;
    parser->at++;
    return true;
}

static bool parser_take_word(CellParser *parser, const char *word) {
    size_t size = strlen(word);
    if ((size_t)(parser->end - parser->at) < size || memcmp(parser->at, word, size) != 0)
        return false;
    parser->at += size;
    return true;
}

static bool parser_refuse(CellParser *parser, const char *expected) {
    if (parser->at == parser->end)
        return job_fail(parser->job, " is JSON that is cut off; pass all of it");
    Value rest = value_of_text(parser->at, (size_t)(parser->end - parser->at));
    return job_fail(parser->job,
                    " is not a JSON array of cells: after %lld bytes it has %s in place of %s; "
                    "pass arrays that are nested alike, like [[1,2],[null,1]]",
                    (long long)(parser->at - parser->begin), value_shown(&rest).text, expected);
}

static bool parser_add_value(CellParser *parser, const Value *value) {
    Values *values = &parser->block->values;
    bool is_null = value->type == SQLITE_NULL;
    bool is_small = value->type == SQLITE_INTEGER && (uint64_t)value->integer < BLOCK_NULL_BYTE;
    if (values->list.count == 0 && (is_null || is_small))
        return VEC_PUSH(parser->job, &parser->bytes,
                        is_null ? BLOCK_NULL_BYTE : (uint8_t)value->integer);
    VEC_EACH (byte, &parser->bytes) {
        Value earlier =
            *byte == BLOCK_NULL_BYTE ? (Value){.type = SQLITE_NULL} : value_of_integer(*byte);
        if (!values_add(parser->job, values, &earlier)) return false;
    }
    parser->bytes.count = 0;
    return values_add(parser->job, values, value);
}

/* A string with escapes is left to SQLite. */
static bool parser_add_string(CellParser *parser) {
    const char *quote = parser->at++;
    bool escaped = false;
    for (; parser->at < parser->end && *parser->at != '"'; parser->at++) {
        escaped |= *parser->at == '\\';
        parser->at += *parser->at == '\\' && parser->at + 1 < parser->end;
    }
    if (!parser_take(parser, '"')) return parser_refuse(parser, "a string");
    parser->block->strings++;
    Value quoted = value_of_text(quote, (size_t)(parser->at - quote));
    Value text = value_of_text(quote + 1, quoted.size - 2);
    AUTO_FREE Json *json = escaped ? json_parse(parser->job, &quoted, "") : NULL;
    if (json || !escaped) return parser_add_value(parser, json ? &json->value : &text);
    if (parser->job->code == SQLITE_ERROR) job_clear_error(parser->job);
    parser->at = quote;
    return parser_refuse(parser, "a string");
}

static bool parser_add_cell(CellParser *parser) {
    char first = parser_peek(parser);
    if (first == '"') return parser_add_string(parser);
    const char *after = parser->at;
    while (after < parser->end &&
           ((*after >= '-' && *after <= '9') || *after == '+' || (*after | 0x20) == 'e'))
        after++;
    Value value = number_of_text(
        (Value){SQLITE_NULL, .bytes = parser->at, .size = (size_t)(after - parser->at)});
    if (value.numeric) {
        parser->at = after;
        parser->has_numbers = true;
    } else if (parser_take_word(parser, first == 't' ? "true" : "false")) {
        value = value_of_integer(first == 't');
        parser->block->booleans = true;
    } else if (parser_take_word(parser, first == '-' ? "-Infinity" : "Infinity")) {
        value = value_of_real(first == '-' ? -INFINITY : INFINITY);
    } else if (!parser_take_word(parser, first == 'N' ? "NaN" : "null")) {
        return parser_refuse(parser, "a number, a string or null");
    }
    return parser_add_value(parser, &value);
}

/* The fast path: a run of integers below 100, each followed by a comma. */
static void parser_add_small_integers(CellParser *parser) {
    if (parser->block->values.list.count > 0) return;
    const char *at = parser->at;
    size_t count = parser->bytes.count;
    for (uint8_t *bytes = parser->bytes.items;
         parser->end - at > 3 && count < parser->bytes.capacity;) {
        const char *next = at + (*at == ' ');
        unsigned number = (unsigned)(*next++ - '0');
        unsigned second = (unsigned)(*next - '0');
        if (number > 9 || next[second <= 9] != ',') break;
        bytes[count++] = (uint8_t)(second <= 9 ? number * 10 + second : number);
        at = next + 1 + (second <= 9);
    }
    parser->has_numbers |= count > parser->bytes.count;
    parser->bytes.count = count;
    parser->at = at;
}

static size_t parser_count(const CellParser *parser) {
    return parser->bytes.count + parser->block->values.list.count;
}

/* An array of `rank` dimensions. */
static bool parser_add_array(CellParser *parser, int rank) {
    if (!parser_take(parser, '[')) return parser_refuse(parser, "an array");
    size_t first = parser_count(parser);
    if (parser_peek(parser) != ']') {
        do {
            if (rank == 1) parser_add_small_integers(parser);
            if (!(rank == 1 ? parser_add_cell(parser) : parser_add_array(parser, rank - 1)) ||
                !job_work(parser->job, 1))
                return false;
        } while (parser_take(parser, ','));
    }
    if (!parser_take(parser, ']')) return parser_refuse(parser, "a comma or ]");
    Point line = parser->line;
    parser->line = rank == 1 ? (Point){0, line.y + 1, line.z} : (Point){0, 0, line.z + 1};
    return rank > 1 ||
           block_add_line(parser->job, parser->block, first, parser_count(parser) - first, line);
}

bool json_cells_begin(const Value *text) {
    CellParser parser = {.at = text->bytes, .end = text->bytes + text->size};
    if (!parser_take(&parser, '[')) return false;
    char next = parser_peek(&parser);
    return strchr("[]{\"-0123456789", next) || parser_take_word(&parser, "null") ||
           parser_take_word(&parser, "true") || parser_take_word(&parser, "false") ||
           parser_take_word(&parser, "NaN") || parser_take_word(&parser, "Infinity");
}

bool block_parse_json(Job *job, Block *block, const Value *text) {
    CellParser parser = {job, text->bytes, text->bytes, text->bytes + text->size, .block = block};
    while (block->rank < MAX_JSON_RANK && parser_take(&parser, '['))
        block->rank++;
    parser.at = parser.begin;
    bool parsed =
        VEC_RESERVE(job, &parser.bytes, text->size / 2) && parser_add_array(&parser, block->rank);
    block->has_null_byte = true;
    if (block->values.list.count > 0)
        mem_free(parser.bytes.items);
    else
        block->data = block->owned = parser.bytes.items;
    if (!parsed) return false;
    parser_peek(&parser);
    if (parser.at < parser.end) return parser_refuse(&parser, "its end");
    return !block->booleans || !parser.has_numbers ||
           job_fail(job, " mixes true and false with numbers; use one or the other");
}
