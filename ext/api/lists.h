/* A list of points as a call gives it: JSON, or a table. */
#ifndef API_LISTS_H
#define API_LISTS_H

#include "api/connection.h"

/* Each result is held for the caller. JSON that was read lately is not read again. */
Points *list_of_argument(Job *job, const ListRequest *request, const Value *argument);
Points *list_of_option(Job *job, const ListRequest *request, PointsOption *option);

#endif
