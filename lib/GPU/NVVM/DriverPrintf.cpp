//===- DriverPrintf.cpp - printf through the driver's vprintf -------------===//
//
// vprintf takes 32 arguments and does not know %F, so one printf may become
// several calls.
//
//===----------------------------------------------------------------------===//

#include "Lowering.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IRBuilder.h"

using namespace llvm;
using namespace weft;

static constexpr size_t MaxArguments = 32;

Value *weft::packArguments(IRBuilderBase &B, ArrayRef<Value *> Args) {
  if (Args.empty())
    return ConstantPointerNull::get(B.getPtrTy());
  auto *Ty = StructType::get(B.getContext(), map_to_vector(Args, [](Value *V) {
                               return V->getType();
                             }));
  BasicBlock &Entry = B.GetInsertBlock()->getParent()->getEntryBlock();
  Value *Packed = IRBuilder<>(&Entry, Entry.begin()).CreateAlloca(Ty);
  for (auto [Index, Arg] : enumerate(Args))
    B.CreateStore(Arg, B.CreateStructGEP(Ty, Packed, Index));
  return Packed;
}

static Value *callOnce(IRBuilderBase &B, Value *Format,
                       ArrayRef<Value *> Args) {
  FunctionCallee VPrintf = B.GetInsertBlock()->getModule()->getOrInsertFunction(
      "vprintf", B.getInt32Ty(), B.getPtrTy(), B.getPtrTy());
  return B.CreateCall(VPrintf, {Format, packArguments(B, Args)});
}

/// The format for \p Text, whose last conversion is the %F of \p Number. That
/// is %f, except that it writes INF and NAN in capitals, as %E does.
static Value *replaceCapitalF(IRBuilderBase &B, StringRef Text, Value *Number) {
  auto With = [&](char Kind) {
    return B.CreateGlobalString((Text.drop_back() + Twine(Kind)).str(),
                                "format");
  };
  Value *Finite = With('f'), *Special = With('E');
  return B.CreateSelect(B.createIsFPClass(Number, fcFinite), Finite, Special);
}

namespace {
/// The start of a format, as far as one call can take it.
struct Piece {
  size_t Length = 0, Arguments = 0;
  bool EndsInCapitalF = false;
};
} // namespace

static Piece findPiece(StringRef Text) {
  Piece Found;
  for (size_t Percent;
       (Percent = Text.find('%', Found.Length)) != StringRef::npos;) {
    size_t Kind = Text.find_first_of("%cdiouxXaAeEfFgGps", Percent + 1);
    if (Kind == StringRef::npos)
      break;
    size_t More = Text.slice(Percent, Kind).count('*') + (Text[Kind] != '%');
    if (Found.Arguments && Found.Arguments + More > MaxArguments)
      return {Percent, Found.Arguments};
    Found = {Kind + 1, Found.Arguments + More, Text[Kind] == 'F'};
    if (Found.EndsInCapitalF)
      return Found;
  }
  return {Text.size(), Found.Arguments};
}

Value *weft::callDriverPrintf(IRBuilderBase &B, Value *Format,
                              ArrayRef<Value *> Args) {
  StringRef Text;
  if (!getConstantStringInfo(Format, Text) ||
      (Args.size() <= MaxArguments && !Text.contains('F')))
    return callOnce(B, Format, Args);
  // A failure is negative.
  Value *Result = B.getInt32(0);
  while (!Text.empty()) {
    Piece Next = findPiece(Text);
    StringRef Part = Text.take_front(Next.Length);
    ArrayRef<Value *> Own = Args.take_front(Next.Arguments);
    bool HasNumber = !Own.empty() && Own.back()->getType()->isDoubleTy();
    Value *PartFormat = Next.EndsInCapitalF && HasNumber
                            ? replaceCapitalF(B, Part, Own.back())
                            : B.CreateGlobalString(Part, "format");
    Result = B.CreateOr(callOnce(B, PartFormat, Own), Result);
    Text = Text.drop_front(Part.size());
    Args = Args.drop_front(Own.size());
  }
  return Result;
}
