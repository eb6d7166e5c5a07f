#include "PrimaryContext.h"

namespace weft::rt::cuda {

PrimaryContext::PrimaryContext(int Device) : Device(Device) {
  WEFT_CUDA(cuDevicePrimaryCtxRetain, &Handle, Device);
  if (unsigned long long Given = 0;
      driver().cuCtxGetId(Handle, &Given) == Result::Success)
    Id = Given;
}

PrimaryContext::~PrimaryContext() {
  // A reset leaves the reference in place.
  if (!isForked())
    ignore(driver().cuDevicePrimaryCtxRelease(Device));
}

/// The handle stays the same when the context is made anew, but the id does
/// not.
bool PrimaryContext::wasReset() const {
  if (!Id)
    return false;
  unsigned long long Now = 0;
  Result Status = driver().cuCtxGetId(Handle, &Now);
  if (Status == Result::Success)
    return Now != *Id;
  return Status == Result::ContextIsDestroyed ||
         Status == Result::InvalidContext;
}

void failAfterReset() {
  fail(WEFT_ERROR_DEVICE,
       "the program has reset the GPU, which destroyed Weft's memory there: "
       "release the buffers and graphs from before the reset");
}

ContextScope::ContextScope(const PrimaryContext &C, std::nothrow_t) {
  if (isForked() || C.wasReset())
    return;
  Pushed = driver().cuCtxPushCurrent(C.Handle);
  if (*this)
    ignore(driver().cuThreadExchangeStreamCaptureMode(&Mode));
}

ContextScope::ContextScope(const PrimaryContext &C)
    : ContextScope(C, std::nothrow) {
  if (Pushed == Result::ContextIsDestroyed)
    failAfterReset();
  check(Pushed, "cuCtxPushCurrent");
}

ContextScope::~ContextScope() {
  if (!*this)
    return;
  ignore(driver().cuThreadExchangeStreamCaptureMode(&Mode));
  Context Popped;
  ignore(driver().cuCtxPopCurrent(&Popped));
}

} // namespace weft::rt::cuda
