/* A block is many cells in one SQL value: a .npy array, JSON, text or raw bytes. Decoded, it is a
 * list of boxes, each a strided view of the elements, so that most blocks are read in place.
 *
 * The errors of decoding have no subject: " is cut off". block_blame supplies it. */
#ifndef STORE_BLOCKS_BLOCK_H
#define STORE_BLOCKS_BLOCK_H

#include "host/npy.h"
#include "store/table/values.h"
#include "world/point.h"

/* The option "blocks". All zeros is `true`. */
typedef struct {
    int rank; /* of "size": 2 or 3, or 0 if there is none */
    Point size;
    bool raw; /* "type" was given */
    NpyType type;
    size_t skip;
    bool transposed;
} BlockFormat;

/* A box of cells. A block whose lines differ in length has several. */
typedef struct {
    Box box;
    size_t first; /* the offset of the element at box.low */
    Point stride;
} Piece;

enum { BLOCK_NULL_BYTE = UINT8_MAX };

/* All zeros has no cells. */
typedef struct {
    /* The elements: `data`, of `type`, or if that is NULL then `values`, with offsets as indexes.
     */
    const uint8_t *data;
    NpyType type;
    Values values;
    bool characters; /* each element is a character of a map drawn in text */
    bool booleans;
    bool has_null_byte; /* BLOCK_NULL_BYTE in `data` stands for null */
    void *owned;        /* what `data` points into, unless that is borrowed */

    int rank;                  /* 1 for a flat array or a single line */
    VEC(Piece) pieces;         /* in the order of their lines as stored */
    int line_axis, floor_axis; /* the axes that count those lines, and the floors that hold them */
    Point shape;               /* one more than the greatest x, y and z, before block_move */
} Block;

/* The block borrows the value's bytes, and has its first cell at 0. It is not checked against the
 * format's size. block_free is due even if this fails. */
bool block_decode(Job *job, const Value *value, const BlockFormat *format, Block *block);
void block_free(Block *block);

/* Puts `subject` before the job's error from decoding. Returns false. */
bool block_blame(Job *job, const char *subject);

/* Makes axis `order[a]` the block's axis a. */
void block_permute(Block *block, const int order[3]);
/* False, with no error, if a coordinate would overflow. */
bool block_move(Block *block, Point by);

/* NULL if the block lacks the cell. */
const Piece *block_piece_at(const Block *block, Point cell);

static inline size_t piece_offset(const Piece *piece, Point cell) {
    return piece->first + (size_t)((cell.x - piece->box.low.x) * piece->stride.x +
                                   (cell.y - piece->box.low.y) * piece->stride.y +
                                   (cell.z - piece->box.low.z) * piece->stride.z);
}

/* An element as a cost column would hold it, with NaN as NULL. Text borrows from the block. */
Value block_value(const Block *block, size_t offset);

#endif
