//===- LargeFunctions.cpp - Which functions are cut into pieces -----------===//

#include "weft/CPU/Late/Passes.h"
#include "weft/CPU/Prepare/Arena.h"
#include "weft/Transforms/Pieces.h"

using namespace llvm;
using namespace weft;

/// LLVM's time is still linear at this size, and the call and the values that
/// go through the frame are a small part of it.
static constexpr uint64_t PieceWeight = 2400;
/// Up to this weight, LLVM gains little by pieces.
static constexpr uint64_t MaxWeight = 6000;
/// Unoptimized code is quicker to compile, and a debugger finds the variables
/// only of a function that is whole.
static constexpr uint64_t MaxUnoptimizedWeight = 40'000;

/// Most of an entry this heavy is code that hardly ever runs, such as that for
/// threads that part. It is kept short, so that it compiles sooner.
static constexpr uint64_t HugeWeight = 30'000;

static void cutIfLarge(Function &F, const Lowering &With,
                       FrameProvider GetFrame) {
  if (With.Options.PieceSize)
    cutIntoPieces(F, With.Options.PieceSize, GetFrame);
  else if (getWeight(F) >
           (With.Options.Optimize ? MaxWeight : MaxUnoptimizedWeight))
    cutIntoPieces(F, PieceWeight, GetFrame);
}

void weft::cutLargeHelpers(Module &M, const Lowering &With) {
  for (Function *F : to_vector(make_pointer_range(M)))
    if (!F->isDeclarationForLinker() && !isKernel(*F) && !F->isVarArg())
      cutIfLarge(*F, With, [](IRBuilderBase &B, uint64_t Bytes) {
        AllocaInst *Frame =
            B.CreateAlloca(ArrayType::get(B.getInt8Ty(), Bytes));
        Frame->setAlignment(FrameAlignment);
        return Frame;
      });
}

void weft::cutLargeEntries(Module &M, const Lowering &With) {
  for (Function *F : to_vector(make_pointer_range(M)))
    if (isEntry(*F)) {
      if (With.Options.Optimize && getWeight(*F) > HugeWeight)
        F->addFnAttr(Attribute::OptimizeForSize);
      cutIfLarge(*F, With, growArena);
    }
}
