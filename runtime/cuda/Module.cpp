#include "Module.h"

#include "overlap/Settings.h"

#include <algorithm>
#include <cinttypes>
#include <cstring>
#include <utility>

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
                    uint32_t DynamicSharedBytes, void **Args, Stream In) const {
  static constexpr LaunchAttribute Early = {
      LaunchAttribute::ProgrammaticSerialization, {1}};
  auto Launch = [&] {
    if (From->StartsEarly) {
      LaunchConfig Config = {{Grid[0], Grid[1], Grid[2]},
                             {Block[0], Block[1], Block[2]},
                             DynamicSharedBytes,
                             In,
                             &Early,
                             1};
      Result Status = driver().cuLaunchKernelEx(&Config, Handle, Args, nullptr);
      if (Status != Result::NotSupported)
        return check(Status, "cuLaunchKernelEx");
    }
    WEFT_CUDA(cuLaunchKernel, Handle, Grid[0], Grid[1], Grid[2], Block[0],
              Block[1], Block[2], DynamicSharedBytes, In, Args, nullptr);
  };
  if (HasLargeStack)
    Device.Stacks.growBy(Launch);
  else
    Launch();
}

/// Has the driver make machine code. 0 leaves the registers to it.
static std::string link(const Gpu &Device, std::span<const std::string> Texts,
                        const char *Entry, uint32_t MaxRegisters) {
  ContextScope Scope(Device.Primary);
  JitOptions Jit(MaxRegisters);
  LinkState State = nullptr;
  WEFT_CUDA(cuLinkCreate, Jit.Count, Jit.Keys, Jit.Values, &State);
  Owned<CUlinkState_st> Owner =
      Device.Primary.own(State, driver().cuLinkDestroy);
  for (const std::string &Text : Texts)
    check(driver().cuLinkAddData(State, PtxInput, Text.c_str(), Text.size() + 1,
                                 Entry, 0, nullptr, nullptr),
          "cuLinkAddData", Jit.Log);
  void *Image = nullptr;
  size_t Size = 0;
  check(driver().cuLinkComplete(State, &Image, &Size), "cuLinkComplete",
        Jit.Log);
  return {static_cast<char *>(Image), static_cast<char *>(Image) + Size};
}

std::shared_ptr<Kernel> linkKernel(const std::shared_ptr<Gpu> &Device,
                                   std::span<const std::string> Texts,
                                   const char *Entry, uint32_t Threads) {
  // A function is compiled before it is known how many threads will call it.
  std::string Image =
      link(*Device, Texts, Entry,
           weft_get_register_budget(&Device->Info.unit, Threads, 1));
  return std::make_shared<Kernel>(
      std::make_shared<Module>(Device, Image.c_str()), Entry);
}

static std::shared_ptr<const Module> load(const std::shared_ptr<Gpu> &Device,
                                          const weft_gpu_code &Code,
                                          const std::string &Image) {
  auto Loaded =
      std::make_shared<Module>(Device, Image.empty() ? Code.ptx : Image.data());
  Loaded->StartsEarly =
      Code.flags & WEFT_GPU_STARTS_EARLY && overlapSettings().Enabled;
  Loaded->Prints = prints(Code);
  if (Loaded->Prints)
    Device->Output.connect(Loaded->Handle.get());
  return Loaded;
}

KernelCache::Loaded &KernelCache::use(const weft_gpu_code &Code) {
  Loaded &Found = Modules[{Code.ptx_hash[0], Code.ptx_hash[1]}];
  Found.LastUse = ++Uses;
  if (Owner && Code.flags & WEFT_GPU_RELEASABLE &&
      Found.Owners.insert(&Code).second)
    Code.at_release(&Code, Owner->OnRelease, Owner);
  return Found;
}

std::shared_ptr<Kernel> KernelCache::find(const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  auto &Entries = use(Code).Entries;
  auto Entry = Entries.find(Code.entry);
  return Entry == Entries.end() ? nullptr : Entry->second;
}

std::shared_ptr<Kernel> KernelCache::get(const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  Loaded &Found = use(Code);
  if (auto Entry = Found.Entries.find(Code.entry); Entry != Found.Entries.end())
    return Entry->second;

  if (Modules.size() > MaxCachedModules)
    Modules.erase(std::ranges::min_element(
        Modules, {}, [](const auto &Pair) { return Pair.second.LastUse; }));
  if (!Found.Code)
    Found.Code = load(Device, Code, std::exchange(Found.Image, {}));
  auto Entry = std::make_shared<Kernel>(Found.Code, Code.entry);
  return Found.Entries[Code.entry] = Entry;
}

void KernelCache::tryToLoad(const weft_gpu_code &Code) {
  try {
    get(Code);
  } catch (const Error &) {
    std::lock_guard Guard(Lock);
    use(Code).WasRefused = true;
  }
}

bool KernelCache::hasRefused(const weft_gpu_code &Code) {
  std::lock_guard Guard(Lock);
  return use(Code).WasRefused;
}

void KernelCache::assemble(const weft_gpu_code &Code) {
  if (has(Code))
    return;
  std::string Text = Code.ptx;
  std::string Image = link(*Device, {&Text, 1}, Code.entry, 0);
  std::lock_guard Guard(Lock);
  use(Code).Image = std::move(Image);
}

void KernelCache::forget(const weft_gpu_code &Code) noexcept {
  Graphs.clear();
  // Unloading may wait for the device, so it follows the lock's release.
  decltype(Modules)::node_type Unused;
  std::lock_guard Guard(Lock);
  auto Found = Modules.find({Code.ptx_hash[0], Code.ptx_hash[1]});
  if (Found != Modules.end() && Found->second.Owners.erase(&Code) &&
      Found->second.Owners.empty())
    Unused = Modules.extract(Found);
}

} // namespace weft::rt::cuda
