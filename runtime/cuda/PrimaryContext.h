// A GPU's primary context, which Weft shares with the program's own CUDA code
// so that addresses are good in both.

#ifndef WEFT_RUNTIME_CUDA_PRIMARYCONTEXT_H
#define WEFT_RUNTIME_CUDA_PRIMARYCONTEXT_H

#include "Driver.h"

#include <memory>
#include <optional>

namespace weft::rt::cuda {

class PrimaryContext;

template <typename T> struct Releaser {
  void operator()(T *Handle) const noexcept;
  const PrimaryContext *Owner = nullptr;
  Result (*Release)(T *) = nullptr;
};

/// Something of a context, which must outlive it.
template <typename T> using Owned = std::unique_ptr<T, Releaser<T>>;

/// One reference. The driver frees all that the context holds with the last.
class PrimaryContext {
public:
  explicit PrimaryContext(int Device);
  PrimaryContext(const PrimaryContext &) = delete;
  PrimaryContext &operator=(const PrimaryContext &) = delete;
  ~PrimaryContext();

  /// Whether the program has called cudaDeviceReset since this was made. Every
  /// handle and address from before then dangles.
  bool wasReset() const;

  template <typename T> Owned<T> own(T *Object, Result (*Release)(T *)) const {
    return {Object, {this, Release}};
  }

private:
  friend class ContextScope;

  int Device;
  Context Handle = nullptr;
  /// Empty if the driver is too old to tell.
  std::optional<unsigned long long> Id;
};

/// Throws the error for a use of what a reset has destroyed.
[[noreturn]] void failAfterReset();

/// Makes a context the calling thread's for a while, and then restores whatever
/// the program had there. Meanwhile the thread's calls neither fail because the
/// program is capturing a stream of its own, nor spoil that capture.
class ContextScope {
public:
  explicit ContextScope(const PrimaryContext &C);
  /// Does not throw. Test the result before making any call.
  ContextScope(const PrimaryContext &C, std::nothrow_t);
  ContextScope(const ContextScope &) = delete;
  ContextScope &operator=(const ContextScope &) = delete;
  ~ContextScope();

  explicit operator bool() const { return Pushed == Result::Success; }

private:
  Result Pushed = Result::ContextIsDestroyed;
  CaptureMode Mode = CaptureMode::Relaxed;
};

template <typename T> void Releaser<T>::operator()(T *Handle) const noexcept {
  if (ContextScope Scope{*Owner, std::nothrow})
    ignore(Release(Handle));
}

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_PRIMARYCONTEXT_H
