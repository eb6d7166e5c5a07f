//===- Images.cpp - Images and samplers -----------------------------------===//

#include "BuiltinCalls.h"

using namespace llvm;
using namespace weft::spirv;

static uint32_t getDim(Type *Image) {
  return cast<TargetExtType>(Image)->getIntParameter(0);
}

static bool isDepth(Type *Image) {
  return cast<TargetExtType>(Image)->getIntParameter(1);
}

static bool isArrayed(Type *Image) {
  return cast<TargetExtType>(Image)->getIntParameter(2);
}

static unsigned countDimensions(Type *Image) {
  return getDim(Image) == spv::DimBuffer ? 1 : getDim(Image) + 1;
}

std::string weft::spirv::getImageName(Type *Image) {
  return "image" + std::to_string(countDimensions(Image)) + "d" +
         (getDim(Image) == spv::DimBuffer ? "_buffer"
          : isArrayed(Image)              ? "_array"
                                          : "") +
         (isDepth(Image) ? "_depth" : "");
}

//===----------------------------------------------------------------------===//
// Samplers
//===----------------------------------------------------------------------===//

static Type *getSamplerType(Reader &R) {
  return TargetExtType::get(R.getContext(), "spirv.Sampler");
}

/// The value only stands in, until a use calls createSampler.
static Value *readConstantSampler(Reader &R) {
  R.require(R.word(0) <= spv::SamplerAddressingModeRepeatMirrored &&
                R.word(1) <= 1 && R.word(2) <= spv::SamplerFilterModeLinear,
            "a mode is unknown");
  return PoisonValue::get(getSamplerType(R));
}

Value *weft::spirv::createSampler(Reader &R, const Inst &Literal) {
  // The bits of CLK_ADDRESS_*, CLK_NORMALIZED_COORDS_* and CLK_FILTER_*.
  uint32_t Bits = Literal.Operands[0] << 1 | Literal.Operands[1] |
                  0x10 << Literal.Operands[2];
  auto *Ty =
      FunctionType::get(getSamplerType(R), R.getInt32Ty(), /*isVarArg=*/false);
  return createCall(R, declareBuiltin(R, "__translate_sampler_initializer", Ty),
                    R.getInt32(Bits));
}

/// Null if the operand is no image.
static Value *readImage(Reader &R) {
  Value *Image = R.value(0);
  return isImage(Image->getType()) ? Image : R.failType();
}

static Value *readSampledImage(Reader &R) {
  R.value(1, getSamplerType(R));
  return readImage(R);
}

//===----------------------------------------------------------------------===//
// Texels
//===----------------------------------------------------------------------===//

/// OpenCL C has four coordinates where an image has three.
static Passed readCoordinates(Reader &R, Value *Image, bool MayBeFloat) {
  Value *At = R.value(1);
  Type *Element = At->getType()->getScalarType();
  unsigned Needed =
      countDimensions(Image->getType()) + isArrayed(Image->getType());
  if (!R.require(
          (Element->isIntegerTy(32) || (MayBeFloat && Element->isFloatTy())) &&
              getWidth(At->getType()) >= Needed,
          "its coordinates do not fit the image"))
    return At;
  if (Needed == 1 && At->getType()->isVectorTy())
    return {R.CreateExtractElement(At, uint64_t(0)), /*IsSigned=*/true};
  return {resizeVector(R, At, PowerOf2Ceil(Needed)), /*IsSigned=*/true};
}

/// The image's format says whether integers are signed, so SignExtend and
/// ZeroExtend add nothing.
static void checkImageOperands(Reader &R, unsigned Index) {
  uint32_t Mask = Index < R.Operands.size() ? R.word(Index) : 0;
  R.require(
      !(Mask & ~(spv::ImageOperandsLodMask | spv::ImageOperandsSignExtendMask |
                 spv::ImageOperandsZeroExtendMask |
                 spv::ImageOperandsNontemporalMask)),
      "an image operand is not supported");
  if (Mask & spv::ImageOperandsLodMask) {
    auto *Level = dyn_cast<Constant>(R.value(Index + 1));
    R.require(Level && Level->isZeroValue(), "mipmaps are not supported");
  }
}

/// The last letter of read_image* and write_image*.
static StringRef getTexelSuffix(Reader &R, Type *Texel) {
  Type *Element = Texel->getScalarType();
  if (getWidth(Texel) != 4 || !(Element->isIntegerTy(32) ||
                                Element->isFloatTy() || Element->isHalfTy()))
    R.failType();
  return Element->isFloatTy() ? "f" : Element->isHalfTy() ? "h" : "i";
}

template <bool IsSampled> static Value *readTexel(Reader &R) {
  Value *Image = readImage(R);
  if (!Image)
    return nullptr;
  SmallVector<Passed> Args = {Image};
  if (IsSampled) {
    const Inst *Pair = R.getDefiner(R.word(0), spv::OpSampledImage);
    if (!Pair)
      return R.fail("its image must come straight from OpSampledImage");
    Args.push_back(R.getValue(Pair->Operands[1]));
  }
  Args.push_back(readCoordinates(R, Image, /*MayBeFloat=*/IsSampled));
  checkImageOperands(R, 2);
  Type *Ty = R.resultType();
  if (!isDepth(Image->getType()))
    return callBuiltin(R, "read_image" + getTexelSuffix(R, Ty), Ty, Args);
  Value *Depth = callBuiltin(R, "read_imagef", R.getFloatTy(), Args);
  if (!Ty->isVectorTy())
    return Depth;
  return R.CreateInsertElement(
      ConstantDataVector::get(R.getContext(), ArrayRef<float>{0, 0, 0, 1}),
      Depth, uint64_t(0));
}

static Value *readImageWrite(Reader &R) {
  Value *Image = readImage(R), *Texel = R.value(2);
  if (!Image)
    return nullptr;
  checkImageOperands(R, 3);
  StringRef Suffix = "f";
  if (isDepth(Image->getType()))
    Texel = R.value(2, R.getFloatTy());
  else
    Suffix = getTexelSuffix(R, Texel->getType());
  return callBuiltin(R, "write_image" + Suffix, R.getVoidTy(),
                     {Image,
                      readCoordinates(R, Image, /*MayBeFloat=*/false),
                      {Texel, /*IsSigned=*/true}});
}

//===----------------------------------------------------------------------===//
// Queries
//===----------------------------------------------------------------------===//

static Value *readImageSize(Reader &R) {
  static constexpr StringLiteral Extents[] = {"width", "height", "depth"};
  Value *Image = readImage(R);
  if (!Image)
    return nullptr;
  SmallVector<Value *> Sizes;
  for (StringRef Extent : ArrayRef(Extents, countDimensions(Image->getType())))
    Sizes.push_back(
        callBuiltin(R, "get_image_" + Extent, R.getInt32Ty(), {Image}));
  if (isArrayed(Image->getType()))
    Sizes.push_back(
        callBuiltin(R, "get_image_array_size", R.getInt64Ty(), {Image}));

  Type *Ty = R.resultType();
  if (!Ty->isIntOrIntVectorTy() || getWidth(Ty) != Sizes.size())
    return R.failType();
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, Size] : enumerate(Sizes)) {
    Value *Part = R.CreateZExtOrTrunc(Size, Ty->getScalarType());
    Result =
        Ty->isVectorTy() ? R.CreateInsertElement(Result, Part, Index) : Part;
  }
  return Result;
}

/// SPIR-V counts from 0 what OpenCL does from CL_R and CL_SNORM_INT8.
template <bool IsOrder> static Value *readImageFormat(Reader &R) {
  Value *Image = readImage(R);
  if (!Image)
    return nullptr;
  Value *Enumerator = callBuiltin(
      R, IsOrder ? "get_image_channel_order" : "get_image_channel_data_type",
      R.getInt32Ty(), {Image});
  return R.CreateSub(Enumerator, R.getInt32(IsOrder ? 0x10B0 : 0x10D0));
}

ArrayRef<Rule> weft::spirv::getImageRules() {
  static constexpr Rule Table[] = {
      {spv::OpConstantSampler, readConstantSampler, Place::Module},
      {spv::OpImage, readImage},
      {spv::OpImageQueryFormat, readImageFormat<false>},
      {spv::OpImageQueryOrder, readImageFormat<true>},
      {spv::OpImageQuerySize, readImageSize},
      {spv::OpImageQuerySizeLod, readImageSize},
      {spv::OpImageRead, readTexel<false>},
      {spv::OpImageSampleExplicitLod, readTexel<true>},
      {spv::OpImageWrite, readImageWrite},
      {spv::OpSampledImage, readSampledImage},
  };
  return Table;
}
