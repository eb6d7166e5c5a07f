//===- SourceLimits.cpp - Stops source that would overwhelm Clang ---------===//

#include "weft/Driver/Isolation.h"
#include "weft/Driver/Limits.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace weft;

namespace {

/// Clang recurses once for each operator of an expression and each link of an
/// `else if` chain, and limits only the nesting of brackets.
class TokenCounter {
public:
  explicit TokenCounter(Preprocessor &PP) : PP(PP) {}

  void operator()(const Token &Tok) {
    check(Tok, ++Expanded, MaxExpandedTokens, "tokens in macro expansions");
    // The count moves only for tokens that go on to the parser.
    if (std::exchange(Parsed, PP.getTokenCount()) == PP.getTokenCount())
      return;
    check(Tok, Parsed, MaxTokens, "tokens in one program");
    countOperators(Tok);
    countElseIfs(Tok);
    Previous = Tok.getKind();
  }

private:
  void countOperators(const Token &Tok) {
    if (Tok.is(tok::l_brace) && (InitializerDepth || Previous == tok::equal))
      ++InitializerDepth;
    else if (Tok.is(tok::r_brace) && InitializerDepth)
      --InitializerDepth;
    else if (Tok.is(tok::semi) || (Tok.is(tok::comma) && InitializerDepth))
      Operators = 0;
    else if (Tok.isOneOf(tok::tilde, tok::exclaim, tok::l_paren, tok::l_square,
                         tok::plusplus, tok::minusminus, tok::period,
                         tok::arrow, tok::kw_sizeof) ||
             getBinOpPrecedence(Tok.getKind(), true, false) != prec::Unknown)
      check(Tok, ++Operators, MaxOperatorsInExpression,
            "operators in one statement");
  }

  void countElseIfs(const Token &Tok) {
    if (Tok.is(tok::l_brace))
      Chains.push_back(0);
    else if (Tok.is(tok::r_brace) && Chains.size() > 1)
      Chains.pop_back();
    else if (Tok.is(tok::kw_if) &&
             !llvm::is_contained({tok::kw_else, tok::r_paren}, Previous))
      Chains.back() = 0;
    else if (Tok.is(tok::kw_if))
      check(Tok, ++Chains.back(), MaxElseIfChain, "chained if statements");
  }

  void check(const Token &Tok, uint64_t Count, uint64_t Limit,
             const char *What) const {
    if (Count <= Limit)
      return;
    PresumedLoc At = PP.getSourceManager().getPresumedLoc(Tok.getLocation());
    std::string Where;
    if (At.isValid())
      Where = llvm::formatv("{0}:{1}: ", At.getFilename(), At.getLine());
    abandonIsolatedWork(Where + "more than the limit of " + Twine(Limit) + " " +
                        What);
  }

  Preprocessor &PP;
  uint64_t Expanded = 0, Parsed = 0, Operators = 0;
  unsigned InitializerDepth = 0;
  /// The length of the current chain in each open block.
  SmallVector<uint64_t> Chains = {0};
  tok::TokenKind Previous = tok::unknown;
};

} // namespace

void weft::enforceSourceLimits(Preprocessor &PP) {
  PP.setPreprocessToken(true);
  PP.setTokenWatcher(TokenCounter(PP));
}
