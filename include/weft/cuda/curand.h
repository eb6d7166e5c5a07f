/* cuRAND's host API is absent. Programs include this beside curand_kernel.h. */

#include "cuda_runtime.h"
