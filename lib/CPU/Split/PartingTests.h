//===- PartingTests.h - Whether lock step still serves ----------*- C++ -*-===//

#ifndef WEFT_LIB_CPU_SPLIT_PARTINGTESTS_H
#define WEFT_LIB_CPU_SPLIT_PARTINGTESTS_H

#include "weft/IR/Variant.h"

namespace weft {

/// Each test is emitted at the builder, and is true for the items that have to
/// leave lock step. A flag tells the rest of their group.
class PartingTests {
public:
  /// Has \p Kernel clear the flag when it starts.
  PartingTests(llvm::IRBuilderBase &B, llvm::Function &Kernel,
               bool HasSubGroups);

  llvm::Value *leaveAlways() { return announce(B.getTrue()); }
  /// Whether another item has left.
  llvm::Value *testFlag();
  /// The same, with one answer for the whole group. \p MayChange says that an
  /// item could set the flag before the next barrier.
  llvm::Value *testFlagAfterBarrier(bool MayChange);
  /// Whether a lane that \p Mask names is missing, or has another mask.
  llvm::Value *testMembers(llvm::Value *Mask);
  /// In the header of a spin loop: whether it has kept other lanes waiting for
  /// long, or another item has left.
  llvm::Value *testPatience(llvm::BasicBlock &Preheader);
  /// Whether the group's items disagree at \p Branch, which gets the uniform
  /// condition that they agreed on otherwise. Takes barriers. \p MayLeave says
  /// that an item could set the flag before the next one.
  llvm::Value *testAgreement(llvm::Instruction &Branch, bool MayLeave);

private:
  llvm::Value *ballot(llvm::Value *Vote) {
    return createMarker(B, Marker::Ballot, Vote);
  }
  llvm::Value *getLaunchedLanes();
  llvm::Value *announce(llvm::Value *Leaves);
  void repeatBindings();

  llvm::IRBuilderBase &B;
  llvm::Function &Kernel;
  Variant Assumed;
  bool HasSubGroups;
  llvm::GlobalVariable *Flag;
  llvm::SmallVector<llvm::Instruction *> Bindings;
};

} // namespace weft

#endif // WEFT_LIB_CPU_SPLIT_PARTINGTESTS_H
