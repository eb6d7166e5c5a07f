#include "overlap/SharedPages.h"
#include "Buffer.h"
#include "overlap/Footprint.h"

#include <cinttypes>
#include <cstdio>

using namespace weft::rt;

bool weft::rt::mayReachSharedPages(std::span<const Launch *const> Launches) {
  std::vector<uintptr_t> Foreign;
  for (const Launch *L : Launches)
    for (const Extent &E : L->Extents)
      if (uintptr_t Pointer = pointerAt(*L, E.Param);
          !reachableFrom(reinterpret_cast<void *>(Pointer)).first)
        Foreign.push_back(Pointer);
  if (Foreign.empty())
    return false;

  FILE *Maps = fopen("/proc/self/maps", "re");
  if (!Maps)
    return true;
  bool Found = false;
  uintptr_t Begin, End;
  char Sharing;
  // A line begins as `7f00-7f80 rw-s`.
  while (!Found && fscanf(Maps, "%" SCNxPTR "-%" SCNxPTR " %*3c%c%*[^\n]",
                          &Begin, &End, &Sharing) == 3)
    for (uintptr_t Pointer : Foreign)
      Found |= Sharing == 's' && Begin <= Pointer && Pointer < End;
  fclose(Maps);
  return Found;
}
