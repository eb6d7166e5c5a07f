#ifndef WEFT_ICD_QUEUE_H
#define WEFT_ICD_QUEUE_H

#include "Context.h"

namespace weft::icd {

class Queue : public Object<Queue, _cl_command_queue, CL_INVALID_COMMAND_QUEUE>,
              public Counted<Queue> {
public:
  static constexpr cl_command_queue_properties SupportedFlags =
      CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_PROFILING_ENABLE;

  Queue(Context &Ctx, Device &Dev, cl_command_queue_properties Flags,
        const cl_queue_properties *Properties);
  ~Queue();

  weft_queue *runtime() const { return Runtime.get(); }

  const Ref<Context> Ctx;
  Device &Dev;
  const cl_command_queue_properties Flags;
  const std::vector<cl_queue_properties> Properties;

private:
  QueuePtr Runtime;
};

} // namespace weft::icd

#endif // WEFT_ICD_QUEUE_H
