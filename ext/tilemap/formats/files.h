/* The option "files": the contents of the files that a map refers to. */
#ifndef TILEMAP_FILES_H
#define TILEMAP_FILES_H

#include "host/json.h"
#include "tilemap/map.h"
#include "tilemap/scan.h"

typedef struct {
    const Json *member;
    MapString path;   /* its name, made plain */
    MapString serves; /* the path that it was taken for */
    size_t next;      /* of the same last name, plus 1 */
    char *rewritten;  /* its contents, if they came as JSON and not as text */
} GivenFile;

/* All zeros is none. */
typedef struct {
    VEC(GivenFile) given;
    Lookup by_last_name;
} Files;

/* `option` may be NULL. */
bool files_begin(Job *job, Files *files, Map *map, const Json *option);
void files_end(Files *files);

/* Where `reference` leads from the file `from`, as a plain path from the map's folder. `from` is 0
 * for the map itself. */
MapString files_path(Job *job, Map *map, MapString from, MapString reference);

/* Sets `scan` to the file's contents, ready for its reader, and says whether they are XML. False if
 * it was not given, and on failure. */
bool files_open(Job *job, Files *files, const Map *map, MapString path, Scan *scan, bool *xml);

#endif
