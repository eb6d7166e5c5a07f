//===- ForeignObjects.h - Objects made with a toolkit's headers -*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_FOREIGNOBJECTS_H
#define WEFT_LIB_NVCC_FOREIGNOBJECTS_H

#include "llvm/Support/Error.h"

namespace weft::nvcc {

/// Fails if the file is an object that calls a function of CUDA's whose
/// parameters Weft lays out otherwise. A linker would only miss the symbol, and
/// for a shared library, only the loader.
llvm::Error refuseForeignObject(llvm::StringRef Path);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_FOREIGNOBJECTS_H
