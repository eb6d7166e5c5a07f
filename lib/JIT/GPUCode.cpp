//===- GPUCode.cpp - PTX as a launcher sees it ----------------------------===//

#include "GPUCode.h"

using namespace llvm;
using namespace weft;

GPUCode::GPUCode(std::string Text, Launcher How, unsigned Arch)
    : PTX(std::move(Text)), Launch(std::move(How)),
      Code(Launch.describe(PTX.c_str(), Arch)) {
  Code.flags |= WEFT_GPU_RELEASABLE;
  Code.release_data = this;
  Code.at_release = atRelease;
}

GPUCode::GPUCode(const GPUCode &Other, Size3 Block)
    : GPUCode(Other.PTX, Other.Launch, Other.Code.arch) {
  assert(Launch.FreeItems && !Launch.Block && "the code demands its own block");
  Launch.Block = Block;
  copy(Block, Code.block);
  Code.flags = Other.Code.flags;
  Code.tuner = Other.Code.tuner;
}

GPUCode::~GPUCode() {
  for (auto [Data, Callback] : Holders)
    Callback(&Code, Data);
}

void GPUCode::atRelease(const weft_gpu_code *Code,
                        weft_gpu_release_callback Callback, void *Data) {
  auto &Self = *static_cast<GPUCode *>(Code->release_data);
  std::lock_guard Lock(Self.HoldersMutex);
  Self.Holders[Data] = Callback;
}

Expected<std::unique_ptr<GPUCode>> GPUCode::create(Expected<std::string> PTX,
                                                   const PTXOptions &Options,
                                                   weft_gpu_tuner *Tuner) {
  if (!PTX)
    return PTX.takeError();
  SmallVector<Launcher, 0> Launchers = findLauncherComments(*PTX);
  if (Launchers.size() != 1)
    return createStringError("the PTX does not say how to launch it");
  std::unique_ptr<GPUCode> Made(
      new GPUCode(std::move(*PTX), std::move(Launchers.front()), Options.Arch));
  Made->Code.flags |= (Options.StartsEarly ? WEFT_GPU_STARTS_EARLY : 0) |
                      (Tuner ? WEFT_GPU_TUNED : 0);
  Made->Code.tuner = Tuner;
  return Made;
}
