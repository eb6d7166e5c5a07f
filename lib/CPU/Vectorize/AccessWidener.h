//===- AccessWidener.h - One group of accesses, for a step ------*- C++ -*-===//
//
// Memory.cpp has the forms for lanes that lie in order, Windows.cpp those for
// lanes that only lie close together, and Scattered.cpp the rest.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_CPU_VECTORIZE_ACCESSWIDENER_H
#define WEFT_LIB_CPU_VECTORIZE_ACCESSWIDENER_H

#include "Interleave.h"
#include "StepBuilder.h"
#include "weft/CPU/Plan/RegionPlan.h"

namespace weft {

/// Emits one group of accesses as its plan says. A strategy's function handles
/// one part, and returns what was loaded, by element, unless it has recorded
/// that itself.
class AccessWidener {
public:
  AccessWidener(StepBuilder &B, const AccessPlan &Plan)
      : B(B), Plan(Plan), A(Plan.Site.Lanes), Group(Plan.Site.Group),
        I(*Group.Leader), Ptr(llvm::getLoadStorePointerOperand(&I)),
        Ty(llvm::getLoadStoreType(&I)), WideTy(B.getWideType(Ty)),
        IsLoad(llvm::isa<llvm::LoadInst>(I)),
        Parts(IsLoad || Group.size() == 1
                  ? B.getOwners(&I)
                  : llvm::to_vector<4>(llvm::seq(B.T.getParts()))) {}
  void emit();

private:
  llvm::Value *getMask(unsigned Part) {
    return IsLoad || Group.size() == 1 ? B.getMask(&I, Part) : B.Masks[Part];
  }
  llvm::Value *getStored(llvm::Instruction *Member, unsigned Part) {
    return Member ? B.getVector(Member->getOperand(0), Part)
                  : llvm::PoisonValue::get(WideTy);
  }
  llvm::Value *anchor(llvm::Value *Address);
  llvm::Value *getFirstAddress(unsigned Part);
  llvm::Value *rewindToGroup(llvm::Value *LeaderAddress);
  llvm::Value *tag(llvm::Instruction *New);
  llvm::Value *move(llvm::Type *MovedTy, llvm::Value *Address,
                    llvm::Value *Mask, llvm::Value *Stored);

  /// \p First is the first lane's address if a test has found it, or null.
#define STRATEGY(NAME, TEXT, OPTIONAL)                                         \
  Vectors emit##NAME(unsigned Part, llvm::Value *First);
#include "weft/CPU/Plan/Strategies.def"
  Vectors emit(Strategy Which, unsigned Part, llvm::Value *First = nullptr);
  void emitWithStrideTest();
  void record(unsigned Part, llvm::ArrayRef<llvm::Value *> Loaded);

  llvm::Value *
  emitOffset(const Sum &Address, unsigned Part,
             llvm::function_ref<llvm::Value *(llvm::Value *)> Varying);
  Vectors getAllStored(unsigned Part);
  Vectors getEvenAddresses(unsigned Part);
  Vectors getLaneAddresses(unsigned Part, llvm::Type *MovedTy);
  Vectors moveChunks(unsigned Part, const Vectors &Stored);
  Vectors lookUp(llvm::Value *Words, llvm::Value *Offsets);
  llvm::Value *emitOffsets(const Sum &Address, unsigned Part);

  StepBuilder &B;
  const AccessPlan &Plan;
  const Access &A;
  const AccessGroup &Group;
  llvm::Instruction &I;
  llvm::Value *Ptr;
  llvm::Type *Ty, *WideTy;
  bool IsLoad;
  llvm::SmallVector<unsigned, 4> Parts;
};

} // namespace weft

#endif // WEFT_LIB_CPU_VECTORIZE_ACCESSWIDENER_H
