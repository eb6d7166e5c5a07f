//===- Tasks.h - How Weft's libraries put work in a stream ------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_TASKS_H
#define WEFT_LIB_CUDART_TASKS_H

#include <driver_types.h>

/// A graph shows the task as a kernel. If \p Run fails, so does the device.
/// \p Release is called once it can never run again.
extern "C" [[gnu::visibility("default")]] cudaError_t
weft_cuda_submit_task(cudaStream_t Stream, cudaError_t (*Run)(void *),
                      void (*Release)(void *), void *Data);

#endif // WEFT_LIB_CUDART_TASKS_H
