//===- GPUVariant.cpp - A variant's PTX -----------------------------------===//

#include "GPUVariant.h"
#include "weft/GPU/Map/Launcher.h"

using namespace llvm;
using namespace weft;

namespace {
class GPUVariant final : public CompiledVariant {
public:
  GPUVariant(const weft_kernel &Source, std::string Text, Launcher How,
             unsigned Arch)
      : PTX(std::move(Text)), Launch(std::move(How)),
        Code(Launch.describe(PTX.c_str(), Arch)), Descriptor(Source) {
    Code.flags |= WEFT_GPU_RELEASABLE;
    Code.release_data = this;
    Code.at_release = atRelease;
    Descriptor.gpu = &Code;
    Descriptor.specialize = nullptr;
  }
  ~GPUVariant() override {
    for (auto [Data, Callback] : Holders)
      Callback(&Code, Data);
  }

  const weft_kernel *getDescriptor() const override { return &Descriptor; }

private:
  static void atRelease(const weft_gpu_code *Code,
                        weft_gpu_release_callback Callback, void *Data) {
    auto &V = *static_cast<GPUVariant *>(Code->release_data);
    std::lock_guard Lock(V.HoldersMutex);
    V.Holders[Data] = Callback;
  }

  std::string PTX;
  Launcher Launch;
  /// Points into the two above.
  weft_gpu_code Code;
  weft_kernel Descriptor;
  /// The devices that have loaded the code, by their callbacks' data.
  SmallDenseMap<void *, weft_gpu_release_callback, 2> Holders;
  std::mutex HoldersMutex;
};
} // namespace

Expected<std::shared_ptr<CompiledVariant>>
weft::makeGPUVariant(const weft_kernel &Source, std::string PTX,
                     unsigned Arch) {
  SmallVector<Launcher, 0> Launchers = findLauncherComments(PTX);
  if (Launchers.size() != 1)
    return createStringError("the PTX does not say how to launch it");
  return std::make_shared<GPUVariant>(Source, std::move(PTX),
                                      std::move(Launchers.front()), Arch);
}
