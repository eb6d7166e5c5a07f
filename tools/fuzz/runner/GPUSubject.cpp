// The subject of weft-fuzz-gpu. Only a real GPU tests the lowering to NVVM and
// the code generators behind it. Its mode is:
//
//   build KERNELS.cl BUILD-OPTION...

#include "Subject.h"
#include "weft/compiler.h"

#include <fstream>
#include <map>
#include <sstream>

using namespace weft::fuzz;

namespace {
class GPUSubject : public Subject {
public:
  GPUSubject(weft_program *Built, weft_queue *Queue)
      : Built(Built), Queue(Queue) {}
  ~GPUSubject() override {
    weft_queue_release(Queue);
    weft_program_release(Built);
  }

  unsigned getSubGroupSize(const Request &R) override {
    return weft_program_find_kernel(Built, R.Kernel.c_str())->sub_group_size;
  }

  std::string run(const Request &R, weft_launch Launch) override {
    Launch.kernel = weft_program_find_kernel(Built, R.Kernel.c_str());
    Buffers Copies;
    std::string Failure = runOnCopies(Launch, Copies) ? "" : weft_last_error();
    for (auto [Host, Copy] : Copies)
      weft_buffer_release(Copy);
    return Failure;
  }

private:
  /// By the host's address, so that arguments which overlap still do.
  using Buffers = std::map<void *, weft_buffer *>;
  bool runOnCopies(weft_launch Launch, Buffers &Copies);

  weft_program *Built;
  weft_queue *Queue;
};
} // namespace

bool GPUSubject::runOnCopies(weft_launch Launch, Buffers &Copies) {
  std::vector<weft_arg> Args(Launch.args, Launch.args + Launch.arg_count);
  std::vector<weft_image> Images(Args.size());
  Buffers Written;
  for (size_t I = 0; I < Args.size(); ++I) {
    bool IsImage = Args[I].kind == WEFT_ARG_IMAGE;
    if (IsImage)
      Images[I] = *static_cast<const weft_image *>(Args[I].data);
    else if (Args[I].kind != WEFT_ARG_BUFFER)
      continue;
    const auto *Buffer = IsImage
                             ? Images[I].buffer
                             : static_cast<const weft_buffer *>(Args[I].data);
    void *Host = weft_buffer_address(Buffer);
    weft_buffer *&Copy = Copies[Host];
    if (!Copy && weft_buffer_wrap(weft_queue_device(Queue), Host,
                                  weft_buffer_size(Buffer), &Copy))
      return false;
    Images[I].buffer = Copy;
    Args[I].data = IsImage ? static_cast<void *>(&Images[I]) : Copy;
    if (!(Launch.kernel->params[I].flags &
          (WEFT_PARAM_CONST | unsigned(WEFT_PARAM_READ_IMAGE))))
      Written[Host] = Copy;
  }

  Launch.args = Args.data();
  if (weft_enqueue_launch(Queue, &Launch, nullptr, nullptr))
    return false;
  for (auto [Host, Copy] : Written)
    if (weft_enqueue_copy(Queue, weft_at_pointer(Host), weft_in_buffer(Copy, 0),
                          weft_buffer_size(Copy), nullptr, nullptr))
      return false;
  return !weft_queue_finish(Queue);
}

std::unique_ptr<Subject>
weft::fuzz::createSubject(const std::string &Mode, const std::string &Path,
                          const std::vector<std::string> &Options) {
  if (Mode != "build")
    fail("there is no mode '" + Mode + "'");
  std::ostringstream File;
  if (!(File << std::ifstream(Path).rdbuf()))
    fail("cannot read " + Path);
  weft_device *Device;
  weft_queue *Queue;
  if (weft_device_get(1, &Device) || weft_queue_create(Device, 0, &Queue))
    fail(weft_last_error());

  std::string Text = File.str(), Joined;
  for (const std::string &Option : Options)
    Joined += Option + ' ';
  weft_source Source = {Path.c_str(), Text.data(), Text.size()};
  weft_program *Built = weft_program_build(
      &Source, Joined.c_str(), weft_device_get_info(Device)->gpu_arch);
  if (weft_program_get_status(Built) != WEFT_PROGRAM_OK)
    fail(weft_program_log(Built));
  return std::make_unique<GPUSubject>(Built, Queue);
}
