//===- StepBuilder.cpp - The values of a step -----------------------------===//

#include "StepBuilder.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace weft;

StepBuilder::StepBuilder(Function &Source, Function &Step,
                         const RegionPlan &Plan, bool IsMasked)
    : VectorBuilder(Source.getContext(), Plan.Unit), Plan(Plan),
      IsMasked(IsMasked), T(Plan.Step), S(Source, T), Groups(Source, S),
      Step(Step) {
  for (Argument &Arg : Source.args())
    setScalar(&Arg, 0, Step.getArg(Arg.getArgNo()));
}

bool StepBuilder::hasScalar(const Value *V) const {
  Stride Lanes = S[V][LaneAxis];
  return Lanes.isLinear() && Lanes.Bits;
}

bool StepBuilder::hasVector(const Value *V) const {
  return !S[V][LaneAxis].isExact();
}

unsigned StepBuilder::getOwner(const Value *V, unsigned Part) const {
  if (!Part)
    return 0;
  Shape Of = S[V];
  unsigned Vector = Of[VectorAxis].isUniform() ? 0 : Part % T.Vectors;
  unsigned Row = Of[RowAxis].isUniform() ? 0 : Part / T.Vectors;
  return Row * T.Vectors + Vector;
}

SmallVector<unsigned, 4> StepBuilder::getOwners(const Value *V) const {
  return filter_to_vector<4>(seq(T.getParts()),
                             [&](unsigned P) { return getOwner(V, P) == P; });
}

Value *StepBuilder::getMask(const Value *V, unsigned Part) {
  Value *Mask = Masks[Part];
  for (unsigned Other = Part + 1; Mask && Other < T.getParts(); ++Other)
    if (getOwner(V, Other) == Part)
      Mask = CreateOr(Mask, Masks[Other]);
  return Mask;
}

Value *StepBuilder::getScalar(Value *V, unsigned Part) {
  if (!isa<Instruction, Argument>(V))
    return V;
  return Scalars.at({V, getOwner(V, Part)});
}

Value *StepBuilder::getVector(Value *V, unsigned Part) {
  Part = getOwner(V, Part);
  if (Value *Known = Vectors.lookup({V, Part}))
    return Known;

  // Beside the scalar, the vector is in reach of every later use.
  Value *First = getScalar(V, Part);
  InsertPointGuard Guard(*this);
  if (auto *Def = dyn_cast<Instruction>(First))
    SetInsertPoint(Def->getParent(), isa<PHINode>(Def)
                                         ? Def->getParent()->getFirstNonPHIIt()
                                         : std::next(Def->getIterator()));
  else
    SetInsertPoint(Step.getEntryBlock().getTerminator());
  int64_t Stride = S[V][LaneAxis].Step;
  Value *Wide =
      !Stride ? createSplat(First)
      : V->getType()->isPointerTy()
          ? CreatePtrAdd(First, getSteps(getInt64Ty(), Stride))
          : CreateAdd(createSplat(First), getSteps(V->getType(), Stride));
  return Vectors[{V, Part}] = Wide;
}

Value *StepBuilder::getLane(Value *V, unsigned Part, Value *Lane) {
  if (Stride Lanes = S[V][LaneAxis]; Lanes.isExact()) {
    Value *First = getScalar(V, Part);
    if (!Lanes.Step)
      return First;
    Type *Ty = V->getType()->isPointerTy() ? getInt64Ty() : V->getType();
    Value *Offset = CreateMul(CreateZExtOrTrunc(Lane, Ty),
                              ConstantInt::getSigned(Ty, Lanes.Step));
    return V->getType()->isPointerTy() ? CreatePtrAdd(First, Offset)
                                       : CreateAdd(First, Offset);
  }
  // An index is cheaper to extract than the address that it leads to.
  if (isa<GetElementPtrInst, SExtInst, ZExtInst>(V)) {
    Instruction *Copy = createCopy(*cast<Instruction>(V), [&](Value *Operand) {
      return getLane(Operand, Part, Lane);
    });
    Copy->dropPoisonGeneratingFlags();
    return Copy;
  }
  return createExtractLane(getVector(V, Part), V->getType(), Lane);
}

/// The types of the elements of an aggregate or vector.
static SmallVector<Type *> getElements(Type *Ty) {
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty))
    return SmallVector<Type *>(Vector->getNumElements(), Ty->getScalarType());
  if (Ty->isArrayTy())
    return SmallVector<Type *>(Ty->getArrayNumElements(),
                               Ty->getArrayElementType());
  return to_vector(Ty->subtypes());
}

static Value *getElement(IRBuilderBase &B, Value *V, unsigned Index) {
  return V->getType()->isVectorTy() ? B.CreateExtractElement(V, Index)
                                    : B.CreateExtractValue(V, Index);
}

/// Builds an aggregate or vector of type \p Ty from its elements.
static Value *assemble(IRBuilderBase &B, Type *Ty,
                       function_ref<Value *(unsigned, Type *)> Element) {
  Value *Result = PoisonValue::get(Ty);
  for (auto [Index, ElementTy] : enumerate(getElements(Ty))) {
    Value *V = Element(Index, ElementTy);
    Result = Ty->isVectorTy() ? B.CreateInsertElement(Result, V, Index)
                              : B.CreateInsertValue(Result, V, Index);
  }
  return Result;
}

Type *StepBuilder::getWideType(Type *Ty) const {
  if (VectorType::isValidElementType(Ty))
    return FixedVectorType::get(Ty, T.Width);
  return StructType::get(Context, map_to_vector(getElements(Ty), [&](Type *E) {
                           return getWideType(E);
                         }));
}

Value *StepBuilder::createSplat(Value *Scalar) {
  if (VectorType::isValidElementType(Scalar->getType()))
    return CreateVectorSplat(T.Width, Scalar);
  return assemble(*this, getWideType(Scalar->getType()),
                  [&](unsigned Index, Type *) {
                    return createSplat(getElement(*this, Scalar, Index));
                  });
}

Value *StepBuilder::createExtractLane(Value *Wide, Type *Ty, Value *Lane) {
  if (Wide->getType()->isVectorTy())
    return CreateExtractElement(Wide, Lane);
  return assemble(*this, Ty, [&](unsigned Index, Type *ElementTy) {
    return createExtractLane(CreateExtractValue(Wide, Index), ElementTy, Lane);
  });
}

Value *StepBuilder::createInsertLane(Value *Wide, Value *Scalar, Value *Lane) {
  if (Wide->getType()->isVectorTy())
    return CreateInsertElement(Wide, Scalar, Lane);
  return assemble(*this, Wide->getType(), [&](unsigned Index, Type *) {
    Value *Element = CreateExtractValue(Wide, Index);
    return createInsertLane(Element, getElement(*this, Scalar, Index), Lane);
  });
}

Value *StepBuilder::createBlend(Value *Mask, Value *True, Value *False) {
  if (True->getType()->isVectorTy())
    return CreateSelect(Mask, True, False);
  return assemble(*this, True->getType(), [&](unsigned Index, Type *) {
    Value *Element = CreateExtractValue(True, Index);
    return createBlend(Mask, Element, CreateExtractValue(False, Index));
  });
}

Constant *StepBuilder::getSteps(Type *Ty, int64_t Step) const {
  return ConstantVector::get(map_to_vector(seq(T.Width), [&](uint64_t Lane) {
    return ConstantInt::get(
        Ty, APInt(64, Lane * Step).sextOrTrunc(Ty->getIntegerBitWidth()));
  }));
}

Value *StepBuilder::createBits(Value *Mask) {
  return CreateBitCast(Mask ? Mask : getAllLanes(), getIntNTy(T.Width));
}

Value *StepBuilder::createAny(ArrayRef<Value *> OfMasks) {
  return CreateIsNotNull(createBits(CreateOr(OfMasks)), "any");
}

AllocaInst *StepBuilder::createVariable(Type *Ty, const Twine &Name) {
  return new AllocaInst(Ty, 0, Name, Step.getEntryBlock().begin());
}

BasicBlock *StepBuilder::createBlock(const Twine &Name) {
  return BasicBlock::Create(Context, Name, &Step, BB->getNextNode());
}

PartValues StepBuilder::createIfElse(Value *Likely,
                                     function_ref<PartValues()> Then,
                                     function_ref<PartValues()> Else) {
  BasicBlock *Join = createBlock("merge");
  BasicBlock *Arms[] = {createBlock("likely"), createBlock("unlikely")};
  CreateCondBr(Likely, Arms[0], Arms[1],
               MDBuilder(Context).createLikelyBranchWeights());
  PartValues Results[2];
  for (unsigned Arm : {0, 1}) {
    SetInsertPoint(Arms[Arm]);
    Results[Arm] = Arm ? Else() : Then();
    Arms[Arm] = CreateBr(Join)->getParent();
  }
  SetInsertPoint(Join);
  PartValues Merged;
  for (auto [First, Second] : zip(Results[0], Results[1])) {
    PHINode *Phi = CreatePHI(First->getType(), 2);
    Phi->addIncoming(First, Arms[0]);
    Phi->addIncoming(Second, Arms[1]);
    Merged.push_back(Phi);
  }
  return Merged;
}

void StepBuilder::copyFlags(Instruction &From, Value *To) {
  auto *Copy = dyn_cast<Instruction>(To);
  if (!Copy)
    return;
  Copy->copyIRFlags(&From);
  Copy->copyMetadata(From, LLVMContext::MD_fpmath);
  // Other items derive their values from this one's, so it must not be poison
  // even if its own item is inactive or ignores it.
  Shape Of = S[&From];
  if (!Of.isUniform() && From.getType()->isIntOrPtrTy() &&
      any_of(Of, [](Stride Along) { return Along.isLinear(); }) &&
      (Masks[0] || !programUndefinedIfPoison(&From))) {
    Copy->dropPoisonGeneratingFlags();
    Copy->dropPoisonGeneratingReturnAttributes();
  }
}

Instruction *StepBuilder::createCopy(Instruction &I,
                                     function_ref<Value *(Value *)> Operand) {
  Instruction *Copy = I.clone();
  for (Use &U : Copy->operands())
    U = Operand(U);
  // Only active items promise that the bits are disjoint.
  if (auto *Or = dyn_cast<PossiblyDisjointInst>(&I);
      Or && Or->isDisjoint() && !S.isUniform(&I)) {
    auto *Add =
        BinaryOperator::CreateAdd(Copy->getOperand(0), Copy->getOperand(1));
    Copy->deleteValue();
    Add->setHasNoSignedWrap(!Masks[0] && programUndefinedIfPoison(&I));
    return Insert(Add, I.getName());
  }
  if (!S.isUniform(&I) && isSubtractionFromMask(I)) {
    auto *Sub =
        BinaryOperator::CreateSub(Copy->getOperand(1), Copy->getOperand(0));
    Copy->deleteValue();
    return Insert(Sub, I.getName());
  }
  if (Masks[0] && !isa<AtomicRMWInst>(I))
    Copy->dropUBImplyingAttrsAndMetadata({LLVMContext::MD_tbaa,
                                          LLVMContext::MD_alias_scope,
                                          LLVMContext::MD_noalias});
  copyFlags(I, Copy);
  return Insert(Copy, I.getName());
}
