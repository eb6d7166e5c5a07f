//===- MathCalls.cpp - libdevice and LLVM's math as OpenCL builtins -------===//
//
// One library serves every dialect. LLVM's own transcendental intrinsics go
// there too, since they would become calls of a C library that a GPU lacks and
// that works on one lane at a time.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/Builtins/Builtins.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace weft;

/// Functions that libdevice and the builtin library call by the same name.
static constexpr StringLiteral SharedNames[] = {
    "acos",   "acosh",   "asin",      "asinh",     "atan",    "atan2",
    "atanh",  "cbrt",    "cos",       "cosh",      "cospi",   "erf",
    "erfc",   "erfcinv", "erfcx",     "erfinv",    "exp",     "exp10",
    "exp2",   "expm1",   "fdim",      "fmod",      "frexp",   "hypot",
    "ilogb",  "ldexp",   "lgamma",    "log",       "log10",   "log1p",
    "log2",   "logb",    "modf",      "nextafter", "normcdf", "normcdfinv",
    "pow",    "rcbrt",   "remainder", "remquo",    "rhypot",  "rsqrt",
    "sin",    "sinh",    "sinpi",     "tan",       "tanh",    "tgamma",
    "norm3d", "norm4d",  "rnorm3d",   "rnorm4d"};

static StringRef mangleScalar(Type *Ty) {
  if (Ty->isFloatingPointTy())
    return Ty->isFloatTy() ? "f" : "d";
  return Ty->isIntegerTy(64) ? "l" : "i";
}

static Value *callMangled(IRBuilderBase &B, const Twine &Name,
                          const Twine &ParamCodes, Type *Result,
                          ArrayRef<Value *> Args) {
  std::string Plain = Name.str();
  auto Params = map_to_vector(Args, [](Value *V) { return V->getType(); });
  return B.CreateCall(
      B.GetInsertBlock()->getModule()->getOrInsertFunction(
          ("_Z" + Twine(Plain.size()) + Plain + ParamCodes).str(),
          FunctionType::get(Result, Params, false)),
      Args);
}

static Value *callBuiltin(IRBuilderBase &B, const Twine &Name, Type *Result,
                          ArrayRef<Value *> Args) {
  std::string Codes;
  for (Value *Arg : Args) {
    if (!Arg->getType()->isPointerTy())
      Codes += mangleScalar(Arg->getType());
    else if (Name.str() == "modf")
      Codes += "P" + mangleScalar(Result).str();
    else
      Codes += "Pi";
  }
  return callMangled(B, Name, Codes, Result, Args);
}

/// Calls a builtin of `float` or `double` for each component.
static Value *callPerComponent(IRBuilderBase &B, StringRef Name,
                               ArrayRef<Value *> Args) {
  Type *Ty = Args[0]->getType();
  if (auto *Vector = dyn_cast<FixedVectorType>(Ty)) {
    Value *Result = PoisonValue::get(Ty);
    for (unsigned I : seq(Vector->getNumElements())) {
      auto Parts = map_to_vector(Args, [&](Value *V) {
        return V->getType()->isVectorTy() ? B.CreateExtractElement(V, I) : V;
      });
      Result =
          B.CreateInsertElement(Result, callPerComponent(B, Name, Parts), I);
    }
    return Result;
  }
  Type *Wide = Ty->is16bitFPTy() ? B.getFloatTy() : Ty;
  auto WideArgs = map_to_vector(Args, [&](Value *V) {
    return V->getType() == Ty ? B.CreateFPCast(V, Wide) : V;
  });
  return B.CreateFPCast(callBuiltin(B, Name, Wide, WideArgs), Ty);
}

/// \p Result, or if \p Arg is a NaN, the integer with only its top bit set.
static Value *replaceNaN(IRBuilderBase &B, Value *Arg, Value *Result) {
  Type *Ty = Result->getType();
  return B.CreateSelect(
      B.CreateFCmpUNO(Arg, Arg),
      ConstantInt::get(Ty, APInt::getSignMask(Ty->getScalarSizeInBits())),
      Result);
}

/// Lowers a name such as `float2uint_rz`.
static Value *lowerConversion(IRBuilderBase &B, StringRef Name,
                              CallInst &Call) {
  Value *Arg = Call.getArgOperand(0);
  Type *Result = Call.getType();
  auto [Types, Rounding] = Name.split('_');
  auto [From, To] = Types.split('2');
  StringRef Mode = StringSwitch<StringRef>(Rounding)
                       .Case("rn", "_rte")
                       .Case("rz", "_rtz")
                       .Case("ru", "_rtp")
                       .Case("rd", "_rtn")
                       .Default("");
  if (To.empty() || To == "half" || Mode.empty() ||
      !checkTypes(Call, Result->isIntegerTy() ? "?f" : "??"))
    return nullptr;
  StringRef Target = StringSwitch<StringRef>(To)
                         .Case("ll", "long")
                         .Case("ull", "ulong")
                         .Default(To);
  StringRef Code = StringSwitch<StringRef>(From)
                       .Case("uint", "j")
                       .Case("ull", "m")
                       .Default(mangleScalar(Arg->getType()));
  if (!Result->isIntegerTy())
    return callMangled(B, "convert_" + Target + Mode, Code, Result, Arg);
  Value *Saturated =
      callMangled(B, "convert_" + Target + "_sat" + Mode, Code, Result, Arg);
  // PTX's `cvt` makes 0 of a NaN only if neither type has 64 bits.
  if (Arg->getType()->isDoubleTy() || Result->isIntegerTy(64))
    return replaceNaN(B, Arg, Saturated);
  return Saturated;
}

/// CUDA documents that `__fdividef` takes a divisor above 2^126 as infinite.
static Value *createFastDivision(IRBuilderBase &B, Value *X, Value *Y) {
  Type *Ty = Y->getType();
  Value *IsHuge = B.CreateFCmpOGT(B.CreateUnaryIntrinsic(Intrinsic::fabs, Y),
                                  ConstantFP::get(Ty, 0x1p126));
  Value *Infinite = B.CreateFMul(Y, ConstantFP::getInfinity(Ty));
  return B.CreateFDiv(X, B.CreateSelect(IsHuge, Infinite, Y));
}

/// Lowers the functions that have a `float` and a `double` form. \p Name lacks
/// the suffix that tells them apart.
static Value *lowerFloatFunction(IRBuilderBase &B, StringRef Name, Type *Result,
                                 ArrayRef<Value *> Args) {
  if (Intrinsic::ID ID = StringSwitch<Intrinsic::ID>(Name)
                             .Case("ceil", Intrinsic::ceil)
                             .Case("copysign", Intrinsic::copysign)
                             .Case("fabs", Intrinsic::fabs)
                             .Case("floor", Intrinsic::floor)
                             .Case("fma", Intrinsic::fma)
                             .Case("fmax", Intrinsic::maximumnum)
                             .Case("fmin", Intrinsic::minimumnum)
                             .Case("nearbyint", Intrinsic::roundeven)
                             .Case("rint", Intrinsic::roundeven)
                             .Case("round", Intrinsic::round)
                             .Case("sqrt", Intrinsic::sqrt)
                             .Case("trunc", Intrinsic::trunc)
                             .Default(Intrinsic::not_intrinsic))
    return B.CreateIntrinsic(Result, ID, Args);

  Value *X = Args[0];
  if (FPClassTest Class = StringSwitch<FPClassTest>(Name)
                              .Cases({"isnan", "isnand"}, fcNan)
                              .Cases({"isinf", "isinfd"}, fcInf)
                              .Cases({"finite", "isfinited"}, fcFinite)
                              .Default(fcNone))
    return B.CreateZExt(B.createIsFPClass(X, Class), Result);

  if (Name == "ilogb")
    return replaceNaN(B, X, callBuiltin(B, Name, Result, Args));
  if (Name == "remquo") {
    // CUDA keeps three bits of the quotient, where OpenCL keeps seven.
    Value *Remainder = callBuiltin(B, Name, Result, Args);
    Value *Quotient = B.CreateLoad(B.getInt32Ty(), Args[2]);
    B.CreateStore(B.CreateSRem(Quotient, B.getInt32(8)), Args[2]);
    return Remainder;
  }
  if (Name == "fast_fdivide")
    return createFastDivision(B, X, Args[1]);
  if (Name == "fast_pow")
    return callBuiltin(B, "native_powr", Result, Args);
  if (Name == "sincos" || Name == "sincospi" || Name == "fast_sincos") {
    auto [Prefix, Suffix] = Name.split("sincos");
    Value *Store = nullptr;
    for (auto [Part, Address] : {std::pair("sin", Args[1]), {"cos", Args[2]}})
      Store =
          B.CreateStore(lowerFloatFunction(B, (Prefix + Part + Suffix).str(),
                                           X->getType(), X),
                        Address);
    return Store;
  }
  if (Name.consume_front("fast_"))
    return callBuiltin(B, "native_" + Name, Result, Args);
  if (Name == "powi" || Name == "scalbn")
    return callBuiltin(B, Name == "powi" ? "pown" : "ldexp", Result, Args);
  if (is_contained(SharedNames, Name))
    return callBuiltin(B, Name, Result, Args);
  return nullptr;
}

/// The types of a function that lowerFloatFunction knows, for checkTypes.
static StringRef getFloatFunctionTypes(StringRef Name) {
  Name.consume_front("fast_");
  return StringSwitch<StringRef>(Name)
      .Cases({"atan2", "copysign", "fdim", "fdivide", "fmax", "fmin", "fmod",
              "hypot", "nextafter", "pow", "remainder", "rhypot"},
             "fff")
      .Cases({"fma", "norm3d", "rnorm3d"}, "ffff")
      .Cases({"norm4d", "rnorm4d"}, "fffff")
      .Cases({"finite", "ilogb", "isfinited", "isinf", "isinfd", "isnan",
              "isnand"},
             "if")
      .Cases({"ldexp", "powi", "scalbn"}, "ffi")
      .Cases({"frexp", "modf"}, "ffp")
      .Case("remquo", "fffp")
      .Cases({"sincos", "sincospi"}, "vfpp")
      .Cases({"ceil", "fabs", "floor", "nearbyint", "rint", "round", "sqrt",
              "trunc"},
             "ff")
      .Default(is_contained(SharedNames, Name) ? "ff" : "");
}

static Value *lowerIntegerFunction(IRBuilderBase &B, StringRef Name,
                                   CallInst &Call) {
  Intrinsic::ID ID = StringSwitch<Intrinsic::ID>(Name)
                         .Cases({"abs", "llabs"}, Intrinsic::abs)
                         .Cases({"brev", "brevll"}, Intrinsic::bitreverse)
                         .Cases({"clz", "clzll"}, Intrinsic::ctlz)
                         .Cases({"max", "llmax"}, Intrinsic::smax)
                         .Cases({"min", "llmin"}, Intrinsic::smin)
                         .Cases({"popc", "popcll"}, Intrinsic::ctpop)
                         .Cases({"umax", "ullmax"}, Intrinsic::umax)
                         .Cases({"umin", "ullmin"}, Intrinsic::umin)
                         .Default(Intrinsic::not_intrinsic);
  StringRef Types = ID == Intrinsic::ctlz || ID == Intrinsic::ctpop  ? "in"
                    : Name.ends_with("min") || Name.ends_with("max") ? "nnn"
                                                                     : "nn";
  if (!ID || !checkTypes(Call, Types))
    return nullptr;
  SmallVector<Value *> Operands(Call.args());
  // No input yields poison.
  if (ID == Intrinsic::abs || ID == Intrinsic::ctlz)
    Operands.push_back(B.getFalse());
  return B.CreateTrunc(B.CreateIntrinsic(Operands[0]->getType(), ID, Operands),
                       Call.getType());
}

/// Lowers `__nv_<Name>`, or returns null. Weft's CUDA headers define those that
/// are mere combinations of the others.
static Value *lowerLibdevice(IRBuilderBase &B, StringRef Name, CallInst &Call) {
  SmallVector<Value *> Args(Call.args());
  Type *Result = Call.getType();
  if (Args.empty())
    return nullptr;
  if (Name.contains("_as_")) {
    if (CastInst::isBitCastable(Args[0]->getType(), Result))
      return B.CreateBitCast(Args[0], Result);
    reportWrongType(Call);
    return nullptr;
  }
  if (Value *Converted = lowerConversion(B, Name, Call))
    return Converted;
  if (Args[0]->getType()->isIntegerTy())
    return lowerIntegerFunction(B, Name, Call);
  if (Args[0]->getType()->isFloatTy() && !Name.consume_back("f"))
    return nullptr;
  StringRef Types = getFloatFunctionTypes(Name);
  if (Types.empty() || !checkTypes(Call, Types))
    return nullptr;
  return lowerFloatFunction(B, Name, Result, Args);
}

/// The builtin that stands in for an intrinsic, or "".
static StringRef findBuiltin(const Function &F) {
  Type *Ty = F.getReturnType();
  if (!F.isIntrinsic() || !Ty->isFPOrFPVectorTy() ||
      Ty->getScalarSizeInBits() > 64)
    return "";
  StringRef Name = F.getName();
  Name.consume_front("llvm.");
  if (Name.starts_with("powi."))
    return "pown";
  if (is_contained(SharedNames, Name.split('.').first))
    return Name.split('.').first;
  return StringSwitch<StringRef>(Name)
      .StartsWith("nvvm.sin.approx", "native_sin")
      .StartsWith("nvvm.cos.approx", "native_cos")
      .StartsWith("nvvm.ex2.approx", "exp2")
      .StartsWith("nvvm.lg2.approx", "log2")
      .StartsWith("nvvm.rsqrt.approx", "rsqrt")
      .StartsWith("nvvm.sqrt.approx", "sqrt")
      .StartsWith("nvvm.div.approx", "native_divide")
      .Case("nvvm.rcp.approx.ftz.f", "native_recip")
      .Default("");
}

static void lowerRemainders(Function &F) {
  for (Instruction &I : make_early_inc_range(instructions(F)))
    if (I.getOpcode() == Instruction::FRem &&
        I.getType()->getScalarSizeInBits() <= 64) {
      IRBuilder<> B(&I);
      I.replaceAllUsesWith(
          callPerComponent(B, "fmod", {I.getOperand(0), I.getOperand(1)}));
      I.eraseFromParent();
    }
}

/// Weft's headers compute with bfloat16 as `float`, which -ftz must not flush.
static void keepSubnormals(Module &M) {
  if (Function *Request = M.getFunction("__weft_keep_subnormals"))
    replaceCalls(*Request, "v", [](IRBuilderBase &B, CallInst &Call) {
      Call.getFunction()->removeFnAttr("denormal-fp-math-f32");
      return B.getTrue();
    });
}

void weft::lowerMathCalls(Module &M) {
  keepSubnormals(M);
  TargetLibraryInfoImpl Library(M.getTargetTriple());
  // Clang makes a call of C's function of `__builtin_hypotf` and its like.
  auto IsOfC = [&](StringRef Name) {
    LibFunc Known;
    return M.getTargetTriple().isNVPTX() && Library.getLibFunc(Name, Known);
  };
  for (Function &F : make_early_inc_range(M)) {
    StringRef Name = F.getName();
    if (!F.isDeclaration())
      lowerRemainders(F);
    else if (Name.consume_front("__nv_") || IsOfC(Name))
      replaceCalls(F, [&](IRBuilderBase &B, CallInst &Call) {
        return lowerLibdevice(B, Name, Call);
      });
    else if (StringRef Builtin = findBuiltin(F); !Builtin.empty())
      replaceCalls(F, [&](IRBuilderBase &B, CallInst &Call) {
        return callPerComponent(B, Builtin, to_vector_of<Value *>(Call.args()));
      });
  }
}
