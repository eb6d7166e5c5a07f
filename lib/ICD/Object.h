/// \file
/// Handles and reference counts.

#ifndef WEFT_ICD_OBJECT_H
#define WEFT_ICD_OBJECT_H

#include "Dispatch.h"
#include "Failure.h"
#include "weft/Process/Fork.h"

#include <atomic>
#include <memory>
#include <utility>

namespace weft::icd {

/// What every handle points to. The loader reads the first word.
struct HandleHeader {
  const cl_icd_dispatch *Dispatch = &dispatchTable();
  /// The error for an invalid handle of this type, which also names the type.
  /// Volatile, so that a destructor's clearing of it is not optimized away.
  volatile cl_int Tag = 0;
};

} // namespace weft::icd

struct _cl_platform_id : weft::icd::HandleHeader {};
struct _cl_device_id : weft::icd::HandleHeader {};
struct _cl_context : weft::icd::HandleHeader {};
struct _cl_command_queue : weft::icd::HandleHeader {};
struct _cl_mem : weft::icd::HandleHeader {};
struct _cl_sampler : weft::icd::HandleHeader {};
struct _cl_program : weft::icd::HandleHeader {};
struct _cl_kernel : weft::icd::HandleHeader {};
struct _cl_event : weft::icd::HandleHeader {};

namespace weft::icd {

/// The base of the class \p T that lies behind handles of type \p Handle.
template <typename T, typename Handle, cl_int InvalidHandle>
class Object : public Handle {
public:
  Object() { this->Tag = InvalidHandle; }
  Object(const Object &) = delete;
  ~Object() { this->Tag = 0; }

  /// Fails with \p Error unless \p H is one of our objects, and of this type.
  static T &from(Handle *H, cl_int Error = InvalidHandle) {
    require(H && H->Dispatch == &dispatchTable() && H->Tag == InvalidHandle,
            Error);
    return *static_cast<T *>(H);
  }

  static void retainHandle(Handle *H) { from(H).retain(); }
  static void releaseHandle(Handle *H) { from(H).release(); }
};

/// A count that starts at one. \p T may hide destroy() with its own.
template <typename T> class Counted {
public:
  void retain() { References.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (References.fetch_sub(1, std::memory_order_acq_rel) == 1)
      static_cast<T *>(this)->destroy();
  }
  cl_uint references() const { return References.load(); }
  void destroy() { delete static_cast<T *>(this); }

private:
  std::atomic<cl_uint> References = 1;
};

/// One reference to a Counted object.
template <typename T> class Ref {
public:
  Ref() = default;
  Ref(T *Shared) : Pointer(Shared) {
    if (Pointer)
      Pointer->retain();
  }
  Ref(const Ref &Other) : Ref(Other.Pointer) {}
  Ref(Ref &&Other) noexcept : Pointer(Other.take()) {}
  Ref &operator=(Ref Other) noexcept {
    std::swap(Pointer, Other.Pointer);
    return *this;
  }
  ~Ref() {
    if (Pointer)
      Pointer->release();
  }

  template <typename... A> static Ref make(A &&...Args) {
    Ref Made;
    Made.Pointer = new T(std::forward<A>(Args)...);
    return Made;
  }

  T *get() const { return Pointer; }
  T *operator->() const { return Pointer; }
  T &operator*() const { return *Pointer; }
  explicit operator bool() const { return Pointer; }
  /// Hands the reference to the caller.
  T *take() { return std::exchange(Pointer, nullptr); }

private:
  T *Pointer = nullptr;
};

template <auto Release> struct ReleaseWith {
  void operator()(auto *Pointer) const { Release(Pointer); }
};

using BufferPtr =
    std::unique_ptr<weft_buffer, ReleaseWith<weft_buffer_release>>;
using EventPtr = std::unique_ptr<weft_event, ReleaseWith<weft_event_release>>;
using QueuePtr = std::unique_ptr<weft_queue, ReleaseWith<weft_queue_release>>;

} // namespace weft::icd

#endif // WEFT_ICD_OBJECT_H
