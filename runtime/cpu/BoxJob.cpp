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

Tiling weft::rt::chooseTiling(const weft_group_range &Box,
                              const uint64_t LocalSize[3], unsigned Seats,
                              bool LongRanges) {
  constexpr uint64_t ItemRows = 8;
  uint64_t TilesPerSeat = LongRanges ? 1 : 16,
           RowItems = LongRanges ? 2048 : 1024;
  uint64_t Largest =
      std::max<uint64_t>(groupCount(Box) / (TilesPerSeat * Seats), 1);
  uint64_t Row = extent(Box, 0);
  if (Row <= Largest)
    return {Row * std::bit_floor(std::min(divideCeil(ItemRows, LocalSize[1]),
                                          Largest / Row))};
  return {std::bit_floor(
      std::min(std::bit_ceil(divideCeil(RowItems, LocalSize[0])), Largest))};
}

/// Sizes one thread's claims by how long its last took. Large claims cost
/// little, and small ones leave work for others where it turns out to be heavy.
class BoxJob::Pace {
public:
  explicit Pace(bool Alone) : Alone(Alone), Since(weft_time_ns()) {}

  uint32_t claimFrom(uint32_t Left) const {
    if (Alone)
      return Left;
    if (!LastTiles)
      return std::max(Left / 16, 1u);
    auto TilesIn = [&](uint64_t Time) { return LastTiles * Time / LastTime; };
    uint64_t Tiles =
        std::min({uint64_t(Left) / 8, 8 * LastTiles, TilesIn(LongestClaimNs)});
    Tiles = std::max(Tiles, std::min(TilesIn(ShortestClaimNs), 16 * LastTiles));
    return std::clamp<uint64_t>(Tiles, 1, Left);
  }

  void ran(uint32_t Tiles) {
    uint64_t Now = weft_time_ns();
    LastTime = std::max<uint64_t>(Now - std::exchange(Since, Now), 1);
    LastTiles = Tiles;
  }

private:
  static constexpr uint64_t ShortestClaimNs = 3'000, LongestClaimNs = 500'000;
  const bool Alone;
  uint64_t Since, LastTime = 1, LastTiles = 0;
};

BoxJob::BoxJob(const weft_group_range &Box, Tiling Wanted, unsigned Seats)
    : Box(Box), Groups(groupCount(Box)), Tiles(Wanted), Unfinished(Groups) {
  Tiles.Grain *= divideCeil(divideCeil(Groups, Tiles.Grain), INT32_MAX);
  uint64_t Count = divideCeil(Groups, Tiles.Grain);
  uint64_t Width = std::min<uint64_t>(Seats, Count);
  Shares = std::vector<Share>(Width);
  for (uint64_t I = 0; I != Width; ++I)
    Shares[I].Left.store(
        {uint32_t(Count * I / Width), uint32_t(Count * (I + 1) / Width)},
        std::memory_order_relaxed);
}

/// Runs a span of the groups in linear order, as at most five boxes.
uint64_t BoxJob::runGroups(uint64_t Begin, uint64_t End, unsigned Seat) {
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
    run(Part, Seat);
    At += Steps * Stride[Axis];
  }
  return End - Begin;
}

bool BoxJob::workInOrder(unsigned Seat, const Shift &While, uint64_t &Done) {
  while (While > 0) {
    uint64_t Group = NextInOrder++;
    if (Group >= Groups)
      return true;
    Done += runGroups(Group, Group + 1, Seat);
  }
  return false;
}

bool BoxJob::workOnShares(unsigned Seat, const Shift &While, uint64_t &Done) {
  Pace Claims(/*Alone=*/width() == 1);
  for (unsigned Step = 0; Step != width(); ++Step) {
    std::atomic<TileRange> &Left = Shares[(Seat + Step) % width()].Left;
    for (TileRange Seen = Left; Seen.Begin != Seen.End; Seen = Left) {
      if (While <= 0)
        return false;
      uint32_t Count = Claims.claimFrom(Seen.End - Seen.Begin);
      TileRange Mine = Seen, Rest = Seen;
      if (Step == 0)
        Mine.End = Rest.Begin = Seen.Begin + Count;
      else
        Mine.Begin = Rest.End = Seen.End - Count;
      if (!Left.compare_exchange_weak(Seen, Rest))
        continue;
      Done += runGroups(Mine.Begin * Tiles.Grain, Mine.End * Tiles.Grain, Seat);
      Claims.ran(Count);
    }
  }
  return true;
}

bool BoxJob::work(unsigned Seat, const Shift &While) noexcept {
  uint64_t Done = 0;
  bool Exhausted = Tiles.Ordered ? workInOrder(Seat, While, Done)
                                 : workOnShares(Seat, While, Done);
  if (Done && Unfinished.fetch_sub(Done) == Done)
    complete(Seat);
  return Exhausted;
}
