//===- KernelNames.h - What the plugin tells the runtime --------*- C++ -*-===//
//
// A gpu.binary holds a tag and then bitcode. Whatever else the runtime must
// know of it is in the names of its kernels and their parameters.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_MLIR_KERNELNAMES_H
#define WEFT_LIB_MLIR_KERNELNAMES_H

#include <string_view>

namespace weft {

/// Says that the host code waits wherever it must. Without it, the program was
/// lowered for a runtime that ends each operation before it returns.
constexpr std::string_view BinaryTag = "weft-mlir-2\n";

/// A module with assertions has this kernel too. It sets the `int` that its
/// parameter points to if one of them has failed.
constexpr const char *FailureReaderName = "weft_read_failure";

/// The name of a memref's aligned pointer, if the kernel keeps within that
/// memref. The numbers are the rank, an element's bytes, and the parameter's
/// index, which makes the name unique.
constexpr const char *MemRefNameFormat = "memref.%u.%u.%u";

} // namespace weft

#endif // WEFT_LIB_MLIR_KERNELNAMES_H
