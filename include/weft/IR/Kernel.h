//===- Kernel.h - The kernel form -------------------------------*- C++ -*-===//
//
// Normalize turns every source dialect into this form, and nothing after it
// knows the source language.
//
//  - A kernel is a void function with the "weft-kernel" attribute and the C
//    calling convention. Nothing calls it.
//  - Every pointer is in address space 0. Parameters and local variables carry
//    attributes that say which memory they are in.
//  - A struct parameter is a `byval` pointer that the kernel only reads.
//  - Markers and local variables are used only in kernels.
//  - The only other undefined functions are target-neutral intrinsics, C's
//    `printf`, and `malloc` and `free`.
//  - Integer division does not trap.
//  - A kernel that synchronizes has no `noalias` parameters or scopes.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_KERNEL_H
#define WEFT_IR_KERNEL_H

#include "weft/kernel.h"
#include "llvm/IR/Module.h"
#include <array>
#include <optional>
#include <string>

namespace weft {

using Size3 = std::array<unsigned, 3>;

struct Parameter {
  std::string Name;
  std::string TypeName;
  weft_param_kind Kind = WEFT_PARAM_VALUE;
  /// weft_param_flag bits.
  unsigned Flags = 0;
  weft_scalar Scalar = WEFT_SCALAR_OTHER;
  unsigned Components = 1;
  /// The place in the argument block. getSignature derives these two.
  unsigned Offset = 0;
  unsigned Size = 0;
};

/// What the source says of a kernel.
struct Signature {
  /// The <name> of `weft_kernel_<name>`.
  std::string Name;
  std::string Attributes;
  llvm::SmallVector<Parameter, 0> Params;
  std::optional<Size3> RequiredLocalSize;
  /// The sub-group size that the source fixes, or 0.
  unsigned SubGroupSize = 0;
  /// The source is CUDA, or NVVM IR from another language.
  bool IsCUDA = false;
  /// The language forbids smaller edge groups.
  bool WholeGroups = false;
  /// Volatile accesses to local memory keep a sub-group in lock step.
  bool LockStepVolatile = false;
  /// The kernel carries the instrumentation of checked mode.
  bool Checked = false;
  /// The size of the argument block. getSignature derives it.
  unsigned ArgsSize = 0;
};

bool isKernel(const llvm::Function &F);
llvm::SmallVector<llvm::Function *> getKernels(llvm::Module &M);

/// Makes \p F a kernel. \p Sig has one entry for each of its parameters.
void setSignature(llvm::Function &F, const Signature &Sig);
Signature getSignature(const llvm::Function &Kernel);
/// Makes \p Kernel a plain function again.
void clearSignature(llvm::Function &Kernel);

std::optional<Size3> getRequiredLocalSize(const llvm::Function &F);
void setRequiredLocalSize(llvm::Function &F, Size3 Size);

weft_param_kind getParamKind(const llvm::Argument &Arg);

/// Turns \p GV into a variable of which each group has its own copy. It becomes
/// a declaration, so that the optimizer assumes nothing of its contents. All
/// \p Dynamic variables start at one address, and the launch gives their size.
void makeLocalVariable(llvm::GlobalVariable &GV, bool Dynamic = false);
bool isLocalVariable(const llvm::Value *V);
bool isDynamicLocalVariable(const llvm::Value *V);

/// The local variables that \p Kernel uses, in the module's order.
llvm::SmallVector<llvm::GlobalVariable *>
getLocalVariables(llvm::Function &Kernel);

/// The \p Wanted globals that the code of \p F names, also within constants.
llvm::SmallPtrSet<llvm::GlobalValue *, 8>
findGlobals(llvm::Function &F,
            llvm::function_ref<bool(const llvm::GlobalValue &)> Wanted);

/// Reports an error in the user's program, with its source line if known, and
/// marks the module so that getKernels finds no more work in it.
void reportError(const llvm::Instruction &At, const llvm::Twine &Message);
void reportError(const llvm::Function &In, const llvm::Twine &Message);
bool hasErrors(const llvm::Module &M);

} // namespace weft

#endif // WEFT_IR_KERNEL_H
