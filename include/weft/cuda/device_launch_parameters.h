/* cuda_runtime.h has all that this name stands for. */

#include "cuda_runtime.h"
