//===- Switches.cpp - Large switches as trees of small ones ---------------===//
//
// While one case of a divergent switch runs, items may be waiting at each of
// the later ones. So both the analysis and the masks grow with the square of
// the cases, and a step tests every case. In a tree, items wait only at the
// branches beside the path, and a step skips the subtrees that no lane takes.
//
//===----------------------------------------------------------------------===//

#include "weft/Transforms/Switches.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

/// A uniform switch is one indirect jump, and is better left whole.
static constexpr unsigned MaxWholeCases = 64;
static constexpr unsigned MaxLeafCases = 16;

namespace {
using Case = std::pair<ConstantInt *, BasicBlock *>;

struct TreeBuilder {
  void emit(BasicBlock *In, ArrayRef<Case> Cases);

  SwitchInst &Switch;
  IRBuilder<> B{&Switch};
  /// For each target, a leaf for each edge that now leads there.
  MapVector<BasicBlock *, SmallVector<BasicBlock *, 1>> Edges;
};
} // namespace

void TreeBuilder::emit(BasicBlock *In, ArrayRef<Case> Cases) {
  B.SetInsertPoint(In);
  if (Cases.size() <= MaxLeafCases) {
    SwitchInst *Leaf =
        B.CreateSwitch(Switch.getCondition(), Switch.getDefaultDest());
    for (auto [Number, To] : Cases)
      Leaf->addCase(Number, To);
    for (BasicBlock *To : successors(Leaf))
      Edges[To].push_back(In);
    return;
  }
  size_t Half = Cases.size() / 2;
  auto CreateBlock = [&] {
    return BasicBlock::Create(B.getContext(), "cases", In->getParent(),
                              In->getNextNode());
  };
  BasicBlock *High = CreateBlock(), *Low = CreateBlock();
  B.CreateCondBr(B.CreateICmpULT(Switch.getCondition(), Cases[Half].first), Low,
                 High);
  emit(Low, Cases.take_front(Half));
  emit(High, Cases.drop_front(Half));
}

static void replaceByTree(SwitchInst &Switch) {
  auto Cases = map_to_vector(Switch.cases(), [](auto Handle) {
    return Case(Handle.getCaseValue(), Handle.getCaseSuccessor());
  });
  sort(Cases, [](const Case &L, const Case &R) {
    return L.first->getValue().ult(R.first->getValue());
  });
  BasicBlock *From = Switch.getParent();
  TreeBuilder Tree{Switch};
  Tree.emit(From, Cases);
  Switch.eraseFromParent();
  for (auto &[To, Leaves] : Tree.Edges)
    for (PHINode &Phi : To->phis()) {
      Value *Incoming = Phi.getIncomingValueForBlock(From);
      Phi.removeIncomingValueIf(
          [&](unsigned Edge) { return Phi.getIncomingBlock(Edge) == From; },
          /*DeletePHIIfEmpty=*/false);
      for (BasicBlock *Leaf : Leaves)
        Phi.addIncoming(Incoming, Leaf);
    }
}

void weft::splitLargeSwitches(Function &F) {
  for (BasicBlock *BB : to_vector(make_pointer_range(F)))
    if (auto *Switch = dyn_cast<SwitchInst>(BB->getTerminator());
        Switch && Switch->getNumCases() > MaxWholeCases)
      replaceByTree(*Switch);
}
