//===- Syntax.cpp - The statements of inline PTX --------------------------===//

#include "Syntax.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;
using namespace weft::ptx;

/// Of parentheses and signs in a constant.
static constexpr unsigned MaxDepth = 100;

/// C's operators on integers, from those that bind least.
static constexpr StringLiteral Precedence[][2] = {
    {"|", "|"}, {"^", "^"}, {"&", "&"}, {"<<", ">>"}, {"+", "-"}, {"*", "*"}};

namespace {

/// After an error it is at the end of the text, so no caller needs to look.
class Parser {
public:
  explicit Parser(StringRef Text) : Rest(Text) {}
  Expected<std::vector<Statement>> run();

private:
  void fail(const Twine &Message);
  void failExpecting(const Twine &What);
  /// The text from the next token on.
  StringRef peek();
  bool take(StringRef Token) {
    return peek().starts_with(Token) && Rest.consume_front(Token);
  }
  void expect(StringRef Token);
  bool isAtName();
  StringRef takeWord();
  StringRef takeName();

  uint64_t parseFactor();
  uint64_t parseInteger(unsigned Level = 0);
  std::optional<Operand> parseFloat();
  Operand parseScalar();
  Operand parseOperand();
  Statement parseRegisters();
  Statement parseStatement();

  StringRef Rest;
  std::string Problem;
  unsigned Depth = 0;
};

} // namespace

void Parser::fail(const Twine &Message) {
  if (Problem.empty())
    Problem = Message.str();
  Rest = "";
}

void Parser::failExpecting(const Twine &What) {
  StringRef Found = peek().take_until(isSpace).take_front(20);
  fail("inline PTX lacks " + What +
       (Found.empty() ? " at its end" : " before '" + Found.str() + "'"));
}

StringRef Parser::peek() {
  while (true) {
    Rest = Rest.ltrim();
    if (Rest.starts_with("//"))
      Rest = Rest.split('\n').second;
    else if (Rest.consume_front("/*"))
      Rest = Rest.split("*/").second;
    else
      return Rest;
  }
}

void Parser::expect(StringRef Token) {
  if (!take(Token))
    failExpecting("'" + Token + "'");
}

static bool isOfName(char C) {
  return isAlnum(C) || C == '_' || C == '$' || C == '%';
}

bool Parser::isAtName() {
  return !peek().empty() && isOfName(Rest[0]) && !isDigit(Rest[0]) &&
         !Rest.starts_with("WARP_SZ");
}

/// Takes in the modifiers, such as `.L2::evict_last`. A `%` can only start one.
StringRef Parser::takeWord() {
  StringRef Start = peek();
  Rest.consume_front("%");
  do
    Rest = Rest.drop_while(
        [](char C) { return (isOfName(C) && C != '%') || C == '.'; });
  while (Rest.consume_front("::"));
  return Start.drop_back(Rest.size());
}

StringRef Parser::takeName() {
  if (!isAtName())
    failExpecting("a name");
  return takeWord();
}

uint64_t Parser::parseFactor() {
  SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth) {
    fail("a constant in inline PTX is nested too deeply");
    return 0;
  }
  if (take("-"))
    return -parseFactor();
  if (take("+"))
    return parseFactor();
  if (take("~"))
    return ~parseFactor();
  if (take("WARP_SZ"))
    return 32;
  uint64_t Value = 0;
  if (take("(")) {
    Value = parseInteger();
    expect(")");
  } else if (Rest.consumeInteger(0, Value)) {
    failExpecting("an operand");
  }
  Rest.consume_front("U");
  return Value;
}

uint64_t Parser::parseInteger(unsigned Level) {
  if (Level == std::size(Precedence))
    return parseFactor();
  uint64_t Left = parseInteger(Level + 1);
  while (true) {
    const StringLiteral *Operator =
        find_if(Precedence[Level], [&](StringRef Op) { return take(Op); });
    if (Operator == std::end(Precedence[Level]))
      return Left;
    uint64_t Right = parseInteger(Level + 1);
    switch (Operator->front()) {
    case '|':
      Left |= Right;
      break;
    case '^':
      Left ^= Right;
      break;
    case '&':
      Left &= Right;
      break;
    case '<':
      Left <<= Right % 64;
      break;
    case '>':
      Left = int64_t(Left) >> Right % 64;
      break;
    case '+':
      Left += Right;
      break;
    case '-':
      Left -= Right;
      break;
    default:
      Left *= Right;
    }
  }
}

std::optional<Operand> Parser::parseFloat() {
  StringRef Text = peek();
  uint64_t IsNegative = Text.consume_front("-");
  Operand Result = {Operand::Form::Double};
  if (Text.consume_front_insensitive("0f")) {
    Result.Kind = Operand::Form::Float;
    if (Text.consumeInteger(16, Result.Bits))
      return std::nullopt;
  } else if (Text.consume_front_insensitive("0d")) {
    if (Text.consumeInteger(16, Result.Bits))
      return std::nullopt;
  } else {
    StringRef Digits = Text.take_while(
        [](char C) { return isDigit(C) || StringRef(".eE+-").contains(C); });
    double Value = 0;
    if (Digits.find_first_of(".eE") == StringRef::npos ||
        Digits.getAsDouble(Value))
      return std::nullopt;
    Result.Bits = llvm::bit_cast<uint64_t>(Value);
    Text = Text.drop_front(Digits.size());
  }
  Result.Bits ^= IsNegative << (Result.Kind == Operand::Form::Float ? 31 : 63);
  Rest = Text;
  return Result;
}

Operand Parser::parseScalar() {
  Operand Result;
  Result.IsInverted = take("!");
  if (Result.IsInverted || isAtName()) {
    Result.Name = takeName();
    return Result;
  }
  if (std::optional<Operand> Number = parseFloat())
    return *Number;
  return {Operand::Form::Integer, "", parseInteger()};
}

Operand Parser::parseOperand() {
  Operand Result;
  if (take("[")) {
    Result.Kind = Operand::Form::Address;
    if (isAtName())
      Result.Name = takeName();
    if (!peek().starts_with("]"))
      Result.Bits = parseInteger();
    expect("]");
  } else if (take("{")) {
    Result.Kind = Operand::Form::List;
    do
      Result.Parts.push_back(parseScalar());
    while (take(","));
    expect("}");
  } else {
    Result = parseScalar();
    if (take("|"))
      return {Operand::Form::Pair, "", 0, false, {Result, parseScalar()}};
  }
  return Result;
}

Statement Parser::parseRegisters() {
  Statement Result = {Statement::Form::Registers};
  expect(".");
  Result.Word = takeWord();
  do {
    Operand &Register = Result.Operands.emplace_back();
    Register.Name = takeName();
    if (take("<")) {
      Register.Bits = parseFactor();
      expect(">");
    }
  } while (take(","));
  expect(";");
  return Result;
}

Statement Parser::parseStatement() {
  if (take("{"))
    return {Statement::Form::Open};
  if (take("}"))
    return {Statement::Form::Close};
  if (take(".reg"))
    return parseRegisters();
  Statement Result;
  if (peek().starts_with("."))
    fail("the PTX directive '" + takeWord() + "' is not supported");
  if (take("@"))
    Result.Guard = parseScalar();
  Result.Word = takeName();
  if (!Result.Guard && take(":")) {
    Result.Kind = Statement::Form::Label;
    return Result;
  }
  if (take(";") || !Problem.empty())
    return Result;
  do
    Result.Operands.push_back(parseOperand());
  while (take(","));
  // An instruction that Weft lacks may have operands of other forms too.
  if (!take(";"))
    Problem = ("the PTX instruction '" + Result.Word +
               "' is not supported with these operands")
                  .str();
  return Result;
}

Expected<std::vector<Statement>> Parser::run() {
  std::vector<Statement> Statements;
  while (Problem.empty() && !peek().empty()) {
    // A pragma is advice to ptxas.
    if (take(".pragma"))
      Rest = Rest.split(';').second;
    else if (!take(";"))
      Statements.push_back(parseStatement());
  }
  if (!Problem.empty())
    return createStringError(Problem);
  return Statements;
}

Expected<std::vector<Statement>> weft::ptx::parse(StringRef Text) {
  return Parser(Text).run();
}
