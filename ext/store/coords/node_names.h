/* The names of a graph's nodes. Places go by the order of the names, integers first, so that no
 * answer depends on the order of a table's rows. */
#ifndef STORE_COORDS_NODE_NAMES_H
#define STORE_COORDS_NODE_NAMES_H

#include "host/value.h"
#include "world/point.h"

/* All zeros is empty. A name's number is by order of arrival. */
typedef struct {
    Keys keys;
    VEC(bool) as_text; /* by number: the table never has it as a number */
    Place *places;     /* by number, after names_rank */
    uint32_t *numbers; /* by place, likewise */
} Names;

/* Room for the text of an integer. */
typedef struct {
    char text[24];
} Digits;

/* Makes a value the name of a node: an integer, or text. Text that is an integer written plainly,
 * such as '7' but not '007', is that integer. False if it can be neither. */
bool name_of_value(Value *value);

/* As memcmp, where the shorter of two that begin alike comes first. */
int bytes_compare(const void *a, size_t a_size, const void *b, size_t b_size);

/* The name's number, old or new. KEY_NONE if the job failed. */
uint32_t names_add(Job *job, Names *names, const Value *name);
bool names_rank(Job *job, Names *names);

/* NO_PLACE if there is no such node. */
Place names_find(const Names *names, const Value *name);
/* With the type that the table has it in, so that joins to the table work. */
Value names_get(const Names *names, Place place, Digits *digits);

size_t names_size(const Names *names);
void names_free(Names *names);

#endif
