//===- Prototype.cpp - What a builtin's mangled name says -----------------===//
//
// LLVM's demangler cannot read these names. Clang counts an address space as a
// substitution even on targets where it is spelled as nothing.
//
//===----------------------------------------------------------------------===//

#include "Prototype.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/DerivedTypes.h"

using namespace llvm;
using namespace weft::builtins;

namespace {
class Demangler {
public:
  Demangler(StringRef Rest, LLVMContext &Context)
      : Rest(Rest), Context(Context) {}
  std::optional<Prototype> parsePrototype();

private:
  StringRef parseName();
  std::optional<ParamType> parseType();
  std::optional<ParamType> parseScalar();
  std::optional<ParamType> parseVector();
  std::optional<ParamType> parsePointer();
  std::optional<ParamType> parseSubstitution();

  std::optional<ParamType> remember(std::optional<ParamType> Param) {
    if (Param)
      Substitutions.push_back(*Param);
    return Param;
  }

  StringRef Rest;
  LLVMContext &Context;
  SmallVector<ParamType> Substitutions;
};
} // namespace

static constexpr StringLiteral AtomicQualifier = "U7_Atomic";

StringRef Demangler::parseName() {
  unsigned Length;
  if (Rest.consumeInteger(10, Length) || Length > Rest.size())
    return {};
  StringRef Name = Rest.take_front(Length);
  Rest = Rest.drop_front(Length);
  return Name;
}

std::optional<ParamType> Demangler::parseScalar() {
  if (Rest.consume_front("Dh"))
    return ParamType{Type::getHalfTy(Context)};
  if (Rest.consume_front("f"))
    return ParamType{Type::getFloatTy(Context)};
  if (Rest.consume_front("d"))
    return ParamType{Type::getDoubleTy(Context)};
  if (Rest.consume_front("v"))
    return ParamType{};

  static constexpr struct {
    StringLiteral Code;
    unsigned Bits;
    bool IsSigned;
  } Integers[] = {{"c", 8, true},   {"a", 8, true},   {"h", 8, false},
                  {"s", 16, true},  {"t", 16, false}, {"i", 32, true},
                  {"j", 32, false}, {"l", 64, true},  {"m", 64, false},
                  {"x", 64, true},  {"y", 64, false}};
  for (auto [Code, Bits, IsSigned] : Integers)
    if (Rest.consume_front(Code))
      return ParamType{Type::getIntNTy(Context, Bits), IsSigned};
  return std::nullopt;
}

std::optional<ParamType> Demangler::parseVector() {
  unsigned Width;
  if (Rest.consumeInteger(10, Width) ||
      !is_contained({2u, 3u, 4u, 8u, 16u}, Width) || !Rest.consume_front("_"))
    return std::nullopt;
  std::optional<ParamType> Param = parseScalar();
  if (!Param || !Param->Ty)
    return std::nullopt;
  Param->Ty = FixedVectorType::get(Param->Ty, Width);
  return Param;
}

std::optional<ParamType> Demangler::parsePointer() {
  StringRef Space;
  if (!Rest.starts_with(AtomicQualifier) && Rest.consume_front("U"))
    Space = parseName();
  Rest = Rest.ltrim("rVK");
  // No builtin takes a pointer to a pointer, and these could nest without end.
  if (Rest.starts_with("P"))
    return std::nullopt;
  std::optional<ParamType> Param = remember(parseType());
  if (!Param || Param->IsPointer)
    return std::nullopt;
  Param->IsPointer = true;
  Param->PointsToLocal = Space == "AS3" || Space == "CLlocal";
  return Param;
}

std::optional<ParamType> Demangler::parseSubstitution() {
  StringRef Digits;
  std::tie(Digits, Rest) = Rest.split('_');
  unsigned Index = 0;
  if (!Digits.empty() && Digits.getAsInteger(36, Index))
    return std::nullopt;
  Index += !Digits.empty();
  if (Index >= Substitutions.size())
    return std::nullopt;
  return Substitutions[Index];
}

std::optional<ParamType> Demangler::parseType() {
  if (Rest.consume_front("Dv"))
    return remember(parseVector());
  if (Rest.consume_front("P"))
    return remember(parsePointer());
  if (Rest.consume_front(AtomicQualifier))
    return remember(parseScalar());
  if (Rest.consume_front("S"))
    return parseSubstitution();
  if (Rest.empty() || !isDigit(Rest.front()))
    return parseScalar();
  StringRef Name = parseName();
  if (Name.empty())
    return std::nullopt;
  return remember(ParamType{.Opaque = Name});
}

std::optional<Prototype> Demangler::parsePrototype() {
  if (!Rest.consume_front("_Z"))
    return Prototype{Rest};
  Prototype Result{parseName()};
  if (Result.Name.empty())
    return std::nullopt;
  if (Rest == "v")
    return Result;
  while (!Rest.empty()) {
    std::optional<ParamType> Param = parseType();
    if (!Param)
      return std::nullopt;
    Result.Params.push_back(*Param);
  }
  return Result;
}

std::optional<Prototype> weft::builtins::demangle(StringRef Symbol,
                                                  LLVMContext &Context) {
  return Demangler(Symbol, Context).parsePrototype();
}
