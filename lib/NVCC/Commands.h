//===- Commands.h - The other programs that a build runs --------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_COMMANDS_H
#define WEFT_LIB_NVCC_COMMANDS_H

#include "weft/Frontend/CUDAFrontend.h"
#include "weft/NVCC/Build.h"

namespace weft::nvcc {

/// Reads \p In for one side, up to what to do with it. C and C++ files have
/// only a host side, which is the host compiler's. \p Object names the result,
/// for dependency files.
Arguments getCompileCommand(const Job &J, const Input &In, CUDASide Side,
                            llvm::StringRef Object);

/// Only writes a rule for make, with all the files that \p In includes.
Arguments getScanCommand(const Job &J, const Input &In, CUDASide Side,
                         llvm::StringRef Rule);
Arguments getLinkCommand(const Job &J, const Arguments &Objects,
                         llvm::StringRef Output);

/// Prints \p Command if the job is verbose.
void announce(const Job &J, const Arguments &Command);

llvm::Error run(const Job &J, const Arguments &Command);

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_COMMANDS_H
