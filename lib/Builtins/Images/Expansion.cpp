//===- Expansion.cpp - Image accesses as loads and stores -----------------===//
//
// With a constant format and sampler, an access becomes a few scalar
// instructions, which the vectorizer treats like any others. Without, the same
// code tests them as it runs, in branches that all items take alike.
//
//===----------------------------------------------------------------------===//

#include "Addressing.h"
#include "PixelFormat.h"
#include "weft/Analysis/Objects.h"
#include "weft/Builtins/Builtins.h"
#include "weft/IR/Images.h"
#include "weft/IR/Remarks.h"
#include "llvm/Analysis/ConstantFolding.h"
#include "llvm/Analysis/InstructionSimplify.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

namespace {
class Expander {
public:
  Expander(Instruction &Call, const ImageAccess &Access, bool ForGPU);
  Value *read();
  void write();

private:
  Value *getPixelIndex(ArrayRef<Tap> Place);
  Value *createIsInside(ArrayRef<Tap> Place);
  Values readChannels(ArrayRef<Tap> Place);
  void addTaps(ArrayRef<Taps> Axes, SmallVector<Tap, 3> Place, Value *Weight,
               Values &Sums);
  Values sample(bool IsLinear);
  Value *createIsLinear();
  void remark(StringRef Filter);

  const ImageAccess &Access;
  AccessBuilder B;
  PixelFormat Format;
  Type *IndexTy;
};
} // namespace

Expander::Expander(Instruction &Call, const ImageAccess &Access, bool ForGPU)
    : Access(Access), B(Call),
      Format(B, Access.Image[ImageView::Format], /*AlignedPixels=*/ForGPU) {
  // With narrow indices, twice as many lanes fit one gather.
  Value *Object = getObject(Access.Image[ImageView::Pixels]);
  bool IsSmall =
      Object && isSmallObject(*Object, getVariant(*Call.getFunction()));
  IndexTy = B.getIntNTy(IsSmall ? 32 : 64);
}

Value *Expander::getPixelIndex(ArrayRef<Tap> Place) {
  auto Widen = [&](Value *V) { return B.CreateZExt(V, IndexTy); };
  Value *Index = Widen(Place.back().Index);
  for (unsigned Axis : reverse(seq<unsigned>(Place.size() - 1))) {
    Value *Pitch = Access.Image.Fields[ImageView::RowPixels + Axis];
    Index = B.CreateNSWAdd(B.CreateNSWMul(Index, Widen(Pitch)),
                           Widen(Place[Axis].Index));
  }
  return Index;
}

Value *Expander::createIsInside(ArrayRef<Tap> Place) {
  Value *IsInside = B.getTrue();
  for (const Tap &Along : Place)
    IsInside = B.CreateAnd(IsInside, Along.IsInside);
  return IsInside;
}

/// In every format, the border has the color of a pixel whose bytes are 0. To
/// load the edge and drop it is several times as fast as a load under a mask,
/// on a CPU without mask registers.
Values Expander::readChannels(ArrayRef<Tap> Place) {
  Values Words =
      Format.load(Access.Image[ImageView::Pixels], getPixelIndex(Place));
  Value *IsInside = createIsInside(Place);
  for (Value *&Word : Words)
    Word = B.CreateSelect(IsInside, Word, B.getInt32(0));
  return Format.decode(Words, Access.Component);
}

/// Adds to \p Sums each pixel that has one tap from each of \p Axes, followed
/// by
/// \p Place.
void Expander::addTaps(ArrayRef<Taps> Axes, SmallVector<Tap, 3> Place,
                       Value *Weight, Values &Sums) {
  if (!Axes.empty()) {
    Place.insert(Place.begin(), Tap());
    for (const Tap &Next : Axes.back()) {
      Place.front() = Next;
      Value *Product = !Weight        ? Next.Weight
                       : !Next.Weight ? Weight
                                      : B.CreateFMul(Weight, Next.Weight);
      addTaps(Axes.drop_back(), Place, Product, Sums);
    }
    return;
  }
  for (auto [Sum, Channel] : zip_equal(Sums, readChannels(Place))) {
    if (!Weight || isa<Constant>(Channel))
      Sum = Channel;
    else if (!Sum)
      Sum = B.CreateFMul(Channel, Weight);
    else
      Sum = B.CreateIntrinsic(Intrinsic::fmuladd, Sum->getType(),
                              {Channel, Weight, Sum});
  }
}

Values Expander::sample(bool IsLinear) {
  SmallVector<Taps, 3> Axes;
  for (auto [Axis, Coordinate] : enumerate(Access.Coordinates)) {
    Value *Size = Access.Image.getSize(Axis);
    if (weft_image_is_array(Access.Type) &&
        Axis + 1 == Access.Coordinates.size())
      Axes.push_back({findLayer(B, Coordinate, Size)});
    else
      Axes.push_back(
          findTaps(B, Access.Sampler, IsLinear, Axis, Coordinate, Size));
  }
  Values Sums(4);
  addTaps(Axes, {}, nullptr, Sums);
  return Sums;
}

Value *Expander::createIsLinear() {
  // OpenCL defines a filter only for floats, at coordinates that are floats.
  bool MayFilter = Access.Component->isFloatTy() &&
                   Access.Coordinates.front()->getType()->isFloatTy();
  return MayFilter ? B.hasFlag(Access.Sampler, WEFT_SAMPLER_LINEAR)
                   : B.getFalse();
}

void Expander::remark(StringRef Filter) {
  auto *Known = dyn_cast<ConstantInt>(Access.Image[ImageView::Format]);
  uint32_t Word = Known ? Known->getZExtValue() : 0;
  remarkImage(*B.GetInsertPoint(),
              {unsigned(weft_pixel_bytes(Word & 0xffff, Word >> 16)), Filter});
}

Value *Expander::read() {
  Value *IsLinear = createIsLinear();
  remark(IsLinear == B.getTrue()    ? "linear"
         : IsLinear == B.getFalse() ? "nearest"
                                    : "any");
  return Format.toColor(B.branch(
      IsLinear, [&] { return sample(/*IsLinear=*/true); },
      [&] { return sample(/*IsLinear=*/false); }));
}

void Expander::write() {
  remark("");
  Values Words = Format.encode(Format.toChannels(Access.Written));
  SmallVector<Tap, 3> Place;
  for (auto [Axis, Index] : enumerate(Access.Coordinates))
    Place.push_back(
        {Index, B.CreateICmpULT(Index, Access.Image.getSize(Axis))});
  auto Store = [&] {
    Format.store(Access.Image[ImageView::Pixels], getPixelIndex(Place), Words);
    return Values();
  };
  B.branch(createIsInside(Place), Store, [] { return Values(); });
}

/// A sampler has been cast to a pointer and back.
static Value *foldCasts(Value *Sampler, const DataLayout &DL) {
  if (auto *Cast = dyn_cast<Instruction>(Sampler))
    if (Value *Simpler = simplifyInstruction(Cast, DL))
      Sampler = Simpler;
  auto *Literal = dyn_cast<Constant>(Sampler);
  return Literal ? ConstantFoldConstant(Literal, DL) : Sampler;
}

void weft::expandImageAccesses(Module &M, BuiltinOptions Options) {
  auto Declarations =
      to_vector(make_pointer_range(make_filter_range(M, isImageAccess)));
  for (Function *F : Declarations) {
    // The newest first, because splitting a block moves all that follows.
    for (User *U : to_vector(F->users())) {
      auto *Call = dyn_cast<Instruction>(U);
      std::optional<ImageAccess> Access =
          Call ? getImageAccess(*Call) : std::nullopt;
      if (!Access)
        continue;
      if (Access->Sampler)
        Access->Sampler = foldCasts(Access->Sampler, M.getDataLayout());
      Expander Code(*Call, *Access, Options.ForGPU);
      if (Access->Written)
        Code.write();
      else
        Call->replaceAllUsesWith(Code.read());
      Call->eraseFromParent();
    }
    if (F->use_empty())
      F->eraseFromParent();
  }
}
