#include "store/blocks/json.h"

#include "host/json.h"
#include "host/number.h"

#include <math.h>

enum { MAX_JSON_RANK = 3 };

typedef struct {
    Job *job;
    const char *begin, *at, *end;
    JsonCells *cells;
    int64_t y, z; /* of the next line */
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
    Value rest = {SQLITE_TEXT, .bytes = parser->at, .size = (size_t)(parser->end - parser->at)};
    return job_fail(parser->job,
                    " is not a JSON array of cells: after %lld bytes it has %s in place of %s; "
                    "pass arrays that are nested alike, like [[1,2],[null,1]]",
                    (long long)(parser->at - parser->begin), value_shown(&rest).text, expected);
}

static bool cells_add(Job *job, JsonCells *cells, const Value *value) {
    bool is_null = value->type == SQLITE_NULL;
    if (cells->values.list.count == 0 &&
        (is_null || (value->type == SQLITE_INTEGER && (uint64_t)value->integer < UINT8_MAX)))
        return VEC_PUSH(job, &cells->bytes, is_null ? UINT8_MAX : (uint8_t)value->integer);
    VEC_EACH (byte, &cells->bytes) {
        Value earlier = *byte == UINT8_MAX ? (Value){.type = SQLITE_NULL} : value_of_integer(*byte);
        if (!values_add(job, &cells->values, &earlier)) return false;
    }
    cells->bytes.count = 0;
    return values_add(job, &cells->values, value);
}

/* A string with escapes is left to SQLite. */
static bool parser_add_string(CellParser *parser) {
    Job *job = parser->job;
    const char *quote = parser->at;
    const char *at = quote + 1;
    bool escaped = false;
    for (; at < parser->end && *at != '"'; at++) {
        escaped |= *at == '\\';
        at += *at == '\\' && at + 1 < parser->end;
    }
    Value text = {SQLITE_TEXT, .bytes = quote + 1, .size = (size_t)(at - quote - 1)};
    Json *json = NULL;
    if (at == parser->end) parser->at = at;
    if (at < parser->end && escaped) {
        json = json_parse(job, &(Value){SQLITE_TEXT, .bytes = quote, .size = text.size + 2}, "");
        if (job->code == SQLITE_ERROR) job_clear_error(job);
    }
    if (at == parser->end || (escaped && !json)) return parser_refuse(parser, "a string");
    parser->at = at + 1;
    parser->cells->texts++;
    cells_add(job, parser->cells, json ? &json->value : &text);
    json_free(json);
    return job_ok(job);
}

static bool parser_add_cell(CellParser *parser) {
    JsonCells *cells = parser->cells;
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
        cells->has_numbers = true;
    } else if (parser_take_word(parser, first == 't' ? "true" : "false")) {
        value = value_of_integer(first == 't');
        cells->has_booleans = true;
    } else if (parser_take_word(parser, first == '-' ? "-Infinity" : "Infinity")) {
        value = (Value){SQLITE_FLOAT, true, .real = first == '-' ? -INFINITY : INFINITY};
    } else if (!parser_take_word(parser, first == 'N' ? "NaN" : "null")) {
        return parser_refuse(parser, "a number, a string or null");
    }
    return cells_add(parser->job, cells, &value);
}

/* The fast path: a run of integers below 100, each followed by a comma. */
static void parser_add_small_integers(CellParser *parser) {
    JsonCells *cells = parser->cells;
    if (cells->values.list.count > 0) return;
    const char *at = parser->at;
    size_t count = cells->bytes.count;
    for (uint8_t *bytes = cells->bytes.items;
         parser->end - at > 3 && count < cells->bytes.capacity;) {
        const char *next = at + (*at == ' ');
        unsigned number = (unsigned)(*next++ - '0');
        unsigned second = (unsigned)(*next - '0');
        if (number > 9 || next[second <= 9] != ',') break;
        bytes[count++] = (uint8_t)(second <= 9 ? number * 10 + second : number);
        at = next + 1 + (second <= 9);
    }
    cells->has_numbers |= count > cells->bytes.count;
    cells->bytes.count = count;
    parser->at = at;
}

static size_t cells_count(const JsonCells *cells) {
    return cells->bytes.count + cells->values.list.count;
}

/* An array of `rank` dimensions. */
static bool parser_add_array(CellParser *parser, int rank) {
    JsonCells *cells = parser->cells;
    if (!parser_take(parser, '[')) return parser_refuse(parser, "an array");
    size_t first = cells_count(cells);
    if (parser_peek(parser) != ']') {
        do {
            if (rank == 1) parser_add_small_integers(parser);
            if (!(rank == 1 ? parser_add_cell(parser) : parser_add_array(parser, rank - 1)) ||
                !job_work(parser->job, 1))
                return false;
        } while (parser_take(parser, ','));
    }
    if (!parser_take(parser, ']')) return parser_refuse(parser, "a comma or ]");
    if (rank == 1) {
        JsonLine line = {first, cells_count(cells) - first, parser->y++, parser->z};
        return VEC_PUSH(parser->job, &cells->lines, line);
    }
    parser->y = 0;
    parser->z++;
    return true;
}

bool json_cells_begin(const Value *text) {
    CellParser parser = {.at = text->bytes, .end = text->bytes + text->size};
    if (!parser_take(&parser, '[')) return false;
    char next = parser_peek(&parser);
    return strchr("[]{\"-0123456789", next) || parser_take_word(&parser, "null") ||
           parser_take_word(&parser, "true") || parser_take_word(&parser, "false") ||
           parser_take_word(&parser, "NaN") || parser_take_word(&parser, "Infinity");
}

bool json_cells_parse(Job *job, const Value *text, JsonCells *cells) {
    CellParser parser = {job, text->bytes, text->bytes, text->bytes + text->size, cells, 0, 0};
    while (cells->rank < MAX_JSON_RANK && parser_take(&parser, '['))
        cells->rank++;
    parser.at = parser.begin;
    if (!VEC_RESERVE(job, &cells->bytes, text->size / 2) || !parser_add_array(&parser, cells->rank))
        return false;
    parser_peek(&parser);
    if (parser.at < parser.end) return parser_refuse(&parser, "its end");
    return !cells->has_booleans || !cells->has_numbers ||
           job_fail(job, " mixes true and false with numbers; use one or the other");
}

void json_cells_free(JsonCells *cells) {
    mem_free(cells->lines.items);
    mem_free(cells->bytes.items);
    values_free(&cells->values);
}
