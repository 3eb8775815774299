/* Pricing a block's elements, and putting them in a grid. */
#ifndef STORE_BLOCKS_PUT_H
#define STORE_BLOCKS_PUT_H

#include "store/blocks/block.h"
#include "store/grid/loader.h"

/* Puts those cells of a placed block that lie in `clip` in loader->grid, passing over the tiles of
 * a lazy grid that have been read. `heights` is NULL, or a block in the same place. */
bool block_put(Loader *loader, const Block *block, const Block *heights, Box clip);

/* These two refuse what would silently be read as another map than was meant, unless the options
 * "costs" or "walls" say what is meant: text that is indented or has spaces between
 * its numbers, and a grid of 0 and one other number. */
bool block_check_text(Job *job, const ReadOptions *reading, const Block *block, const Value *from);
bool block_check_mask(Job *job, const ReadOptions *reading, const Grid *grid, const char *name);

#endif
