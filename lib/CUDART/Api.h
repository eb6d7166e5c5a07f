//===- Api.h - The runtime's own definitions of its functions ---*- C++ -*-===//
//
// A program calls the functions of Forwarding.cpp, and those call the ones in
// weft::cuda::api, in the one copy of the runtime that the process uses.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CUDART_API_H
#define WEFT_LIB_CUDART_API_H

#include "Tasks.h"
#include "weft/kernel.h"
#include <cuda_runtime_api.h>

// What only the code that weft-nvcc generates calls. A module is a program or
// a shared library, and goes by the address of its `__dso_handle`.
extern "C" {
#pragma GCC visibility push(default)

/// \p MaxThreads is 0 without launch bounds. \p Arch is 90 for compute_90.
void weft_cuda_add_kernel(const void *Module, const void *Function,
                          const weft_kernel *Code, size_t MaxThreads,
                          size_t Arch);
/// A variable that the host can name.
void weft_cuda_add_variable(const void *Module, void *Address, size_t Size,
                            size_t IsManaged);
/// A texture or surface reference.
void weft_cuda_add_reference(const void *Module, const void *OnHost,
                             cudaTextureObject_t *OnDevice);
/// Memory that kernels may change, which still has its initial value.
void weft_cuda_add_storage(const void *Module, void *Address, size_t Size,
                           size_t IsZero);
void weft_cuda_remove_module(const void *Module);

/// Calls \p Entry, unless a kernel has failed.
void weft_cuda_run_blocks(weft_entry Entry, const void *Args,
                          const weft_geometry *Geometry,
                          const weft_group_range *Blocks, void *Arena);
/// Ends the calling kernel, and with it all later work. The other parameters
/// describe a failed assertion, unless \p Condition is null.
void weft_cuda_fail(cudaError_t Error, const char *Condition, const char *File,
                    unsigned Line, const char *Function);
/// Called now and then by a kernel that may be waiting for another block.
void weft_cuda_poll();
/// A kernel's `malloc` and `free`.
void *weft_cuda_malloc(size_t Size);
void weft_cuda_free(void *Memory);

decltype(weft_cuda_push_configuration) weft_cuda_push_configuration_ptsz;

#pragma GCC visibility pop
}

namespace weft::cuda::api {
#define FUNCTION(Name, Arity) decltype(::Name) Name;
#define IN_STREAM(Name, Arity, Suffix) FUNCTION(Name, Arity)
#include "Functions.def"
} // namespace weft::cuda::api

#endif // WEFT_LIB_CUDART_API_H
