#include "store/table/scan.h"
