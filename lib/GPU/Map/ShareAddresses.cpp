//===- ShareAddresses.cpp - Addresses that differ by a constant -----------===//
//
// Two addresses whose sums have the same terms differ by the difference of
// their constants.
//
//===----------------------------------------------------------------------===//

#include "weft/Analysis/Addresses.h"
#include "weft/GPU/Map/Passes.h"
#include "llvm/ADT/DepthFirstIterator.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/IRBuilder.h"
#include <map>

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-share-addresses"
STATISTIC(NumShared, "Addresses computed from an earlier one");

void weft::shareAddresses(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  DominatorTree DT(F);
  struct Leader {
    Instruction *Access;
    uint64_t Constant;
  };
  using Terms = std::map<Value *, int64_t>;
  std::map<std::pair<Terms, Terms>, Leader> Leaders;
  for (DomTreeNode *Node : depth_first(DT.getRootNode()))
    for (Instruction &I : *Node->getBlock()) {
      Value *Address = getLoadStorePointerOperand(&I);
      if (!Address || DL.getIndexTypeSizeInBits(Address->getType()) != 64)
        continue;
      Sum S = decomposeAccessed(I);
      Leader &L =
          Leaders[{Terms(S.Terms.begin(), S.Terms.end()),
                   Terms(S.UnsignedTerms.begin(), S.UnsignedTerms.end())}];
      if (!L.Access || !DT.dominates(L.Access, &I)) {
        L = {&I, uint64_t(S.Constant)};
        continue;
      }
      ++NumShared;
      IRBuilder<> B(&I);
      Value *Shared = getLoadStorePointerOperand(L.Access);
      uint64_t Distance = S.Constant - L.Constant;
      I.setOperand(isa<StoreInst>(I),
                   Distance ? B.CreatePtrAdd(Shared, B.getInt64(Distance))
                            : Shared);
    }
}
