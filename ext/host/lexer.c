#include "host/lexer.h"

bool lexer_take_character(Lexer *lexer, uint32_t *code) {
    static const uint32_t least_code[] = {0, 1, 0x80, 0x800, 0x10000};
    uint8_t first = (uint8_t)lexer_peek(lexer);
    int size = utf8_size((char)first);
    if ((size > 1 && (first < 0xc0 || first > 0xf4)) || lexer->end - lexer->at < size) return false;
    *code = size == 1 ? first : first & 0x7fU >> size;
    for (int i = 1; i < size; i++) {
        if ((lexer->at[i] & 0xc0) != 0x80) return false;
        *code = *code << 6 | ((uint8_t)lexer->at[i] & 0x3fU);
    }
    bool sound =
        *code >= least_code[size] && *code <= 0x10ffff && (*code < 0xd800 || *code > 0xdfff);
    if (sound) lexer->at += size;
    return sound;
}

/* strtod takes the decimal point from the host's locale, so it is given none: 1.5 is 15e-1. */
static double decimal_value(const char *digits, size_t before, size_t after, long long exponent) {
    char plain[MAX_NUMBER_LENGTH + 32];
    memcpy(plain, digits, before);
    if (after) memcpy(plain + before, digits + before + 1, after);
    sqlite3_snprintf(32, plain + before + after, "e%lld", exponent - (long long)after);
    return strtod(plain, NULL);
}

/* Moves past the number that is next, and gives it; or else gives `otherwise`. */
ALWAYS_INLINE Value number_scan(Lexer *lexer, Value otherwise) {
    static const double powers[] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
    Lexer in = *lexer;
    int sign = lexer_sign(&in);
    const char *digits = in.at;
    uint64_t mantissa = 0, exponent = 0;
    size_t before = lexer_digits(&in, &mantissa);
    size_t after = lexer_take(&in, '.') ? lexer_digits(&in, &mantissa) : 0;
    bool has_exponent = lexer_take(&in, 'e') || lexer_take(&in, 'E');
    long long exponent_sign = has_exponent ? lexer_sign(&in) : 1;
    if (has_exponent && lexer_digits(&in, &exponent) == 0) return otherwise;
    if (before + after == 0 || in.at - lexer->at > MAX_NUMBER_LENGTH) return otherwise;
    lexer->at = in.at;

    if (in.at == digits + before && mantissa <= (uint64_t)INT64_MAX + (sign < 0))
        return value_of_integer((int64_t)(sign < 0 ? -mantissa : mantissa));
    /* Where both operands are exact, the division rounds once. */
    if (exponent == 0 && after < COUNT_OF(powers) && mantissa >> 53 == 0)
        return value_of_real(sign * ((double)(int64_t)mantissa / powers[after]));
    long long power = exponent_sign * (exponent < INT32_MAX ? (long long)exponent : INT32_MAX);
    return value_of_real(sign * decimal_value(digits, before, after, power));
}

bool lexer_take_number(Lexer *lexer, Value *number) {
    *number = number_scan(lexer, (Value){.type = SQLITE_NULL});
    return number->numeric;
}

Value number_of_text(Value text) {
    Lexer lexer = lexer_of(text);
    Value number = number_scan(&lexer, text);
    return lexer_done(&lexer) ? number : text;
}

void text_read_number(Value *text) {
    Lexer lexer = lexer_of(*text);
    lexer_skip_space(&lexer);
    Value number = number_scan(&lexer, (Value){0});
    lexer_skip_space(&lexer);
    if (lexer_done(&lexer))
        *text = (Value){SQLITE_TEXT, number.numeric, number.is_integer, number.integer,
                        number.real, text->bytes,    text->size};
}
