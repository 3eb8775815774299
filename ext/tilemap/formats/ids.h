/* The cells of a Tiled or LDtk layer: unsigned 32-bit ids, in one of several encodings. Each of
 * these functions fills the map's open block, and closes it. */
#ifndef TILEMAP_IDS_H
#define TILEMAP_IDS_H

#include "tilemap/lexer.h"
#include "tilemap/scene.h"

typedef enum { COMPRESSION_NONE, COMPRESSION_ZLIB, COMPRESSION_GZIP, COMPRESSION_ZSTD } Compression;

/* Decimal numbers with commas between them. */
bool ids_read_list(Job *job, Scene *scene, Lexer *lexer);
/* The same in brackets: the text of a JSON array. */
bool ids_read_array(Job *job, Scene *scene, const Value *array);
/* Four bytes an id, the lowest first, perhaps compressed, and then in base64. */
bool ids_read_base64(Job *job, Scene *scene, Lexer *lexer, Compression compression);

/* Puts the one id that `text` spells, and leaves the block open. */
bool ids_put(Job *job, Scene *scene, Value text);

#endif
