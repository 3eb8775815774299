/* An XML file, walked by expat as a table of rules directs. An element that no rule names is
 * skipped, with all that it holds. */
#ifndef TILEMAP_XML_H
#define TILEMAP_XML_H

#include "tilemap/formats/parse/fields.h"
#include "tilemap/lexer.h"

enum { DEEPEST_XML = 100 };

typedef struct {
    Job *job;
    void *reader;     /* the format's own state */
    const char *name; /* of the element that is being opened */
    int depth;        /* of the current element; the root's is 0 */
    int64_t line;     /* which an error will name */
    /* Among elements that keep text: what came since the last of their tags, and from which line.
     */
    Lexer text;
    int64_t text_line;
} Xml;

typedef struct {
    const char *parent; /* the role of the element around it; "" for the root */
    const char *name;
    bool (*open)(Xml *xml, const Fields *attributes); /* either may be NULL */
    bool (*close)(Xml *xml);
    bool keeps_text;
    const char *role; /* where one name has several meanings; otherwise the name is the role */
} XmlRule;

/* `tables` ends with NULL, and each table with a NULL name. The very first rule is the root's. */
bool xml_read(Job *job, const Lexer *lexer, const XmlRule *const *tables, void *reader);

#endif
