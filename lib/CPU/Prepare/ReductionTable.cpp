//===- ReductionTable.cpp - The updates that a thread holds back ----------===//

#include "ReductionTable.h"
#include "weft/Transforms/Building.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned Buckets = 4096;
/// The table opens once so many updates have come in a short time.
static constexpr unsigned Burst = 64;
/// A hit earns one credit, and an eviction costs many: where no other core has
/// the line, an update of memory is quicker than a mispredicted miss. With no
/// credit left the table closes, for Pause updates.
static constexpr unsigned EvictionPrice = 16, MaxCredit = 32 * EvictionPrice;
static constexpr unsigned Pause = 64 * Buckets;

/// Emits the time, in units of some tens of microseconds.
static Value *readClock(IRBuilderBase &B) {
  // Only the kernel may read AArch64's cycle counter. Its timer is slower.
  bool IsX86 = B.GetInsertBlock()->getModule()->getTargetTriple().isX86();
  return B.CreateLShr(B.CreateIntrinsic(IsX86 ? Intrinsic::readcyclecounter
                                              : Intrinsic::readsteadycounter,
                                        {}),
                      IsX86 ? 17 : 14);
}

static Value *get(IRBuilderBase &B, AllocaInst *Variable) {
  return B.CreateLoad(Variable->getAllocatedType(), Variable);
}

static Value *add(IRBuilderBase &B, AllocaInst *Variable, int64_t Amount) {
  Value *Sum = B.CreateAdd(get(B, Variable), B.getInt64(Amount));
  B.CreateStore(Sum, Variable);
  return Sum;
}

static Value *at(IRBuilderBase &B, AllocaInst *Array, Value *Index) {
  return B.CreateInBoundsGEP(Array->getAllocatedType(), Array, Index);
}

static void update(IRBuilderBase &B, AtomicRMWInst::BinOp Op, Value *Address,
                   Value *Operand) {
  B.CreateAtomicRMW(Op, Address, Operand, MaybeAlign(),
                    AtomicOrdering::Monotonic);
}

ReductionTable::ReductionTable(Function &Entry, AtomicRMWInst::BinOp Op,
                               Type *Ty)
    : Op(Op), Ty(Ty), Flush(emitFlush(Entry)) {
  IRBuilder<> B(&Entry.front().front());
  Value *Count = B.getInt32(Buckets);
  Addresses = B.CreateAlloca(B.getPtrTy(), Count, "private.addresses");
  Operands = B.CreateAlloca(Ty, Count, "private.operands");
  Used = B.CreateAlloca(B.getInt16Ty(), Count, "private.used");
  for (AllocaInst **Variable : {&NumUsed, &Mask, &Credit, &Direct, &Since})
    *Variable = B.CreateAlloca(B.getInt64Ty());
  emitClosing(B, Burst);
  B.CreateStore(B.getInt64(0), Credit);
  B.CreateStore(readClock(B), Since);
}

/// It takes Addresses, Operands, Used and NumUsed.
Function *ReductionTable::emitFlush(Function &Entry) const {
  IRBuilder<> B(Entry.getContext());
  Type *Ptr = B.getPtrTy();
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), {Ptr, Ptr, Ptr, B.getInt64Ty()},
                        /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Entry.getName() + ".flush",
      Entry.getParent());
  for (Attribute Attr : Entry.getAttributes().getFnAttrs())
    if (!Attr.isStringAttribute() ||
        !Attr.getKindAsString().starts_with("weft-"))
      F->addFnAttr(Attr);
  F->addFnAttr(Attribute::NoInline);
  B.SetInsertPoint(BasicBlock::Create(F->getContext(), "entry", F));
  auto Read = [&](unsigned Param, Type *Element, Value *Index) {
    return B.CreateLoad(Element,
                        B.CreateInBoundsGEP(Element, F->getArg(Param), Index));
  };
  Value *Count = F->getArg(3);
  emitIf(B, B.CreateIsNotNull(Count), [&] {
    emitLoop(B, B.getInt64(0), Count, B.getInt64(1), "used", [&](Value *Index) {
      Value *Bucket =
          B.CreateZExt(Read(2, B.getInt16Ty(), Index), B.getInt64Ty());
      Value *Address = Read(0, Ptr, Bucket);
      update(B, Op, Address, Read(1, Ty, Bucket));
    });
  });
  B.CreateRetVoid();
  return F;
}

/// Forgets what the table holds.
void ReductionTable::emitClosing(IRBuilderBase &B, unsigned For) const {
  B.CreateStore(B.getInt64(0), Mask);
  B.CreateStore(B.getInt64(0), NumUsed);
  B.CreateStore(B.getInt64(For), Direct);
  B.CreateStore(Constant::getNullValue(B.getPtrTy()), Addresses);
}

/// Opens the table if the last direct updates came quickly.
void ReductionTable::emitOpening(IRBuilderBase &B) const {
  Value *Now = readClock(B);
  Value *Taken = B.CreateSub(Now, get(B, Since));
  B.CreateStore(Now, Since);
  emitIf(
      B, B.CreateICmpULE(Taken, B.getInt64(1)),
      [&] {
        B.CreateMemSet(Addresses, B.getInt8(0), Buckets * sizeof(uint64_t),
                       Align(8))
            ->addFnAttr(Attribute::Cold);
        B.CreateStore(B.getInt64(Buckets - 1), Mask);
        B.CreateStore(B.getInt64(MaxCredit), Credit);
      },
      [&] { B.CreateStore(B.getInt64(Burst), Direct); });
}

void ReductionTable::emitInsertion(IRBuilderBase &B, Value *Bucket,
                                   Value *Address, Value *Operand) const {
  Value *Old = B.CreateLoad(B.getPtrTy(), at(B, Addresses, Bucket));
  Value *Held = B.CreateLoad(Ty, at(B, Operands, Bucket));
  B.CreateStore(Address, at(B, Addresses, Bucket));
  B.CreateStore(Operand, at(B, Operands, Bucket));
  auto NoteUse = [&] {
    Value *Short = B.CreateTrunc(Bucket, B.getInt16Ty());
    B.CreateStore(Short, at(B, Used, get(B, NumUsed)));
    add(B, NumUsed, 1);
  };
  auto Evict = [&] {
    update(B, Op, Old, Held);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umin, get(B, Credit),
                                          B.getInt64(MaxCredit)),
                  Credit);
    emitIf(B, B.CreateIsNeg(add(B, Credit, -int64_t(EvictionPrice))), [&] {
      B.CreateCall(Flush, {Addresses, Operands, Used, get(B, NumUsed)})
          ->addFnAttr(Attribute::Cold);
      emitClosing(B, Pause);
    });
  };
  emitIf(B, B.CreateIsNull(Old), NoteUse, Evict);
}

void ReductionTable::collect(AtomicRMWInst &RMW) const {
  emitBefore(RMW, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(RMW.getDebugLoc());
    Value *Address = RMW.getPointerOperand(), *Operand = RMW.getValOperand();
    if (RMW.getOperation() == AtomicRMWInst::Sub)
      Operand = B.CreateNeg(Operand);
    Value *Cell = B.CreateLShr(B.CreatePtrToInt(Address, B.getInt64Ty()),
                               Log2_32(Ty->getIntegerBitWidth() / 8));
    Value *Bucket = B.CreateAnd(Cell, get(B, Mask));
    auto Combine = [&] {
      Value *Held = at(B, Operands, Bucket);
      B.CreateStore(buildAtomicRMWValue(Op, B, B.CreateLoad(Ty, Held), Operand),
                    Held);
      add(B, Credit, 1);
    };
    auto Bypass = [&] {
      update(B, Op, Address, Operand);
      emitIf(B, B.CreateIsNull(add(B, Direct, -1)), [&] { emitOpening(B); });
    };
    Value *Found = B.CreateLoad(B.getPtrTy(), at(B, Addresses, Bucket));
    emitIf(B, B.CreateICmpEQ(Found, Address), Combine, [&] {
      emitIf(B, B.CreateIsNotNull(get(B, Direct)), Bypass,
             [&] { emitInsertion(B, Bucket, Address, Operand); });
    });
  });
  RMW.eraseFromParent();
}

void ReductionTable::flushBefore(Instruction &Return) const {
  IRBuilder<> B(&Return);
  B.CreateCall(Flush, {Addresses, Operands, Used, get(B, NumUsed)});
}
