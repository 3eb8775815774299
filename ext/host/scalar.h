#include "host/function.h"
