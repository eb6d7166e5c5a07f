//===- Memory.cpp - PTX's loads, stores, atomics and fences ---------------===//

#include "Addresses.h"
#include "weft/IR/Scopes.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;
using namespace weft::ptx;

/// Takes `.relaxed`, `.acquire` or the like.
static AtomicOrdering takeOrdering(Emitter &E, ArrayRef<StringRef> Allowed,
                                   AtomicOrdering Default) {
  return StringSwitch<AtomicOrdering>(E.takeAny(Allowed))
      .Case("relaxed", AtomicOrdering::Monotonic)
      .Case("acquire", AtomicOrdering::Acquire)
      .Case("release", AtomicOrdering::Release)
      .Case("acq_rel", AtomicOrdering::AcquireRelease)
      .Case("sc", AtomicOrdering::SequentiallyConsistent)
      .Default(Default);
}

static unsigned takeCount(Emitter &E) {
  StringRef Vector = E.takeAny({"v2", "v4"});
  return Vector.empty() ? 1 : Vector[1] - '0';
}

namespace {

/// What `ld` and `st` have in common.
struct Access {
  Access(Emitter &E, bool IsLoad);
  Align getAlign() const { return Align(Count * Width / 8); }
  template <class LoadOrStore> void qualify(LoadOrStore &I) const;

  unsigned Count, Width;
  Value *Pointer;
  /// One value has all the elements, and they move at once. A scan passes a
  /// flag and a sum to the next block that way.
  Type *Carrier;
  AtomicOrdering Ordering;
  SyncScope::ID Scope;
  bool IsVolatile, IsAtomic, MayPoll;
};

} // namespace

Access::Access(Emitter &E, bool IsLoad)
    : Count(takeCount(E)), Width(getWidth(E.getType())),
      Pointer(readAddress(E, IsLoad ? 1 : 0, takeSpace(E))),
      Ordering(takeOrdering(E, {"relaxed", IsLoad ? "acquire" : "release"},
                            AtomicOrdering::NotAtomic)),
      Scope(takeScope(E)) {
  unsigned Bits = Count * Width;
  // LLVM has no atomic access that wide for every processor.
  IsAtomic = Ordering != AtomicOrdering::NotAtomic && Bits <= 64;
  IsVolatile = !E.takeAny({"volatile", "mmio"}).empty() ||
               (Ordering != AtomicOrdering::NotAtomic && !IsAtomic);
  E.take("weak");
  bool IsHinted =
      !E.takeAny({"ca", "cg", "cs", "lu", "cv", "wb", "wt"}).empty();
  bool IsConstant = IsLoad && (E.take("nc") || E.getName() == "ldu");
  MayPoll =
      (IsHinted || E.isVolatile()) && !IsConstant && !IsVolatile && !IsAtomic;
  dropCacheAdvice(E, 2);

  Type *Element = getValueType(E.B.getContext(), E.getType());
  if (Count == 1)
    Carrier = Element;
  else if (Bits <= 64 && (IsVolatile || IsAtomic || MayPoll))
    Carrier = E.B.getIntNTy(Bits);
  else
    Carrier = FixedVectorType::get(Element, Count);
}

template <class LoadOrStore> void Access::qualify(LoadOrStore &I) const {
  I.setVolatile(IsVolatile);
  if (IsAtomic)
    I.setAtomic(Ordering, Scope);
  // As for __ldcg; see CacheHints.cpp.
  if (MayPoll)
    I.setMetadata(
        LLVMContext::MD_nontemporal,
        MDNode::get(I.getContext(), ConstantAsMetadata::get(ConstantInt::get(
                                        Type::getInt32Ty(I.getContext()), 1))));
}

static void emitLoad(Emitter &E) {
  IRBuilderBase &B = E.B;
  Access A(E, /*IsLoad=*/true);
  LoadInst *Whole = B.CreateAlignedLoad(A.Carrier, A.Pointer, A.getAlign());
  A.qualify(*Whole);
  if (!A.IsAtomic && A.Ordering == AtomicOrdering::Acquire)
    B.CreateFence(A.Ordering, A.Scope);
  for (auto [N, Register] : enumerate(E.getList(0, A.Count)))
    if (A.Count == 1)
      E.write(Register, Whole);
    else if (A.Carrier->isVectorTy())
      E.write(Register, B.CreateExtractElement(Whole, N));
    else
      E.write(Register, B.CreateTrunc(B.CreateLShr(Whole, N * A.Width),
                                      B.getIntNTy(A.Width)));
}

static void emitStore(Emitter &E) {
  IRBuilderBase &B = E.B;
  Access A(E, /*IsLoad=*/false);
  Value *Whole = Constant::getNullValue(A.Carrier);
  for (auto [N, Register] : enumerate(E.getList(1, A.Count))) {
    Value *Part = E.read(Register, E.getType());
    if (A.Count == 1)
      Whole = Part;
    else if (A.Carrier->isVectorTy())
      Whole = B.CreateInsertElement(Whole, Part, N);
    else
      Whole = B.CreateOr(
          B.CreateShl(convertBits(B, Part, A.Carrier), N * A.Width), Whole);
  }
  if (!A.IsAtomic && A.Ordering == AtomicOrdering::Release)
    B.CreateFence(A.Ordering, A.Scope);
  A.qualify(*B.CreateAlignedStore(Whole, A.Pointer, A.getAlign()));
}

static AtomicRMWInst::BinOp takeUpdate(Emitter &E) {
  if (E.getType() & (Floats | F16 | F16x2)) {
    E.require({"add"});
    E.take("noftz");
    return AtomicRMWInst::FAdd;
  }
  return StringSwitch<AtomicRMWInst::BinOp>(
             E.require({"add", "and", "or", "xor", "exch", "inc", "dec", "min",
                        "max"}))
      .Case("add", AtomicRMWInst::Add)
      .Case("and", AtomicRMWInst::And)
      .Case("or", AtomicRMWInst::Or)
      .Case("xor", AtomicRMWInst::Xor)
      .Case("exch", AtomicRMWInst::Xchg)
      .Case("inc", AtomicRMWInst::UIncWrap)
      .Case("dec", AtomicRMWInst::UDecWrap)
      .Case("min", E.isSigned() ? AtomicRMWInst::Min : AtomicRMWInst::UMin)
      .Case("max", E.isSigned() ? AtomicRMWInst::Max : AtomicRMWInst::UMax);
}

/// `atom`, and `red`, which has no result. The elements of a vector or a pair
/// are atomic each by itself.
static void emitAtomic(Emitter &E) {
  IRBuilderBase &B = E.B;
  unsigned First = E.getName() == "atom" ? 1 : 0;
  Value *Pointer = readAddress(E, First, takeSpace(E));
  AtomicOrdering Ordering =
      takeOrdering(E, {"relaxed", "acquire", "release", "acq_rel"},
                   AtomicOrdering::Monotonic);
  SyncScope::ID Scope = takeScope(E);
  if (First && (E.getType() & (Untyped | Integers)) && E.take("cas")) {
    Value *Expected = E.read(2), *New = E.read(3);
    return E.write(B.CreateExtractValue(
        B.CreateAtomicCmpXchg(
            Pointer, Expected, New, {}, Ordering,
            AtomicCmpXchgInst::getStrongestFailureOrdering(Ordering), Scope),
        0));
  }
  dropCacheAdvice(E, First + 2);
  AtomicRMWInst::BinOp Op = takeUpdate(E);
  uint64_t Offset = 0;
  auto Update = [&](Value *V) {
    Value *At = B.CreatePtrAdd(Pointer, B.getInt64(Offset));
    Offset += V->getType()->getScalarSizeInBits() / 8;
    return B.CreateAtomicRMW(Op, At, V, {}, Ordering, Scope);
  };
  auto UpdateHalf = [&](Value *Pair) {
    return convertBits(B, Update(convertBits(B, Pair, B.getHalfTy())),
                       B.getInt32Ty());
  };
  unsigned Count = takeCount(E);
  SmallVector<Value *> Old;
  for (const Operand &Register : E.getList(First + 1, Count)) {
    Value *V = E.read(Register, E.getType());
    if (E.getType() != F16x2) {
      Old.push_back(Update(V));
      continue;
    }
    Value *Low = UpdateHalf(V), *High = UpdateHalf(B.CreateLShr(V, 16));
    Old.push_back(B.CreateOr(B.CreateShl(High, 16), Low));
  }
  if (First)
    for (auto [Register, V] : zip(E.getList(0, Count), Old))
      E.write(Register, V);
}

static void emitFence(Emitter &E) {
  // Copies are not asynchronous here, and all see memory in the same way.
  if (E.take("proxy")) {
    E.require({"async", "alias"});
    takeSpace(E);
    return;
  }
  E.take("gl");
  AtomicOrdering Ordering = takeOrdering(
      E, {"sc", "acq_rel", "acquire", "release"},
      E.getName() == "membar" ? AtomicOrdering::SequentiallyConsistent
                              : AtomicOrdering::AcquireRelease);
  E.B.CreateFence(Ordering, takeScope(E));
}

static void emitCvta(Emitter &E) {
  bool IsToGeneric = !E.take("to");
  StringRef Space = takeSpace(E);
  if (Space.empty() ||
      (E.getType() == U32 && (IsToGeneric || Space != "shared")))
    E.refuse();
  Value *Address = E.readAsIs(E.getOperand(1));
  E.write(IsToGeneric ? createPointer(E, Address, Space) : Address);
}

static void emitSpaceTest(Emitter &E) {
  StringRef Space = takeSpace(E);
  if (Space.empty() || Space == "const")
    return E.refuse();
  E.write(callNVVM(E.B, "isspacep." + Space,
                   createPointer(E, E.readAsIs(E.getOperand(1)), "")));
}

/// `prefetch` and its like change nothing that a program may depend on.
static void emitCacheAdvice(Emitter &E) {
  takeSpace(E);
  E.dropModifiers("L1");
  E.dropModifiers("L2");
  E.takeAny({"fractional", "range"});
  for (unsigned N : seq(E.getNumOperands()))
    E.getOperand(N);
  if (E.getName() == "createpolicy")
    E.write(E.B.getInt64(0));
}

ArrayRef<InstructionRow> ptx::getMemoryInstructions() {
  constexpr unsigned Movable = Scalars | B8 | U8 | S8;
  constexpr unsigned Updatable = Untyped | LongIntegers | Floats | F16 | F16x2;
  static constexpr InstructionRow Rows[] = {
      {"applypriority", emitCacheAdvice},
      {"atom", emitAtomic, {Updatable}},
      {"createpolicy", emitCacheAdvice, {B64}},
      {"cvta", emitCvta, {U32 | U64}},
      {"discard", emitCacheAdvice},
      {"fence", emitFence},
      {"isspacep", emitSpaceTest},
      {"ld", emitLoad, {Movable}},
      {"ldu", emitLoad, {Movable}},
      {"membar", emitFence},
      {"prefetch", emitCacheAdvice},
      {"prefetchu", emitCacheAdvice},
      {"red", emitAtomic, {Updatable}},
      {"st", emitStore, {Movable}}};
  return Rows;
}
