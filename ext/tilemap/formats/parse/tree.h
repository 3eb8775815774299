/* A file of XML or JSON, parsed into one kind of tree. An XML element is an object, whose members
 * are its attributes, its elements, and its runs of text under the name "". Tiled names things
 * alike in both syntaxes, so one piece of code reads either.
 *
 * A getter that fails records the error and returns something harmless, so a caller may get
 * several members and look at job_ok() once. */
#ifndef TILEMAP_TREE_H
#define TILEMAP_TREE_H

#include "host/json.h"
#include "tilemap/lexer.h"

#define NODE_REQUIRED INT64_MIN
#define FARTHEST_PIXEL 1e12

/* After its name comes its body: its children, or else its text. Each of the two is ended by one to
 * four zeros, up to a multiple of four bytes. Its next sibling follows. */
typedef struct {
    uint32_t span; /* in bytes, with the body. The zeros after a last child read as a span of 0 */
    uint32_t line; /* if `xml` is set */
    uint8_t type;  /* a JsonType */
    bool has_children;
    bool xml; /* it is an element, or a run of text */
    char name[];
} Node;

/* The root of a file, for mem_free; or NULL on failure. In XML it must have the name `root`, and
 * elements that are named `unwanted` are left out. */
Node *tree_of_xml(Job *job, const Lexer *lexer, const char *root, const char *unwanted);
/* In JSON it must be an object. An array that does not begin with an object, such as a layer's
 * cells, is kept as its text. So is any member that is named `verbatim`. Members that are
 * named in `unwanted`, which ends with NULL, are left out. Either may be NULL. */
Node *tree_of_json(Job *job, const Lexer *lexer, const char *verbatim, const char *const *unwanted);

/* For those two. tree_open gives the place of a new node, and tree_close ends its body with `text`.
 * tree_finish gives the root, or frees the tree if the job has failed. */
typedef VEC(char) TreeBytes;
size_t tree_open(Job *job, TreeBytes *tree, const Node *node, Value name);
void tree_close(Job *job, TreeBytes *tree, size_t place, Value text);
Node *tree_finish(Job *job, TreeBytes *tree);

/* A copy of a JSON value without its white space, for mem_free. NULL if it is malformed. */
char *json_compact(Job *job, Lexer *lexer);

/* The text of a node without children, which a NUL follows. A boolean's is 1 or 0. */
Value node_body(const Node *node);
/* The node as a scalar, with its name as the key. */
Json node_scalar(const Node *node);

/* The first child, or NULL. */
const Node *node_child(const Node *parent);

/* Each of these is NULL if there is no such node, and once the job has failed. */
const Node *node_sibling(Job *job, const Node *node);
/* The next sibling that has the same name, as all items of an array have. */
const Node *node_next(Job *job, const Node *node);
/* The first item of an array, all of which must be objects. `array` may be NULL. */
const Node *node_items(Job *job, const Node *array);
/* The same for the array that is the member `name`, if there is one. */
const Node *node_list(Job *job, const Node *parent, const char *name);

/* NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name being declared. */
#define EACH(item, job, first) for (const Node *item = first; item; item = node_next(job, item))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The first member of that name. NULL if it is absent or null, or if `parent` is NULL. */
const Node *node_find(const Node *parent, const char *name);
/* Likewise, but any other type is an error. For node_require, so is absence. */
const Node *node_get(Job *job, const Node *parent, const char *name, JsonType type);
const Node *node_require(Job *job, const Node *parent, const char *name, JsonType type);

const char *node_text(Job *job, const Node *parent, const char *name, const char *otherwise);
/* From `least` to INT32_MAX, so that a product of two fits. `otherwise` may be NODE_REQUIRED. */
int64_t node_integer(Job *job, const Node *parent, const char *name, int64_t least,
                     int64_t otherwise);
/* A position, length or angle, of at most FARTHEST_PIXEL either way. */
double node_number(Job *job, const Node *parent, const char *name, double otherwise);
/* Two of those, such as "x" and "y". */
Vec2 node_pair(Job *job, const Node *parent, const char *x, const char *y, double otherwise);
/* A position in `choices`, which ends with NULL. An absent or empty member is the first. */
int node_choice(Job *job, const Node *parent, const char *name, const char *const *choices);
/* What lies between the brackets of an array of numbers, which is required. */
Lexer node_numbers(Job *job, const Node *parent, const char *name);

/* Takes what comes before the next comma, and that comma, as a scalar called `name`. */
Json scalar_take(Lexer *list, const char *name);
/* As node_integer and node_number. */
int64_t scalar_integer(Job *job, Json scalar, int64_t least);
double scalar_number(Job *job, Json scalar);
/* The error for one that is not what is `expected`. */
bool scalar_refuse(Job *job, Json scalar, const char *expected);

#endif
