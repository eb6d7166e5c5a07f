//===- Arena.h - The layout of a worker's scratch memory --------*- C++ -*-===//
//
// Private memory and the context come first, then the kernel's local variables.
// The runtime puts the launch's local arguments after those.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_CPU_PREPARE_ARENA_H
#define WEFT_CPU_PREPARE_ARENA_H

#include "weft/IR/Variant.h"

namespace weft {

/// More private memory than this goes into the arena, and not on the stack.
constexpr uint64_t MaxStackBytes = 16 << 10;

struct ArenaLayout {
  /// All are i64, and constant where the local size is known.
  llvm::MapVector<llvm::GlobalVariable *, llvm::Value *> Offsets;
  llvm::Value *LocalBegin;
  /// At least the end of the last variable.
  llvm::Value *Size;
};

/// Emits the layout for the variables that \p Kernel uses, in terms of markers.
ArenaLayout emitArenaLayout(llvm::IRBuilderBase &B, llvm::Function &Kernel);

/// Whether the size of \p Kernel's arena depends on the items of a box.
bool hasPerItemStorage(llvm::Function &Kernel);

/// The name of the function that tells the size of \p Entry's arena.
std::string getArenaSizeName(const llvm::Function &Entry);

/// Adds \p Bytes to the arena of the finished entry that \p B is in, or in a
/// piece of, and emits their address, which is that of a cache line.
llvm::Value *growArena(llvm::IRBuilderBase &B, uint64_t Bytes);

} // namespace weft

#endif // WEFT_CPU_PREPARE_ARENA_H
