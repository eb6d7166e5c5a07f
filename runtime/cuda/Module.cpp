#include "Module.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>

namespace weft::rt::cuda {

static constexpr size_t MaxCachedModules = 1024;
/// What a new context sets aside for each thread.
static constexpr int DefaultStackBytes = 1024;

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

bool prints(const weft_gpu_code &Code) { return strstr(Code.ptx, "vprintf"); }

Module::Module(std::shared_ptr<Gpu> On, const void *Image)
    : Device(std::move(On)) {
  ContextScope Scope(Device->Primary);
  JitOptions Jit;
  ModuleHandle Loaded = nullptr;
  check(driver().cuModuleLoadDataEx(&Loaded, Image, Jit.Count, Jit.Keys,
                                    Jit.Values),
        "cuModuleLoadDataEx", Jit.Log);
  Handle = Device->Primary.own(Loaded, driver().cuModuleUnload);
}

Kernel::Kernel(std::shared_ptr<const Module> Loaded, const char *Name)
    : From(std::move(Loaded)), Device(*From->Device), Name(Name) {
  ContextScope Scope(Device.Primary);
  WEFT_CUDA(cuModuleGetFunction, &Handle, From->Handle.get(), Name);
  auto Get = [&](FunctionAttribute Attribute) {
    int Value = 0;
    WEFT_CUDA(cuFuncGetAttribute, &Value, Attribute, Handle);
    return Value;
  };
  Registers = Get(FunctionAttribute::Registers);
  StaticSharedBytes = Get(FunctionAttribute::StaticSharedBytes);
  HasLargeStack = Get(FunctionAttribute::PrivateBytes) > DefaultStackBytes;
  // More than 48 KB must be asked for. Only what a launch uses is taken.
  WEFT_CUDA(cuFuncSetAttribute, Handle,
            FunctionAttribute::MaxDynamicSharedBytes,
            int(Device.Info.max_local_bytes - StaticSharedBytes));
}

Kernel::~Kernel() {
  if (HasLargeStack)
    Device.Stacks.shrink();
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
  auto Launch = [&] {
    WEFT_CUDA(cuLaunchKernel, Handle, Grid[0], Grid[1], Grid[2], Block[0],
              Block[1], Block[2], DynamicSharedBytes, Device.Commands.get(),
              Args, nullptr);
  };
  if (HasLargeStack)
    Device.Stacks.growBy(Launch);
  else
    Launch();
}

std::shared_ptr<Kernel> linkKernel(const std::shared_ptr<Gpu> &Device,
                                   std::span<const std::string> Texts,
                                   const char *Entry, uint32_t Threads) {
  ContextScope Scope(Device->Primary);
  // A function is compiled before it is known how many threads will call it.
  JitOptions Jit(weft_get_register_budget(&Device->Info.unit, Threads, 1));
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
  return std::make_shared<Kernel>(std::make_shared<Module>(Device, Image),
                                  Entry);
}

static std::shared_ptr<const Module> load(const std::shared_ptr<Gpu> &Device,
                                          const weft_gpu_code &Code) {
  auto Loaded = std::make_shared<Module>(Device, Code.ptx);
  Loaded->Prints = prints(Code);
  if (Loaded->Prints)
    Device->Output.connect(Loaded->Handle.get());
  return Loaded;
}

bool KernelCache::has(const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  auto Found = Modules.find({Code.ptx_hash[0], Code.ptx_hash[1]});
  return Found != Modules.end() && Found->second.Entries.contains(Code.entry);
}

std::shared_ptr<Kernel> KernelCache::get(const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  Loaded &Found = Modules[{Code.ptx_hash[0], Code.ptx_hash[1]}];
  Found.LastUse = ++Uses;
  if (OnRelease && Code.flags & WEFT_GPU_RELEASABLE &&
      Found.Owners.insert(&Code).second)
    Code.at_release(&Code, OnRelease, Data);
  if (auto Entry = Found.Entries.find(Code.entry); Entry != Found.Entries.end())
    return Entry->second;

  if (Modules.size() > MaxCachedModules)
    Modules.erase(std::ranges::min_element(
        Modules, {}, [](const auto &Pair) { return Pair.second.LastUse; }));
  if (!Found.Code)
    Found.Code = load(Device, Code);
  auto Entry = std::make_shared<Kernel>(Found.Code, Code.entry);
  return Found.Entries[Code.entry] = Entry;
}

void KernelCache::forget(const weft_gpu_code &Code) noexcept {
  // Unloading may wait for the device, so it follows the lock's release.
  decltype(Modules)::node_type Unused;
  std::lock_guard Guard(Lock);
  auto Found = Modules.find({Code.ptx_hash[0], Code.ptx_hash[1]});
  if (Found != Modules.end() && Found->second.Owners.erase(&Code) &&
      Found->second.Owners.empty())
    Unused = Modules.extract(Found);
}

} // namespace weft::rt::cuda
