//===- Batches.cpp - Lowers a module's kernels on all cores ---------------===//
//
// A file that uses Thrust has dozens of kernels, and most share nothing with
// the rest of the module. Batches of those move to modules of their own, which
// threads lower, and are then linked back.
//
//===----------------------------------------------------------------------===//

#include "Batches.h"
#include "Parts.h"
#include "weft/Codegen/Backend.h"
#include "weft/Frontend/Diagnostics.h"
#include "weft/IR/Kernel.h"
#include "weft/JIT/Isolation.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Linker/Linker.h"
#include "llvm/Support/ThreadPool.h"

using namespace llvm;
using namespace weft;
using namespace weft::nvcc;

/// The instructions of a batch take about a fifth of a second.
static constexpr uint64_t MinBatchSize = 2000;

/// Whether each module may have its own copy of \p GV.
static bool mayCopy(const GlobalVariable &GV) {
  return isLocalVariable(&GV) ||
         (GV.isConstant() && GV.hasLocalLinkage() &&
          GV.hasGlobalUnnamedAddr() && !GV.isExternallyInitialized() &&
          !GV.getInitializer()->needsRelocation());
}

/// Whether \p Kernel uses only declared functions, and variables to copy.
static bool isMovable(Function *Kernel) {
  auto Stays = [](const GlobalValue &Global) {
    const auto *Variable = dyn_cast<GlobalVariable>(&Global);
    return Variable ? !mayCopy(*Variable) : !Global.isDeclaration();
  };
  return Kernel->use_empty() && !Kernel->getSubprogram() &&
         findGlobals(*Kernel, Stays).empty() &&
         none_of(instructions(Kernel), [](const Instruction &I) {
           const auto *Call = dyn_cast<CallInst>(&I);
           return Call && Call->isIndirectCall();
         });
}

namespace {
struct Batch {
  /// Replaces the bitcode with that of the lowered module.
  Error lower(const CPUOptions &Options);

  std::string Bitcode, Log;
  std::shared_future<void> End;
  std::optional<Error> Failure;
};
} // namespace

Error Batch::lower(const CPUOptions &Options) {
  raw_string_ostream OS(Log);
  LLVMContext Context;
  logDiagnostics(Context, OS);
  auto Own = parseBitcodeFile({Bitcode, "batch"}, Context);
  if (Error Err = Own ? lowerForCPU(**Own, Options) : Own.takeError())
    return Err;
  Bitcode = writeBitcode(**Own);
  return Error::success();
}

static Error linkBack(Module &Device, const Batch &Lowered) {
  auto Own = parseBitcodeFile({Lowered.Bitcode, "batch"}, Device.getContext());
  if (!Own)
    return Own.takeError();
  if (Linker::linkModules(Device, std::move(*Own)))
    return make_error<LoggedError>();
  return Error::success();
}

Error nvcc::lowerInBatches(Module &Device, CPUOptions Options, bool Verbose) {
  SmallVector<Function *> All = getKernels(Device);
  Options.ProgramKernels = All.size();
  std::vector<Part> Parts =
      divideIntoParts(filter_to_vector(All, isMovable), MinBatchSize);
  if (Parts.size() < 2)
    return lowerForCPU(Device, Options);
  // The pipeline would leave a module without kernels as it is.
  Parts.pop_back();
  if (Verbose)
    errs() << "weft-nvcc: lowering the kernels in " << Parts.size() + 1
           << " batches\n";

  std::vector<Batch> Batches(Parts.size());
  DefaultThreadPool Threads;
  for (auto [Index, Kernels] : enumerate(Parts)) {
    Batch &Each = Batches[Index];
    Each.Bitcode = writeBitcode(*copyPart(Device, Kernels, mayCopy));
    for (Function *Kernel : Kernels)
      Kernel->eraseFromParent();
    Each.End = Threads.async([&Each, &Options] {
      Each.Failure = runIsolated([&] { return Each.lower(Options); });
    });
  }

  // A fatal error must not abandon this frame while the threads use it.
  Error Failures = runIsolated([&] { return lowerForCPU(Device, Options); });
  for (Batch &Each : Batches) {
    Each.End.wait();
    errs() << Each.Log;
    Failures = joinErrors(std::move(Failures), std::move(*Each.Failure));
    if (!Failures)
      Failures = linkBack(Device, Each);
  }
  return Failures;
}
