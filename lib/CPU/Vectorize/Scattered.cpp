//===- Scattered.cpp - Accesses whose lanes lie far apart -----------------===//
//
// A gather instruction takes more than a cycle for each lane. Where anything is
// known of the addresses, plain loads and shuffles are several times as fast.
//
//===----------------------------------------------------------------------===//

#include "AccessWidener.h"
#include "Permute.h"
#include "llvm/Analysis/VectorUtils.h"

using namespace llvm;
using namespace weft;

/// The bytes from the pointer that \p Address starts from, which must be the
/// same in all lanes, as i32. \p Varying gives the terms that are not.
Value *AccessWidener::emitOffset(const Sum &Address, unsigned Part,
                                 function_ref<Value *(Value *)> Varying) {
  auto Scale = [&](Value *V, int64_t Factor) {
    V = B.CreateSExtOrTrunc(V, V->getType()->getWithNewBitWidth(32));
    return B.CreateMul(V, ConstantInt::getSigned(V->getType(), Factor));
  };
  Value *Offset = ConstantInt::getSigned(B.getInt32Ty(), Address.Constant);
  for (auto [V, Factor] : drop_begin(Address.Terms))
    if (B.isLaneUniform(V))
      Offset = B.CreateAdd(Scale(B.getScalar(V, Part), Factor), Offset);
  for (auto [V, Factor] : drop_begin(Address.Terms))
    if (!B.isLaneUniform(V)) {
      Value *Term = Scale(Varying(V), Factor);
      if (Term->getType() != Offset->getType())
        Offset = B.createSplat(Offset);
      Offset = B.CreateAdd(Term, Offset);
    }
  return Offset;
}

/// What each member stores, or for loads, null.
Vectors AccessWidener::getAllStored(unsigned Part) {
  return map_to_vector<4>(Group.Members, [&](Instruction *Member) {
    return IsLoad ? nullptr : getStored(Member, Part);
  });
}

/// Each lane's address, if all are active and they are evenly spaced.
Vectors AccessWidener::getEvenAddresses(unsigned Part) {
  if (Plan.IsMasked || !Plan.Site.isEvenlySpaced())
    return {};
  Value *First, *Spacing = B.getInt32(0);
  if (A.isProved()) {
    First = getFirstAddress(Part);
    Spacing = B.getInt64(A.Step);
  } else {
    for (const Product &P : Plan.Site.Spacing) {
      Value *Term = ConstantInt::getSigned(B.getInt32Ty(), P.Factor);
      for (Value *V : P.Values)
        Term = B.CreateMul(B.CreateTrunc(B.getScalar(V, Part), B.getInt32Ty()),
                           Term);
      Spacing = B.CreateAdd(Term, Spacing);
    }
    First = B.getLane(Ptr, Part, B.getInt32(0));
    Spacing = B.CreateSExt(Spacing, B.getInt64Ty());
  }
  First = rewindToGroup(First);
  return map_to_vector<4>(seq(B.T.Width), [&](unsigned Lane) {
    return B.CreatePtrAdd(First, B.CreateMul(Spacing, B.getInt64(Lane)));
  });
}

/// Where each lane may move a \p MovedTy, whether it is active or not.
Vectors AccessWidener::getLaneAddresses(unsigned Part, Type *MovedTy) {
  if (Vectors Even = getEvenAddresses(Part); !Even.empty())
    return Even;
  Value *Mask = getMask(Part), *All = nullptr;
  if (Mask)
    All = B.CreateSelect(Mask, rewindToGroup(B.getVector(Ptr, Part)),
                         B.createSplat(B.createVariable(MovedTy, "spare")));
  return map_to_vector<4>(seq(B.T.Width), [&](unsigned Lane) {
    return All ? B.CreateExtractElement(All, Lane)
               : rewindToGroup(B.getLane(Ptr, Part, B.getInt32(Lane)));
  });
}

/// Moves each lane's neighbouring elements as one short vector. \p Stored has
/// an entry for each of them, which a load ignores.
Vectors AccessWidener::moveChunks(unsigned Part, const Vectors &Stored) {
  unsigned Used = Stored.size(), Count = PowerOf2Ceil(Used), Width = B.T.Width;
  auto *ChunkTy = FixedVectorType::get(Ty, Used);
  Vectors Addresses = getLaneAddresses(Part, ChunkTy);
  auto Slice = [&](Value *V, unsigned Begin, unsigned Size, unsigned Pad = 0) {
    return B.CreateShuffleVector(V, createSequentialMask(Begin, Size, Pad));
  };

  if (!IsLoad) {
    Vectors Padded = Stored;
    Padded.resize(Count, PoisonValue::get(WideTy));
    Vectors InMemory = B.Transposer.interleave(B, Padded);
    unsigned PerLane = divideCeil(Count, Width);
    for (auto [Lane, Address] : enumerate(Addresses)) {
      auto Pieces = ArrayRef(InMemory).slice(Lane * Count / Width, PerLane);
      Value *Whole = PerLane > 1 ? concatenateVectors(B, Pieces) : Pieces[0];
      move(ChunkTy, Address, nullptr, Slice(Whole, Lane * Count % Width, Used));
    }
    return {};
  }

  Vectors Chunks, InMemory;
  for (Value *Address : Addresses)
    Chunks.push_back(
        Slice(move(ChunkTy, Address, nullptr, nullptr), 0, Used, Count - Used));
  for (unsigned Piece : seq(Count))
    InMemory.push_back(
        Count >= Width
            ? Slice(Chunks[Piece * Width / Count], Piece * Width % Count, Width)
            : concatenateVectors(B, ArrayRef(Chunks).slice(
                                        Piece * Width / Count, Width / Count)));
  return B.Transposer.deinterleave(B, InMemory);
}

Vectors AccessWidener::emitChunks(unsigned Part, Value *) {
  assert(!is_contained(Group.Members, nullptr) && "a chunk has no gaps");
  return moveChunks(Part, getAllStored(Part));
}

Vectors AccessWidener::emitPieces(unsigned Part, Value *) {
  unsigned Count = Group.size(), Width = B.T.Width, Lanes = Group.PieceLanes;
  auto *PieceTy =
      FixedVectorType::get(Ty, Count * (Group.HasUniformPieces ? 1 : Lanes));
  auto Repeat = map_to_vector(seq(Count * Lanes), [&](unsigned Index) -> int {
    return Index % PieceTy->getNumElements();
  });
  auto Slice = [&](Value *V, unsigned Index, unsigned Size) {
    return B.CreateShuffleVector(V,
                                 createSequentialMask(Index * Size, Size, 0));
  };
  Value *Stored = nullptr;
  if (!IsLoad) {
    Vectors InMemory = B.Transposer.interleave(B, getAllStored(Part));
    Stored = Count > 1 ? concatenateVectors(B, InMemory) : InMemory[0];
  }

  Vectors Pieces;
  for (unsigned Piece : seq(Width / Lanes)) {
    Value *Address =
        rewindToGroup(B.getLane(Ptr, Part, B.getInt32(Piece * Lanes)));
    if (IsLoad)
      Pieces.push_back(B.CreateShuffleVector(
          move(PieceTy, Address, nullptr, nullptr), Repeat));
    else
      move(PieceTy, Address, nullptr, Slice(Stored, Piece, Count * Lanes));
  }
  if (!IsLoad)
    return {};
  Value *Whole = concatenateVectors(B, Pieces);
  return B.Transposer.deinterleave(
      B, map_to_vector<4>(seq(Count), [&](unsigned Index) {
        return Slice(Whole, Index, Width);
      }));
}

/// The exchange is its own inverse, so it serves for loads, stores and masks.
Vectors AccessWidener::emitButterfly(unsigned Part, Value *) {
  const Butterfly &Exchange = *Plan.Site.Exchange;
  Value *Gap = B.CreateFreeze(
      B.CreateTrunc(B.getScalar(Exchange.Gap, Part), B.getInt32Ty()));
  Value *Within = B.CreateAnd(Gap, B.T.Width - 1);
  Value *Offset = emitOffset(Exchange.Address, Part, [&](Value *) {
    Value *Index = B.getScalar(Exchange.Index, Part);
    return B.CreateXor(B.CreateTrunc(Index, B.getInt32Ty()),
                       B.CreateXor(Gap, Within));
  });
  Value *Address =
      B.CreatePtrAdd(B.getScalar(Exchange.Address.Terms[0].first, Part),
                     B.CreateSExt(Offset, B.getInt64Ty()));
  Value *From =
      B.CreateXor(B.createSplat(Within), B.getSteps(B.getInt32Ty(), 1));

  Value *Mask = getMask(Part);
  if (Mask)
    Mask = B.CreateIsNeg(createPermute(
        B, B.CreateFreeze(B.CreateSExt(Mask, From->getType())), From));
  if (IsLoad)
    return {createPermute(B, move(WideTy, Address, Mask, nullptr), From)};
  return {
      move(WideTy, Address, Mask, createPermute(B, getStored(&I, Part), From))};
}

/// No CPU gathers bytes or shorts. The aligned word around one is on the same
/// page.
Vectors AccessWidener::emitWordGather(unsigned Part, Value *) {
  Sum Address = decomposeAddress(I, A);
  Value *Base = B.getScalar(Address.Terms[0].first, Part);
  Value *Offsets =
      emitOffset(Address, Part, [&](Value *V) { return B.getVector(V, Part); });
  Type *WordTy = Offsets->getType();
  Value *Skew = B.CreateAnd(B.CreatePtrToInt(Base, B.getInt64Ty()), 3);
  Offsets =
      B.CreateAdd(Offsets, B.createSplat(B.CreateTrunc(Skew, B.getInt32Ty())));
  Value *Addresses =
      B.CreateGEP(B.getInt32Ty(), B.CreatePtrAdd(Base, B.CreateNeg(Skew)),
                  B.CreateAShr(Offsets, 2));
  Value *Words =
      tag(B.CreateMaskedGather(WordTy, Addresses, Align(4), getMask(Part),
                               Constant::getNullValue(WordTy)));
  Value *Shifted = B.CreateLShr(B.CreateFreeze(Words),
                                B.CreateShl(B.CreateAnd(Offsets, 3), 3));
  return {B.CreateBitCast(
      B.CreateTrunc(Shifted, WordTy->getWithNewBitWidth(8 * A.Size)), WideTy)};
}

Vectors AccessWidener::emitGather(unsigned Part, Value *) {
  Value *Addresses = B.getVector(Ptr, Part), *Mask = getMask(Part);
  Align Alignment = getLoadStoreAlignment(&I);
  if (IsLoad)
    return {tag(B.CreateMaskedGather(WideTy, Addresses, Alignment, Mask,
                                     Constant::getNullValue(WideTy)))};
  tag(B.CreateMaskedScatter(getStored(&I, Part), Addresses, Alignment, Mask));
  return {};
}

Vectors AccessWidener::emitSpaced(unsigned Part, Value *) {
  Vectors Addresses = getEvenAddresses(Part);
  Value *Whole = IsLoad ? PoisonValue::get(WideTy) : getStored(&I, Part);
  for (auto [Lane, Address] : enumerate(Addresses))
    if (IsLoad)
      Whole = B.CreateInsertElement(Whole, move(Ty, Address, nullptr, nullptr),
                                    Lane);
    else
      move(Ty, Address, nullptr, B.CreateExtractElement(Whole, Lane));
  return {IsLoad ? Whole : nullptr};
}

/// The part in the first row does the work of those below it.
Vectors AccessWidener::emitAcrossRows(unsigned Part, Value *) {
  if (Part >= B.T.Vectors)
    return {};
  auto GetPart = [&](unsigned Row) { return Row * B.T.Vectors + Part; };
  Vectors Loaded =
      moveChunks(Part, map_to_vector<4>(seq(B.T.Rows), [&](unsigned Row) {
                   return IsLoad ? nullptr : getStored(&I, GetPart(Row));
                 }));
  for (auto [Row, V] : zip(seq(B.T.Rows), Loaded))
    B.setVector(&I, GetPart(Row), V);
  return {};
}
