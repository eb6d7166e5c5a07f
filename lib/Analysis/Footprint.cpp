//===- Footprint.cpp - The bytes that a box of items may touch ------------===//

#include "weft/Analysis/Footprint.h"
#include "weft/IR/Kernel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral AttributeName = "weft-footprint";

std::string Footprint::encode() const {
  std::string Bytes;
  auto Append = [&](const auto &Record) {
    Bytes.append(reinterpret_cast<const char *>(&Record), sizeof(Record));
  };
  Append(
      weft_footprint{Flags, uint32_t(Terms.size()), uint32_t(Accesses.size())});
  for_each(Terms, Append);
  for (const weft_access &Access : Accesses)
    Append(Access);
  return Bytes;
}

unsigned weft::countOperands(const weft_term &Term) {
  if (Term.op <= WEFT_TERM_CAST)
    return Term.op == WEFT_TERM_CAST;
  return Term.op < WEFT_TERM_LATER ? 2 : 3;
}

void weft::recordFootprint(Function &Kernel, const Footprint &Bytes) {
  Kernel.addFnAttr(AttributeName, toHex(Bytes.encode()));
}

std::string weft::getRecordedFootprint(const Function &Kernel) {
  return fromHex(Kernel.getFnAttribute(AttributeName).getValueAsString());
}

namespace {
struct Text {
  enum Binding { Loose, Sum, Product, Atom };

  std::string within(Binding Outer) const {
    return Binds < Outer ? "(" + Words + ")" : Words;
  }

  std::string Words;
  Binding Binds = Atom;
};

class TermPrinter {
public:
  TermPrinter(ArrayRef<weft_term> Terms, const Function &Kernel)
      : Terms(Terms), Sig(getSignature(Kernel)) {}
  Text print(unsigned Index);

private:
  std::string nameArgument(unsigned Offset) const;
  void addChoices(unsigned Index, SmallVectorImpl<std::string> &Choices);
  Text printUnion(unsigned Index);

  ArrayRef<weft_term> Terms;
  Signature Sig;
  /// Terms share operands, so the whole text can be exponentially long.
  unsigned TermsLeft = 200;
};
} // namespace

std::string TermPrinter::nameArgument(unsigned Offset) const {
  const Parameter &Param = *find_if(Sig.Params, [&](const Parameter &P) {
    return Offset - P.Offset < P.Size;
  });
  if (Param.Scalar && Param.Components == 1)
    return Param.Name;
  return formatv("{0}@{1}", Param.Name, Offset - Param.Offset);
}

/// Whether the term only narrows or converts its first operand.
static bool isTransparent(const weft_term &Term) {
  return Term.op == WEFT_TERM_CAST ||
         (Term.op >= WEFT_TERM_WHEN && Term.op <= WEFT_TERM_IF_UNEQUAL);
}

void TermPrinter::addChoices(unsigned Index,
                             SmallVectorImpl<std::string> &Choices) {
  while (isTransparent(Terms[Index]))
    Index = Terms[Index].operands[0];
  if (Terms[Index].op == WEFT_TERM_UNION && TermsLeft) {
    --TermsLeft;
    addChoices(Terms[Index].operands[0], Choices);
    addChoices(Terms[Index].operands[1], Choices);
  } else if (std::string Choice = print(Index).Words;
             !is_contained(Choices, Choice)) {
    Choices.push_back(Choice);
  }
}

Text TermPrinter::printUnion(unsigned Index) {
  SmallVector<std::string> Choices;
  addChoices(Index, Choices);
  return {"{" + join(Choices, ", ") + "}"};
}

Text TermPrinter::print(unsigned Index) {
  static constexpr StringLiteral Ids[] = {
      "local_id",   "global_id",   "group_id",      "local_size",
      "local_size", "global_size", "global_offset", "num_groups"};
  static constexpr std::pair<StringLiteral, Text::Binding> Operators[] = {
      {"+", Text::Sum},     {"-", Text::Sum},     {"*", Text::Product},
      {"/", Text::Product}, {"%", Text::Product}, {"<<", Text::Loose},
      {">>", Text::Loose},  {"&", Text::Loose},   {"|", Text::Loose},
      {"^", Text::Loose}};

  if (!TermsLeft)
    return {"..."};
  --TermsLeft;
  const weft_term &Term = Terms[Index];
  auto [A, B, C] = Term.operands;
  if (isTransparent(Term))
    return print(A);
  switch (Term.op) {
  case WEFT_TERM_ANY:
    return {"?"};
  case WEFT_TERM_CONSTANT:
    return {itostr(SignExtend64(Make_64(B, A), Term.bits))};
  case WEFT_TERM_ARGUMENT:
    return {nameArgument(A)};
  case WEFT_TERM_UNION:
    return printUnion(Index);
  case WEFT_TERM_COUNT_TO:
  case WEFT_TERM_LATER:
    return {"..."};
  case WEFT_TERM_TRIPS:
    return {"trips"};
  default:
    break;
  }
  if (Term.op < WEFT_TERM_CAST)
    return {formatv("{0}.{1}", Ids[Term.op - WEFT_TERM_LOCAL_ID], "xyz"[A])};
  auto [Sign, Binds] = Operators[Term.op - WEFT_TERM_ADD];
  std::string Left = print(A).within(Binds == Text::Loose ? Text::Atom : Binds);
  std::string Right = print(B).within(Term.op == WEFT_TERM_ADD ? Text::Sum
                                      : Binds == Text::Sum     ? Text::Product
                                                               : Text::Atom);
  return {formatv("{0} {1} {2}", Left, Sign, Right), Binds};
}

std::string weft::describeOffset(const Footprint &Bytes,
                                 const weft_access &Access,
                                 const Function &Kernel) {
  return TermPrinter(Bytes.Terms, Kernel).print(Access.offset).Words;
}
