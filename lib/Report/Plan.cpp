//===- Plan.cpp - Groups, batches and the lanes that run each item --------===//

#include "weft/Report/Plan.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace weft;

static uint64_t volume(const Point &Size) {
  return SaturatingMultiply(SaturatingMultiply(Size[0], Size[1]), Size[2]);
}

template <typename... Ts>
static Error refuse(const char *Format, const Ts &...Values) {
  return createStringError(formatv(Format, Values...).str());
}

StringRef weft::getLimitName(weft_limit Limit) {
  static constexpr StringLiteral Names[] = {"groups", "items", "registers",
                                            "local memory"};
  return Names[Limit];
}

static Error checkRequest(const PlanRequest &R) {
  if (!volume(R.Global) || !volume(R.Local) || !R.Device.Units)
    return refuse("sizes and the number of units must be at least 1");
  // Lanes are counted too, and a warp may have just one item.
  if (volume(R.Global) > uint64_t(1) << 56)
    return refuse("the range has more than 2^56 items");
  for (auto [Size, Offset] : zip(R.Global, R.Offset))
    if (Offset > UINT64_MAX - Size)
      return refuse("the offset plus the global size overflows");
  if (volume(R.Local) > R.Device.MaxGroupItems)
    return refuse("a group of {0} items is too large: {1} allows {2}",
                  volume(R.Local), R.Device.Name, R.Device.MaxGroupItems);
  if (R.LocalBytes > R.Device.MaxLocalBytes)
    return refuse(
        "a group cannot have {0} bytes of local memory: {1} allows {2}",
        R.LocalBytes, R.Device.Name, R.Device.MaxLocalBytes);
  return Error::success();
}

Expected<Plan> Plan::make(const PlanRequest &Request) {
  if (Error Err = checkRequest(Request))
    return Err;
  Plan P{Request};
  const weft_unit_limits &Unit = P.Device.Unit;
  for (unsigned D : seq(3))
    P.GroupCounts[D] = divideCeil(P.Global[D], P.Local[D]);
  P.Items = volume(P.Global);
  P.Groups = volume(P.GroupCounts);
  P.GroupItems = volume(P.Local);

  weft_occupancy Fit =
      weft_get_occupancy(&Unit, P.GroupItems, P.Registers, P.LocalBytes);
  P.WarpsPerGroup = Fit.warps_per_group;
  P.MaxGroupsPerUnit = Fit.groups;
  P.Limit = weft_limit(Fit.limit);
  if (!Fit.groups)
    return refuse("a group of {0} items does not fit on a unit of {1}, for "
                  "want of {2}",
                  P.GroupItems, P.Device.Name, getLimitName(P.Limit));

  P.GroupsPerUnit =
      std::min<uint64_t>(Fit.groups, divideCeil(P.Groups, P.Device.Units));
  uint64_t Places = uint64_t(P.Device.Units) * P.GroupsPerUnit;
  P.Batches = divideCeil(P.Groups, Places);
  P.EmptyPlaces = P.Batches * Places - P.Groups;
  P.IdleLanes = SaturatingMultiply(P.Groups, P.lanesPerGroup()) - P.Items;
  if (Unit.registers)
    P.RegistersPerItem =
        weft_get_register_budget(&Unit, P.GroupItems, P.GroupsPerUnit);
  return P;
}

std::optional<double> Plan::occupancy() const {
  if (!Device.Unit.max_items)
    return std::nullopt;
  return double(GroupsPerUnit * lanesPerGroup()) / Device.Unit.max_items;
}

std::string Plan::format(const Point &P, StringRef Separator) const {
  return join(map_range(ArrayRef(P).take_front(Dims),
                        [](uint64_t N) { return utostr(N); }),
              Separator);
}

uint64_t Plan::linearize(const Point &Id, const Point &Size) const {
  uint64_t Linear = 0;
  for (unsigned Rank : reverse(seq(3)))
    Linear = Linear * Size[dimension(Rank)] + Id[dimension(Rank)];
  return Linear;
}

Point Plan::delinearize(uint64_t Linear, const Point &Size) const {
  Point Id;
  for (unsigned Rank : seq(3)) {
    Id[dimension(Rank)] = Linear % Size[dimension(Rank)];
    Linear /= Size[dimension(Rank)];
  }
  return Id;
}

uint64_t Plan::firstOfRun(uint64_t Unit) const {
  return Groups / Device.Units * Unit + std::min(Unit, Groups % Device.Units);
}

Seat Plan::seatOf(const Point &Group) const {
  uint64_t Linear = linearize(Group, GroupCounts);
  // The group is the `Turn`th that its unit takes.
  uint64_t Unit = Linear % Device.Units, Turn = Linear / Device.Units;
  if (Device.TakesRuns) {
    auto Units = seq<uint64_t>(Device.Units);
    Unit = *partition_point(
        Units, [&](uint64_t U) { return firstOfRun(U + 1) <= Linear; });
    Turn = Linear - firstOfRun(Unit);
  }
  return {Unit, Turn / GroupsPerUnit, Turn % GroupsPerUnit * lanesPerGroup()};
}

Expected<Placement> Plan::findLane(const Point &GlobalId) const {
  ItemIds Ids{GlobalId};
  for (unsigned D : seq(3)) {
    uint64_t Position = GlobalId[D] - Offset[D];
    if (Position >= Global[D])
      return refuse("item ({0}) is outside the range", format(GlobalId, ", "));
    Ids.Group[D] = Position / Local[D];
    Ids.Local[D] = Position % Local[D];
  }
  Seat Where = seatOf(Ids.Group);
  Where.Lane += linearize(Ids.Local, Local);
  return Placement{Where, Ids};
}

Expected<Placement> Plan::findItem(const Seat &Where) const {
  using Bound = std::tuple<StringRef, uint64_t, uint64_t>;
  for (auto [Name, Value, Count] :
       {Bound("unit", Where.Unit, Device.Units),
        Bound("batch", Where.Batch, Batches),
        Bound("lane", Where.Lane, GroupsPerUnit * lanesPerGroup())})
    if (Value >= Count)
      return refuse("there is no {0} {1}: the last is {2}", Name, Value,
                    Count - 1);

  uint64_t Turn = Where.Batch * GroupsPerUnit + Where.Lane / lanesPerGroup();
  uint64_t Linear = Turn * Device.Units + Where.Unit, End = Groups;
  if (Device.TakesRuns) {
    Linear = firstOfRun(Where.Unit) + Turn;
    End = firstOfRun(Where.Unit + 1);
  }
  uint64_t InGroup = Where.Lane % lanesPerGroup();
  if (Linear >= End || InGroup >= GroupItems)
    return Placement{Where};

  ItemIds Ids{
      {}, delinearize(InGroup, Local), delinearize(Linear, GroupCounts)};
  for (unsigned D : seq(3)) {
    uint64_t Position = Ids.Group[D] * Local[D] + Ids.Local[D];
    if (Position >= Global[D])
      return Placement{Where};
    Ids.Global[D] = Offset[D] + Position;
  }
  return Placement{Where, Ids};
}
