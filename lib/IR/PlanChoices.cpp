//===- PlanChoices.cpp - What planning leaves for the JIT -----------------===//

#include "weft/IR/PlanChoices.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral ChoicesName = "weft.plans";
static constexpr StringLiteral StepNames[] = {"weft-step-x", "weft-step-y",
                                              "weft-step-z"};

void weft::setPlanChoices(Module &M, ArrayRef<PlanChoice> Choices) {
  LLVMContext &Context = M.getContext();
  NamedMDNode *List = M.getOrInsertNamedMetadata(ChoicesName);
  List->clearOperands();
  auto Number = [&](double V) {
    return ConstantAsMetadata::get(ConstantFP::get(Context, APFloat(V)));
  };
  for (const PlanChoice &Choice : Choices)
    List->addOperand(
        MDNode::get(Context, {MDString::get(Context, Choice.Text),
                              Number(Choice.Cost), Number(Choice.Size)}));
}

std::vector<PlanChoice> weft::getPlanChoices(const Module &M) {
  std::vector<PlanChoice> Choices;
  if (const NamedMDNode *List = M.getNamedMetadata(ChoicesName))
    for (const MDNode *Choice : List->operands()) {
      auto Number = [&](unsigned Index) {
        return mdconst::extract<ConstantFP>(Choice->getOperand(Index))
            ->getValueAPF()
            .convertToDouble();
      };
      Choices.push_back(
          {cast<MDString>(Choice->getOperand(0))->getString().str(), Number(1),
           Number(2)});
    }
  return Choices;
}

void weft::setStepItems(Function &Kernel, Size3 Items) {
  for (auto [Name, Count] : zip_equal(StepNames, Items))
    Kernel.addFnAttr(Name, utostr(Count));
}

Size3 weft::getStepItems(const Function &Kernel) {
  Size3 Items;
  for (auto [Name, Count] : zip_equal(StepNames, Items))
    Count = Kernel.getFnAttributeAsParsedInteger(Name, 1);
  return Items;
}
