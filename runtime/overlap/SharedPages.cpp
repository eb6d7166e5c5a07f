#include "overlap/SharedPages.h"
#include "Arithmetic.h"
#include "Buffer.h"
#include "overlap/Settings.h"
#include "overlap/Slabs.h"

#include <algorithm>
#include <cinttypes>
#include <cstdio>

using namespace weft::rt;

/// A thread gets through this many bytes in fifty times what a line takes.
constexpr uint64_t BytesPerLine = 256 << 10;
/// Most processes have fewer.
constexpr uint64_t FreeLines = 512;

static bool isForeign(const Touch &T) {
  auto [Begin, End] = reachableFrom(reinterpret_cast<void *>(T.Begin));
  return !Begin || T.End > End;
}

/// Also true if the first \p MaxLines mappings do not tell.
static bool anyIsShared(std::span<const Touch> Touches, uint64_t MaxLines) {
  FILE *Maps = fopen("/proc/self/maps", "re");
  if (!Maps)
    return true;
  uintptr_t Last = std::ranges::max_element(Touches, {}, &Touch::End)->End;
  bool Found = false;
  Touch Mapping = {.Writes = true};
  char Sharing;
  // A line begins as `7f00-7f80 rw-s`, and they are in order.
  for (uint64_t Line = 0;
       !Found && Mapping.End < Last &&
       fscanf(Maps, "%" SCNxPTR "-%" SCNxPTR " %*3c%c%*[^\n]", &Mapping.Begin,
              &Mapping.End, &Sharing) == 3;
       ++Line)
    Found = Line == MaxLines ||
            (Sharing == 's' && anyConflict({&Mapping, 1}, Touches));
  Found |= ferror(Maps) != 0;
  fclose(Maps);
  return Found;
}

bool weft::rt::mayMeetInSharedPages(const WindowPlan &Window) {
  std::vector<Touch> Foreign;
  uint64_t Users = 0, Traffic = 0;
  for (const std::vector<Touch> &OfLaunch : Window.Touches) {
    size_t Before = Foreign.size();
    for (const Touch &T : OfLaunch) {
      Traffic = saturatingAdd(Traffic, T.bytes());
      if (isForeign(T))
        Foreign.push_back(T);
    }
    Users += Foreign.size() != Before;
  }
  return Users > 1 && std::ranges::any_of(Foreign, &Touch::Writes) &&
         anyIsShared(Foreign, FreeLines + Traffic / overlapSettings().Threads /
                                              BytesPerLine);
}
