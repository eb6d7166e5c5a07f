//===- Building.h - Pieces of IR that several stages build ------*- C++ -*-===//

#ifndef WEFT_TRANSFORMS_BUILDING_H
#define WEFT_TRANSFORMS_BUILDING_H

#include "weft/IR/Variant.h"

namespace weft {

/// Builds loops and guards from the outside in, and then closes them in turn. A
/// loop's comparison is unsigned, and its sum must not wrap.
class LoopNest {
public:
  explicit LoopNest(llvm::IRBuilderBase &B) : B(B) {}

  void openIf(llvm::Value *Condition);
  /// Opens `do ... while ((I += Step) < End)`, and returns I.
  llvm::Value *openLoop(llvm::Value *Begin, llvm::Value *End, llvm::Value *Step,
                        const llvm::Twine &Name);
  /// Opens `for (; I < End; I += Step)`, which runs too few times to unroll.
  llvm::Value *openShortLoop(llvm::Value *Begin, llvm::Value *End,
                             llvm::Value *Step, const llvm::Twine &Name);
  /// Closes the innermost level.
  void close();
  unsigned depth() const { return Levels.size(); }

private:
  struct Level {
    /// Where the test at its top leaves for, if it has one.
    llvm::BasicBlock *After = nullptr;
    llvm::PHINode *Index = nullptr;
    llvm::Value *End = nullptr, *Step = nullptr;
    std::string Name;
  };
  void branchInto(Level &Guarded, llvm::Value *Condition);

  llvm::IRBuilderBase &B;
  llvm::SmallVector<Level, 2> Levels;
};

/// Emits `do Body(I) while ((I += Step) < End)`, from \p Begin.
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

/// Emits \p Vector, of 32 or 64 bits to a lane, as a value that the code
/// generator cannot look into. It takes no instruction.
llvm::Value *createOpaque(llvm::IRBuilderBase &B, llvm::Value *Vector);

/// The size in \p Dim of the group that is running, as i64.
llvm::Value *createGroupSize(llvm::IRBuilderBase &B, const Variant &V,
                             unsigned Dim);

} // namespace weft

#endif // WEFT_TRANSFORMS_BUILDING_H
