/* Stands in for tif/ where libtiff is not installed, so that tilemap still builds. */
#include "tilemap/formats/formats.h"

static bool tif_absent(Job *job) {
    return job_fail(job, "this tilemap was built without libtiff; install version 4.5 or later, "
                         "with libdeflate (Debian: libtiff-dev), and build it again");
}

bool tif_read(Job *job, Scene *scene, Lexer *lexer) {
    (void)scene, (void)lexer;
    return tif_absent(job);
}

bool tif_write(Job *job, const Raster *raster, sqlite3_context *result) {
    (void)raster, (void)result;
    return tif_absent(job);
}
