#include "cpu/CoreSet.h"

#include <algorithm>
#include <cerrno>

using namespace weft::rt;

CoreSet CoreSet::of(pid_t Thread) {
  constexpr size_t MaxParts = 1024;
  CoreSet Set;
  for (size_t Count = 1; Count <= MaxParts; Count *= 2) {
    Set.Parts.resize(Count);
    if (sched_getaffinity(Thread, Set.bytes(), Set.Parts.data()) == 0)
      return Set;
    if (errno != EINVAL)
      break;
  }
  return {};
}

void CoreSet::add(const CoreSet &Other) {
  Parts.resize(std::max(Parts.size(), Other.Parts.size()));
  for (size_t I = 0; I != Other.Parts.size(); ++I)
    CPU_OR(&Parts[I], &Parts[I], &Other.Parts[I]);
}
