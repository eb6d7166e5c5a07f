//===- RawTokens.h - A file's tokens, as they are written -------*- C++ -*-===//

#ifndef WEFT_LIB_FRONTEND_RAWTOKENS_H
#define WEFT_LIB_FRONTEND_RAWTOKENS_H

#include "clang/Lex/Token.h"
#include <vector>

namespace clang {
class FileID;
class LangOptions;
class SourceManager;
} // namespace clang

namespace weft {

/// The tokens of one file before preprocessing, by index. An index out of range
/// has a token with no text, so a search needs no test of its own for that.
class RawTokens {
public:
  RawTokens(const clang::SourceManager &Sources, clang::FileID File,
            const clang::LangOptions &Language);

  llvm::StringRef operator[](int Index) const;
  /// Whether the tokens from \p Index on are \p Words.
  bool matches(int Index, llvm::ArrayRef<llvm::StringRef> Words) const;
  /// The token at \p Place, or -1 if that is not in this file.
  int find(clang::SourceLocation Place) const;
  clang::SourceLocation getLocation(int Index) const;

  /// The first token of the line of \p Index, and of the line after it.
  int findLineStart(int Index) const;
  int findLineEnd(int Index) const;
  /// The token after the bracket that closes the one at \p Open.
  int skipBrackets(int Open) const;

private:
  bool has(int Index) const { return size_t(Index) < Tokens.size(); }

  llvm::StringRef Text;
  clang::SourceLocation Start;
  std::vector<clang::Token> Tokens;
};

} // namespace weft

#endif // WEFT_LIB_FRONTEND_RAWTOKENS_H
