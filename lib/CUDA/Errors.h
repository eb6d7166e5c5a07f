//===- Errors.h - CUDA's last error and the device's ------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDA_ERRORS_H
#define WEFT_LIB_CUDA_ERRORS_H

#include "weft/weft.h"
#include <cuda_runtime_api.h>

namespace weft::cuda {

/// Returns \p Error. A failure also becomes the thread's last error.
cudaError_t report(cudaError_t Error);
cudaError_t report(weft_result Result);

/// Reports the result of waiting for commands. As on a GPU, a kernel's failure
/// is also the result of every later wait, until the device is reset.
cudaError_t reportWait(weft_result Result);
void clearDeviceError();
/// Whether any wait has found that checked mode reported a fault.
bool hasFailedCheck();

/// Gives the caller a result through the pointer that it passed.
template <typename T, typename U> cudaError_t answer(T *Out, const U &Value) {
  if (!Out)
    return report(cudaErrorInvalidValue);
  *Out = Value;
  return cudaSuccess;
}

} // namespace weft::cuda

#endif // WEFT_LIB_CUDA_ERRORS_H
