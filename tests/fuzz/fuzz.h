/* One program holds every target; $FUZZ_TARGET picks one. */
#ifndef FUZZ_FUZZ_H
#define FUZZ_FUZZ_H

#include "../support/driver.h"

#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Input;

/* Takes a byte from the input, as a number below `count`. A spent input gives 0. */
static inline size_t input_below(Input *input, size_t count) {
    if (input->size == 0) return 0;
    input->size--;
    return *input->bytes++ % count;
}

#define INPUT_PICK(input, array) (array)[input_below(input, COUNT_OF(array))]

/* Runs a query, in sqlite3_mprintf's format, with the bytes of `data` as its ?1 if it has one. It
 * must succeed, be refused by an extension with a message, or run out of memory or time. A first
 * row that starts with "wrong" is a check that has failed. Returns whether it succeeded. */
bool fuzz_query(sqlite3 *db, const Input *data, const char *format, ...);

void fuzz_arguments(Input input);
void fuzz_index(Input input);
void fuzz_options(Input input);
void fuzz_routes(Input input);
void fuzz_lines(sqlite3 *db, Input input);
void fuzz_values(sqlite3 *db, Input input);
void fuzz_results(sqlite3 *db, Input input);
void fuzz_reader(sqlite3 *db, const char *format, Input input);

#endif
