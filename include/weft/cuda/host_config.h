/* cuda_runtime.h has all that Weft has of this name. */

#include "cuda_runtime.h"
