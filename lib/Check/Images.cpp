//===- Images.cpp - Coordinates outside an image --------------------------===//

#include "Images.h"
#include "weft/IR/Images.h"
#include "weft/check.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace weft;

static std::string describe(Value *Pixels, const Signature &Sig) {
  // SROA leaves the image's fields packed and unpacked again.
  while (auto *Field = dyn_cast_or_null<ExtractValueInst>(Pixels))
    Pixels =
        FindInsertedValue(Field->getAggregateOperand(), Field->getIndices());
  auto *Arg = dyn_cast_or_null<Argument>(Pixels);
  return Arg ? "image '" + Sig.Params[Arg->getArgNo()].Name + "'" : "an image";
}

static Value *createIsInside(IRBuilderBase &B, const ImageAccess &Access,
                             unsigned Axis) {
  Value *Place = B.CreateFreeze(Access.Coordinates[Axis]);
  Value *Size = Access.Image.getSize(Axis);
  Type *Ty = Place->getType();
  if (Ty->isIntegerTy())
    return B.CreateICmpULT(Place, Size);
  Value *IsBeforeEnd = B.CreateSelect(
      B.CreateIsNull(B.CreateAnd(Access.Sampler, WEFT_SAMPLER_NORMALIZED)),
      B.CreateFCmpOLT(Place, B.CreateSIToFP(Size, Ty)),
      B.CreateFCmpOLE(Place, ConstantFP::get(Ty, 1)));
  return B.CreateAnd(B.CreateFCmpOGE(Place, ConstantFP::get(Ty, 0)),
                     IsBeforeEnd);
}

static void check(Instruction &I, const ImageAccess &Access,
                  const Signature &Sig, CheckerCalls &Checker) {
  IRBuilder<> B(&I);
  unsigned Axes = Access.Coordinates.size();
  // Every sampler clamps the layer.
  bool ClampsLast = Access.Sampler && weft_image_is_array(Access.Type);
  Value *IsRight = B.getTrue();
  for (unsigned Axis : seq(Axes - ClampsLast))
    IsRight = B.CreateAnd(createIsInside(B, Access, Axis), IsRight);
  if (Access.Sampler)
    IsRight =
        B.CreateOr(IsRight, B.CreateIsNotNull(B.CreateAnd(
                                Access.Sampler, WEFT_SAMPLER_ADDRESSING)));
  B.SetInsertPoint(SplitBlockAndInsertIfElse(
      IsRight, I.getIterator(), /*Unreachable=*/false,
      MDBuilder(I.getContext()).createLikelyBranchWeights()));

  SmallVector<Value *, 3> Place(3, ConstantFP::get(B.getDoubleTy(), 0));
  SmallVector<Value *, 3> Sizes(3, B.getInt32(0));
  for (auto [Axis, V] : enumerate(Access.Coordinates)) {
    Place[Axis] = V->getType()->isIntegerTy()
                      ? B.CreateSIToFP(V, B.getDoubleTy())
                      : B.CreateFPExt(V, B.getDoubleTy());
    Sizes[Axis] = Access.Image.getSize(Axis);
  }
  Checker.outsideImage(
      B, Checker.createSite(I, Access.Written ? WEFT_CHECK_WRITE : 0),
      Checker.getString(describe(Access.Image[ImageView::Pixels], Sig)), Place,
      Sizes);
}

void weft::checkImageAccesses(Function &Kernel, const Signature &Sig,
                              CheckerCalls &Checker) {
  for (Instruction *I : to_vector(make_pointer_range(instructions(Kernel))))
    if (std::optional<ImageAccess> Access = getImageAccess(*I))
      check(*I, *Access, Sig, Checker);
}
