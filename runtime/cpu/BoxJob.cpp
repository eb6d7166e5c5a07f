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

static weft_group_range countSteps(const weft_group_range &Box,
                                   const Step &Together) {
  weft_group_range Grid = {};
  for (int D = 0; D != 3; ++D)
    Grid.end[D] = divideCeil(extent(Box, D), Together[D]);
  return Grid;
}

static Step fitStep(const weft_group_range &Box, Step Together,
                    unsigned Slots) {
  for (int D = 0; D != 3; ++D)
    Together[D] = std::min(Together[D], std::bit_ceil(extent(Box, D)));
  // Rows are given up first, and the lanes of x last.
  for (int D = 2; D >= 0; --D)
    while (Together[D] > 1 && groupCount(countSteps(Box, Together)) < Slots)
      Together[D] /= 2;
  return Together;
}

Chunking weft::rt::chooseChunking(const weft_group_range &Box,
                                  const uint64_t LocalSize[3], Step Wanted,
                                  unsigned Slots, bool LongRanges) {
  constexpr uint64_t ItemRows = 8, ShortestLongRange = 256;
  uint64_t ChunksPerSlot = LongRanges ? 1 : 16,
           RowItems = LongRanges ? 2048 : 1024;
  Step Together = fitStep(Box, Wanted, Slots);
  weft_group_range Grid = countSteps(Box, Together);
  auto StepsFor = [&](uint64_t Items, int D) {
    return divideCeil(Items, LocalSize[D] * Together[D]);
  };
  uint64_t Largest =
      std::max<uint64_t>(groupCount(Grid) / (ChunksPerSlot * Slots), 1);
  // Each core would otherwise prefetch the lines that its neighbour writes.
  if (LongRanges && extent(Grid, 0) > 1)
    Largest = std::max(Largest, StepsFor(ShortestLongRange, 0));
  uint64_t Row = extent(Grid, 0);
  uint64_t Grain =
      Row <= Largest
          ? Row * std::bit_floor(std::min(StepsFor(ItemRows, 1), Largest / Row))
          : std::bit_floor(
                std::min(std::bit_ceil(StepsFor(RowItems, 0)), Largest));
  return {Grain, /*Ordered=*/false, Together};
}

/// Sizes one thread's claims by how long its last took. Large claims cost
/// little, and small ones leave work for others where it turns out to be heavy.
class BoxJob::ClaimSizer {
public:
  ClaimSizer(bool Alone, uint64_t ShortestClaimNs)
      : Alone(Alone), ShortestClaimNs(ShortestClaimNs), Since(weft_time_ns()) {}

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
  static constexpr uint64_t LongestClaimNs = 500'000;
  const bool Alone;
  const uint64_t ShortestClaimNs;
  uint64_t Since, LastTime = 1, LastChunks = 0;
};

BoxJob::BoxJob(const weft_group_range &Box, Chunking Wanted, unsigned Slots)
    : Box(Box), Grid(countSteps(Box, Wanted.Together)), Steps(groupCount(Grid)),
      Chunks(Wanted), Unfinished(Steps) {
  assert(Steps && "an empty job would never complete");
  Chunks.Grain *= divideCeil(divideCeil(Steps, Chunks.Grain), INT32_MAX);
  uint64_t Count = divideCeil(Steps, Chunks.Grain);
  uint64_t Width = std::min<uint64_t>(Slots, Count);
  Shares = std::vector<Share>(Width);
  for (uint64_t I = 0; I != Width; ++I)
    Shares[I].Left.store(
        {uint32_t(Count * I / Width), uint32_t(Count * (I + 1) / Width)},
        std::memory_order_relaxed);
}

/// Runs a span of the steps in linear order, as at most five boxes.
uint64_t BoxJob::runSteps(uint64_t Begin, uint64_t End, unsigned Slot) {
  End = std::min(End, Steps);
  const uint64_t Stride[] = {1, Grid.end[0], Grid.end[0] * Grid.end[1]};
  for (uint64_t At = Begin; At != End;) {
    uint64_t Row = At / Grid.end[0];
    const uint64_t Place[] = {At % Grid.end[0], Row % Grid.end[1],
                              Row / Grid.end[1]};
    // Advance along the highest dimension whose lower ones are taken whole.
    int Axis = 0;
    while (Axis != 2 && !Place[Axis] && End - At >= Stride[Axis + 1])
      ++Axis;
    uint64_t Count =
        std::min((End - At) / Stride[Axis], Grid.end[Axis] - Place[Axis]);
    weft_group_range Part = Box;
    for (int D = Axis; D != 3; ++D) {
      Part.begin[D] += Place[D] * Chunks.Together[D];
      Part.end[D] =
          std::min(Part.begin[D] + (D == Axis ? Count : 1) * Chunks.Together[D],
                   Box.end[D]);
    }
    run(Part, Slot);
    At += Count * Stride[Axis];
  }
  return End - Begin;
}

/// Claims the next group, after spending \p Patience on waiting for that to be
/// \p Turn.
uint64_t BoxJob::claimInTurn(uint64_t Turn, unsigned &Patience) {
  uint64_t Next = Turn;
  if (NextInOrder.compare_exchange_strong(Next, Turn + 1))
    return Turn;
  for (; Next < Turn && Patience; Next = NextInOrder, --Patience)
    relax();
  return NextInOrder++;
}

/// Threads that keep their turns go through memory at a constant stride, and so
/// can prefetch. Where groups are uneven or a thread is absent, patience runs
/// out, and a group costs only what it adds to that.
bool BoxJob::workInOrder(unsigned Slot, const RunFlag &While, uint64_t &Done) {
  constexpr unsigned PatiencePerGroup = 4, MostPatience = 128;
  unsigned Patience = 0;
  for (uint64_t Turn = 0; While > 0;) {
    uint64_t Group = claimInTurn(Turn, Patience);
    if (Group >= Steps)
      return true;
    Done += runSteps(Group, Group + 1, Slot);
    Turn = Group + width();
    Patience = std::min(Patience + PatiencePerGroup, MostPatience);
  }
  return false;
}

bool BoxJob::workOnShares(unsigned Slot, const RunFlag &While, uint64_t &Done) {
  ClaimSizer Claims(/*Alone=*/width() == 1, Chunks.ShortestClaimNs);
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
          runSteps(Mine.Begin * Chunks.Grain, Mine.End * Chunks.Grain, Slot);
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
