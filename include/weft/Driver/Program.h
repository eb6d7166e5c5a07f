//===- Program.h - Building, linking and loading programs -------*- C++ -*-===//
//
// This is weft/compiler.h for C++, which describes each operation.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_DRIVER_PROGRAM_H
#define WEFT_DRIVER_PROGRAM_H

#include "weft/Frontend/Frontend.h"
#include "weft/compiler.h"

namespace weft {

class Executable;

class Program {
public:
  using Arguments = llvm::ArrayRef<std::string>;

  static Program build(const Source &Main, Arguments Args, unsigned GPUArch);
  static Program compile(const Source &Main, llvm::ArrayRef<Source> Headers,
                         Arguments Args, unsigned GPUArch);
  static Program link(llvm::ArrayRef<const Program *> Inputs, Arguments Args,
                      unsigned GPUArch);
  static Program loadBinary(llvm::StringRef Binary, unsigned GPUArch);
  static Program loadIR(const Source &IR, Arguments Args, unsigned GPUArch);
  /// A program that has only \p Status and \p Log.
  static Program failure(weft_program_status Status, std::string Log);

  weft_program_status getStatus() const { return Status; }
  weft_program_kind getKind() const { return Kind; }
  const std::string &getLog() const { return Log; }
  llvm::StringRef getBinary() const { return Binary; }
  llvm::ArrayRef<const weft_kernel *> getKernels() const { return Kernels; }
  const weft_kernel *findKernel(llvm::StringRef Name) const;
  uint64_t getVariableBytes() const;

private:
  friend class ProgramBuilder;

  weft_program_status Status = WEFT_PROGRAM_OK;
  weft_program_kind Kind = WEFT_PROGRAM_NONE;
  std::string Log;
  std::string Binary;
  std::shared_ptr<Executable> Code;
  std::vector<const weft_kernel *> Kernels;
};

} // namespace weft

#endif // WEFT_DRIVER_PROGRAM_H
