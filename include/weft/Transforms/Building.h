//===- Building.h - Pieces of IR that several stages build ------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_BUILDING_H
#define WEFT_TRANSFORMS_BUILDING_H

#include "weft/IR/Variant.h"

namespace weft {

/// Emits `do Body(I) while ((I += Step) < End)`, from \p Begin. The comparison
/// is unsigned, and the sum must not wrap.
void emitLoop(llvm::IRBuilderBase &B, llvm::Value *Begin, llvm::Value *End,
              llvm::Value *Step, const llvm::Twine &Name,
              llvm::function_ref<void(llvm::Value *)> Body);

/// Emits a branch with two arms. \p Else may be null.
void emitIf(llvm::IRBuilderBase &B, llvm::Value *Condition,
            llvm::function_ref<void()> Then,
            llvm::function_ref<void()> Else = nullptr);

/// Has \p Emit make blocks that run just before \p I, which then starts a block
/// called \p Name.
void emitBefore(llvm::Instruction &I, const llvm::Twine &Name,
                llvm::function_ref<void(llvm::IRBuilderBase &)> Emit);

/// Moves the body of \p Callee to the end of the builder's block, which has no
/// terminator yet, and erases the callee. Unlike inlining, this copies nothing
/// and leaves source locations as they are.
void moveBody(llvm::IRBuilderBase &B, llvm::Function &Callee,
              llvm::ArrayRef<llvm::Value *> Args);

/// Copies a function. The copy keeps the source locations of the original.
llvm::Function *copyFunction(llvm::Function &F);

/// The size in \p Dim of the group that is running, as i64.
llvm::Value *createGroupSize(llvm::IRBuilderBase &B, const Variant &V,
                             unsigned Dim);

} // namespace weft

#endif // WEFT_TRANSFORMS_BUILDING_H
