//===- Distribute.cpp - Loops with more sums than registers ---------------===//
//
// An item that keeps a block of sums, as in a matrix product, needs a register
// for each. Loading the operands again is cheaper than spilling the sums, and
// every sum still takes its terms in the same order.
//
//===----------------------------------------------------------------------===//

#include "weft/CPU/Late/Passes.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

/// The registers that a loop needs for its operands.
static constexpr unsigned SpareRegisters = 3;
static constexpr unsigned MaxLoopSize = 1024;
/// All the parts together may be this much larger than the loop.
static constexpr double MaxGrowth = 1.75;

namespace {
/// A loop of one block. A slice is a set of its instructions, by position, that
/// needs none of the others.
class Distributor {
public:
  Distributor(BasicBlock &Body, const VectorUnit &Unit)
      : Body(Body), Unit(Unit), Code(make_pointer_range(Body)) {}
  void run();

private:
  struct Part {
    BitVector Slice;
    SmallVector<Instruction *> Results;
  };
  void addToSlice(Instruction &I, BitVector &Slice) const;
  unsigned countRegisters(const BitVector &Slice) const;
  SmallVector<Part> divide(unsigned Registers) const;
  void keepOnly(BasicBlock &BB, const BitVector &Slice) const;
  void moveIntoCopy(const Part &P);

  BasicBlock &Body;
  const VectorUnit &Unit;
  SmallVector<Instruction *> Code;
  DenseMap<const Value *, unsigned> Positions;
};
} // namespace

void Distributor::addToSlice(Instruction &I, BitVector &Slice) const {
  if (I.getParent() != &Body || Slice[Positions.at(&I)])
    return;
  Slice.set(Positions.at(&I));
  for (Value *Operand : I.operands())
    if (auto *Needed = dyn_cast<Instruction>(Operand))
      addToSlice(*Needed, Slice);
}

/// Of the vectors that \p Slice carries from one iteration to the next.
unsigned Distributor::countRegisters(const BitVector &Slice) const {
  unsigned Count = 0;
  for (auto [Position, Phi] : enumerate(Body.phis()))
    if (Slice[Position] && Phi.getType()->isVectorTy())
      Count += divideCeil(
          Body.getDataLayout().getTypeSizeInBits(Phi.getType()).getFixedValue(),
          Unit.Bits);
  return Count;
}

/// A part grows by the result that shares most with it, until it has
/// \p Registers.
SmallVector<Distributor::Part> Distributor::divide(unsigned Registers) const {
  BitVector Control(Code.size());
  addToSlice(*Body.getTerminator(), Control);
  SmallVector<Part> Left, Parts;
  for (Instruction *I : Code)
    if (any_of(I->users(), [&](User *U) { return !Positions.contains(U); }))
      addToSlice(*I, Left.emplace_back(Part{Control, {I}}).Slice);

  while (!Left.empty()) {
    Part &Grown = Parts.emplace_back(Part{Control, {}});
    while (!Left.empty()) {
      auto Joined = [&](const Part &P) {
        BitVector Both = P.Slice;
        return Both |= Grown.Slice;
      };
      Part *Next = min_element(Left, [&](const Part &A, const Part &B) {
        return Joined(A).count() < Joined(B).count();
      });
      if (!Grown.Results.empty() && countRegisters(Joined(*Next)) > Registers)
        break;
      Grown.Slice |= Next->Slice;
      append_range(Grown.Results, Next->Results);
      Left.erase(Next);
    }
  }
  return Parts;
}

void Distributor::keepOnly(BasicBlock &BB, const BitVector &Slice) const {
  for (auto [Position, I] : enumerate(to_vector(make_pointer_range(BB))))
    if (!Slice[Position]) {
      I->replaceAllUsesWith(PoisonValue::get(I->getType()));
      I->eraseFromParent();
    }
}

/// Has a copy of the loop, before it, compute the results of \p P.
void Distributor::moveIntoCopy(const Part &P) {
  BasicBlock *Before = *find_if(predecessors(&Body),
                                [&](BasicBlock *BB) { return BB != &Body; });
  ValueToValueMapTy Copies;
  BasicBlock *Copy = CloneBasicBlock(&Body, Copies, ".part", Body.getParent());
  Copy->moveBefore(&Body);
  Copies[&Body] = Copy;
  remapInstructionsInBlocks({Copy}, Copies);

  auto *Between =
      BasicBlock::Create(Body.getContext(), "next", Body.getParent(), &Body);
  BranchInst::Create(&Body, Between);
  Instruction *Test = Copy->getTerminator();
  Test->setSuccessor(Test->getSuccessor(0) == Copy, Between);
  Before->getTerminator()->replaceSuccessorWith(&Body, Copy);
  Body.replacePhiUsesWith(Before, Between);
  for (Instruction *Result : P.Results)
    Result->replaceUsesOutsideBlock(Copies[Result], &Body);
  keepOnly(*Copy, P.Slice);
}

void Distributor::run() {
  unsigned Needed = countRegisters(BitVector(Code.size(), true));
  unsigned Available = Unit.Registers - SpareRegisters;
  if (Needed <= Available)
    return;
  for (auto [Position, I] : enumerate(Code))
    Positions[I] = Position;
  SmallVector<Part> Parts =
      divide(divideCeil(Needed, divideCeil(Needed, Available)));
  unsigned Size = 0;
  for (const Part &P : Parts) {
    if (countRegisters(P.Slice) > Available)
      return;
    Size += P.Slice.count();
  }
  if (Parts.size() < 2 || Size > MaxGrowth * double(Code.size()))
    return;
  for (const Part &P : drop_end(Parts))
    moveIntoCopy(P);
  keepOnly(Body, Parts.back().Slice);
}

void weft::distributeLoops(Function &F, const VectorUnit &Unit) {
  for (BasicBlock *BB : to_vector(make_pointer_range(F)))
    if (isa<BranchInst>(BB->getTerminator()) && succ_size(BB) == 2 &&
        count(successors(BB), BB) == 1 && BB->hasNPredecessors(2) &&
        BB->size() <= MaxLoopSize &&
        none_of(*BB, [](Instruction &I) { return I.mayHaveSideEffects(); }))
      Distributor(*BB, Unit).run();
}
