//===- Errors.cpp - CUDA's last error and the device's --------------------===//

#include "Errors.h"
#include <atomic>
#include <cstdio>
#include <utility>

using namespace weft::cuda;

extern "C" {
/// Kernels store to this when an assertion fails.
__attribute__((visibility("default"))) std::atomic<int> weft_cuda_device_error;
}

static std::atomic<bool> HasFailedCheck;
static thread_local cudaError_t LastError = cudaSuccess;

cudaError_t weft::cuda::report(cudaError_t Error) {
  if (Error != cudaSuccess && Error != cudaErrorNotReady)
    LastError = Error;
  return Error;
}

static cudaError_t translate(weft_result Result) {
  switch (Result) {
  case WEFT_SUCCESS:
    return cudaSuccess;
  case WEFT_ERROR_INVALID_VALUE:
  case WEFT_ERROR_INVALID_ARGUMENT:
    return cudaErrorInvalidValue;
  case WEFT_ERROR_OUT_OF_MEMORY:
    return cudaErrorMemoryAllocation;
  case WEFT_ERROR_INVALID_KERNEL:
    // The code alone would not tell which CPU features are missing.
    std::fprintf(stderr, "weft: %s\n", weft_last_error());
    return cudaErrorNoKernelImageForDevice;
  case WEFT_ERROR_INVALID_GLOBAL_SIZE:
  case WEFT_ERROR_INVALID_LOCAL_SIZE:
    return cudaErrorInvalidConfiguration;
  case WEFT_ERROR_OUT_OF_RESOURCES:
    return cudaErrorLaunchOutOfResources;
  case WEFT_ERROR_CHECK:
    return cudaErrorIllegalAddress;
  default:
    return cudaErrorLaunchFailure;
  }
}

cudaError_t weft::cuda::report(weft_result Result) {
  return report(translate(Result));
}

cudaError_t weft::cuda::reportWait(weft_result Result) {
  if (Result == WEFT_ERROR_CHECK)
    HasFailedCheck = true;
  int Known = cudaSuccess;
  if (Result != WEFT_SUCCESS)
    weft_cuda_device_error.compare_exchange_strong(Known, translate(Result));
  return report(cudaError_t(weft_cuda_device_error.load()));
}

bool weft::cuda::hasFailedCheck() { return HasFailedCheck; }

void weft::cuda::clearDeviceError() { weft_cuda_device_error = cudaSuccess; }

cudaError_t cudaGetLastError() { return std::exchange(LastError, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return LastError; }

namespace {
struct Description {
  cudaError_t Code;
  const char *Name;
  const char *Text;
};
} // namespace

static Description describe(cudaError_t Error) {
  static constexpr Description Descriptions[] = {
#define DESCRIBE(Name, Value, Text) {Name, #Name, Text},
      WEFT_CUDA_FOR_EACH_ERROR(DESCRIBE)
#undef DESCRIBE
  };
  for (const Description &Known : Descriptions)
    if (Known.Code == Error)
      return Known;
  return {Error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t Error) { return describe(Error).Name; }

const char *cudaGetErrorString(cudaError_t Error) {
  return describe(Error).Text;
}
