#include "check/Checker.h"
#include "check/Faults.h"
#include "check/Races.h"
#include "overlap/Footprint.h"

#include <csetjmp>
#include <cstdio>
#include <optional>

using namespace weft::rt;

static constexpr uint64_t UnknownOffset = 1ull << 62;

static weft_check_bounds getUnknownBounds(uint64_t Address) {
  return {UnknownOffset + Address % 16, 2 * UnknownOffset};
}

static weft_check_bounds findBounds(const void *Pointer) {
  if (!Pointer)
    return {0, 0};
  weft_buffer *Buffer = weft_buffer_find(Pointer);
  if (!Buffer)
    return getUnknownBounds(uintptr_t(Pointer));
  return {uintptr_t(Pointer) - uintptr_t(weft_buffer_address(Buffer)),
          weft_buffer_size(Buffer)};
}

static std::vector<weft_check_bounds> getParamBounds(const Launch &L) {
  // A null argument has no extent, so nothing is within its bounds.
  std::vector<weft_check_bounds> Bounds(L.Kernel->param_count);
  for (const Extent &E : L.Extents) {
    uint64_t Pointer = pointerAt(L, E.Param);
    Bounds[E.Param] =
        E.End == UINTPTR_MAX
            ? getUnknownBounds(Pointer)
            : weft_check_bounds{Pointer - E.Begin, E.End - E.Begin};
  }
  for (const Extent &E : L.LocalExtents)
    Bounds[E.Param] = {0, E.End - E.Begin};
  return Bounds;
}

namespace {

/// What one thread's kernel code reports to, one group at a time.
class GroupWatcher : public weft_checker {
public:
  GroupWatcher(const Launch &L, const weft_check_bounds *Params, FaultLog &Log);

  void run(weft_geometry Geometry, const Id3 &NewGroup, void *NewArena);

private:
  static GroupWatcher &from(weft_checker *Base) {
    return *static_cast<GroupWatcher *>(Base);
  }
  static void onOutOfBounds(weft_checker *Base, const weft_check_site *Site,
                            uint64_t Item, const char *Object, uint64_t Offset,
                            uint64_t Bytes, uint64_t ObjectSize);
  static void onMisaligned(weft_checker *Base, const weft_check_site *Site,
                           uint64_t Item, const char *Object, uint64_t Offset,
                           uint64_t Bytes, uint64_t Alignment);
  static void onAccessLocal(weft_checker *Base, const weft_check_site *Site,
                            uint64_t Item, const char *Object, uint64_t Offset,
                            uint64_t Bytes, const void *Address,
                            uint64_t Value);
  static void onArrive(weft_checker *Base, const weft_check_site *Site,
                       uint64_t Item);
  static void onDepart(weft_checker *Base, uint64_t Item);
  void claimFootprint(const weft_group_range &Groups);
  void openBarrier();
  void report(const Fault &F);
  /// Calls \p Step, and abandons the group if memory runs out: no exception can
  /// pass through kernel code.
  template <typename Fn> void attempt(Fn Step);

  const Launch &TheLaunch;
  FaultLog &Log;
  RaceDetector Races;
  std::optional<Footprint> Claimed;
  std::vector<weft_check_bounds> Claims;
  /// Kernel code has nothing to unwind, so a group can be left by a jump.
  std::jmp_buf Abandon;

  Id3 Group = {};
  void *Arena = nullptr;

  struct Progress {
    uint64_t Arrivals = 0, Departures = 0;
    /// The first barrier that the group passed without this item.
    Action Missed;
    /// For the first item of a sub-group: where one of it waits, and at which
    /// of the group's barriers.
    Action SubGroupWaiting;
    uint64_t SubGroupRound = 0;
  };
  std::vector<Progress> Items;
  /// The barriers that the group has passed, and the items at the next one.
  uint64_t Passed = 0, Waiting = 0;
  Action FirstWaiting;
};

} // namespace

GroupWatcher::GroupWatcher(const Launch &L, const weft_check_bounds *Params,
                           FaultLog &Log)
    : TheLaunch(L), Log(Log), Races(L.Kernel->sub_group_size) {
  params = Params;
  find_offset = [](const void *Pointer) { return findBounds(Pointer).offset; };
  find_size = [](const void *Pointer) { return findBounds(Pointer).size; };
  out_of_bounds = onOutOfBounds;
  misaligned = onMisaligned;
  outside_image = [](weft_checker *Base, const weft_check_site *Site,
                     uint64_t Item, const char *Object, double X, double Y,
                     double Z, uint32_t Width, uint32_t Height,
                     uint32_t Depth) {
    from(Base).report({.What = Fault::OutsideImage,
                       .Group = from(Base).Group,
                       .Culprit = {Site, Item},
                       .Object = Object,
                       .Place = {X, Y, Z},
                       .ImageSize = {Width, Height, Depth}});
  };
  if (footprintOf(L))
    Claims.resize(Claimed.emplace(L).accesses().size());
  claims = Claims.data();
  beyond_footprint = [](weft_checker *Base, const weft_check_site *Site,
                        uint64_t Item, const char *Object, uint64_t Offset,
                        uint64_t Bytes) {
    if (Bytes)
      from(Base).report({Fault::BeyondFootprint, from(Base).Group,
                         Action{Site, Item}, Action{}, Object, Offset, Bytes});
  };
  access_local = onAccessLocal;
  arrive = onArrive;
  depart = onDepart;
  sub_group_barrier = [](weft_checker *Base, uint64_t Item) {
    from(Base).attempt([&] { from(Base).Races.subGroupBarrier(Item); });
  };
}

void GroupWatcher::claimFootprint(const weft_group_range &Groups) {
  std::span Touches = Claimed->of(itemsOf(TheLaunch.Geometry, Groups));
  for (size_t I = 0; I != Claims.size(); ++I) {
    uint32_t Param = Claimed->accesses()[I].param;
    uint64_t FromPointer = Touches[I].Begin - pointerAt(TheLaunch, Param);
    Claims[I] = {params[Param].offset + FromPointer, Touches[I].bytes()};
  }
}

void GroupWatcher::run(weft_geometry Geometry, const Id3 &NewGroup,
                       void *NewArena) {
  Group = NewGroup;
  Arena = NewArena;
  Id3 Size = getGroupSize(Geometry, Group);
  Items.assign(Size[0] * Size[1] * Size[2], {});
  Passed = Waiting = 0;
  Races.groupBarrier();

  Geometry.checker = this;
  auto [X, Y, Z] = Group;
  weft_group_range One = {{X, Y, Z}, {X + 1, Y + 1, Z + 1}};
  if (Claimed)
    claimFootprint(One);
  if (!setjmp(Abandon))
    TheLaunch.Kernel->entry(TheLaunch.Args.data(), &Geometry, &One, Arena);
}

template <typename Fn> void GroupWatcher::attempt(Fn Step) {
  try {
    return Step();
  } catch (const std::bad_alloc &) {
    Log.RanOutOfMemory = true;
  }
  std::longjmp(Abandon, 1);
}

void GroupWatcher::report(const Fault &F) {
  attempt([&] { Log.add(F); });
  // Past a divergent barrier, items would run on values that they never made.
  if (F.What == Fault::DivergentBarrier || Log.overflowed())
    std::longjmp(Abandon, 1);
}

void GroupWatcher::onOutOfBounds(weft_checker *Base,
                                 const weft_check_site *Site, uint64_t Item,
                                 const char *Object, uint64_t Offset,
                                 uint64_t Bytes, uint64_t ObjectSize) {
  GroupWatcher &Self = from(Base);
  // A block copy of no bytes may point anywhere.
  if (Bytes)
    Self.report({Fault::OutOfBounds, Self.Group, Action{Site, Item}, Action{},
                 Object, Offset, Bytes, ObjectSize});
}

void GroupWatcher::onMisaligned(weft_checker *Base, const weft_check_site *Site,
                                uint64_t Item, const char *Object,
                                uint64_t Offset, uint64_t Bytes,
                                uint64_t Alignment) {
  GroupWatcher &Self = from(Base);
  // Of memory with unknown bounds, only the place within 16 bytes is known.
  if (Offset >= UnknownOffset / 2)
    Offset %= 16;
  if (Bytes)
    Self.report({Fault::Misaligned, Self.Group, Action{Site, Item}, Action{},
                 Object, Offset, Bytes, /*ObjectSize=*/0, Alignment});
}

void GroupWatcher::onAccessLocal(weft_checker *Base,
                                 const weft_check_site *Site, uint64_t Item,
                                 const char *Object, uint64_t Offset,
                                 uint64_t Bytes, const void *Address,
                                 uint64_t Value) {
  GroupWatcher &Self = from(Base);
  Action Now = {Site, Item};
  uint64_t InArena = uintptr_t(Address) - uintptr_t(Self.Arena);
  if (InArena >= Self.TheLaunch.ScratchBytes)
    return;
  std::optional<Action> Other;
  Self.attempt([&] { Other = Self.Races.access(Now, InArena, Bytes, Value); });
  if (Other)
    Self.report({Fault::Race, Self.Group, Now, *Other, Object, Offset, Bytes});
}

void GroupWatcher::onArrive(weft_checker *Base, const weft_check_site *Site,
                            uint64_t Item) {
  GroupWatcher &Self = from(Base);
  Action Now = {Site, Item};
  Progress &Own = Self.Items[Item];
  if (Own.Arrivals++ != Self.Passed)
    Self.report({Fault::DivergentBarrier, Self.Group, Own.Missed, Now});
  if (Self.Waiting++ == 0)
    Self.FirstWaiting = Now;
  // In CUDA only the threads of one warp must be at the same call.
  Action *Expected = &Self.FirstWaiting;
  if (Site->flags & WEFT_CHECK_RETURNS_ARRIVE) {
    Progress &First =
        Self.Items[Item - Item % Self.TheLaunch.Kernel->sub_group_size];
    if (std::exchange(First.SubGroupRound, Own.Arrivals) != Own.Arrivals)
      First.SubGroupWaiting = Now;
    Expected = &First.SubGroupWaiting;
  }
  if (Site != Expected->Site)
    Self.report({Fault::DivergentBarrier, Self.Group, *Expected, Now});
}

void GroupWatcher::onDepart(weft_checker *Base, uint64_t Item) {
  GroupWatcher &Self = from(Base);
  if (Self.Items[Item].Departures++ == Self.Passed)
    Self.openBarrier();
}

/// The first item leaves the barrier, so all that will ever come have come.
void GroupWatcher::openBarrier() {
  for (uint64_t Item = 0; Waiting < Items.size() && Item < Items.size(); ++Item)
    if (Items[Item].Arrivals == Passed) {
      if (!(FirstWaiting.Site->flags & WEFT_CHECK_RETURNS_ARRIVE))
        report({Fault::DivergentBarrier, Group, FirstWaiting,
                Action{nullptr, Item}});
      Items[Item].Missed = FirstWaiting;
    }
  ++Passed;
  Waiting = 0;
  Races.groupBarrier();
}

struct Checker::State {
  explicit State(const Launch &L) : TheLaunch(L), Params(getParamBounds(L)) {}

  std::unique_ptr<GroupWatcher> takeWatcher() {
    std::lock_guard Guard(Lock);
    if (Spare.empty())
      return std::make_unique<GroupWatcher>(TheLaunch, Params.data(), Log);
    std::unique_ptr<GroupWatcher> Watcher = std::move(Spare.back());
    Spare.pop_back();
    return Watcher;
  }

  const Launch &TheLaunch;
  std::vector<weft_check_bounds> Params;
  FaultLog Log;
  /// Guards Spare.
  std::mutex Lock;
  /// Reused from range to range, since their histories are large.
  std::vector<std::unique_ptr<GroupWatcher>> Spare;
};

Checker::Checker(const Launch &TheLaunch)
    : Shared(std::make_unique<State>(TheLaunch)) {}

Checker::~Checker() = default;

void Checker::run(const weft_geometry &Geometry, const weft_group_range &Groups,
                  void *Arena) noexcept try {
  std::unique_ptr<GroupWatcher> Watcher = Shared->takeWatcher();
  for (uint64_t Z = Groups.begin[2]; Z < Groups.end[2]; ++Z)
    for (uint64_t Y = Groups.begin[1]; Y < Groups.end[1]; ++Y)
      for (uint64_t X = Groups.begin[0];
           X < Groups.end[0] && !Shared->Log.overflowed(); ++X)
        Watcher->run(Geometry, {X, Y, Z}, Arena);
  std::lock_guard Guard(Shared->Lock);
  Shared->Spare.push_back(std::move(Watcher));
} catch (const std::bad_alloc &) {
  Shared->Log.RanOutOfMemory = true;
}

Error Checker::finish() noexcept {
  size_t Count = Shared->Log.distinctFaults();
  if (Count == 0 && !Shared->Log.RanOutOfMemory)
    return {};
  try {
    const Launch &L = Shared->TheLaunch;
    if (Count == 0)
      fail(WEFT_ERROR_OUT_OF_MEMORY,
           "checked mode ran out of memory in kernel '%s'", L.Kernel->name);
    std::fputs(Shared->Log.print(L.Kernel->name, L.Geometry).c_str(), stderr);
    fail(WEFT_ERROR_CHECK, "checked mode found %zu fault%s in kernel '%s'",
         Count, Count == 1 ? "" : "s", L.Kernel->name);
  } catch (...) {
    return currentError();
  }
}
