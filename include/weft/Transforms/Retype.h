//===- Retype.h - Changing the type of a function ---------------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_RETYPE_H
#define WEFT_TRANSFORMS_RETYPE_H

#include "llvm/IR/InstrTypes.h"

namespace weft {

/// Replaces \p F with a function of type \p Ty, whose parameters begin with
/// those of \p F. Its returns and its calls are left for the caller to mend.
/// \p Receive makes the value of an old parameter from the new one, and is
/// needed if one that is in use changes its type.
llvm::Function *retype(
    llvm::Function &F, llvm::FunctionType *Ty,
    llvm::function_ref<llvm::Value *(llvm::Argument &Old, llvm::Argument &New)>
        Receive = nullptr);

/// Puts a call of type \p Ty before \p Call, to the same callee, with its
/// arguments and then \p More.
llvm::CallInst *copyCall(llvm::CallBase &Call, llvm::FunctionType *Ty,
                         llvm::ArrayRef<llvm::Value *> More = {});

} // namespace weft

#endif // WEFT_TRANSFORMS_RETYPE_H
