/* A spot check of a table against its stored map. A few ways past the triggers leave the schema as
 * it was, but for its cookie. They come with bulk loads and replaced columns, which change many
 * rows. */
#ifndef STORE_STORED_SAMPLE_H
#define STORE_STORED_SAMPLE_H

#include "base/packing.h"
#include "store/stored/schema.h"

/* Appends a sample of the table's rows, as the map's columns have them now. */
void sample_take(Job *job, const MapKey *map_key, Packer *sample);

/* Whether more of a sample's rows have changed than the log explains. It was taken at log row
 * `seq`. */
bool sample_is_outdated(Job *job, const MapKey *map_key, Unpacker sample, int64_t seq);

#endif
