//===- BuiltinCalls.cpp - Calls of OpenCL C's builtins --------------------===//

#include "BuiltinCalls.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/MDBuilder.h"

using namespace llvm;
using namespace weft::spirv;

namespace {
struct ScalarName {
  StringRef Source, Mangled;
};
} // namespace

static ScalarName getScalarName(Type *Ty, bool IsSigned) {
  static constexpr ScalarName Floats[] = {
      {"half", "Dh"}, {"float", "f"}, {"double", "d"}};
  static constexpr ScalarName Integers[][2] = {
      {{"uchar", "h"}, {"char", "c"}},
      {{"ushort", "t"}, {"short", "s"}},
      {{"uint", "j"}, {"int", "i"}},
      {{"ulong", "m"}, {"long", "l"}}};
  unsigned Bits = Ty->getScalarSizeInBits();
  if (Ty->isFPOrFPVectorTy())
    return Floats[Log2_32(Bits / 16)];
  if (Ty->isIntOrIntVectorTy() && is_contained({8u, 16u, 32u, 64u}, Bits))
    return Integers[Log2_32(Bits / 8)][IsSigned];
  return {};
}

std::string weft::spirv::spellType(Type *Ty, bool IsSigned) {
  std::string Name = getScalarName(Ty, IsSigned).Source.str();
  return Ty->isVectorTy() && !Name.empty() ? Name + utostr(getWidth(Ty)) : Name;
}

StringRef weft::spirv::spellRounding(Reader &R, uint32_t Mode) {
  static constexpr StringLiteral Suffixes[] = {"_rte", "_rtz", "_rtp", "_rtn"};
  if (!R.require(Mode < std::size(Suffixes), "the rounding mode is unknown"))
    return "";
  return Suffixes[Mode];
}

static std::string withLength(const std::string &Name) {
  return utostr(Name.size()) + Name;
}

static std::string mangleType(Reader &R, Type *Ty, bool IsSigned) {
  static constexpr const char *Accesses[] = {"_ro", "_wo", "_rw"};
  if (isImage(Ty))
    return withLength("ocl_" + getImageName(Ty) +
                      Accesses[cast<TargetExtType>(Ty)->int_params().back()]);
  if (Ty->isTargetExtTy())
    return withLength(isTargetType(Ty, "spirv.Event") ? "ocl_event"
                                                      : "ocl_sampler");
  std::string Scalar = getScalarName(Ty, IsSigned).Mangled.str();
  if (Scalar.empty())
    R.failType();
  return Ty->isVectorTy() ? "Dv" + utostr(getWidth(Ty)) + "_" + Scalar : Scalar;
}

/// Clang would abbreviate a type that comes twice, which means the same.
static std::string mangle(Reader &R, const Passed &Arg) {
  Type *Ty = Arg.V->getType();
  if (!Ty->isPointerTy())
    return mangleType(R, Ty, Arg.IsSigned);
  unsigned Space = Ty->getPointerAddressSpace();
  return "P" + (Space ? "U3AS" + utostr(Space) : "") +
         (Arg.Pointee ? mangleType(R, Arg.Pointee, Arg.IsSigned) : "v");
}

Function *weft::spirv::declareBuiltin(Reader &R, StringRef Symbol,
                                      FunctionType *Ty) {
  Function *F = R.M.getFunction(Symbol);
  if (F && R.Imports.contains(F) && F->getFunctionType() == Ty)
    return F;
  R.require(!F || !R.Imports.contains(F),
            "it is '" + Symbol + "', which has another type elsewhere");
  vacateName(R, Symbol);
  F = Function::Create(Ty, GlobalValue::ExternalLinkage, Symbol, R.M);
  setFunctionAttributes(R, *F);
  R.Imports.insert(F);
  return F;
}

Value *weft::spirv::callBuiltin(Reader &R, const Twine &Name, Type *Result,
                                ArrayRef<Passed> Args) {
  std::string Symbol = "_Z" + withLength(Name.str());
  for (const Passed &Arg : Args)
    Symbol += mangle(R, Arg);
  if (Args.empty())
    Symbol += "v";
  if (!Result->isVoidTy() && !Result->isSingleValueType())
    R.failType();
  if (R.hasFailed())
    return Result->isSized() ? PoisonValue::get(Result) : nullptr;

  auto Values = map_to_vector(Args, [](const Passed &Arg) { return Arg.V; });
  auto Types = map_to_vector(Values, [](Value *V) { return V->getType(); });
  return createCall(
      R,
      declareBuiltin(R, Symbol,
                     FunctionType::get(Result, Types, /*isVarArg=*/false)),
      Values);
}

MDNode *weft::spirv::getAccuracy(Reader &R, Type *Ty, float ULPs) {
  if (R.Options.ExactDivideAndRoot || !Ty->getScalarType()->isFloatTy())
    return nullptr;
  return MDBuilder(R.getContext()).createFPMath(ULPs);
}
