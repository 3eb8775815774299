#include "base/pages.h"
