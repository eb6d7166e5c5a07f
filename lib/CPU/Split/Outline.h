//===- Outline.h - One region as a function of its own ----------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_OUTLINE_H
#define WEFT_LIB_CPU_SPLIT_OUTLINE_H

#include "weft/Analysis/Context.h"

namespace weft {

/// Where a kernel keeps what outlives a region.
struct ContextMemory {
  /// Variables of the kernel. A region gets their values as arguments and
  /// commits new ones through pointers, so no item sees another's update.
  llvm::DenseMap<llvm::Instruction *, llvm::AllocaInst *> Scalars;
  llvm::SmallVector<llvm::GlobalVariable *> Arrays;
  /// The region that comes next, where all items agree on it.
  llvm::AllocaInst *Next = nullptr;
  /// The same for each item, where they may not.
  llvm::GlobalVariable *Waiting = nullptr;
};

struct OutlinedRegion {
  /// Its parameters are the kernel's, then the values of Reads, then the
  /// addresses of Commits.
  llvm::Function *Body = nullptr;
  llvm::SmallVector<llvm::AllocaInst *> Reads, Commits;
  /// The barrier that opens it, or the start of the kernel.
  llvm::DebugLoc Start;
};

/// Whether each item that runs \p R has to say for itself where it goes next.
/// The number of regions stands for having returned.
bool yieldsPerItem(const Region &R, const Regions &All);

/// Copies a region of \p Kernel, which stays as it is.
OutlinedRegion outlineRegion(llvm::Function &Kernel, const Regions &All,
                             unsigned Index, const ContextPlan &Plan,
                             const ContextMemory &Memory);

/// The type in which a value of type \p Ty is kept in an array.
llvm::Type *getKeptType(llvm::Type *Ty);

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_OUTLINE_H
