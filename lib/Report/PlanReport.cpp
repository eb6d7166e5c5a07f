//===- PlanReport.cpp - A plan as text and as JSON ------------------------===//

#include "weft/Report/Plan.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

/// Changes only if a key is removed or changes its meaning.
constexpr int JSONVersion = 1;

static raw_ostream &row(raw_ostream &OS, StringRef Name) {
  return OS << formatv("{0,-20}", Name);
}

/// "4x2 = 8", or just "8" in one dimension.
static std::string product(const Plan &P, const Point &Size, uint64_t Total) {
  return P.format(Size) + (P.Dims > 1 ? " = " + std::to_string(Total) : "");
}

static void printResources(const Plan &P, raw_ostream &OS) {
  row(OS, "groups per unit")
      << formatv("{0} (at most {1}, limited by {2})\n", P.GroupsPerUnit,
                 P.MaxGroupsPerUnit, getLimitName(P.Limit));
  if (uint32_t Warp = P.Device.Unit.warp_size; Warp > 1)
    row(OS, P.occupancy() ? "warps" : "vectors")
        << formatv("{0} per group and {1} per unit, of {2} lanes\n",
                   P.WarpsPerGroup, P.WarpsPerGroup * P.GroupsPerUnit, Warp);
  if (P.occupancy())
    row(OS, "occupancy") << formatv("{0:P0}\n", *P.occupancy());
  if (P.RegistersPerItem) {
    row(OS, "registers per item") << *P.RegistersPerItem << " available";
    if (P.Registers)
      OS << ", " << P.Registers << " used";
    else if (!P.Kernel.empty())
      OS << " (the kernel's use is known only on a present GPU)";
    OS << '\n';
  }
  if (P.LocalBytes)
    row(OS, "local memory") << P.LocalBytes << " bytes per group\n";
}

static void printSuggestion(const Plan &Current, const Plan &Better,
                            raw_ostream &OS) {
  OS << "\nTry --local " << Better.format(Better.Local, ",") << ": ";
  auto Change = [&](StringRef Name, const char *Format, auto Get) {
    if (Get(Current) != Get(Better))
      OS << Name << formatv(Format, Get(Current), Get(Better));
  };
  if (Current.occupancy())
    Change("occupancy", " {0:P0} -> {1:P0}, ",
           [](const Plan &P) { return *P.occupancy(); });
  Change("idle lanes", " {0} -> {1}, ",
         [](const Plan &P) { return P.IdleLanes; });
  Change("empty places", " {0} -> {1}, ",
         [](const Plan &P) { return P.EmptyPlaces; });
  OS << "batches " << Current.Batches << " -> " << Better.Batches << ".\n";
  if (Better.Groups * Better.GroupItems != Better.Items)
    OS << "It does not divide the range: allow smaller edge groups, or round "
          "the range up.\n";
}

static void printAnswer(const Plan &P, const Placement &A, raw_ostream &OS) {
  OS << formatv("\nIn batch {0}, lane {1} of unit {2} ", A.Where.Batch,
                A.Where.Lane, A.Where.Unit);
  if (A.Item)
    OS << formatv("runs global id ({0}): local id ({1}) of group ({2}).\n",
                  P.format(A.Item->Global, ", "), P.format(A.Item->Local, ", "),
                  P.format(A.Item->Group, ", "));
  else
    OS << "is idle.\n";
}

void PlanReport::print(raw_ostream &OS) const {
  const Plan &P = Chosen;
  row(OS, "device") << P.Device.Name << '\n';
  row(OS, "compute units") << P.Device.Units << '\n';
  if (!P.Kernel.empty())
    row(OS, "kernel") << P.Kernel << '\n';
  row(OS, "items") << product(P, P.Global, P.Items) << '\n';
  row(OS, "items per group") << product(P, P.Local, P.GroupItems) << '\n';
  row(OS, "groups") << product(P, P.GroupCounts, P.Groups) << '\n';
  printResources(P, OS);
  row(OS, "batches") << P.Batches;
  if (uint64_t Places = uint64_t(P.Device.Units) * P.GroupsPerUnit;
      P.EmptyPlaces)
    OS << formatv(" (the last fills {0} of {1} places)", Places - P.EmptyPlaces,
                  Places);
  OS << '\n';
  row(OS, "idle lanes") << formatv("{0} ({1:P1})\n", P.IdleLanes,
                                   double(P.IdleLanes) /
                                       (double(P.IdleLanes) + double(P.Items)));
  if (Suggested)
    printSuggestion(P, *Suggested, OS);
  if (Answer)
    printAnswer(P, *Answer, OS);
}

static json::Array toArray(const Plan &P, const Point &Values) {
  return json::Array(ArrayRef(Values).take_front(P.Dims));
}

static json::Object describe(const Plan &P) {
  return json::Object{{"local_size", toArray(P, P.Local)},
                      {"groups_per_dimension", toArray(P, P.GroupCounts)},
                      {"groups", P.Groups},
                      {"max_groups_per_unit", P.MaxGroupsPerUnit},
                      {"limited_by", getLimitName(P.Limit)},
                      {"groups_per_unit", P.GroupsPerUnit},
                      {"warps_per_group", P.WarpsPerGroup},
                      {"occupancy", P.occupancy()},
                      {"registers_per_item", P.RegistersPerItem},
                      {"batches", P.Batches},
                      {"idle_lanes", P.IdleLanes},
                      {"empty_places", P.EmptyPlaces}};
}

static json::Object describe(const Plan &P, const Placement &A) {
  json::Object Result{{"unit", A.Where.Unit},
                      {"batch", A.Where.Batch},
                      {"lane", A.Where.Lane},
                      {"idle", !A.Item}};
  if (A.Item) {
    Result["global_id"] = toArray(P, A.Item->Global);
    Result["local_id"] = toArray(P, A.Item->Local);
    Result["group_id"] = toArray(P, A.Item->Group);
  }
  return Result;
}

json::Value PlanReport::toJSON() const {
  const Plan &P = Chosen;
  json::Object Result = describe(P);
  Result["version"] = JSONVersion;
  Result["device"] = json::fixUTF8(P.Device.Name);
  Result["units"] = P.Device.Units;
  Result["warp_size"] = P.Device.Unit.warp_size;
  Result["global_size"] = toArray(P, P.Global);
  Result["local_bytes"] = P.LocalBytes;
  if (!P.Kernel.empty())
    Result["kernel"] = json::fixUTF8(P.Kernel);
  if (P.Registers)
    Result["registers_used"] = P.Registers;
  if (Suggested)
    Result["suggestion"] = describe(*Suggested);
  if (Answer)
    Result["placement"] = describe(P, *Answer);
  return Result;
}
