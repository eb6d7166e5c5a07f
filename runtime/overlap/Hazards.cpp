#include "overlap/Hazards.h"

#include <cassert>

using namespace weft::rt;

void Hazards::find(std::span<const Touch> Touches,
                   std::vector<uint32_t> &Into) const {
  for (const Touch &T : Touches) {
    assert(T.Begin < T.End && "touches must be coalesced");
    for (auto It = std::prev(Segments.upper_bound(T.Begin));
         It != Segments.end() && It->first < T.End; ++It) {
      const auto &[Writers, Readers] = It->second;
      Into.insert(Into.end(), Writers.begin(), Writers.end());
      if (T.Writes)
        Into.insert(Into.end(), Readers.begin(), Readers.end());
    }
  }
}

Hazards::SegmentMap::iterator Hazards::splitAt(uintptr_t Address) {
  auto Next = Segments.upper_bound(Address), Enclosing = std::prev(Next);
  if (Enclosing->first == Address)
    return Enclosing;
  return Segments.emplace_hint(Next, Address, Enclosing->second);
}

void Hazards::note(const Touch &T, uint32_t Number) {
  for (auto It = splitAt(T.Begin), End = splitAt(T.End); It != End; ++It) {
    auto &[Writers, Readers] = It->second;
    // Whatever waits for this slab waits for those of earlier launches too.
    if (T.Writes && (Writers.empty() || Writers.back() < Count)) {
      Writers.clear();
      Readers.clear();
    }
    (T.Writes ? Writers : Readers).push_back(Number);
  }
}

void Hazards::add(std::span<const Slab> Slabs) {
  // Writes go first, or they would displace the reads of their own launch.
  for (bool Writes : {true, false})
    for (uint32_t I = 0; I != Slabs.size(); ++I)
      for (const Touch &T : Slabs[I].Touches)
        if (T.Writes == Writes)
          note(T, Count + I);
  Count += Slabs.size();
}
