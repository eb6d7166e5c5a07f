//===- Modules.cpp - The programs and libraries that have device code -----===//

#include "Modules.h"
#include "Allocation.h"
#include "Kernels.h"
#include "References.h"
#include "Shared.h"
#include "Streams.h"
#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>

using namespace weft::cuda;

namespace {

struct Storage {
  void *Start;
  size_t Size;
  /// Empty if it is all zeros.
  std::vector<char> Initial;
};

struct Module {
  std::vector<const void *> Kernels, Variables, References;
  std::vector<Storage> Changeable;
};

struct ModuleTable {
  std::map<const void *, Module> Modules;
};

} // namespace

static std::atomic<bool> HasHadWork, IsWatching, IsExiting;

void weft::cuda::watchForExit() {
  if (IsWatching || IsWatching.exchange(true))
    return;
  HasHadWork = true;
  std::atexit([] { IsExiting = true; });
}

/// Most programs ignore errors, so a fault must show in the exit status.
static void failIfFaulty() {
  finishStreams();
  if (!hasFailedCheck())
    return;
  std::fflush(nullptr);
  std::_Exit(EXIT_FAILURE);
}

static void enterCheckedMode() {
  dropMargins();
  // The device stops at exit, by a handler that must run after this one.
  weft_cpu_device();
  std::atexit(failIfFaulty);
}

void api::weft_cuda_add_kernel(const void *Owner, const void *Function,
                               const weft_kernel *Code, size_t MaxThreads,
                               size_t Arch) {
  static std::once_flag Once;
  if (Code->flags & WEFT_KERNEL_CHECKED)
    std::call_once(Once, enterCheckedMode);
  addKernel(Function, {Code, unsigned(MaxThreads), unsigned(Arch)});
  Shared<ModuleTable>()->Modules[Owner].Kernels.push_back(Function);
  // A handler from the time of a linked library's constructors would run only
  // after the program's destructors.
  IsWatching = false;
}

void api::weft_cuda_add_variable(const void *Owner, void *Address, size_t Size,
                                 size_t IsManaged) {
  // A file may know an `extern` variable without its length, or its kind.
  if (!Size || (!IsManaged && findAllocation(Address)))
    return;
  adopt(Origin::Variable,
        IsManaged ? cudaMemoryTypeManaged : cudaMemoryTypeDevice, Address,
        Size);
  Shared<ModuleTable>()->Modules[Owner].Variables.push_back(Address);
}

void api::weft_cuda_add_reference(const void *Owner, const void *OnHost,
                                  cudaTextureObject_t *OnDevice) {
  addReference(OnHost, OnDevice);
  Shared<ModuleTable>()->Modules[Owner].References.push_back(OnHost);
}

void api::weft_cuda_add_storage(const void *Owner, void *Address, size_t Size,
                                size_t IsZero) {
  auto *Bytes = static_cast<char *>(Address);
  Shared<ModuleTable>()->Modules[Owner].Changeable.push_back(
      {Address, Size, {Bytes, Bytes + (IsZero ? 0 : Size)}});
}

void api::weft_cuda_remove_module(const void *Owner) {
  if (IsExiting)
    return;
  auto Removed = Shared<ModuleTable>()->Modules.extract(Owner);
  if (!Removed)
    return;
  // Pending work may run the module's code, or copy to its variables.
  if (HasHadWork)
    finishStreams();
  for (const void *Function : Removed.mapped().Kernels)
    removeKernel(Function);
  for (const void *OnHost : Removed.mapped().References)
    removeReference(OnHost);
  for (const void *Address : Removed.mapped().Variables)
    if (std::shared_ptr<Allocation> Variable = findAllocation(Address))
      setOwned(Variable, false);
}

void weft::cuda::resetVariables() {
  Shared<ModuleTable> Table;
  for (const auto &Entry : Table->Modules)
    for (const auto &[Start, Size, Initial] : Entry.second.Changeable) {
      if (findExtent(Start).Type == cudaMemoryTypeManaged)
        continue;
      if (Initial.empty())
        discard(Start, Size);
      else
        std::memcpy(Start, Initial.data(), Size);
    }
}
