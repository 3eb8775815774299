#include "store/tracking/change_log.h"
