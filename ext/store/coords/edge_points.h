/* Forwards to store/coords/point_codec.h. */
#include "store/coords/point_codec.h"
