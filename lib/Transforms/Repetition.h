//===- Repetition.h - Whether one loop repeats the body of another *- C++
//-*-===//

#ifndef WEFT_LIB_TRANSFORMS_REPETITION_H
#define WEFT_LIB_TRANSFORMS_REPETITION_H

#include "llvm/Analysis/ScalarEvolution.h"
#include "llvm/IR/Dominators.h"

namespace weft {

/// Runs the body of a short loop symbolically beside that of a main loop. Each
/// is one block. The short body is taken without its flags, which might hold
/// for its own iterations alone. Adds instructions to the main loop while it
/// lives.
class Repetition {
public:
  /// A phi of the short loop, and the main loop's for the same variable.
  using PhiPair = std::pair<llvm::PHINode *, llvm::PHINode *>;

  /// What the short body takes from outside has to dominate \p Start.
  Repetition(llvm::BasicBlock &Main, llvm::Instruction &Start,
             llvm::ScalarEvolution &SE, llvm::DominatorTree &DT)
      : Main(Main), Start(Start), SE(SE), DT(DT) {}
  Repetition(const Repetition &) = delete;
  ~Repetition();

  /// Whether \p Times runs of \p Body make the same stores as one of the main
  /// loop, and leave \p Phis the same. It has no phis and no terminator.
  bool run(llvm::ArrayRef<llvm::Instruction *> Body,
           llvm::ArrayRef<PhiPair> Phis, unsigned Times);
  /// Whether the last of those runs gave \p OfShort the value of \p OfMain.
  bool endsAs(llvm::Value *OfShort, llvm::Value *OfMain) const;

private:
  bool isKnown(llvm::Value *OfShort) const {
    return Values.contains(OfShort) || DT.dominates(OfShort, &Start);
  }
  llvm::Value *lookUp(llvm::Value *OfShort) const {
    return Values.lookup_or(OfShort, OfShort);
  }
  bool areEqual(llvm::Value *A, llvm::Value *B) const;
  bool doesSame(llvm::Instruction &Own, llvm::Instruction &Copy) const;
  bool runInstruction(llvm::Instruction &I);

  llvm::BasicBlock &Main;
  llvm::Instruction &Start;
  llvm::ScalarEvolution &SE;
  llvm::DominatorTree &DT;
  /// The short loop's values in the current run.
  llvm::DenseMap<llvm::Value *, llvm::Value *> Values;
  llvm::SmallVector<llvm::Instruction *> Originals, Copies;
  /// The first of Originals after the last store that has been matched.
  size_t AfterStore = 0;
};

/// What a phi of a loop of one block is in the next iteration.
inline llvm::Value *getNext(const llvm::PHINode &Phi) {
  return Phi.getIncomingValueForBlock(Phi.getParent());
}

} // namespace weft

#endif // WEFT_LIB_TRANSFORMS_REPETITION_H
