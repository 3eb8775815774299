/* Debian's Tcl binding names functions that other builds of SQLite lack, and does not load until
 * something defines them. This is preloaded after SQLite, so it supplies only those. */
#include <stdlib.h>

#define NEVER_CALLED(name)                                                                         \
    void name(void) {                                                                              \
        abort();                                                                                   \
    }

NEVER_CALLED(sqlite3_error_offset)
NEVER_CALLED(sqlite3_preupdate_count)
NEVER_CALLED(sqlite3_preupdate_depth)
NEVER_CALLED(sqlite3_preupdate_hook)
NEVER_CALLED(sqlite3_preupdate_new)
NEVER_CALLED(sqlite3_preupdate_old)
