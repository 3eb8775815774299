/* The little that we need of the system's threads. Where there are none, none starts. */
#ifndef BASE_THREAD_H
#define BASE_THREAD_H

#include "base/memory.h"

typedef struct Thread Thread;

/* NULL if the system has no thread to give, which is no error, or if the job failed. */
Thread *thread_start(Job *job, void (*run)(void *argument), void *argument);

/* Waits for about a millisecond at most. If the thread has ended, frees it and returns true. */
bool thread_join_soon(Thread *thread);

#endif
