//===- Shapes.cpp - How values differ between items -----------------------===//
//
// An optimistic fixed point: every branch starts out uniform, and a shape only
// ever gets weaker.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Shapes.h"
#include "Strides.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/ModuleSlotTracker.h"
#include <set>

using namespace llvm;
using namespace weft;

bool weft::isPerItemOperation(const Instruction &I) {
  if (getCalledMarker(&I) || isa<FenceInst>(I))
    return false;
  if (isa<AllocaInst>(I) || I.isAtomic() || I.isVolatile())
    return true;
  return isa<CallBase>(I) && I.mayWriteToMemory() && !isAssumeLikeIntrinsic(&I);
}

Shapes::Shapes(Function &F)
    : Assumed(weft::getVariant(F)), DT(F), LI(DT), Order(DT, LI) {
  for (unsigned Dim : seq(3))
    Axes[Dim] = {Dim, 1, Assumed.getMaxExtent(Dim)};
  solve();
}

Shapes::Shapes(Function &F, const Tile &T)
    : Assumed(weft::getVariant(F)), DT(F), LI(DT), Order(DT, LI) {
  Axes[LaneAxis] = {T.LaneDim, 1, T.Width, 1, /*IsLanes=*/true};
  Axes[VectorAxis] = {T.LaneDim, T.Width, T.Vectors, T.Width};
  Axes[RowAxis] = {T.RowDim, 1, T.Rows, T.Width * T.Vectors};
  solve();
}

Shape Shapes::operator[](const Value *V) const {
  if (isa<Instruction>(V))
    return Known.lookup(V);
  return {{Stride::uniform(), Stride::uniform(), Stride::uniform()}};
}

static Stride evaluatePhi(const PHINode &Phi, bool IsJoin, StrideOf Operand) {
  Stride Same, Blended;
  for (const Value *Incoming : Phi.incoming_values()) {
    Stride S = Operand(Incoming);
    if (S.State == Stride::Unvisited)
      continue;
    if (auto *C = dyn_cast<ConstantInt>(Incoming))
      S.Zeros = std::min(64u, C->getValue().countr_zero());
    Same = meet(Same, S);
    if (Blended.State == Stride::Unvisited || Blended.isUniform())
      Blended = S;
    else if (!S.isUniform())
      Blended = blend(Blended, S);
  }
  if (Same.isLinear() && !IsJoin)
    return Same;
  return blend(Blended, Blended);
}

Shape Shapes::evaluate(const Instruction &I) const {
  Shape Result;
  for (auto [Index, Along] : enumerate(Axes)) {
    auto Operand = [&](const Value *V) { return (*this)[V][Index]; };
    // The first axis holds what differs per item even if it has only one.
    if (Along.Count == 1 && Index > 0)
      Result[Index] = Stride::uniform();
    else if (isPerItemOperation(I))
      Result[Index] = Stride::varying();
    else if (const auto *Phi = dyn_cast<PHINode>(&I))
      Result[Index] = evaluatePhi(*Phi, Order[*I.getParent()].IsJoin, Operand);
    else
      Result[Index] = deriveStride(I, Along, Assumed, Operand);
  }
  return Result;
}

void Shapes::solve() {
  // In this order only a loop's phis are visited before their operands.
  std::vector<const Instruction *> Sorted;
  DenseMap<const Value *, unsigned> Positions;
  std::set<unsigned> Work;
  for (const Frontiers::Node &N : Order.nodes())
    if (N.Block)
      for (const Instruction &I : *N.Block) {
        Work.insert(Work.end(), Positions[&I] = Sorted.size());
        Sorted.push_back(&I);
      }

  for (bool Diverged = true; std::exchange(Diverged, false);) {
    while (!Work.empty()) {
      const Instruction &I = *Sorted[Work.extract(Work.begin()).value()];
      Shape Old = Known.lookup(&I), New = evaluate(I);
      for (auto [Before, After] : zip(Old, New))
        After = meet(Before, After);
      if (New == Old)
        continue;
      Known[&I] = New;
      if (I.isTerminator() && !New.isUniform())
        Diverged |= Order.markDivergent(*I.getParent());
      for (const User *U : I.users())
        Work.insert(Positions.at(U));
    }
    if (!Diverged)
      break;
    Order.update();
    for (const Frontiers::Node &N : Order.nodes())
      if (N.Block && N.IsJoin)
        for (const PHINode &Phi : N.Block->phis())
          Work.insert(Positions.at(&Phi));
  }
}

raw_ostream &weft::operator<<(raw_ostream &OS, const Shape &S) {
  if (S.isUniform())
    return OS << "uniform";
  if (none_of(S, [](Stride Along) { return Along.isLinear(); }))
    return OS << "varying";
  OS << "strides (";
  interleaveComma(S, OS, [&](Stride Along) {
    if (!Along.isLinear())
      OS << "varying";
    else if (Along.isExact())
      OS << Along.Step;
    else if (Along.Bits)
      OS << Along.Step << " mod 2^" << unsigned(Along.Bits);
    else
      OS << "likely " << Along.Step;
  });
  return OS << ")";
}

void Shapes::print(raw_ostream &OS) const {
  const Function &F = *DT.getRoot()->getParent();
  ModuleSlotTracker Slots(F.getParent());
  Slots.incorporateFunction(F);
  for (const BasicBlock &BB : F) {
    BB.printAsOperand(OS, /*PrintType=*/false, Slots);
    OS << (Order.hasAllItems(BB) ? ": all items" : ": some items")
       << (Order[BB].Diverges ? ", diverges\n" : "\n");
    for (const Instruction &I : BB) {
      if (I.getType()->isVoidTy())
        continue;
      OS << "  ";
      I.printAsOperand(OS, /*PrintType=*/false, Slots);
      OS << ": " << (*this)[&I] << "\n";
    }
  }
}
