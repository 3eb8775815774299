#include "tilemap/lexer.h"

#include <stdarg.h>

uint32_t utf8_code(const char *character) {
    int size = utf8_size(*character);
    uint32_t code = (uint8_t)*character & (size == 1 ? 0x7fU : 0x7fU >> size);
    for (int i = 1; i < size; i++)
        code = code << 6 | ((uint8_t)character[i] & 0x3fU);
    return code;
}

static bool lexer_at_utf8(const Lexer *lexer) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)*lexer->at;
    if (first < 0x80) return first != 0;
    int size = utf8_size(*lexer->at);
    if (first < 0xc0 || first > 0xf4 || lexer->end - lexer->at < size) return false;
    for (int i = 1; i < size; i++) {
        if ((lexer->at[i] & 0xc0) != 0x80) return false;
    }
    uint32_t code = utf8_code(lexer->at);
    return code >= least_code[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

bool text_is_utf8(Value text) {
    Lexer lexer = lexer_of(text);
    while (!lexer_done(&lexer) && lexer_at_utf8(&lexer))
        lexer.at += utf8_size(*lexer.at);
    return lexer_done(&lexer);
}

bool lexer_begin_file(Job *job, Lexer *lexer) {
    lexer_skip_byte_order_mark(lexer);
    lexer->start = lexer->at;
    while (lexer->end > lexer->start && (lexer->end[-1] == '\n' || lexer->end[-1] == '\r'))
        lexer->end--;

    for (; !lexer_done(lexer); lexer->at += utf8_size(*lexer->at)) {
        uint8_t byte = (uint8_t)*lexer->at;
        if (!lexer_at_utf8(lexer))
            return job_fail(job, "byte 0x%02X is not UTF-8 text; save the file as UTF-8", byte);
        if (byte < ' ' && !lexer_at_space(lexer)) {
            return job_fail(job,
                            "found the control character 0x%02X; remove it, or unpack the file "
                            "if it is compressed",
                            byte);
        }
        if (!job_work(job, ((uintptr_t)lexer->at & 63) == 0)) return false;
    }
    lexer->at = lexer->start;
    return true;
}

Value lexer_word(Lexer *lexer) {
    lexer_skip_space(lexer);
    const char *start = lexer->at;
    while (!lexer_done(lexer) && !lexer_at_space(lexer))
        lexer->at++;
    return lexer_since(lexer, start);
}

bool text_is(Value text, const char *word) {
    return text.size == strlen(word) && sqlite3_strnicmp(text.bytes, word, (int)text.size) == 0;
}

/* What GDAL, GRASS, R and the C libraries write for what is no finite number. */
static const struct {
    const char *name;
    bool infinite;
} nonfinite_words[] = {{"nan", false},      {"null", false},    {"na", false},
                       {"nan(ind)", false}, {"1.#qnan", false}, {"1.#ind", false},
                       {"inf", true},       {"infinity", true}, {"1.#inf", true}};

bool text_as_nonfinite(Value text, double *number) {
    Lexer lexer = lexer_of(text);
    double sign = lexer_sign(&lexer);
    for (size_t i = 0; i < COUNT_OF(nonfinite_words); i++) {
        if (!text_is(value_of_text(lexer.at, lexer_left(&lexer)), nonfinite_words[i].name))
            continue;
        *number = nonfinite_words[i].infinite ? sign * INFINITY : NAN;
        return true;
    }
    return false;
}

int64_t lexer_line(const Lexer *lexer) {
    int64_t line = 1;
    for (const char *at = lexer->start; at < lexer->at; at++)
        line += *at == '\r' || (*at == '\n' && (at == lexer->start || at[-1] != '\r'));
    return line;
}

bool blame(Job *job, const char *format, ...) {
    if (!job->message) return job_ok(job);
    va_list arguments;
    va_start(arguments, format);
    char *place = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    if (place) job->message = sqlite3_mprintf("%z: %z", place, job->message);
    if (!place || !job->message) {
        job_clear_error(job);
        job_out_of_memory(job);
    }
    return false;
}

bool blame_line(Job *job, const Lexer *lexer) {
    return job_ok(job) || blame(job, "line %lld", (long long)lexer_line(lexer));
}
