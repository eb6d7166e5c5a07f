/* CUDA arrays, textures and surfaces. Part of cuda_runtime_api.h. */

#ifndef WEFT_CUDA_TEXTURE_API_H
#define WEFT_CUDA_TEXTURE_API_H

/* --- Arrays -------------------------------------------------------------- */

struct cudaChannelFormatDesc
cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind f);
cudaError_t cudaMallocArray(cudaArray_t *array,
                            const struct cudaChannelFormatDesc *desc,
                            size_t width, size_t height WEFT_CUDA_OR(0),
                            unsigned int flags WEFT_CUDA_OR(0));
cudaError_t cudaMalloc3DArray(cudaArray_t *array,
                              const struct cudaChannelFormatDesc *desc,
                              struct cudaExtent extent,
                              unsigned int flags WEFT_CUDA_OR(0));
cudaError_t cudaFreeArray(cudaArray_t array);
cudaError_t cudaArrayGetInfo(struct cudaChannelFormatDesc *desc,
                             struct cudaExtent *extent, unsigned int *flags,
                             cudaArray_t array);
cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *desc,
                               cudaArray_const_t array);
cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const struct cudaChannelFormatDesc *desc,
                                     struct cudaExtent extent,
                                     unsigned int levels,
                                     unsigned int flags WEFT_CUDA_OR(0));
cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array,
                                       cudaMipmappedArray_const_t mipmap,
                                       unsigned int level);
cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap);

/* In these, offsets along a row, widths and counts are in bytes. */
#define WEFT_CUDA_TO_ARRAY cudaArray_t dst, size_t wOffset, size_t hOffset
#define WEFT_CUDA_FROM_ARRAY                                                   \
  cudaArray_const_t src, size_t wOffsetSrc, size_t hOffsetSrc
cudaError_t cudaMemcpyToArray(WEFT_CUDA_TO_ARRAY, const void *src, size_t count,
                              enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyToArrayAsync(WEFT_CUDA_TO_ARRAY, const void *src,
                                   size_t count, enum cudaMemcpyKind kind,
                                   cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpyFromArray(void *dst, WEFT_CUDA_FROM_ARRAY, size_t count,
                                enum cudaMemcpyKind kind);
cudaError_t cudaMemcpyFromArrayAsync(void *dst, WEFT_CUDA_FROM_ARRAY,
                                     size_t count, enum cudaMemcpyKind kind,
                                     cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpyArrayToArray(
    WEFT_CUDA_TO_ARRAY, WEFT_CUDA_FROM_ARRAY, size_t count,
    enum cudaMemcpyKind kind WEFT_CUDA_OR(cudaMemcpyDeviceToDevice));
cudaError_t cudaMemcpy2DToArray(WEFT_CUDA_TO_ARRAY, const void *src,
                                size_t spitch, size_t width, size_t height,
                                enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DToArrayAsync(WEFT_CUDA_TO_ARRAY, const void *src,
                                     size_t spitch, size_t width, size_t height,
                                     enum cudaMemcpyKind kind,
                                     cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch,
                                  WEFT_CUDA_FROM_ARRAY, size_t width,
                                  size_t height, enum cudaMemcpyKind kind);
cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch,
                                       WEFT_CUDA_FROM_ARRAY, size_t width,
                                       size_t height, enum cudaMemcpyKind kind,
                                       cudaStream_t stream WEFT_CUDA_OR(0));
cudaError_t cudaMemcpy2DArrayToArray(
    WEFT_CUDA_TO_ARRAY, WEFT_CUDA_FROM_ARRAY, size_t width, size_t height,
    enum cudaMemcpyKind kind WEFT_CUDA_OR(cudaMemcpyDeviceToDevice));
#undef WEFT_CUDA_FROM_ARRAY
#undef WEFT_CUDA_TO_ARRAY

/* --- Objects ------------------------------------------------------------- */

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *object,
                                    const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *desc,
                                    const struct cudaResourceViewDesc *view);
cudaError_t cudaDestroyTextureObject(cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaTextureObject_t object);
cudaError_t cudaGetTextureObjectTextureDesc(struct cudaTextureDesc *desc,
                                            cudaTextureObject_t object);
cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *object,
                                    const struct cudaResourceDesc *resource);
cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t object);
cudaError_t cudaGetSurfaceObjectResourceDesc(struct cudaResourceDesc *resource,
                                             cudaSurfaceObject_t object);

/* --- References, which CUDA had until version 12 ------------------------- */

cudaError_t cudaBindTexture(size_t *offset, const struct textureReference *ref,
                            const void *ptr,
                            const struct cudaChannelFormatDesc *desc,
                            size_t size WEFT_CUDA_OR(UINT_MAX));
cudaError_t cudaBindTexture2D(size_t *offset,
                              const struct textureReference *ref,
                              const void *ptr,
                              const struct cudaChannelFormatDesc *desc,
                              size_t width, size_t height, size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference *ref,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc);
cudaError_t
cudaBindTextureToMipmappedArray(const struct textureReference *ref,
                                cudaMipmappedArray_const_t mipmap,
                                const struct cudaChannelFormatDesc *desc);
cudaError_t cudaUnbindTexture(const struct textureReference *ref);
cudaError_t cudaGetTextureReference(const struct textureReference **ref,
                                    const void *symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference *ref,
                                   cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc *desc);

#endif /* WEFT_CUDA_TEXTURE_API_H */
