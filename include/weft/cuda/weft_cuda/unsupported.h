/* Names of features that Weft lacks, so that a use is an error that says so. */

#ifndef WEFT_CUDA_UNSUPPORTED_H
#define WEFT_CUDA_UNSUPPORTED_H

#include "../driver_types.h"

#if defined(__cplusplus) && (defined(__clang__) || __GNUC__ >= 12)
extern "C++" {

#define WEFT_CUDA_LACKS(feature)                                               \
  __attribute__((unavailable("Weft does not support " feature)))
#define WEFT_CUDA_TEXTURE WEFT_CUDA_LACKS("textures and surfaces")

enum cudaTextureReadMode {
  cudaReadModeElementType,
  cudaReadModeNormalizedFloat
};
enum { cudaTextureType1D = 1, cudaTextureType2D, cudaTextureType3D };

template <class, int = 1, cudaTextureReadMode = cudaReadModeElementType>
struct WEFT_CUDA_TEXTURE texture {};
struct WEFT_CUDA_TEXTURE cudaChannelFormatDesc {};
struct WEFT_CUDA_TEXTURE cudaResourceDesc {};
struct WEFT_CUDA_TEXTURE cudaTextureDesc {};
typedef unsigned long long cudaTextureObject_t WEFT_CUDA_TEXTURE;
typedef unsigned long long cudaSurfaceObject_t WEFT_CUDA_TEXTURE;
typedef struct cudaArray *cudaArray_t WEFT_CUDA_TEXTURE;

#define WEFT_CUDA_TEXTURE_FUNCTION(name)                                       \
  __host__ __device__ float name(...) WEFT_CUDA_TEXTURE;                       \
  template <class _Tp> __host__ __device__ _Tp name(...) WEFT_CUDA_TEXTURE;
WEFT_CUDA_TEXTURE_FUNCTION(tex1D)
WEFT_CUDA_TEXTURE_FUNCTION(tex1Dfetch)
WEFT_CUDA_TEXTURE_FUNCTION(tex2D)
WEFT_CUDA_TEXTURE_FUNCTION(tex3D)
WEFT_CUDA_TEXTURE_FUNCTION(surf2Dread)
WEFT_CUDA_TEXTURE_FUNCTION(surf2Dwrite)
WEFT_CUDA_TEXTURE_FUNCTION(cudaBindTexture)
WEFT_CUDA_TEXTURE_FUNCTION(cudaCreateChannelDesc)
WEFT_CUDA_TEXTURE_FUNCTION(cudaCreateTextureObject)
WEFT_CUDA_TEXTURE_FUNCTION(cudaMallocArray)

cudaError_t cudaLaunchCooperativeKernel(...)
    WEFT_CUDA_LACKS("cooperative launches");

#undef WEFT_CUDA_TEXTURE_FUNCTION
#undef WEFT_CUDA_TEXTURE

} /* extern "C++" */
#endif

#endif /* WEFT_CUDA_UNSUPPORTED_H */
