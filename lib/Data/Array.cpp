//===- Array.cpp - Numbers in memory --------------------------------------===//

#include "weft/Data/Array.h"
#include "llvm/ADT/APInt.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <charconv>

using namespace llvm;
using namespace weft;

/// Indexed by weft_scalar.
static constexpr ScalarType Types[] = {
    {"byte", "void", 'u', 1},       {"char", "int8_t", 'i', 1},
    {"uchar", "uint8_t", 'u', 1},   {"short", "int16_t", 'i', 2},
    {"ushort", "uint16_t", 'u', 2}, {"int", "int32_t", 'i', 4},
    {"uint", "uint32_t", 'u', 4},   {"long", "int64_t", 'i', 8},
    {"ulong", "uint64_t", 'u', 8},  {"half", "uint16_t", 'f', 2},
    {"float", "float", 'f', 4},     {"double", "double", 'f', 8},
};

const fltSemantics &ScalarType::getSemantics() const {
  if (Bytes == 2)
    return APFloat::IEEEhalf();
  return Bytes == 4 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

const ScalarType &weft::getScalarType(weft_scalar Scalar) {
  return Types[Scalar];
}

std::optional<weft_scalar> weft::findScalar(char Kind, unsigned Bytes) {
  for (const ScalarType &Type : drop_begin(Types))
    if (Type.Kind == Kind && Type.Bytes == Bytes)
      return weft_scalar(&Type - Types);
  return std::nullopt;
}

std::optional<uint64_t> Array::getByteCount(weft_scalar Scalar,
                                            ArrayRef<uint64_t> Shape) {
  std::optional<uint64_t> Bytes = getScalarType(Scalar).Bytes;
  for (uint64_t Extent : Shape)
    if (Bytes)
      Bytes = checkedMulUnsigned(*Bytes, Extent);
  return Bytes;
}

Expected<Array> Array::create(weft_scalar Scalar, ArrayRef<uint64_t> Shape) {
  std::optional<uint64_t> Bytes = getByteCount(Scalar, Shape);
  if (!Bytes)
    return createStringError("the array's size overflows");
  Array Result;
  Result.Scalar = Scalar;
  Result.Shape.assign(Shape);
  Result.Memory = WritableMemoryBuffer::getNewMemBuffer(*Bytes);
  if (!Result.Memory)
    return createStringError("cannot allocate " + Twine(*Bytes) + " bytes");
  return Result;
}

static void store(Array &A, size_t Index, const APInt &Bits) {
  unsigned Bytes = A.getType().Bytes;
  StoreIntToMemory(Bits, reinterpret_cast<uint8_t *>(A.data()) + Index * Bytes,
                   Bytes);
}

void Array::setInteger(size_t Index, uint64_t Value) {
  if (getType().Kind == 'f')
    return setFloat(Index, APFloat(double(Value)));
  store(*this, Index, APInt(64, Value));
}

void Array::setFloat(size_t Index, APFloat Value) {
  bool LosesInfo;
  Value.convert(getType().getSemantics(), APFloat::rmNearestTiesToEven,
                &LosesInfo);
  store(*this, Index, Value.bitcastToAPInt());
}

void Array::printElement(raw_ostream &OS, size_t Index) const {
  const ScalarType &Type = getType();
  APInt Bits(Type.Bytes * 8, 0);
  LoadIntFromMemory(Bits, getBytes().bytes_begin() + Index * Type.Bytes,
                    Type.Bytes);
  if (Type.Kind != 'f')
    return Bits.print(OS, /*isSigned=*/Type.Kind == 'i');
  APFloat Value(Type.getSemantics(), Bits);
  char Text[32];
  char *End =
      Type.Bytes == 8
          ? std::to_chars(Text, std::end(Text), Value.convertToDouble()).ptr
          : std::to_chars(Text, std::end(Text), Value.convertToFloat()).ptr;
  OS.write(Text, End - Text);
}

void Array::print(raw_ostream &OS) const {
  size_t RowLength = Shape.empty() ? 1 : Shape.back();
  for (size_t I : seq(size())) {
    printElement(OS, I);
    OS << ((I + 1) % RowLength ? ' ' : '\n');
  }
}
