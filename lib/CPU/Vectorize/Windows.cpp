//===- Windows.cpp - Gathers as whole vectors and a permutation -----------===//

#include "AccessWidener.h"
#include "Permute.h"

using namespace llvm;
using namespace weft;

/// Each member's elements, where the group starts \p Offsets bytes into
/// \p Words.
Vectors AccessWidener::lookUp(Value *Words, Value *Offsets) {
  const Window &W = *Plan.Site.Near;
  Type *WordTy = Offsets->getType();
  Vectors Loaded;
  Value *Word = nullptr;
  for (unsigned Member : seq<unsigned>(Group.size())) {
    unsigned Bytes = Member * A.Size;
    Value *Own = B.CreateAdd(Offsets, ConstantInt::get(WordTy, Bytes));
    if (!W.IsInWords || Bytes % 4 == 0)
      Word = createLookup(B, Words, B.CreateLShr(Own, 2));
    Value *Byte =
        W.IsInWords ? ConstantInt::get(WordTy, Bytes % 4) : B.CreateAnd(Own, 3);
    Loaded.push_back(
        B.CreateBitCast(B.CreateTrunc(B.CreateLShr(Word, B.CreateShl(Byte, 3)),
                                      WordTy->getWithNewBitWidth(8 * A.Size)),
                        WideTy));
  }
  return Loaded;
}

/// The lanes that lie outside the first and the last, and those two if they are
/// inactive.
static Value *emitStrays(StepBuilder &B, Value *Offsets, Value *Span,
                         Value *Mask) {
  Value *Outside = B.CreateICmpUGT(Offsets, B.createSplat(Span));
  if (!Mask)
    return Outside;
  SmallVector<Constant *> Ends(B.T.Width, B.getFalse());
  Ends.front() = Ends.back() = B.getTrue();
  return B.CreateSelect(Mask, Outside, ConstantVector::get(Ends));
}

Value *AccessWidener::emitOffsets(const Sum &Address, unsigned Part) {
  return B.CreateFreeze(emitOffset(
      Address, Part, [&](Value *V) { return B.getVector(V, Part); }));
}

Vectors AccessWidener::emitTable(unsigned Part, Value *) {
  const Window &W = *Plan.Site.Near;
  return lookUp(ConstantVector::get(W.Table), emitOffsets(W.Address, Part));
}

Vectors AccessWidener::emitWindow(unsigned Part, Value *) {
  const Window &W = *Plan.Site.Near;
  // The test leaves out what all lanes share, so that one serves several rows.
  Sum Shared = W.Address, Own = {{Shared.Terms[0]}};
  auto IsOwn = [&](auto &Term) { return !B.isLaneUniform(Term.first); };
  copy_if(Shared.Terms, std::back_inserter(Own.Terms), IsOwn);
  erase_if(Shared.Terms, IsOwn);
  Value *Offsets = emitOffsets(Own, Part);
  Value *First = B.CreateExtractElement(Offsets, uint64_t(0));
  Value *Last = B.CreateExtractElement(Offsets, B.T.Width - 1);
  Value *Low = B.CreateBinaryIntrinsic(Intrinsic::smin, First, Last);
  Value *Span =
      B.CreateSub(B.CreateBinaryIntrinsic(Intrinsic::smax, First, Last), Low);
  Offsets = B.CreateSub(Offsets, B.createSplat(Low));
  unsigned Words = W.getVectors() * B.T.Width, Bytes = Group.size() * A.Size;
  unsigned MaxSkew = W.IsInWords ? 0 : 3;
  Value *IsShort =
      B.CreateICmpULE(Span, B.getInt32(4 * Words - Bytes - MaxSkew));
  Value *Strays = B.createAny(emitStrays(B, Offsets, Span, getMask(Part)));

  // What lies between two lanes is in their object, or in an aligned word of
  // it.
  auto Load = [&] {
    Value *Start = B.CreateSExt(B.CreateAdd(emitOffsets(Shared, Part), Low),
                                B.getInt64Ty());
    Value *Address =
        B.CreatePtrAdd(B.getScalar(Shared.Terms[0].first, Part), Start);
    Value *Skew =
        B.CreateAnd(B.CreatePtrToInt(Address, B.getInt32Ty()), MaxSkew);
    Value *Count = B.CreateLShr(
        B.CreateAdd(B.CreateAdd(Span, Skew), B.getInt32(Bytes + 3)), 2);
    Type *WindowTy = FixedVectorType::get(B.getInt32Ty(), Words);
    Value *Inside = B.CreateICmpULT(B.CreateStepVector(WindowTy),
                                    B.CreateVectorSplat(Words, Count));
    Value *Loaded = move(WindowTy, B.CreatePtrAdd(Address, B.CreateNeg(Skew)),
                         Inside, nullptr);
    return lookUp(Loaded, B.CreateAdd(Offsets, B.createSplat(Skew)));
  };
  return B.createIfElse(B.CreateAnd(IsShort, B.CreateNot(Strays)), Load,
                        [&] { return emit(Plan.Fallback, Part); });
}
