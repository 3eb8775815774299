/* Arrays in NumPy's .npy format, versions 1 to 3, as numpy.lib.format documents it. */
#ifndef HOST_NPY_H
#define HOST_NPY_H

#include "base/job.h"

enum { NPY_MAX_RANK = 3, NPY_HEADER_SIZE = 128 /* of the arrays that we write */ };

typedef struct {
    char kind;    /* NumPy's letter: 'b' for boolean, 'i', 'u' or 'f' */
    uint8_t size; /* in bytes */
    bool big_endian;
} NpyType;

typedef struct {
    NpyType type;
    int rank;                   /* from 0 to NPY_MAX_RANK */
    size_t shape[NPY_MAX_RANK]; /* in NumPy's order, as (height, width) */
    /* Bytes from one element to the next along each axis. They tell C order from Fortran order. */
    size_t strides[NPY_MAX_RANK];
    size_t count;        /* of elements */
    const uint8_t *data; /* borrowed, and not aligned */
} NpyArray;

/* Reads a name such as "u1", ">i2" or "|b1". The byte order is little-endian unless it says not. */
bool npy_type_named(const char *name, size_t size, NpyType *type);

static inline bool npy_is_native(NpyType type) {
    return type.big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
}

/* Whether a blob begins as a .npy file does. */
bool npy_has_magic(const void *bytes, size_t size);

/* Checks that a blob which has the magic is exactly one array. An error begins with `what`, which
 * names the blob. */
bool npy_parse(Job *job, const void *bytes, size_t size, const char *what, NpyArray *array);

/* Converts `count` elements that lie `stride` bytes apart. A boolean is 0 or 1. */
void npy_load(NpyType type, const void *from, size_t stride, size_t count, double *to);

/* Converts to adjacent elements. Stops at a value that the type cannot hold, and returns how many
 * it stored. f4 rounds, but holds no finite value beyond its range. */
size_t npy_store(NpyType type, const double *from, size_t count, void *to);

/* A blob in C order with NumPy's own header, for npy_result or mem_free. Its elements begin at
 * NPY_HEADER_SIZE, are aligned, and are not set. `remedy` ends the error if it is too large. */
uint8_t *npy_new(Job *job, NpyType type, int rank, const size_t *shape, const char *remedy);

/* Hands a blob from npy_new to SQLite, with no copy. If the job has failed, only frees it. */
void npy_result(Job *job, sqlite3_context *result, uint8_t *blob);

#endif
