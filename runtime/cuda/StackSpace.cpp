#include "StackSpace.h"

namespace weft::rt::cuda {

/// 0 if the driver does not tell.
static size_t currentSize() {
  size_t Bytes = 0;
  ignore(driver().cuCtxGetLimit(&Bytes, Limit::StackBytes));
  return Bytes;
}

void StackSpace::growBy(const std::function<void()> &Launch) {
  std::lock_guard Guard(Lock);
  size_t Before = currentSize();
  Launch();
  if (Before != Grown)
    Original = Before;
  Grown = currentSize();
}

void StackSpace::shrink() noexcept {
  ContextScope Scope(Primary, std::nothrow);
  if (!Scope)
    return;
  std::lock_guard Guard(Lock);
  if (Grown && currentSize() == Grown)
    ignore(driver().cuCtxSetLimit(Limit::StackBytes, Original));
  Grown = 0;
}

} // namespace weft::rt::cuda
