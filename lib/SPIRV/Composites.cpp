//===- Composites.cpp - Parts of vectors, arrays and structs --------------===//

#include "Reader.h"

using namespace llvm;
using namespace weft::spirv;

/// Whether \p Path leads to a part of \p Ty.
static bool checkPath(Reader &R, Type *Ty, Words Path) {
  for (uint32_t Index : Path) {
    if (!R.require(Index < countMembers(Ty), "an index is out of range"))
      return false;
    Ty = GetElementPtrInst::getTypeAtIndex(Ty, Index);
  }
  return true;
}

static Value *extractMember(Reader &R, Value *Whole, uint32_t Index) {
  return Whole->getType()->isVectorTy() ? R.CreateExtractElement(Whole, Index)
                                        : R.CreateExtractValue(Whole, Index);
}

static Value *insertMember(Reader &R, Value *Whole, Value *Part,
                           uint32_t Index) {
  Type *Ty = Whole->getType();
  if (Part->getType() != GetElementPtrInst::getTypeAtIndex(Ty, Index)) {
    R.failType();
    return Whole;
  }
  return Ty->isVectorTy() ? R.CreateInsertElement(Whole, Part, Index)
                          : R.CreateInsertValue(Whole, Part, Index);
}

static Value *insertAt(Reader &R, Value *Whole, Value *Part, Words Path) {
  if (Path.empty())
    return Part;
  if (Path.size() > 1)
    Part =
        insertAt(R, extractMember(R, Whole, Path[0]), Part, Path.drop_front());
  return insertMember(R, Whole, Part, Path[0]);
}

static Value *readExtract(Reader &R) {
  Value *Part = R.value(0);
  if (R.hasFailed() || !checkPath(R, Part->getType(), R.Operands.drop_front()))
    return nullptr;
  for (uint32_t Index : R.Operands.drop_front())
    Part = extractMember(R, Part, Index);
  return Part;
}

static Value *readInsert(Reader &R) {
  Value *Part = R.value(0), *Whole = R.value(1, R.resultType());
  if (R.hasFailed() ||
      !checkPath(R, Whole->getType(), R.Operands.drop_front(2)))
    return nullptr;
  return insertAt(R, Whole, Part, R.Operands.drop_front(2));
}

/// A vector may be made of shorter ones.
static Value *readConstruct(Reader &R) {
  Type *Ty = R.resultType();
  SmallVector<Value *> Parts;
  for (Id Name : R.Operands) {
    Value *Part = R.getValue(Name);
    if (Ty->isVectorTy() && Part->getType()->isVectorTy())
      for (unsigned Index : seq(getWidth(Part->getType())))
        Parts.push_back(extractMember(R, Part, Index));
    else
      Parts.push_back(Part);
  }
  if (!Ty->isSized() || Parts.size() != countMembers(Ty))
    return R.fail("its constituents are not those of its type");
  Value *Whole = PoisonValue::get(Ty);
  for (auto [Index, Part] : enumerate(Parts))
    Whole = insertMember(R, Whole, Part, Index);
  return Whole;
}

static Value *readVectorOperand(Reader &R, unsigned Index) {
  Value *V = R.value(Index);
  if (V->getType()->isVectorTy())
    return V;
  R.failType();
  return PoisonValue::get(FixedVectorType::get(R.getInt32Ty(), 2));
}

static Value *readExtractDynamic(Reader &R) {
  Value *Vector = readVectorOperand(R, 0);
  return R.CreateExtractElement(Vector, R.integer(1));
}

static Value *readInsertDynamic(Reader &R) {
  Value *Vector = readVectorOperand(R, 0);
  Value *Part = R.value(1, Vector->getType()->getScalarType());
  return R.CreateInsertElement(Vector, Part, R.integer(2));
}

/// Unlike LLVM's, the two vectors may differ in width.
static Value *readShuffle(Reader &R) {
  constexpr uint32_t Undefined = ~0u;
  Value *X = readVectorOperand(R, 0), *Y = readVectorOperand(R, 1);
  if (R.hasFailed() || !R.resultType()->isVectorTy() ||
      R.Operands.size() != 2 + getWidth(R.resultType()) ||
      X->getType()->getScalarType() != Y->getType()->getScalarType())
    return R.failType();
  unsigned InX = getWidth(X->getType()), InY = getWidth(Y->getType());
  unsigned Common = std::max(InX, InY);
  SmallVector<int> Mask;
  for (uint32_t Lane : R.Operands.drop_front(2)) {
    if (Lane != Undefined && Lane >= InX + InY)
      return R.fail("an index is out of range");
    Mask.push_back(Lane == Undefined ? PoisonMaskElem
                   : Lane < InX      ? Lane
                                     : Lane - InX + Common);
  }
  X = resizeVector(R, X, Common);
  return R.CreateShuffleVector(X, resizeVector(R, Y, Common), Mask);
}

Value *weft::spirv::resizeVector(Reader &R, Value *V, unsigned Width) {
  unsigned Own = getWidth(V->getType());
  if (Own == Width)
    return V;
  SmallVector<int> Mask;
  for (unsigned Lane : seq(Width))
    Mask.push_back(std::min(Lane, Own - 1));
  return R.CreateShuffleVector(V, Mask);
}

template <bool HasElement, bool InBounds>
static Value *readAccessChain(Reader &R) {
  Value *Base = R.pointer(0);
  Type *Whole = R.pointee(0), *Part = Whole;
  SmallVector<Value *> Indices = {HasElement ? R.integer(1) : R.getInt64(0)};
  for (unsigned I = 1 + HasElement; I < R.Operands.size(); ++I) {
    if (Part->isStructTy()) {
      uint64_t Member = R.number(I);
      if (Member >= countMembers(Part))
        return R.fail("an index is out of range");
      Indices.push_back(R.getInt32(Member));
    } else {
      Indices.push_back(R.integer(I));
    }
    Part = GetElementPtrInst::getTypeAtIndex(Part, Indices.back());
    if (!Part)
      return R.fail("it has too many indices");
  }
  return R.CreateGEP(Whole, Base, Indices, "",
                     InBounds ? GEPNoWrapFlags::inBounds()
                              : GEPNoWrapFlags::none());
}

ArrayRef<Rule> weft::spirv::getCompositeRules() {
  static constexpr Rule Table[] = {
      {spv::OpAccessChain, readAccessChain<false, false>},
      {spv::OpCompositeConstruct, readConstruct},
      {spv::OpCompositeExtract, readExtract},
      {spv::OpCompositeInsert, readInsert},
      {spv::OpInBoundsAccessChain, readAccessChain<false, true>},
      {spv::OpInBoundsPtrAccessChain, readAccessChain<true, true>},
      {spv::OpPtrAccessChain, readAccessChain<true, false>},
      {spv::OpVectorExtractDynamic, readExtractDynamic},
      {spv::OpVectorInsertDynamic, readInsertDynamic},
      {spv::OpVectorShuffle, readShuffle},
  };
  return Table;
}
