#include "tilemap/lexer.h"

#include <stdarg.h>

/* The fast path: a character that is not a control character, and has one byte. */
static bool lexer_at_plain_ascii(const Lexer *lexer) {
    return (uint8_t)*lexer->at >= ' ' && (uint8_t)*lexer->at < 0x80;
}

bool text_is_utf8(Value text) {
    Lexer lexer = lexer_of(text);
    for (uint32_t code; !lexer_done(&lexer);) {
        if (lexer_at_plain_ascii(&lexer))
            lexer.at++;
        else if (!lexer_take_character(&lexer, &code))
            return false;
    }
    return true;
}

bool lexer_begin_file(Job *job, Lexer *lexer) {
    lexer_skip_byte_order_mark(lexer);
    lexer->start = lexer->at;
    while (lexer->end > lexer->start && (lexer->end[-1] == '\n' || lexer->end[-1] == '\r'))
        lexer->end--;

    for (uint32_t code; !lexer_done(lexer) && job_work(job, ((uintptr_t)lexer->at & 63) == 0);) {
        uint8_t byte = (uint8_t)*lexer->at;
        if (lexer_at_plain_ascii(lexer) || lexer_at_space(lexer))
            lexer->at++;
        else if (byte > 0 && byte < ' ')
            return job_fail(job,
                            "found the control character 0x%02X; remove it, or unpack the file "
                            "if it is compressed",
                            byte);
        else if (!lexer_take_character(lexer, &code))
            return job_fail(job, "byte 0x%02X is not UTF-8 text; save the file as UTF-8", byte);
    }
    lexer->at = lexer->start;
    return job_ok(job);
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

bool text_as_nonfinite(Value text, double *number) {
    /* As GDAL, GRASS, R and the C libraries write them. The infinities come first. */
    static const char *const words[] = {"inf", "infinity", "1.#inf",  "nan",   "null",
                                        "na",  "nan(ind)", "1.#qnan", "1.#ind"};
    enum { INFINITIES = 3 };
    Lexer lexer = lexer_of(text);
    double sign = lexer_sign(&lexer);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!text_is(lexer_rest(&lexer), words[i])) continue;
        *number = i < INFINITIES ? sign * INFINITY : NAN;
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
