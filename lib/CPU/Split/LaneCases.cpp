//===- LaneCases.cpp - A state machine's cases as scalar code -------------===//
//
// Masked vectors of 32 lanes take LLVM about twenty times as long to compile as
// the same code for one item, and a state machine seldom runs. So only its step
// stays a vector, and the cases go into a function that loops over the lanes:
//
//   if (this is the first active lane)
//     apart(state, active lanes, this lane's ids, variables...)
//
//===----------------------------------------------------------------------===//

#include "LaneCases.h"
#include "ItemVariables.h"
#include "weft/Analysis/Objects.h"
#include "weft/IR/Members.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/ReplaceConstant.h"
#include "llvm/Transforms/Utils/CodeExtractor.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;
using namespace weft;

/// Whether the result of \p I comes from the step's vectors.
static bool needsAllLanes(const Instruction &I) {
  std::optional<Marker> Kind = getCalledMarker(&I);
  return Kind == Marker::IsLocal || Kind == Marker::IsPrivate ||
         (Kind && isSubGroupOperation(*Kind) && !waitsForMembers(I));
}

void LaneCases::isolateLockStep(BasicBlock &BB) {
  SmallSetVector<Instruction *, 8> Starts;
  for (Instruction &I : drop_end(BB)) {
    // All lanes end one case before any starts the next, which is all that
    // lock step promises of memory.
    if (needsAllLanes(I) || I.isVolatile())
      Starts.insert(&I);
    if (needsAllLanes(I) || (I.isVolatile() && !isa<LoadInst>(I)))
      Starts.insert(I.getNextNode());
  }
  for (Instruction *Start : reverse(Starts))
    if (Start != &BB.front() && !Start->isTerminator())
      BB.splitBasicBlock(Start);
}

bool LaneCases::admits(BasicBlock &BB, bool KeepsPrivateMemory) {
  auto IsPrivate = [](Value *V) {
    return V->getType()->isPointerTy() &&
           isa_and_nonnull<AllocaInst>(getObject(V));
  };
  return none_of(BB, [&](Instruction &I) {
    return needsAllLanes(I) ||
           (KeepsPrivateMemory && I.mayReadOrWriteMemory() &&
            any_of(I.operand_values(), IsPrivate));
  });
}

LaneCases::LaneCases(BasicBlock &From, BasicBlock &To)
    : Kernel(*From.getParent()), B(&From) {
  auto CreateBlock = [&](const Twine &Name) {
    return BasicBlock::Create(B.getContext(), Name, &Kernel);
  };
  Caller = CreateBlock("first.lane");
  BasicBlock *Start = CreateBlock("lanes"), *Header = CreateBlock("lane");
  Latch = CreateBlock("lane.done");
  Blocks.insert_range(ArrayRef{Start, Header, Latch});

  Variant V = getVariant(Kernel);
  Value *Active = createMarker(B, Marker::Ballot, B.getTrue());
  Value *First = B.CreateBinaryIntrinsic(Intrinsic::cttz, Active, B.getTrue());
  Value *Own = B.CreateAnd(createLinearIndex(B, V), V.SubGroupSize - 1);
  Value *FromFirst = B.CreateLShr(Active, First);
  B.CreateCondBr(B.CreateICmpEQ(Own, B.CreateTrunc(First, Own->getType())),
                 Caller, &To);
  B.SetInsertPoint(Caller);
  B.CreateBr(Start);
  B.SetInsertPoint(Start);
  B.CreateBr(Header);

  B.SetInsertPoint(Header);
  PHINode *Left = B.CreatePHI(Active->getType(), 2, "lanes.left");
  Distance = B.CreateBinaryIntrinsic(Intrinsic::cttz, Left, B.getTrue());
  Switch = B.CreateSwitch(B.getInt32(0), Latch);

  B.SetInsertPoint(Latch);
  Value *Rest = B.CreateAnd(Left, B.CreateSub(Left, B.getInt64(1)));
  B.CreateCondBr(B.CreateIsNull(Rest), &To, Header);
  Left->addIncoming(FromFirst, Start);
  Left->addIncoming(Rest, Latch);
}

void LaneCases::add(ConstantInt *Number, BasicBlock &Case) {
  Switch->addCase(Number, &Case);
  Blocks.insert(&Case);
}

/// The operands in \p Blocks that \p IsWanted takes, by their values.
static MapVector<Value *, SmallVector<Use *, 2>>
findOperands(ArrayRef<BasicBlock *> Blocks,
             function_ref<bool(const Value *)> IsWanted) {
  MapVector<Value *, SmallVector<Use *, 2>> Found;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : *BB)
      for (Use &U : I.operands())
        if (IsWanted(U))
          Found[U].push_back(&U);
  return Found;
}

void LaneCases::passPrivateAddresses(Instruction &Setup) {
  for (auto &[Alloca, Uses] :
       findOperands(Blocks.getArrayRef(), IsaPred<AllocaInst>)) {
    ItemVariable Address(*Kernel.getParent(), Alloca->getType(), "address");
    B.SetInsertPoint(&Setup);
    Address.store(B, Alloca);
    for (Use *U : Uses) {
      B.SetInsertPoint(cast<Instruction>(U->getUser()));
      *U = Address.load(B);
    }
  }
}

/// There may be thousands, so they share one parameter. Each remains an array
/// with an element for each item.
void LaneCases::packItemVariables() {
  auto Variables = findOperands(Blocks.getArrayRef(), [](const Value *V) {
    return getStorageKind(V) == Storage::PerItem;
  });
  SmallVector<uint64_t> Offsets;
  uint64_t Bytes = 0;
  for (Value *V : make_first_range(Variables)) {
    Type *Ty = cast<GlobalVariable>(V)->getValueType()->getArrayElementType();
    const DataLayout &DL = Kernel.getDataLayout();
    Offsets.push_back(alignTo(Bytes, DL.getABITypeAlign(Ty)));
    Bytes = Offsets.back() + DL.getTypeAllocSize(Ty);
  }
  Align Alignment(64);
  for (Value *V : make_first_range(Variables))
    Alignment = std::max(Alignment, *cast<GlobalVariable>(V)->getAlign());
  Value *Packed =
      createStorage(*Kernel.getParent(), Storage::PerItem,
                    ArrayType::get(B.getInt8Ty(), Bytes), Alignment, "apart");

  Variant Assumed = getVariant(Kernel);
  auto CountItems = [&] {
    return B.CreateZExt(createBoxItems(B, Assumed), B.getInt64Ty());
  };
  B.SetInsertPoint(Caller->getTerminator());
  Value *Items = CountItems();
  for (auto [V, Offset] : zip(make_first_range(Variables), Offsets)) {
    auto *Variable = cast<GlobalVariable>(V);
    convertUsersOfConstantsToInstructions(Variable, &Kernel);
    for (Use &U : make_early_inc_range(Variable->uses())) {
      auto *User = cast<Instruction>(U.getUser());
      B.SetInsertPoint(User);
      Value *Count = Blocks.contains(User->getParent()) ? Items : CountItems();
      U = B.Insert(GetElementPtrInst::CreateInBounds(
          B.getInt8Ty(), Packed, B.CreateMul(Count, B.getInt64(Offset))));
    }
    Variable->eraseFromParent();
  }
}

/// The lanes of a sub-group lie along x.
void LaneCases::passMarkers() {
  DenseMap<std::pair<Value *, Value *>, Value *> Passed;
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : make_early_inc_range(*BB)) {
      std::optional<Marker> Kind = getCalledMarker(&I);
      if (!Kind)
        continue;
      auto &Call = cast<CallInst>(I);
      assert(all_of(Call.args(), IsaPred<Constant>) && "admits() refuses it");
      Value *&Own = Passed[{Call.getCalledOperand(), Call.getOperand(0)}];
      if (!Own) {
        B.SetInsertPoint(Caller->getTerminator());
        Own = B.Insert(Call.clone());
        B.SetInsertPoint(Switch);
        if (isItemId(*Kind) && getDimension(Call) == 0)
          Own = B.CreateNUWAdd(Own, B.CreateTrunc(Distance, Own->getType()));
      }
      Call.replaceAllUsesWith(Own);
      Call.eraseFromParent();
    }
}

/// Only a kernel's own uses of them get an address in the arena.
void LaneCases::passLocalVariables() {
  for (auto &[Variable, Uses] :
       findOperands(Blocks.getArrayRef(), isLocalVariable)) {
    Value *Copy =
        new FreezeInst(Variable, "", Caller->getTerminator()->getIterator());
    for (Use *U : Uses)
      *U = Copy;
  }
}

void LaneCases::finish(Value *Condition, Instruction &Setup) {
  Switch->setCondition(Condition);
  for (BasicBlock *BB : Blocks)
    for (Instruction &I : make_early_inc_range(reverse(*BB)))
      if (&I != Distance && isInstructionTriviallyDead(&I))
        I.eraseFromParent();
  convertUsersOfConstantsToInstructions(
      to_vector_of<Constant *>(getLocalVariables(Kernel)), &Kernel);
  passPrivateAddresses(Setup);
  packItemVariables();
  passMarkers();
  passLocalVariables();

  Function *Apart = CodeExtractor(Blocks.getArrayRef())
                        .extractCodeRegion(CodeExtractorAnalysisCache(Kernel));
  assert(Apart && "the cases have one way in");
  Apart->setName(Kernel.getName() + ".apart");
  for (Attribute Attr : Kernel.getAttributes().getFnAttrs())
    if (Attr.isStringAttribute() && Attr.getKindAsString().starts_with("weft-"))
      Apart->removeFnAttr(Attr.getKindAsString());
  Apart->addFnAttr(Attribute::NoInline);
  cast<CallInst>(Apart->user_back())->addFnAttr(Attribute::Cold);
}
