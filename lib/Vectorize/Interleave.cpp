//===- Interleave.cpp - Between arrays of structs and vectors -------------===//
//
// Only shuffles of two vectors are used, since targets lower those well. An
// even number of elements splits into the even and the odd ones, which takes
// N log N shuffles in all. Bytes and shorts are shuffled as the words that they
// make up, and come apart with shifts.
//
//===----------------------------------------------------------------------===//

#include "Interleave.h"
#include "llvm/Analysis/VectorUtils.h"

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

/// How many of a lane's elements to treat as one word. In wide vectors, words
/// would take too many registers.
static unsigned getElementsPerWord(const Vectors &Of) {
  unsigned Bits = Of.front()->getType()->getScalarSizeInBits();
  bool Fits = (Bits == 8 || Bits == 16) && Of.size() * Bits % 32 == 0;
  return Fits && getWidth(Of) <= 16 ? 32 / Bits : 1;
}

static Vectors deinterleaveWords(IRBuilderBase &B, ArrayRef<Value *> InMemory,
                                 unsigned PerWord) {
  Type *Ty = InMemory.front()->getType();
  unsigned Bits = Ty->getScalarSizeInBits();
  Vectors Words, Elements;
  for (; !InMemory.empty(); InMemory = InMemory.drop_front(PerWord)) {
    // Poison in a gap must not spread to the rest of its word.
    Value *Whole =
        B.CreateFreeze(concatenateVectors(B, InMemory.take_front(PerWord)));
    Words.push_back(B.CreateBitCast(Whole, Ty->getWithNewType(B.getInt32Ty())));
  }
  for (Value *Word : deinterleave(B, Words))
    for (unsigned Index : seq(PerWord))
      Elements.push_back(
          B.CreateBitCast(B.CreateTrunc(B.CreateLShr(Word, Index * Bits),
                                        Ty->getWithNewType(B.getIntNTy(Bits))),
                          Ty));
  return Elements;
}

static Vectors interleaveWords(IRBuilderBase &B, ArrayRef<Value *> Elements,
                               unsigned PerWord) {
  auto *Ty = cast<FixedVectorType>(Elements.front()->getType());
  unsigned Bits = Ty->getScalarSizeInBits(), Width = Ty->getNumElements();
  Type *WordTy = Ty->getWithNewType(B.getInt32Ty());
  Vectors Words(Elements.size() / PerWord, Constant::getNullValue(WordTy));
  for (auto [Index, Element] : enumerate(Elements)) {
    // Poison in one element must not spread to the rest of its word.
    Value *Piece = B.CreateBitCast(B.CreateFreeze(Element),
                                   Ty->getWithNewType(B.getIntNTy(Bits)));
    Value *&Word = Words[Index / PerWord];
    Word = B.CreateOr(
        B.CreateShl(B.CreateZExt(Piece, WordTy), Index % PerWord * Bits), Word);
  }
  Vectors InMemory;
  for (Value *Word : interleave(B, Words)) {
    Value *Whole = B.CreateBitCast(
        Word, FixedVectorType::get(Ty->getElementType(), PerWord * Width));
    for (unsigned Piece : seq(PerWord))
      InMemory.push_back(B.CreateShuffleVector(
          Whole, createSequentialMask(Piece * Width, Width, 0)));
  }
  return InMemory;
}

Vectors weft::deinterleave(IRBuilderBase &B, const Vectors &InMemory) {
  if (unsigned PerWord = getElementsPerWord(InMemory); PerWord > 1)
    return deinterleaveWords(B, InMemory, PerWord);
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
  if (unsigned PerWord = getElementsPerWord(Elements); PerWord > 1)
    return interleaveWords(B, Elements, PerWord);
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
