// Shares a box of work-groups among the pool's threads.
//
// The box is cut into steps, which are the groups that the code runs together.
// The steps, x first, are cut into chunks, and each slot gets an equal run of
// them: the same one at every launch, so that it finds its data in its cache.
// A thread works forward through its own share, and then backward through those
// of others. Its state does not depend on the number of groups.

#ifndef WEFT_RUNTIME_CPU_BOXJOB_H
#define WEFT_RUNTIME_CPU_BOXJOB_H

#include "cpu/Pool.h"
#include "weft/kernel.h"

#include <array>
#include <vector>

namespace weft::rt {

uint64_t groupCount(const weft_group_range &Box);

/// A number of groups in each dimension.
using Step = std::array<uint64_t, 3>;

struct Chunking {
  /// Steps per chunk.
  uint64_t Grain = 1;
  /// Hand out single groups, in increasing order.
  bool Ordered = false;
  Step Together = {1, 1, 1};
  /// A claim should take so long, unless less is left.
  uint64_t ShortestClaimNs = 3'000;
};

/// Chunks that let compiled code merge neighbouring groups (whole rows, several
/// at once) as far as that leaves every slot enough of them to balance with.
/// Steps are as \p Wanted, unless slots would then have no work.
Chunking chooseChunking(const weft_group_range &Box,
                        const uint64_t LocalSize[3], Step Wanted,
                        unsigned Slots, bool LongRanges);

class BoxJob : public Job {
public:
  BoxJob(const weft_group_range &Box, Chunking Chunks, unsigned Slots);

  /// How many threads it can occupy.
  unsigned width() const { return Shares.size(); }
  bool work(unsigned Slot, const RunFlag &While) noexcept final;

protected:
  virtual void run(const weft_group_range &Part, unsigned Slot) noexcept = 0;
  /// Called once, when every run() has returned.
  virtual void complete(unsigned Slot) noexcept = 0;

private:
  struct alignas(8) ChunkRange {
    uint32_t Begin, End;
  };
  struct alignas(CacheLineBytes) Share {
    std::atomic<ChunkRange> Left;
  };
  class ClaimSizer;

  uint64_t claimInTurn(uint64_t Turn, unsigned &Patience);
  bool workInOrder(unsigned Slot, const RunFlag &While, uint64_t &Done);
  bool workOnShares(unsigned Slot, const RunFlag &While, uint64_t &Done);
  uint64_t runSteps(uint64_t Begin, uint64_t End, unsigned Slot);

  const weft_group_range Box;
  /// The box, counted in steps from 0.
  const weft_group_range Grid;
  const uint64_t Steps;
  Chunking Chunks;
  std::vector<Share> Shares;
  /// Apart from the fields above, which each group reads.
  alignas(CacheLineBytes) std::atomic<uint64_t> NextInOrder{0};
  std::atomic<uint64_t> Unfinished;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_BOXJOB_H
