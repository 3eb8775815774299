#include "store/table/side_tables.h"
