//===- Sobol.cpp - Joe and Kuo's direction numbers ------------------------===//
//
// JoeKuo.bin, which JoeKuo.txt credits, is a stream of bits, lowest first. For
// each dimension after the first it has:
//
//   5 bits      the degree s of a primitive polynomial over GF(2)
//   s - 1 bits  its coefficients, without the lowest and the highest
//   i - 1 bits  m[i], which is odd, without its lowest bit, for i from 1 to s
//
//===----------------------------------------------------------------------===//

#include "Sobol.h"

__asm__(".pushsection .rodata\n"
        "WeftJoeKuo:\n"
        ".incbin \"" WEFT_JOE_KUO "\"\n"
        ".popsection\n");
extern "C" const unsigned char WeftJoeKuo[];

namespace {

class BitReader {
public:
  unsigned read(unsigned Bits) {
    unsigned Value = 0;
    for (unsigned Bit = 0; Bit != Bits; ++Bit, ++Position)
      Value |= (WeftJoeKuo[Position / 8] >> Position % 8 & 1) << Bit;
    return Value;
  }

private:
  size_t Position = 0;
};

} // namespace

template <typename Word> static Word *makeDirections() {
  constexpr unsigned Bits = __weft::__sobol<Word>::__bits;
  auto *All = new Word[size_t(weft::cuda::MaxSobolDimensions) * Bits];
  for (unsigned I = 0; I != Bits; ++I)
    All[I] = Word(1) << (Bits - 1 - I);

  BitReader Data;
  for (size_t Axis = 1; Axis != weft::cuda::MaxSobolDimensions; ++Axis) {
    Word *Own = All + Axis * Bits;
    unsigned Degree = Data.read(5);
    unsigned Coefficients = Data.read(Degree - 1) << 1 | 1;
    for (unsigned I = 0; I != Degree; ++I)
      Own[I] = Word(Data.read(I) << 1 | 1) << (Bits - 1 - I);
    for (unsigned I = Degree; I != Bits; ++I) {
      Own[I] = Own[I - Degree] >> Degree;
      for (unsigned Power = 0; Power != Degree; ++Power)
        Own[I] ^= Own[I - Degree + Power] * (Coefficients >> Power & 1);
    }
  }
  return All;
}

template <typename Word> Word *weft::cuda::getSobolDirections() {
  static Word *const All = makeDirections<Word>();
  return All;
}

template unsigned *weft::cuda::getSobolDirections();
template unsigned long long *weft::cuda::getSobolDirections();
