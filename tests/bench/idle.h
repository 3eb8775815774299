/* A virtual table that does nothing: the least that a row can cost. */
#ifndef BENCH_IDLE_H
#define BENCH_IDLE_H

#include "db.h"

/* Adds `idle`, whose rows are those of a straight path of `steps` steps that cost 1. */
void idle_register(sqlite3 *db, int steps);

#endif
