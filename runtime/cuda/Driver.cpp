#include "Driver.h"

#include <cstdio>
#include <cstring>
#include <dlfcn.h>
#include <pthread.h>

namespace weft::rt::cuda {

static const char *describe(const Driver &D, Result Status) {
  const char *Text = nullptr;
  return D.cuGetErrorString(Status, &Text) == Result::Success ? Text
                                                              : "unknown error";
}

static bool Forked = false;

bool isForked() { return Forked; }

template <typename... Parameters>
static void bindOptional(Result (*&Slot)(Parameters...), void *Address) {
  Slot = reinterpret_cast<Result (*)(Parameters...)>(Address);
  if (!Slot)
    Slot = [](Parameters...) { return Result::NotSupported; };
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
#define WEFT_CUDA_TRY(Name, Version, Parameters)                               \
  bindOptional(D.Name, dlsym(Library, #Name Version));
  WEFT_CUDA_OPTIONAL_FUNCTIONS(WEFT_CUDA_TRY)
#undef WEFT_CUDA_TRY
  if (Result Status = D.cuInit(0); Status != Result::Success)
    fail(WEFT_ERROR_NO_DEVICE, "NVIDIA's driver did not start: %s",
         describe(D, Status));
  pthread_atfork(nullptr, nullptr, [] { Forked = true; });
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
    return WEFT_ERROR_COMPILATION;
  case Result::LaunchOutOfResources:
    return WEFT_ERROR_OUT_OF_RESOURCES;
  default:
    return WEFT_ERROR_DEVICE;
  }
}

/// Some drivers call PTX that is too new for them invalid, and say why only in
/// their log.
static bool isPtxTooNew(Result Status, const char *Log) {
  return Status == Result::UnsupportedPtxVersion ||
         (Status == Result::InvalidPtx && strstr(Log, "Unsupported .version"));
}

[[noreturn]] static void blameDriver(const char *Log) {
  char Supported[48] = "";
  if (int Version = 0; driver().cuDriverGetVersion(&Version) == Result::Success)
    snprintf(Supported, sizeof(Supported), " (it is for CUDA %d.%d)",
             Version / 1000, Version % 1000 / 10);
  fail(WEFT_ERROR_COMPILATION,
       "NVIDIA's driver is too old for this kernel's PTX%s: install a newer "
       "one%s%s",
       Supported, *Log ? ". It says: " : "", Log);
}

void check(Result Status, const char *Call, const char *Detail) {
  if (isPtxTooNew(Status, Detail))
    blameDriver(Detail);
  if (Status != Result::Success)
    fail(classify(Status), "%s failed: %s (CUDA error %d)%s%s", Call,
         describe(driver(), Status), int(Status), *Detail ? ": " : "", Detail);
}

} // namespace weft::rt::cuda
