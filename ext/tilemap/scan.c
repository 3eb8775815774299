#include "tilemap/scan.h"

#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WHOLE_DIGITS = 18 };

uint32_t utf8_code(const char *character) {
    int size = utf8_size(*character);
    uint32_t code = (uint8_t)*character & (size == 1 ? 0x7fU : 0x7fU >> size);
    for (int i = 1; i < size; i++)
        code = code << 6 | ((uint8_t)character[i] & 0x3fU);
    return code;
}

static bool scan_at_utf8(const Scan *scan) {
    static const uint32_t least_code[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)*scan->at;
    if (first < 0x80) return first != 0;
    int size = utf8_size(*scan->at);
    if (first < 0xc0 || first > 0xf4 || scan->end - scan->at < size) return false;
    for (int i = 1; i < size; i++) {
        if ((scan->at[i] & 0xc0) != 0x80) return false;
    }
    uint32_t code = utf8_code(scan->at);
    return code >= least_code[size] && code <= 0x10ffff && (code < 0xd800 || code > 0xdfff);
}

bool text_is_utf8(Value text) {
    Scan scan = scan_of(text.bytes, text.size);
    while (!scan_done(&scan) && scan_at_utf8(&scan))
        scan.at += utf8_size(*scan.at);
    return scan_done(&scan);
}

bool scan_begin_file(Job *job, Scan *scan) {
    if (scan->end - scan->at >= 3 && memcmp(scan->at, "\xef\xbb\xbf", 3) == 0) scan->at += 3;
    scan->start = scan->at;
    while (scan->end > scan->start && (scan->end[-1] == '\n' || scan->end[-1] == '\r'))
        scan->end--;

    for (; !scan_done(scan); scan->at += utf8_size(*scan->at)) {
        uint8_t byte = (uint8_t)*scan->at;
        if (!scan_at_utf8(scan))
            return job_fail(job, "byte 0x%02X is not UTF-8 text; save the file as UTF-8", byte);
        if (byte < ' ' && !scan_at_space(scan)) {
            return job_fail(job,
                            "found the control character 0x%02X; remove it, or unpack the file "
                            "if it is compressed",
                            byte);
        }
        if (!job_work(job, ((uintptr_t)scan->at & 63) == 0)) return false;
    }
    scan->at = scan->start;
    return true;
}

Value scan_word(Scan *scan) {
    scan_skip_space(scan);
    const char *start = scan->at;
    while (!scan_done(scan) && !scan_at_space(scan))
        scan->at++;
    return text_of(start, (size_t)(scan->at - start));
}

bool text_is(Value text, const char *word) {
    return text.size == strlen(word) && sqlite3_strnicmp(text.bytes, word, (int)text.size) == 0;
}

static size_t scan_digits(Scan *scan) {
    const char *start = scan->at;
    while (!scan_done(scan) && *scan->at >= '0' && *scan->at <= '9')
        scan->at++;
    return (size_t)(scan->at - start);
}

static int scan_sign(Scan *scan) {
    return scan_take(scan, '+') || !scan_take(scan, '-') ? 1 : -1;
}

static int64_t digits_value(const char *digits, size_t count) {
    int64_t value = 0;
    for (size_t i = 0; i < count; i++)
        value = value * 10 + (digits[i] - '0');
    return value;
}

static Value number_of(int type, int64_t integer, double real) {
    Key key = {type == SQLITE_INTEGER ? (void *)&integer : &real, sizeof real, (uint8_t)type};
    Value number = value_of_key(key);
    number.bytes = NULL;
    return number;
}

Value text_as_number(Value text) {
    if (text.size > LONGEST_NUMBER) return text;
    Scan scan = scan_of(text.bytes, text.size);
    int sign = scan_sign(&scan);
    const char *digits = scan.at;
    size_t before = scan_digits(&scan);
    if (scan_done(&scan) && before > 0 && before <= MAX_WHOLE_DIGITS)
        return number_of(SQLITE_INTEGER, sign * digits_value(digits, before), 0);

    size_t after = scan_take(&scan, '.') ? scan_digits(&scan) : 0;
    int64_t exponent = 0;
    if (scan_take(&scan, 'e') || scan_take(&scan, 'E')) {
        int exponent_sign = scan_sign(&scan);
        size_t count = scan_digits(&scan);
        if (count == 0 || count > MAX_WHOLE_DIGITS) return text;
        exponent = exponent_sign * digits_value(scan.at - count, count);
    }
    if (!scan_done(&scan) || before + after == 0) return text;

    /* strtod takes the decimal point from the host's locale, so it is given none: 1.5 is 15e-1. */
    char plain[LONGEST_NUMBER + 32];
    memcpy(plain, digits, before);
    if (after) memcpy(plain + before, digits + before + 1, after);
    sqlite3_snprintf(32, plain + before + after, "e%lld", (long long)exponent - (long long)after);
    return number_of(SQLITE_FLOAT, 0, sign * strtod(plain, NULL));
}

/* What GDAL, GRASS, R and the C libraries write for what is no finite number. */
static const struct {
    const char *name;
    bool infinite;
} nonfinite_words[] = {{"nan", false},      {"null", false},    {"na", false},
                       {"nan(ind)", false}, {"1.#qnan", false}, {"1.#ind", false},
                       {"inf", true},       {"infinity", true}, {"1.#inf", true}};

bool text_as_nonfinite(Value text, double *number) {
    Scan scan = scan_of(text.bytes, text.size);
    double sign = scan_sign(&scan);
    for (size_t i = 0; i < COUNT_OF(nonfinite_words); i++) {
        if (!text_is(text_of(scan.at, (size_t)(scan.end - scan.at)), nonfinite_words[i].name))
            continue;
        *number = nonfinite_words[i].infinite ? sign * INFINITY : NAN;
        return true;
    }
    return false;
}

int64_t scan_line(const Scan *scan) {
    int64_t line = 1;
    for (Scan before = scan_of(scan->start, (size_t)(scan->at - scan->start));
         !scan_done(&before);) {
        if (scan_take_line_end(&before))
            line++;
        else
            before.at++;
    }
    return line;
}

bool blame(Job *job, const char *format, ...) {
    if (!job->message) return job_ok(job);
    va_list arguments;
    va_start(arguments, format);
    char *place = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    char *message = place ? sqlite3_mprintf("%s: %s", place, job->message) : NULL;
    sqlite3_free(place);
    sqlite3_free(job->message);
    job->message = message;
    if (!message) job->code = SQLITE_NOMEM;
    return false;
}
