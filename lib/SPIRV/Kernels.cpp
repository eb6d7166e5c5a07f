//===- Kernels.cpp - Entry points as OpenCL C's kernels -------------------===//
//
// Each entry point becomes a kernel that calls its function, since a function
// may be several entry points, and be called as well.
//
//===----------------------------------------------------------------------===//

#include "BuiltinCalls.h"
#include "Pointees.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft::spirv;

/// Names go into C headers and PTX as they are.
static bool isIdentifier(StringRef Name) {
  return !Name.empty() && !isDigit(Name.front()) && all_of(Name, [](char C) {
    return isAlnum(C) || C == '_' || C == '$' || !isASCII(C);
  });
}

//===----------------------------------------------------------------------===//
// Parameters
//===----------------------------------------------------------------------===//

namespace {
/// A parameter's entries in the `kernel_arg_` metadata.
struct ArgInfo {
  unsigned Space = PrivateSpace;
  std::string Access = "none", Type, Qualifiers, Name;
};
} // namespace

static std::string spellStruct(Reader &R, Id Struct) {
  std::string Whole = R.Notes.getName(Struct);
  StringRef Name = Whole;
  Name.consume_front("struct.");
  return isIdentifier(Name) ? "struct " + Name.str() : "struct";
}

/// SPIR-V's integers have no sign, except as the caller extends a narrow one.
static std::string spellValue(Reader &R, Id TypeName, bool IsSigned = true) {
  Type *Ty = R.getType(TypeName).IR;
  return Ty->isAggregateType() ? spellStruct(R, TypeName)
                               : spellType(Ty, IsSigned);
}

static ArgInfo describePointer(Reader &R, const Argument &Arg) {
  Id Pointee = R.getType(R.Current->Type).Pointee, Name = R.Current->Result;
  if (Arg.hasByValAttr())
    return {.Type = spellValue(R, Pointee)};
  ArgInfo Info = {Arg.getType()->getPointerAddressSpace()};
  R.require(Info.Space != PrivateSpace && Info.Space != GenericSpace,
            "a kernel cannot have a parameter of this storage class");
  if (!R.getType(Pointee).IR->isIntegerTy(8))
    Info.Type = spellValue(R, Pointee);
  else if (Type *Accessed = inferPointee(Arg))
    Info.Type =
        spellType(Accessed, /*IsSigned=*/!Accessed->isIntOrIntVectorTy(8));
  Info.Type = (Info.Type.empty() ? "void" : Info.Type) + "*";

  SmallVector<StringRef> Qualifiers;
  if (Arg.hasNoAliasAttr())
    Qualifiers.push_back("restrict");
  if (Info.Space == ConstantSpace ||
      R.Notes.has(Name, spv::FunctionParameterAttributeNoWrite))
    Qualifiers.push_back("const");
  if (R.isDecorated(spv::DecorationVolatile))
    Qualifiers.push_back("volatile");
  Info.Qualifiers = join(Qualifiers, " ");
  return Info;
}

static ArgInfo describeParameter(Reader &R, const Argument &Arg) {
  static constexpr const char *Accesses[] = {"read_only", "write_only",
                                             "read_write"};
  Type *Ty = Arg.getType();
  ArgInfo Info;
  if (Ty->isPointerTy())
    Info = describePointer(R, Arg);
  else if (isImage(Ty))
    Info = {GlobalSpace, Accesses[cast<TargetExtType>(Ty)->int_params().back()],
            getImageName(Ty) + "_t"};
  else if (isTargetType(Ty, "spirv.Sampler"))
    Info.Type = "sampler_t";
  else if (Ty->isIntegerTy(1))
    Info.Type = "bool";
  else
    Info.Type = spellValue(R, R.Current->Type, !Arg.hasZExtAttr());
  R.require(!Info.Type.empty(), "a kernel cannot have such a parameter");
  if (std::string Name = R.Notes.getName(R.Current->Result); isIdentifier(Name))
    Info.Name = Name;
  return Info;
}

static Metadata *getNumberNode(Reader &R, uint32_t Number) {
  return ConstantAsMetadata::get(R.getInt32(Number));
}

static void setArgInfo(Reader &R, Function &Kernel, ArrayRef<ArgInfo> Infos) {
  LLVMContext &Context = R.getContext();
  auto Set = [&](StringRef Kind,
                 function_ref<Metadata *(const ArgInfo &)> Get) {
    Kernel.setMetadata(Kind, MDNode::get(Context, map_to_vector(Infos, Get)));
  };
  Set("kernel_arg_addr_space",
      [&](const ArgInfo &Info) { return getNumberNode(R, Info.Space); });
  for (auto [Kind, Field] :
       {std::pair("kernel_arg_access_qual", &ArgInfo::Access),
        {"kernel_arg_type", &ArgInfo::Type},
        {"kernel_arg_base_type", &ArgInfo::Type},
        {"kernel_arg_type_qual", &ArgInfo::Qualifiers},
        {"kernel_arg_name", &ArgInfo::Name}})
    Set(Kind, [&, Field = Field](const ArgInfo &Info) {
      return MDString::get(Context, Info.*Field);
    });
}

//===----------------------------------------------------------------------===//
// Execution modes
//===----------------------------------------------------------------------===//

static void setSizes(Reader &R, Function &Kernel, StringRef Kind,
                     unsigned Count) {
  SmallVector<Metadata *> Sizes;
  for (unsigned Index = 2; Index < 2 + Count; ++Index) {
    uint64_t Size =
        R.Opcode == spv::OpExecutionModeId ? R.number(Index) : R.word(Index);
    R.require(Size && isUInt<32>(Size), "a size is 0, or too large");
    Sizes.push_back(getNumberNode(R, uint32_t(Size)));
  }
  Kernel.setMetadata(Kind, MDNode::get(R.getContext(), Sizes));
}

static void applyMode(Reader &R, Function &Kernel) {
  switch (R.word(1)) {
  case spv::ExecutionModeLocalSize:
  case spv::ExecutionModeLocalSizeId:
    return setSizes(R, Kernel, "reqd_work_group_size", 3);
  case spv::ExecutionModeLocalSizeHint:
  case spv::ExecutionModeLocalSizeHintId:
    return setSizes(R, Kernel, "work_group_size_hint", 3);
  case spv::ExecutionModeSubgroupSize:
    return setSizes(R, Kernel, "intel_reqd_sub_group_size", 1);
  case spv::ExecutionModeContractionOff:
  case spv::ExecutionModeDenormPreserve:
  case spv::ExecutionModeMaxWorkDimINTEL:
  case spv::ExecutionModeMaxWorkgroupSizeINTEL:
  case spv::ExecutionModeNoGlobalOffsetINTEL:
  case spv::ExecutionModeRoundingModeRTE:
  case spv::ExecutionModeSignedZeroInfNanPreserve:
  case spv::ExecutionModeVecTypeHint:
    return;
  default:
    R.fail("the execution mode is not supported");
  }
}

//===----------------------------------------------------------------------===//
// The kernel
//===----------------------------------------------------------------------===//

/// As in OpenCL C, a struct comes as a `byval` pointer.
static Function *wrap(Reader &R, Function &Callee, const Inst &Start,
                      StringRef Name) {
  auto Params =
      map_to_vector(Callee.getFunctionType()->params(), [&](Type *Ty) {
        return Ty->isAggregateType() ? R.getPtrTy() : Ty;
      });
  Function *Kernel = Function::Create(
      FunctionType::get(R.getVoidTy(), Params, /*isVarArg=*/false),
      GlobalValue::ExternalLinkage, Name, R.M);
  Kernel->setAttributes(Callee.getAttributes());
  Kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  if (R.Options.WholeGroups)
    Kernel->addFnAttr("uniform-work-group-size", "true");

  R.SetInsertPoint(BasicBlock::Create(R.getContext(), "", Kernel));
  beginLines(R, *Kernel, Start);
  SmallVector<Value *> Args;
  for (auto [Own, Inner] : zip(Kernel->args(), Callee.args())) {
    Args.push_back(&Own);
    if (Type *Ty = Inner.getType(); Ty->isAggregateType()) {
      Own.addAttr(Attribute::getWithByValType(R.getContext(), Ty));
      Args.back() = R.CreateLoad(Ty, &Own);
    }
  }
  createCall(R, &Callee, Args);
  R.CreateRetVoid();
  return Kernel;
}

static void createKernel(Reader &R) {
  const Inst *Start = R.getDefiner(R.word(1), spv::OpFunction);
  if (!R.require(Start, "the module lacks its function, and may be cut short"))
    return;
  auto *Callee = cast<Function>(R.Definitions[Start->Result].IR);
  std::string Name = readString(R.Operands.drop_front(2));
  Function *Namesake = R.M.getFunction(Name);
  R.require(isIdentifier(Name) && !isReservedName(Name),
            "a kernel's name must be an identifier");
  R.require(!Namesake || Namesake->getCallingConv() != CallingConv::SPIR_KERNEL,
            "the module has the kernel '" + Name + "' twice");
  R.require(Callee->getReturnType()->isVoidTy(), "a kernel must return void");
  if (R.hasFailed())
    return;
  vacateName(R, Name);
  Function *Kernel = wrap(R, *Callee, *Start, Name);

  SmallVector<ArgInfo> Infos;
  for (auto [Param, Arg] : zip(getParameters(R, *Start), Callee->args())) {
    R.visit(*Param);
    Infos.push_back(describeParameter(R, Arg));
  }
  setArgInfo(R, *Kernel, Infos);
  for (const Inst *Mode : R.ExecutionModes.lookup(Start->Result)) {
    R.visit(*Mode);
    applyMode(R, *Kernel);
  }
}

void weft::spirv::createKernels(Reader &R) {
  for (const Inst *Entry : R.EntryPoints) {
    R.visit(*Entry);
    if (!R.hasFailed())
      createKernel(R);
  }
}
