/* The arguments that functions share: `data`, `format` and options, which make a Map. */
#ifndef TILEMAP_ARGUMENTS_H
#define TILEMAP_ARGUMENTS_H

#include "tilemap/map.h"
#include "tilemap/request.h"

/* All zeros is empty. */
typedef struct {
    Map map;
    Request request;
    bool whole;         /* `map` is what the arguments make */
    Value arguments[3]; /* copies */
} Loaded;

/* Reads the three arguments into loaded->map, unless it holds just that already, as it does on
 * the inner side of a join. */
bool arguments_load(Job *job, Loaded *loaded, sqlite3_value **arguments, LoadPart part);
/* Fails if a level is saved in a file that was not given. */
bool loaded_check_levels(Job *job, const Loaded *loaded);
void loaded_clear(void *loaded);

#endif
