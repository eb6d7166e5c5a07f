//===- Images.h - Coordinates outside an image ------------------*- C++ -*-===//

#ifndef WEFT_LIB_CHECK_IMAGES_H
#define WEFT_LIB_CHECK_IMAGES_H

#include "CheckerCalls.h"
#include "weft/IR/Kernel.h"

namespace weft {

/// Reports the writes outside an image, and such reads unless their sampler has
/// an addressing mode. The accesses themselves are safe, and stay as they are.
void checkImageAccesses(llvm::Function &Kernel, const Signature &Sig,
                        CheckerCalls &Checker);

} // namespace weft

#endif // WEFT_LIB_CHECK_IMAGES_H
