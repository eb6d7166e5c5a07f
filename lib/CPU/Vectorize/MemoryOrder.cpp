//===- MemoryOrder.cpp - Short vectors that need no transposition ---------===//
//
// A bundle is one vector for each component. From the bundles that are stored,
// a search goes back through those that one operation makes. It ends at bundles
// that were loaded, and at any others, which then have to be interleaved.
//
//===----------------------------------------------------------------------===//

#include "MemoryOrder.h"
#include "llvm/Analysis/BlockFrequencyInfo.h"
#include "llvm/Analysis/BranchProbabilityInfo.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/VectorUtils.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include <map>
#include <set>

using namespace llvm;
using namespace weft;

/// In operations on a bundle.
static constexpr double TranspositionCost = 2;

static unsigned countOperands(const Vectors &Bundle) {
  auto *Call = dyn_cast<CallInst>(Bundle.front());
  return Call ? Call->arg_size() : cast<User>(Bundle.front())->getNumOperands();
}

static Vectors getOperands(const Vectors &Bundle, unsigned Index) {
  return map_to_vector<4>(Bundle, [&](Value *V) {
    return cast<Instruction>(V)->getOperand(Index);
  });
}

static bool isLaneWise(const Instruction &I) {
  if (auto *Call = dyn_cast<IntrinsicInst>(&I))
    return isTriviallyVectorizable(Call->getIntrinsicID());
  return isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst,
             FreezeInst, PHINode>(I) &&
         !I.isIntDivRem();
}

/// Whether one operation, which takes lanes one by one, makes all of \p Bundle.
static bool isAlike(const Vectors &Bundle) {
  auto *First = dyn_cast<Instruction>(Bundle.front());
  if (!First || !isLaneWise(*First) || all_equal(Bundle))
    return false;
  auto HasLanes = [&](unsigned Index) {
    auto *Ty = dyn_cast<VectorType>(First->getOperand(Index)->getType());
    return Ty && Ty->getElementCount() ==
                     cast<VectorType>(First->getType())->getElementCount();
  };
  auto Matches = [&](Value *V) {
    auto *I = dyn_cast<Instruction>(V);
    if (!I || I->getParent() != First->getParent() ||
        !I->isSameOperationAs(First))
      return false;
    if (auto *Phi = dyn_cast<PHINode>(I))
      return equal(Phi->blocks(), cast<PHINode>(First)->blocks());
    auto *Call = dyn_cast<CallInst>(I);
    return (!Call || Call->getCalledOperand() ==
                         cast<CallInst>(First)->getCalledOperand()) &&
           I->getMetadata(LLVMContext::MD_fpmath) ==
               First->getMetadata(LLVMContext::MD_fpmath);
  };
  return all_of(seq(countOperands(Bundle)), HasLanes) &&
         all_of(Bundle, Matches);
}

namespace {
class Reorderer {
public:
  Reorderer(const BlockFrequencyInfo &BFI, const VectorUnit &Unit)
      : BFI(BFI), Unit(Unit) {
    for (auto [Position, I] : enumerate(instructions(BFI.getFunction())))
      Positions[&I] = Position;
  }
  void addLoaded(const Vectors &Bundle, const Vectors &InMemory) {
    Reordered[Bundle] = InMemory;
  }
  /// Returns false if \p Bundle has to be interleaved in any case.
  bool addStored(const Vectors &Bundle, Instruction &At);
  /// \p Dying are the instructions that interleave the stored bundles now.
  bool isWorthwhile(SmallPtrSetImpl<Value *> &Dying);
  Vectors reorder(const Vectors &Bundle, Instruction &UsedAt);

private:
  double weigh(const Value *V) const;
  void visit(const Vectors &Bundle);
  void keep(const Vectors &Bundle);
  Vectors reorderPhis(const Vectors &Bundle);

  const BlockFrequencyInfo &BFI;
  const VectorUnit &Unit;
  /// comesBefore would number a whole block again after each insertion.
  DenseMap<const Value *, size_t> Positions;
  std::map<Vectors, Vectors> Reordered;
  /// The bundles that were found, and those that are needed as they are, too.
  std::set<Vectors> Found, Kept;
  double Gain = 0;
};
} // namespace

/// How often a step computes \p V.
double Reorderer::weigh(const Value *V) const {
  auto *I = dyn_cast<Instruction>(V);
  return I ? double(BFI.getBlockFreq(I->getParent()).getFrequency()) /
                 double(BFI.getEntryFreq().getFrequency())
           : 0;
}

void Reorderer::visit(const Vectors &Bundle) {
  if (!Found.insert(Bundle).second)
    return;
  if (Reordered.contains(Bundle)) {
    Gain += TranspositionCost * weigh(Bundle.front());
    return;
  }
  if (isAlike(Bundle)) {
    for (unsigned Index : seq(countOperands(Bundle)))
      visit(getOperands(Bundle, Index));
    return;
  }
  // One vector repeated takes one shuffle a piece, and one scalar none. Several
  // scalars are mostly the same for all steps, or neighbours in memory.
  auto IsSplat = [](Value *V) { return isa<Constant>(V) || getSplatValue(V); };
  double Cost = Bundle.front()->getType()->isIntOrIntVectorTy(1) ? 3 : 1;
  if (all_of(Bundle, IsSplat))
    Cost =
        all_equal(Bundle) || weigh(Bundle.front()) <= 1 ? 0 : TranspositionCost;
  else if (!all_equal(Bundle))
    Cost *= TranspositionCost;
  Gain -= Cost * *max_element(
                     map_to_vector(Bundle, [&](Value *V) { return weigh(V); }));
}

bool Reorderer::addStored(const Vectors &Bundle, Instruction &At) {
  if (!Reordered.contains(Bundle) && !isAlike(Bundle))
    return false;
  Gain += TranspositionCost * weigh(&At);
  visit(Bundle);
  return true;
}

void Reorderer::keep(const Vectors &Bundle) {
  if (!Kept.insert(Bundle).second)
    return;
  if (Reordered.contains(Bundle)) {
    Gain -= TranspositionCost * weigh(Bundle.front());
  } else if (isAlike(Bundle)) {
    Gain -= weigh(Bundle.front());
    for (unsigned Index : seq(countOperands(Bundle)))
      keep(getOperands(Bundle, Index));
  }
}

bool Reorderer::isWorthwhile(SmallPtrSetImpl<Value *> &Dying) {
  SmallPtrSet<Value *, 16> Needed;
  for (const Vectors &Bundle : Found)
    (Reordered.contains(Bundle) || isAlike(Bundle) ? Dying : Needed)
        .insert_range(Bundle);
  auto IsNeeded = [&](Value *V) {
    return isa<Instruction>(V) &&
           (Needed.contains(V) ||
            any_of(V->users(), [&](User *U) { return !Dying.contains(U); }));
  };
  for (const Vectors &Bundle : Found)
    if (any_of(Bundle, IsNeeded))
      keep(Bundle);
  return Gain > 0;
}

Vectors Reorderer::reorderPhis(const Vectors &Bundle) {
  auto &First = *cast<PHINode>(Bundle.front());
  Vectors Phis = map_to_vector<4>(Bundle, [&](Value *) -> Value * {
    return PHINode::Create(First.getType(), 2, First.getName(),
                           First.getIterator());
  });
  Reordered[Bundle] = Phis;
  for (auto [Index, From] : enumerate(First.blocks())) {
    // A switch may come here twice, and must bring the same values.
    unsigned Earliest = First.getBasicBlockIndex(From);
    Vectors Incoming = Earliest < Index ? getOperands(Phis, Earliest)
                                        : reorder(getOperands(Bundle, Index),
                                                  *From->getTerminator());
    for (auto [Phi, V] : zip(Phis, Incoming))
      cast<PHINode>(Phi)->addIncoming(V, From);
  }
  return Phis;
}

Vectors Reorderer::reorder(const Vectors &Bundle, Instruction &UsedAt) {
  if (auto Known = Reordered.find(Bundle); Known != Reordered.end())
    return Known->second;
  if (!isAlike(Bundle)) {
    VectorBuilder B(UsedAt.getContext(), Unit);
    B.SetInsertPoint(&UsedAt);
    return interleave(B, Bundle);
  }
  if (isa<PHINode>(Bundle.front()))
    return reorderPhis(Bundle);

  auto &Last = *cast<Instruction>(*max_element(Bundle, [&](Value *A, Value *B) {
    return Positions.at(A) < Positions.at(B);
  }));
  // A loop may lead back here, so the copies exist before their operands.
  Vectors Copies = map_to_vector<4>(Bundle, [&](Value *) -> Value * {
    Instruction *Copy = Last.clone();
    for (Value *Component : Bundle)
      Copy->andIRFlags(Component);
    Copy->insertBefore(Last.getIterator());
    return Copy;
  });
  Reordered[Bundle] = Copies;
  for (unsigned Index : seq(countOperands(Bundle)))
    for (auto [Copy, V] :
         zip(Copies, reorder(getOperands(Bundle, Index),
                             *cast<Instruction>(Copies.front()))))
      cast<Instruction>(Copy)->setOperand(Index, V);
  return Copies;
}

Vectors Transpositions::deinterleave(VectorBuilder &B,
                                     const Vectors &InMemory) {
  Vectors Elements = weft::deinterleave(B, InMemory);
  if (Elements.size() > 1)
    Loaded.push_back({to_vector_of<WeakTrackingVH, 4>(Elements),
                      to_vector_of<WeakTrackingVH, 4>(InMemory)});
  return Elements;
}

Vectors Transpositions::interleave(VectorBuilder &B, const Vectors &Elements) {
  BasicBlock &BB = *B.GetInsertBlock();
  Instruction *Before = BB.empty() ? nullptr : &BB.back();
  Vectors InMemory = weft::interleave(B, Elements);
  for (auto It = BB.rbegin(); It != BB.rend() && &*It != Before; ++It)
    Shuffles.emplace_back(&*It);
  if (Elements.size() > 1)
    Stored.push_back({to_vector_of<WeakTrackingVH, 4>(Elements),
                      to_vector_of<WeakTrackingVH, 4>(InMemory)});
  return InMemory;
}

/// The values, or none if any has been folded or deleted.
static Vectors getInstructions(ArrayRef<WeakTrackingVH> Handles) {
  return all_of(Handles,
                [](Value *V) { return isa_and_nonnull<Instruction>(V); })
             ? to_vector_of<Value *, 4>(Handles)
             : Vectors();
}

void Transpositions::cancel(Function &F, const DominatorTree &DT,
                            const VectorUnit &Unit) const {
  if (Stored.empty())
    return;
  LoopInfo LI(DT);
  BranchProbabilityInfo BPI(F, LI);
  BlockFrequencyInfo BFI(F, BPI, LI);
  Reorderer Plan(BFI, Unit);
  for (const Record &R : Loaded)
    if (Vectors Bundle = getInstructions(R.Elements); !Bundle.empty())
      Plan.addLoaded(Bundle, to_vector_of<Value *, 4>(R.InMemory));
  SmallVector<std::pair<Vectors, Vectors>> Roots;
  for (const Record &R : Stored) {
    Vectors Bundle = getInstructions(R.Elements),
            InMemory = getInstructions(R.InMemory);
    if (!Bundle.empty() && !InMemory.empty() &&
        Plan.addStored(Bundle, *cast<Instruction>(InMemory.front())))
      Roots.emplace_back(Bundle, InMemory);
  }
  SmallPtrSet<Value *, 32> Dying(from_range, Shuffles);
  if (!Plan.isWorthwhile(Dying))
    return;
  for (auto &[Bundle, InMemory] : Roots)
    for (auto [Old, New] :
         zip(InMemory,
             Plan.reorder(Bundle, *cast<Instruction>(InMemory.front()))))
      Old->replaceAllUsesWith(New);
}
