/* Before 3.42, some builds of SQLite, Debian's among them, read JSON numbers with strtod. In a host
 * whose locale has decimal commas, they take 1.5 for 1. */
#ifndef HOST_DECIMALS_H
#define HOST_DECIMALS_H

#include "host/value.h"

/* Where that can happen, points `json` at a copy in which 1.5 is written 15e-1, and returns the
 * copy, for mem_free. Otherwise, and on failure, returns NULL. */
char *decimals_protect(Job *job, Value *json);

#endif
