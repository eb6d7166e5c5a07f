// A launch that has been checked and bound: all that a device needs to run it.

#ifndef WEFT_RUNTIME_LAUNCH_H
#define WEFT_RUNTIME_LAUNCH_H

#include "Ref.h"
#include "weft/weft.h"

#include <cstddef>
#include <memory>
#include <vector>

namespace weft::rt {

/// The memory that a pointer argument may reach.
struct Extent {
  uint32_t Param;
  /// From 0 to UINTPTR_MAX if it is unknown.
  uintptr_t Begin, End;
  Ref<Counted> Owner;
};

/// What a device works out once for a launch or a graph, and keeps with it.
struct DeviceCode {
  virtual ~DeviceCode() = default;
  /// Corrects what only the loaded code can tell.
  virtual void refine(weft_kernel_usage &) const {}
};

struct Launch {
  /// Checks \p Request, chooses a local size, finds the launch facts,
  /// specializes the kernel for the device and packs the arguments. The CPU's
  /// code assumes nothing of arguments that \p ArePlaceholders.
  Launch(weft_device &Device, const weft_launch &Request,
         bool ArePlaceholders = false);
  Launch(const Launch &) = delete;
  Launch &operator=(const Launch &) = delete;
  ~Launch();

  /// Makes the destructor call the request's `release`. Call it once nothing
  /// can refuse the launch any more.
  void accept() { Accepted = true; }

  bool empty() const { return groupCount() == 0; }
  uint64_t groupCount() const {
    return Geometry.num_groups[0] * Geometry.num_groups[1] *
           Geometry.num_groups[2];
  }
  weft_group_range allGroups() const {
    const uint64_t *Groups = Geometry.num_groups;
    return {{0, 0, 0}, {Groups[0], Groups[1], Groups[2]}};
  }

  /// The kernel as it was given, and its form that has code for this launch.
  const weft_kernel *Source, *Kernel;
  weft_geometry Geometry;
  /// The argument block. A `local` argument is an offset from the start of
  /// the group's scratch memory.
  std::vector<std::byte> Args;
  /// One for each pointer argument that is not null.
  std::vector<Extent> Extents;
  /// One for each `local` argument, as offsets into the scratch memory.
  std::vector<Extent> LocalExtents;
  /// The device's reservedScratch(), then the `local` arguments, then the
  /// dynamic local memory.
  uint64_t ScratchBytes = 0;
  /// What the device's prepare() made.
  std::shared_ptr<DeviceCode> Code;

private:
  void (*Release)(void *);
  void *ReleaseData;
  bool Accepted = false;
};

/// The form of \p Kernel that has code for \p Request. This may compile.
const weft_kernel &specialize(const weft_kernel &Kernel,
                              const weft_code_request &Request);

/// Null also for a descriptor that is too old to have the field.
inline weft_tuner *tunerOf(const weft_kernel &Kernel) {
  return Kernel.version >= 2 ? Kernel.tuner : nullptr;
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_LAUNCH_H
