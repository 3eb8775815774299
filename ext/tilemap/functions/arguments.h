/* The arguments that functions share: `data`, `format` and options, which make a Scene. */
#ifndef TILEMAP_ARGUMENTS_H
#define TILEMAP_ARGUMENTS_H

#include "tilemap/request.h"
#include "tilemap/scene.h"

/* All zeros is empty. */
typedef struct {
    Scene scene;
    Request request;
    Json *options; /* which the request borrows from */
} Loaded;

/* Replaces loaded->map by what the three arguments make. It may borrow from them. */
bool arguments_load(Job *job, Loaded *loaded, const Value *arguments, LoadPart part);
bool arguments_load_scalar(Job *job, Loaded *loaded, sqlite3_value **arguments, LoadPart part);
/* Fails if a level that is wanted is saved in a file that was not given. */
bool loaded_check_levels(Job *job, const Loaded *loaded);
void loaded_clear(void *loaded);

#endif
