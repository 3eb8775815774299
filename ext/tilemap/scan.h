/* Reading text: lines, words and numbers, and saying where an error lies. */
#ifndef TILEMAP_SCAN_H
#define TILEMAP_SCAN_H

#include "host/value.h"

/* The largest double has 309 digits when it is printed in full. */
enum { LONGEST_NUMBER = 400 };

/* A reader that fails leaves `at` on the fault, for its caller to name the line. */
typedef struct {
    const char *start, *at, *end;
    bool decoded; /* it came as text, so it is UTF-8 whatever encoding it declares */
} Scan;

static inline Scan scan_of(const char *bytes, size_t size) {
    return (Scan){bytes, bytes, bytes + size, false};
}

static inline Value text_of(const char *bytes, size_t size) {
    return (Value){.type = SQLITE_TEXT, .bytes = bytes, .size = size};
}

static inline bool scan_done(const Scan *scan) {
    return scan->at == scan->end;
}

static inline bool scan_at_line_end(const Scan *scan) {
    return scan_done(scan) || *scan->at == '\n' || *scan->at == '\r';
}

/* Moves past `c`, if it is next. */
static inline bool scan_take(Scan *scan, char c) {
    bool found = !scan_done(scan) && *scan->at == c;
    scan->at += found;
    return found;
}

/* Moves past a CRLF, an LF or a CR, if one is next. */
static inline bool scan_take_line_end(Scan *scan) {
    bool carriage_return = scan_take(scan, '\r');
    return scan_take(scan, '\n') || carriage_return;
}

static inline bool scan_at_space(const Scan *scan) {
    return !scan_done(scan) && (*scan->at == ' ' || *scan->at == '\t' || scan_at_line_end(scan));
}

static inline void scan_skip_space(Scan *scan) {
    while (scan_at_space(scan))
        scan->at++;
}

/* How many bytes a UTF-8 character has, by its first. */
static inline int utf8_size(char first) {
    uint8_t byte = (uint8_t)first;
    return byte < 0x80 ? 1 : byte < 0xe0 ? 2 : byte < 0xf0 ? 3 : 4;
}

/* The code point of a whole UTF-8 character. */
uint32_t utf8_code(const char *character);

bool text_is_utf8(Value text);

/* Drops a byte-order mark and the line ends that close the text, and fails unless what is left is
 * UTF-8 without control characters. */
bool scan_begin_file(Job *job, Scan *scan);

/* The next run of anything but white space. It is empty at the end. */
Value scan_word(Scan *scan);

/* Whether `text` is `word`, in any letter case. */
bool text_is(Value text, const char *word);

/* The decimal number that all of `text` spells, in any locale; or else `text`. */
Value text_as_number(Value text);

/* Whether `text` is a word for infinity or NaN. If so, sets *number. */
bool text_as_nonfinite(Value text, double *number);

/* The line of `at`, from 1. */
int64_t scan_line(const Scan *scan);

/* Puts a place before the message of the job's error, if it has one. Returns job_ok(). */
bool blame(Job *job, const char *format, ...);

#endif
