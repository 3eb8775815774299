/* What libpng is given, so that it allocates within the job's limit and prints nothing. */
#ifndef TILEMAP_LIBPNG_H
#define TILEMAP_LIBPNG_H

#include "base/memory.h"

#include <png.h>

static inline void *libpng_allocate(png_struct *png, png_alloc_size_t size) {
    return mem_alloc(png_get_mem_ptr(png), size, 1);
}

static inline void libpng_release(png_struct *png, void *block) {
    (void)png;
    mem_free(block);
}

static inline void libpng_ignore(png_struct *png, const char *warning) {
    (void)png, (void)warning;
}

static inline bool libpng_not_started(Job *job) {
    return job_fail(job, "libpng did not start; rebuild tilemap with this libpng");
}

#endif
