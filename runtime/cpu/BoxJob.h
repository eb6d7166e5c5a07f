// Shares a box of work-groups among the pool's threads.
//
// The groups, x first, are cut into tiles, and each seat gets an equal run of
// them: the same one at every launch, so that it finds its data in its cache.
// A thread works forward through its own share, and then backward through those
// of others. Its state does not depend on the number of groups.

#ifndef WEFT_RUNTIME_CPU_BOXJOB_H
#define WEFT_RUNTIME_CPU_BOXJOB_H

#include "cpu/Pool.h"
#include "weft/kernel.h"

#include <vector>

namespace weft::rt {

uint64_t groupCount(const weft_group_range &Box);

struct Tiling {
  /// Groups per tile.
  uint64_t Grain = 1;
  /// Hand out single groups, in increasing order.
  bool Ordered = false;
};

/// Tiles that let compiled code merge neighbouring groups (whole rows, several
/// at once) as far as that leaves every seat enough of them to balance with.
Tiling chooseTiling(const weft_group_range &Box, const uint64_t LocalSize[3],
                    unsigned Seats, bool LongRanges);

class BoxJob : public Job {
public:
  BoxJob(const weft_group_range &Box, Tiling Tiles, unsigned Seats);

  /// How many threads it can occupy.
  unsigned width() const { return Shares.size(); }
  bool work(unsigned Seat, const Shift &While) noexcept final;

protected:
  virtual void run(const weft_group_range &Part, unsigned Seat) noexcept = 0;
  /// Called once, when every run() has returned.
  virtual void complete(unsigned Seat) noexcept = 0;

private:
  struct alignas(8) TileRange {
    uint32_t Begin, End;
  };
  struct alignas(CacheLineBytes) Share {
    std::atomic<TileRange> Left;
  };
  class Pace;

  bool workInOrder(unsigned Seat, const Shift &While, uint64_t &Done);
  bool workOnShares(unsigned Seat, const Shift &While, uint64_t &Done);
  uint64_t runGroups(uint64_t Begin, uint64_t End, unsigned Seat);

  const weft_group_range Box;
  const uint64_t Groups;
  Tiling Tiles;
  std::vector<Share> Shares;
  std::atomic<uint64_t> NextInOrder{0};
  std::atomic<uint64_t> Unfinished;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_BOXJOB_H
