//===- Extended.cpp - The extended instructions of OpenCL.std -------------===//

#include "BuiltinCalls.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include <spirv/unified1/OpenCL.std.h>

using namespace llvm;
using namespace weft::spirv;

static StringRef getExtendedName(uint32_t Number) {
  switch (Number) {
#include "OpenCLNames.inc"
  default:
    return "";
  }
}

static bool changesNoResult(StringRef Set) {
  return Set.starts_with("NonSemantic.") || Set == "OpenCL.DebugInfo.100" ||
         Set == "DebugInfo" || Set == "SPIRV.debug";
}

static Value *readImport(Reader &R) {
  std::string Set = readString(R.Operands);
  R.require(Set == "OpenCL.std" || changesNoResult(Set),
            "the instruction set is not supported");
  return nullptr;
}

/// The operands after the set and the instruction's number.
static constexpr unsigned FirstArgument = 2;

static Value *readPrintf(Reader &R) {
  SmallVector<Value *> Args = {R.CreateAddrSpaceCast(
      R.pointer(FirstArgument), R.getPtrTy(ConstantSpace))};
  for (size_t I = FirstArgument + 1; I < R.Operands.size(); ++I)
    Args.push_back(R.value(I));
  auto *Ty =
      FunctionType::get(R.getInt32Ty(), Args[0]->getType(), /*isVarArg=*/true);
  return createCall(R, declareBuiltin(R, "printf", Ty), Args);
}

/// vload[a][_half][n] and vstore[a][_half][n][_r].
static Value *readVectorAccess(Reader &R, StringRef Name) {
  bool IsStore = Name.starts_with("vstore"), Rounds = Name.consume_back("_r");
  bool HasWidth = Name.consume_back("n");
  SmallVector<Passed> Args;
  unsigned Next = FirstArgument;
  if (IsStore)
    Args.push_back(R.value(Next++));
  Type *Data = IsStore ? Args[0].V->getType() : R.resultType();
  Type *Element = Name.contains("half") ? R.getHalfTy() : Data->getScalarType();
  if (Name.contains("half") && !Data->isFPOrFPVectorTy())
    return R.failType();
  Args.push_back(R.CreateZExtOrTrunc(R.integer(Next++), R.getInt64Ty()));
  Args.push_back({R.pointer(Next++), /*IsSigned=*/false, Element});
  std::string Width =
      HasWidth && Data->isVectorTy() ? utostr(getWidth(Data)) : "";
  StringRef Rounding = Rounds ? spellRounding(R, R.word(Next)) : "";
  return callBuiltin(R, Name + Width + Rounding, IsStore ? R.getVoidTy() : Data,
                     Args);
}

static Value *readFunctionOfOpenCL(Reader &R, StringRef Name) {
  bool IsSigned = !Name.consume_front("u_");
  Name.consume_front("s_");
  Name = StringSwitch<StringRef>(Name)
             .Case("fclamp", "clamp")
             .Case("fmax_common", "max")
             .Case("fmin_common", "min")
             .Default(Name);
  SmallVector<Passed> Args;
  for (size_t I = FirstArgument; I < R.Operands.size(); ++I) {
    Value *V = R.value(I);
    bool IsLowHalf = Name == "upsample" && I != FirstArgument;
    Args.push_back({V, IsSigned && !IsLowHalf,
                    V->getType()->isPointerTy() ? R.pointee(I) : nullptr});
  }
  if (Args.empty())
    return R.fail("an operand is missing");
  Value *Result = callBuiltin(R, Name, R.resultType(), Args);
  if (auto *Call = dyn_cast_or_null<CallInst>(Result); Call && Name == "sqrt")
    Call->setMetadata(LLVMContext::MD_fpmath,
                      getAccuracy(R, Call->getType(), 3));
  return Result;
}

static Value *readExtended(Reader &R) {
  const Inst *Set = R.getDefiner(R.word(0), spv::OpExtInstImport);
  if (!Set)
    return R.fail("%" + Twine(R.word(0)) + " is not an instruction set");
  if (changesNoResult(readString(Set->Operands)))
    return nullptr;
  if (!R.GetInsertBlock())
    return R.fail("it must be in a block");
  StringRef Name = getExtendedName(R.word(1));
  if (Name.empty())
    return R.fail("OpenCL.std has no instruction " + Twine(R.word(1)));
  if (R.word(1) == OpenCLLIB::Printf)
    return readPrintf(R);
  if (R.word(1) == OpenCLLIB::Prefetch)
    return nullptr;
  if (Name.starts_with("vload") || Name.starts_with("vstore"))
    return readVectorAccess(R, Name);
  return readFunctionOfOpenCL(R, Name);
}

ArrayRef<Rule> weft::spirv::getExtendedRules() {
  static constexpr Rule Table[] = {
      {spv::OpExtInst, readExtended, Place::Anywhere},
      {spv::OpExtInstImport, readImport, Place::Module},
  };
  return Table;
}
