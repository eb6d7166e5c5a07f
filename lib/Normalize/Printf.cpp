//===- Printf.cpp - OpenCL's printf and CUDA's vprintf as C's -------------===//
//
// The new call has only int, long, double and pointer arguments, and no length
// modifier but `l`, so that both the C library and a GPU driver can run it.
//
//===----------------------------------------------------------------------===//

#include "Calls.h"
#include "weft/IR/Kernel.h"
#include "weft/Normalize/Stages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Analysis/ValueTracking.h"

using namespace llvm;
using namespace weft;

namespace {

/// One `%...` of a format.
struct Conversion {
  /// Flags, width and precision.
  StringRef Options;
  /// 0 for a scalar.
  unsigned VectorLength = 0;
  /// What the length modifier says, or 0.
  unsigned Bits = 0;
  char Kind = 0;

  bool isFloat() const { return StringRef("aAeEfFgG").contains(Kind); }
  bool isInteger() const { return StringRef("cdiouxX").contains(Kind); }
  bool isSigned() const { return Kind == 'd' || Kind == 'i'; }
  bool isPointer() const { return Kind == 's' || Kind == 'p'; }
};

/// Yields the next argument, or null if there is none.
using ArgumentSource = function_ref<Value *(const Conversion &)>;

/// Builds a call of C's printf.
class PrintfBuilder {
public:
  explicit PrintfBuilder(IRBuilderBase &B) : B(B) {}
  void addFormat(StringRef Source, ArgumentSource GetArgument);
  Value *createCall();

private:
  void addScalar(const Conversion &C, Value *Arg);

  IRBuilderBase &B;
  std::string Format;
  SmallVector<Value *> Args;
};

} // namespace

/// Consumes what follows a '%'.
static Conversion parseConversion(StringRef &Text) {
  static constexpr std::pair<StringLiteral, unsigned> Lengths[] = {
      {"hh", 8}, {"hl", 32}, {"h", 16}, {"ll", 64}, {"l", 64},
      {"z", 64}, {"j", 64},  {"t", 64}, {"L", 64}};
  Conversion C;
  C.Options = Text.take_front(Text.find_first_not_of("-+ #0123456789.*"));
  Text = Text.drop_front(C.Options.size());
  if (Text.consume_front("v") &&
      (Text.consumeInteger(10, C.VectorLength) || C.VectorLength > 16))
    return C;
  for (auto [Spelling, Bits] : Lengths)
    if (!C.Bits && Text.consume_front(Spelling))
      C.Bits = Bits;
  if (!Text.empty())
    C.Kind = Text.front();
  Text = Text.substr(1);
  return C;
}

/// Applies C's default promotions.
static Value *promote(IRBuilderBase &B, Value *Arg) {
  if (Arg->getType()->isFloatingPointTy())
    return B.CreateFPCast(Arg, B.getDoubleTy());
  return Arg;
}

/// An argument that does not suit its conversion prints as zero.
void PrintfBuilder::addScalar(const Conversion &C, Value *Arg) {
  Type *Ty = Arg ? Arg->getType() : B.getVoidTy();
  bool IsLong = C.isInteger() && C.Kind != 'c' && C.Bits == 64;
  Format += ("%" + C.Options + (IsLong ? "l" : "") + Twine(C.Kind)).str();
  if (C.isFloat()) {
    Args.push_back(Ty->isFloatingPointTy()
                       ? promote(B, Arg)
                       : ConstantFP::get(B.getDoubleTy(), 0));
    return;
  }
  if (C.isPointer()) {
    if (C.Kind == 'p' && Ty->isIntegerTy())
      Args.push_back(B.CreateIntToPtr(Arg, B.getPtrTy()));
    else
      Args.push_back(
          Ty->isPointerTy() ? Arg : ConstantPointerNull::get(B.getPtrTy()));
    return;
  }
  if (Ty->isPointerTy())
    Arg = B.CreatePtrToInt(Arg, B.getInt64Ty());
  else if (!Ty->isIntegerTy())
    Arg = B.getInt32(0);
  Arg = B.CreateIntCast(Arg, B.getIntNTy(C.Bits ? C.Bits : 32), C.isSigned());
  Args.push_back(
      B.CreateIntCast(Arg, B.getIntNTy(IsLong ? 64 : 32), C.isSigned()));
}

void PrintfBuilder::addFormat(StringRef Source, ArgumentSource GetArgument) {
  while (true) {
    size_t Percent = Source.find('%');
    Format += Source.take_front(Percent);
    if (Percent == StringRef::npos)
      return;
    StringRef Spelling = Source = Source.drop_front(Percent + 1);
    Conversion C = parseConversion(Source);
    if (!C.isFloat() && !C.isInteger() && !C.isPointer()) {
      // Whatever is not a conversion, `%n` included, is printed as it stands.
      Format += "%%";
      if (C.Kind != '%')
        Source = Spelling;
      continue;
    }

    SmallVector<Value *, 2> Widths;
    for (size_t N = C.Options.count('*'); N; --N) {
      Value *Width = GetArgument({.Kind = 'd'});
      bool Suits = Width && Width->getType()->isIntegerTy(32);
      Widths.push_back(Suits ? Width : B.getInt32(0));
    }
    Value *Arg = GetArgument(C);
    for (unsigned I : seq(std::max(1u, C.VectorLength))) {
      if (I)
        Format += ',';
      append_range(Args, Widths);
      addScalar(C,
                Arg && C.VectorLength ? B.CreateExtractElement(Arg, I) : Arg);
    }
  }
}

static Value *callPrintf(IRBuilderBase &B, ArrayRef<Value *> Args) {
  FunctionCallee Printf = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      "printf", FunctionType::get(B.getInt32Ty(), B.getPtrTy(), true));
  CallInst *Call = B.CreateCall(Printf, Args);
  Call->setDoesNotThrow();
  // The optimizer would call puts and putchar, which a GPU lacks.
  Call->addFnAttr(Attribute::NoBuiltin);
  return Call;
}

Value *PrintfBuilder::createCall() {
  Args.insert(Args.begin(), B.CreateGlobalString(Format, "format"));
  return callPrintf(B, Args);
}

/// Recovers a vector, which a host's C ABI may have passed as some other type
/// or by address.
static Value *recoverVector(IRBuilderBase &B, Value *Arg, const Conversion &C) {
  Type *Passed = Arg->getType();
  if (auto *Vector = dyn_cast<FixedVectorType>(Passed);
      Vector && Vector->getNumElements() == C.VectorLength)
    return Arg;
  auto *Alloca = dyn_cast<AllocaInst>(Arg);
  if (Passed->isPointerTy() && !Alloca)
    return nullptr;

  const DataLayout &DL = B.GetInsertBlock()->getDataLayout();
  uint64_t PassedBits =
      DL.getTypeAllocSizeInBits(Alloca ? Alloca->getAllocatedType() : Passed);
  uint64_t Bits = C.Bits ? C.Bits : PassedBits / PowerOf2Ceil(C.VectorLength);
  if (Bits < (C.isFloat() ? 16 : 8) || Bits > 64 ||
      Bits * C.VectorLength > PassedBits)
    return nullptr;
  Type *Element = B.getIntNTy(Bits);
  if (C.isFloat())
    Element = Bits == 16   ? B.getHalfTy()
              : Bits == 32 ? B.getFloatTy()
                           : B.getDoubleTy();
  if (Alloca)
    return B.CreateAlignedLoad(FixedVectorType::get(Element, C.VectorLength),
                               Alloca, Alloca->getAlign());
  if (Passed->getPrimitiveSizeInBits() != PassedBits)
    return nullptr;
  return B.CreateBitCast(Arg, FixedVectorType::get(Element, PassedBits / Bits));
}

static Value *lowerOpenCLPrintf(IRBuilderBase &B, CallInst &Call) {
  Value *Written = nullptr;
  if (StringRef Format; getConstantStringInfo(Call.getArgOperand(0), Format)) {
    PrintfBuilder Builder(B);
    unsigned Next = 1;
    Builder.addFormat(Format, [&](const Conversion &C) -> Value * {
      if (Next == Call.arg_size())
        return nullptr;
      Value *Arg = Call.getArgOperand(Next++);
      return C.VectorLength ? recoverVector(B, Arg, C) : Arg;
    });
    Written = Builder.createCall();
  } else {
    SmallVector<Value *> Args;
    for (Value *Arg : Call.args()) {
      if (Arg->getType()->isVectorTy())
        reportError(Call, "printing a vector needs a constant format");
      Args.push_back(promote(B, Arg));
    }
    Written = callPrintf(B, Args);
  }
  // OpenCL's result is 0 or -1.
  return B.CreateAShr(Written, 31);
}

/// vprintf's arguments lie in a buffer, each at its natural alignment. Its
/// result is their number.
static Value *lowerVPrintf(IRBuilderBase &B, CallInst &Call) {
  const DataLayout &DL = Call.getDataLayout();
  Value *Buffer = Call.getArgOperand(1);
  auto *Alloca = dyn_cast<AllocaInst>(Buffer);
  auto *Layout = dyn_cast_or_null<StructType>(
      Alloca ? Alloca->getAllocatedType() : nullptr);
  bool IsEmpty = isa<ConstantPointerNull>(Buffer);
  unsigned Count = 0;
  uint64_t Offset = 0;
  auto LoadNext = [&](Type *Ty) -> Value * {
    // The buffer's own type forgives a format such as "%d" for a size_t.
    if (IsEmpty || (Layout && Count == Layout->getNumElements()))
      return nullptr;
    if (Layout)
      Ty = Layout->getElementType(Count);
    Offset = alignTo(Offset, DL.getABITypeAlign(Ty));
    Value *Arg = B.CreateLoad(
        Ty, B.CreateConstInBoundsGEP1_64(B.getInt8Ty(), Buffer, Offset));
    Offset += DL.getTypeAllocSize(Ty);
    ++Count;
    return Arg;
  };

  if (StringRef Format; getConstantStringInfo(Call.getArgOperand(0), Format)) {
    PrintfBuilder Builder(B);
    Builder.addFormat(Format, [&](const Conversion &C) {
      if (C.VectorLength)
        return static_cast<Value *>(nullptr);
      if (C.isPointer())
        return LoadNext(B.getPtrTy());
      return LoadNext(C.isFloat() ? B.getDoubleTy()
                                  : B.getIntNTy(std::max(32u, C.Bits)));
    });
    Builder.createCall();
  } else if (IsEmpty || Layout) {
    SmallVector<Value *> Args = {Call.getArgOperand(0)};
    while (Value *Arg = LoadNext(nullptr))
      Args.push_back(Arg);
    callPrintf(B, Args);
  } else {
    reportError(Call, "this call of printf needs a constant format");
  }
  return B.getInt32(Count);
}

static Value *lowerFailedAssertion(IRBuilderBase &B, CallInst &Call) {
  auto Arg = [&](unsigned I) { return Call.getArgOperand(I); };
  callPrintf(B, {B.CreateGlobalString("%s:%u: %s: Assertion `%s` failed.\n"),
                 Arg(1), Arg(2), Arg(3), Arg(0)});
  return B.CreateIntrinsic(Intrinsic::trap, {});
}

void weft::lowerPrintf(Module &M) {
  if (Function *F = M.getFunction("printf"); F && F->isDeclaration()) {
    for (Use &U : F->uses())
      if (auto *Call = dyn_cast<CallInst>(U.getUser());
          Call && Call->isCallee(&U) && !checkTypes(*Call, "ip."))
        return;
    // Make way for a declaration without the attributes of OpenCL's.
    F->setName("opencl.printf");
    replaceCalls(*F, lowerOpenCLPrintf);
  }
  if (Function *F = M.getFunction("vprintf"); F && F->isDeclaration())
    replaceCalls(*F, "ipp", lowerVPrintf);
  if (Function *F = M.getFunction("__assertfail"); F && F->isDeclaration())
    replaceCalls(*F, "vppip.", lowerFailedAssertion);
}
