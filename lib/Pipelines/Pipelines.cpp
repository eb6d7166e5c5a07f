//===- Pipelines.cpp - Runs parts of the table of passes ------------------===//

#include "PassTable.h"
#include "weft/Analysis/CallTree.h"
#include "weft/Check/Check.h"
#include "weft/IR/Variant.h"
#include "weft/Normalize/Stages.h"
#include "weft/Target/GPU.h"
#include "llvm/ADT/Statistic.h"
#include "llvm/Passes/PassBuilder.h"

using namespace llvm;
using namespace weft;

#ifdef NDEBUG
static constexpr bool HasAssertions = false;
#else
static constexpr bool HasAssertions = true;
#endif

namespace {
/// Runs one pass or stage of the table. That is one pass to LLVM, so that its
/// own passes within have the cost model of Weft's target, and not that of the
/// module's source. Its instrumentation, such as -print-after and
/// -ftime-trace, sees each row all the same.
template <typename OptionsT>
struct TablePassManager : PassInfoMixin<TablePassManager<OptionsT>> {
  PreservedAnalyses run(Module &M, ModuleAnalysisManager &AM);
  static bool isRequired() { return true; }

  ArrayRef<PassRow> Rows;
  OptionsT Options;
};

struct Runner {
  void run(ArrayRef<PassRow> Pass);
  bool skips(const PassRow &Row) const;

  Module &M;
  PassInstrumentation Instrumentation;
  const PassControls &Controls;
  bool Optimize;
  PassContext Context;
};
} // namespace

bool Runner::skips(const PassRow &Row) const {
  if (Row.Kind == Assertion)
    return !HasAssertions;
  return (!Optimize && (Row.Kind == Optimization || Row.Kind == Safeguard)) ||
         isNamed(Row, Controls.Disabled);
}

void Runner::run(ArrayRef<PassRow> Pass) {
  const PassRow &Row = Pass.front();
  Instrumentation.runBeforePass(Row, M);
  if (Row.Run)
    Row.Run(M, Context);
  else
    for (auto Rest = Pass.drop_front().drop_back(); !Rest.empty();) {
      ArrayRef<PassRow> Next = getFirstPass(Rest);
      Rest = Rest.drop_front(Next.size());
      if (!hasErrors(M) && !skips(Next.front()))
        run(Next);
    }
  Instrumentation.runAfterPass(Row, M, PreservedAnalyses::none());
  if (isNamed(Row, Controls.PrintAfter))
    errs() << "; *** IR Dump After " << Row.Name << " ***\n" << M;
}

static bool hasWork(Module &M, Pipeline In) {
  return any_of(M, [&](const Function &F) {
    if (In == Pipeline::Normalize)
      return isSourceKernel(F);
    return isKernel(F) || (In == Pipeline::CPU &&
                           (isEntry(F) || F.hasFnAttribute(SharedFunction)));
  });
}

static Error runWith(const NormalizeOptions &Options, Runner &R,
                     ArrayRef<PassRow> Pass) {
  R.Context.Normalize = &Options;
  R.run(Pass);
  return Error::success();
}

static Error runWith(const CPUOptions &Options, Runner &R,
                     ArrayRef<PassRow> Pass) {
  std::unique_ptr<TargetMachine> Machine;
  if (Error Err = createTargetMachine(R.M, Options).moveInto(Machine))
    return Err;
  retarget(R.M, *Machine);
  Optimizer Passes(Machine.get());
  Lowering With = {Options, *Machine, Passes};
  R.Context.CPU = &With;
  R.run(Pass);
  return Error::success();
}

static Error runWith(const PTXOptions &Options, Runner &R,
                     ArrayRef<PassRow> Pass) {
  retarget(R.M, Options.Arch ? Options.Arch : getArch(R.M));
  std::unique_ptr<TargetMachine> Machine = createPTXMachine(R.M);
  Optimizer Passes(Machine.get());
  PTXLowering With = {Options, Passes};
  R.Context.PTX = &With;
  R.run(Pass);
  return Error::success();
}

template <typename OptionsT>
PreservedAnalyses TablePassManager<OptionsT>::run(Module &M,
                                                  ModuleAnalysisManager &AM) {
  // A single pass runs on whatever it is given.
  if (hasErrors(M) || (Rows.size() > 1 && !hasWork(M, Rows.front().In)))
    return PreservedAnalyses::all();
  Runner R = {M, AM.getResult<PassInstrumentationAnalysis>(M), Options.Controls,
              Options.Optimize};
  if (Error Err = runWith(Options, R, Rows))
    M.getContext().emitError(toString(std::move(Err)));
  // LLVM as packaged does not answer -stats itself.
  if (HasAssertions && AreStatisticsEnabled() && !GetStatistics().empty()) {
    PrintStatistics(errs());
    ResetStatistics();
  }
  return PreservedAnalyses::none();
}

template <typename OptionsT>
static void add(ModulePassManager &MPM, StringRef Name,
                const OptionsT &Options) {
  assert(!findPass(Name).empty() && "no such pass in the table");
  MPM.addPass(TablePassManager<OptionsT>{{}, findPass(Name), Options});
}

void weft::addNormalize(ModulePassManager &MPM,
                        const NormalizeOptions &Options) {
  add(MPM, "weft-normalize", Options);
}

void weft::addCPULowering(ModulePassManager &MPM, const CPUOptions &Options) {
  add(MPM, "weft-lower-for-cpu", Options);
}

void weft::addCPUPipeline(ModulePassManager &MPM, const CPUOptions &Options) {
  addNormalize(MPM, {/*ForGPU=*/false, Options.Optimize, Options.Controls});
  addCPULowering(MPM, Options);
}

void weft::addWorkMapping(ModulePassManager &MPM, const PTXOptions &Options) {
  add(MPM, "weft-map", Options);
}

void weft::addPTXLowering(ModulePassManager &MPM, const PTXOptions &Options) {
  add(MPM, "weft-lower-for-ptx", Options);
}

void weft::addPTXPipeline(ModulePassManager &MPM, const PTXOptions &Options) {
  addNormalize(MPM, {/*ForGPU=*/true, Options.Optimize, Options.Controls});
  addPTXLowering(MPM, Options);
}

/// Adds what \p Text names, which is `name` or `name<parameters>`.
static Expected<bool> parsePass(StringRef Text, ModulePassManager &MPM,
                                const PassControls &Controls) {
  if (Text == "weft-check") {
    MPM.addPass(CheckPass());
    return true;
  }
  // The name of a printer has brackets of its own.
  size_t End = Text.starts_with("print<") ? Text.find('>') + 1 : Text.find('<');
  StringRef Name = Text.take_front(End), Params = Text.substr(End);
  ArrayRef<PassRow> Rows = findPass(Name);
  if ((Rows.empty() && Name != "weft-cpu" && Name != "weft-ptx") ||
      !(Params.empty() ||
        (Params.consume_front("<") && Params.consume_back(">"))))
    return false;
  if (Error Err = checkPassControls(Controls))
    return Err;

  if (Rows.empty() ? Name == "weft-ptx" : Rows.front().In == Pipeline::PTX) {
    PTXOptions Options;
    if (Error Err = parsePTXOptions(Params).moveInto(Options))
      return Err;
    Options.Controls = Controls;
    Rows.empty() ? addPTXPipeline(MPM, Options) : add(MPM, Name, Options);
    return true;
  }
  CPUOptions Options;
  if (Error Err = parseCPUOptions(Params).moveInto(Options))
    return Err;
  Options.Controls = Controls;
  if (Rows.empty())
    addCPUPipeline(MPM, Options);
  else if (Rows.front().In == Pipeline::CPU)
    add(MPM, Name, Options);
  else
    add(MPM, Name, NormalizeOptions{false, Options.Optimize, Controls});
  return true;
}

void weft::registerPasses(PassBuilder &PB, const PassControls &Controls) {
  if (PassInstrumentationCallbacks *Names =
          PB.getPassInstrumentationCallbacks())
    for (const PassRow &Row : getPassTable())
      Names->addClassToPassName(Row.Name, Row.Name);
  PB.registerPipelineParsingCallback(
      [Controls](StringRef Text, ModulePassManager &MPM,
                 ArrayRef<PassBuilder::PipelineElement>) {
        Expected<bool> Added = parsePass(Text, MPM, Controls);
        if (Added)
          return *Added;
        errs() << Text.split('<').first << ": " << toString(Added.takeError())
               << "\n";
        return false;
      });
}
