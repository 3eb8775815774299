#include "index/landmarks/landmarks.h"
