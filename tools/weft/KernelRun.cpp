//===- KernelRun.cpp - One kernel with its arguments on a device ----------===//

#include "KernelRun.h"
#include "Devices.h"

using namespace llvm;
using namespace weft;

KernelRun::~KernelRun() {
  if (Queue)
    weft_queue_finish(Queue);
  weft_queue_release(Queue);
  for (auto [Buffer, Data] : Buffers)
    weft_buffer_release(Buffer);
}

Error KernelRun::addBuffer(weft_device *Device, ArgumentValue &Value) {
  Array &Data = *Value.Data;
  size_t Size = Data.getBytes().size();
  weft_buffer *Buffer = nullptr;
  if (Size)
    if (Error Err = toError(weft_buffer_create(Device, Size, &Buffer)))
      return Err;
  if (Value.Image)
    Value.Image->buffer = Buffer;
  Args.push_back(Value.Image ? weft_image_arg(&*Value.Image)
                             : weft_buffer_arg(Buffer));
  if (!Buffer)
    return Error::success();
  Buffers.emplace_back(Buffer, &Data);
  return toError(weft_enqueue_copy(Queue, weft_in_buffer(Buffer, 0),
                                   weft_at_pointer(Data.data()), Size, nullptr,
                                   nullptr));
}

Error KernelRun::upload(weft_device *Device) {
  if (Error Err =
          toError(weft_queue_create(Device, WEFT_QUEUE_PROFILING, &Queue)))
    return Err;
  for (auto [Index, Value] : enumerate(Values)) {
    const weft_param &Param = Kernel.params[Index];
    if (Param.kind == WEFT_PARAM_LOCAL)
      Args.push_back(weft_local_arg(Value.LocalBytes));
    else if (Param.kind == WEFT_PARAM_VALUE)
      Args.push_back(weft_value_arg(Value.Data->data(), Param.size));
    else if (Error Err = addBuffer(Device, Value))
      return Err;
  }
  return toError(weft_queue_finish(Queue));
}

Expected<double> KernelRun::launch() {
  weft_launch Launch = {&Kernel, Args.data(), Args.size(), Range, SharedBytes};
  weft_event *Event = nullptr;
  weft_event_times Times = {};
  weft_result Result = weft_enqueue_launch(Queue, &Launch, nullptr, &Event);
  if (Result == WEFT_SUCCESS)
    Result = weft_queue_finish(Queue);
  if (Result == WEFT_SUCCESS)
    Result = weft_event_get_times(Event, &Times);
  weft_event_release(Event);
  if (Error Err = toError(Result))
    return Err;
  return (Times.ended - Times.started) * 1e-9;
}

Error KernelRun::download() {
  for (auto [Buffer, Data] : Buffers)
    if (Error Err = toError(weft_enqueue_copy(
            Queue, weft_at_pointer(Data->data()), weft_in_buffer(Buffer, 0),
            weft_buffer_size(Buffer), nullptr, nullptr)))
      return Err;
  return toError(weft_queue_finish(Queue));
}
