//===- Repairs.h - Source that nvcc takes and Clang does not ----*- C++ -*-===//
//
// nvcc only warns of some things that are errors to Clang, with no option to
// say otherwise. Clang's errors say where they are, so those places are
// rewritten in a copy of the file, and Clang tries again. Lines keep their
// numbers, and a program that Clang accepts is never touched.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_NVCC_REPAIRS_H
#define WEFT_NVCC_REPAIRS_H

#include "weft/NVCC/Build.h"
#include "llvm/Support/FileUtilities.h"
#include <map>

namespace weft::nvcc {

class Repairs {
public:
  /// Repairs what it can of the errors in Clang's \p Log, and says whether
  /// there was anything.
  llvm::Expected<bool> add(llvm::StringRef Log);
  /// Makes Clang's \p Command read the repaired files.
  void applyTo(Arguments &Command) const;

private:
  struct Copy {
    std::string Text;
    llvm::SmallString<64> Path;
    llvm::FileRemover Remover;
  };

  llvm::Error save(const std::string &File, std::string Text);

  /// By the real path of the original.
  std::map<std::string, Copy> Copies;
  /// Options of GCC's that Clang does not know.
  Arguments Unknown;
};

} // namespace weft::nvcc

#endif // WEFT_NVCC_REPAIRS_H
