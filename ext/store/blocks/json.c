/* Nested JSON arrays of cells, parsed straight into a block. Numbers may be written more freely
 * than JSON allows, as in .5 or +1. */
#include "host/json.h"
#include "store/blocks/block.h"

enum { MAX_JSON_RANK = 3 };

typedef struct {
    Job *job;
    Lexer in;
    Block *block;
    /* The elements, until one is neither null nor a small integer. They then move to the block's
     * `values`. */
    VEC(uint8_t) bytes;
    VEC(char) string; /* room to unescape one */
    bool has_numbers;
    Point line; /* the first cell of the next line */
} CellParser;

static bool parser_refuse(CellParser *parser, const char *expected) {
    const Lexer *in = &parser->in;
    if (lexer_done(in)) return job_fail(parser->job, " is JSON that is cut off; pass all of it");
    Value rest = lexer_rest(in);
    return job_fail(parser->job,
                    " is not a JSON array of cells: after %lld bytes it has %s in place of %s; "
                    "pass arrays that are nested alike, like [[1,2],[null,1]]",
                    (long long)(in->at - in->start), value_shown(&rest).text, expected);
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

/* null, true or false; or NaN or Infinity, as Python writes them. */
static bool cell_take_word(Lexer *in, Value *value) {
    char first = lexer_peek(in);
    *value = (Value){.type = SQLITE_NULL};
    if (lexer_take_text(in, "true") || lexer_take_text(in, "false"))
        *value = value_of_integer(first == 't');
    else if (lexer_take_text(in, "Infinity") || lexer_take_text(in, "-Infinity"))
        *value = value_of_real(first == '-' ? -INFINITY : INFINITY);
    return value->numeric || lexer_take_text(in, "null") || lexer_take_text(in, "NaN");
}

static bool parser_add_cell(CellParser *parser) {
    Lexer *in = &parser->in;
    lexer_skip_space(in);
    const char *first = in->at;
    Value value;
    if (lexer_peek(in) == '"') {
        if (!json_take_string(in, false, &value)) {
            if (!lexer_done(in)) in->at = first;
            return parser_refuse(parser, "a string");
        }
        if (memchr(value.bytes, '\\', value.size)) {
            if (!VEC_RESERVE(parser->job, &parser->string, value.size + 1)) return false;
            value = json_unescape(value, parser->string.items);
        }
        parser->block->strings++;
    } else if (lexer_take_number(in, &value)) {
        parser->has_numbers = true;
    } else if (cell_take_word(in, &value)) {
        parser->block->booleans |= value.type == SQLITE_INTEGER;
    } else {
        return parser_refuse(parser, "a number, a string or null");
    }
    return parser_add_value(parser, &value);
}

/* The fast path: a run of integers below 100, each followed by a comma. */
static void parser_add_small_integers(CellParser *parser) {
    if (parser->block->values.list.count > 0) return;
    const char *at = parser->in.at;
    size_t count = parser->bytes.count;
    for (uint8_t *bytes = parser->bytes.items;
         parser->in.end - at > 3 && count < parser->bytes.capacity;) {
        const char *next = at + (*at == ' ');
        unsigned number = (unsigned)(*next++ - '0');
        unsigned second = (unsigned)(*next - '0');
        if (number > 9 || next[second <= 9] != ',') break;
        bytes[count++] = (uint8_t)(second <= 9 ? number * 10 + second : number);
        at = next + 1 + (second <= 9);
    }
    parser->has_numbers |= count > parser->bytes.count;
    parser->bytes.count = count;
    parser->in.at = at;
}

static size_t parser_count(const CellParser *parser) {
    return parser->bytes.count + parser->block->values.list.count;
}

/* An array of `rank` dimensions. */
static bool parser_add_array(CellParser *parser, int rank) {
    if (!lexer_take_mark(&parser->in, '[')) return parser_refuse(parser, "an array");
    size_t first = parser_count(parser);
    if (lexer_peek(&parser->in) != ']') {
        do {
            if (rank == 1) parser_add_small_integers(parser);
            if (!(rank == 1 ? parser_add_cell(parser) : parser_add_array(parser, rank - 1)) ||
                !job_work(parser->job, 1))
                return false;
        } while (lexer_take_mark(&parser->in, ','));
    }
    if (!lexer_take_mark(&parser->in, ']')) return parser_refuse(parser, "a comma or ]");
    Point line = parser->line;
    parser->line = rank == 1 ? (Point){0, line.y + 1, line.z} : (Point){0, 0, line.z + 1};
    return rank > 1 ||
           block_add_line(parser->job, parser->block, first, parser_count(parser) - first, line);
}

bool json_cells_begin(const Value *text) {
    Lexer in = lexer_of(*text);
    Value word;
    return lexer_take_mark(&in, '[') &&
           (strchr("[]{\"-0123456789", lexer_peek(&in)) || cell_take_word(&in, &word));
}

bool block_parse_json(Job *job, Block *block, const Value *text) {
    CellParser parser = {job, lexer_of(*text), .block = block};
    for (Lexer ahead = parser.in; block->rank < MAX_JSON_RANK && lexer_take_mark(&ahead, '[');)
        block->rank++;
    bool parsed =
        VEC_RESERVE(job, &parser.bytes, text->size / 2) && parser_add_array(&parser, block->rank);
    mem_free(parser.string.items);
    block->has_null_byte = true;
    if (block->values.list.count > 0)
        mem_free(parser.bytes.items);
    else
        block->data = block->owned = parser.bytes.items;
    if (!parsed) return false;
    if (!lexer_done(&parser.in)) return parser_refuse(&parser, "its end");
    return !block->booleans || !parser.has_numbers ||
           job_fail(job, " mixes true and false with numbers; use one or the other");
}
