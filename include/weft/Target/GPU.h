//===- GPU.h - LLVM's code generator for PTX --------------------*- C++ -*-===//

#ifndef WEFT_TARGET_GPU_H
#define WEFT_TARGET_GPU_H

#include "llvm/IR/Module.h"
#include "llvm/Support/Error.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace weft {

/// The architecture that the functions of \p M are for, failing which sm_75.
unsigned getArch(const llvm::Module &M);

/// Makes \p M and its functions code for \p Arch, or for the latest one before
/// it that LLVM knows.
void retarget(llvm::Module &M, unsigned Arch);

/// For a module that has been retargeted.
std::unique_ptr<llvm::TargetMachine> createPTXMachine(const llvm::Module &M);

/// Runs the code generator on the result of the PTX pipeline.
llvm::Expected<std::string> emitPTX(llvm::Module &M);

} // namespace weft

#endif // WEFT_TARGET_GPU_H
