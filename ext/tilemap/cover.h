/* From objects to cells. */
#ifndef TILEMAP_COVER_H
#define TILEMAP_COVER_H

#include "tilemap/scene.h"

/* Finds the cell of each object's middle. With `blocks`, also adds the cells that each covers. */
bool cover_objects(Job *job, Scene *scene, bool blocks);

/* Names the object in the job's error, if there is one. Returns job_ok(). */
bool blame_object(Job *job, const Scene *scene, const Object *object);

#endif
