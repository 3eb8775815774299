#include "plan/path/route.h"
