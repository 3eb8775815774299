/* Reading text files: lines, words and UTF-8, and saying where an error lies. */
#ifndef TILEMAP_LEXER_H
#define TILEMAP_LEXER_H

#include "host/lexer.h"
#include "tilemap/tiling.h"

static inline bool lexer_at_line_end(const Lexer *lexer) {
    return lexer_done(lexer) || *lexer->at == '\n' || *lexer->at == '\r';
}

/* Moves past a CRLF, an LF or a CR, if one is next. */
static inline bool lexer_take_line_end(Lexer *lexer) {
    bool carriage_return = lexer_take(lexer, '\r');
    return lexer_take(lexer, '\n') || carriage_return;
}

bool text_is_utf8(Value text);

/* Drops a byte-order mark and the line ends that close the text, and fails unless what is left is
 * UTF-8 without control characters. */
bool lexer_begin_file(Job *job, Lexer *lexer);

/* The next run of anything but white space. It is empty at the end. */
Value lexer_word(Lexer *lexer);

/* Whether `text` is `word`, in any letter case. */
bool text_is(Value text, const char *word);

/* Whether `text` is a word for infinity or NaN. If so, sets *number. */
bool text_as_nonfinite(Value text, double *number);

/* The line of `at`, from 1. */
int64_t lexer_line(const Lexer *lexer);

/* Puts a place before the message of the job's error, if it has one. Returns job_ok(). */
bool blame(Job *job, const char *format, ...);
bool blame_line(Job *job, const Lexer *lexer);

#endif
