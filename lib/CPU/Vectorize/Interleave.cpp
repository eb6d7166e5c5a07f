//===- Interleave.cpp - Between arrays of structs and vectors -------------===//
//
// Only shuffles of two vectors are used, since targets lower those well. An
// even number of elements splits into the even and the odd ones, which takes
// N log N shuffles in all, and an odd number takes as many blends. Bytes and
// shorts are shuffled as the words that they make up, and come apart with
// shifts.
//
// AVX2 shuffles quickly only within each half of a register. There, whole
// halves move first, so that the lanes of each need nothing from the others.
//
//===----------------------------------------------------------------------===//

#include "Interleave.h"
#include "weft/Transforms/Building.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace weft;

static unsigned getWidth(ArrayRef<Value *> Of) {
  return cast<FixedVectorType>(Of.front()->getType())->getNumElements();
}

/// The lanes of \p Ty that the target shuffles among at full speed.
static unsigned getBlockLanes(VectorBuilder &B, Type *Ty) {
  unsigned Width = cast<FixedVectorType>(Ty)->getNumElements();
  if (B.Unit.PermuteWords != 8)
    return Width;
  unsigned Bits = B.GetInsertBlock()->getDataLayout().getTypeSizeInBits(
      Ty->getScalarType());
  return std::clamp(128 / Bits, 1u, Width);
}

/// Builds a vector whose lane L is position From(L) of \p Sources, laid end to
/// end.
static Value *pick(VectorBuilder &B, ArrayRef<Value *> Sources,
                   function_ref<unsigned(unsigned)> From) {
  unsigned Width = getWidth(Sources);
  SmallSetVector<unsigned, 4> Used;
  for (unsigned Lane : seq(Width))
    Used.insert(From(Lane) / Width);
  // Where each lane is in the result so far.
  auto Mask = map_to_vector(seq(Width), [&](unsigned Lane) -> int {
    return From(Lane) / Width == Used[0] ? From(Lane) % Width : PoisonMaskElem;
  });
  Value *Result = Sources[Used[0]];
  if (Used.size() == 1)
    return B.CreateShuffleVector(Result, Mask);
  for (unsigned Next : drop_begin(Used)) {
    for (unsigned Lane : seq(Width))
      if (From(Lane) / Width == Next)
        Mask[Lane] = Width + From(Lane) % Width;
    Result = B.CreateShuffleVector(Result, Sources[Next], Mask);
    for (unsigned Lane : seq(Width))
      if (Mask[Lane] != PoisonMaskElem)
        Mask[Lane] = Lane;
  }
  return Result;
}

/// Does what pick does, in each block of lanes as if it were a whole vector.
static Value *pickInBlocks(VectorBuilder &B, ArrayRef<Value *> Sources,
                           unsigned Block,
                           function_ref<unsigned(unsigned)> From) {
  return pick(B, Sources, [&](unsigned Lane) {
    unsigned Position = From(Lane % Block);
    return Position / Block * getWidth(Sources) + Lane / Block * Block +
           Position % Block;
  });
}

/// Reads the blocks of \p Sources, laid end to end, as a matrix of \p Rows
/// rows, and transposes it.
static Vectors transposeBlocks(VectorBuilder &B, const Vectors &Sources,
                               unsigned Block, unsigned Rows) {
  unsigned Width = getWidth(Sources);
  unsigned Columns = Sources.size() * Width / Block / Rows;
  if (Rows == 1 || Columns == 1)
    return Sources;
  return map_to_vector<4>(seq<unsigned>(Sources.size()), [&](unsigned Index) {
    return pick(B, Sources, [&](unsigned Lane) {
      unsigned To = (Index * Width + Lane) / Block;
      return (To % Rows * Columns + To / Rows) * Block + Lane % Block;
    });
  });
}

/// How many of a lane's elements to treat as one word. In wide vectors, words
/// would take too many registers.
static unsigned getElementsPerWord(const Vectors &Of) {
  unsigned Bits = Of.front()->getType()->getScalarSizeInBits();
  bool Fits = (Bits == 8 || Bits == 16) && Of.size() * Bits % 32 == 0;
  return Fits && getWidth(Of) <= 16 ? 32 / Bits : 1;
}

static Vectors deinterleaveWords(VectorBuilder &B, ArrayRef<Value *> InMemory,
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

static Vectors interleaveWords(VectorBuilder &B, ArrayRef<Value *> Elements,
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

/// The position in memory at which \p Element lies in \p Lane of some block.
/// There is just one, since an odd \p Count has no factor in common with
/// \p Block. So blends can collect an element.
static unsigned findInLane(unsigned Element, unsigned Count, unsigned Lane,
                           unsigned Block) {
  unsigned Position = Lane;
  while (Position % Count != Element)
    Position += Block;
  return Position;
}

/// Gives lane L of vector J what vector J + Step * L had in that lane, counting
/// round. Each bit of L takes a blend for each vector.
static Vectors skew(VectorBuilder &B, Vectors Of, unsigned Block,
                    unsigned Step) {
  unsigned Count = Of.size();
  for (unsigned Bit = 1; Bit < std::min(Count, Block); Bit *= 2)
    Of = map_to_vector<4>(seq(Count), [&](unsigned Index) {
      return pickInBlocks(B, {Of[Index], Of[(Index + Step * Bit) % Count]},
                          Block, [&](unsigned Lane) {
                            return Lane + (Lane % Count & Bit ? Block : 0);
                          });
    });
  return Of;
}

static Vectors deinterleaveOdd(VectorBuilder &B, const Vectors &InMemory,
                               unsigned Block) {
  unsigned Count = InMemory.size();
  Vectors Blends =
      skew(B, InMemory, Block, findInLane(0, Count, 1, Block) / Block);
  return map_to_vector<4>(seq(Count), [&](unsigned Element) {
    Value *Blend = Blends[findInLane(Element, Count, 0, Block) / Block];
    return pickInBlocks(B, Blend, Block, [&](unsigned Lane) {
      return (Lane * Count + Element) % Block;
    });
  });
}

static Vectors interleaveOdd(VectorBuilder &B, const Vectors &Elements,
                             unsigned Block) {
  unsigned Count = Elements.size();
  Vectors Placed = map_to_vector<4>(seq(Count), [&](unsigned Element) {
    return pickInBlocks(B, Elements[Element], Block, [&](unsigned Lane) {
      return findInLane(Element, Count, Lane, Block) / Count;
    });
  });
  // With AVX-512, LLVM would repeat each of those shuffles in both blends that
  // use it, with indices of their own. Few vectors leave registers for that.
  if (B.Unit.PermuteWords > 8 && Count > 7 &&
      is_contained({32u, 64u},
                   Placed.front()->getType()->getScalarSizeInBits()))
    for (Value *&V : Placed)
      V = createOpaque(B, V);
  Vectors Blends = skew(B, Placed, Block, 1);
  return map_to_vector<4>(seq(Count), [&](unsigned Piece) {
    return Blends[Piece * Block % Count];
  });
}

static Vectors deinterleaveInBlocks(VectorBuilder &B, const Vectors &InMemory,
                                    unsigned Block) {
  unsigned Count = InMemory.size();
  if (Count == 1)
    return InMemory;
  if (Count % 2)
    return deinterleaveOdd(B, InMemory, Block);
  Vectors Elements(Count);
  for (unsigned Parity : {0, 1}) {
    Vectors Half;
    for (unsigned Pair = 0; Pair < Count; Pair += 2)
      Half.push_back(
          pickInBlocks(B, ArrayRef(InMemory).slice(Pair, 2), Block,
                       [&](unsigned Lane) { return 2 * Lane + Parity; }));
    for (auto [Index, V] : enumerate(deinterleaveInBlocks(B, Half, Block)))
      Elements[2 * Index + Parity] = V;
  }
  return Elements;
}

static Vectors interleaveInBlocks(VectorBuilder &B, const Vectors &Elements,
                                  unsigned Block) {
  if (Elements.size() == 1)
    return Elements;
  if (Elements.size() % 2)
    return interleaveOdd(B, Elements, Block);
  Vectors Halves[2];
  for (auto [Index, V] : enumerate(Elements))
    Halves[Index % 2].push_back(V);
  Vectors Even = interleaveInBlocks(B, Halves[0], Block);
  Vectors Odd = interleaveInBlocks(B, Halves[1], Block);
  Vectors InMemory;
  for (auto [First, Second] : zip(Even, Odd))
    for (unsigned Start : {0u, Block})
      InMemory.push_back(
          pickInBlocks(B, {First, Second}, Block, [&](unsigned Lane) {
            return (Start + Lane) % 2 * Block + (Start + Lane) / 2;
          }));
  return InMemory;
}

Vectors weft::deinterleave(VectorBuilder &B, const Vectors &InMemory) {
  if (unsigned PerWord = getElementsPerWord(InMemory); PerWord > 1)
    return deinterleaveWords(B, InMemory, PerWord);
  unsigned Block = getBlockLanes(B, InMemory.front()->getType());
  return deinterleaveInBlocks(
      B, transposeBlocks(B, InMemory, Block, getWidth(InMemory) / Block),
      Block);
}

Vectors weft::interleave(VectorBuilder &B, const Vectors &Elements) {
  if (unsigned PerWord = getElementsPerWord(Elements); PerWord > 1)
    return interleaveWords(B, Elements, PerWord);
  unsigned Block = getBlockLanes(B, Elements.front()->getType());
  return transposeBlocks(B, interleaveInBlocks(B, Elements, Block), Block,
                         Elements.size());
}
