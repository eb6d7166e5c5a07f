//===- Partings.h - Where lock step may not be enough -----------*- C++ -*-===//
//
// In lock step, items that part at a branch wait until the others have caught
// up. That goes wrong if the others, meanwhile, need something of them. These
// analyses find where that may happen, and change no IR.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_ANALYSIS_PARTINGS_H
#define WEFT_ANALYSIS_PARTINGS_H

#include "weft/Analysis/Shapes.h"

namespace weft {

/// The branches after which items may wait at different barriers with members,
/// or at one in different iterations. \p S describes a whole box.
llvm::SmallVector<llvm::Instruction *> findPartingBranches(const Shapes &S);

/// The sub-group operations whose members may be on their way to another call,
/// or to another iteration. \p S describes one sub-group.
llvm::SmallVector<llvm::CallInst *> findPartedCalls(const Shapes &S);

/// Those of \p SpinLoops that may go round while a lane waits for them to end.
/// \p S describes one sub-group.
llvm::SmallVector<llvm::BasicBlock *>
findPartedLoops(llvm::ArrayRef<llvm::BasicBlock *> SpinLoops, const Shapes &S);

} // namespace weft

#endif // WEFT_ANALYSIS_PARTINGS_H
