//===- ProgramBinary.h - The portable form of a program ---------*- C++ -*-===//

#ifndef WEFT_DRIVER_PROGRAMBINARY_H
#define WEFT_DRIVER_PROGRAMBINARY_H

#include "weft/compiler.h"
#include "llvm/Support/Error.h"

namespace weft {

/// The bitcode is the front end's, before any pass of Weft's, so it commits
/// neither to a device nor to this release's kernel form.
struct ProgramBinary {
  weft_program_kind Kind;
  llvm::StringRef Bitcode;
  /// BuildOptions::LoweringArgs.
  std::vector<std::string> Args;
};

std::string writeProgramBinary(const ProgramBinary &Binary);

/// The result points into \p Bytes.
llvm::Expected<ProgramBinary> readProgramBinary(llvm::StringRef Bytes);

} // namespace weft

#endif // WEFT_DRIVER_PROGRAMBINARY_H
