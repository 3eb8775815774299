/* What the options of movement can settle only once the map or the function is known. */
#ifndef API_OPTIONS_MOVEMENT_H
#define API_OPTIONS_MOVEMENT_H

#include "api/options/options.h"

/* If `cell_size` is in degrees, completes the rules from the map's lattice, which is read only
 * under `spacing`, and fails unless the box of its cells lies between the poles. */
bool options_place_on_earth(Job *job, const Options *options, const Lattice *lattice, Box box,
                            Rules *rules);

/* Refuses the options of movement that conflict in some functions only. */
void options_check_moving(Job *job, const Options *options, Uses use);

#endif
