//===- Registers.h - The registers of inline PTX ----------------*- C++ -*-===//

#ifndef WEFT_LIB_NORMALIZE_CUDA_PTX_REGISTERS_H
#define WEFT_LIB_NORMALIZE_CUDA_PTX_REGISTERS_H

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/IRBuilder.h"

namespace weft::ptx {

/// The registers in one function's assembly, as variables. Braces and names
/// reach from one `asm` statement into the next, as they do when nvcc pastes
/// the statements into its output.
class Registers {
public:
  explicit Registers(llvm::Function &F) : F(F), Scopes(1) {}

  void openScope() { Scopes.emplace_back(); }
  /// Returns false if none is open.
  bool closeScope();
  /// With a \p Count, declares \p Name followed by each lower number.
  void declare(llvm::StringRef Name, llvm::Type *Ty, uint64_t Count);
  /// Makes the variables for `%0` and so on, in place of the last statement's.
  void setArguments(llvm::ArrayRef<llvm::Type *> Types);
  llvm::AllocaInst *getArgument(unsigned N) const { return Arguments[N]; }
  /// Null if \p Name is not declared.
  llvm::AllocaInst *find(llvm::StringRef Name);

  /// Turns all the variables into values, and ends their use.
  void promote();

private:
  struct Scope {
    llvm::StringMap<llvm::AllocaInst *> Named;
    /// Their members get variables only when they are used.
    llvm::StringMap<std::pair<llvm::Type *, uint64_t>> Ranges;
  };

  llvm::AllocaInst *create(llvm::Type *Ty);

  llvm::Function &F;
  std::vector<Scope> Scopes;
  llvm::SmallVector<llvm::AllocaInst *> Arguments, All;
};

/// Reads `%tid.x` or another of its kind. Returns null for any other name.
llvm::Value *readSpecialRegister(llvm::IRBuilderBase &B, llvm::StringRef Name);

/// The flag of `add.cc` and `addc`, which all functions share at first.
llvm::Value *readCarry(llvm::IRBuilderBase &B);
void writeCarry(llvm::IRBuilderBase &B, llvm::Value *Carry);
/// Makes that flag a value. Programs wrap each link of a chain in a function of
/// its own, so this inlines the calls that a carry passes through.
void promoteCarry(llvm::Module &M);

} // namespace weft::ptx

#endif // WEFT_LIB_NORMALIZE_CUDA_PTX_REGISTERS_H
