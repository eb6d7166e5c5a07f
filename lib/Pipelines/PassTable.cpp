//===- PassTable.cpp - The rows of Passes.def, as data --------------------===//

#include "PassTable.h"
#include "Printers.h"
#include "weft/Builtins/Builtins.h"
#include "weft/CPU/Entry/Passes.h"
#include "weft/CPU/Late/Passes.h"
#include "weft/CPU/Loops/OwnLoops.h"
#include "weft/CPU/Loops/Planning.h"
#include "weft/CPU/Loops/Wrap.h"
#include "weft/CPU/Prepare/Atomics.h"
#include "weft/CPU/Prepare/Passes.h"
#include "weft/CPU/Prepare/Reductions.h"
#include "weft/CPU/Prepare/Rounding.h"
#include "weft/CPU/Prepare/Variants.h"
#include "weft/CPU/Split/Passes.h"
#include "weft/GPU/Map/Passes.h"
#include "weft/GPU/NVVM/Passes.h"
#include "weft/IR/Verifier.h"
#include "weft/Normalize/CUDA.h"
#include "weft/Normalize/Stages.h"
#include "weft/Transforms/AliasScopes.h"
#include "weft/Transforms/AssumeLaunch.h"
#include "weft/Transforms/Canonicalize.h"
#include "weft/Transforms/CommonStores.h"
#include "weft/Transforms/Counters.h"
#include "weft/Transforms/EqualPhis.h"
#include "weft/Transforms/FloatAtomics.h"
#include "weft/Transforms/GlobalIds.h"
#include "weft/Transforms/Latches.h"
#include "weft/Transforms/NarrowPhis.h"
#include "weft/Transforms/NarrowShifts.h"
#include "weft/Transforms/OverlapTests.h"
#include "weft/Transforms/Reducible.h"
#include "weft/Transforms/Reroll.h"
#include "weft/Transforms/Switches.h"
#include "weft/Transforms/Unroll.h"
#include "weft/Transforms/Unrotate.h"
#include "weft/Workarounds/Workarounds.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace weft;

// What a row's code runs on: the module once, or each such function as F.
#define OVER_Module
#define OVER_Functions                                                         \
  for (Function &F : M)                                                        \
    if (!F.isDeclaration())
#define OVER_Kernels for (Function &F : make_filter_range(M, isKernel))
#define OVER_Entries for (Function &F : make_filter_range(M, isEntry))

#define PASS(IN, NAME, KIND, OVER, ...)                                        \
  {NAME, Pipeline::IN, KIND, [](Module &M, const PassContext &Context) {       \
     [[maybe_unused]] const auto &With = *Context.IN;                          \
     OVER_##OVER { __VA_ARGS__; }                                              \
   }},
#define NORMALIZE(NAME, KIND, ...)                                             \
  PASS(Normalize, NAME, KIND, Module, __VA_ARGS__)
#define CPU(...) PASS(CPU, __VA_ARGS__)
#define PTX(...) PASS(PTX, __VA_ARGS__)
#define LLVM(PASSES) With.Passes.run(F, PASSES)
#define VERIFY(IN) PASS(IN, "weft-verify", Assertion, Module, verifyKernels(M))
#define BEGIN(IN, NAME) {NAME, Pipeline::IN, StageBegin},
#define END(IN, NAME) {NAME, Pipeline::IN, StageEnd},
#define PRINTER(NAME, PRINT)                                                   \
  CPU("print<" NAME ">", Required, Module, PRINT(M, With))

static constexpr StringLiteral TidyForGPU =
    "sroa,early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg";

static constexpr PassRow Table[] = {
#include "Passes.def"
};

ArrayRef<PassRow> weft::getPassTable() { return Table; }

ArrayRef<PassRow> weft::getFirstPass(ArrayRef<PassRow> Rows) {
  if (Rows.empty() || Rows.front().Kind != StageBegin)
    return Rows.take_front();
  const PassRow *End = find_if(Rows, [&](const PassRow &Row) {
    return Row.Kind == StageEnd && Row.Name == Rows.front().Name;
  });
  assert(End != Rows.end() && "a stage has no end");
  return {Rows.begin(), End + 1};
}

ArrayRef<PassRow> weft::findPass(StringRef Name) {
  return getFirstPass(getPassTable().drop_until(
      [&](const PassRow &Row) { return Row.Name == Name; }));
}

static StringRef shorten(StringRef Name) {
  Name.consume_front("weft-");
  return Name;
}

bool weft::isNamed(const PassRow &Row, ArrayRef<std::string> Names) {
  return is_contained(map_range(Names, shorten), shorten(Row.Name));
}

static bool isOptional(const PassRow &Row) {
  return Row.Kind == Optional || Row.Kind == Optimization;
}

Error weft::checkPassControls(const PassControls &Controls) {
  auto Find = [](StringRef Name) {
    return findPass(("weft-" + shorten(Name)).str());
  };
  for (StringRef Name : Controls.PrintAfter)
    if (Find(Name).empty())
      return createStringError("there is no pass '" + Name + "'");
  for (StringRef Name : Controls.Disabled) {
    ArrayRef<PassRow> Rows = Find(Name);
    if (!Rows.empty() && isOptional(Rows.front()))
      continue;
    SetVector<StringRef> Choices;
    for (const PassRow &Row : make_filter_range(Table, isOptional))
      Choices.insert(Row.Name);
    return createStringError((Rows.empty()
                                  ? "there is no pass '" + Name + "'"
                                  : "the pass '" + Name + "' is required") +
                             "; these can be left out: " + join(Choices, ", "));
  }
  return Error::success();
}
