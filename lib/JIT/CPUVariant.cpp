//===- CPUVariant.cpp - A variant's code in this process ------------------===//

#include "CPUVariant.h"
#include "KernelCompiler.h"

using namespace llvm;
using namespace weft;

namespace {
struct CPUVariant final : CompiledVariant {
  const weft_kernel *getDescriptor() const override { return Code.Descriptor; }

  std::shared_ptr<KernelCompiler> Compiler;
  LoadedKernel Code;
};
} // namespace

Expected<std::shared_ptr<CompiledVariant>>
weft::makeCPUVariant(std::shared_ptr<KernelCompiler> Compiler, StringRef Kernel,
                     const LaunchKnowledge &Assumed) {
  auto Made = std::make_shared<CPUVariant>();
  if (Error Err = Compiler->compileForCPU(Kernel, Assumed).moveInto(Made->Code))
    return Err;
  Made->Compiler = std::move(Compiler);
  return Made;
}
