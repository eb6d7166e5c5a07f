// Only a real GPU tests the lowering to NVVM and the code generators behind it.

#include "Subject.h"
#include "weft/Driver/BuildOptions.h"
#include "weft/Driver/Program.h"
#include "llvm/ADT/ScopeExit.h"

#include <map>

using namespace llvm;
using namespace weft;
using namespace weft::fuzz;

static Error lastError() { return createStringError(Twine(weft_last_error())); }

namespace {
class GPUSubject : public Subject {
public:
  GPUSubject(Program Built, weft_queue *Queue)
      : Built(std::move(Built)), Queue(Queue) {}
  ~GPUSubject() override { weft_queue_release(Queue); }

  unsigned getSubGroupSize(const Request &R) override {
    return Built.findKernel(R.Kernel)->sub_group_size;
  }

  Error run(const Request &R, ArrayRef<weft_arg> HostArgs) override {
    // By the host's address, so that arguments which overlap still do.
    std::map<void *, weft_buffer *> Copies;
    scope_exit Release(
        [&] { for_each(make_second_range(Copies), weft_buffer_release); });
    std::vector<weft_arg> Args = HostArgs.vec();
    for (weft_arg &Arg : Args) {
      if (Arg.kind != WEFT_ARG_BUFFER)
        continue;
      const auto *Host = static_cast<const weft_buffer *>(Arg.data);
      weft_buffer *&Copy = Copies[weft_buffer_address(Host)];
      if (!Copy &&
          weft_buffer_wrap(weft_queue_device(Queue), weft_buffer_address(Host),
                           weft_buffer_size(Host), &Copy))
        return lastError();
      Arg.data = Copy;
    }

    weft_launch Launch = {Built.findKernel(R.Kernel), Args.data(), Args.size(),
                          R.Range};
    if (weft_enqueue_launch(Queue, &Launch, nullptr, nullptr))
      return lastError();
    for (auto [Arg, Param] :
         zip(HostArgs, ArrayRef(Launch.kernel->params, Args.size()))) {
      if (Param.kind != WEFT_PARAM_GLOBAL || Param.flags & WEFT_PARAM_CONST)
        continue;
      void *Host =
          weft_buffer_address(static_cast<const weft_buffer *>(Arg.data));
      if (weft_enqueue_copy(Queue, weft_at_pointer(Host),
                            weft_in_buffer(Copies[Host], 0),
                            weft_buffer_size(Copies[Host]), nullptr, nullptr))
        return lastError();
    }
    return weft_queue_finish(Queue) ? lastError() : Error::success();
  }

private:
  Program Built;
  weft_queue *Queue;
};
} // namespace

SubjectOrError fuzz::buildGPUSubject(const Source &File,
                                     StringRef BuildOptions) {
  weft_device *Device;
  if (weft_device_get(1, &Device))
    return lastError();
  Program Built = Program::build(File, splitBuildOptions(BuildOptions),
                                 weft_device_get_info(Device)->gpu_arch);
  if (Built.getStatus() != WEFT_PROGRAM_OK)
    return createStringError(Built.getLog());
  weft_queue *Queue;
  if (weft_queue_create(Device, 0, &Queue))
    return lastError();
  return std::make_unique<GPUSubject>(std::move(Built), Queue);
}
