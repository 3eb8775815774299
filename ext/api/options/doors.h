/* The options "doors", "keys" and "holding". */
#ifndef API_OPTIONS_DOORS_H
#define API_OPTIONS_DOORS_H

#include "api/options/options.h"

/* The locks for lists of named points, of which `keys` may be NULL. The result is held for the
 * caller. It is NULL if no door can be shut, or the job failed. The options keep it for the same
 * lists. */
Locks *options_locks(Job *job, Options *options, Points *doors, Points *keys);

#endif
