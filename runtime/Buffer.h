// Memory of a device: allocated, borrowed from the caller, or part of either.

#ifndef WEFT_RUNTIME_BUFFER_H
#define WEFT_RUNTIME_BUFFER_H

#include "Device.h"

#include <forward_list>

struct weft_buffer final : weft::rt::Counted {
  weft_buffer(weft_device &Device, size_t Size) : Device(Device), Size(Size) {}
  ~weft_buffer() override;
  void destroy() override;

  /// Refuses a range that does not lie inside the buffer.
  void checkRange(size_t Offset, size_t Bytes) const;
  /// Where the host sees the buffer while it is mapped.
  std::byte *hostAddress();

  weft_device &Device;
  const size_t Size;
  std::byte *Address = nullptr;
  bool OwnsAddress = false;
  /// Set for a slice.
  weft::rt::Ref<weft_buffer> Parent;
  /// The host's copy of a GPU's buffer: the caller's memory, or else made at
  /// the first mapping.
  std::byte *Mirror = nullptr;
  bool OwnsMirror = false;
  std::forward_list<std::pair<void (*)(void *), void *>> DestroyCallbacks;
};

namespace weft::rt {

/// The bounds of all that may be reached from \p Address, if it points into an
/// allocation of the runtime or just past one; otherwise all of memory.
std::pair<uintptr_t, uintptr_t> reachableFrom(const void *Address);

} // namespace weft::rt

#endif // WEFT_RUNTIME_BUFFER_H
