//===- Shared.h - State that all threads of the host share ------*- C++ -*-===//

#ifndef WEFT_LIB_CUDART_SHARED_H
#define WEFT_LIB_CUDART_SHARED_H

#include <mutex>

namespace weft::cuda {

/// Access to the process's one \p T, under its lock. That object is made on
/// first use and never destroyed, because programs call CUDA from their static
/// constructors and destructors.
template <typename T> class Shared {
public:
  T &operator*() const { return getSlot().Value; }
  T *operator->() const { return &**this; }

private:
  struct Slot {
    std::mutex Mutex;
    T Value;
  };
  static Slot &getSlot() {
    static Slot *const Only = new Slot();
    return *Only;
  }

  std::lock_guard<std::mutex> Lock{getSlot().Mutex};
};

} // namespace weft::cuda

#endif // WEFT_LIB_CUDART_SHARED_H
