#ifndef WEFT_ICD_SVM_H
#define WEFT_ICD_SVM_H

#include "Object.h"

#include <map>

namespace weft::icd {

/// What cl_intel_unified_shared_memory says of an allocation. One from
/// clSVMAlloc has these defaults.
struct SharedKind {
  cl_unified_shared_memory_type_intel Type = CL_MEM_TYPE_UNKNOWN_INTEL;
  cl_device_id Dev = nullptr;
  cl_mem_alloc_flags_intel Flags = 0;
};

struct SharedBlock {
  void *Start = nullptr;
  size_t Size = 0;
  SharedKind Kind;
};

/// A context's shared memory: buffers of the CPU, known by address.
class SharedAllocations {
public:
  /// Null if there is no memory left.
  void *allocate(size_t Size, size_t Alignment, SharedKind Kind = {});
  /// Ignores an address that allocate() did not return.
  void free(void *Address);
  /// The allocation that \p Address is in, or an empty block.
  SharedBlock find(const void *Address);
  /// Whether \p Size bytes from \p Address lie in one allocation.
  bool contains(const void *Address, size_t Size = 1);

private:
  struct Allocation {
    BufferPtr Buffer;
    SharedBlock Block;
  };

  ForkSafeMutex Lock;
  std::map<uintptr_t, Allocation, std::greater<>> ByStart;
};

} // namespace weft::icd

#endif // WEFT_ICD_SVM_H
