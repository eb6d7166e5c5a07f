//===- PathConditions.cpp - The comparisons that hold at a block ----------===//

#include "PathConditions.h"
#include "llvm/ADT/PostOrderIterator.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// These keep the time linear in the kernel's size.
static constexpr unsigned MaxLength = 48, MaxDepth = 8;

PathConditions::PathConditions(Function &F, const DominatorTree &DT,
                               IndexExprs &Exprs)
    : DT(DT), Exprs(Exprs) {
  ReversePostOrderTraversal Order(&F);
  for (BasicBlock *BB : drop_begin(Order)) {
    BasicBlock *Only = BB->getSinglePredecessor();
    const PathCondition *Known =
        Only ? onEdge(Only, BB) : at(DT[BB]->getIDom()->getBlock());
    OfBlock[BB] = Known;
  }
}

const PathCondition *PathConditions::onEdge(BasicBlock *From, BasicBlock *To) {
  auto *Branch = dyn_cast<BranchInst>(From->getTerminator());
  if (!Branch || all_equal(successors(From)))
    return at(From);
  return assume(at(From), Branch->getCondition(),
                Branch->getSuccessor(0) == To);
}

const PathCondition *PathConditions::append(const PathCondition *Known,
                                            unsigned Left,
                                            CmpInst::Predicate Relation,
                                            unsigned Right) {
  unsigned Length = Known ? Known->Length : 0;
  if (Length == MaxLength)
    return Known;
  Storage.push_back({Left, Relation, Right, Known, Length + 1});
  return &Storage.back();
}

/// `bool inside = a && b` is a phi that only one edge can make true.
const PathCondition *PathConditions::assumePhi(const PathCondition *Known,
                                               PHINode &Phi, bool Holds) {
  Use *Only = nullptr;
  for (Use &In : Phi.incoming_values())
    if (!match(In.get(), m_SpecificInt(!Holds)) && std::exchange(Only, &In))
      return Known;
  BasicBlock *Join = Phi.getParent();
  // Round a loop, the conditions would be those of an earlier iteration.
  if (!Only || DT.dominates(Join, Phi.getIncomingBlock(*Only)))
    return Known;
  SmallVector<const PathCondition *> OnTheWay;
  for (const PathCondition *C = onEdge(Phi.getIncomingBlock(*Only), Join);
       C && C != at(Join); C = C->Before)
    OnTheWay.push_back(C);
  for (const PathCondition *C : reverse(OnTheWay))
    Known = append(Known, C->Left, C->Relation, C->Right);
  return assume(Known, *Only, Holds);
}

const PathCondition *PathConditions::assume(const PathCondition *Known,
                                            Value *Condition, bool Holds) {
  if (Depth == MaxDepth)
    return Known;
  SaveAndRestore Deeper(Depth, Depth + 1);
  Value *A, *B;
  CmpPredicate Relation;
  if (match(Condition, m_Not(m_Value(A))))
    return assume(Known, A, !Holds);
  if (Holds ? match(Condition, m_LogicalAnd(m_Value(A), m_Value(B)))
            : match(Condition, m_LogicalOr(m_Value(A), m_Value(B))))
    return assume(assume(Known, A, Holds), B, Holds);
  if (auto *Phi = dyn_cast<PHINode>(Condition))
    return assumePhi(Known, *Phi, Holds);

  // C keeps truth values in integers.
  if (match(Condition, m_ICmp(Relation, m_ZExt(m_Value(A)), m_Zero())) &&
      ICmpInst::isEquality(Relation) && A->getType()->isIntegerTy(1))
    return assume(Known, A, Holds == (Relation == ICmpInst::ICMP_NE));
  if (match(Condition, m_Trunc(m_ZExt(m_Value(A)))) &&
      A->getType()->isIntegerTy(1))
    return assume(Known, A, Holds);

  if (auto *Compare = dyn_cast<ICmpInst>(Condition);
      Compare && isIndexType(Compare->getOperand(0)->getType()))
    return append(Known, Exprs.get(Compare->getOperand(0)),
                  Holds ? Compare->getPredicate()
                        : Compare->getInversePredicate(),
                  Exprs.get(Compare->getOperand(1)));
  if (isa<CmpInst>(Condition))
    return Known;
  return append(Known, Exprs.get(Condition), ICmpInst::ICMP_EQ,
                Exprs.addConstant(1, Holds));
}
