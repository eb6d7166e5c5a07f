//===- KernelRun.cpp - One kernel with its arguments on a device ----------===//

#include "KernelRun.h"
#include "Devices.h"
#include "weft/JIT/Isolation.h"
#include "weft/JIT/Tuning.h"
#include <csignal>
#include <unistd.h>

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

Error KernelRun::tune() {
  constexpr uint64_t PatienceNs = 10'000'000'000;
  Tuning *Search = Tuning::findNewest(Kernel);
  if (!Search)
    return Error::success();
  uint64_t Deadline = weft_time_ns() + PatienceNs;
  while (Search->advance() && weft_time_ns() < Deadline)
    if (Error Err = launch().takeError())
      return Err;
  Search->stop();
  return Error::success();
}

Error KernelRun::download() {
  for (auto [Buffer, Data] : Buffers)
    if (Error Err = toError(weft_enqueue_copy(
            Queue, weft_at_pointer(Data->data()), weft_in_buffer(Buffer, 0),
            weft_buffer_size(Buffer), nullptr, nullptr)))
      return Err;
  return toError(weft_queue_finish(Queue));
}

static StringRef describeSignal(int Number) {
  if (Number == SIGILL || Number == SIGTRAP)
    return "error: the kernel trapped\n";
  // Nearly always, a buffer is smaller than the kernel expects.
  return "error: the launch touched invalid memory; --check finds accesses "
         "that are out of bounds\n";
}

void weft::explainCrashes() {
  for (int Signal : {SIGSEGV, SIGBUS, SIGILL, SIGTRAP})
    std::signal(Signal, [](int Number) {
      // A crash of the compiler's is not the kernel's fault.
      if (isIsolated()) {
        std::signal(Number, SIG_DFL);
        std::raise(Number);
        return;
      }
      // What the kernel printed, such as a failed assertion, may say why.
      std::fflush(stdout);
      StringRef Message = describeSignal(Number);
      (void)!write(STDERR_FILENO, Message.data(), Message.size());
      _exit(1);
    });
}

uint64_t weft::takeDynamicSharedBytes(const weft_kernel &Kernel,
                                      std::vector<std::string> &Arguments) {
  for (auto It = Arguments.begin(); It != Arguments.end(); ++It)
    if (uint64_t Bytes;
        to_integer(StringRef(*It).split("=local:").second, Bytes, 10)) {
      Arguments.erase(It);
      return Bytes;
    }
  // A block that has not asked for more can have this much on any GPU.
  constexpr uint64_t UsualBytes = 48 << 10;
  return UsualBytes - std::min(UsualBytes, Kernel.local_bytes);
}
