#include "host/value.h"
