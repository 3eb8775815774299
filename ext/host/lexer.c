#include "host/lexer.h"

bool lexer_take_number(Lexer *lexer, Value *number) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    Lexer in = *lexer;
    int sign = lexer_sign(&in);
    const char *digits = in.at;
    uint64_t mantissa = 0, exponent = 0;
    size_t before = lexer_digits(&in, &mantissa);
    size_t after = lexer_take(&in, '.') ? lexer_digits(&in, &mantissa) : 0;
    bool has_exponent = lexer_take(&in, 'e') || lexer_take(&in, 'E');
    int exponent_sign = has_exponent ? lexer_sign(&in) : 1;
    if (has_exponent && lexer_digits(&in, &exponent) == 0) return false;
    if (before + after == 0 || in.at - lexer->at > MAX_NUMBER_LENGTH) return false;
    lexer->at = in.at;

    if (in.at == digits + before && mantissa <= (uint64_t)INT64_MAX + (sign < 0)) {
        *number = value_of_integer((int64_t)(sign < 0 ? -mantissa : mantissa));
    } else if (exponent == 0 && after < COUNT_OF(powers) && mantissa >> 53 == 0) {
        /* Both operands are exact, so the division rounds once. */
        *number = value_of_real(sign * ((double)(int64_t)mantissa / powers[after]));
    } else {
        /* strtod takes the decimal point from the host's locale, so it is given none: 15e-1. */
        char plain[MAX_NUMBER_LENGTH + 32];
        memcpy(plain, digits, before);
        if (after) memcpy(plain + before, digits + before + 1, after);
        long long power = exponent_sign * (long long)(exponent < INT32_MAX ? exponent : INT32_MAX);
        sqlite3_snprintf(32, plain + before + after, "e%lld", power - (long long)after);
        *number = value_of_real(sign * strtod(plain, NULL));
    }
    return true;
}

Value number_of_text(Value text) {
    Lexer lexer = lexer_of(text);
    Value number;
    return lexer_take_number(&lexer, &number) && lexer_done(&lexer) ? number : text;
}

Value text_with_number(Value text) {
    Value number = number_of_text(value_trimmed(text));
    number.type = SQLITE_TEXT;
    number.bytes = text.bytes;
    number.size = text.size;
    return number;
}
