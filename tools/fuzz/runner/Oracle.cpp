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
  enum { Ready, AwaitsGroup, AwaitsSubGroup, Done } State;
  Size3 Id;
  /// The call of oracle_meet that it waits in.
  const void *Caller;
  int Operation;
  int64_t Value, Argument, Result;

  bool Started;
  jmp_buf Resume;
  alignas(64) char Stack[64 << 10];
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

extern "C" [[gnu::visibility("default")]] uint64_t oracle_query(int What,
                                                                uint32_t Dim) {
  if (What == SubGroupSize)
    return Lanes;
  // In the order of Query.
  const uint64_t *Tables[] = {Current->Id.data(), Group.data(),
                              GroupSize.data(),   TheRange.local,
                              TheRange.global,    TheRange.offset};
  return Tables[What][Dim];
}

extern "C" [[gnu::visibility("default")]] int64_t
oracle_meet(int SubGroup, int Operation, int64_t Value, int64_t Argument) {
  Current->State = SubGroup ? Fiber::AwaitsSubGroup : Fiber::AwaitsGroup;
  Current->Caller = __builtin_return_address(0);
  Current->Operation = Operation;
  Current->Value = Value;
  Current->Argument = Argument;
  yield();
  return Current->Result;
}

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

/// Lets the items go on if all that have not returned wait in one place.
static bool release(std::span<Fiber> Items, int State) {
  auto IsDone = [](const Fiber &F) { return F.State == Fiber::Done; };
  auto First = std::ranges::find_if_not(Items, IsDone);
  if (First == Items.end())
    return false;
  // Only a plain barrier counts a returned item as arrived.
  if (!std::ranges::all_of(Items, [&](const Fiber &F) {
        return IsDone(F) ? First->Operation == Wait
                         : F.State == State && F.Caller == First->Caller;
      }))
    return false;

  if (First->Operation == Fetch)
    for (Fiber &F : Items)
      F.Result = Items[F.Argument].Value;
  else if (First->Operation != Wait)
    combine(Items);
  for (Fiber &F : Items)
    if (!IsDone(F))
      F.State = Fiber::Ready;
  return true;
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
  for (bool Progress = true; Progress;) {
    for (size_t I = 0; I < Count; ++I)
      if (Fiber &F = Items[Backwards ? Count - 1 - I : I];
          F.State == Fiber::Ready)
        resume(F);
    Progress = release(Items, Fiber::AwaitsGroup);
    for (size_t I = 0; I < Count; I += Lanes)
      Progress |= release(Items.subspan(I, std::min<size_t>(Lanes, Count - I)),
                          Fiber::AwaitsSubGroup);
  }
  // A fiber that is stuck starts afresh next time.
  for (Fiber &F : Items)
    F.Started = F.State == Fiber::Done;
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
