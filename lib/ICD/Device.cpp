#include "Device.h"
#include "Entry.h"
#include "Platform.h"

namespace weft::icd {

Device &Device::cpu() {
  return makeOnce([] {
    weft_device *Runtime = weft_cpu_device();
    require(Runtime, CL_OUT_OF_HOST_MEMORY);
    return new Device(Runtime, 0);
  });
}

static const std::vector<Device *> &gpus() {
  return makeOnce([] {
    auto Found = std::make_unique<std::vector<Device *>>();
    weft_device *Runtime;
    for (unsigned I = 1;; ++I) {
      weft_result Result = weft_device_get(I, &Runtime);
      require(Result != WEFT_ERROR_OUT_OF_MEMORY, CL_OUT_OF_HOST_MEMORY);
      if (Result != WEFT_SUCCESS)
        return Found.release();
      Found->push_back(new Device(Runtime, I));
    }
  });
}

std::vector<Device *> Device::ofType(cl_device_type Type) {
  constexpr cl_device_type Known =
      CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
      CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(Type == CL_DEVICE_TYPE_ALL || (Type && !(Type & ~Known)),
          CL_INVALID_DEVICE_TYPE);
  std::vector<Device *> Found;
  if (Type & (CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU))
    Found.push_back(&cpu());
  if (Type & CL_DEVICE_TYPE_GPU)
    Found.insert(Found.end(), gpus().begin(), gpus().end());
  require(!Found.empty(), CL_DEVICE_NOT_FOUND);
  return Found;
}

static void getDeviceIDs(cl_platform_id Handle, cl_device_type Type,
                         cl_uint Capacity, cl_device_id *Devices,
                         cl_uint *Count) {
  if (Handle)
    Platform::from(Handle);
  require(Devices ? Capacity > 0 : Count != nullptr, CL_INVALID_VALUE);
  // Programs read the count even after CL_DEVICE_NOT_FOUND.
  if (Count)
    *Count = 0;
  std::vector<Device *> Found = Device::ofType(Type);
  if (Devices)
    std::copy_n(Found.begin(), std::min<size_t>(Capacity, Found.size()),
                Devices);
  if (Count)
    *Count = Found.size();
}

/// Root devices are not counted.
static void retainOrRelease(cl_device_id Handle) { Device::from(Handle); }

static void getHostTimer(cl_device_id Handle, cl_ulong *HostTime) {
  Device::from(Handle);
  require(HostTime, CL_INVALID_VALUE);
  *HostTime = weft_time_ns();
}

static void getDeviceAndHostTimer(cl_device_id Handle, cl_ulong *DeviceTime,
                                  cl_ulong *HostTime) {
  require(DeviceTime, CL_INVALID_VALUE);
  getHostTimer(Handle, HostTime);
  *DeviceTime = *HostTime;
}

void addDeviceEntries(cl_icd_dispatch &Table) {
  Table.clGetDeviceIDs = entry<getDeviceIDs>;
  Table.clRetainDevice = Table.clRetainDeviceEXT = entry<retainOrRelease>;
  Table.clReleaseDevice = Table.clReleaseDeviceEXT = entry<retainOrRelease>;
  Table.clGetHostTimer = entry<getHostTimer>;
  Table.clGetDeviceAndHostTimer = entry<getDeviceAndHostTimer>;
}

} // namespace weft::icd
