/* The formats, a reader for each, and what those readers share. */
#ifndef TILEMAP_FORMATS_H
#define TILEMAP_FORMATS_H

#include "tilemap/raster.h"

/* A file of lines or JSON goes through lexer_begin_file before it is read. XML declares its own
 * encoding. */
typedef enum { SYNTAX_LINES, SYNTAX_JSON, SYNTAX_XML, SYNTAX_BYTES } Syntax;

/* Fills a scene, as its request asks, from a file's contents, which last as long as the scene. */
typedef bool FormatReader(Job *job, Scene *scene, Lexer *lexer);

FormatReader text_read, csv_read, movingai_read, asc_read, png_file_read, pgm_read, tif_read;
FormatReader tiled_map_read, tiled_tileset_read, ldtk_read;

/* Makes the file the function's result. */
typedef bool FormatWriter(Job *job, const Raster *raster, sqlite3_context *result);

FormatWriter asc_write, tif_write;

/* Laid out as a PNG's pixel. All zeros is transparent. */
typedef struct {
    uint8_t red, green, blue, alpha;
} Colour;

typedef struct {
    const Colour *cells; /* row after row */
    uint32_t width, height;
    uint32_t scale; /* pixels along the side of a cell */
} Image;

void png_file_write(Job *job, const Image *image, sqlite3_context *result);

/* What a format has that options bear on. These follow the bits of Task in an Option's `uses`. */
enum { ANY_FORMAT = 1 << 8, IS_CSV = 1 << 9, IS_LEVEL = 1 << 10, IS_LDTK = 1 << 11 };
enum { HAS_BANDS = 1 << 12, HAS_SCALING = 1 << 13 };

typedef struct {
    const char *name;
    const char *extensions[3]; /* besides the name */
    Syntax syntax;
    FormatReader *read;
    unsigned tasks;      /* each Task that it serves */
    unsigned traits;     /* such as HAS_BANDS */
    const char *sign;    /* where formats share an extension, text that this one's files hold */
    FormatWriter *write; /* NULL for a PNG, which is written as a heat map */
} Format;

/* The format that `name` is, or that its extension stands for. `data` may be NULL. */
const Format *format_find(Job *job, const Value *name, const Value *data, Task task);

/* The error for data that does not begin as `what` does. */
bool format_mismatch(Job *job, const char *what);

/* Fails if the option "band" is beyond those of the file. */
bool format_check_band(Job *job, const Scene *scene, int bands);

/* Adds a block whose cells are decimal numbers with commas between them. */
bool format_read_ids(Job *job, Scene *scene, Area area, Lexer *list);

/* What the numbers of a text file have shown of the comma, or of the point. */
typedef struct {
    bool decimal;             /* some number shows that it is the decimal mark */
    ValueText ambiguous;      /* the first number in which it may mark thousands */
    const char *ambiguous_at; /* where that is in the file, or NULL */
} MarkUse;

/* All zeros before the first number. */
typedef struct {
    MarkUse comma, point;
    char respelt[MAX_NUMBER_LENGTH];
} Commas;

/* As number_of_text, but with either mark. A comma makes *word a copy with a point in its place,
 * which lasts until the next call. `lexer` is on the word's line. */
Value commas_number(Commas *commas, const Lexer *lexer, Value *word);

/* At the end of the file: fails if a number is still in doubt, and moves `lexer` to it. */
bool commas_check(Job *job, const Commas *commas, Lexer *lexer);

/* Fills scene->files from the request. */
bool files_index(Job *job, Scene *scene);

/* Where `reference` leads from the file `from`, as a normalized path from the map's folder. `from`
 * is 0 for the map itself. */
StringId files_path(Job *job, Scene *scene, StringId from, StringId reference);

/* Sets `lexer` to the file's contents, which are ready to parse and last until a string is added to
 * the scene. False if the file was not given, and on failure. */
bool files_open(Job *job, Scene *scene, StringId path, Lexer *lexer);

#endif
