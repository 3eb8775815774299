#include "plan/plans.h"
