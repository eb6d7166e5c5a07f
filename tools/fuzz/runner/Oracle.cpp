// Fibers switch by _longjmp, which unlike swapcontext makes no system call. The
// fortified version refuses to change stacks.
#undef _FORTIFY_SOURCE

#include "Oracle.h"
#include "protocol.h"

#include <algorithm>
#include <array>
#include <csetjmp>
#include <span>
#include <ucontext.h>

using namespace weft::fuzz;

using Size3 = std::array<uint64_t, 3>;

namespace {

struct Fiber {
  enum { Ready, AwaitsGroup, AwaitsSubGroup, AwaitsMask, Done } State;
  Size3 Id;
  /// The call of oracle_meet that it waits in.
  const void *Caller;
  int Operation;
  int64_t Value, Argument, Result;
  /// Where oracle_convene puts the values of a warp.
  int64_t *Values;

  bool Started;
  jmp_buf Resume;
  alignas(64) char Stack[256 << 10];
};

} // namespace

static std::array<Fiber, 256> Fibers;
static jmp_buf Scheduler;
static Fiber *Current;
static const std::function<void()> *ItemBody;
static weft_range TheRange;
static Size3 Group, GroupSize;
static unsigned Lanes;

static void yield() {
  if (!_setjmp(Current->Resume))
    _longjmp(Scheduler, 1);
}

/// A fiber serves one item of each group in turn.
static void fiberMain() {
  for (;;) {
    (*ItemBody)();
    Current->State = Fiber::Done;
    yield();
  }
}

static void resume(Fiber &F) {
  Current = &F;
  if (_setjmp(Scheduler))
    return;
  if (F.Started)
    _longjmp(F.Resume, 1);
  F.Started = true;
  ucontext_t Context;
  getcontext(&Context);
  Context.uc_stack = {F.Stack, 0, sizeof F.Stack};
  makecontext(&Context, fiberMain, 0);
  setcontext(&Context);
}

uint64_t oracle_query(int What, uint32_t Dim) {
  if (What == SubGroupSize)
    return Lanes;
  // In the order of Query.
  const uint64_t *Tables[] = {Current->Id.data(), Group.data(),
                              GroupSize.data(),   TheRange.local,
                              TheRange.global,    TheRange.offset};
  return Tables[What][Dim];
}

int64_t oracle_meet(int SubGroup, int Operation, int64_t Value,
                    int64_t Argument) {
  Current->State = SubGroup ? Fiber::AwaitsSubGroup : Fiber::AwaitsGroup;
  Current->Caller = __builtin_return_address(0);
  Current->Operation = Operation;
  Current->Value = Value;
  Current->Argument = Argument;
  yield();
  return Current->Result;
}

uint32_t oracle_convene(uint32_t Mask, int Kind, int64_t Value,
                        int64_t *Values) {
  Current->State = Fiber::AwaitsMask;
  Current->Operation = Kind;
  Current->Value = Value;
  Current->Argument = Mask;
  Current->Values = Values;
  yield();
  return Current->Result;
}

void oracle_pause() { yield(); }

static void combine(std::span<Fiber> Items) {
  int Operation = Items[0].Operation;
  int64_t Total = Items[0].Argument;
  for (Fiber &F : Items) {
    int64_t Before = Total;
    Total = Operation & Add   ? Total + F.Value
            : Operation & Min ? std::min(Total, F.Value)
                              : std::max(Total, F.Value);
    F.Result = Operation & Exclusive ? Before : Total;
  }
  if (Operation & Reduce)
    for (Fiber &F : Items)
      F.Result = Total;
}

static bool isDone(const Fiber &F) { return F.State == Fiber::Done; }
static bool isReady(const Fiber &F) { return F.State == Fiber::Ready; }

static std::span<Fiber> getSubGroup(std::span<Fiber> Items, size_t Member) {
  size_t Start = Member / Lanes * Lanes;
  return Items.subspan(Start, std::min<size_t>(Lanes, Items.size() - Start));
}

/// Lets the items go on if all that have not returned wait in one place.
static void release(std::span<Fiber> Items, int State) {
  auto First = std::ranges::find_if_not(Items, isDone);
  if (First == Items.end())
    return;
  bool IsPlain = First->Operation == Wait || First->Operation == WaitAnywhere;
  for (Fiber &F : Items) {
    // Only a plain barrier counts a returned item as arrived.
    if (isDone(F) && IsPlain)
      continue;
    if (F.State != State || F.Operation != First->Operation)
      return;
    std::span<Fiber> Peers = F.Operation == WaitAnywhere
                                 ? getSubGroup(Items, &F - Items.data())
                                 : Items;
    if (F.Caller != std::ranges::find_if_not(Peers, isDone)->Caller)
      return;
  }

  if (First->Operation == Fetch)
    for (Fiber &F : Items)
      F.Result = Items[F.Argument].Value;
  else if (!IsPlain)
    combine(Items);
  for (Fiber &F : Items)
    if (!isDone(F))
      F.State = Fiber::Ready;
}

/// Lets the lanes of \p Member's mask go on, if all of them have come.
static void convene(std::span<Fiber> Warp, const Fiber &Member) {
  uint32_t Present = 0;
  int64_t Values[32] = {};
  for (size_t Lane = 0; Lane < Warp.size(); ++Lane) {
    const Fiber &F = Warp[Lane];
    if (!(Member.Argument >> Lane & 1) || isDone(F))
      continue;
    if (F.State != Fiber::AwaitsMask || F.Operation != Member.Operation ||
        F.Argument != Member.Argument)
      return;
    Present |= 1u << Lane;
    Values[Lane] = F.Value;
  }
  for (size_t Lane = 0; Lane < Warp.size(); ++Lane)
    if (Fiber &F = Warp[Lane]; Present >> Lane & 1) {
      std::ranges::copy(Values, F.Values);
      F.Result = Present;
      F.State = Fiber::Ready;
    }
}

static Size3 unflatten(uint64_t Index, const Size3 &Size) {
  return {Index % Size[0], Index / Size[0] % Size[1],
          Index / Size[0] / Size[1]};
}

static uint64_t volume(const Size3 &Size) {
  return Size[0] * Size[1] * Size[2];
}

static bool runGroup(bool Backwards) {
  size_t Count = volume(GroupSize);
  std::span<Fiber> Items(Fibers.data(), Count);
  for (size_t I = 0; I < Count; ++I) {
    Fibers.at(I).State = Fiber::Ready;
    Fibers[I].Id = unflatten(I, GroupSize);
  }
  while (std::ranges::any_of(Items, isReady)) {
    for (size_t I = 0; I < Count; ++I)
      if (Fiber &F = Items[Backwards ? Count - 1 - I : I]; isReady(F))
        resume(F);
    release(Items, Fiber::AwaitsGroup);
    for (size_t I = 0; I < Count; I += Lanes)
      release(getSubGroup(Items, I), Fiber::AwaitsSubGroup);
    for (size_t I = 0; I < Count; ++I)
      if (Items[I].State == Fiber::AwaitsMask)
        convene(getSubGroup(Items, I), Items[I]);
  }
  // A fiber that is stuck starts afresh next time.
  for (Fiber &F : Items)
    F.Started = isDone(F);
  return std::ranges::all_of(Items, &Fiber::Started);
}

bool weft::fuzz::runOracle(const std::function<void()> &Item,
                           const weft_range &R, unsigned SubGroupSize,
                           bool Backwards) {
  ItemBody = &Item;
  TheRange = R;
  Lanes = SubGroupSize;
  Size3 Groups;
  for (int D = 0; D < 3; ++D)
    Groups[D] = (R.global[D] - 1) / R.local[D] + 1;
  for (uint64_t I = 0, Count = volume(Groups); I < Count; ++I) {
    Group = unflatten(Backwards ? Count - 1 - I : I, Groups);
    for (int D = 0; D < 3; ++D)
      GroupSize[D] = std::min(R.local[D], R.global[D] - Group[D] * R.local[D]);
    if (!runGroup(Backwards))
      return false;
  }
  return true;
}
