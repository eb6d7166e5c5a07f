//===- ThreadIdioms.cpp - What CUDA spells out and the form has a word for ===//

#include "weft/IR/Kernel.h"
#include "weft/IR/Markers.h"
#include "weft/Normalize/Stages.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace llvm::PatternMatch;
using namespace weft;

/// The dimension, if \p V is marker \p Kind after casts that keep its value.
static std::optional<unsigned> matchMarker(Value *V, Marker Kind) {
  Value *Narrow = nullptr;
  if (match(V, m_ZExtOrSExt(m_Value(Narrow))))
    V = Narrow;
  auto *Trunc = dyn_cast<TruncInst>(V);
  if (!Trunc || !Trunc->hasNoSignedWrap() ||
      !isMarkerCall(Trunc->getOperand(0), Kind))
    return std::nullopt;
  return getDimension(*cast<CallInst>(Trunc->getOperand(0)));
}

/// The dimension, if \p V is marker \p Factor times the local size.
static std::optional<unsigned> matchTimesLocalSize(Value *V, Marker Factor) {
  Value *Operands[2] = {};
  if (match(V, m_Mul(m_Value(Operands[0]), m_Value(Operands[1]))))
    for (unsigned I : {0, 1})
      if (std::optional<unsigned> Dim = matchMarker(Operands[I], Factor);
          Dim && Dim == matchMarker(Operands[1 - I], Marker::LocalSize))
        return Dim;
  return std::nullopt;
}

static Value *foldIndex(Instruction &I) {
  IRBuilder<> B(&I);
  if (std::optional<unsigned> Dim = matchTimesLocalSize(&I, Marker::NumGroups))
    return B.CreateTrunc(createMarker(B, Marker::GlobalSize, *Dim),
                         I.getType());
  if (I.getOpcode() != Instruction::Add)
    return nullptr;
  for (unsigned Side : {0, 1})
    if (std::optional<unsigned> Dim =
            matchTimesLocalSize(I.getOperand(Side), Marker::GroupId);
        Dim && Dim == matchMarker(I.getOperand(1 - Side), Marker::LocalId)) {
      Value *Id = createMarker(B, Marker::GlobalId, *Dim);
      Id = B.CreateNUWSub(Id, createMarker(B, Marker::GlobalOffset, *Dim));
      return B.CreateTrunc(Id, I.getType());
    }
  return nullptr;
}

/// A kernel that knows only its global id leaves the grouping of its threads to
/// the compiler, and has simpler indices.
static void foldIndices(Function &Kernel) {
  SmallVector<WeakTrackingVH> Dead;
  for (Instruction &I : instructions(Kernel))
    if (isa<BinaryOperator>(I) && I.getType()->getScalarSizeInBits() <= 64)
      if (Value *Folded = foldIndex(I)) {
        I.replaceAllUsesWith(Folded);
        Dead.emplace_back(&I);
      }
  RecursivelyDeleteTriviallyDeadInstructions(Dead);
}

/// Only a kernel can end its thread by returning.
static void lowerExit(CallInst &Exit) {
  BasicBlock *Block = Exit.getParent();
  if (!isKernel(*Block->getParent()))
    return Exit.setCalledFunction(
        Intrinsic::getOrInsertDeclaration(Exit.getModule(), Intrinsic::trap));
  Block->splitBasicBlock(&Exit);
  Block->getTerminator()->eraseFromParent();
  IRBuilder<>(Block).CreateRetVoid()->setDebugLoc(Exit.getDebugLoc());
  Exit.eraseFromParent();
  Block->getParent()->removeFnAttr(Attribute::NoReturn);
}

void weft::foldThreadIdioms(Module &M) {
  for (Function *Kernel : getKernels(M))
    if (getSignature(*Kernel).WholeGroups)
      foldIndices(*Kernel);

  Function *Exit = Intrinsic::getDeclarationIfExists(&M, Intrinsic::nvvm_exit);
  if (!Exit)
    return;
  for (User *Call : make_early_inc_range(Exit->users()))
    lowerExit(*cast<CallInst>(Call));
  Exit->eraseFromParent();
  for (Function *Kernel : getKernels(M))
    removeUnreachableBlocks(*Kernel);
}
