/* Annotations for NVIDIA's profilers, which do nothing when none is attached.
 */

#ifndef WEFT_CUDA_NV_TOOLS_EXT_H
#define WEFT_CUDA_NV_TOOLS_EXT_H

#pragma GCC system_header

#include <stddef.h>
#include <stdint.h>

#define NVTX_VERSION 3

typedef uint64_t nvtxRangeId_t;
typedef struct nvtxDomainRegistration_st *nvtxDomainHandle_t;
typedef struct nvtxStringRegistration_st *nvtxStringHandle_t;

typedef enum { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB } nvtxColorType_t;

typedef enum {
  NVTX_MESSAGE_UNKNOWN,
  NVTX_MESSAGE_TYPE_ASCII,
  NVTX_MESSAGE_TYPE_UNICODE,
  NVTX_MESSAGE_TYPE_REGISTERED
} nvtxMessageType_t;

typedef enum {
  NVTX_PAYLOAD_UNKNOWN,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT64,
  NVTX_PAYLOAD_TYPE_INT64,
  NVTX_PAYLOAD_TYPE_DOUBLE,
  NVTX_PAYLOAD_TYPE_UNSIGNED_INT32,
  NVTX_PAYLOAD_TYPE_INT32,
  NVTX_PAYLOAD_TYPE_FLOAT
} nvtxPayloadType_t;

typedef union {
  const char *ascii;
  const wchar_t *unicode;
  nvtxStringHandle_t registered;
} nvtxMessageValue_t;

typedef struct nvtxEventAttributes_v2 {
  uint16_t version, size;
  uint32_t category;
  int32_t colorType;
  uint32_t color;
  int32_t payloadType, reserved0;
  union payload_t {
    uint64_t ullValue;
    int64_t llValue;
    double dValue;
    uint32_t uiValue;
    int32_t iValue;
    float fValue;
  } payload;
  int32_t messageType;
  nvtxMessageValue_t message;
} nvtxEventAttributes_v2, nvtxEventAttributes_t;

#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))
#define NVTX_NO_PUSH_POP_TRACKING (-2)

#define WEFT_CUDA_IGNORE(name, ...)                                            \
  static __inline__ void name(__VA_ARGS__) {}
#define WEFT_CUDA_ANSWER(T, value, name, ...)                                  \
  static __inline__ T name(__VA_ARGS__) { return value; }
/* Each has forms for narrow text, wide text and attributes. */
#define WEFT_CUDA_EVENTS(prefix, suffix, ...)                                  \
  WEFT_CUDA_IGNORE(prefix##Mark##suffix, __VA_ARGS__)                          \
  WEFT_CUDA_ANSWER(int, NVTX_NO_PUSH_POP_TRACKING, prefix##RangePush##suffix,  \
                   __VA_ARGS__)                                                \
  WEFT_CUDA_ANSWER(nvtxRangeId_t, 0, prefix##RangeStart##suffix, __VA_ARGS__)
#define WEFT_CUDA_NAMES(suffix, Text)                                          \
  WEFT_CUDA_EVENTS(nvtx, suffix, Text)                                         \
  WEFT_CUDA_IGNORE(nvtxNameCategory##suffix, uint32_t __id, Text)              \
  WEFT_CUDA_IGNORE(nvtxNameOsThread##suffix, uint32_t __id, Text)              \
  WEFT_CUDA_IGNORE(nvtxDomainNameCategory##suffix, nvtxDomainHandle_t __in,    \
                   uint32_t __id, Text)                                        \
  WEFT_CUDA_ANSWER(nvtxDomainHandle_t, 0, nvtxDomainCreate##suffix, Text)      \
  WEFT_CUDA_ANSWER(nvtxStringHandle_t, 0, nvtxDomainRegisterString##suffix,    \
                   nvtxDomainHandle_t __in, Text)
WEFT_CUDA_NAMES(A, const char *__text)
WEFT_CUDA_NAMES(W, const wchar_t *__text)
WEFT_CUDA_EVENTS(nvtx, Ex, const nvtxEventAttributes_t *__event)
WEFT_CUDA_EVENTS(nvtxDomain, Ex, nvtxDomainHandle_t __in,
                 const nvtxEventAttributes_t *__event)
WEFT_CUDA_ANSWER(int, NVTX_NO_PUSH_POP_TRACKING, nvtxRangePop, void)
WEFT_CUDA_ANSWER(int, NVTX_NO_PUSH_POP_TRACKING, nvtxDomainRangePop,
                 nvtxDomainHandle_t __in)
WEFT_CUDA_IGNORE(nvtxRangeEnd, nvtxRangeId_t __range)
WEFT_CUDA_IGNORE(nvtxDomainRangeEnd, nvtxDomainHandle_t __in,
                 nvtxRangeId_t __range)
WEFT_CUDA_IGNORE(nvtxDomainDestroy, nvtxDomainHandle_t __in)
#undef WEFT_CUDA_NAMES
#undef WEFT_CUDA_EVENTS
#undef WEFT_CUDA_ANSWER
#undef WEFT_CUDA_IGNORE

#define nvtxMark nvtxMarkA
#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxNameCategory nvtxNameCategoryA
#define nvtxNameOsThread nvtxNameOsThreadA
#define nvtxDomainCreate nvtxDomainCreateA
#define nvtxDomainNameCategory nvtxDomainNameCategoryA
#define nvtxDomainRegisterString nvtxDomainRegisterStringA

#endif /* WEFT_CUDA_NV_TOOLS_EXT_H */
