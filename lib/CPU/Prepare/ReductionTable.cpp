//===- ReductionTable.cpp - The updates that a thread holds back ----------===//

#include "ReductionTable.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/Transforms/Building.h"
#include "llvm/IR/Module.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned Buckets = 16384, ListLength = 16;
/// The table opens once so many updates have come in a short time.
static constexpr unsigned Burst = 64;
/// It closes for so many updates for each bucket.
static constexpr unsigned Pause = 64;

/// An open table starts with MaxCredit, and closes when it has none left.
struct ReductionTable::Policy {
  int MaxCredit, ForHit, ForFirstUse, ForEviction;
};

/// Where no other core has the line, an update of memory is quicker than a
/// mispredicted miss.
const ReductionTable::Policy ReductionTable::Combining = {4096, 8, -1, -128};
/// A sum of floats is a loop of swaps, which makes a hit worth more. But lists
/// fill the cache, so hits must begin long before the table is full.
const ReductionTable::Policy ReductionTable::Listing = {1024, 8, -1, -24};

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

/// Starts a function that takes the table and an i64.
static Function *startHelper(IRBuilderBase &B, Function &Entry,
                             StringRef Suffix) {
  Function *F = Function::Create(
      FunctionType::get(B.getVoidTy(), {B.getPtrTy(), B.getInt64Ty()},
                        /*isVarArg=*/false),
      GlobalValue::InternalLinkage, Entry.getName() + Suffix,
      Entry.getParent());
  for (Attribute Attr : Entry.getAttributes().getFnAttrs())
    if (!Attr.isStringAttribute() ||
        !Attr.getKindAsString().starts_with("weft-"))
      F->addFnAttr(Attr);
  F->addFnAttr(Attribute::NoInline);
  B.SetInsertPoint(BasicBlock::Create(F->getContext(), "entry", F));
  return F;
}

ReductionTable::ReductionTable(Function &Entry, const UpdateKind &Kind)
    : Kind(Kind), Rules(Kind.isAssociative() ? Combining : Listing) {
  IRBuilder<> B(&Entry.front().front());
  auto Each = [&](Type *Ty) { return ArrayType::get(Ty, Buckets); };
  Layout = StructType::get(
      Each(B.getPtrTy()),
      Each(ArrayType::get(Kind.Ty, Kind.isAssociative() ? 1 : ListLength)),
      Each(B.getInt8Ty()), Each(B.getInt16Ty()));
  if (!Kind.isAssociative())
    Drain = createDrain(Entry);
  Flush = createFlush(Entry);

  for (AllocaInst **Variable : {&NumUsed, &Mask, &Credit, &Direct, &Since})
    *Variable = B.CreateAlloca(B.getInt64Ty());
  Table = growArena(B, Entry.getDataLayout().getTypeAllocSize(Layout));
  emitClosing(B, Burst);
  B.CreateStore(B.getInt64(0), Credit);
  B.CreateStore(readClock(B), Since);
}

Value *ReductionTable::at(IRBuilderBase &B, Value *In, Field Which,
                          Value *Index) const {
  return B.CreateInBoundsGEP(Layout, In,
                             {B.getInt64(0), B.getInt32(Which), Index});
}

Function *ReductionTable::createDrain(Function &Entry) const {
  IRBuilder<> B(Entry.getContext());
  Function *F = startHelper(B, Entry, ".drain");
  Value *In = F->getArg(0), *Bucket = F->getArg(1);
  Value *Address = B.CreateLoad(B.getPtrTy(), at(B, In, Addresses, Bucket));
  Value *Length = B.CreateLoad(B.getInt8Ty(), at(B, In, Lengths, Bucket));
  Value *Terms = at(B, In, Operands, Bucket);
  Kind.emitSums(B, Address, Terms, B.CreateZExt(Length, B.getInt64Ty()));
  B.CreateRetVoid();
  return F;
}

/// Makes the updates that \p Bucket holds, and leaves it as it is.
void ReductionTable::emitDrain(IRBuilderBase &B, Value *In,
                               Value *Bucket) const {
  if (Drain) {
    B.CreateCall(Drain, {In, Bucket});
    return;
  }
  Value *Address = B.CreateLoad(B.getPtrTy(), at(B, In, Addresses, Bucket));
  Kind.emitUpdate(B, Address,
                  B.CreateLoad(Kind.Ty, at(B, In, Operands, Bucket)));
}

Function *ReductionTable::createFlush(Function &Entry) const {
  IRBuilder<> B(Entry.getContext());
  Function *F = startHelper(B, Entry, ".flush");
  Value *In = F->getArg(0), *Count = F->getArg(1);
  emitIf(B, B.CreateIsNotNull(Count), [&] {
    emitLoop(B, B.getInt64(0), Count, B.getInt64(1), "used", [&](Value *Index) {
      Value *Bucket = B.CreateLoad(B.getInt16Ty(), at(B, In, Used, Index));
      emitDrain(B, In, B.CreateZExt(Bucket, B.getInt64Ty()));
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
  B.CreateStore(Constant::getAllOnesValue(B.getInt64Ty()),
                at(B, Table, Addresses, B.getInt64(0)));
}

/// Opens the table if the last direct updates came quickly.
void ReductionTable::emitOpening(IRBuilderBase &B) const {
  Value *Now = readClock(B);
  Value *Taken = B.CreateSub(Now, get(B, Since));
  B.CreateStore(Now, Since);
  emitIf(
      B, B.CreateICmpULE(Taken, B.getInt64(1)),
      [&] {
        B.CreateMemSet(at(B, Table, Addresses, B.getInt64(0)), B.getInt8(-1),
                       Buckets * sizeof(uint64_t), Align(8))
            ->addFnAttr(Attribute::Cold);
        B.CreateStore(B.getInt64(Buckets - 1), Mask);
        B.CreateStore(B.getInt64(Rules.MaxCredit), Credit);
      },
      [&] { B.CreateStore(B.getInt64(Burst), Direct); });
}

void ReductionTable::emitHit(IRBuilderBase &B, Value *Bucket,
                             Value *Operand) const {
  add(B, Credit, Rules.ForHit);
  Value *Held = at(B, Table, Operands, Bucket);
  if (Kind.isAssociative()) {
    Value *Old = B.CreateLoad(Kind.Ty, Held);
    B.CreateStore(buildAtomicRMWValue(Kind.Op, B, Old, Operand), Held);
    return;
  }
  Value *Place = at(B, Table, Lengths, Bucket);
  Value *Length =
      B.CreateZExt(B.CreateLoad(B.getInt8Ty(), Place), B.getInt64Ty());
  emitIf(B, B.CreateICmpEQ(Length, B.getInt64(ListLength)),
         [&] { emitDrain(B, Table, Bucket); });
  Value *Next = B.CreateURem(Length, B.getInt64(ListLength));
  B.CreateStore(Operand, B.CreateInBoundsGEP(Kind.Ty, Held, Next));
  B.CreateStore(B.CreateTrunc(B.CreateAdd(Next, B.getInt64(1)), B.getInt8Ty()),
                Place);
}

void ReductionTable::emitInsertion(IRBuilderBase &B, Value *Bucket,
                                   Value *Address, Value *Operand) const {
  auto NoteUse = [&] {
    Value *Short = B.CreateTrunc(Bucket, B.getInt16Ty());
    B.CreateStore(Short, at(B, Table, Used, get(B, NumUsed)));
    add(B, NumUsed, 1);
    add(B, Credit, Rules.ForFirstUse);
  };
  auto Evict = [&] {
    emitDrain(B, Table, Bucket);
    B.CreateStore(B.CreateBinaryIntrinsic(Intrinsic::umin, get(B, Credit),
                                          B.getInt64(Rules.MaxCredit)),
                  Credit);
    add(B, Credit, Rules.ForEviction);
  };
  Value *Old = B.CreateLoad(B.getInt64Ty(), at(B, Table, Addresses, Bucket));
  emitIf(B, B.CreateICmpEQ(Old, B.getInt64(-1)), NoteUse, Evict);
  B.CreateStore(Address, at(B, Table, Addresses, Bucket));
  B.CreateStore(Operand, at(B, Table, Operands, Bucket));
  if (!Kind.isAssociative())
    B.CreateStore(B.getInt8(1), at(B, Table, Lengths, Bucket));
  emitIf(B, B.CreateIsNeg(get(B, Credit)), [&] {
    B.CreateCall(Flush, {Table, get(B, NumUsed)})->addFnAttr(Attribute::Cold);
    emitClosing(B, Pause * Buckets);
  });
}

void ReductionTable::collect(AtomicRMWInst &RMW) const {
  emitBefore(RMW, "", [&](IRBuilderBase &B) {
    B.SetCurrentDebugLocation(RMW.getDebugLoc());
    Value *Address = RMW.getPointerOperand();
    Value *Operand = Kind.emitOperand(B, RMW);
    Value *Cell = B.CreateLShr(B.CreatePtrToInt(Address, B.getInt64Ty()),
                               Log2_32(Kind.Ty->getScalarSizeInBits() / 8));
    Value *Bucket = B.CreateAnd(Cell, get(B, Mask));
    auto Bypass = [&] {
      Kind.emitUpdate(B, Address, Operand);
      emitIf(B, B.CreateIsNull(add(B, Direct, -1)), [&] { emitOpening(B); });
    };
    auto Miss = [&] {
      emitIf(B, B.CreateIsNotNull(get(B, Direct)), Bypass,
             [&] { emitInsertion(B, Bucket, Address, Operand); });
    };
    Value *Found = B.CreateLoad(B.getPtrTy(), at(B, Table, Addresses, Bucket));
    emitIf(
        B, B.CreateICmpEQ(Found, Address), [&] { emitHit(B, Bucket, Operand); },
        Miss);
  });
  RMW.eraseFromParent();
}

void ReductionTable::flushBefore(Instruction &Return) const {
  IRBuilder<> B(&Return);
  B.CreateCall(Flush, {Table, get(B, NumUsed)});
}
