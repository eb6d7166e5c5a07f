//===- Errors.cpp - CUDA's last error and the device's --------------------===//

#include "Errors.h"
#include <atomic>
#include <cstdio>
#include <utility>

using namespace weft::cuda;

static std::atomic<cudaError_t> DeviceError, NoticedError;
/// Checked mode's faults fail every later wait too, but work goes on, so that
/// one run reports those of all kernels.
static std::atomic<cudaError_t> CheckError;
static std::atomic<bool> HasFailedCheck;
static thread_local cudaError_t LastError = cudaSuccess;

cudaError_t weft::cuda::report(cudaError_t Error) {
  if (Error != cudaSuccess && Error != cudaErrorNotReady)
    LastError = Error;
  return Error;
}

cudaError_t weft::cuda::translate(weft_result Result) {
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

bool weft::cuda::failDevice(cudaError_t Error) {
  cudaError_t None = cudaSuccess;
  return DeviceError.compare_exchange_strong(None, Error);
}

cudaError_t weft::cuda::getDeviceError() { return DeviceError; }

cudaError_t weft::cuda::noticeErrors(weft_result Result) {
  if (Result == WEFT_ERROR_CHECK) {
    HasFailedCheck = true;
    CheckError = translate(Result);
  } else if (Result != WEFT_SUCCESS) {
    failDevice(translate(Result));
  }
  if (cudaError_t Error = DeviceError)
    return NoticedError = Error;
  return CheckError;
}

cudaError_t weft::cuda::getNoticedError() { return NoticedError; }

void weft::cuda::clearDeviceError() {
  DeviceError = NoticedError = CheckError = cudaSuccess;
}

bool weft::cuda::hasFailedCheck() { return HasFailedCheck; }

cudaError_t api::cudaGetLastError() {
  return std::exchange(LastError, cudaSuccess);
}

cudaError_t api::cudaPeekAtLastError() { return LastError; }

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

const char *api::cudaGetErrorName(cudaError_t Error) {
  return describe(Error).Name;
}

const char *api::cudaGetErrorString(cudaError_t Error) {
  return describe(Error).Text;
}
