#include "Device.h"

#include <ctime>

using namespace weft::rt;

static const std::vector<weft_device *> &gpus() {
  static const auto &Gpus = *new std::vector<weft_device *>(findGpus());
  return Gpus;
}

uint32_t weft_device_count() {
  uint32_t Count = 1;
  guarded([&] { Count += gpus().size(); });
  return Count;
}

weft_result weft_device_get(uint32_t Index, weft_device **Device) {
  return guarded([&] {
    if (Index && Index > gpus().size())
      fail(WEFT_ERROR_NO_DEVICE,
           "there is no device %u: this machine has the CPU and %zu GPUs",
           Index, gpus().size());
    required(Device, "device") = Index ? gpus()[Index - 1] : weft_cpu_device();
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
