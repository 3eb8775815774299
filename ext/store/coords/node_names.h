/* The names of a graph's nodes, and a hash table from a name to its place. */
#ifndef STORE_COORDS_NODE_NAMES_H
#define STORE_COORDS_NODE_NAMES_H

#include "host/value.h"
#include "world/point.h"

/* How the table writes a name. NAME_DIGITS is an integer that it has only as text. */
typedef enum { NAME_INTEGER, NAME_DIGITS, NAME_TEXT } NameKind;

typedef struct {
    int64_t integer; /* of NAME_TEXT, its offset in `texts` */
    uint32_t size;   /* of NAME_TEXT */
    uint8_t kind;
    bool varies; /* the table writes it in several ways, as 7 and '7', or 'a' and 'A' */
    bool gone;   /* every edge that had it has been deleted */
} Name;

/* All zeros is empty. */
typedef struct {
    VEC(Name) list; /* by place, less 1 */
    VEC(char) texts;
    Place *slots; /* probed linearly; at most half are not NO_PLACE */
    size_t slot_count;
    bool folds_case; /* as NOCASE does; it must be set before the first text is added */
} Names;

/* Room for the text of an integer. */
typedef struct {
    char text[24];
} Digits;

/* Makes a value the name of a node: an integer, or text. Text that is an integer as programs write
 * one, such as '7', '7.0' or '1e+05' but not '007' or '12e3', is that integer. False if it can be
 * neither. */
bool name_of_value(Value *value);

/* The name's place, which is the next one if it is new. NO_PLACE if the job failed. */
Place names_add(Job *job, Names *names, const Value *name);
/* Fills in a Name that has its kind, and keeps its text. The caller puts it in the list. */
bool names_keep(Job *job, Names *names, Name *name, const Value *value);
/* Makes the hash table anew, with so many slots. */
bool names_rehash(Job *job, Names *names, size_t slot_count);

/* Gives the names new places, in their order, with integers first. The result, from mem_alloc, has
 * the new place for each old one. */
Place *names_sort(Job *job, Names *names);

/* The slot where the probe for a name begins. Stored indexes depend on this hash. */
size_t names_first_slot(const Names *names, const Value *name);
bool names_match(const Names *names, Place place, const Value *name);
/* NO_PLACE if there is no such node. */
Place names_find(const Names *names, const Value *name);
/* An integer, or text. */
Value names_value(const Names *names, Place place);
/* With the type that the table has it in, so that joins to the table work. */
Value names_get(const Names *names, Place place, Digits *digits);

size_t names_size(const Names *names);
void names_free(Names *names);

#endif
