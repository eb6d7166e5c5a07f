//===- Overwrites.h - No output may replace a source ------------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_OVERWRITES_H
#define WEFT_LIB_NVCC_OVERWRITES_H

#include "weft/NVCC/Build.h"

namespace weft::nvcc {

/// Fails if -o or -MF names an input, or a file that one includes.
llvm::Error refuseOverwrites(const Job &J);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_OVERWRITES_H
