#include "Driver.h"

#include <dlfcn.h>

namespace weft::rt::cuda {

static const char *describe(const Driver &D, Result Status) {
  const char *Text = nullptr;
  return D.cuGetErrorString(Status, &Text) == Result::Success ? Text
                                                              : "unknown error";
}

static Driver load() {
  void *Library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (!Library)
    fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver is not installed (%s)",
         dlerror());
  auto Find = [&](const char *Name) {
    void *Address = dlsym(Library, Name);
    if (!Address)
      fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver is too old: it lacks %s",
           Name);
    return Address;
  };
  Driver D;
#define WEFT_CUDA_FIND(Name, Version, Parameters)                              \
  D.Name = reinterpret_cast<decltype(D.Name)>(Find(#Name Version));
  WEFT_CUDA_FUNCTIONS(WEFT_CUDA_FIND)
#undef WEFT_CUDA_FIND
  if (Result Status = D.cuInit(0); Status != Result::Success)
    fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver did not start: %s",
         describe(D, Status));
  return D;
}

const Driver &driver() {
  static const Driver Loaded = load();
  return Loaded;
}

static weft_result classify(Result Status) {
  switch (Status) {
  case Result::OutOfMemory:
    return WEFT_ERROR_OUT_OF_MEMORY;
  case Result::InvalidPtx:
  case Result::UnsupportedPtxVersion:
    return WEFT_ERROR_COMPILATION;
  case Result::LaunchOutOfResources:
    return WEFT_ERROR_OUT_OF_RESOURCES;
  default:
    return WEFT_ERROR_DEVICE;
  }
}

void check(Result Status, const char *Call, const char *Detail) {
  if (Status != Result::Success)
    fail(classify(Status), "%s failed: %s (CUDA error %d)%s%s", Call,
         describe(driver(), Status), int(Status), *Detail ? ": " : "", Detail);
}

} // namespace weft::rt::cuda
