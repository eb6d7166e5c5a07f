//===- Check.cpp - The instrumentation of checked mode --------------------===//

#include "weft/Check/Check.h"
#include "Bounds.h"
#include "CheckerCalls.h"
#include "Claims.h"
#include "Images.h"
#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/check.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/ValueHandle.h"
#include "llvm/Transforms/IPO/AlwaysInliner.h"
#include "llvm/Transforms/Scalar/SROA.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

/// The most that a GPU moves in one instruction.
static constexpr Align WidestAccess = Align::Constant<16>();

namespace {

enum class Locality { Never, Sometimes, Always };

/// One range of memory that an instruction touches.
struct Access {
  /// These may be the results of loads, which guarding replaces.
  TrackingVH<Value> Pointer, Bytes;
  Align Alignment;
  /// weft_check_flag bits.
  unsigned Flags;
  Locality InLocalMemory = Locality::Never;
  Bounds Place = {};
};

struct MemoryInstruction {
  Instruction *Inst;
  SmallVector<Access, 2> Accesses;
};

} // namespace

/// Bounds and markers do not pass through calls, so there must be none.
static void inlineAllCalls(Module &M, ModuleAnalysisManager &AM) {
  for (Function &F : M) {
    if (F.isDeclaration())
      continue;
    for (Instruction &I : instructions(F))
      if (auto *Call = dyn_cast<CallBase>(&I))
        Call->removeFnAttr(Attribute::NoInline);
    if (isKernel(F))
      continue;
    F.removeFnAttr(Attribute::OptimizeNone);
    F.removeFnAttr(Attribute::NoInline);
    F.addFnAttr(Attribute::AlwaysInline);
  }
  AM.invalidate(M, AlwaysInlinerPass().run(M, AM));
}

static bool containsArray(Type *Ty) {
  return Ty->isArrayTy() || any_of(Ty->subtypes(), containsArray);
}

/// Moves variables into registers, so that pointers keep their bounds.
static void promoteVariables(Function &Kernel, FunctionAnalysisManager &FAM) {
  // SROA would delete an access at a constant index that is out of bounds.
  // Taking an array's address keeps it away.
  SmallVector<Instruction *> Pins;
  for (Instruction &I : Kernel.getEntryBlock())
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (containsArray(Alloca->getAllocatedType()))
        Pins.push_back(new PtrToIntInst(Alloca,
                                        Type::getInt64Ty(I.getContext()), "",
                                        std::next(I.getIterator())));
  removeUnreachableBlocks(Kernel);
  FAM.invalidate(Kernel, PreservedAnalyses::none());
  FAM.invalidate(Kernel, SROAPass(SROAOptions::PreserveCFG).run(Kernel, FAM));
  for (Instruction *Pin : Pins)
    Pin->eraseFromParent();
}

static SmallVector<Access, 2> getAccesses(Instruction &I) {
  IRBuilder<> B(&I);
  auto SizeOf = [&](Value *V) {
    return B.getInt64(I.getDataLayout().getTypeStoreSize(V->getType()));
  };
  unsigned Read = I.isAtomic() ? WEFT_CHECK_ATOMIC : 0;
  unsigned Write = Read | WEFT_CHECK_WRITE;

  if (auto *Load = dyn_cast<LoadInst>(&I))
    return {{Load->getPointerOperand(), SizeOf(Load), Load->getAlign(), Read}};
  if (auto *Store = dyn_cast<StoreInst>(&I))
    return {{Store->getPointerOperand(), SizeOf(Store->getValueOperand()),
             Store->getAlign(), Write}};
  if (auto *RMW = dyn_cast<AtomicRMWInst>(&I))
    return {{RMW->getPointerOperand(), SizeOf(RMW), RMW->getAlign(), Write}};
  if (auto *Swap = dyn_cast<AtomicCmpXchgInst>(&I))
    return {{Swap->getPointerOperand(), SizeOf(Swap->getNewValOperand()),
             Swap->getAlign(), Write}};

  SmallVector<Access, 2> Accesses;
  if (auto *Block = dyn_cast<MemIntrinsic>(&I)) {
    Value *Bytes = B.CreateZExt(Block->getLength(), B.getInt64Ty());
    if (auto *Copy = dyn_cast<MemTransferInst>(Block))
      Accesses.push_back({Copy->getRawSource(), Bytes,
                          Copy->getSourceAlign().valueOrOne(), Read});
    Accesses.push_back({Block->getRawDest(), Bytes,
                        Block->getDestAlign().valueOrOne(), Write});
  }
  return Accesses;
}

static Locality getLocality(const Value *Pointer) {
  auto IsLocal = [](const Value *Object) {
    const auto *Arg = dyn_cast<Argument>(Object);
    return Arg ? getParamKind(*Arg) == WEFT_PARAM_LOCAL
               : isLocalVariable(Object);
  };
  SmallVector<const Value *> Objects;
  getUnderlyingObjects(Pointer, Objects, /*LI=*/nullptr, /*MaxLookup=*/0);
  if (all_of(Objects, IsLocal))
    return Locality::Always;
  bool Never = all_of(Objects, [&](const Value *Object) {
    return isa<Argument, AllocaInst, Constant>(Object) && !IsLocal(Object);
  });
  return Never ? Locality::Never : Locality::Sometimes;
}

static SmallVector<MemoryInstruction, 0>
findMemoryInstructions(Function &Kernel, const Signature &Sig) {
  bool HasLocalMemory =
      !getLocalVariables(Kernel).empty() ||
      is_contained(map_range(Kernel.args(), getParamKind), WEFT_PARAM_LOCAL);
  SmallVector<MemoryInstruction, 0> Found;
  for (Instruction &I : instructions(Kernel)) {
    SmallVector<Access, 2> Accesses = getAccesses(I);
    for (Access &A : Accesses) {
      if (HasLocalMemory)
        A.InLocalMemory = getLocality(A.Pointer);
      if (Sig.LockStepVolatile && I.isVolatile())
        A.Flags |= WEFT_CHECK_LOCK_STEP;
    }
    if (!Accesses.empty())
      Found.push_back({&I, std::move(Accesses)});
  }
  return Found;
}

/// The runtime keeps a history for each unit, so larger ones are faster.
static unsigned getUnitShift(ArrayRef<MemoryInstruction> Instructions) {
  Align Unit(16);
  for (const MemoryInstruction &MI : Instructions)
    for (const Access &A : MI.Accesses)
      if (A.InLocalMemory != Locality::Never) {
        auto *Bytes = dyn_cast<ConstantInt>(&*A.Bytes);
        Unit = commonAlignment(std::min(Unit, A.Alignment),
                               Bytes ? Bytes->getZExtValue() : 1);
      }
  return Log2(Unit);
}

/// An uninitialized index must not let the optimizer delete a check.
static Value *freezeOffset(IRBuilderBase &B, const Access &A) {
  return isa<ConstantInt>(A.Place.Offset) ? A.Place.Offset
                                          : B.CreateFreeze(A.Place.Offset);
}

/// Makes \p I run only unless \p IsFault. Otherwise \p Report's code does, and
/// \p I yields zero.
static void guard(Instruction &I, Value *IsFault,
                  function_ref<void(IRBuilderBase &)> Report) {
  IRBuilder<> B(&I);
  if (IsFault == B.getFalse())
    return;

  Instruction *Fault, *Proceed;
  SplitBlockAndInsertIfThenElse(
      IsFault, I.getIterator(), &Fault, &Proceed,
      MDBuilder(I.getContext()).createUnlikelyBranchWeights());
  BasicBlock *Join = I.getParent();
  I.moveBefore(Proceed->getIterator());
  B.SetInsertPoint(Fault);
  Report(B);
  if (I.use_empty())
    return;

  Constant *Skipped = Constant::getNullValue(I.getType());
  // A failure would make the usual retry loop endless.
  if (isa<AtomicCmpXchgInst>(I))
    Skipped = ConstantStruct::getAnon(
        {Skipped->getAggregateElement(0u), B.getTrue()});
  B.SetInsertPoint(Join, Join->begin());
  PHINode *Result = B.CreatePHI(I.getType(), 2);
  I.replaceAllUsesWith(Result);
  Result->addIncoming(&I, I.getParent());
  Result->addIncoming(Skipped, Fault->getParent());
}

static void checkBounds(Instruction &I, const Access &A,
                        CheckerCalls &Checker) {
  IRBuilder<> B(&I);
  Value *Outside = B.CreateOr(
      B.CreateICmpUGT(A.Bytes, A.Place.Size),
      B.CreateICmpUGT(freezeOffset(B, A), B.CreateSub(A.Place.Size, A.Bytes)));
  guard(I, Outside, [&](IRBuilderBase &B) {
    Checker.outOfBounds(B, Checker.createSite(I, A.Flags), A.Place, A.Bytes);
  });
}

/// Judges by the offset, since a GPU's compiler aligns a variable for its
/// widest access, and its allocations are aligned for any.
static void checkAlignment(Instruction &I, const Access &A,
                           CheckerCalls &Checker) {
  Align Needed = std::min(A.Alignment, WidestAccess);
  if (Needed == Align(1))
    return;
  IRBuilder<> B(&I);
  Value *Excess = B.CreateAnd(freezeOffset(B, A), Needed.value() - 1);
  guard(I, B.CreateIsNotNull(Excess), [&](IRBuilderBase &B) {
    Checker.misaligned(B, Checker.createSite(I, A.Flags), A.Place, A.Bytes,
                       Needed);
  });
}

/// A pointer that has been through memory is judged by its address instead.
static void alignVariables(Module &M) {
  for (Function &F : M)
    for (Instruction &I : instructions(F))
      if (auto *Alloca = dyn_cast<AllocaInst>(&I))
        Alloca->setAlignment(std::max(Alloca->getAlign(), WidestAccess));
  for (GlobalVariable &GV : M.globals())
    if (GV.hasInitializer() || isLocalVariable(&GV))
      GV.setAlignment(std::max(GV.getAlign().valueOrOne(), WidestAccess));
}

/// The bits that \p I stores, as an i64, or null if it stores no scalar.
static Value *createWrittenBits(IRBuilderBase &B, Instruction &I) {
  auto *Store = dyn_cast<StoreInst>(&I);
  if (!Store)
    return nullptr;
  Value *Written = Store->getValueOperand();
  Type *Ty = Written->getType();
  if (Ty->isPointerTy())
    return B.CreatePtrToInt(Written, B.getInt64Ty());
  unsigned Bits = Ty->getPrimitiveSizeInBits();
  if (Bits == 0 || Bits > 64)
    return nullptr;
  return B.CreateZExt(B.CreateBitCast(Written, B.getIntNTy(Bits)),
                      B.getInt64Ty());
}

static void announce(Instruction &I, const Access &A, unsigned UnitShift,
                     CheckerCalls &Checker) {
  IRBuilder<> B(&I);
  if (A.InLocalMemory == Locality::Sometimes)
    B.SetInsertPoint(SplitBlockAndInsertIfThen(
        createMarker(B, Marker::IsLocal, &*A.Pointer), I.getIterator(),
        /*Unreachable=*/false));
  Value *Written = createWrittenBits(B, I);
  unsigned Flags = A.Flags | (Written ? WEFT_CHECK_VALUE : 0);
  Checker.accessLocal(B, Checker.createSite(I, Flags, UnitShift), A.Place,
                      A.Bytes, A.Pointer, Written);
}

static void announceBarriers(Function &Kernel, const Signature &Sig,
                             CheckerCalls &Checker) {
  unsigned Flags = Sig.IsCUDA ? WEFT_CHECK_RETURNS_ARRIVE : 0;
  for (CallInst *Barrier : findMarkerCalls(Kernel, Marker::Barrier)) {
    IRBuilder<> B(Barrier);
    Checker.arrive(B, Checker.createSite(*Barrier, Flags));
    B.SetInsertPoint(Barrier->getNextNode());
    Checker.depart(B);
  }
  for (CallInst *Barrier : findMarkerCalls(Kernel, Marker::SubGroupBarrier)) {
    IRBuilder<> B(Barrier);
    Checker.subGroupBarrier(B);
  }
}

static void instrument(Function &Kernel) {
  Signature Sig = getSignature(Kernel);
  FootprintClaims Claims(Kernel);
  SmallVector<MemoryInstruction, 0> Instructions =
      findMemoryInstructions(Kernel, Sig);
  unsigned UnitShift = getUnitShift(Instructions);
  CheckerCalls Checker(Kernel);

  BoundsTracker Tracker(Sig, Checker);
  for (MemoryInstruction &MI : Instructions)
    for (Access &A : MI.Accesses)
      A.Place = Tracker.get(A.Pointer);

  for (auto &[I, Accesses] : Instructions) {
    for (const Access &A : Accesses) {
      checkBounds(*I, A, Checker);
      if (Sig.IsCUDA)
        checkAlignment(*I, A, Checker);
    }
    for (const Access &A : Accesses) {
      Claims.check(*I, A.Flags, A.Place, A.Bytes, Tracker, Checker);
      if (A.InLocalMemory != Locality::Never)
        announce(*I, A, UnitShift, Checker);
    }
  }
  checkImageAccesses(Kernel, Sig, Checker);
  announceBarriers(Kernel, Sig, Checker);

  Sig.Checked = true;
  setSignature(Kernel, Sig);
  recordFootprint(Kernel, Claims.getFootprint());
}

PreservedAnalyses CheckPass::run(Module &M, ModuleAnalysisManager &AM) {
  SmallVector<Function *> Kernels = getKernels(M);
  erase_if(Kernels, [](Function *F) { return getSignature(*F).Checked; });
  if (Kernels.empty())
    return PreservedAnalyses::all();

  inlineAllCalls(M, AM);
  if (any_of(Kernels, [](Function *F) { return getSignature(*F).IsCUDA; }))
    alignVariables(M);
  auto &FAM = AM.getResult<FunctionAnalysisManagerModuleProxy>(M).getManager();
  for (Function *Kernel : Kernels) {
    promoteVariables(*Kernel, FAM);
    instrument(*Kernel);
  }
  return PreservedAnalyses::none();
}
