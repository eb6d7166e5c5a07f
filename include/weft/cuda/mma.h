/* Tensor cores. Weft lacks them, and a use is an error that says so. */

#ifndef WEFT_CUDA_MMA_H
#define WEFT_CUDA_MMA_H

#include "cuda_fp16.h"

#ifdef __CUDA__
namespace nvcuda {
namespace wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;

template <class, int, int, int, class, class = void>
struct WEFT_CUDA_LACKS("tensor cores") fragment {};

} // namespace wmma
} // namespace nvcuda
#endif

#endif /* WEFT_CUDA_MMA_H */
