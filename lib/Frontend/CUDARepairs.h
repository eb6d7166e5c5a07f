//===- CUDARepairs.h - Source that nvcc takes and Clang does not *- C++ -*-===//
//
// nvcc only warns of some things that are errors to Clang, with no option to
// say otherwise. So once Clang has failed, it parses the file again in this
// process, where its errors have ids and places. Those places are rewritten in
// a copy of the file. Lines keep their numbers, and a program that Clang
// accepts is never touched.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_FRONTEND_CUDAREPAIRS_H
#define WEFT_LIB_FRONTEND_CUDAREPAIRS_H

#include "llvm/Support/FileUtilities.h"
#include <map>
#include <set>

namespace weft {

class CUDARepairs {
public:
  /// Repairs what it can of the errors of Clang's \p Command, which applyTo has
  /// not seen. Says whether there was anything.
  llvm::Expected<bool> add(std::vector<std::string> Command);
  /// Makes Clang's \p Command read the repaired files.
  void applyTo(std::vector<std::string> &Command) const;
  /// Prints a note for each repair.
  void print(llvm::raw_ostream &OS) const;

private:
  struct Copy {
    llvm::SmallString<64> Path;
    llvm::FileRemover Remover;
  };
  struct Note {
    std::string File;
    unsigned Line;
    std::string Text;

    auto operator<=>(const Note &) const = default;
  };
  class Action;

  llvm::Error save(const std::string &File, llvm::StringRef Text);

  /// By the real path of the original.
  std::map<std::string, Copy> Copies;
  std::set<Note> Notes;
  /// Options of GCC's that Clang does not know.
  std::set<std::string> Unknown;
  /// Whether the program needs the name `texture` or `surface` for itself.
  bool HidesReferences = false;
};

} // namespace weft

#endif // WEFT_LIB_FRONTEND_CUDAREPAIRS_H
