/* What every file of the benchmark needs. Include it first: it asks for POSIX. */
#ifndef BENCH_BENCH_H
#define BENCH_BENCH_H

#define _POSIX_C_SOURCE 200809L

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define PRINTS(string, first) __attribute__((format(printf, string, first)))

/* Ends the section, and makes the run fail. */
_Noreturn void fail(const char *format, ...) PRINTS(1, 2);

/* Fails unless two totals agree as closely as the extension promises. INFINITY is no path. */
void expect_same(const char *what, double ours, double theirs);

/* Zeroed, for free(). */
void *allocate(size_t count, size_t size);

/* A string that needs no owner: `format("%d", n).text`. */
typedef struct {
    char text[1024];
} Text;
Text format(const char *format, ...) PRINTS(1, 2);

/* The next of a sequence that is the same on every machine, from 0 up to but not including 1. */
double random_next(uint64_t *state);

#endif
