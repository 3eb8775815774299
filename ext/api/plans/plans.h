/* Moved. */
#include "api/questions/plans.h"
