//===- CallTree.cpp - The functions that are not inlined ------------------===//

#include "weft/Analysis/CallTree.h"
#include "weft/IR/Kernel.h"
#include "llvm/ADT/SCCIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;
using namespace weft;

Function *weft::getDefinedCallee(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  Function *Callee = Call ? Call->getCalledFunction() : nullptr;
  return Callee && !Callee->isDeclaration() ? Callee : nullptr;
}

bool weft::isUnknownCall(const Instruction &I) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && !Call->getCalledFunction() &&
         !Call->hasFnAttr(Attribute::NoSync) &&
         !Call->onlyAccessesInaccessibleMemory();
}

FunctionSet weft::getCallTree(Function &F) {
  FunctionSet Tree;
  Tree.insert(&F);
  addCallees(Tree);
  return Tree;
}

void weft::addCallees(FunctionSet &Functions) {
  for (size_t Next = 0; Next != Functions.size(); ++Next)
    for (Instruction &I : instructions(Functions[Next]))
      if (Function *Callee = getDefinedCallee(I))
        Functions.insert(Callee);
}

void weft::addCallers(FunctionSet &Functions) {
  for (size_t Next = 0; Next != Functions.size(); ++Next)
    for (Use &U : Functions[Next]->uses())
      if (auto *Call = dyn_cast<CallBase>(U.getUser());
          Call && Call->isCallee(&U))
        Functions.insert(Call->getFunction());
}

uint64_t FrameSizes::getOwnBytes(const Function &F) {
  const DataLayout &DL = F.getDataLayout();
  uint64_t Bytes = 0;
  for (const Instruction &I : instructions(F))
    if (const auto *Alloca = dyn_cast<AllocaInst>(&I))
      Bytes = SaturatingAdd<uint64_t>(
          Bytes, Alloca->getAllocationSize(DL).value_or(TypeSize::getZero()));
  // A kernel's items share its arguments.
  for (const Argument &Param : F.args())
    if (Param.hasByValAttr() && !isKernel(F))
      Bytes = SaturatingAdd(Bytes, Param.getPassPointeeByValueCopySize(DL));
  return Bytes;
}

namespace {
/// LLVM's own call graph always covers the whole module.
struct CallNode {
  Function *F = nullptr;
  SmallVector<CallNode *, 4> Callees;
};
} // namespace

template <> struct llvm::GraphTraits<CallNode *> {
  using NodeRef = CallNode *;
  using ChildIteratorType = CallNode **;
  static NodeRef getEntryNode(NodeRef N) { return N; }
  static ChildIteratorType child_begin(NodeRef N) { return N->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef N) { return N->Callees.end(); }
};

/// \p Functions have bodies, and hold all of their callees.
void FrameSizes::measure(ArrayRef<Function *> Functions) {
  MapVector<Function *, CallNode> Nodes;
  for (Function *F : Functions)
    Nodes[F].F = F;
  CallNode Top;
  for (auto &[F, Node] : Nodes) {
    Top.Callees.push_back(&Node);
    for (Instruction &I : instructions(F))
      if (Function *Callee = getDefinedCallee(I))
        Node.Callees.push_back(&Nodes.find(Callee)->second);
  }
  for (auto SCC = scc_begin(&Top); SCC->front() != &Top; ++SCC)
    for (CallNode *Node : *SCC) {
      uint64_t Below = 0;
      for (CallNode *Callee : Node->Callees)
        Below = std::max(Below, getDepth(*Callee->F));
      Depths[Node->F] = SaturatingAdd(getOwnBytes(*Node->F), Below);
      BottomUp.push_back(Node->F);
      if (SCC.hasCycle())
        Recursive.insert(Node->F);
    }
}

FrameSizes::FrameSizes(Module &M) {
  measure(filter_to_vector(make_pointer_range(M),
                           [](Function *F) { return !F->isDeclaration(); }));
}

FrameSizes::FrameSizes(Function &Root) {
  measure(getCallTree(Root).getArrayRef());
}
