//===- Extraction.h - Cuts a program into objects for the JIT ---*- C++ -*-===//
//
// Each form of each kernel is an object of its own. So that they all see one
// copy of the program's variables, those go into one more object.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CODEGEN_EXTRACTION_H
#define WEFT_CODEGEN_EXTRACTION_H

#include "llvm/IR/Module.h"

namespace weft {

/// The total size of the variables that kernels can change.
uint64_t getVariableBytes(const llvm::Module &M);

/// Each form of a GPU's kernel is a module of its own, and modules share no
/// variables. Refuses \p M if it has any that kernels can change.
llvm::Error checkVariablesForGPU(const llvm::Module &M);

/// Reads from \p Bitcode, in the kernel form, only the kernel \p Name and what
/// it uses. Shared variables become declarations.
llvm::Expected<std::unique_ptr<llvm::Module>>
extractKernel(llvm::StringRef Bitcode, llvm::StringRef Name,
              llvm::LLVMContext &Context);

/// Reads the definitions that extractKernel leaves out.
llvm::Expected<std::unique_ptr<llvm::Module>>
extractVariables(llvm::StringRef Bitcode, llvm::LLVMContext &Context);

} // namespace weft

#endif // WEFT_CODEGEN_EXTRACTION_H
