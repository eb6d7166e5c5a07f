//===- Vector.cpp - Vector loads, stores and shuffles ---------------------===//

#include "Conversion.h"

using namespace llvm;
using namespace weft::builtins;

namespace {
/// What a load or a store touches.
struct Access {
  Type *Ty;
  Value *Address;
  Align Alignment;
};
} // namespace

/// Reads `[a][_half][<width>]`, and the last two arguments: offset and pointer.
static std::optional<Access> getAccess(BuiltinCall &C, StringRef Form) {
  bool IsAligned = Form.consume_front("a");
  Type *Element = C.Params.back().Ty;
  unsigned Width = 1;
  if (Element->isVectorTy() ||
      (Form.consume_front("_half") && !Element->isHalfTy()) ||
      (!Form.empty() && Form.getAsInteger(10, Width)) ||
      !is_contained({1, 2, 3, 4, 8, 16}, int(Width)))
    return std::nullopt;

  unsigned Stride = IsAligned ? PowerOf2Ceil(Width) : Width;
  Value *Address = C.CreateInBoundsGEP(ArrayType::get(Element, Stride),
                                       C.Args.back(), C.Args.end()[-2]);
  unsigned Bytes = Element->getScalarSizeInBits() / 8;
  return Access{Width == 1 ? Element : FixedVectorType::get(Element, Width),
                Address, Align(IsAligned ? Bytes * Stride : Bytes)};
}

/// LLVM may widen an access to three components into one to four, so those go
/// one at a time.
static Access getComponent(BuiltinCall &C, const Access &Whole, unsigned I) {
  Type *Element = Whole.Ty->getScalarType();
  return {Element, C.CreateConstInBoundsGEP1_32(Element, Whole.Address, I),
          Align(Element->getScalarSizeInBits() / 8)};
}

static Value *createLoad(BuiltinCall &C, const Access &From) {
  if (getWidth(From.Ty) != 3)
    return C.CreateAlignedLoad(From.Ty, From.Address, From.Alignment);
  return C.mapComponents(From.Ty, [&](unsigned I) {
    return createLoad(C, getComponent(C, From, I));
  });
}

static Value *createStore(BuiltinCall &C, Value *V, const Access &To) {
  if (getWidth(To.Ty) != 3)
    return C.CreateAlignedStore(V, To.Address, To.Alignment);
  for (unsigned I = 0; I < 3; ++I) {
    Value *Component = C.getComponent(V, I);
    createStore(C, Component, getComponent(C, To, I));
  }
  return V;
}

static Value *emitLoad(BuiltinCall &C) {
  std::optional<Access> From = getAccess(C, C.Suffix);
  if (!From)
    return nullptr;
  Value *V = createLoad(C, *From);
  if (!C.Suffix.contains("_half"))
    return V;
  return C.CreateFPExt(V, From->Ty->getWithNewType(C.getFloatTy()));
}

static Value *emitStore(BuiltinCall &C) {
  StringRef Form = C.Suffix;
  RoundingMode Mode =
      consumeRoundingMode(Form).value_or(RoundingMode::NearestTiesToEven);
  std::optional<Access> To = getAccess(C, Form);
  if (!To || getWidth(To->Ty) != getWidth(C.type()))
    return nullptr;
  Value *V = C.Args[0];
  if (To->Ty->getScalarType()->isHalfTy() && C.type()->isFPOrFPVectorTy())
    V = createRoundedTrunc(C, V, To->Ty, Mode);
  return V->getType() == To->Ty ? createStore(C, V, *To) : nullptr;
}

/// shuffle(x, mask) and shuffle2(x, y, mask).
static Value *emitShuffle(BuiltinCall &C) {
  Value *Mask = C.getBits(C.Args.back());
  unsigned Width = getWidth(C.type());
  if (Width == 1)
    return nullptr;
  return C.mapComponents(Mask->getType(), [&](unsigned I) {
    Value *Index = C.getComponent(Mask, I);
    Value *Within = C.CreateAnd(Index, Width - 1);
    Value *First = C.CreateExtractElement(C.Args[0], Within);
    if (C.Args.size() == 2)
      return First;
    Value *Second = C.CreateExtractElement(C.Args[1], Within);
    return C.CreateSelect(C.CreateIsNull(C.CreateAnd(Index, Width)), First,
                          Second);
  });
}

/// The hardware's own prefetcher does better than a hint from each item.
static Value *emitPrefetch(BuiltinCall &C) { return C.Args[0]; }

ArrayRef<Builtin> weft::builtins::getVectorBuiltins() {
  static constexpr Builtin Table[] = {
      {"prefetch", "rn", emitPrefetch}, {"shuffle", "gv", emitShuffle},
      {"shuffle2", "ggv", emitShuffle}, {"vload*", "np", emitLoad},
      {"vstore*", "gnp", emitStore},
  };
  return Table;
}
