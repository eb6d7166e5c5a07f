//===- Types.cpp - Type declarations --------------------------------------===//

#include "Limits.h"
#include "Reader.h"

using namespace llvm;
using namespace weft::spirv;

static Value *declare(Reader &R, const TypeInfo &Info) {
  if (Info.Depth > MaxTypeDepth)
    return R.failLimit("the nesting of types", MaxTypeDepth);
  if (Info.Parts > MaxTypeParts)
    return R.failLimit("the number of members in a type", MaxTypeParts);
  if (Info.IR->isSized() &&
      R.M.getDataLayout().getTypeAllocSize(Info.IR) > MaxTypeBytes)
    return R.failLimit("the number of bytes in a type", MaxTypeBytes);
  // Only OpTypeForwardPointer can have declared it before.
  TypeInfo &Slot = R.Types[R.Current->Result];
  if (R.require(!Slot.IR || Slot.IR == Info.IR, "its id is defined twice"))
    Slot = Info;
  return nullptr;
}

static Value *readVoid(Reader &R) { return declare(R, {R.getVoidTy()}); }
static Value *readBool(Reader &R) { return declare(R, {R.getInt1Ty()}); }

/// DPC++ keeps the odd widths that LLVM's optimizer makes.
static Value *readInt(Reader &R) {
  if (R.word(0) < 2 || R.word(0) > 128)
    return R.fail("integers of this width are not supported");
  return declare(R, {R.getIntNTy(R.word(0))});
}

static Value *readFloat(Reader &R) {
  // A second operand would name another encoding than IEEE's.
  if (R.Operands.size() != 1 || !is_contained({16u, 32u, 64u}, R.word(0)))
    return R.fail("this kind of floating-point number is not supported");
  return declare(R, {R.word(0) == 16   ? R.getHalfTy()
                     : R.word(0) == 32 ? R.getFloatTy()
                                       : R.getDoubleTy()});
}

static Value *readVector(Reader &R) {
  Type *Element = R.type(0);
  uint32_t Width = R.word(1);
  if (!Element->isIntegerTy() && !Element->isFloatingPointTy())
    return R.failType();
  if (!is_contained({2u, 3u, 4u, 8u, 16u}, Width))
    return R.fail("a vector has 2, 3, 4, 8 or 16 components");
  return declare(
      R, {.IR = FixedVectorType::get(Element, Width), .Scalars = Width});
}

static Value *readArray(Reader &R) {
  TypeInfo Element = R.getType(R.word(0));
  uint64_t Length = R.number(1);
  if (!Element.IR->isSized())
    return R.failType();
  uint64_t Bytes = R.M.getDataLayout().getTypeAllocSize(Element.IR);
  if (SaturatingMultiply(std::max<uint64_t>(Bytes, 1), Length) > MaxTypeBytes)
    return R.failLimit("the number of bytes in a type", MaxTypeBytes);
  return declare(R, {.IR = ArrayType::get(Element.IR, Length),
                     .Depth = Element.Depth + 1,
                     .Parts = Element.Parts + 1,
                     .Scalars = SaturatingMultiply(Element.Scalars, Length)});
}

/// Structs of the same members are one type, as OpCopyLogical needs.
static Value *readStruct(Reader &R) {
  TypeInfo Info = {.Scalars = R.Operands.empty()};
  SmallVector<Type *> Members;
  for (Id Name : R.Operands) {
    TypeInfo Member = R.getType(Name);
    if (!Member.IR->isSized())
      return R.failType();
    Members.push_back(Member.IR);
    Info.Depth = std::max(Info.Depth, Member.Depth + 1);
    Info.Parts += Member.Parts;
    Info.Scalars = SaturatingAdd(Info.Scalars, Member.Scalars);
  }
  Info.IR = StructType::get(R.getContext(), Members,
                            R.isDecorated(spv::DecorationCPacked));
  return declare(R, Info);
}

static Value *readOpaque(Reader &R) {
  return declare(R, {StructType::create(R.getContext(), "opaque")});
}

static AddressSpace readStorageClass(Reader &R, unsigned Index) {
  switch (R.word(Index)) {
  case spv::StorageClassFunction:
    return PrivateSpace;
  case spv::StorageClassCrossWorkgroup:
  case spv::StorageClassDeviceOnlyINTEL:
  case spv::StorageClassHostOnlyINTEL:
  case spv::StorageClassInput:
    return GlobalSpace;
  case spv::StorageClassUniformConstant:
    return ConstantSpace;
  case spv::StorageClassWorkgroup:
    return LocalSpace;
  case spv::StorageClassGeneric:
    return GenericSpace;
  default:
    R.fail("the storage class is not one of OpenCL's");
    return PrivateSpace;
  }
}

static Value *readPointer(Reader &R) {
  R.type(1);
  return declare(R, {R.getPtrTy(readStorageClass(R, 0)), R.word(1)});
}

static Value *readForwardPointer(Reader &R) {
  R.Types.try_emplace(R.word(0), TypeInfo{R.getPtrTy(readStorageClass(R, 1))});
  return nullptr;
}

static Value *readFunctionType(Reader &R) {
  Type *Result = R.type(0);
  if (R.Operands.size() > MaxParameters + 1)
    return R.failLimit("the number of parameters", MaxParameters);
  SmallVector<Type *> Params;
  for (auto [Index, Name] : enumerate(R.Operands)) {
    TypeInfo Info = R.getType(Name);
    if (!Info.IR->isSized() && (Index || !Info.IR->isVoidTy()))
      return R.failType();
    if (Info.Scalars > MaxValueScalars)
      return R.failLimit("the number of scalars in a value", MaxValueScalars);
    if (Index)
      Params.push_back(Info.IR);
  }
  return declare(R, {FunctionType::get(Result, Params, /*isVarArg=*/false)});
}

static Value *readEvent(Reader &R) {
  return declare(R, {TargetExtType::get(R.getContext(), "spirv.Event")});
}

static Value *readSampler(Reader &R) {
  return declare(R, {TargetExtType::get(R.getContext(), "spirv.Sampler")});
}

static Value *readImageType(Reader &R) {
  uint32_t Dim = R.word(1), Depth = R.word(2), Arrayed = R.word(3),
           Multisampled = R.word(4), Access = R.word(7);
  bool MayBeArray = Dim == spv::Dim1D || Dim == spv::Dim2D;
  if ((!MayBeArray && Dim != spv::Dim3D && Dim != spv::DimBuffer) ||
      Depth > (Dim == spv::Dim2D) || Arrayed > MayBeArray || Multisampled ||
      Access > spv::AccessQualifierReadWrite)
    return R.fail("this kind of image is not supported");
  return declare(
      R, {TargetExtType::get(R.getContext(), "spirv.Image", R.getVoidTy(),
                             {Dim, Depth, Arrayed, 0, 0, 0, Access})});
}

/// The value is the image. What uses it looks the sampler up.
static Value *readSampledImageType(Reader &R) {
  return isImage(R.type(0)) ? declare(R, {R.type(0)}) : R.failType();
}

ArrayRef<Rule> weft::spirv::getTypeRules() {
  static constexpr Rule Table[] = {
      {spv::OpTypeArray, readArray, Place::Module},
      {spv::OpTypeBool, readBool, Place::Module},
      {spv::OpTypeEvent, readEvent, Place::Module},
      {spv::OpTypeFloat, readFloat, Place::Module},
      {spv::OpTypeForwardPointer, readForwardPointer, Place::Module},
      {spv::OpTypeFunction, readFunctionType, Place::Module},
      {spv::OpTypeImage, readImageType, Place::Module},
      {spv::OpTypeInt, readInt, Place::Module},
      {spv::OpTypeOpaque, readOpaque, Place::Module},
      {spv::OpTypePointer, readPointer, Place::Module},
      {spv::OpTypeSampledImage, readSampledImageType, Place::Module},
      {spv::OpTypeSampler, readSampler, Place::Module},
      {spv::OpTypeStruct, readStruct, Place::Module},
      {spv::OpTypeVector, readVector, Place::Module},
      {spv::OpTypeVoid, readVoid, Place::Module},
  };
  return Table;
}
