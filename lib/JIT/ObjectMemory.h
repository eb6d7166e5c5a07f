//===- ObjectMemory.h - Where a loaded object's sections lie ----*- C++ -*-===//

#ifndef WEFT_LIB_JIT_OBJECTMEMORY_H
#define WEFT_LIB_JIT_OBJECTMEMORY_H

#include "llvm/ExecutionEngine/RTDyldMemoryManager.h"
#include "llvm/Support/Memory.h"

namespace weft {

/// One block: code and constants from its start, and variables from its end.
///
/// Linux allows a process 65,530 mappings, and LLVM's SectionMemoryManager
/// takes three for each object. A kernel has no variables of its own, so all of
/// its block gets one protection, and the system merges it with its neighbours.
class ObjectMemory final : public llvm::RTDyldMemoryManager {
public:
  ~ObjectMemory() override { deregisterEHFrames(); }

  bool needsToReserveAllocationSpace() override { return true; }
  void reserveAllocationSpace(uintptr_t CodeSize, llvm::Align CodeAlign,
                              uintptr_t ConstantSize, llvm::Align ConstantAlign,
                              uintptr_t VariableSize,
                              llvm::Align VariableAlign) override;
  uint8_t *allocateCodeSection(uintptr_t Size, unsigned Alignment, unsigned,
                               llvm::StringRef) override;
  uint8_t *allocateDataSection(uintptr_t Size, unsigned Alignment, unsigned,
                               llvm::StringRef Name, bool IsReadOnly) override;
  /// Returns true if it fails.
  bool finalizeMemory(std::string *Message) override;

private:
  /// Where the pages end that will be executable and not writable.
  uintptr_t getSealedEnd() const;

  llvm::sys::OwningMemoryBlock Block;
  uintptr_t NextCode = 0, CodeEnd = 0, NextConstant = 0, FirstVariable = 0;
};

} // namespace weft

#endif // WEFT_LIB_JIT_OBJECTMEMORY_H
