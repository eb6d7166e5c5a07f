//===- CUDARewrites.h - What nvcc takes, in terms Clang does ----*- C++ -*-===//
//
// Each rewrite answers one of Clang's errors, and gives the code the meaning
// that it has to nvcc. The same text may also stand for other types, in a
// template or a macro. There it must mean what it did, or fail to compile.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_FRONTEND_CUDAREWRITES_H
#define WEFT_LIB_FRONTEND_CUDAREWRITES_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace weft {

/// One of Clang's errors.
struct Complaint {
  unsigned ID;
  clang::SourceLocation Place;
  /// The earlier declaration that it is about, if any.
  clang::SourceLocation Earlier;
  /// As the diagnostic has them, and 0 in place of a string.
  llvm::SmallVector<uint64_t, 4> Args;
};

/// Replaces `Length` bytes of a file. It adds or removes no line.
struct Edit {
  clang::SourceLocation Place;
  unsigned Length;
  std::string Text;
};

struct Rewrite {
  std::vector<Edit> Edits;
  /// What the user is told, at the place of the first edit.
  std::string Note;
};

/// The rewrites for those of \p Complaints that have one. \p Parsed is the
/// translation unit that they are about.
std::vector<Rewrite> findRewrites(clang::ASTContext &Parsed,
                                  llvm::ArrayRef<Complaint> Complaints);

} // namespace weft

#endif // WEFT_LIB_FRONTEND_CUDAREWRITES_H
