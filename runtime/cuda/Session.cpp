#include "Session.h"

namespace weft::rt::cuda {

Session::Session(int Handle, const weft_device_info &Info)
    : Handle(Handle), Info(Info) {
  assemble = [](weft_gpu_assembler *Self, const weft_gpu_code *Code) {
    static_cast<Session *>(Self)->assembleIfOpen(*Code);
  };
  OnRelease = [](const weft_gpu_code *Code, void *Self) {
    if (auto Cache =
            static_cast<Session *>(static_cast<Keeper *>(Self))->current())
      Cache->forget(*Code);
  };
}

/// A new context would hand the old addresses out again, so there is none until
/// nothing refers to the old one.
void Session::dropIfReset() {
  if (auto Device = Living.lock(); !Device || !Device->Primary.wasReset())
    return;
  if (!Allocations)
    Kept.reset();
  if (!Living.expired())
    failAfterReset();
}

std::shared_ptr<KernelCache> Session::open() {
  if (isForked())
    fail(WEFT_ERROR_DEVICE, "NVIDIA's driver does not work in the child of a "
                            "process that has used it");
  std::lock_guard Guard(Lock);
  dropIfReset();
  if (Kept)
    return Kept;
  std::shared_ptr<Gpu> Device = Living.lock();
  if (!Device)
    Living = Device = std::make_shared<Gpu>(Handle, Info);
  auto Cache = std::make_shared<KernelCache>(std::move(Device),
                                             static_cast<Keeper *>(this));
  if (Users)
    Kept = Cache;
  return Cache;
}

std::shared_ptr<KernelCache> Session::current() noexcept {
  if (isForked())
    return nullptr;
  std::lock_guard Guard(Lock);
  return Kept;
}

void Session::assembleIfOpen(const weft_gpu_code &Code) noexcept {
  std::lock_guard Guard(Assembling);
  try {
    if (auto Cache = current())
      Cache->assemble(Code);
  } catch (...) {
    // Loading tries again, and its failure is seen.
    return;
  }
}

void Session::attach() noexcept {
  if (isForked())
    return;
  std::lock_guard Guard(Lock);
  ++Users;
}

void Session::detach() noexcept {
  if (isForked())
    return;
  // Closing may wait for the device, so it follows the lock's release.
  std::shared_ptr<KernelCache> Closed;
  if (std::lock_guard Guard(Lock); --Users == 0)
    Closed = std::move(Kept);
  // The program may go on to reset the GPU.
  if (Closed)
    std::lock_guard Guard(Assembling);
}

void *Session::allocate(size_t Size) {
  std::shared_ptr<KernelCache> Cache = open();
  Owned<void> Memory = Cache->Device->allocate(Size);
  std::lock_guard Guard(Lock);
  ++Users;
  ++Allocations;
  if (!Kept)
    Kept = Cache;
  return Memory.release();
}

void Session::deallocate(void *Address) noexcept {
  if (auto Cache = current()) {
    Cache->Device->Primary.own(Address, driver().cuMemFree).reset();
    std::lock_guard Guard(Lock);
    --Allocations;
  }
  detach();
}

} // namespace weft::rt::cuda
