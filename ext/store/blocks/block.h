/* A block is many cells in one SQL value: a .npy array, JSON, text or raw bytes. Decoded, it is a
 * list of boxes, each a strided view of the elements, so that most blocks are read in place.
 *
 * The errors of decoding have no subject: " is cut off". The caller supplies one. */
#ifndef STORE_BLOCKS_BLOCK_H
#define STORE_BLOCKS_BLOCK_H

#include "host/npy.h"
#include "store/table/values.h"
#include "world/tile.h"

/* The option "blocks". All zeros is `true`. */
typedef struct {
    int rank; /* of "size": 2 or 3, or 0 if there is none */
    Point size;
    bool raw; /* "type" was given */
    NpyType type;
    size_t skip;
    bool transposed;
} BlockFormat;

static inline double format_cells(const BlockFormat *format) {
    return (double)format->size.x * (double)format->size.y * (double)format->size.z;
}

/* A box of cells. A block whose lines differ in length has several. */
typedef struct {
    Box box;
    size_t first; /* the offset of the element at box.low */
    Point stride;
} Piece;

enum { BLOCK_NULL_BYTE = UINT8_MAX };

/* All zeros has no cells. */
typedef struct {
    /* The elements are in `data`, of `type`; or if that is NULL, in `values`. */
    const uint8_t *data;
    NpyType type;
    Values values;
    bool characters; /* each element is a character of a map drawn in text */
    bool booleans;
    bool has_null_byte; /* BLOCK_NULL_BYTE in `data` stands for null */
    size_t strings;     /* how many elements were strings in JSON */
    void *owned;        /* what `data` points into, unless that is borrowed */

    int rank;                  /* 1 for a flat array or a single line */
    VEC(Piece) pieces;         /* in the order of their lines as stored */
    int line_axis, floor_axis; /* the axes that count those lines, and the floors that hold them */
    Point shape;               /* one more than the greatest x, y and z, before block_move */
} Block;

/* The block borrows the value's bytes, and has its first cell at 0. block_free is due even if this
 * fails. */
bool block_decode(Job *job, const Value *value, const BlockFormat *format, Block *block);
void block_free(Block *block);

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

/* Whether text begins as a JSON array does. */
bool json_cells_begin(const Value *text);

/* For block_decode. The second adds a line of `count` elements along x, from the offset `first`. */
bool block_parse_json(Job *job, Block *block, const Value *text);
bool block_add_line(Job *job, Block *block, size_t first, size_t count, Point at);

#endif
