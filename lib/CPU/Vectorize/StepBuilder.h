//===- StepBuilder.h - The values of a step, and who holds them -*- C++ -*-===//
//
// A step has one part for each vector of its tile. Parts that differ only along
// axes on which a value is uniform share that value: the first of them owns it.
//
// Within a part, a value has up to two forms. If a stride is proved for any of
// its bits, it has a scalar: its value in the first lane. Unless the stride is
// exact it has a vector, which is otherwise made from the scalar on demand.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_VECTORIZE_STEPBUILDER_H
#define WEFT_LIB_CPU_VECTORIZE_STEPBUILDER_H

#include "MemoryOrder.h"
#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

/// One value for each part. As masks, null means that every lane is active.
using PartValues = llvm::SmallVector<llvm::Value *, 4>;

class StepBuilder : public VectorBuilder {
public:
  StepBuilder(llvm::Function &Source, llvm::Function &Step,
              const RegionPlan &Plan, bool IsMasked);

  const RegionPlan &Plan;
  /// The whole step runs under a mask.
  const bool IsMasked;
  const Tile &T;
  const Shapes S;
  const AccessGroups Groups;
  /// The lanes that run the block being emitted.
  PartValues Masks;
  Transpositions Transposer;

  bool hasScalar(const llvm::Value *V) const;
  bool hasVector(const llvm::Value *V) const;
  bool isLaneUniform(const llvm::Value *V) const {
    return S[V][LaneAxis].isUniform();
  }

  unsigned getOwner(const llvm::Value *V, unsigned Part) const;
  llvm::SmallVector<unsigned, 4> getOwners(const llvm::Value *V) const;
  /// The lanes that are active in any part that shares \p Part's \p V.
  llvm::Value *getMask(const llvm::Value *V, unsigned Part);

  llvm::Value *getScalar(llvm::Value *V, unsigned Part);
  llvm::Value *getVector(llvm::Value *V, unsigned Part);
  llvm::Value *getLane(llvm::Value *V, unsigned Part, llvm::Value *Lane);
  void setScalar(llvm::Value *V, unsigned Part, llvm::Value *New) {
    Scalars[{V, Part}] = New;
  }
  void setVector(llvm::Value *V, unsigned Part, llvm::Value *New) {
    Vectors[{V, Part}] = New;
  }

  /// A vector for a scalar type. An aggregate or vector gets an aggregate of
  /// the wide types of its elements.
  llvm::Type *getWideType(llvm::Type *Ty) const;
  llvm::Value *createSplat(llvm::Value *Scalar);
  llvm::Value *createExtractLane(llvm::Value *Wide, llvm::Type *Ty,
                                 llvm::Value *Lane);
  llvm::Value *createInsertLane(llvm::Value *Wide, llvm::Value *Scalar,
                                llvm::Value *Lane);
  /// A select on wide values of any type.
  llvm::Value *createBlend(llvm::Value *Mask, llvm::Value *True,
                           llvm::Value *False);
  /// 0, Step, 2 * Step and so on.
  llvm::Constant *getSteps(llvm::Type *Ty, int64_t Step) const;
  llvm::Value *getAllLanes() { return createSplat(getTrue()); }
  /// One bit for each lane.
  llvm::Value *createBits(llvm::Value *Mask);
  llvm::Value *createAny(llvm::ArrayRef<llvm::Value *> OfMasks);

  /// A stack slot of the step.
  llvm::AllocaInst *createVariable(llvm::Type *Ty, const llvm::Twine &Name);
  /// A block after the current one.
  llvm::BasicBlock *createBlock(const llvm::Twine &Name);
  /// Emits both arms of a branch, and returns the merged results.
  PartValues createIfElse(llvm::Value *Likely,
                          llvm::function_ref<PartValues()> Then,
                          llvm::function_ref<PartValues()> Else);

  /// Copies \p I with each operand replaced, and without poison flags if they
  /// might not hold in the lane that a stride is counted from.
  llvm::Instruction *
  createCopy(llvm::Instruction &I,
             llvm::function_ref<llvm::Value *(llvm::Value *)> Operand);
  void copyFlags(llvm::Instruction &From, llvm::Value *To);

private:
  llvm::Function &Step;
  llvm::DenseMap<std::pair<const llvm::Value *, unsigned>, llvm::Value *>
      Scalars, Vectors;
};

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_STEPBUILDER_H
