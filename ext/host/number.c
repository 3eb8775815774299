/* Reading a decimal number from text that is not an SQL value. */
#include "host/value.h"

/* Moves past decimal digits, and appends them to *number, which stops at INT64_MAX. */
static size_t number_take_digits(const char **at, const char *end, int64_t *number) {
    const char *start = *at;
    for (; *at < end && **at >= '0' && **at <= '9'; ++*at) {
        if (__builtin_mul_overflow(*number, 10, number) ||
            __builtin_add_overflow(*number, **at - '0', number))
            *number = INT64_MAX;
    }
    return (size_t)(*at - start);
}

static bool number_take(const char **at, const char *end, char c) {
    bool found = *at < end && **at == c;
    *at += found;
    return found;
}

static int number_take_sign(const char **at, const char *end) {
    return number_take(at, end, '+') || !number_take(at, end, '-') ? 1 : -1;
}

Value number_of_text(Value text) {
    const char *at = text.bytes;
    const char *end = at + text.size;
    int sign = number_take_sign(&at, end);
    const char *digits = at;
    int64_t mantissa = 0;
    size_t before = number_take_digits(&at, end, &mantissa);
    if (at == end && before > 0 && mantissa < INT64_MAX) return value_of_integer(sign * mantissa);

    size_t after = number_take(&at, end, '.') ? number_take_digits(&at, end, &mantissa) : 0;
    int64_t exponent = 0;
    if (number_take(&at, end, 'e') || number_take(&at, end, 'E')) {
        int exponent_sign = number_take_sign(&at, end);
        if (number_take_digits(&at, end, &exponent) == 0) return text;
        exponent = exponent_sign * (exponent < INT32_MAX ? exponent : INT32_MAX);
    }
    if (at < end || before + after == 0 || text.size > MAX_NUMBER_LENGTH) return text;

    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    /* Where both operands are exact, the division rounds once. */
    if (exponent == 0 && after < COUNT_OF(powers) && mantissa >> 53 == 0)
        return value_of_real(sign * ((double)mantissa / powers[after]));

    /* strtod takes the decimal point from the host's locale, so it is given none: 15e-1. */
    char plain[MAX_NUMBER_LENGTH + 32];
    memcpy(plain, digits, before);
    if (after) memcpy(plain + before, digits + before + 1, after);
    sqlite3_snprintf(32, plain + before + after, "e%lld", (long long)exponent - (long long)after);
    return value_of_real(sign * strtod(plain, NULL));
}
