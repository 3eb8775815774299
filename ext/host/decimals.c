#include "host/decimals.h"

#include "host/sql.h"

#include <stdlib.h>

/* An exponent beyond this gives zero or infinity anyway. */
#define FARTHEST_EXPONENT 1000000000000LL

static const char *decimals_skip_digits(const char *at, const char *end) {
    while (at < end && *at >= '0' && *at <= '9')
        at++;
    return at;
}

/* Takes the exponent at *at, if there is one. */
static long long decimals_take_exponent(const char **at, const char *end) {
    if (end - *at < 2 || (**at != 'e' && **at != 'E')) return 0;
    bool negative = (*at)[1] == '-';
    const char *digit = *at + 1 + (negative || (*at)[1] == '+');
    const char *last = decimals_skip_digits(digit, end);
    if (last > digit) *at = last;
    long long exponent = 0;
    for (; digit < last && exponent < FARTHEST_EXPONENT; digit++)
        exponent = exponent * 10 + (*digit - '0');
    return negative ? -exponent : exponent;
}

/* Writes the number that starts with the digit at `at`, and returns its end. What is malformed
 * stays so. */
static const char *decimals_write_number(sqlite3_str *out, const char *at, const char *end) {
    const char *point = decimals_skip_digits(at, end);
    const char *last = point < end && *point == '.' ? decimals_skip_digits(point + 1, end) : point;
    if (last - point < 2 || (*at == '0' && point - at > 1)) {
        sqlite3_str_append(out, at, (int)(last - at));
        return last;
    }
    const char *fraction = point + 1;
    long long places = last - fraction;
    if (*at != '0') sqlite3_str_append(out, at, (int)(point - at));
    while (*at == '0' && *fraction == '0' && fraction + 1 < last)
        fraction++;
    sqlite3_str_append(out, fraction, (int)(last - fraction));
    sqlite3_str_appendf(out, "e%lld", decimals_take_exponent(&last, end) - places);
    return last;
}

char *decimals_protect(Job *job, Value *json) {
    if (json->size == 0 || sqlite3_libversion_number() >= 3042000 || strtod("0.5", NULL) != 0)
        return NULL;
    sqlite3_str *out = sqlite3_str_new(NULL);
    bool quoted = false;
    for (const char *at = json->bytes, *end = at + json->size; at < end;) {
        if (!quoted && *at >= '0' && *at <= '9') {
            at = decimals_write_number(out, at, end);
            continue;
        }
        int size = *at == '\\' && at + 1 < end ? 2 : 1;
        quoted ^= *at == '"';
        sqlite3_str_append(out, at, size);
        at += size;
    }
    size_t size = (size_t)sqlite3_str_length(out);
    char *copy = sql_finish(job, out);
    if (copy) *json = (Value){.type = SQLITE_TEXT, .bytes = copy, .size = size};
    return copy;
}
