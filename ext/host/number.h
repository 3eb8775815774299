/* Reading a decimal number from text that is not an SQL value. */
#ifndef HOST_NUMBER_H
#define HOST_NUMBER_H

#include "host/value.h"

/* The largest double has 309 digits when it is printed in full. */
enum { MAX_NUMBER_LENGTH = 400 };

/* The number that all of `text` spells, in any locale; or else `text`. */
Value number_of_text(Value text);

#endif
