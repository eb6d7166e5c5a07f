#ifndef WEFT_ICD_DESTRUCTORS_H
#define WEFT_ICD_DESTRUCTORS_H

#include "Failure.h"
#include "weft/Process/Fork.h"
#include "weft/Process/Nesting.h"

#include <forward_list>

namespace weft::icd {

/// The callbacks that a program has asked for at an object's end.
template <typename Handle> class Destructors {
public:
  using Callback = void(CL_CALLBACK *)(Handle, void *);

  void add(Callback Notify, void *Data) {
    require(Notify, CL_INVALID_VALUE);
    std::lock_guard Guard(Lock);
    LatestFirst.emplace_front(Notify, Data);
  }

  void run(Handle Object) const {
    for (auto [Notify, Data] : LatestFirst)
      Notify(Object, Data);
  }

private:
  ForkSafeMutex Lock;
  std::forward_list<std::pair<Callback, void *>> LatestFirst;
};

} // namespace weft::icd

#endif // WEFT_ICD_DESTRUCTORS_H
