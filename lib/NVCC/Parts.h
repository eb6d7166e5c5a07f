//===- Parts.h - Shares of a module for threads to compile ------*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_PARTS_H
#define WEFT_LIB_NVCC_PARTS_H

#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Module.h"

namespace weft::nvcc {

using Part = llvm::SmallSetVector<llvm::Function *, 16>;

/// Cuts \p Functions into a few dozen parts at most, of \p MinSize instructions
/// or more. There are none if there is too little code for two.
std::vector<Part> divideIntoParts(llvm::ArrayRef<llvm::Function *> Functions,
                                  uint64_t MinSize);

/// A module that defines \p Functions, and declares what they use. It defines
/// the variables among those that \p MayCopy accepts.
std::unique_ptr<llvm::Module>
copyPart(const llvm::Module &M, const Part &Functions,
         llvm::function_ref<bool(const llvm::GlobalVariable &)> MayCopy = {});

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_PARTS_H
