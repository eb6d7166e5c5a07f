//===- ByteLoads.cpp - Runs of bytes at any alignment ---------------------===//
//
// A load must be aligned, so `vload16` of bytes is 16 loads. Here it becomes
// five of the words that hold those bytes, and four funnel shifts. Each word
// has at least one byte of the run, and so lies in a page that is mapped.
//
//===----------------------------------------------------------------------===//

#include "weft/GPU/NVVM/Passes.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace weft;

#define DEBUG_TYPE "weft-load-words"
STATISTIC(NumRuns, "Runs of bytes that are loaded as words");

static constexpr int64_t WordBytes = 4;
/// Bounds the registers that hold a run before its first use.
static constexpr int64_t MaxRunBytes = 64;

namespace {
struct Piece {
  LoadInst *Load;
  int64_t Begin, End;
};
} // namespace

/// Some of LLVM's passes drop the metadata.
static bool isInvariant(const LoadInst &Load) {
  auto *Buffer =
      dyn_cast<Argument>(getUnderlyingObject(Load.getPointerOperand()));
  return Load.hasMetadata(LLVMContext::MD_invariant_load) ||
         (Buffer && Buffer->hasNoAliasAttr() && Buffer->onlyReadsMemory() &&
          Buffer->getParent()->getCallingConv() == CallingConv::PTX_Kernel);
}

/// Whether \p Load is of bytes or shorts that nothing writes meanwhile, and is
/// too poorly aligned to be a word.
static bool isPiece(const LoadInst &Load) {
  Type *Element = Load.getType()->getScalarType();
  return Load.isSimple() && isInvariant(Load) &&
         Load.getPointerAddressSpace() == NVPTXAS::ADDRESS_SPACE_GLOBAL &&
         (Element->isIntegerTy(8) || Element->isIntegerTy(16)) &&
         Load.getAlign() < WordBytes &&
         Load.getAlign() >= Element->getScalarSizeInBits() / 8;
}

/// The bytes from \p Start on, as words.
static SmallVector<Value *> loadWords(IRBuilderBase &B, Value *Start,
                                      int64_t Bytes) {
  auto At = [&](Value *Base, int64_t Offset) {
    return B.CreatePtrAdd(Base, B.getInt64(Offset));
  };
  auto AlignDown = [&](Value *Address) {
    return B.CreateIntrinsic(Address->getType(), Intrinsic::ptrmask,
                             {Address, B.getInt64(-WordBytes)});
  };
  auto Load = [&](Value *Address) {
    LoadInst *Word = B.CreateAlignedLoad(B.getInt32Ty(), Address, Align(4));
    Word->setMetadata(LLVMContext::MD_invariant_load,
                      MDNode::get(B.getContext(), {}));
    return Word;
  };
  SmallVector<Value *> Words;
  Value *First = AlignDown(Start);
  for (int64_t Offset = 0; Offset < Bytes; Offset += WordBytes)
    Words.push_back(Load(At(First, Offset)));
  // If this is the word before it again, none of it is shifted in.
  Words.push_back(Load(AlignDown(At(Start, Bytes - 1))));
  Value *Shift = B.CreateShl(B.CreatePtrToInt(Start, B.getInt32Ty()), 3);
  for (size_t I : seq(Words.size() - 1))
    Words[I] = B.CreateIntrinsic(B.getInt32Ty(), Intrinsic::fshr,
                                 {Words[I + 1], Words[I], Shift});
  return Words;
}

static void loadAsWords(Value *Base, ArrayRef<Piece> Run) {
  int64_t Begin = Run.front().Begin, End = Begin, Loads = 0;
  LoadInst *Earliest = Run.front().Load;
  for (const Piece &P : Run) {
    End = std::max(End, P.End);
    Loads += divideCeil(P.End - P.Begin, P.Load->getAlign().value());
    if (P.Load->comesBefore(Earliest))
      Earliest = P.Load;
  }
  // The shifts, and taking the words apart, are worth as many loads again.
  int64_t WordLoads = divideCeil(End - Begin, WordBytes) + 1;
  if (Loads < 2 * WordLoads || WordLoads < 3 ||
      any_of(
          Run,
          [&](const Piece &P) {
            return (P.Begin - Begin) %
                   (P.Load->getType()->getScalarSizeInBits() / 8);
          }))
    return;

  ++NumRuns;
  IRBuilder<> B(Earliest);
  SmallVector<Value *> Words =
      loadWords(B, B.CreatePtrAdd(Base, B.getInt64(Begin)), End - Begin);
  for (const Piece &P : Run) {
    B.SetInsertPoint(P.Load);
    Type *Element = P.Load->getType()->getScalarType();
    int64_t Size = Element->getScalarSizeInBits() / 8;
    Value *Result = PoisonValue::get(P.Load->getType());
    for (int64_t At = P.Begin - Begin, Lane = 0; At < P.End - Begin;
         At += Size) {
      Value *Parts =
          B.CreateBitCast(Words[At / WordBytes],
                          FixedVectorType::get(Element, WordBytes / Size));
      Value *Part = B.CreateExtractElement(Parts, At % WordBytes / Size);
      Result = P.Load->getType()->isVectorTy()
                   ? B.CreateInsertElement(Result, Part, Lane++)
                   : Part;
    }
    P.Load->replaceAllUsesWith(Result);
    P.Load->eraseFromParent();
  }
}

/// Cuts the pieces of one base into runs.
static void loadRuns(Value *Base, MutableArrayRef<Piece> Pieces) {
  sort(Pieces,
       [](const Piece &A, const Piece &B) { return A.Begin < B.Begin; });
  while (!Pieces.empty()) {
    size_t Count = 1;
    for (int64_t End = Pieces[0].End;
         Count != Pieces.size() && Pieces[Count].Begin < End + WordBytes &&
         Pieces[Count].End - Pieces[0].Begin <= MaxRunBytes;
         ++Count)
      End = std::max(End, Pieces[Count].End);
    loadAsWords(Base, Pieces.take_front(Count));
    Pieces = Pieces.drop_front(Count);
  }
}

void weft::loadBytesAsWords(Function &F) {
  const DataLayout &DL = F.getDataLayout();
  // A base may be computed from a piece, but is never one itself.
  SmallVector<std::pair<Value *, SmallVector<Piece, 0>>, 0> Groups;
  for (BasicBlock &BB : F) {
    MapVector<Value *, SmallVector<Piece, 0>> ByBase;
    for (Instruction &I : BB) {
      // A load must not move above what may keep it from happening.
      if (isa<CallBase>(I) && !isGuaranteedToTransferExecutionToSuccessor(&I))
        append_range(Groups, ByBase.takeVector());
      auto *Load = dyn_cast<LoadInst>(&I);
      if (!Load || !isPiece(*Load))
        continue;
      int64_t Offset = 0;
      Value *Base = GetPointerBaseWithConstantOffset(Load->getPointerOperand(),
                                                     Offset, DL);
      if (Base->getType() == Load->getPointerOperandType())
        ByBase[Base].push_back(
            {Load, Offset,
             Offset + int64_t(DL.getTypeStoreSize(Load->getType()))});
    }
    append_range(Groups, ByBase.takeVector());
  }
  for (auto &[Base, Pieces] : Groups)
    loadRuns(Base, Pieces);
}
