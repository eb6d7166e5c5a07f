//===- Functions.cpp - Functions, calls and linkage -----------------------===//

#include "Reader.h"

using namespace llvm;
using namespace weft::spirv;

bool weft::spirv::setLinkage(Reader &R, GlobalValue &GV, Id Name) {
  std::optional<Words> Rest =
      R.Notes.find(Name, spv::DecorationLinkageAttributes);
  if (!Rest)
    return false;
  std::string Symbol = consumeString(*Rest);
  if (!R.require(Rest->size() == 1 && !Symbol.empty() &&
                     !isReservedName(Symbol),
                 "it cannot be linked as '" + Symbol + "'") ||
      !R.require(!R.M.getNamedValue(Symbol),
                 "the module has '" + Symbol + "' twice"))
    return false;
  GV.setName(Symbol);
  GV.setLinkage(Rest->front() == spv::LinkageTypeLinkOnceODR
                    ? GlobalValue::LinkOnceODRLinkage
                    : GlobalValue::ExternalLinkage);
  return Rest->front() == spv::LinkageTypeImport;
}

void weft::spirv::vacateName(Reader &R, StringRef Name) {
  GlobalValue *Holder = R.M.getNamedValue(Name);
  if (!Holder)
    return;
  Holder->setName(Name + ".own");
  if (!R.Imports.contains(Holder) &&
      (isa<Function>(Holder) || !Holder->isDeclaration()))
    Holder->setLinkage(GlobalValue::InternalLinkage);
}

void weft::spirv::setFunctionAttributes(Reader &R, Function &F) {
  F.setCallingConv(CallingConv::SPIR_FUNC);
  F.setConvergent();
  F.setDoesNotThrow();
  if (R.Options.FlushSubnormals)
    F.addFnAttr("denormal-fp-math", DenormalMode::getPreserveSign().str());
}

CallInst *weft::spirv::createCall(Reader &R, Function *Callee,
                                  ArrayRef<Value *> Args) {
  CallInst *Call = R.CreateCall(Callee, Args);
  Call->setCallingConv(Callee->getCallingConv());
  Call->setAttributes(
      Callee->getAttributes().removeFnAttributes(R.getContext()));
  return Call;
}

/// What the parameter may do with memory is left for Weft to find out.
static void addParameterAttributes(Reader &R, Argument &Arg) {
  Id Name = R.Current->Result;
  AttrBuilder Attrs(R.getContext());
  if (Arg.getType()->isIntegerTy()) {
    if (R.Notes.has(Name, spv::FunctionParameterAttributeZext))
      Attrs.addAttribute(Attribute::ZExt);
    else if (R.Notes.has(Name, spv::FunctionParameterAttributeSext))
      Attrs.addAttribute(Attribute::SExt);
  } else if (Arg.getType()->isPointerTy()) {
    if (R.Notes.has(Name, spv::FunctionParameterAttributeByVal)) {
      Type *Ty = R.getPointee(R.Current->Type);
      R.require(isUInt<31>(R.M.getDataLayout().getTypeAllocSize(Ty)),
                "it is too large to pass by value");
      Attrs.addByValAttr(Ty);
    }
    if (R.Notes.has(Name, spv::FunctionParameterAttributeNoAlias) ||
        R.isDecorated(spv::DecorationRestrict))
      Attrs.addAttribute(Attribute::NoAlias);
    Attrs.addAlignmentAttr(
        R.getAlignment(R.Notes.getNumber(Name, spv::DecorationAlignment)));
  }
  Arg.addAttrs(Attrs);
}

static ArrayRef<Inst> getInstructionsAfter(const Reader &R, const Inst &I) {
  return {&I + 1, R.Input.instructions().end()};
}

SmallVector<const Inst *> weft::spirv::getParameters(const Reader &R,
                                                     const Inst &Start) {
  SmallVector<const Inst *> Params;
  for (const Inst &I : getInstructionsAfter(R, Start)) {
    if (is_contained({spv::OpLabel, spv::OpFunctionEnd, spv::OpFunction},
                     I.Opcode))
      break;
    if (I.Opcode == spv::OpFunctionParameter)
      Params.push_back(&I);
  }
  return Params;
}

/// Clang leaves some builtins as imports. Most are matched by their arguments
/// later, but Normalize takes these by name alone, as it does some of CUDA's.
static void checkImport(Reader &R, const Function &F) {
  StringRef Name = F.getName();
  FunctionType *Expected =
      Name == "_Z7barrierj"
          ? FunctionType::get(R.getVoidTy(), R.getInt32Ty(), /*isVarArg=*/false)
          : getWorkItemFunctionType(R, Name);
  R.require(!Expected || Expected == F.getFunctionType(),
            "the builtin '" + Name + "' has another type");
  R.require(
      !Name.starts_with("__nv_") &&
          !is_contained({"__assertfail", "__to_global", "__to_local",
                         "__to_private", "__translate_sampler_initializer",
                         "printf", "vprintf"},
                        Name),
      "'" + Name + "' cannot be imported");
}

static void declareFunction(Reader &R, const Inst &Start) {
  R.visit(Start);
  auto *Ty = dyn_cast<FunctionType>(R.type(1));
  if (!R.require(Ty && Ty->getReturnType() == R.resultType(),
                 "its type is not that of such a function"))
    return;
  Function *F = Function::Create(Ty, GlobalValue::InternalLinkage, "", R.M);
  setFunctionAttributes(R, *F);
  if (setLinkage(R, *F, Start.Result)) {
    R.Imports.insert(F);
    checkImport(R, *F);
  }
  R.require(
      R.Definitions.try_emplace(Start.Result, Definition{&Start, F}).second,
      "its id is defined twice");

  SmallVector<const Inst *> Params = getParameters(R, Start);
  if (!R.require(Params.size() == F->arg_size(),
                 "its parameters are not those of its type"))
    return;
  for (auto [Param, Arg] : zip(Params, F->args())) {
    R.visit(*Param);
    addParameterAttributes(R, Arg);
  }
}

static Value *readFunction(Reader &R) {
  const Inst &Start = *R.Current;
  // A call may precede its function, so the first declares all.
  if (R.Definitions.lookup(Start.Result).By != &Start) {
    declareFunction(R, Start);
    for (const Inst &I : getInstructionsAfter(R, Start))
      if (I.Opcode == spv::OpFunction && !R.hasFailed())
        declareFunction(R, I);
    R.visit(Start);
  }
  if (R.hasFailed())
    return nullptr;
  R.Local.Start = &Start;
  return R.Local.F = cast<Function>(R.Definitions[Start.Result].IR);
}

static Value *readParameter(Reader &R) {
  Function *F = R.Local.F;
  if (!F || !F->empty() || R.Local.ParametersRead == F->arg_size())
    return R.fail("it must follow OpFunction");
  Argument *Arg = F->getArg(R.Local.ParametersRead++);
  if (R.isDecorated(spv::DecorationVolatile))
    R.VolatileObjects.insert(Arg);
  return Arg;
}

static Value *readFunctionEnd(Reader &R) {
  Function *F = R.Local.F;
  if (!F || R.GetInsertBlock())
    return R.fail("it must follow the end of a function's last block");
  if (F->empty() != R.Imports.contains(F))
    return R.fail("a function must either be imported or have blocks");
  if (!F->empty())
    finishControlFlow(R);
  R.Local = Body();
  return nullptr;
}

static Value *readCall(Reader &R) {
  if (!R.getDefiner(R.word(0), spv::OpFunction))
    return R.fail("%" + Twine(R.word(0)) + " is not a function");
  auto *Callee = cast<Function>(R.Definitions[R.word(0)].IR);
  if (R.Operands.size() != Callee->arg_size() + 1)
    return R.fail("it has the wrong number of arguments");
  SmallVector<Value *> Args;
  for (Argument &Param : Callee->args())
    Args.push_back(R.value(Param.getArgNo() + 1, Param.getType()));
  return createCall(R, Callee, Args);
}

ArrayRef<Rule> weft::spirv::getFunctionRules() {
  static constexpr Rule Table[] = {
      {spv::OpFunction, readFunction, Place::Module},
      {spv::OpFunctionCall, readCall},
      {spv::OpFunctionEnd, readFunctionEnd, Place::Anywhere},
      {spv::OpFunctionParameter, readParameter, Place::Anywhere},
  };
  return Table;
}
