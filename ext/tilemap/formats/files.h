/* The option "files": the contents of the files that a map refers to. */
#ifndef TILEMAP_FILES_H
#define TILEMAP_FILES_H

#include "host/json.h"
#include "tilemap/lexer.h"
#include "tilemap/scene.h"

typedef struct {
    const Json *member;
    StringId path;   /* its name, made plain */
    StringId serves; /* the path that it was taken for */
    size_t next;     /* of the same last name, plus 1 */
    char *rewritten; /* its contents, if they came as JSON and not as text */
} GivenFile;

/* All zeros is none. */
typedef struct {
    VEC(GivenFile) given;
    Lookup by_last_name;
} Files;

/* `option` may be NULL. */
bool files_begin(Job *job, Files *files, Scene *scene, const Json *option);
void files_end(Files *files);

/* Where `reference` leads from the file `from`, as a plain path from the map's folder. `from` is 0
 * for the map itself. */
StringId files_path(Job *job, Scene *scene, StringId from, StringId reference);

/* Sets `lexer` to the file's contents, ready for its reader, and says whether they are XML. False
 * if it was not given, and on failure. */
bool files_open(Job *job, Files *files, const Scene *scene, StringId path, Lexer *lexer, bool *xml);

#endif
