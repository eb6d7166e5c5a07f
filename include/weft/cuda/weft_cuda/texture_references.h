/* Texture and surface references: variables that the host binds and kernels
 * read. To a kernel, such a variable is the object of its latest binding. */

#ifndef WEFT_CUDA_TEXTURE_REFERENCES_H
#define WEFT_CUDA_TEXTURE_REFERENCES_H

#include "../channel_descriptor.h"

/* Weft defines this for a program that has its own use for either name. */
#ifdef WEFT_CUDA_HIDE_REFERENCES
#define WEFT_CUDA_TEXTURE_REFERENCE __weft_texture
#define WEFT_CUDA_SURFACE_REFERENCE __weft_surface
#else
#define WEFT_CUDA_TEXTURE_REFERENCE texture
#define WEFT_CUDA_SURFACE_REFERENCE surface
#endif

extern "C++" {

template <class _Tp, int _Shape = cudaTextureType1D,
          cudaTextureReadMode _Mode = cudaReadModeElementType>
struct __attribute__((device_builtin_texture_type)) WEFT_CUDA_TEXTURE_REFERENCE
    : textureReference {
  WEFT_CUDA_TEXTURE_REFERENCE(
      int __normalized = 0,
      cudaTextureFilterMode __filter = cudaFilterModePoint,
      cudaTextureAddressMode __address = cudaAddressModeClamp,
      cudaChannelFormatDesc __format = cudaCreateChannelDesc<_Tp>())
      : textureReference() {
    normalized = __normalized;
    filterMode = __filter;
    addressMode[0] = addressMode[1] = addressMode[2] = __address;
    channelDesc = __format;
    __read_mode = _Mode;
  }
};

template <class _Tp, int _Shape = cudaSurfaceType1D>
struct __attribute__((device_builtin_surface_type)) WEFT_CUDA_SURFACE_REFERENCE
    : surfaceReference {};

inline cudaError_t cudaBindTexture(size_t *__offset,
                                   const textureReference &__ref,
                                   const void *__ptr,
                                   const cudaChannelFormatDesc &__format,
                                   size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, &__ref, __ptr, &__format, __size);
}
inline cudaError_t cudaBindTexture(size_t *__offset,
                                   const textureReference &__ref,
                                   const void *__ptr,
                                   size_t __size = UINT_MAX) {
  return cudaBindTexture(__offset, __ref, __ptr, __ref.channelDesc, __size);
}
inline cudaError_t
cudaBindTexture2D(size_t *__offset, const textureReference &__ref,
                  const void *__ptr, const cudaChannelFormatDesc &__format,
                  size_t __width, size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, &__ref, __ptr, &__format, __width,
                           __height, __pitch);
}
inline cudaError_t cudaBindTexture2D(size_t *__offset,
                                     const textureReference &__ref,
                                     const void *__ptr, size_t __width,
                                     size_t __height, size_t __pitch) {
  return cudaBindTexture2D(__offset, __ref, __ptr, __ref.channelDesc, __width,
                           __height, __pitch);
}
inline cudaError_t cudaUnbindTexture(const textureReference &__ref) {
  return cudaUnbindTexture(&__ref);
}

/* An array has its own format. */
#define WEFT_CUDA_BIND(name, Reference, Array)                                 \
  inline cudaError_t name(const Reference &__ref, Array __array) {             \
    return name(&__ref, __array, 0);                                           \
  }                                                                            \
  inline cudaError_t name(const Reference &__ref, Array __array,               \
                          const cudaChannelFormatDesc &__format) {             \
    return name(&__ref, __array, &__format);                                   \
  }
WEFT_CUDA_BIND(cudaBindTextureToArray, textureReference, cudaArray_const_t)
WEFT_CUDA_BIND(cudaBindTextureToMipmappedArray, textureReference,
               cudaMipmappedArray_const_t)
WEFT_CUDA_BIND(cudaBindSurfaceToArray, surfaceReference, cudaArray_const_t)
#undef WEFT_CUDA_BIND

} /* extern "C++" */

#endif /* WEFT_CUDA_TEXTURE_REFERENCES_H */
