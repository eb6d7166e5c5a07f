/* Annotations for NVIDIA's profilers, which do nothing when none is attached.
 */

#ifndef WEFT_CUDA_NV_TOOLS_EXT_H
#define WEFT_CUDA_NV_TOOLS_EXT_H

#include <stdint.h>

typedef uint64_t nvtxRangeId_t;

static __inline__ void nvtxMarkA(const char *__text) { (void)__text; }
static __inline__ int nvtxRangePushA(const char *__text) {
  return (void)__text, -2;
}
static __inline__ int nvtxRangePop(void) { return -2; }
static __inline__ nvtxRangeId_t nvtxRangeStartA(const char *__text) {
  return (void)__text, 0;
}
static __inline__ void nvtxRangeEnd(nvtxRangeId_t __range) { (void)__range; }

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA

#endif /* WEFT_CUDA_NV_TOOLS_EXT_H */
