//===- Allocation.h - The memory that CUDA knows of -------------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_ALLOCATION_H
#define WEFT_LIB_CUDART_ALLOCATION_H

#include "Errors.h"
#include "Markers.h"

namespace weft::cuda {

class SharedFile;

/// Where memory came from, which decides how it can be given back.
enum class Origin { Call, Stream, Graph, Registered, Imported, Variable };

/// The runtime knows of the memory for as long as this lives. The program is
/// one owner, and graphs and pending work may be others.
struct Allocation : std::enable_shared_from_this<Allocation> {
  Allocation(Origin From, cudaMemoryType Type, void *Start, size_t Size)
      : From(From), Type(Type), Start(Start), Size(Size) {}
  Allocation(const Allocation &) = delete;
  ~Allocation();

  const Origin From;
  const cudaMemoryType Type;
  void *const Start;
  const size_t Size;
  /// It includes the margins. Null for memory that is the program's own.
  weft_buffer *Buffer = nullptr;
  /// Holds its pages, if other processes may have them too.
  std::shared_ptr<SharedFile> File;
  /// Called at its end, if set.
  std::function<void()> OnRelease;
};

/// Makes memory that is zero, and that the program does not own yet. If there
/// is too little, waits for memory that streams are about to free, unless it is
/// for a graph.
cudaError_t allocate(Origin From, cudaMemoryType Type, size_t Size,
                     std::shared_ptr<Allocation> &Made);
/// Makes the program the owner of its own memory.
std::shared_ptr<Allocation> adopt(Origin From, cudaMemoryType Type, void *Start,
                                  size_t Size);
/// Null unless one begins at \p Start.
std::shared_ptr<Allocation> findAllocation(const void *Start);

bool isOwned(const Allocation &Memory);
/// Returns whether that was a change.
bool setOwned(const std::shared_ptr<Allocation> &Memory, bool Owned);
/// Keeps \p Memory until \p Done.
weft_result keepUntil(const Marker &Done,
                      const std::shared_ptr<Allocation> &Memory);

/// What lies at an address.
struct Extent {
  cudaMemoryType Type = cudaMemoryTypeUnregistered;
  /// The bytes from there to the end of the allocation or variable.
  size_t Size = ~size_t(0);
  bool IsVariable = false;
};

Extent findExtent(const void *Address);

size_t getFreeDeviceBytes();

/// Takes from the program what does not outlast a reset of the device.
void resetAllocations();

/// Makes later allocations no larger than asked for, so that checked mode sees
/// each access beyond one.
void dropMargins();

/// Zeroes private memory, and gives its whole pages back to the system.
void discard(void *Start, size_t Size);

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_ALLOCATION_H
