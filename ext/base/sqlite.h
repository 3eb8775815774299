/* SQLite's interface, as an extension sees it. */
#ifndef BASE_SQLITE_H
#define BASE_SQLITE_H

#include <sqlite3.h>

/* macOS's header says that the system's SQLite loads no extensions. Ours is for one that does. */
#ifndef SQLITE_CORE
#undef SQLITE_OMIT_LOAD_EXTENSION
#endif

#include <sqlite3ext.h>

#if defined(SQLITE_OMIT_LOAD_EXTENSION) && !defined(SQLITE_CORE)
#error "this sqlite3ext.h cannot build a loadable extension; pass CPPFLAGS=-I with another's folder"
#endif

SQLITE_EXTENSION_INIT3

#endif
