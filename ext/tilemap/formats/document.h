/* A JSON file, taken apart one level at a time by SQLite's json_each.
 *
 * What lies below a level stays text until it is asked for. So a layer's array of numbers never
 * becomes rows, and no path is looked up, which would take time in proportion to the whole file. */
#ifndef TILEMAP_DOCUMENT_H
#define TILEMAP_DOCUMENT_H

#include "tilemap/formats/fields.h"
#include "tilemap/scan.h"

typedef struct {
    Job *job;
    sqlite3_stmt *each;
    void *reader; /* the format's own state */
} Document;

/* The fields last until it returns. */
typedef bool DocumentVisitor(Document *document, const Fields *object);

/* Checks that the file is a JSON object, and visits that. */
bool document_read(Job *job, const Scan *scan, void *reader, DocumentVisitor *visit);

/* Visits each element of `array`, all of which must be objects. NULL is an empty array. */
bool document_each(Document *document, const Field *array, DocumentVisitor *visit);

/* As document_each, for the array that is the member `name`, if there is one. */
bool document_each_in(Document *document, const Fields *object, const char *name,
                      DocumentVisitor *visit);

#endif
