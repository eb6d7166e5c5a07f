//===- Registration.h - Tells the runtime what a module holds ---*- C++ -*-===//

#ifndef WEFT_LIB_NVCC_REGISTRATION_H
#define WEFT_LIB_NVCC_REGISTRATION_H

#include "llvm/IR/IRBuilder.h"

namespace weft::nvcc {

/// Gives a module a constructor that runs before any of the program's own, and
/// a destructor that undoes its work after all of theirs.
class Registration {
public:
  explicit Registration(llvm::Module &M) : M(M), B(M.getContext()) {}

  /// Has the constructor call a `weft_cuda_add` function of lib/CUDART/Api.h.
  void add(llvm::StringRef Function, llvm::ArrayRef<llvm::Value *> Pointers,
           llvm::ArrayRef<uint64_t> Numbers);

private:
  void begin();
  void call(llvm::StringRef Function, llvm::ArrayRef<llvm::Value *> Args);

  llvm::Module &M;
  llvm::IRBuilder<> B;
};

} // namespace weft::nvcc

#endif // WEFT_LIB_NVCC_REGISTRATION_H
