//===- Kernel.cpp - The kernel form ---------------------------------------===//

#include "weft/IR/Kernel.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/AttributeMask.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral KernelAttr = "weft-kernel";
static constexpr StringLiteral LocalAttr = "weft-local";
static constexpr StringLiteral FailedMetadata = "weft.failed";

/// Indexed by weft_param_kind.
static constexpr StringLiteral KindNames[] = {"value", "global", "constant",
                                              "local"};

bool weft::isKernel(const Function &F) {
  return !F.isDeclaration() && F.hasFnAttribute(KernelAttr);
}

SmallVector<Function *> weft::getKernels(Module &M) {
  SmallVector<Function *> Kernels;
  if (!hasErrors(M))
    for (Function &F : M)
      if (isKernel(F))
        Kernels.push_back(&F);
  return Kernels;
}

static void addNumber(AttrBuilder &B, StringRef Key, unsigned Value) {
  if (Value)
    B.addAttribute(Key, utostr(Value));
}

static unsigned getNumber(AttributeSet Attrs, StringRef Key) {
  unsigned Value = 0;
  to_integer(Attrs.getAttribute(Key).getValueAsString(), Value);
  return Value;
}

static std::string getString(AttributeSet Attrs, StringRef Key,
                             StringRef Default = "") {
  StringRef Value = Attrs.getAttribute(Key).getValueAsString();
  return (Value.empty() ? Default : Value).str();
}

void weft::setSignature(Function &F, const Signature &Sig) {
  clearSignature(F);
  AttrBuilder B(F.getContext());
  B.addAttribute(KernelAttr, Sig.Name);
  if (!Sig.Attributes.empty())
    B.addAttribute("weft-attributes", Sig.Attributes);
  if (Sig.RequiredLocalSize)
    setRequiredLocalSize(F, *Sig.RequiredLocalSize);
  addNumber(B, "weft-sub-group-size", Sig.SubGroupSize);
  addNumber(B, "weft-cuda", Sig.IsCUDA);
  addNumber(B, "weft-whole-groups", Sig.WholeGroups);
  addNumber(B, "weft-lock-step-volatile", Sig.LockStepVolatile);
  addNumber(B, "weft-checked", Sig.Checked);
  F.addFnAttrs(B);

  for (auto [Index, Param] : enumerate(Sig.Params)) {
    B.clear();
    B.addAttribute("weft-kind", KindNames[Param.Kind]);
    B.addAttribute("weft-name", Param.Name);
    B.addAttribute("weft-type", Param.TypeName);
    addNumber(B, "weft-flags", Param.Flags);
    addNumber(B, "weft-scalar", Param.Scalar);
    if (Param.Components != 1)
      addNumber(B, "weft-components", Param.Components);
    F.addParamAttrs(Index, B);
  }
}

weft_param_kind weft::getParamKind(const Argument &Arg) {
  StringRef Name = Arg.getParent()
                       ->getAttributes()
                       .getParamAttr(Arg.getArgNo(), "weft-kind")
                       .getValueAsString();
  if (const StringLiteral *Found = find(KindNames, Name);
      Found != std::end(KindNames))
    return weft_param_kind(Found - KindNames);
  bool IsBuffer = Arg.getType()->isPointerTy() && !Arg.hasByValAttr();
  return IsBuffer ? WEFT_PARAM_GLOBAL : WEFT_PARAM_VALUE;
}

void weft::setRequiredLocalSize(Function &F, Size3 Size) {
  F.addFnAttr("weft-local-size", join(map_range(Size, itostr), ","));
}

std::optional<Size3> weft::getRequiredLocalSize(const Function &F) {
  StringRef Text = F.getFnAttribute("weft-local-size").getValueAsString();
  if (Text.empty())
    return std::nullopt;
  Size3 Size = {1, 1, 1};
  for (auto [Extent, Part] : zip(Size, to_vector(split(Text, ','))))
    to_integer(Part, Extent);
  return Size;
}

Signature weft::getSignature(const Function &Kernel) {
  AttributeSet Attrs = Kernel.getAttributes().getFnAttrs();
  Signature Sig;
  Sig.Name = getString(Attrs, KernelAttr, Kernel.getName());
  Sig.Attributes = getString(Attrs, "weft-attributes");
  Sig.RequiredLocalSize = getRequiredLocalSize(Kernel);
  Sig.SubGroupSize = getNumber(Attrs, "weft-sub-group-size");
  Sig.IsCUDA = getNumber(Attrs, "weft-cuda");
  Sig.WholeGroups = getNumber(Attrs, "weft-whole-groups");
  Sig.LockStepVolatile = getNumber(Attrs, "weft-lock-step-volatile");
  Sig.Checked = getNumber(Attrs, "weft-checked");

  const DataLayout &DL = Kernel.getDataLayout();
  for (const Argument &Arg : Kernel.args()) {
    Attrs = Kernel.getAttributes().getParamAttrs(Arg.getArgNo());
    Parameter &Param = Sig.Params.emplace_back();
    Param.Name = getString(Attrs, "weft-name", Arg.getName());
    Param.TypeName = getString(Attrs, "weft-type");
    Param.Kind = getParamKind(Arg);
    Param.Flags = getNumber(Attrs, "weft-flags");
    Param.Scalar = weft_scalar(getNumber(Attrs, "weft-scalar"));
    Param.Components = std::max(1u, getNumber(Attrs, "weft-components"));

    Type *Ty = Arg.hasByValAttr() ? Arg.getParamByValType() : Arg.getType();
    Param.Size = DL.getTypeAllocSize(Ty);
    // From the size alone, so that every target lays the block out alike.
    Param.Offset =
        alignTo(Sig.ArgsSize, commonAlignment(Align(16), Param.Size));
    Sig.ArgsSize = Param.Offset + Param.Size;
  }
  return Sig;
}

static AttributeMask findOwnAttributes(AttributeSet Attrs) {
  AttributeMask Mask;
  for (Attribute Attr : Attrs)
    if (Attr.isStringAttribute() && Attr.getKindAsString().starts_with("weft-"))
      Mask.addAttribute(Attr);
  return Mask;
}

void weft::clearSignature(Function &Kernel) {
  AttributeList Attrs = Kernel.getAttributes();
  Kernel.removeFnAttrs(findOwnAttributes(Attrs.getFnAttrs()));
  for (unsigned I : seq(Kernel.arg_size()))
    Kernel.removeParamAttrs(I, findOwnAttributes(Attrs.getParamAttrs(I)));
}

void weft::makeLocalVariable(GlobalVariable &GV, bool Dynamic) {
  GV.setAlignment(GV.getDataLayout().getValueOrABITypeAlignment(
      GV.getAlign(), GV.getValueType()));
  GV.setInitializer(nullptr);
  GV.setComdat(nullptr);
  GV.setConstant(false);
  GV.setLinkage(GlobalValue::ExternalLinkage);
  GV.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  GV.addAttribute(LocalAttr, Dynamic ? "dynamic" : "");
}

bool weft::isLocalVariable(const Value *V) {
  const auto *GV = dyn_cast<GlobalVariable>(V);
  return GV && GV->hasAttribute(LocalAttr);
}

bool weft::isDynamicLocalVariable(const Value *V) {
  return isLocalVariable(V) &&
         cast<GlobalVariable>(V)->getAttribute(LocalAttr).getValueAsString() ==
             "dynamic";
}

SmallPtrSet<GlobalValue *, 8>
weft::findGlobals(Function &F, function_ref<bool(const GlobalValue &)> Wanted) {
  SmallPtrSet<GlobalValue *, 8> Found;
  SmallSetVector<User *, 16> Compounds;
  auto AddOperands = [&](User &U) {
    for (Value *Operand : U.operands())
      if (isa<ConstantExpr, ConstantAggregate>(Operand))
        Compounds.insert(cast<User>(Operand));
      else if (auto *GV = dyn_cast<GlobalValue>(Operand); GV && Wanted(*GV))
        Found.insert(GV);
  };
  for_each(instructions(F), AddOperands);
  for (unsigned Next = 0; Next != Compounds.size(); ++Next)
    AddOperands(*Compounds[Next]);
  return Found;
}

SmallVector<GlobalVariable *> weft::getLocalVariables(Function &Kernel) {
  // A variable's own list of users spans all the regions of all the kernels.
  SmallPtrSet<GlobalValue *, 8> Used = findGlobals(
      Kernel, [](const GlobalValue &GV) { return isLocalVariable(&GV); });
  SmallVector<GlobalVariable *> Variables;
  for (GlobalVariable &GV : Kernel.getParent()->globals())
    if (Used.contains(&GV))
      Variables.push_back(&GV);
  return Variables;
}

static void diagnose(const Function &F, const Twine &Message,
                     const DiagnosticLocation &Where) {
  const_cast<Module *>(F.getParent())->getOrInsertNamedMetadata(FailedMetadata);
  F.getContext().diagnose(DiagnosticInfoUnsupported(F, Message, Where));
}

void weft::reportError(const Instruction &At, const Twine &Message) {
  if (!At.getDebugLoc())
    return reportError(*At.getFunction(), Message);
  diagnose(*At.getFunction(), Message, At.getDebugLoc());
}

void weft::reportError(const Function &In, const Twine &Message) {
  diagnose(In, Message, In.getSubprogram());
}

bool weft::hasErrors(const Module &M) {
  return M.getNamedMetadata(FailedMetadata);
}
