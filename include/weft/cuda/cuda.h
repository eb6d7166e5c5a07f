/* The driver API's header. Weft has only the runtime API, but many programs
 * include this and use nothing of it, or only its name for success. */

#ifndef WEFT_CUDA_CUDA_H
#define WEFT_CUDA_CUDA_H

#include <stdint.h>
#include <stdlib.h>

#define CUDA_VERSION 12000

typedef enum cudaError_enum { CUDA_SUCCESS = 0 } CUresult;

#endif /* WEFT_CUDA_CUDA_H */
