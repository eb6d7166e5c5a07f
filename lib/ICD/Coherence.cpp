#include "Coherence.h"
#include "Command.h"

namespace weft::icd {

Coherence::Coherence(Memory &Root, bool HostHasContents)
    : Root(Root), Segments{{0, {}}, {Root.Span.Size, {}}} {
  if (HostHasContents)
    Segments[0][&Device::cpu()] = nullptr;
}

Coherence::SegmentMap::iterator Coherence::splitAt(size_t Offset) {
  const Holders &Enclosing = std::prev(Segments.upper_bound(Offset))->second;
  return Segments.try_emplace(Offset, Enclosing).first;
}

void Coherence::fetch(Command &Cmd, Device &To, Extent Part, Holders &Current) {
  if (Current.contains(&To))
    return;
  // Every copy has the host on one side, and runs on the other side's queue.
  if (!To.isCPU())
    fetch(Cmd, Device::cpu(), Part, Current);
  Device &From = To.isCPU() ? *Current.begin()->first : Device::cpu();

  weft_event *After[] = {Cmd.readiness(), Current[&From].get()};
  weft_wait_list Wait{After, After[1] ? 2u : 1u};
  weft_event *Done;
  Root.Ctx->check(
      weft_enqueue_copy(Root.Ctx->transferQueue(To.isCPU() ? From : To),
                        weft_in_buffer(Root.bufferOn(To), Part.Offset),
                        weft_in_buffer(Root.bufferOn(From), Part.Offset),
                        Part.Size, &Wait, &Done));
  Current[&To].reset(Done, weft_event_release);
}

void Coherence::acquire(Command &Cmd, Device &On, Extent Part, Access How) {
  if (!Part.Size)
    return;
  std::lock_guard Guard(Lock);
  auto End = splitAt(Part.end());
  auto Begin = splitAt(Part.Offset);
  for (auto It = Begin; It != End; ++It) {
    auto &[Offset, Current] = *It;
    if (!Current.empty())
      fetch(Cmd, On, {Offset, std::next(It)->first - Offset}, Current);
    else if (How == Access::Read)
      continue;

    std::shared_ptr<weft_event> &Arrival = Current[&On];
    if (Arrival && weft_event_status(Arrival.get()) == WEFT_COMPLETE)
      Arrival.reset();
    if (Arrival)
      Cmd.waitFor(Arrival.get());
    if (How == Access::Write)
      std::erase_if(Current, [&](auto &Held) { return Held.first != &On; });
  }

  // Many small writes must not leave many segments for good.
  for (auto It = std::next(Begin); It != End;)
    It = It->second == std::prev(It)->second ? Segments.erase(It)
                                             : std::next(It);
}

} // namespace weft::icd
