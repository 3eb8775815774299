/* The formats, and a reader for each. */
#ifndef TILEMAP_FORMATS_H
#define TILEMAP_FORMATS_H

#include "tilemap/lexer.h"
#include "tilemap/raster.h"
#include "tilemap/request.h"

/* A file of lines or JSON goes through lexer_begin_file before it is read. XML declares its own
 * encoding. */
typedef enum { SYNTAX_LINES, SYNTAX_JSON, SYNTAX_XML, SYNTAX_BYTES } Syntax;

/* Fills an empty map from a file's contents, which last as long as the map. The caller frees the
 * map, on failure too. */
typedef bool FormatReader(Job *job, Scene *scene, Lexer *lexer, const Request *request);

FormatReader text_read, csv_read, movingai_read, asc_read, ldtk_read;
FormatReader tmx_read, tmj_read, tsx_read, tsj_read;
FormatReader png_file_read, pgm_read, tif_read;

/* Makes the file the function's result. */
typedef bool FormatWriter(Job *job, const Raster *raster, sqlite3_context *result);

FormatWriter asc_write, tif_write;

/* The uses of a format that follow those of LoadPart: to be written from rows, or from an array. */
enum { FORMAT_FROM_ROWS = LOAD_PARTS, FORMAT_FROM_ARRAY };

typedef struct {
    const char *name;
    const char *extensions[3]; /* besides the name */
    const char *sign; /* where formats share an extension, text that this one's files hold */
    Syntax syntax;
    FormatReader *read;
    unsigned uses;
    uint64_t options;    /* that it takes, besides those that all do */
    FormatWriter *write; /* NULL for a PNG, which is painted */
} Format;

/* The format that `name` is, or that its extension stands for. `data` may be NULL. */
const Format *format_find(Job *job, const Value *name, const Value *data, unsigned use);

/* The error for data that does not begin as `what` does. */
bool format_mismatch(Job *job, const char *what);

/* Fails if the option "band" is beyond those of the file. */
bool format_check_band(Job *job, const Request *request, int bands);

/* Adds a cell for each character up to the end of the line, and stays there. */
bool text_read_row(Job *job, Scene *scene, Lexer *lexer, int64_t *width);

#endif
