//===- Embedding.cpp - PTX inside an object for the CPU -------------------===//

#include "weft/Codegen/Embedding.h"
#include "weft/Codegen/Backend.h"
#include "weft/Codegen/Extraction.h"
#include "weft/GPU/Map/Launcher.h"
#include "weft/IR/Descriptor.h"
#include "weft/Target/GPU.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace weft;

/// Mirrors weft_gpu_code, field for field.
static Constant *emitCode(IRBuilderBase &B, Module &Host,
                          const weft_gpu_code &Code, Constant *Text,
                          Constant *Next) {
  Constant *Null = ConstantPointerNull::get(B.getPtrTy());
  auto Array = [&](const auto &Values) {
    return ConstantDataArray::get(B.getContext(), ArrayRef(Values));
  };
  Constant *Init = ConstantStruct::getAnon({
      B.getInt32(Code.version),
      B.getInt32(Code.arch),
      Text,
      Array(Code.ptx_hash),
      B.CreateGlobalString(Code.entry, "weft.string", 0, &Host),
      B.getInt32(Code.flags),
      B.getInt32(Code.facts),
      B.getInt32(Code.mapping),
      Array(Code.tile),
      B.getInt32(Code.spread),
      Array(Code.block),
      B.getInt32(Code.arena_bytes),
      Next ? Next : Null,
      /*reserved=*/Null,
      /*release_data=*/Null,
  });
  return new GlobalVariable(Host, Init->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, Init, "weft.gpu_code");
}

Error weft::embedPTX(Module &Host, const Module &Kernels,
                     const PTXOptions &Options) {
  if (Error Err = checkVariablesForGPU(Kernels))
    return Err;
  unsigned Usual = getUsefulFacts(DeviceKind::GPU);
  // The runtime takes the first that suits, and each goes in front of the last.
  const std::pair<bool, unsigned> Forms[] = {
      {true, 0},
      {true, Usual & ~WEFT_GPU_FACT_WHOLE_RANGE},
      {false, 0},
      {false, Usual}};
  StringMap<Constant *> Heads;
  IRBuilder<> B(Host.getContext());
  for (auto [Task, Facts] : Forms) {
    PTXOptions Form = Options;
    Form.Task = Task;
    Form.Launch.Facts |= Facts;
    std::unique_ptr<Module> M = CloneModule(Kernels);
    Expected<std::string> PTX = compileToPTX(*M, Form);
    if (!PTX)
      return PTX.takeError();
    Constant *Text = B.CreateGlobalString(*PTX, "weft.ptx", 0, &Host);
    for (const Launcher &L : findLauncherComments(*PTX)) {
      StringRef Name = L.Entry;
      Name.consume_front(Task ? WEFT_GPU_TASK_PREFIX : "");
      Heads[Name] = emitCode(B, Host, L.describe(PTX->c_str(), getArch(*M)),
                             Text, Heads.lookup(Name));
    }
  }
  for (const auto &[Name, Code] : Heads)
    if (GlobalVariable *Descriptor =
            Host.getNamedGlobal(getDescriptorName(Name)))
      attachGPUCode(*Descriptor, Code);
  return Error::success();
}
