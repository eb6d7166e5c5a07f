//===- CPU.h - The CPU that code is made for --------------------*- C++ -*-===//

#ifndef WEFT_TARGET_CPU_H
#define WEFT_TARGET_CPU_H

#include "weft/Target/CPUOptions.h"
#include "weft/Target/VectorUnit.h"

#include "llvm/Target/TargetMachine.h"

namespace weft {

/// The code generator for \p M, before or after it has been retargeted.
llvm::Expected<std::unique_ptr<llvm::TargetMachine>>
createTargetMachine(const llvm::Module &M, const CPUOptions &Options);

/// Gives \p M and its functions the triple, layout and features of \p Machine.
void retarget(llvm::Module &M, const llvm::TargetMachine &Machine);

VectorUnit getVectorUnit(const llvm::TargetMachine &Machine);

/// What code for \p Machine needs beyond its architecture's baseline.
std::string getRequiredFeatures(const llvm::TargetMachine &Machine);

} // namespace weft

#endif // WEFT_TARGET_CPU_H
