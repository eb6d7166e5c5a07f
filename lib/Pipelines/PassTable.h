//===- PassTable.h - The rows of Passes.def, as data ------------*- C++ -*-===//

#ifndef WEFT_LIB_PIPELINES_PASSTABLE_H
#define WEFT_LIB_PIPELINES_PASSTABLE_H

#include "weft/Pipelines/Pipelines.h"
#include "weft/Target/Lowering.h"

namespace weft {

struct PTXLowering {
  const PTXOptions &Options;
  Optimizer &Passes;
};

/// What the passes of one pipeline work with. Only its own member is set.
struct PassContext {
  const NormalizeOptions *Normalize = nullptr;
  const Lowering *CPU = nullptr;
  const PTXLowering *PTX = nullptr;
};

enum class Pipeline { Normalize, CPU, PTX };

enum PassKind {
  /// Always runs.
  Required,
  /// Runs at every level, but the code is right without it.
  Optional,
  /// Runs unless at -O0, and the code is right without it.
  Optimization,
  /// Runs unless at -O0. The optimizations would be wrong without it.
  Safeguard,
  /// Runs in a build with assertions, or when it is named.
  Assertion,
  /// These two enclose the passes of a stage.
  StageBegin,
  StageEnd,
};

struct PassRow {
  llvm::StringLiteral Name;
  Pipeline In;
  PassKind Kind;
  void (*Run)(llvm::Module &, const PassContext &) = nullptr;

  // These make a row a pass to LLVM's instrumentation.
  llvm::StringRef name() const { return Name; }
  static bool isRequired() { return true; }
};

llvm::ArrayRef<PassRow> getPassTable();

/// The first of \p Rows, or all the rows of the stage that it begins.
llvm::ArrayRef<PassRow> getFirstPass(llvm::ArrayRef<PassRow> Rows);

/// The rows of the first pass or stage called \p Name, if there is one.
llvm::ArrayRef<PassRow> findPass(llvm::StringRef Name);

/// Whether one of \p Names, from PassControls, stands for \p Row.
bool isNamed(const PassRow &Row, llvm::ArrayRef<std::string> Names);

} // namespace weft

#endif // WEFT_LIB_PIPELINES_PASSTABLE_H
