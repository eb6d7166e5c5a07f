//===- LaunchHeader.h - Typed launch functions for C ------------*- C++ -*-===//

#ifndef WEFT_DATA_LAUNCHHEADER_H
#define WEFT_DATA_LAUNCHHEADER_H

#include "weft/IR/Kernel.h"

namespace weft {

/// Writes a header for C and C++ that declares each kernel's descriptor, and a
/// function `launch_<name>` that takes its arguments by their types.
void writeLaunchHeader(llvm::ArrayRef<Signature> Kernels,
                       llvm::raw_ostream &OS);

} // namespace weft

#endif // WEFT_DATA_LAUNCHHEADER_H
