#include "Coherence.h"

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

weft_result Coherence::fetchSegment(Device &To, Extent Part, Holders &Current,
                                    rt::Preparation::Events &Pending) {
  for (auto It = Current.begin(); It != Current.end();) {
    int32_t Status = It->second ? weft_event_status(It->second.get()) : 0;
    if (Status == WEFT_COMPLETE)
      It->second.reset();
    It = Status < 0 ? Current.erase(It) : std::next(It);
  }
  if (Current.empty())
    return WEFT_SUCCESS;

  // Every copy has the host on one side, and runs on the other side's queue.
  Device &Host = Device::cpu();
  auto OnHost = Current.find(&Host);
  bool HostHasIt = OnHost != Current.end() && !OnHost->second;
  Device &Next = HostHasIt || Current.contains(&To) ? To : Host;
  if (!Current.contains(&Next)) {
    auto HasArrived = [](const auto &Holder) { return !Holder.second; };
    Device &From =
        HostHasIt ? Host : *std::ranges::find_if(Current, HasArrived)->first;
    weft_event *Started;
    if (weft_result Failed =
            weft_enqueue_copy(Root.Ctx->transferQueue(HostHasIt ? Next : From),
                              weft_in_buffer(Root.bufferOn(Next), Part.Offset),
                              weft_in_buffer(Root.bufferOn(From), Part.Offset),
                              Part.Size, nullptr, &Started))
      return Failed;
    std::shared_ptr<weft_event> Arrival(Started, weft_event_release);
    Current[&Next] = std::move(Arrival);
  }
  if (const std::shared_ptr<weft_event> &Arrival = Current[&Next])
    Pending.push_back(Arrival);
  return WEFT_SUCCESS;
}

weft_result Coherence::fetch(Device &To, Extent Part,
                             rt::Preparation::Events &Pending) {
  std::lock_guard Guard(Lock);
  auto End = splitAt(Part.end());
  auto Begin = splitAt(Part.Offset);
  for (auto It = Begin; It != End; ++It) {
    Extent Segment{It->first, std::next(It)->first - It->first};
    if (weft_result Failed = fetchSegment(To, Segment, It->second, Pending))
      return Failed;
  }
  // Many small reads must not leave many segments for good.
  for (auto It = std::next(Begin); It != End;)
    It = It->second == std::prev(It)->second ? Segments.erase(It)
                                             : std::next(It);
  return WEFT_SUCCESS;
}

void Coherence::claim(Device &On, Extent Part) {
  Holders Only{{&On, nullptr}};
  std::lock_guard Guard(Lock);
  auto End = splitAt(Part.end());
  auto Begin = splitAt(Part.Offset);
  Begin->second = std::move(Only);
  Segments.erase(std::next(Begin), End);
}

weft_result Demands::advance(Events &Pending) {
  for (const Demand &D : All)
    if (weft_result Failed = D.Root->contents().fetch(*D.On, D.Part, Pending))
      return Failed;
  // Until every copy has arrived, the command may yet fail, and the contents
  // must then still be where they were.
  if (Pending.empty())
    for (const Demand &D : All)
      if (D.How == Access::Write)
        D.Root->contents().claim(*D.On, D.Part);
  return WEFT_SUCCESS;
}

} // namespace weft::icd
