//===- ObjectMemory.cpp - Where a loaded object's sections lie ------------===//

#include "ObjectMemory.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"

using namespace llvm;
using namespace weft;
using llvm::sys::Memory;

static uintptr_t getPageSize() { return sys::Process::getPageSizeEstimate(); }

void ObjectMemory::reserveAllocationSpace(uintptr_t CodeSize, Align CodeAlign,
                                          uintptr_t ConstantSize,
                                          Align ConstantAlign,
                                          uintptr_t VariableSize,
                                          Align VariableAlign) {
  uint64_t CodeBytes = CodeSize + CodeAlign.value();
  uint64_t ConstantBytes = ConstantSize + ConstantAlign.value();
  uint64_t VariableBytes = VariableSize + VariableAlign.value();
  // The spare page parts the two protections.
  std::error_code Failure;
  Block = sys::OwningMemoryBlock(Memory::allocateMappedMemory(
      CodeBytes + ConstantBytes + VariableBytes + getPageSize(), nullptr,
      Memory::MF_READ | Memory::MF_WRITE, Failure));
  if (Failure)
    report_bad_alloc_error("cannot map a kernel's code");
  NextCode = uintptr_t(Block.base());
  CodeEnd = NextConstant = NextCode + CodeBytes;
  FirstVariable = NextCode + Block.allocatedSize();
}

/// RuntimeDyld reports a null result as a fatal error.
static uint8_t *take(uintptr_t &Next, uintptr_t Limit, uintptr_t Size,
                     unsigned Alignment) {
  uintptr_t Start = alignTo(Next, std::max(Alignment, 1u));
  Next = Start + Size;
  return Next <= Limit ? reinterpret_cast<uint8_t *>(Start) : nullptr;
}

uintptr_t ObjectMemory::getSealedEnd() const {
  return alignDown(FirstVariable, getPageSize());
}

uint8_t *ObjectMemory::allocateCodeSection(uintptr_t Size, unsigned Alignment,
                                           unsigned, StringRef) {
  return take(NextCode, CodeEnd, Size, Alignment);
}

uint8_t *ObjectMemory::allocateDataSection(uintptr_t Size, unsigned Alignment,
                                           unsigned, StringRef Name,
                                           bool IsReadOnly) {
  // Only the linker writes to these two.
  if (IsReadOnly || Name.starts_with(".data.rel.ro") || Name == ".got")
    return take(NextConstant, getSealedEnd(), Size, Alignment);
  FirstVariable = alignDown(FirstVariable - Size, std::max(Alignment, 1u));
  return NextConstant <= getSealedEnd()
             ? reinterpret_cast<uint8_t *>(FirstVariable)
             : nullptr;
}

bool ObjectMemory::finalizeMemory(std::string *Message) {
  sys::MemoryBlock Sealed(Block.base(),
                          getSealedEnd() - uintptr_t(Block.base()));
  std::error_code Failure =
      Memory::protectMappedMemory(Sealed, Memory::MF_READ | Memory::MF_EXEC);
  if (Failure && Message)
    *Message = Failure.message();
  return bool(Failure);
}
