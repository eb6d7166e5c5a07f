/* The types of the driver's functions. CUB includes this and uses none. */

#include "cuda.h"
