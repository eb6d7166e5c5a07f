#ifndef WEFT_ICD_SVM_H
#define WEFT_ICD_SVM_H

#include "Object.h"

#include <map>

namespace weft::icd {

/// A context's shared virtual memory: buffers of the CPU, known by address.
class SharedAllocations {
public:
  /// Null if there is no memory left.
  void *allocate(size_t Size, size_t Alignment);
  /// Ignores an address that allocate() did not return.
  void free(void *Address);
  /// Whether \p Size bytes from \p Address lie in one allocation.
  bool contains(const void *Address, size_t Size = 1);

private:
  struct Allocation {
    BufferPtr Buffer;
    size_t Size;
  };

  ForkSafeMutex Lock;
  std::map<uintptr_t, Allocation, std::greater<>> ByStart;
};

} // namespace weft::icd

#endif // WEFT_ICD_SVM_H
