/* Names of features that Weft lacks, so that a use is an error that says so. */

#ifndef WEFT_CUDA_UNSUPPORTED_H
#define WEFT_CUDA_UNSUPPORTED_H

#include "../driver_types.h"

#if defined(__clang__) || __GNUC__ >= 12
#define WEFT_CUDA_LACKS(feature)                                               \
  __attribute__((unavailable("Weft does not support " feature)))
#else
#define WEFT_CUDA_LACKS(feature)                                               \
  __attribute__((deprecated("Weft does not support " feature)))
#endif

/* These need WEFT_CUDA_FEATURE, the feature's name. */
#ifdef __cplusplus
#define WEFT_CUDA_NO_FUNCTION(name)                                            \
  extern "C++" __host__ __device__ cudaError_t name(...)                       \
      WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE);
#else
#define WEFT_CUDA_NO_FUNCTION(name)                                            \
  cudaError_t name() WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE);
#endif
#define WEFT_CUDA_NO_TYPE(name)                                                \
  typedef int name WEFT_CUDA_LACKS(WEFT_CUDA_FEATURE);
/* For a function that a library's unused inline functions may call. */
#define WEFT_CUDA_IF_EMITTED                                                   \
  __attribute__((error("Weft does not support " WEFT_CUDA_FEATURE)))

#ifdef __cplusplus
#define WEFT_CUDA_FEATURE "the driver API"
enum cudaDriverEntryPointQueryResult { cudaDriverEntryPointSuccess };
enum cudaGetDriverEntryPointFlags { cudaEnableDefault };
extern "C++" cudaError_t cudaGetDriverEntryPoint(...) WEFT_CUDA_IF_EMITTED;
#undef WEFT_CUDA_FEATURE

#define WEFT_CUDA_FEATURE "clusters"
extern "C++" cudaError_t
cudaOccupancyMaxActiveClusters(...) WEFT_CUDA_IF_EMITTED;
extern "C++" cudaError_t
cudaOccupancyMaxPotentialClusterSize(...) WEFT_CUDA_IF_EMITTED;
#undef WEFT_CUDA_FEATURE
#endif

#define WEFT_CUDA_FEATURE "sharing memory pools between processes"
WEFT_CUDA_NO_TYPE(cudaMemPoolPtrExportData)
#undef WEFT_CUDA_FEATURE

#define WEFT_CUDA_FEATURE "sharing memory with graphics libraries"
WEFT_CUDA_NO_TYPE(cudaGraphicsResource_t)
WEFT_CUDA_NO_TYPE(cudaExternalMemory_t)
WEFT_CUDA_NO_FUNCTION(cudaGraphicsMapResources)
#undef WEFT_CUDA_FEATURE

#define WEFT_CUDA_FEATURE "conditional nodes in graphs"
WEFT_CUDA_NO_TYPE(cudaGraphConditionalHandle)
#undef WEFT_CUDA_FEATURE

#endif /* WEFT_CUDA_UNSUPPORTED_H */
