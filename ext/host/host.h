/* The life of a call. */
#ifndef HOST_HOST_H
#define HOST_HOST_H

#include "host/kept.h"

/* Every host_begin, failed or not, is followed by host_end. That returns the job's result code,
 * and leaves job->message ready for the user, for the caller to sqlite3_free. */
bool host_begin(Host *host, Job *job);
int host_end(Job *job);

#endif
