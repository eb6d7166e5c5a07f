//===- Accesses.cpp - How a kernel's items address buffers ----------------===//

#include "Accesses.h"
#include "weft/Analysis/Objects.h"
#include "weft/Analysis/Shapes.h"
#include "weft/Analysis/Variance.h"
#include "llvm/Analysis/CFG.h"
#include "llvm/Analysis/ScalarEvolutionPatternMatch.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

const APInt *weft::getStep(Value *V, const Loop &L, ScalarEvolution &SE) {
  using namespace SCEVPatternMatch;
  const APInt *Step = nullptr;
  if (SE.isSCEVable(V->getType()) &&
      match(SE.getSCEV(V), m_scev_AffineAddRec(m_SCEV(), m_scev_APInt(Step),
                                               m_SpecificLoop(&L))))
    return Step;
  return nullptr;
}

static bool isReducible(Function &F, const LoopInfo &Loops) {
  ReversePostOrderTraversal<Function *> Order(&F);
  return !containsIrreducibleCFG<BasicBlock *>(Order, Loops);
}

SmallVector<BufferAccess, 0>
weft::findBufferAccesses(Function &Kernel, FunctionAnalysisManager &FAM) {
  auto &Loops = FAM.getResult<LoopAnalysis>(Kernel);
  auto &SE = FAM.getResult<ScalarEvolutionAnalysis>(Kernel);
  std::optional<Shapes> Strides;
  if (isReducible(Kernel, Loops))
    Strides.emplace(Kernel);
  Variance InX = findItemVariance(Kernel, 0), InY = findItemVariance(Kernel, 1);
  ValueToSCEVMapTy AtRowStart;
  for (CallInst *Id : findMarkerCalls(Kernel, Marker::GlobalId))
    if (getDimension(*Id) == 0)
      AtRowStart[Id] = SE.getZero(Id->getType());

  SmallVector<BufferAccess, 0> Accesses;
  for (Instruction &I : instructions(Kernel)) {
    Value *Address = getLoadStorePointerOperand(&I);
    auto *Buffer =
        Address ? dyn_cast_or_null<Argument>(getObject(Address)) : nullptr;
    if (!Buffer || !is_contained({WEFT_PARAM_GLOBAL, WEFT_PARAM_CONSTANT},
                                 getParamKind(*Buffer)))
      continue;
    BufferAccess &A = Accesses.emplace_back(BufferAccess{&I, Buffer});
    A.Bytes = Kernel.getDataLayout().getTypeAllocSize(getLoadStoreType(&I));
    if (Strides && (*Strides)[Address][0].isLinear())
      A.Stride = (*Strides)[Address][0].Step;
    A.Varies = {InX.varies(Address), InY.varies(Address)};
    const Loop *L = Loops.getLoopFor(I.getParent());
    A.InLoop = L;
    if (const APInt *Step = L ? getStep(Address, *L, SE) : nullptr)
      A.LoopStride = Step->getSExtValue();
    const SCEV *Offset = SCEVParameterRewriter::rewrite(
        SE.removePointerBase(SE.getSCEV(Address)), SE, AtRowStart);
    A.RowAlignment = Align(1u << std::min(SE.getMinTrailingZeros(Offset), 7u));
  }
  return Accesses;
}
