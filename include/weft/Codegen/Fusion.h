//===- Fusion.h - One kernel for a chain of launches ------------*- C++ -*-===//

#ifndef WEFT_CODEGEN_FUSION_H
#define WEFT_CODEGEN_FUSION_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace weft {

/// Links \p Steps, which have one kernel of free items each, into a module
/// whose kernel has each item run them in turn. It takes the parameters of them
/// all, and uses number `SameAs[I]` in place of number I. Refuses steps that
/// could then round differently.
llvm::Expected<std::unique_ptr<llvm::Module>>
fuseKernels(std::vector<std::unique_ptr<llvm::Module>> Steps,
            llvm::ArrayRef<uint32_t> SameAs);

} // namespace weft

#endif // WEFT_CODEGEN_FUSION_H
