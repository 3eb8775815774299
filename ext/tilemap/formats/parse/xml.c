/* XML into a tree, through expat. Two rules, on cells and on white space, are made for Tiled. */
#include "tilemap/formats/parse/tree.h"

#include <errno.h>
#include <expat.h>
#include <iconv.h>

enum { DEEPEST_XML = 100 };

typedef struct {
    Job *job;
    XML_Parser parser;
    const char *root, *unwanted;
    TreeBytes tree;
    size_t open[DEEPEST_XML]; /* the places of the open elements that have nodes */
    int depth, skipped;       /* how many of those there are, and of others within them */
    size_t run;               /* the place of the run of text that is open, or 0 */
    bool keeps_space;         /* white space alone may begin a run */
} XmlWalk;

/* Expat's allocator takes no context, so it cannot count against the job's limit. */
static void *xml_allocate(size_t size) {
    return sqlite3_malloc64(size ? size : 1);
}

static void *xml_resize(void *block, size_t size) {
    return sqlite3_realloc64(block, size ? size : 1);
}

static const Node *xml_node(const XmlWalk *walk, size_t place) {
    return (const Node *)(walk->tree.items + place);
}

static void xml_end_run(XmlWalk *walk) {
    if (walk->run) tree_close(walk->job, &walk->tree, walk->run, text_of_string(""));
    walk->run = 0;
}

/* Begins an element or a run. */
static size_t xml_open(XmlWalk *walk, JsonType type, const char *name) {
    xml_end_run(walk);
    Node node = {.line = (uint32_t)XML_GetCurrentLineNumber(walk->parser),
                 .type = (uint8_t)type,
                 .has_children = type == JSON_OBJECT,
                 .xml = true};
    return tree_open(walk->job, &walk->tree, &node, text_of_string(name));
}

/* Adds to the open run. Anything but white space begins another if that is of the wrong type. */
static void xml_add_text(XmlWalk *walk, JsonType type, Value text) {
    bool continues = walk->run && xml_node(walk, walk->run)->type == type;
    if (!continues && (walk->keeps_space || !value_is_blank(&text)))
        walk->run = xml_open(walk, type, "");
    if (walk->run) (void)VEC_APPEND(walk->job, &walk->tree, text.bytes, text.size);
}

/* Expat may still make a few calls after it is stopped. */
static void xml_stop_if_failed(XmlWalk *walk) {
    if (!job_ok(walk->job) || !job_work(walk->job, 1)) XML_StopParser(walk->parser, XML_FALSE);
}

/* Tiled can store each cell of a layer as <tile gid="5"/>, and nodes for those would take ten times
 * the memory of the layer. So they become a run of the type JSON_ARRAY, which lists "5,". */
static bool xml_add_cell(XmlWalk *walk, const char *name, const char **attributes) {
    if (strcmp(name, "tile") != 0) return false;
    const char *parent = xml_node(walk, walk->open[walk->depth - 1])->name;
    if (strcmp(parent, "data") != 0 && strcmp(parent, "chunk") != 0) return false;
    while (*attributes && strcmp(*attributes, "gid") != 0)
        attributes += 2;
    xml_add_text(walk, JSON_ARRAY, text_of_string(*attributes ? attributes[1] : "0"));
    return !walk->run || VEC_PUSH(walk->job, &walk->tree, ',');
}

static void xml_add_element(XmlWalk *walk, const char *name, const char **attributes) {
    walk->open[walk->depth++] = xml_open(walk, JSON_OBJECT, name);
    for (; *attributes; attributes += 2) {
        Node node = {.type = JSON_TEXT};
        size_t place = tree_open(walk->job, &walk->tree, &node, text_of_string(attributes[0]));
        tree_close(walk->job, &walk->tree, place, text_of_string(attributes[1]));
    }
    /* Only in the value of a property is white space more than layout. */
    walk->keeps_space = strcmp(name, "property") == 0 || strcmp(name, "item") == 0;
}

/* An unknown element in a property is left out, so that it does not part the text around it. */
static bool xml_is_unwanted(const XmlWalk *walk, const char *name) {
    if (walk->keeps_space) return strcmp(name, "properties") != 0 && strcmp(name, "item") != 0;
    return strcmp(name, walk->unwanted) == 0;
}

static void xml_on_open(void *object, const char *name, const char **attributes) {
    XmlWalk *walk = object;
    Job *job = walk->job;
    if (!job_ok(job)) return;
    if (walk->depth == 0 && strcmp(name, walk->root) != 0) {
        job_fail(job, "the file holds <%!.40s>, not <%s>; check that the format fits the file",
                 name, walk->root);
    } else if (walk->depth + walk->skipped == DEEPEST_XML) {
        job_fail(job, "elements are nested more than %d deep; flatten them", DEEPEST_XML);
    } else if (walk->skipped || xml_add_cell(walk, name, attributes) ||
               xml_is_unwanted(walk, name)) {
        walk->skipped++;
    } else {
        xml_add_element(walk, name, attributes);
    }
    xml_stop_if_failed(walk);
}

static void xml_on_close(void *object, const char *name) {
    (void)name;
    XmlWalk *walk = object;
    if (!job_ok(walk->job)) return;
    if (walk->skipped) {
        walk->skipped--;
        return;
    }
    xml_end_run(walk);
    tree_close(walk->job, &walk->tree, walk->open[--walk->depth], text_of_string(""));
    walk->keeps_space = false;
    xml_stop_if_failed(walk);
}

static void xml_on_text(void *object, const char *text, int size) {
    XmlWalk *walk = object;
    if (job_ok(walk->job) && !walk->skipped)
        xml_add_text(walk, JSON_TEXT, value_of_text(text, (size_t)size));
    xml_stop_if_failed(walk);
}

/* Declarations can make a small file expand without bound, and no editor writes any. */
static void xml_on_doctype(void *object, const char *name, const char *system_id,
                           const char *public_id, int has_declarations) {
    (void)name, (void)system_id, (void)public_id;
    XmlWalk *walk = object;
    if (has_declarations) job_fail(walk->job, "a DOCTYPE with declarations is not read; remove it");
    xml_stop_if_failed(walk);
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
    Job *job = walk->job;
    enum XML_Error error = XML_GetErrorCode(walk->parser);
    if (error == XML_ERROR_NO_MEMORY) {
        job_out_of_memory(job);
    } else if (error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_UNCLOSED_TOKEN) {
        job_fail(job, "the XML ends too soon; get the whole file");
    } else if (error == XML_ERROR_UNKNOWN_ENCODING || error == XML_ERROR_INCORRECT_ENCODING) {
        job_fail(job,
                 "the XML cannot be read in the encoding that it declares; convert the file to "
                 "UTF-8, and pass it as text, as in CAST(readfile(...) AS TEXT)");
    } else {
        job_fail(job, "malformed XML (%s); %s", XML_ErrorString(error),
                 walk->depth ? "correct it, and save the file as UTF-8"
                             : "check that the format fits the file, and pass its contents, "
                               "not its name");
    }
}

Node *tree_of_xml(Job *job, const Lexer *lexer, const char *root, const char *unwanted) {
    XML_Memory_Handling_Suite allocator = {xml_allocate, xml_resize, sqlite3_free};
    XmlWalk walk = {job, XML_ParserCreate_MM(lexer->decoded ? "UTF-8" : NULL, &allocator, NULL),
                    root, .unwanted = unwanted};
    if (!walk.parser) {
        job_out_of_memory(job);
        return NULL;
    }
    XML_SetUserData(walk.parser, &walk);
    XML_SetElementHandler(walk.parser, xml_on_open, xml_on_close);
    XML_SetCharacterDataHandler(walk.parser, xml_on_text);
    XML_SetStartDoctypeDeclHandler(walk.parser, xml_on_doctype);
    XML_SetUnknownEncodingHandler(walk.parser, xml_on_encoding, NULL);

    /* In one piece: before 2.6, expat scans a long token anew for each piece that it spans. */
    if (XML_Parse(walk.parser, lexer->at, (int)lexer_left(lexer), XML_TRUE) != XML_STATUS_OK)
        xml_report(&walk);
    if (!job_ok(job)) blame(job, "line %lld", (long long)XML_GetCurrentLineNumber(walk.parser));
    XML_ParserFree(walk.parser);
    return tree_finish(job, &walk.tree);
}
