//===- Bounds.cpp - Which object each pointer belongs to ------------------===//

#include "Bounds.h"
#include "llvm/Analysis/Utils/Local.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm;
using namespace weft;

static constexpr std::array Members = {&Bounds::Object, &Bounds::Offset,
                                       &Bounds::Size};

Bounds BoundsTracker::get(Value *Pointer) {
  if (auto Found = Known.find(Pointer); Found != Known.end())
    return Found->second;
  if (auto *Phi = dyn_cast<PHINode>(Pointer))
    return ofPhi(*Phi);

  IRBuilder<> B(Checker.getPrologueEnd());
  if (auto *I = dyn_cast<Instruction>(Pointer)) {
    auto *Alloca = dyn_cast<AllocaInst>(I);
    if (!Alloca || !Alloca->isStaticAlloca())
      B.SetInsertPoint(I->getNextNode());
  }
  Bounds Result = compute(B, Pointer);
  Known[Pointer] = Result;
  return Result;
}

Bounds BoundsTracker::compute(IRBuilderBase &B, Value *Pointer) {
  if (auto *GEP = dyn_cast<GEPOperator>(Pointer)) {
    Bounds Result = get(GEP->getPointerOperand());
    const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
    Result.Offset = B.CreateAdd(
        Result.Offset, emitGEPOffset(&B, DL, GEP, /*NoAssumptions=*/true));
    return Result;
  }
  if (auto *Select = dyn_cast<SelectInst>(Pointer)) {
    Bounds True = get(Select->getTrueValue());
    Bounds False = get(Select->getFalseValue());
    Bounds Result;
    for (auto Member : Members)
      Result.*Member =
          B.CreateSelect(Select->getCondition(), True.*Member, False.*Member);
    return Result;
  }
  if (auto *Arg = dyn_cast<Argument>(Pointer))
    return ofArgument(B, *Arg);
  if (auto *GV = dyn_cast<GlobalVariable>(Pointer))
    return ofVariable(B, *GV);
  if (auto *Alloca = dyn_cast<AllocaInst>(Pointer))
    return ofAlloca(B, *Alloca);
  if (isa<ConstantPointerNull, UndefValue>(Pointer))
    return {describe("a null or undefined pointer's target", ""), B.getInt64(0),
            B.getInt64(0)};

  Bounds Result = Checker.findBounds(B, Pointer);
  Result.Object = describe("an allocation", "");
  return Result;
}

Bounds BoundsTracker::ofArgument(IRBuilderBase &B, Argument &Arg) {
  const Parameter &Param = Sig.Params[Arg.getArgNo()];
  if (Arg.hasByValAttr())
    return {describe("argument", Param.Name), B.getInt64(0),
            B.getInt64(Param.Size)};
  Bounds Result = Checker.loadParamBounds(B, Arg.getArgNo());
  Result.Object = describe(
      Param.Kind == WEFT_PARAM_LOCAL ? "local buffer" : "buffer", Param.Name);
  return Result;
}

/// Clang calls a function's variable `f.tile` in C and `f()::tile` in C++, and
/// LLVM adds `.1` to a name that is taken.
static std::string getSourceName(const GlobalVariable &GV) {
  std::string Qualified = demangle(GV.getName());
  StringRef Name = StringRef(Qualified).rtrim(')');
  if (StringRef Stem = Name.rtrim("0123456789"); Stem.ends_with("."))
    Name = Stem.drop_back().rtrim(" (");
  return Name.substr(Name.find_last_of(".:") + 1).str();
}

Bounds BoundsTracker::ofVariable(IRBuilderBase &B, GlobalVariable &GV) {
  Value *Size =
      isDynamicLocalVariable(&GV)
          ? Checker.loadDynamicLocalBytes(B)
          : B.getInt64(GV.getDataLayout().getTypeAllocSize(GV.getValueType()));
  return {describe(isLocalVariable(&GV) ? "local variable" : "variable",
                   getSourceName(GV)),
          B.getInt64(0), Size};
}

static StringRef getSourceName(AllocaInst &Alloca) {
  TinyPtrVector<DbgVariableRecord *> Declares = findDVRDeclares(&Alloca);
  return Declares.empty() ? Alloca.getName().split('.').first
                          : Declares.front()->getVariable()->getName();
}

Bounds BoundsTracker::ofAlloca(IRBuilderBase &B, AllocaInst &Alloca) {
  Value *Size =
      B.CreateMul(B.CreateZExtOrTrunc(Alloca.getArraySize(), B.getInt64Ty()),
                  B.getInt64(Alloca.getDataLayout().getTypeAllocSize(
                      Alloca.getAllocatedType())));
  StringRef Name = getSourceName(Alloca);
  return {
      describe(Name.empty() ? "a private variable" : "private variable", Name),
      B.getInt64(0), Size};
}

Bounds BoundsTracker::ofPhi(PHINode &Phi) {
  IRBuilder<> B(&Phi);
  unsigned Count = Phi.getNumIncomingValues();
  Bounds Result = {B.CreatePHI(B.getPtrTy(), Count),
                   B.CreatePHI(B.getInt64Ty(), Count),
                   B.CreatePHI(B.getInt64Ty(), Count)};
  // Recorded first, since the incoming pointers may derive from the phi.
  Known[&Phi] = Result;
  for (auto [Pointer, Block] : zip(Phi.incoming_values(), Phi.blocks())) {
    Bounds Incoming = get(Pointer);
    for (auto Member : Members)
      cast<PHINode>(Result.*Member)->addIncoming(Incoming.*Member, Block);
  }
  return Result;
}

Constant *BoundsTracker::describe(StringRef Kind, StringRef Name) {
  return Name.empty() ? Checker.getString(Kind)
                      : Checker.getString(Kind + " '" + Name + "'");
}
