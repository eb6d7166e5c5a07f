#include "Module.h"

#include <algorithm>
#include <cinttypes>

namespace weft::rt::cuda {

static constexpr size_t MaxCachedModules = 1024;

namespace {

/// Options that have the driver's compiler explain a failure.
struct JitOptions {
  explicit JitOptions(uintptr_t MaxRegisters = 0)
      : Count(MaxRegisters ? 3 : 2) {
    // The driver takes numbers in the place of pointers.
    // NOLINTBEGIN(performance-no-int-to-ptr)
    Values[1] = reinterpret_cast<void *>(sizeof(Log));
    Values[2] = reinterpret_cast<void *>(MaxRegisters);
    // NOLINTEND(performance-no-int-to-ptr)
  }

  char Log[768] = "";
  unsigned Count;
  JitOption Keys[3] = {JitOption::ErrorLog, JitOption::ErrorLogBytes,
                       JitOption::MaxRegisters};
  void *Values[3] = {Log};
};

} // namespace

static std::shared_ptr<CUmod_st> load(const Gpu &Device, const void *Image) {
  ContextScope Scope(Device.Primary);
  JitOptions Jit;
  ModuleHandle Module = nullptr;
  check(driver().cuModuleLoadDataEx(&Module, Image, Jit.Count, Jit.Keys,
                                    Jit.Values),
        "cuModuleLoadDataEx", Jit.Log);
  return {Module, [Owner = Device.Primary](ModuleHandle M) {
            releaseIn(Owner, [&] { return driver().cuModuleUnload(M); });
          }};
}

Kernel::Kernel(const Gpu &Device, std::shared_ptr<CUmod_st> Loaded,
               const char *Name)
    : Device(Device), Module(std::move(Loaded)), Name(Name) {
  ContextScope Scope(Device.Primary);
  WEFT_CUDA(cuModuleGetFunction, &Handle, Module.get(), Name);
  auto Get = [&](FunctionAttribute Attribute) {
    int Value = 0;
    WEFT_CUDA(cuFuncGetAttribute, &Value, Attribute, Handle);
    return Value;
  };
  Registers = Get(FunctionAttribute::Registers);
  StaticSharedBytes = Get(FunctionAttribute::StaticSharedBytes);
  // More than 48 KB must be asked for. Only what a launch uses is taken.
  WEFT_CUDA(cuFuncSetAttribute, Handle,
            FunctionAttribute::MaxDynamicSharedBytes,
            int(Device.Info.max_local_bytes - StaticSharedBytes));
}

uint32_t Kernel::residentBlocks(uint32_t Threads,
                                uint64_t DynamicSharedBytes) const {
  const weft_device_info &Info = Device.Info;
  uint64_t Shared = StaticSharedBytes + DynamicSharedBytes;
  if (Shared > Info.max_local_bytes)
    fail(WEFT_ERROR_OUT_OF_RESOURCES,
         "kernel '%s' needs %" PRIu64 " bytes of local memory, and %s has "
         "%" PRIu64,
         Name.c_str(), Shared, Info.name, Info.max_local_bytes);
  uint32_t Blocks =
      weft_get_occupancy(&Info.unit, Threads, Registers, Shared).groups;
  if (Blocks == 0)
    fail(WEFT_ERROR_OUT_OF_RESOURCES,
         "kernel '%s' needs %u registers an item, too many for a group of %u",
         Name.c_str(), Registers, Threads);
  return Blocks * Info.compute_units;
}

void Kernel::launch(const Shape &Grid, const Shape &Block,
                    uint32_t DynamicSharedBytes, void **Args) const {
  WEFT_CUDA(cuLaunchKernel, Handle, Grid[0], Grid[1], Grid[2], Block[0],
            Block[1], Block[2], DynamicSharedBytes, Device.Commands, Args,
            nullptr);
}

std::shared_ptr<Kernel> linkKernel(const Gpu &Device,
                                   std::span<const std::string> Texts,
                                   const char *Entry, uint32_t Threads) {
  ContextScope Scope(Device.Primary);
  // A function is compiled before it is known how many threads will call it.
  JitOptions Jit(weft_get_register_budget(&Device.Info.unit, Threads, 1));
  LinkState State = nullptr;
  WEFT_CUDA(cuLinkCreate, Jit.Count, Jit.Keys, Jit.Values, &State);
  std::shared_ptr<CUlinkState_st> Owner(
      State, [](LinkState S) { ignore(driver().cuLinkDestroy(S)); });
  for (const std::string &Text : Texts)
    check(driver().cuLinkAddData(State, PtxInput, Text.c_str(), Text.size() + 1,
                                 Entry, 0, nullptr, nullptr),
          "cuLinkAddData", Jit.Log);
  void *Image = nullptr;
  size_t Size = 0;
  check(driver().cuLinkComplete(State, &Image, &Size), "cuLinkComplete",
        Jit.Log);
  return std::make_shared<Kernel>(Device, load(Device, Image), Entry);
}

std::shared_ptr<Kernel> KernelCache::get(const Gpu &Device,
                                         const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  Loaded &Found = Modules[{Code.ptx_hash[0], Code.ptx_hash[1]}];
  Found.LastUse = ++Uses;
  if (auto Entry = Found.Entries.find(Code.entry); Entry != Found.Entries.end())
    return Entry->second;

  if (Modules.size() > MaxCachedModules)
    Modules.erase(std::ranges::min_element(
        Modules, {}, [](const auto &Pair) { return Pair.second.LastUse; }));
  if (!Found.Module)
    Found.Module = load(Device, Code.ptx);
  auto Entry = std::make_shared<Kernel>(Device, Found.Module, Code.entry);
  return Found.Entries[Code.entry] = Entry;
}

} // namespace weft::rt::cuda
