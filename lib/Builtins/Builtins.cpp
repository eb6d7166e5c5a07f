//===- Builtins.cpp - The OpenCL C builtin library ------------------------===//
//
// OpenCL C has over ten thousand overloads, and loading a module of that many
// costs more than compiling a small kernel. So nearly all are emitted as IR at
// the call, from tables that are generic in the type. Only the scalar math
// functions come from bitcode.
//
//===----------------------------------------------------------------------===//

#include "weft/Builtins/Builtins.h"
#include "Builtin.h"
#include "Half.h"
#include "MathLibrary.h"
#include "weft/IR/Kernel.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

static bool isGenericLetter(char Letter) {
  return Letter == 'f' || Letter == 'i' || Letter == 'g';
}

/// Whether a value of the type is an address, once pointers are flat.
static bool isAddress(const ParamType &Param) {
  return Param.IsPointer || Param.Opaque.starts_with("ocl_");
}

static bool fitsLetter(const ParamType &Param, char Letter) {
  switch (Letter) {
  case '?':
    return Param.Ty || (isAddress(Param) && !Param.IsPointer);
  case 'r':
    return Param.IsPointer;
  case 'o':
    return isAddress(Param) && !Param.IsPointer;
  case 'e':
    return Param.Ty ? fitsLetter(Param, 'n')
                    : !Param.IsPointer && Param.Opaque.starts_with("memory_");
  default:
    break;
  }
  if (!Param.Ty || Param.IsPointer != (Letter == 'p' || Letter == 'a'))
    return false;
  switch (Letter) {
  case 'a':
    return !Param.Ty->isVectorTy();
  case 'f':
    return Param.Ty->isFPOrFPVectorTy();
  case 'i':
    return Param.Ty->isIntOrIntVectorTy();
  case 'n':
    return Param.Ty->isIntegerTy();
  default:
    return true;
  }
}

/// The parameters of \p Proto, each with its letter in \p Row.
static auto withLetters(const Prototype &Proto, const Builtin &Row) {
  return zip(Proto.Params,
             make_filter_range(Row.Params, [](char C) { return C != '|'; }));
}

/// The widest of the generic parameters' types, if there are any.
static Type *getGenericType(const Prototype &Proto, const Builtin &Row) {
  Type *Widest = nullptr;
  for (auto [Param, Letter] : withLetters(Proto, Row))
    if (isGenericLetter(Letter) && Param.Ty &&
        (!Widest || Param.Ty->isVectorTy()))
      Widest = Param.Ty;
  return Widest;
}

static bool matches(const Prototype &Proto, const Builtin &Row) {
  StringRef Name = Row.Name;
  if (Name.consume_back("*") ? !Proto.Name.starts_with(Name)
                             : Proto.Name != Name)
    return false;
  auto [Required, Optional] = Row.Params.split('|');
  if (Proto.Params.size() < Required.size() ||
      Proto.Params.size() > Required.size() + Optional.size())
    return false;
  Type *Generic = getGenericType(Proto, Row);
  for (auto [Param, Letter] : withLetters(Proto, Row)) {
    if (!fitsLetter(Param, Letter))
      return false;
    if (Letter == 'a' && Generic && Param.Ty != Generic)
      return false;
    if (isGenericLetter(Letter) && Param.Ty != Generic &&
        Param.Ty != Generic->getScalarType())
      return false;
  }
  return true;
}

/// The row that matches the most of the name.
static const Builtin *findBuiltin(const Prototype &Proto) {
  const Builtin *Best = nullptr;
  auto Length = [](const Builtin &Row) { return Row.Name.rtrim('*').size(); };
  for (ArrayRef<Builtin> Table :
       {getAtomicBuiltins(), getConversionBuiltins(), getGeometricBuiltins(),
        getImageBuiltins(), getIntegerBuiltins(), getMathBuiltins(),
        getRelationalBuiltins(), getSubGroupBuiltins(), getVectorBuiltins(),
        getWorkGroupBuiltins()})
    for (const Builtin &Row : Table)
      if (matches(Proto, Row) && (!Best || Length(Row) > Length(*Best)))
        Best = &Row;
  return Best;
}

/// A host's C ABI may pass a vector in memory, or its bytes as another type.
/// Nothing else changes its type.
static bool mayBeDisguised(const CallInst &Site, Type *Own) {
  const Triple &Target = Site.getModule()->getTargetTriple();
  return Own->isVectorTy() && !Target.isSPIROrSPIRV() && !Target.isNVPTX();
}

static bool mayPassAs(const CallInst &Site, Type *Own, Type *Passed) {
  if (Own == Passed || !mayBeDisguised(Site, Own))
    return Own == Passed;
  if (!Passed->isIntOrIntVectorTy() && !Passed->isFPOrFPVectorTy())
    return false;
  // AArch64 widens a vector of two bytes.
  uint64_t Bits = Site.getDataLayout().getTypeAllocSizeInBits(Own);
  return !isa<ScalableVectorType>(Passed) &&
         is_contained({Bits, std::max<uint64_t>(Bits, 32)},
                      Passed->getPrimitiveSizeInBits().getFixedValue());
}

/// Reads the bytes of \p V as a \p To. Needs one to be able to pass as the
/// other.
static Value *coerce(IRBuilderBase &B, Value *V, Type *To) {
  Type *From = V->getType();
  if (From == To)
    return V;
  if (getWidth(From) == 3)
    return coerce(B, B.CreateShuffleVector(V, {0, 1, 2, 2}), To);
  if (getWidth(To) == 3)
    return B.CreateShuffleVector(
        coerce(B, V, FixedVectorType::get(To->getScalarType(), 4)),
        ArrayRef<int>{0, 1, 2});
  V = B.CreateBitCast(V, B.getIntNTy(From->getPrimitiveSizeInBits()));
  V = B.CreateZExtOrTrunc(V, B.getIntNTy(To->getPrimitiveSizeInBits()));
  return B.CreateBitCast(V, To);
}

/// Fills in Call.Args. Returns false if the call does not fit its name.
static bool readArguments(BuiltinCall &Call, const Prototype &Proto,
                          const Builtin &Row) {
  unsigned Index = Call.Site.hasStructRetAttr();
  if (Call.Site.arg_size() != Index + Proto.Params.size())
    return false;
  Type *Generic = getGenericType(Proto, Row);
  for (auto [Param, Letter] : withLetters(Proto, Row)) {
    MaybeAlign Alignment = Call.Site.getParamAlign(Index);
    Value *Arg = Call.Site.getArgOperand(Index++);
    Type *Own = isAddress(Param) ? Call.getPtrTy()
                : Param.Ty       ? Param.Ty
                                 : Call.getInt32Ty();
    if (Arg->getType()->isPointerTy() && mayBeDisguised(Call.Site, Own))
      Arg = Call.CreateAlignedLoad(Own, Arg, Alignment.valueOrOne());
    else if (mayPassAs(Call.Site, Own, Arg->getType()))
      Arg = coerce(Call, Arg, Own);
    else
      return false;
    Call.Args.push_back(isGenericLetter(Letter) ? Call.splatTo(Generic, Arg)
                                                : Arg);
  }
  return true;
}

static void replaceCall(BuiltinCall &Call, Value *Result) {
  CallInst &Site = Call.Site;
  if (Site.hasStructRetAttr()) {
    if (!mayBeDisguised(Site, Result->getType()) ||
        Site.getParamStructRetType(0) != Result->getType())
      return reportWrongType(Site);
    Call.CreateAlignedStore(Result, Site.getArgOperand(0),
                            Site.getParamAlign(0).valueOrOne());
  } else if (!Site.getType()->isVoidTy()) {
    if (!mayPassAs(Site, Result->getType(), Site.getType()))
      return reportWrongType(Site);
    Site.replaceAllUsesWith(coerce(Call, Result, Site.getType()));
  }
  Site.eraseFromParent();
}

static void expandCalls(Function &F, MathLibrary &Library, bool ForGPU) {
  std::optional<Prototype> Proto = demangle(F.getName(), F.getContext());
  const Builtin *Row = Proto ? findBuiltin(*Proto) : nullptr;
  if (!Row)
    return;
  for (User *U : make_early_inc_range(F.users())) {
    auto *Site = dyn_cast<CallInst>(U);
    if (!Site || Site->getCalledOperand() != &F)
      continue;
    BuiltinCall Call(*Site, *Proto, Library, ForGPU);
    Call.Suffix = Proto->Name.substr(Row->Name.rtrim('*').size());
    if (!readArguments(Call, *Proto, *Row))
      reportWrongType(*Site);
    else if (Value *Result = isMathOnHalves(Call, *Row)
                                 ? emitForHalves(Call, *Row)
                                 : Row->Emit(Call))
      replaceCall(Call, Result);
  }
  if (F.use_empty())
    F.eraseFromParent();
}

void weft::reportWrongType(const CallInst &Call) {
  std::string Type;
  raw_string_ostream(Type) << *Call.getFunctionType();
  reportError(Call, "the builtin '" +
                        llvm::demangle(Call.getCalledOperand()->getName()) +
                        "' does not have the type '" + Type + "'");
}

void weft::linkBuiltins(Module &M, BuiltinOptions Options) {
  SmallVector<Function *> Declarations;
  for (Function &F : M)
    if (F.isDeclaration() && !F.isIntrinsic())
      Declarations.push_back(&F);

  MathLibrary Library(M);
  for (Function *F : Declarations)
    expandCalls(*F, Library, Options.ForGPU);
  Library.link();
}
