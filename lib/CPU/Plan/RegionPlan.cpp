//===- RegionPlan.cpp - A plan as text ------------------------------------===//

#include "weft/CPU/Plan/RegionPlan.h"
#include "weft/Target/CPUOptions.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

static constexpr StringLiteral Dimensions = "xyz";

static constexpr struct {
  StringLiteral Text;
  bool IsOptional;
} Strategies[] = {
#define STRATEGY(NAME, TEXT, OPTIONAL) {TEXT, OPTIONAL},
#include "weft/CPU/Plan/Strategies.def"
};

void AccessPlan::print(raw_ostream &OS) const {
  OS << Site.Leader->getOpcodeName() << " ";
  getLoadStorePointerOperand(Site.Leader)
      ->printAsOperand(OS, /*PrintType=*/false);
  OS << ": " << Strategies[unsigned(Chosen)].Text;
  if (Needs)
    OS << " if the " << (Needs == StrideTest ? "stride holds" : "lanes fit")
       << ", else " << Strategies[unsigned(Fallback)].Text;
}

std::string RegionPlan::getText() const {
  std::string Text = Dimensions[Step.LaneDim] + utostr(Step.Width);
  if (Step.Vectors > 1)
    Text += ".v" + utostr(Step.Vectors);
  if (Step.Rows > 1)
    Text += ".r" + (Dimensions[Step.RowDim] + utostr(Step.Rows));
  if (CutAt)
    Text += CutAt == CutAtVariable ? ".cn" : ".c" + utostr(CutAt);
  for (auto [Which, Row] : enumerate(Strategies))
    if (Banned >> Which & 1)
      Text += ".no-" + Row.Text.str();
  return Text;
}

static bool parseCount(StringRef Text, unsigned &Count) {
  return to_integer(Text, Count, /*Base=*/10) && isPowerOf2_32(Count) &&
         Count <= MaxForcedWidth;
}

static bool parseAxis(StringRef Text, unsigned &Dim, unsigned &Count) {
  if (Text.empty() || !Dimensions.contains(Text.front()))
    return false;
  Dim = Dimensions.find(Text.front());
  return parseCount(Text.drop_front(), Count);
}

static bool parseField(StringRef Field, RegionPlan &Plan) {
  Tile &T = Plan.Step;
  if (Field.consume_front("v"))
    return parseCount(Field, T.Vectors);
  if (Field == "cn") {
    Plan.CutAt = RegionPlan::CutAtVariable;
    return true;
  }
  if (Field.consume_front("c"))
    return to_integer(Field, Plan.CutAt, /*Base=*/10);
  if (Field.consume_front("r"))
    return parseAxis(Field, T.RowDim, T.Rows) && T.RowDim != T.LaneDim;
  for (auto [Which, Row] : enumerate(Strategies))
    if (Row.IsOptional && Field == "no-" + Row.Text.str()) {
      Plan.Banned |= 1u << Which;
      return true;
    }
  return false;
}

Expected<RegionPlan> RegionPlan::parse(StringRef Text) {
  RegionPlan Plan;
  auto Fields = to_vector(split(Text, '.'));
  bool HasLanes = !Fields.empty() &&
                  parseAxis(Fields.front(), Plan.Step.LaneDim, Plan.Step.Width);
  Plan.Step.RowDim = Plan.Step.LaneDim ? 0 : 1;
  if (HasLanes && all_of(drop_begin(Fields), [&](StringRef Field) {
        return parseField(Field, Plan);
      }))
    return Plan;
  return createStringError("invalid plan '" + Text +
                           "': expected a tile such as x8, x8.v2 or x8.v2.ry4, "
                           "with powers of two up to " +
                           Twine(MaxForcedWidth));
}

void weft::forEachAccess(Function &Region, const RegionPlan &Plan,
                         const Shapes &S,
                         function_ref<void(const AccessPlan &)> Visit) {
  AccessGroups Groups(Region, S);
  for (Instruction &I : instructions(Region))
    if (isa<LoadInst, StoreInst>(I) && Groups[I].Leader == &I)
      Visit(Plan.planAccess(AccessSite(I, S, Groups, Plan.Unit),
                            /*IsStepMasked=*/false));
}
