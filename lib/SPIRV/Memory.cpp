//===- Memory.cpp - Variables, and accesses through pointers --------------===//

#include "BuiltinCalls.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace weft::spirv;

//===----------------------------------------------------------------------===//
// Variables
//===----------------------------------------------------------------------===//

static MaybeAlign getDeclaredAlignment(Reader &R) {
  return R.getAlignment(
      R.Notes.getNumber(R.Current->Result, spv::DecorationAlignment));
}

/// \p Seen keeps a part that comes again from being looked at again.
static bool isUndefined(Reader &R, Id Name, DenseSet<uint64_t> &Seen) {
  if (!Seen.insert(Name).second || R.getDefiner(Name, spv::OpUndef))
    return true;
  const Inst *Whole = R.getDefiner(Name, spv::OpConstantComposite);
  return Whole && all_of(Whole->Operands,
                         [&](Id Part) { return isUndefined(R, Part, Seen); });
}

/// Null if the variable has none. Unlike a value, it may be large.
static Constant *readInitializer(Reader &R, Type *Ty) {
  if (DenseSet<uint64_t> Seen;
      R.Operands.size() < 2 || isUndefined(R, R.word(1), Seen))
    return nullptr;
  auto *Initial =
      dyn_cast_or_null<Constant>(R.Definitions.lookup(R.word(1)).IR);
  if (Initial && !isa<Function>(Initial) && Initial->getType() == Ty &&
      !R.getDefiner(R.word(1), spv::OpConstantSampler))
    return Initial;
  return R.fail("its initializer is not a constant of its type");
}

AllocaInst *weft::spirv::createVariable(Reader &R, Type *Ty) {

  BasicBlock &Entry = R.GetInsertBlock()->getParent()->getEntryBlock();
  return new AllocaInst(Ty, PrivateSpace, nullptr,
                        R.M.getDataLayout().getABITypeAlign(Ty), "",
                        Entry.getTerminator()->getIterator());
}

static Value *readPrivateVariable(Reader &R, Type *Ty) {
  if (!R.GetInsertBlock())
    return R.fail("it must be in a block");
  AllocaInst *Slot = createVariable(R, Ty);
  Slot->setAlignment(getDeclaredAlignment(R).value_or(Slot->getAlign()));
  Constant *Initial = readInitializer(R, Ty);
  if (Initial && Ty->isAggregateType()) {
    auto *Copy = new GlobalVariable(
        R.M, Ty, /*isConstant=*/true, GlobalValue::PrivateLinkage, Initial,
        "initial.value", nullptr, GlobalValue::NotThreadLocal, ConstantSpace);
    Copy->setAlignment(Slot->getAlign());
    R.CreateMemCpy(Slot, Slot->getAlign(), Copy, Slot->getAlign(),
                   R.M.getDataLayout().getTypeAllocSize(Ty));
  } else if (Initial) {
    R.CreateAlignedStore(Initial, Slot, Slot->getAlign());
  }
  return Slot;
}

static Value *readModuleVariable(Reader &R, Type *Ty) {
  unsigned Space = R.resultType()->getPointerAddressSpace();
  if (Space == PrivateSpace || Space == GenericSpace)
    return R.fail("a variable outside functions cannot have this class");
  bool IsConstant =
      Space == ConstantSpace ||
      (Space != LocalSpace && R.isDecorated(spv::DecorationConstant));
  auto *GV = new GlobalVariable(R.M, Ty, IsConstant,
                                GlobalValue::InternalLinkage, nullptr, "",
                                nullptr, GlobalValue::NotThreadLocal, Space);
  GV->setAlignment(getDeclaredAlignment(R).value_or(
      R.M.getDataLayout().getABITypeAlign(Ty)));
  if (R.isDecorated(spv::DecorationBuiltIn)) {
    R.BuiltIns.push_back(R.Current);
    return GV;
  }
  if (R.word(0) == spv::StorageClassInput)
    return R.fail("an input must be a built-in variable");

  Constant *Initial = readInitializer(R, Ty);
  bool IsImported = setLinkage(R, *GV, R.Current->Result);
  if (Initial && (IsImported || Space == LocalSpace))
    return R.fail("an imported or local variable cannot have an initializer");
  if (Space == LocalSpace && IsImported)
    return R.fail("a local variable cannot be imported");
  if (Space == LocalSpace)
    GV->setInitializer(UndefValue::get(Ty));
  else if (!IsImported)
    GV->setInitializer(Initial ? Initial : Constant::getNullValue(Ty));
  return GV;
}

static Value *readVariable(Reader &R) {
  Type *Ty = R.getPointee(R.Current->Type);
  if (R.hasFailed())
    return nullptr;
  if (Ty->isTargetExtTy() && !R.isInFunction())
    return R.failType();
  Value *Variable =
      R.isInFunction() ? readPrivateVariable(R, Ty) : readModuleVariable(R, Ty);
  if (Variable && R.isDecorated(spv::DecorationVolatile))
    R.VolatileObjects.insert(Variable);
  return Variable;
}

//===----------------------------------------------------------------------===//
// Accesses
//===----------------------------------------------------------------------===//

namespace {
struct Access {
  MaybeAlign Alignment;
  bool IsVolatile = false;
};
} // namespace

/// Reads the memory operands at \p Next, if there are any, and moves past them.
/// Alias scopes are dropped, like those of any other source.
static Access readAccess(Reader &R, unsigned &Next) {
  if (Next >= R.Operands.size())
    return {};
  const uint32_t ScopeLists = spv::MemoryAccessAliasScopeINTELMaskMask |
                              spv::MemoryAccessNoAliasINTELMaskMask;
  uint32_t Mask = R.word(Next++);
  R.require(
      !(Mask & ~(spv::MemoryAccessVolatileMask | spv::MemoryAccessAlignedMask |
                 spv::MemoryAccessNontemporalMask | ScopeLists)),
      "a memory operand is not supported");
  Access Result = {.IsVolatile = bool(Mask & spv::MemoryAccessVolatileMask)};
  if (Mask & spv::MemoryAccessAlignedMask)
    Result.Alignment = R.getAlignment(R.word(Next++));
  Next += popcount(Mask & ScopeLists);
  return Result;
}

static bool isVolatile(Reader &R, const Access &How, Value *Pointer) {
  return How.IsVolatile ||
         (!R.VolatileObjects.empty() &&
          R.VolatileObjects.contains(getUnderlyingObject(Pointer)));
}

static Value *readLoad(Reader &R) {
  Value *Pointer = R.pointer(0);
  unsigned Next = 1;
  Access How = readAccess(R, Next);
  if (!R.resultType()->isSized())
    return R.failType();
  return R.CreateAlignedLoad(R.resultType(), Pointer, How.Alignment,
                             isVolatile(R, How, Pointer));
}

static Value *readStore(Reader &R) {
  Value *Pointer = R.pointer(0), *Stored = R.value(1);
  unsigned Next = 2;
  Access How = readAccess(R, Next);
  return R.CreateAlignedStore(Stored, Pointer, How.Alignment,
                              isVolatile(R, How, Pointer));
}

template <bool IsSized> static Value *readCopyMemory(Reader &R) {
  const DataLayout &DL = R.M.getDataLayout();
  Value *To = R.pointer(0), *From = R.pointer(1);
  Value *Size = IsSized ? R.CreateZExtOrTrunc(R.integer(2), R.getInt64Ty())
                        : R.getInt64(DL.getTypeAllocSize(R.pointee(0)));
  unsigned Next = 2 + IsSized;
  Access Write = readAccess(R, Next);
  Access Read = Next < R.Operands.size() ? readAccess(R, Next) : Write;
  return R.CreateMemCpy(To, Write.Alignment, From, Read.Alignment, Size,
                        isVolatile(R, Write, To) || isVolatile(R, Read, From));
}

//===----------------------------------------------------------------------===//
// Questions about pointers
//===----------------------------------------------------------------------===//

template <CmpInst::Predicate Test> static Value *readPointerCompare(Reader &R) {
  Value *X = R.pointer(0);
  return R.CreateICmp(Test, X, R.value(1, X->getType()));
}

static Value *readPointerDifference(Reader &R) {
  Value *X = R.pointer(0), *Y = R.value(1, X->getType());
  if (!R.resultType()->isIntegerTy())
    return R.failType();
  return R.CreateSExtOrTrunc(R.CreatePtrDiff(R.pointee(0), X, Y),
                             R.resultType());
}

static Value *readSizeOf(Reader &R) {
  return R.getInt32(R.M.getDataLayout().getTypeAllocSize(R.pointee(0)));
}

static Value *readPointerSemantics(Reader &R) {
  Value *Flags = callBuiltin(R, "get_fence", R.getInt32Ty(), {R.pointer(0)});
  return R.CreateShl(Flags, spv::MemorySemanticsWorkgroupMemoryShift);
}

ArrayRef<Rule> weft::spirv::getMemoryRules() {
  static constexpr Rule Table[] = {
      {spv::OpAliasDomainDeclINTEL, ignore, Place::Anywhere},
      {spv::OpAliasScopeDeclINTEL, ignore, Place::Anywhere},
      {spv::OpAliasScopeListDeclINTEL, ignore, Place::Anywhere},
      {spv::OpCopyMemory, readCopyMemory<false>},
      {spv::OpCopyMemorySized, readCopyMemory<true>},
      {spv::OpGenericPtrMemSemantics, readPointerSemantics},
      {spv::OpLifetimeStart, ignore},
      {spv::OpLifetimeStop, ignore},
      {spv::OpLoad, readLoad},
      {spv::OpPtrDiff, readPointerDifference},
      {spv::OpPtrEqual, readPointerCompare<CmpInst::ICMP_EQ>},
      {spv::OpPtrNotEqual, readPointerCompare<CmpInst::ICMP_NE>},
      {spv::OpSizeOf, readSizeOf},
      {spv::OpStore, readStore},
      {spv::OpVariable, readVariable, Place::Anywhere},
  };
  return Table;
}
