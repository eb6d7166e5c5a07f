#ifndef WEFT_ICD_CONTEXT_H
#define WEFT_ICD_CONTEXT_H

#include "Backlog.h"
#include "Destructors.h"
#include "Device.h"
#include "SVM.h"

#include <map>
#include <vector>

namespace weft::icd {

class Context : public Object<Context, _cl_context, CL_INVALID_CONTEXT>,
                public Counted<Context> {
public:
  using Listener = void(CL_CALLBACK *)(const char *, const void *, size_t,
                                       void *);

  Context(std::vector<Device *> Devices,
          const cl_context_properties *Properties, Listener Notify,
          void *NotifyData);
  ~Context() { OnDestroy.run(this); }
  void destroy() {
    Nesting::call([this] { delete this; });
  }

  /// Fails with CL_INVALID_DEVICE unless \p Handle is one of Devices.
  Device &device(cl_device_id Handle) const;
  cl_ulong maxAllocation() const;
  bool hasCPU() const { return std::ranges::any_of(Devices, &Device::isCPU); }

  /// Passes on a failure of the runtime, whose message goes to the program's
  /// callback.
  void check(weft_result Result) const {
    if (Result != WEFT_SUCCESS) [[unlikely]]
      report(Result);
  }

  /// A GPU's out-of-order queue for the copies that the program did not
  /// enqueue.
  weft_queue *transferQueue(const Device &On) const {
    return TransferQueues.at(&On).get();
  }

  const std::vector<Device *> Devices;
  /// As the program gave them, with the final 0.
  const std::vector<cl_context_properties> Properties;
  SharedAllocations Shared;
  Backlog Unfinished;
  Destructors<cl_context> OnDestroy;

private:
  [[noreturn]] void report(weft_result Result) const;

  Listener Notify;
  void *NotifyData;
  /// These also keep each GPU set up for as long as the context lives.
  std::map<const Device *, QueuePtr> TransferQueues;
};

/// A copy of a list of names and values with its final 0. Empty for null.
template <typename T> std::vector<T> copyProperties(const T *List) {
  if (!List)
    return {};
  const T *End = List;
  while (*End)
    End += 2;
  return {List, End + 1};
}

} // namespace weft::icd

#endif // WEFT_ICD_CONTEXT_H
