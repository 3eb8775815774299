#include "bench.h"

#include <stdarg.h>

void fail(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("bench: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void expect_same(const char *what, double ours, double theirs) {
    if (ours == theirs || fabs(ours - theirs) <= 1e-9 * fmin(ours, theirs)) return;
    fail("%s: we give %.12g, and the other side gives %.12g", what, ours, theirs);
}

void *allocate(size_t count, size_t size) {
    void *memory = calloc(count, size);
    if (!memory) fail("out of memory");
    return memory;
}

Text format(const char *format, ...) {
    Text text;
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    if (size < 0 || (size_t)size >= sizeof text.text) fail("too long: %.60s...", text.text);
    return text;
}

/* SplitMix64. Neighbouring seeds give unrelated numbers, so a cell's position can be its seed. */
double random_next(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}
