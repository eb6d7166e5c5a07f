#include "Mappings.h"

#include <algorithm>

namespace weft::icd {

MappingTable::Place MappingTable::reserve(const Mapping &Map) {
  std::lock_guard Guard(Lock);
  auto Collides = [&](const Mapping &Other) {
    return Other.IsExclusive &&
           (Other.Pixels && Map.Pixels ? Other.Pixels->overlaps(*Map.Pixels)
                                       : Other.Part.overlaps(Map.Part));
  };
  require(!Map.IsExclusive || std::ranges::none_of(All, Collides),
          CL_INVALID_OPERATION);
  return All.insert(All.end(), Map);
}

void *MappingTable::settle(Place Entry, void *Pointer) {
  std::lock_guard Guard(Lock);
  if (Pointer)
    Entry->Pointer = Pointer;
  else
    All.erase(Entry);
  return Pointer;
}

std::list<Mapping> MappingTable::take(cl_mem Owner, void *Pointer) {
  std::lock_guard Guard(Lock);
  auto Found = std::ranges::find_if(All, [&](const Mapping &Map) {
    return Map.Owner == Owner && Map.Pointer == Pointer;
  });
  require(Pointer && Found != All.end(), CL_INVALID_VALUE);
  std::list<Mapping> Taken;
  Taken.splice(Taken.end(), All, Found);
  return Taken;
}

size_t MappingTable::count(cl_mem Owner) {
  std::lock_guard Guard(Lock);
  return std::ranges::count(All, Owner, &Mapping::Owner);
}

void MappingTable::drop(cl_mem Owner) {
  std::lock_guard Guard(Lock);
  All.remove_if([&](const Mapping &Map) { return Map.Owner == Owner; });
}

} // namespace weft::icd
