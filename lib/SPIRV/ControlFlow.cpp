//===- ControlFlow.cpp - Blocks, branches and phis ------------------------===//

#include "Reader.h"
#include "llvm/IR/Dominators.h"

using namespace llvm;
using namespace weft::spirv;

static BasicBlock *getBlock(Reader &R, Id Label) {
  auto &[Block, FirstUser] = R.Local.Blocks[Label];
  if (!Block) {
    Block = BasicBlock::Create(R.getContext(), "", R.Local.F);
    FirstUser = R.Current;
  }
  return Block;
}

static Value *readLabel(Reader &R) {
  Function *F = R.Local.F;
  if (!F || R.GetInsertBlock())
    return R.fail("it must follow a function's parameters, or a block's end");
  // Variables get a block of their own, ahead of the first.
  if (F->empty()) {
    R.SetInsertPoint(BasicBlock::Create(R.getContext(), "", F));
    beginLines(R, *F, *R.Local.Start);
    R.CreateBr(getBlock(R, R.Current->Result));
  }
  BasicBlock *Block = getBlock(R, R.Current->Result);
  if (!Block->empty())
    return R.fail("its id is defined twice");
  if (Block != &F->back())
    Block->moveAfter(&F->back());
  R.SetInsertPoint(Block);
  return nullptr;
}

/// Needs \p End to be the last instruction of the current block.
static Value *endBlock(Reader &R, Instruction *End) {
  // A header precedes the blocks of its loop, so only those see its hints.
  for (BasicBlock *Next : successors(End))
    if (MDNode *Hints = R.Local.LoopHints.lookup(Next))
      End->setMetadata(LLVMContext::MD_loop, Hints);
  R.ClearInsertionPoint();
  return nullptr;
}

static Value *readBranch(Reader &R) {
  return endBlock(R, R.CreateBr(getBlock(R, R.word(0))));
}

static Value *readConditionalBranch(Reader &R) {
  Value *Condition = R.value(0, R.getInt1Ty());
  BasicBlock *Then = getBlock(R, R.word(1)), *Else = getBlock(R, R.word(2));
  return endBlock(R, R.CreateCondBr(Condition, Then, Else));
}

static Value *readSwitch(Reader &R) {
  Value *Selector = R.integer(0);
  SwitchInst *Switch = R.CreateSwitch(Selector, getBlock(R, R.word(1)));
  unsigned Bits = Selector->getType()->getIntegerBitWidth();
  unsigned LiteralWords = divideCeil(Bits, 32);
  SmallPtrSet<ConstantInt *, 16> Seen;
  for (size_t I = 2; I < R.Operands.size(); I += LiteralWords + 1) {
    BasicBlock *Target = getBlock(R, R.word(I + LiteralWords));
    if (R.hasFailed())
      break;
    ConstantInt *Case =
        R.getInt(readLiteral(R.Operands.slice(I, LiteralWords), Bits));
    R.require(Seen.insert(Case).second, "it has one case twice");
    Switch->addCase(Case, Target);
  }
  return endBlock(R, Switch);
}

static Value *readReturn(Reader &R) {
  R.require(R.getCurrentFunctionReturnType()->isVoidTy(), "it needs a value");
  return endBlock(R, R.CreateRetVoid());
}

static Value *readReturnValue(Reader &R) {
  Value *Result = R.value(0);
  if (Result->getType() != R.getCurrentFunctionReturnType())
    return R.failType();
  return endBlock(R, R.CreateRet(Result));
}

static Value *readUnreachable(Reader &R) {
  return endBlock(R, R.CreateUnreachable());
}

/// Gives the loop what `#pragma unroll` would.
template <unsigned MaskAt> static Value *readLoopControl(Reader &R) {
  // Each of these has one operand, which comes before that of PartialCount.
  const uint32_t Earlier =
      spv::LoopControlDependencyLengthMask | spv::LoopControlMinIterationsMask |
      spv::LoopControlMaxIterationsMask |
      spv::LoopControlIterationMultipleMask | spv::LoopControlPeelCountMask;
  uint32_t Mask = R.word(MaskAt);
  LLVMContext &Context = R.getContext();
  SmallVector<Metadata *, 2> Hint;
  if (Mask & spv::LoopControlDontUnrollMask)
    Hint = {MDString::get(Context, "llvm.loop.unroll.disable")};
  else if (Mask & spv::LoopControlPartialCountMask)
    Hint = {MDString::get(Context, "llvm.loop.unroll.count"),
            ConstantAsMetadata::get(R.getInt32(std::clamp<uint32_t>(
                R.word(MaskAt + 1 + popcount(Mask & Earlier)), 1, INT32_MAX)))};
  else if (Mask & spv::LoopControlUnrollMask)
    Hint = {MDString::get(Context, "llvm.loop.unroll.enable")};
  else
    return nullptr;
  MDNode *Loop =
      MDNode::getDistinct(Context, {nullptr, MDNode::get(Context, Hint)});
  Loop->replaceOperandWith(0, Loop);
  R.Local.LoopHints[R.GetInsertBlock()] = Loop;
  return nullptr;
}

static Value *readPhi(Reader &R) {
  BasicBlock *Block = R.GetInsertBlock();
  if (!Block->empty() && !isa<PHINode>(Block->back()))
    return R.fail("it must be at the start of its block");
  if (!R.resultType()->isSized())
    return R.failType();
  PHINode *Phi = R.CreatePHI(R.resultType(), R.Operands.size() / 2);
  R.Local.Phis.emplace_back(Phi, R.Current);
  return Phi;
}

/// SPIR-V has an operand for each predecessor, and LLVM one for each edge.
static void completePhi(Reader &R, PHINode &Phi) {
  SmallDenseMap<BasicBlock *, Value *> Incoming;
  for (size_t I = 0; I < R.Operands.size(); I += 2) {
    BasicBlock *From = R.Local.Blocks.lookup(R.word(I + 1)).first;
    if (!R.require(From, "%" + Twine(R.word(I + 1)) + " is not a block"))
      return;
    R.SetInsertPoint(From->getTerminator());
    Incoming[From] = R.value(I, Phi.getType());
  }
  for (BasicBlock *From : predecessors(Phi.getParent())) {
    Value *V = Incoming.lookup(From);
    if (!R.require(V, "it has no value for one of its block's predecessors"))
      return;
    Phi.addIncoming(V, From);
  }
}

void weft::spirv::finishControlFlow(Reader &R) {
  for (auto &[Label, Known] : R.Local.Blocks)
    if (auto [Block, FirstUser] = Known; Block->empty()) {
      R.visit(*FirstUser);
      R.fail("%" + Twine(Label) + " is not a block of this function");
      return;
    }
  for (auto [Phi, At] : R.Local.Phis) {
    R.visit(*At);
    completePhi(R, *Phi);
    if (R.hasFailed())
      return;
  }
  R.ClearInsertionPoint();

  DominatorTree Tree(*R.Local.F);
  for (auto [Definer, User, At] : R.Local.Uses)
    if (!Tree.dominates(Definer, User)) {
      R.visit(*At);
      R.fail("an operand's definition does not dominate it");
      return;
    }
}

ArrayRef<Rule> weft::spirv::getControlFlowRules() {
  static constexpr Rule Table[] = {
      {spv::OpAssumeTrueKHR, ignore},
      {spv::OpBranch, readBranch},
      {spv::OpBranchConditional, readConditionalBranch},
      {spv::OpLabel, readLabel, Place::Anywhere},
      {spv::OpLoopControlINTEL, readLoopControl<0>},
      {spv::OpLoopMerge, readLoopControl<2>},
      {spv::OpPhi, readPhi},
      {spv::OpReturn, readReturn},
      {spv::OpReturnValue, readReturnValue},
      {spv::OpSelectionMerge, ignore},
      {spv::OpSwitch, readSwitch},
      {spv::OpUnreachable, readUnreachable},
  };
  return Table;
}
