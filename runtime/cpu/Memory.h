// The host memory of buffers and arenas.

#ifndef WEFT_RUNTIME_CPU_MEMORY_H
#define WEFT_RUNTIME_CPU_MEMORY_H

#include "Launch.h"

#include <cstddef>
#include <span>

namespace weft::rt {

/// Large buffers lie on huge pages where the system allows, each at a different
/// offset, so that equal indices of equal buffers do not compete for a cache
/// set or look alike to the store buffer.
void *allocateBuffer(size_t Size);
void deallocateBuffer(void *Address, size_t Size) noexcept;

/// Repeats \p Pattern, whose size is a power of two up to 128.
void fillBytes(std::byte *At, size_t Size, std::span<const std::byte> Pattern);

/// One arena for each slot of the pool. A slot runs one piece of work at a
/// time, so any number of launches can share these.
class Arenas final : public DeviceCode {
public:
  /// Arenas of at least \p Bytes each.
  static std::shared_ptr<Arenas> get(uint64_t Bytes, unsigned Slots);

  Arenas(size_t Bytes, unsigned Slots);
  Arenas(const Arenas &) = delete;
  ~Arenas() override;

  void *of(unsigned Slot) const { return Base + Slot * Stride; }

private:
  const size_t Stride, TotalBytes;
  std::byte *Base;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_MEMORY_H
