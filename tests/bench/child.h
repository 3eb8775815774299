/* Other programs, which answer with numbers. */
#ifndef BENCH_CHILD_H
#define BENCH_CHILD_H

#include "bench.h"

/* Runs a command that ends in NULL, and reads `count` numbers from its output. Returns the CPU
 * time of its whole life. */
double child_run(const char *const *command, double *numbers, size_t count);

#endif
