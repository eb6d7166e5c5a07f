//===- SourceLimits.cpp - Stops source that would overwhelm Clang ---------===//

#include "weft/Frontend/Limits.h"
#include "clang/Basic/OperatorPrecedence.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;
using namespace weft;

static thread_local unsigned StackShortage = 1;

void weft::setStackShortage(unsigned Shortage) { StackShortage = Shortage; }

namespace {

/// Clang recurses once for each operator of an expression and each link of an
/// `else if` chain, and limits only the nesting of brackets.
class TokenCounter {
public:
  explicit TokenCounter(Preprocessor &PP) : PP(PP) {}

  void operator()(const Token &Tok) {
    if (IsSkipping)
      return cutOffFile();
    if (!HasFailed)
      count(Tok);
    // The preprocessor lends its watcher the very token that it returns.
    if (HasFailed)
      skipToEnd(const_cast<Token &>(Tok));
  }

private:
  void count(const Token &Tok) {
    check(Tok, ++Expanded, MaxExpandedTokens, "tokens in macro expansions");
    // The count moves only for tokens that go on to the parser.
    if (std::exchange(Parsed, PP.getTokenCount()) == PP.getTokenCount())
      return;
    check(Tok, Parsed, MaxTokens, "tokens in one program");
    countOperators(Tok);
    countElseIfs(Tok);
    Previous = Tok.getKind();
  }

  /// Clang cannot be told to stop, but it copes with an early end of whatever
  /// it is reading: a macro's argument, a directive or the file. It then frees
  /// its memory, which it would not if it were abandoned.
  void skipToEnd(Token &Tok) {
    // Clang may have peeked at a parenthesis, and then counts on it. Without
    // macros, no endless run of them can follow.
    if (Tok.is(tok::l_paren))
      return PP.SetMacroExpansionOnlyInDirectives();
    IsSkipping = true;
    while (!Tok.isOneOf(tok::eof, tok::eod))
      PP.LexUnexpandedToken(Tok);
    IsSkipping = false;
  }

  /// Directives that were still to come could expand macros again.
  void cutOffFile() const {
    if (auto *File = static_cast<Lexer *>(PP.getCurrentFileLexer()))
      File->seek(File->getBuffer().size(), /*IsAtStartOfLine=*/false);
  }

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
      checkDepth(Tok, ++Operators, MaxOperatorsInExpression,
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
      checkDepth(Tok, ++Chains.back(), MaxElseIfChain, "chained if statements");
  }

  void check(const Token &Tok, uint64_t Count, uint64_t Limit,
             const char *What) {
    if (Count <= Limit)
      return;
    PresumedLoc At = PP.getSourceManager().getPresumedLoc(Tok.getLocation());
    std::string Where;
    if (At.isValid())
      Where = llvm::formatv("{0}:{1}: ", At.getFilename(), At.getLine());
    refuse(Where + "more than the limit of " + Twine(Limit) + " " + What);
  }

  /// For what Clang recurses on.
  void checkDepth(const Token &Tok, uint64_t Count, uint64_t Limit,
                  const char *What) {
    check(Tok, Count, Limit, What);
    if (StackShortage > 1 && Count > Limit / StackShortage)
      refuse("out of memory: there is no room for so many " + Twine(What));
  }

  void refuse(const Twine &Message) {
    DiagnosticsEngine &Diags = PP.getDiagnostics();
    Diags.Report(Diags.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << Message.str();
    Diags.setSuppressAllDiagnostics(true);
    HasFailed = true;
  }

  Preprocessor &PP;
  bool HasFailed = false, IsSkipping = false;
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
