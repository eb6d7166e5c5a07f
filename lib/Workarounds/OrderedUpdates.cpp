//===- OrderedUpdates.cpp - Atomic updates with their order and scope -----===//
//
// LLVM 22 prints every atomicrmw that PTX has an instruction for as a bare
// `atom`, which is relaxed and has the GPU's scope. Any that needs more becomes
// inline assembly. The others LLVM turns into a compare-exchange, whose order
// and scope it keeps.
//
// Reproducer: test/PTX/updates.ll
//
//===----------------------------------------------------------------------===//

#include "InlinePTX.h"
#include "weft/IR/Scopes.h"
#include "weft/Target/GPU.h"
#include "weft/Workarounds/Workarounds.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace weft;

static std::string getFloatAddition(Type *Ty, unsigned Arch) {
  constexpr unsigned FirstArchWithBFloat = 90;
  if (Ty->isHalfTy())
    return "add.noftz.f16";
  if (Ty->isBFloatTy() && Arch >= FirstArchWithBFloat)
    return "add.noftz.bf16";
  return Ty->isFloatTy() ? "add.f32" : Ty->isDoubleTy() ? "add.f64" : "";
}

/// The operation and type of the instruction, or nothing if PTX has none.
static std::string getOperation(const AtomicRMWInst &RMW, unsigned Bits) {
  using Op = AtomicRMWInst;
  if (RMW.getOperation() == Op::FAdd)
    return getFloatAddition(RMW.getType(), getArch(*RMW.getModule()));
  static constexpr struct {
    Op::BinOp Operation;
    StringLiteral Name;
    unsigned MaxBits = 64;
  } Table[] = {{Op::Xchg, "exch.b"},
               {Op::Add, "add.u"},
               {Op::Sub, "add.u"},
               {Op::And, "and.b"},
               {Op::Or, "or.b"},
               {Op::Xor, "xor.b"},
               {Op::Min, "min.s"},
               {Op::Max, "max.s"},
               {Op::UMin, "min.u"},
               {Op::UMax, "max.u"},
               {Op::UIncWrap, "inc.u", 32},
               {Op::UDecWrap, "dec.u", 32}};
  for (auto [Operation, Name, MaxBits] : Table)
    if (Operation == RMW.getOperation() && Bits >= 32 && Bits <= MaxBits)
      return (Name + Twine(Bits)).str();
  return "";
}

/// Sequential consistency is a fence and then an acquiring update, as in
/// NVIDIA's own code.
static StringRef getSemantics(AtomicOrdering Order) {
  switch (Order) {
  case AtomicOrdering::Monotonic:
    return "relaxed";
  case AtomicOrdering::Release:
    return "release";
  case AtomicOrdering::AcquireRelease:
    return "acq_rel";
  default:
    return "acquire";
  }
}

static StringRef getScopeName(const AtomicRMWInst &RMW) {
  if (RMW.getSyncScopeID() == SyncScope::System)
    return "sys";
  return RMW.getSyncScopeID() == getDeviceScope(RMW.getContext()) ? "gpu"
                                                                  : "cta";
}

/// Empty for memory that no other thread sees.
static std::optional<StringRef> getSpaceSuffix(const AtomicRMWInst &RMW) {
  if (isa<AllocaInst>(getUnderlyingObject(RMW.getPointerOperand())))
    return std::nullopt;
  switch (RMW.getPointerAddressSpace()) {
  case NVPTXAS::ADDRESS_SPACE_GENERIC:
    return "";
  case NVPTXAS::ADDRESS_SPACE_GLOBAL:
    return ".global";
  case NVPTXAS::ADDRESS_SPACE_SHARED:
    return ".shared";
  default:
    return std::nullopt;
  }
}

static bool needsMoreThanBareAtom(const AtomicRMWInst &RMW) {
  return isStrongerThanMonotonic(RMW.getOrdering()) ||
         (RMW.getSyncScopeID() == SyncScope::System &&
          RMW.getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED);
}

static bool isNarrowAndBitwise(const AtomicRMWInst &RMW) {
  using Op = AtomicRMWInst;
  return is_contained({Op::And, Op::Or, Op::Xor}, RMW.getOperation()) &&
         RMW.getType()->getIntegerBitWidth() < 32;
}

/// Updates the whole word, as LLVM would have with a bare `atom`.
static AtomicRMWInst &widen(AtomicRMWInst &RMW) {
  IRBuilder<> B(&RMW);
  Type *Word = B.getInt32Ty();
  Value *Address = RMW.getPointerOperand(), *Operand = RMW.getValOperand();
  Value *Byte = B.CreateAnd(B.CreatePtrToInt(Address, Word), 3);
  Value *Shift = B.CreateShl(Byte, 3);
  auto Place = [&](Value *V) {
    return B.CreateShl(B.CreateZExt(V, Word), Shift);
  };
  // The other bytes stay as they are.
  Operand = RMW.getOperation() == AtomicRMWInst::And
                ? B.CreateNot(Place(B.CreateNot(Operand)))
                : Place(Operand);
  AtomicRMWInst *Wide = B.CreateAtomicRMW(
      RMW.getOperation(), B.CreatePtrAdd(Address, B.CreateNeg(Byte)), Operand,
      Align(4), RMW.getOrdering(), RMW.getSyncScopeID());
  RMW.replaceAllUsesWith(
      B.CreateTrunc(B.CreateLShr(Wide, Shift), RMW.getType()));
  RMW.eraseFromParent();
  return *Wide;
}

static void spellOut(AtomicRMWInst &RMW) {
  const DataLayout &DL = RMW.getDataLayout();
  unsigned Bits = DL.getTypeSizeInBits(RMW.getType());
  std::string Operation = getOperation(RMW, Bits);
  std::optional<StringRef> Space = getSpaceSuffix(RMW);
  if (Operation.empty() || !Space)
    return;

  IRBuilder<> B(&RMW);
  if (RMW.getOrdering() == AtomicOrdering::SequentiallyConsistent)
    B.CreateFence(RMW.getOrdering(), RMW.getSyncScopeID());
  Value *Address = RMW.getPointerOperand();
  Value *Operand =
      B.CreateBitOrPointerCast(RMW.getValOperand(), B.getIntNTy(Bits));
  if (RMW.getOperation() == AtomicRMWInst::Sub)
    Operand = B.CreateNeg(Operand);
  std::string Text = formatv("atom.{0}.{1}{2}.{3} $0, [$1], $2;",
                             getSemantics(RMW.getOrdering()), getScopeName(RMW),
                             *Space, Operation);
  Value *Old =
      createInlinePTX(B, Text, {Address, Operand}, /*TouchesMemory=*/true);
  RMW.replaceAllUsesWith(B.CreateBitOrPointerCast(Old, RMW.getType()));
  RMW.eraseFromParent();
}

void weft::spellOutOrderedUpdates(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (auto *RMW = dyn_cast<AtomicRMWInst>(&I);
        RMW && needsMoreThanBareAtom(*RMW))
      spellOut(isNarrowAndBitwise(*RMW) ? widen(*RMW) : *RMW);
}
