//===- RawTokens.cpp - A file's tokens, as they are written ---------------===//

#include "RawTokens.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace weft;

RawTokens::RawTokens(const SourceManager &Sources, FileID File,
                     const LangOptions &Language)
    : Text(Sources.getBufferData(File)),
      Start(Sources.getLocForStartOfFile(File)) {
  Lexer Reader(File, Sources.getBufferOrFake(File), Sources, Language);
  Token Next;
  for (Reader.LexFromRawLexer(Next); Next.isNot(tok::eof);
       Reader.LexFromRawLexer(Next))
    Tokens.push_back(Next);
}

StringRef RawTokens::operator[](int Index) const {
  if (!has(Index))
    return "";
  return Text.substr(getLocation(Index).getRawEncoding() -
                         Start.getRawEncoding(),
                     Tokens[Index].getLength());
}

bool RawTokens::matches(int Index, ArrayRef<StringRef> Words) const {
  return llvm::all_of(Words,
                      [&](StringRef Word) { return (*this)[Index++] == Word; });
}

int RawTokens::find(SourceLocation Place) const {
  auto Found = llvm::partition_point(
      Tokens, [&](const Token &T) { return T.getLocation() < Place; });
  return Found != Tokens.end() && Found->getLocation() == Place
             ? Found - Tokens.begin()
             : -1;
}

SourceLocation RawTokens::getLocation(int Index) const {
  return has(Index) ? Tokens[Index].getLocation() : SourceLocation();
}

int RawTokens::findLineStart(int Index) const {
  while (has(Index) && !Tokens[Index].isAtStartOfLine())
    --Index;
  return Index;
}

int RawTokens::findLineEnd(int Index) const {
  do
    ++Index;
  while (has(Index) && !Tokens[Index].isAtStartOfLine());
  return Index;
}

int RawTokens::skipBrackets(int Open) const {
  for (int Depth = 0; has(Open);) {
    const Token &Next = Tokens[Open++];
    Depth += Next.isOneOf(tok::l_paren, tok::l_square, tok::l_brace);
    Depth -= Next.isOneOf(tok::r_paren, tok::r_square, tok::r_brace);
    if (Depth <= 0)
      break;
  }
  return Open;
}
