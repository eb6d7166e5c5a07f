// Intrusive reference counts, which the C interface exposes as retain and
// release.

#ifndef WEFT_RUNTIME_REF_H
#define WEFT_RUNTIME_REF_H

#include <atomic>
#include <cstdint>
#include <utility>

namespace weft::rt {

/// A new object has one reference.
class Counted {
public:
  Counted() = default;
  Counted(const Counted &) = delete;
  Counted &operator=(const Counted &) = delete;

  void retain() { Count.fetch_add(1, std::memory_order_relaxed); }
  void release() {
    if (Count.fetch_sub(1, std::memory_order_acq_rel) == 1)
      destroy();
  }

protected:
  virtual ~Counted() = default;
  virtual void destroy() { delete this; }

private:
  std::atomic<uint32_t> Count{1};
};

inline void retain(Counted *Object) {
  if (Object)
    Object->retain();
}

inline void release(Counted *Object) {
  if (Object)
    Object->release();
}

template <typename T> class Ref {
public:
  Ref() = default;
  explicit Ref(T *Object) : Object(Object) { retain(Object); }
  Ref(const Ref &Other) : Ref(Other.Object) {}
  Ref(Ref &&Other) noexcept : Object(Other.leak()) {}
  Ref &operator=(Ref Other) noexcept {
    std::swap(Object, Other.Object);
    return *this;
  }
  ~Ref() { release(Object); }

  /// Takes over a reference that the caller holds.
  static Ref adopt(T *Object) {
    Ref Result;
    Result.Object = Object;
    return Result;
  }
  /// Hands the reference to the caller.
  T *leak() { return std::exchange(Object, nullptr); }

  T *get() const { return Object; }
  T *operator->() const { return Object; }
  T &operator*() const { return *Object; }
  explicit operator bool() const { return Object; }

private:
  T *Object = nullptr;
};

template <typename T, typename... Args> Ref<T> makeRef(Args &&...Arguments) {
  return Ref<T>::adopt(new T(std::forward<Args>(Arguments)...));
}

} // namespace weft::rt

#endif // WEFT_RUNTIME_REF_H
