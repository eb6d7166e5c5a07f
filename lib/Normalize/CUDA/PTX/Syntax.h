//===- Syntax.h - The statements of inline PTX ------------------*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_PTX_SYNTAX_H
#define WEFT_LIB_NORMALIZE_CUDA_PTX_SYNTAX_H

#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <vector>

namespace weft::ptx {

struct Operand {
  enum class Form {
    /// `r1`, `%tid.x` or `%0.b2`; also a label, and `_` for an unused result.
    Name,
    Integer,
    /// `0f3f800000`, and `1.0` or `0d3ff0000000000000`.
    Float,
    Double,
    /// `[r1 + 4]`. It has no name if it is only a number.
    Address,
    /// `{a, b}`
    List,
    /// `a|p`
    Pair,
  };

  Form Kind = Form::Name;
  llvm::StringRef Name;
  /// Of a number, or of an address's offset.
  uint64_t Bits = 0;
  /// `!p`
  bool IsInverted = false;
  std::vector<Operand> Parts;
};

struct Statement {
  enum class Form { Open, Close, Registers, Label, Instruction };

  Form Kind = Form::Instruction;
  /// A label, an opcode with its modifiers, or the type of registers.
  llvm::StringRef Word;
  std::optional<Operand> Guard;
  /// For registers their names, each with the `N` of `r<N>` in its bits.
  std::vector<Operand> Operands;
};

/// The result points into \p Text.
llvm::Expected<std::vector<Statement>> parse(llvm::StringRef Text);

} // namespace weft::ptx

#endif // WEFT_LIB_NORMALIZE_CUDA_PTX_SYNTAX_H
