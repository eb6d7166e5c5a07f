//===- Interleave.cpp - Between arrays of structs and vectors -------------===//
//
// Only shuffles of two vectors are used, since targets lower those well. An
// even number of elements splits into the even and the odd ones, which takes
// N log N shuffles in all.
//
//===----------------------------------------------------------------------===//

#include "Interleave.h"

using namespace llvm;
using namespace weft;

static unsigned getWidth(const Vectors &Of) {
  return cast<FixedVectorType>(Of.front()->getType())->getNumElements();
}

/// Builds a vector whose lane L is position From(L) of \p Sources, laid end to
/// end.
static Value *pick(IRBuilderBase &B, ArrayRef<Value *> Sources, unsigned Width,
                   function_ref<unsigned(unsigned)> From) {
  Value *Result = Sources.front();
  for (unsigned Next = 1; Next < Sources.size(); ++Next) {
    auto Mask = map_to_vector(seq(Width), [&](unsigned Lane) -> int {
      unsigned Source = From(Lane) / Width, Index = From(Lane) % Width;
      if (Source >= Next)
        return Source == Next ? Width + Index : PoisonMaskElem;
      return Next == 1 ? Index : Lane;
    });
    Result = B.CreateShuffleVector(Result, Sources[Next], Mask);
  }
  return Result;
}

Vectors weft::deinterleave(IRBuilderBase &B, const Vectors &InMemory) {
  unsigned Count = InMemory.size(), Width = getWidth(InMemory);
  Vectors Elements(Count);
  if (Count % 2) {
    for (unsigned Element : seq(Count))
      Elements[Element] = pick(B, InMemory, Width, [&](unsigned Lane) {
        return Lane * Count + Element;
      });
    return Elements;
  }
  for (unsigned Parity : {0, 1}) {
    Vectors Half;
    for (unsigned Pair = 0; Pair < Count; Pair += 2)
      Half.push_back(pick(B, ArrayRef(InMemory).slice(Pair, 2), Width,
                          [&](unsigned Lane) { return 2 * Lane + Parity; }));
    for (auto [Index, V] : enumerate(deinterleave(B, Half)))
      Elements[2 * Index + Parity] = V;
  }
  return Elements;
}

Vectors weft::interleave(IRBuilderBase &B, const Vectors &Elements) {
  unsigned Count = Elements.size(), Width = getWidth(Elements);
  Vectors InMemory;
  auto Zip = [&](ArrayRef<Value *> Sources) {
    unsigned N = Sources.size();
    for (unsigned Piece : seq(N))
      InMemory.push_back(pick(B, Sources, Width, [&](unsigned Lane) {
        unsigned Position = Piece * Width + Lane;
        return Position % N * Width + Position / N;
      }));
  };
  if (Count % 2) {
    Zip(Elements);
    return InMemory;
  }
  Vectors Halves[2];
  for (auto [Index, V] : enumerate(Elements))
    Halves[Index % 2].push_back(V);
  Vectors Even = interleave(B, Halves[0]), Odd = interleave(B, Halves[1]);
  for (auto [First, Second] : zip(Even, Odd))
    Zip({First, Second});
  return InMemory;
}
