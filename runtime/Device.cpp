#include "Device.h"
#include "weft/Process/Fork.h"

#include <ctime>

using namespace weft::rt;

namespace {
struct Gpus {
  Gpus() {
    try {
      Devices = findGpus();
    } catch (const std::bad_alloc &) {
      throw; // A later search may do better.
    } catch (...) {
      Absence = currentError();
    }
  }

  std::vector<weft_device *> Devices;
  Error Absence;
};
} // namespace

static const Gpus &gpus() {
  return weft::makeOnce([] { return new Gpus; });
}

uint32_t weft_device_count() {
  uint32_t Count = 1;
  guarded([&] { Count += gpus().Devices.size(); });
  return Count;
}

weft_result weft_device_get(uint32_t Index, weft_device **Device) {
  return guarded([&] {
    if (Index && gpus().Devices.empty())
      fail(WEFT_ERROR_NO_DEVICE, "there is no GPU: %s", gpus().Absence.Message);
    if (Index && Index > gpus().Devices.size())
      fail(WEFT_ERROR_NO_DEVICE,
           "there is no device %u: this machine has the CPU and %zu GPUs",
           Index, gpus().Devices.size());
    weft_device *Found = Index ? gpus().Devices[Index - 1] : weft_cpu_device();
    if (!Found)
      throw std::bad_alloc();
    required(Device, "device") = Found;
  });
}

const weft_device_info *weft_device_get_info(const weft_device *Device) {
  return &Device->Info;
}

uint64_t weft_time_ns() {
  timespec Now;
  clock_gettime(CLOCK_MONOTONIC, &Now);
  return uint64_t(Now.tv_sec) * 1'000'000'000 + Now.tv_nsec;
}

const char *weft_version() { return WEFT_VERSION; }
