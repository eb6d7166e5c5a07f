#include "cpu/BoxJob.h"
#include "Arithmetic.h"
#include "weft/weft.h"

#include <algorithm>
#include <bit>

using namespace weft::rt;

static uint64_t extent(const weft_group_range &Box, int Dimension) {
  return Box.end[Dimension] - Box.begin[Dimension];
}

uint64_t weft::rt::groupCount(const weft_group_range &Box) {
  return extent(Box, 0) * extent(Box, 1) * extent(Box, 2);
}

Chunking weft::rt::chooseChunking(const weft_group_range &Box,
                                  const uint64_t LocalSize[3], unsigned Slots,
                                  bool LongRanges) {
  constexpr uint64_t ItemRows = 8;
  uint64_t ChunksPerSlot = LongRanges ? 1 : 16,
           RowItems = LongRanges ? 2048 : 1024;
  uint64_t Largest =
      std::max<uint64_t>(groupCount(Box) / (ChunksPerSlot * Slots), 1);
  uint64_t Row = extent(Box, 0);
  if (Row <= Largest)
    return {Row * std::bit_floor(std::min(divideCeil(ItemRows, LocalSize[1]),
                                          Largest / Row))};
  return {std::bit_floor(
      std::min(std::bit_ceil(divideCeil(RowItems, LocalSize[0])), Largest))};
}

/// Sizes one thread's claims by how long its last took. Large claims cost
/// little, and small ones leave work for others where it turns out to be heavy.
class BoxJob::ClaimSizer {
public:
  explicit ClaimSizer(bool Alone) : Alone(Alone), Since(weft_time_ns()) {}

  uint32_t claimFrom(uint32_t Left) const {
    if (Alone)
      return Left;
    if (!LastChunks)
      return std::max(Left / 16, 1u);
    auto ChunksIn = [&](uint64_t Time) { return LastChunks * Time / LastTime; };
    uint64_t Chunks = std::min(
        {uint64_t(Left) / 8, 8 * LastChunks, ChunksIn(LongestClaimNs)});
    Chunks =
        std::max(Chunks, std::min(ChunksIn(ShortestClaimNs), 16 * LastChunks));
    return std::clamp<uint64_t>(Chunks, 1, Left);
  }

  void ran(uint32_t Chunks) {
    uint64_t Now = weft_time_ns();
    LastTime = std::max<uint64_t>(Now - std::exchange(Since, Now), 1);
    LastChunks = Chunks;
  }

private:
  static constexpr uint64_t ShortestClaimNs = 3'000, LongestClaimNs = 500'000;
  const bool Alone;
  uint64_t Since, LastTime = 1, LastChunks = 0;
};

BoxJob::BoxJob(const weft_group_range &Box, Chunking Wanted, unsigned Slots)
    : Box(Box), Groups(groupCount(Box)), Chunks(Wanted), Unfinished(Groups) {
  assert(Groups && "an empty job would never complete");
  Chunks.Grain *= divideCeil(divideCeil(Groups, Chunks.Grain), INT32_MAX);
  uint64_t Count = divideCeil(Groups, Chunks.Grain);
  uint64_t Width = std::min<uint64_t>(Slots, Count);
  Shares = std::vector<Share>(Width);
  for (uint64_t I = 0; I != Width; ++I)
    Shares[I].Left.store(
        {uint32_t(Count * I / Width), uint32_t(Count * (I + 1) / Width)},
        std::memory_order_relaxed);
}

/// Runs a span of the groups in linear order, as at most five boxes.
uint64_t BoxJob::runGroups(uint64_t Begin, uint64_t End, unsigned Slot) {
  End = std::min(End, Groups);
  const uint64_t Stride[] = {1, extent(Box, 0),
                             extent(Box, 0) * extent(Box, 1)};
  for (uint64_t At = Begin; At != End;) {
    // Advance along the highest dimension whose lower ones are taken whole.
    int Axis = 2;
    while (At % Stride[Axis] || End - At < Stride[Axis])
      --Axis;
    weft_group_range Part = Box;
    for (int D = Axis; D != 3; ++D) {
      Part.begin[D] += At / Stride[D] % extent(Box, D);
      Part.end[D] = Part.begin[D] + 1;
    }
    uint64_t Steps =
        std::min((End - At) / Stride[Axis], Box.end[Axis] - Part.begin[Axis]);
    Part.end[Axis] = Part.begin[Axis] + Steps;
    run(Part, Slot);
    At += Steps * Stride[Axis];
  }
  return End - Begin;
}

bool BoxJob::workInOrder(unsigned Slot, const RunFlag &While, uint64_t &Done) {
  while (While > 0) {
    uint64_t Group = NextInOrder++;
    if (Group >= Groups)
      return true;
    Done += runGroups(Group, Group + 1, Slot);
  }
  return false;
}

bool BoxJob::workOnShares(unsigned Slot, const RunFlag &While, uint64_t &Done) {
  ClaimSizer Claims(/*Alone=*/width() == 1);
  for (unsigned Step = 0; Step != width(); ++Step) {
    std::atomic<ChunkRange> &Left = Shares[(Slot + Step) % width()].Left;
    for (ChunkRange Seen = Left; Seen.Begin != Seen.End; Seen = Left) {
      if (While <= 0)
        return false;
      uint32_t Count = Claims.claimFrom(Seen.End - Seen.Begin);
      ChunkRange Mine = Seen, Rest = Seen;
      if (Step == 0)
        Mine.End = Rest.Begin = Seen.Begin + Count;
      else
        Mine.Begin = Rest.End = Seen.End - Count;
      if (!Left.compare_exchange_weak(Seen, Rest))
        continue;
      Done +=
          runGroups(Mine.Begin * Chunks.Grain, Mine.End * Chunks.Grain, Slot);
      Claims.ran(Count);
    }
  }
  return true;
}

bool BoxJob::work(unsigned Slot, const RunFlag &While) noexcept {
  uint64_t Done = 0;
  bool Exhausted = Chunks.Ordered ? workInOrder(Slot, While, Done)
                                  : workOnShares(Slot, While, Done);
  if (Done && Unfinished.fetch_sub(Done) == Done)
    complete(Slot);
  return Exhausted;
}
