//===- Candidates.cpp - A kernel's plans, for weft explain ----------------===//

#include "Candidates.h"
#include "KernelRun.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

void CandidateList::print(raw_ostream &OS) const {
  OS << "\nCandidates, with their times over that of the first:\n"
     << "  predicted  measured  plan\n";
  for (const MeasuredPlan &Plan : Plans)
    OS << formatv("{0} {1,9:F2} {2,9}  {3}\n", Plan.IsInUse ? '*' : ' ',
                  Plan.Cost,
                  Plan.Measured ? formatv("{0:F2}", *Plan.Measured).str() : "-",
                  Plan.Text);
  if (!ReasonNotToMeasure.empty())
    OS << "They are not measured, because " << ReasonNotToMeasure << ".\n";
}

json::Value CandidateList::toJSON() const {
  json::Array List;
  for (const MeasuredPlan &Plan : Plans)
    List.push_back(json::Object{{"plan", Plan.Text},
                                {"predicted", Plan.Cost},
                                {"measured", Plan.Measured},
                                {"in_use", Plan.IsInUse}});
  return List;
}

CandidateList weft::predictCandidates(const Module &M) {
  CandidateList List = {.ReasonNotToMeasure = "no --global was given"};
  for (const PlanChoice &Choice : getPlanChoices(M))
    List.Plans.push_back({Choice, std::nullopt, List.Plans.empty()});
  return List;
}

Expected<MeasuredKernel>
weft::measureCandidates(SourceOptions &Input, StringRef KernelName,
                        const weft_range &Range,
                        std::vector<std::string> Settings) {
  Expected<Program> Built = Input.buildProgram(/*GPUArch=*/0);
  if (!Built)
    return Built.takeError();
  Expected<const weft_kernel &> Kernel = Input.chooseKernel(*Built, KernelName);
  if (!Kernel)
    return Kernel.takeError();
  uint64_t SharedBytes = Input.hasDynamicSharedMemory()
                             ? takeDynamicSharedBytes(*Kernel, Settings)
                             : 0;
  auto Values = parseArguments(*Kernel, Settings, /*Seed=*/0);
  if (!Values)
    return Values.takeError();

  KernelRun Run(*Kernel, Range, *Values, SharedBytes);
  if (Error Err = Run.upload(weft_cpu_device()))
    return Err;
  explainCrashes();
  if (Error Err = Run.launch().takeError())
    return Err;
  if (Error Err = Run.tune())
    return Err;
  Tuning *Search = Tuning::findNewest(*Kernel);
  if (!Search)
    return createStringError("--global: the range is empty");
  return MeasuredKernel{
      Kernel->name,
      Search->getAssumed(),
      {Search->getPlans(), Search->getReasonNotToMeasure().str()}};
}
