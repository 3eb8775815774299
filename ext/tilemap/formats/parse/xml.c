#include "tilemap/formats/parse/xml.h"

#include <errno.h>
#include <expat.h>
#include <iconv.h>
#include <string.h>

typedef struct {
    Xml xml;
    XML_Parser parser;
    const XmlRule *const *tables;
    const XmlRule *open[DEEPEST_XML]; /* NULL for an element that is skipped */
    int open_count;
    Fields attributes;
    VEC(char) text;
} XmlWalk;

/* Expat's allocator takes no context, so it cannot count against the job's limit. */
static void *xml_allocate(size_t size) {
    return sqlite3_malloc64(size ? size : 1);
}

static void *xml_resize(void *block, size_t size) {
    return sqlite3_realloc64(block, size ? size : 1);
}

static void xml_release(void *block) {
    sqlite3_free(block);
}

/* Brings the Xml up to date for a handler. False once stopped: expat may still make a few calls. */
static bool xml_begin_event(XmlWalk *walk) {
    Xml *xml = &walk->xml;
    if (!job_ok(xml->job)) return false;
    xml->line = (int64_t)XML_GetCurrentLineNumber(walk->parser);
    xml->text = lexer_of(walk->text.count ? walk->text.items : "", walk->text.count);
    return true;
}

static void xml_end_event(XmlWalk *walk, const XmlRule *rule) {
    if (rule && rule->keeps_text) walk->text.count = 0;
    if (!job_ok(walk->xml.job) || !job_work(walk->xml.job, 1))
        XML_StopParser(walk->parser, XML_FALSE);
}

static const XmlRule *xml_find_rule(const XmlWalk *walk, const char *name) {
    const XmlRule *parent = walk->open_count ? walk->open[walk->open_count - 1] : NULL;
    if (walk->open_count && !parent) return NULL;
    const char *role = !parent ? "" : parent->role ? parent->role : parent->name;
    for (const XmlRule *const *table = walk->tables; *table; table++) {
        for (const XmlRule *rule = *table; rule->name; rule++) {
            if (strcmp(rule->name, name) == 0 && strcmp(rule->parent, role) == 0) return rule;
        }
    }
    return NULL;
}

static bool xml_list_attributes(XmlWalk *walk, const char **pairs) {
    for (walk->attributes.count = 0; *pairs; pairs += 2) {
        Field field = {pairs[0], JSON_TEXT, text_of(pairs[1], strlen(pairs[1]))};
        if (!VEC_PUSH(walk->xml.job, &walk->attributes, field)) return false;
    }
    return true;
}

static void xml_on_open(void *object, const char *name, const char **pairs) {
    XmlWalk *walk = object;
    Xml *xml = &walk->xml;
    if (!xml_begin_event(walk)) return;
    const XmlRule *rule = xml_find_rule(walk, name);
    if (walk->open_count == 0 && !rule) {
        job_record(xml->job, SQLITE_ERROR,
                   "the file holds <%!.40s>, not <%s>; check that the format fits the file", name,
                   walk->tables[0]->name);
    } else if (walk->open_count == DEEPEST_XML) {
        job_record(xml->job, SQLITE_ERROR, "elements are nested more than %d deep; flatten them",
                   DEEPEST_XML);
    } else {
        xml->name = name;
        xml->depth = walk->open_count;
        walk->open[walk->open_count++] = rule;
        if (rule && rule->open && xml_list_attributes(walk, pairs))
            rule->open(xml, &walk->attributes);
    }
    xml_end_event(walk, rule);
}

static void xml_on_close(void *object, const char *name) {
    (void)name;
    XmlWalk *walk = object;
    if (!xml_begin_event(walk)) return;
    walk->xml.depth = --walk->open_count;
    const XmlRule *rule = walk->open[walk->open_count];
    if (rule && rule->close) rule->close(&walk->xml);
    xml_end_event(walk, rule);
}

static void xml_on_text(void *object, const char *text, int size) {
    XmlWalk *walk = object;
    if (!xml_begin_event(walk)) return;
    const XmlRule *rule = walk->open[walk->open_count - 1];
    if (rule && rule->keeps_text && size > 0 && VEC_RESERVE(walk->xml.job, &walk->text, size)) {
        if (walk->text.count == 0) walk->xml.text_line = walk->xml.line;
        memcpy(walk->text.items + walk->text.count, text, (size_t)size);
        walk->text.count += (size_t)size;
    }
    xml_end_event(walk, NULL);
}

/* Declarations can make a small file expand without bound, and no editor writes any. */
static void xml_on_doctype(void *object, const char *name, const char *system_id,
                           const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    XmlWalk *walk = object;
    if (!has_declarations || !xml_begin_event(walk)) return;
    job_record(walk->xml.job, SQLITE_ERROR, "a DOCTYPE with declarations is not read; remove it");
    xml_end_event(walk, NULL);
}

/* Expat knows UTF-8, UTF-16 and Latin-1. The C library has the other encodings of a byte each. */
static int xml_on_encoding(void *object, const char *name, XML_Encoding *encoding) {
    (void)object;
    iconv_t decoder = iconv_open("UTF-16LE", name);
    if ((intptr_t)decoder == -1) return XML_STATUS_ERROR;
    bool single_bytes = true;
    for (int i = 0; i < 256; i++) {
        uint8_t byte = (uint8_t)i, unit[2];
        char *in = (char *)&byte, *out = (char *)unit;
        size_t in_size = 1, room = sizeof unit;
        if (iconv(decoder, &in, &in_size, &out, &room) != 0 && errno == EINVAL)
            single_bytes = false;
        iconv(decoder, NULL, NULL, &out, &room); /* a letter may be held back for its accent */
        encoding->map[i] = room == 0 ? unit[0] | unit[1] << 8 : -1;
    }
    iconv_close(decoder);
    return single_bytes ? XML_STATUS_OK : XML_STATUS_ERROR;
}

static void xml_report(XmlWalk *walk) {
    Job *job = walk->xml.job;
    if (!xml_begin_event(walk)) return;
    enum XML_Error error = XML_GetErrorCode(walk->parser);
    if (error == XML_ERROR_NO_MEMORY) {
        job_out_of_memory(job);
    } else if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN) {
        job_record(job, SQLITE_ERROR, "the XML ends too soon; get the whole file");
    } else if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
        job_record(job, SQLITE_ERROR,
                   "the XML cannot be read in the encoding that it declares; convert the file to "
                   "UTF-8, and pass it as text, as in CAST(readfile(...) AS TEXT)");
    } else {
        job_record(job, SQLITE_ERROR, "malformed XML (%s); %s", XML_ErrorString(error),
                   walk->open_count ? "correct it, and save the file as UTF-8"
                                    : "check that the format fits the file, and pass its contents, "
                                      "not its name");
    }
}

bool xml_read(Job *job, const Lexer *lexer, const XmlRule *const *tables, void *reader) {
    static const XML_Memory_Handling_Suite allocator = {xml_allocate, xml_resize, xml_release};
    XmlWalk walk = {.xml = {.job = job, .reader = reader}, .tables = tables};
    walk.parser = XML_ParserCreate_MM(lexer->decoded ? "UTF-8" : NULL, &allocator, NULL);
    if (!walk.parser) return job_out_of_memory(job);
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, xml_on_open, xml_on_close);
    XML_SetCharacterDataHandler(walk.parser, xml_on_text);
    XML_SetStartDoctypeDeclHandler(walk.parser, xml_on_doctype);
    XML_SetUnknownEncodingHandler(walk.parser, xml_on_encoding, NULL);

    /* In one piece: before 2.6, expat scans a long token anew for each piece that it spans. */
    if (XML_Parse(walk.parser, lexer->at, (int)(lexer->end - lexer->at), XML_TRUE) != XML_STATUS_OK)
        xml_report(&walk);
    XML_ParserFree(walk.parser);
    mem_free(walk.attributes.items);
    mem_free(walk.text.items);
    return blame(job, "line %lld", (long long)walk.xml.line);
}
