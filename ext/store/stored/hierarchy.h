#include "store/stored/map.h"
#define graph_reader_is_damaged(reader) false
