/* A JSON file. It is checked and rewritten without white space, once. That text is then cut
 * into members one level at a time, and what lies below a level stays text until it is asked for.
 * json_each would parse and copy a layer's cells again at each level above them. */
#ifndef TILEMAP_DOCUMENT_H
#define TILEMAP_DOCUMENT_H

#include "tilemap/formats/parse/fields.h"
#include "tilemap/lexer.h"
#include "tilemap/tiling.h"

typedef struct {
    Job *job;
    sqlite3_stmt *unescape; /* NULL until a string needs it */
    void *reader;           /* the format's own state */
} Document;

/* The fields last until it returns. */
typedef bool DocumentVisitor(Document *document, const Fields *object);

/* Checks that the file is a JSON object, and visits that. */
bool document_read(Job *job, const Lexer *lexer, void *reader, DocumentVisitor *visit);

/* Adds the members of an object, or the elements of an array under the name "". The caller frees
 * them, on failure too. */
bool document_split(Document *document, const Field *container, Fields *fields);
void document_free(Fields *fields);

/* The text of the key or value at *at, in JSON without white space. *at moves past it, and past the
 * comma, colon or bracket after it. */
Value document_take(const char **at);

/* Reads an array of two numbers, which is required. */
Vec2 document_point(Document *document, const Fields *object, const char *name);

/* Visits an object. NULL is none. */
bool document_visit(Document *document, const Field *object, DocumentVisitor *visit);

/* Visits each element of `array`, all of which must be objects. NULL is an empty array. */
bool document_each(Document *document, const Field *array, DocumentVisitor *visit);

/* As document_each, for the array that is the member `name`, if there is one. */
bool document_each_in(Document *document, const Fields *object, const char *name,
                      DocumentVisitor *visit);

#endif
