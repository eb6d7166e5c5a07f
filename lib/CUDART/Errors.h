//===- Errors.h - CUDA's last error and the device's ------------*- C++ -*-===//
//
// A kernel's failure stops all later work at once. As on a GPU, the program
// notices it at its next wait, and from then on nearly every call fails.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_ERRORS_H
#define WEFT_LIB_CUDART_ERRORS_H

#include "Api.h"
#include "weft/weft.h"

namespace weft::cuda {

/// Returns \p Error. A failure also becomes the thread's last error.
cudaError_t report(cudaError_t Error);
cudaError_t translate(weft_result Result);

/// Only the first failure counts, until the device is reset. Returns whether
/// this was it.
bool failDevice(cudaError_t Error);
cudaError_t getDeviceError();
/// What a wait for commands returns, if the runtime's own gave \p Result.
cudaError_t noticeErrors(weft_result Result = WEFT_SUCCESS);
/// The device's error, if a wait has returned it.
cudaError_t getNoticedError();
void clearDeviceError();
/// Whether any wait has found that checked mode reported a fault.
bool hasFailedCheck();

/// Gives the caller a result through the pointer that it passed.
template <typename T, typename U> cudaError_t answer(T *Out, const U &Value) {
  if (!Out)
    return cudaErrorInvalidValue;
  *Out = Value;
  return cudaSuccess;
}

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_ERRORS_H
