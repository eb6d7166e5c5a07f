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
  for (const PlanChoice &Choice : Choices) {
    Constant *Cost = ConstantFP::get(Context, APFloat(Choice.Cost));
    List->addOperand(MDNode::get(Context, {MDString::get(Context, Choice.Text),
                                           ConstantAsMetadata::get(Cost)}));
  }
}

std::vector<PlanChoice> weft::getPlanChoices(const Module &M) {
  std::vector<PlanChoice> Choices;
  if (const NamedMDNode *List = M.getNamedMetadata(ChoicesName))
    for (const MDNode *Choice : List->operands()) {
      auto *Cost = mdconst::extract<ConstantFP>(Choice->getOperand(1));
      Choices.push_back(
          {cast<MDString>(Choice->getOperand(0))->getString().str(),
           Cost->getValueAPF().convertToDouble()});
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
