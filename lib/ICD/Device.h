#ifndef WEFT_ICD_DEVICE_H
#define WEFT_ICD_DEVICE_H

#include "Object.h"

#include <algorithm>
#include <vector>

namespace weft::icd {

/// One of the runtime's devices. It lives as long as the process.
class Device : public Object<Device, _cl_device_id, CL_INVALID_DEVICE> {
public:
  /// In bytes: the size of `long16`, to which sub-buffers must be aligned.
  static constexpr size_t BaseAlignment = 128;
  /// The most pixels along an axis of an image. The second is for 3-D images,
  /// and for the layers of an array.
  static constexpr size_t MaxImageSide = 65536, MaxVolumeSide = 16384;

  static Device &cpu();
  /// The devices of \p Type, the CPU first. Fails if there is none. Loads the
  /// GPU's driver only if \p Type includes GPUs.
  static std::vector<Device *> ofType(cl_device_type Type);

  Device(weft_device *Runtime, unsigned Index)
      : Runtime(Runtime), Info(*weft_device_get_info(Runtime)), Index(Index) {}

  bool isCPU() const { return Info.kind == WEFT_DEVICE_CPU; }
  /// How many 32-bit work-items the hardware runs in one instruction.
  unsigned lanes() const {
    return isCPU() ? Info.vector_bytes / 4 : Info.unit.warp_size;
  }
  cl_ulong maxAllocation() const {
    return std::max(Info.memory_bytes / (isCPU() ? 4 : 2),
                    std::min<uint64_t>(Info.memory_bytes, 128 << 20));
  }
  /// Of a 1-D image over a buffer, whatever its format.
  size_t maxBufferPixels() const {
    return std::min<cl_ulong>(maxAllocation() / sizeof(cl_float4),
                              WEFT_MAX_BUFFER_IMAGE_SIZE);
  }

  weft_device *const Runtime;
  const weft_device_info &Info;
  /// As in weft_device_get, so 0 is the CPU.
  const unsigned Index;
};

} // namespace weft::icd

#endif // WEFT_ICD_DEVICE_H
