//===- ItemVariables.cpp - A kernel's values in per-item memory -----------===//

#include "ItemVariables.h"
#include "Outline.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace weft;

/// The most instructions that are redone for an index, which keeps its stride
/// that way.
static constexpr unsigned MaxRedone = 16;

ItemVariable::ItemVariable(Module &M, Type *Ty, const Twine &Name)
    : Ty(Ty),
      Array(createStorage(
          M, Storage::PerItem, getKeptType(Ty),
          std::max(M.getDataLayout().getABITypeAlign(Ty), Align(64)), Name)) {}

Value *ItemVariable::getAddress(IRBuilderBase &B) const {
  Value *Item =
      createLinearIndex(B, getVariant(*B.GetInsertBlock()->getParent()));
  return B.CreateInBoundsGEP(
      getKeptType(Ty), Array,
      B.CreateZExt(Item, B.getInt64Ty(), "item", /*IsNonNeg=*/true));
}

Value *ItemVariable::load(IRBuilderBase &B) const {
  return B.CreateTruncOrBitCast(B.CreateLoad(getKeptType(Ty), getAddress(B)),
                                Ty);
}

void ItemVariable::store(IRBuilderBase &B, Value *V) const {
  Value *Address = getAddress(B);
  B.CreateStore(B.CreateZExtOrBitCast(V, getKeptType(Ty)), Address);
}

void DetachedCopier::startBlock(BasicBlock &Original) {
  Current = &Original;
  InBlock.clear();
}

void DetachedCopier::define(Instruction &I, Value *Copy) {
  InBlock[&I] = Definitions[&I] = Copy;
}

const ItemVariable &DetachedCopier::getInput(PHINode &Phi) {
  return Inputs.try_emplace(&Phi, *Phi.getModule(), Phi.getType(), "input")
      .first->second;
}

Value *DetachedCopier::redo(Instruction &I) {
  Instruction *Copy = I.clone();
  for (Use &U : Copy->operands())
    U = get(U);
  Copy->insertInto(B.GetInsertBlock(), B.GetInsertPoint());
  return Copy;
}

void DetachedCopier::copy(Instruction &I) {
  // The copy's blocks run in an order that no such note would be true of.
  if (isa<AllocaInst, AssumeInst, NoAliasScopeDeclInst, LifetimeIntrinsic>(I))
    return;
  auto *Phi = dyn_cast<PHINode>(&I);
  define(I, Phi ? getInput(*Phi).load(B) : redo(I));
}

void DetachedCopier::endBlock() {
  for (BasicBlock *Next :
       SmallSetVector<BasicBlock *, 4>(from_range, successors(Current)))
    for (PHINode &Phi : Next->phis()) {
      Value *Incoming = get(Phi.getIncomingValueForBlock(Current));
      getInput(Phi).store(B, Incoming);
    }
}

/// The instructions that make \p V of ids and parameters, if there are few.
std::optional<unsigned> DetachedCopier::getCostToRedo(Value *V,
                                                      unsigned Budget) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I)
    return 0;
  std::optional<Marker> Kind = getCalledMarker(I);
  if (!Budget || !(Kind ? *Kind < Marker::IsLocal
                        : isa<BinaryOperator, CastInst, MinMaxIntrinsic>(I)))
    return std::nullopt;
  unsigned Cost = 1;
  for (Value *Operand : I->operands()) {
    std::optional<unsigned> Part = getCostToRedo(Operand, Budget - Cost);
    if (!Part)
      return std::nullopt;
    Cost += *Part;
  }
  return Cost;
}

Value *DetachedCopier::get(Value *V) {
  auto *I = dyn_cast<Instruction>(V);
  if (!I || isa<AllocaInst>(I))
    return V;
  if (Value *Known = InBlock.lookup(I))
    return Known;
  // An address is always redone, so that its object stays in sight.
  if (isa<GetElementPtrInst>(I) || getCostToRedo(I, MaxRedone)) {
    Value *Again = redo(*I);
    return InBlock[I] = Again;
  }

  if (!Variables.contains(I))
    Variables.insert({I, {{*I->getModule(), I->getType(), "kept"}}});
  Kept &Entry = Variables.find(I)->second;
  SmallVector<const BasicBlock *> Work = {Current};
  while (!Work.empty())
    if (const BasicBlock *BB = Work.pop_back_val();
        BB != I->getParent() && Entry.LiveIn.insert(BB).second)
      append_range(Work, predecessors(BB));
  return InBlock[I] = Entry.Variable.load(B);
}

void DetachedCopier::finish() {
  for (auto &[I, Entry] : Variables)
    if (Value *Copy = Definitions.lookup(I)) {
      B.SetInsertPoint(cast<Instruction>(Copy)->getNextNode());
      Entry.Variable.store(B, Copy);
    }
}

void DetachedCopier::handOver(const BasicBlock &Original) {
  for (auto &[I, Entry] : Variables)
    if (Entry.LiveIn.contains(&Original))
      Entry.Variable.store(B, I);
}
