/* Sharing memory with OpenGL. Weft lacks it, and a use is an error that says
 * so. */

#ifndef WEFT_CUDA_GL_INTEROP_H
#define WEFT_CUDA_GL_INTEROP_H

#include "weft_cuda/unsupported.h"

#define WEFT_CUDA_FEATURE "sharing memory with OpenGL"
WEFT_CUDA_NO_FUNCTION(cudaGraphicsGLRegisterBuffer)
WEFT_CUDA_NO_FUNCTION(cudaGraphicsGLRegisterImage)
WEFT_CUDA_NO_FUNCTION(cudaGLRegisterBufferObject)
WEFT_CUDA_NO_FUNCTION(cudaGLMapBufferObject)
WEFT_CUDA_NO_FUNCTION(cudaGLSetGLDevice)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_GL_INTEROP_H */
