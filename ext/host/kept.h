#include "host/sql.h"
