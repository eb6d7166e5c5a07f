#include "check/Races.h"

#include <bit>

using namespace weft::rt;

RaceDetector::RaceDetector(uint32_t SubGroupSize)
    : SubGroupShift(std::countr_zero(SubGroupSize)),
      LastSubGroupBarrier(WEFT_MAX_GROUP_ITEMS) {}

inline RaceDetector::History &RaceDetector::getHistory(uint64_t Unit) {
  size_t Page = Unit / PageUnits;
  if (Page >= Pages.size()) [[unlikely]]
    Pages.resize(Page + 1);
  if (!Pages[Page]) [[unlikely]]
    Pages[Page] = std::make_unique<History[]>(PageUnits);
  return Pages[Page][Unit % PageUnits];
}

inline bool RaceDetector::unordered(const Stamp &Earlier, uint64_t Item) const {
  if (Earlier.Time <= LastGroupBarrier || Earlier.Item == Item)
    return false;
  return !sameSubGroup(Earlier.Item, Item) ||
         Earlier.Time > LastSubGroupBarrier[Item >> SubGroupShift];
}

inline const RaceDetector::Stamp *
RaceDetector::findConflict(const History &Past, Action Now,
                           bool Repeats) const {
  bool Writes = Now.Site->flags & WEFT_CHECK_WRITE;
  bool Atomic = Now.Site->flags & WEFT_CHECK_ATOMIC;
  if (!Repeats && unordered(Past.Write, Now.Item))
    return &Past.Write;
  for (int I = 0; I < 2; ++I) {
    if (Writes && unordered(Past.Reads[I], Now.Item))
      return &Past.Reads[I];
    if (!Atomic && unordered(Past.AtomicWrites[I], Now.Item))
      return &Past.AtomicWrites[I];
    if (Writes && !Atomic && unordered(Past.AtomicReads[I], Now.Item))
      return &Past.AtomicReads[I];
  }
  return nullptr;
}

inline void RaceDetector::record(Witnesses &Past, Stamp Now) const {
  // A witness from another sub-group is the better one: no sub-group barrier
  // can order it.
  bool KeepOlder = Past[1].Time > LastGroupBarrier &&
                   !sameSubGroup(Past[1].Item, Now.Item) &&
                   sameSubGroup(Past[0].Item, Now.Item);
  if (Past[0].Item != Now.Item && !KeepOlder)
    Past[1] = Past[0];
  Past[0] = Now;
}

std::optional<Action> RaceDetector::access(Action Now, uint64_t Offset,
                                           uint64_t Bytes, uint64_t Value) {
  uint32_t Flags = Now.Site->flags, Shift = Now.Site->unit_shift;
  if (Flags & WEFT_CHECK_LOCK_STEP)
    subGroupBarrier(Now.Item);

  Stamp New = {Now.Site, ++Clock, Now.Item};
  std::optional<Action> Race;
  for (uint64_t Unit = Offset >> Shift; Unit < (Offset + Bytes) >> Shift;
       ++Unit) {
    History &Past = getHistory(Unit);
    bool Repeats = Flags & WEFT_CHECK_VALUE && Past.ValueBytes == Bytes &&
                   Past.Value == Value;
    if (const Stamp *Conflict = findConflict(Past, Now, Repeats))
      Race = {Conflict->Site, Conflict->Item};
    if (Flags & WEFT_CHECK_ATOMIC) {
      record(Flags & WEFT_CHECK_WRITE ? Past.AtomicWrites : Past.AtomicReads,
             New);
    } else if (Flags & WEFT_CHECK_WRITE) {
      Past.Write = New;
      Past.Value = Value;
      Past.ValueBytes = Flags & WEFT_CHECK_VALUE ? Bytes : 0;
    } else {
      record(Past.Reads, New);
    }
  }

  if (Flags & WEFT_CHECK_LOCK_STEP)
    subGroupBarrier(Now.Item);
  return Race;
}
