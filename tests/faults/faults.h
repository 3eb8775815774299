/* The ways to make a call fail. Each has numbered moments, from 1, at which it can strike. */
#ifndef FAULTS_FAULTS_H
#define FAULTS_FAULTS_H

#include "../support/driver.h"

typedef struct {
    const char *name;
    void (*arm)(sqlite3 *db, long moment);
    /* Returns whether the call lasted until the moment. */
    bool (*disarm)(sqlite3 *db);
    int code;            /* what the call must fail with */
    const char *message; /* what its message must hold */
} Fault;

/* Call this before anything else of SQLite's. NULL if there is no such fault. */
const Fault *fault_install(const char *name);

#endif
