/* The arguments that functions share: `data` and `format`, which make a Map, and options. */
#ifndef TILEMAP_ARGUMENTS_H
#define TILEMAP_ARGUMENTS_H

#include "host/option.h"
#include "tilemap/map.h"
#include "tilemap/request.h"

/* All zeros is empty. */
typedef struct {
    Map map;
    Request request;
    const struct Format *format; /* NULL unless `map` is whole */
    char *data;                  /* a copy of what `map` was read from */
    size_t size;
    int type;
} Loaded;

/* Reads the arguments into loaded->map, unless it holds just that already, as it does on
 * the inner side of a join. */
bool arguments_load(Job *job, Loaded *loaded, sqlite3_value **arguments, LoadPart part);
void loaded_clear(void *loaded);

/* Reads a JSON object of options into `target`. NULL is no options. */
bool arguments_options(Job *job, OptionTable table, const Value *text, void *target);

#endif
