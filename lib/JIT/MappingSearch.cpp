//===- MappingSearch.cpp - Which mapping of a kernel to try next ----------===//

#include "MappingSearch.h"

using namespace llvm;
using namespace weft;

static constexpr size_t MaxCandidates = 32;
static constexpr double NarrowLoss = 1.1;
/// A thread with more items than these runs them one after another.
static constexpr unsigned MaxTile = 32, MaxItemsOfGroup = 16;
/// With fewer threads than this, a large GPU would have idle schedulers.
static constexpr uint64_t FewThreads = 1 << 14;
/// Code for any block may take as many registers as this many threads can have.
static constexpr unsigned MaxThreadsOfAnyBlock = 256;
static constexpr unsigned MaxBlockDepth = 64;
static constexpr unsigned Warp = WEFT_GPU_WARP_SIZE;

PTXOptions MappingChoice::applyTo(PTXOptions Options) const {
  Options.Mapping = Mapping;
  Options.Tile = Tile;
  Options.AnyBlock = !CompilesBlockIn;
  Options.Block = CompilesBlockIn ? Block : std::nullopt;
  Options.Registers = Registers;
  Options.SharedArrays = SharedArrays;
  return Options;
}

static bool isFlat(const LaunchKnowledge &Known, unsigned Dim) {
  return Known.GlobalSize[Dim] == KnownInteger{1, /*Exact=*/true};
}

MappingSearch::MappingSearch(const Launcher &First,
                             const LaunchKnowledge &Launch, bool MayMoveArrays)
    : Known(Launch), FreeItems(First.FreeItems),
      Best{First.Mapping, First.Tile} {
  assert(Known.LocalSize && "a stand-in for many launches is not tuned");
  if (MayMoveArrays)
    Moves.push_back({Move::Arrays});
  if (FreeItems) {
    Best.Block = First.Block;
    Best.CompilesBlockIn = First.Block.has_value();
    listMovesOfItems();
  } else {
    Best.Tile = {1, getVolume(*Known.LocalSize) / getVolume(*First.Block), 1};
    listMovesOfGroups();
  }
  // No choice has lanes share an item.
  if (First.Spread == 1)
    Tried.push_back(Best);
}

/// Those that have gained the most in practice come first.
void MappingSearch::listMovesOfItems() {
  auto Add = [&](std::initializer_list<Move> More) {
    append_range(Moves, More);
  };
  if (isFlat(Known, 1))
    // Blocks of one warp leave half of the GPU empty, and its caches to the
    // rest.
    Add({{Move::Block, {Warp, 1, 1}},
         {Move::Double, {0}},
         {Move::Direct},
         {Move::Halve, {0}},
         {Move::Block, {128, 1, 1}},
         {Move::Block, {1024, 1, 1}}});
  else
    // Narrow blocks suit a kernel whose memory runs along y.
    Add({{Move::Block, {8, 32, 1}},
         {Move::Double, {1}},
         {Move::Double, {0}},
         {Move::Halve, {0}},
         {Move::Halve, {1}},
         {Move::Direct},
         {Move::Double, {2}},
         {Move::Block, {4, 32, 1}},
         {Move::Block, {16, 8, 1}},
         {Move::Block, {Warp, 1, 1}},
         {Move::Block, {128, 2, 1}}});
  Add({{Move::Registers, {64}}, {Move::Registers, {128}}});
  // A large tile more often gains by shrinking, and is slow to compile.
  if (getVolume(Best.Tile) >= MaxTile / 2)
    Moves.insert(Moves.begin(), {{Move::Halve, {0}}, {Move::Halve, {1}}});
}

void MappingSearch::listMovesOfGroups() {
  Moves.insert(Moves.end(), {{Move::Double, {1}},
                             {Move::Stride},
                             {Move::Halve, {1}},
                             {Move::Direct},
                             {Move::Turn},
                             {Move::Registers, {128}},
                             {Move::Registers, {64}}});
}

MappingChoice MappingSearch::apply(const Move &M) const {
  MappingChoice Next = Best;
  switch (M.Kind) {
  case Move::Direct:
    return {WEFT_MAPPING_DIRECT,
            {1, 1, 1},
            FreeItems ? Known.LocalSize : std::nullopt,
            FreeItems};
  case Move::Double:
    Next.Tile[M.Operand[0]] *= 2;
    break;
  case Move::Halve:
    Next.Tile[M.Operand[0]] = divideCeil(Next.Tile[M.Operand[0]], 2);
    break;
  case Move::Block:
    Next.Block = M.Operand;
    Next.CompilesBlockIn =
        Next.SharedArrays || getVolume(M.Operand) > MaxThreadsOfAnyBlock;
    break;
  case Move::Stride:
    Next.Mapping = Best.Mapping == WEFT_MAPPING_DIRECT
                       ? WEFT_MAPPING_GRID_STRIDE
                       : WEFT_MAPPING_DIRECT;
    break;
  case Move::Turn:
    if (Next.Tile[1] > 1)
      Next.Tile = {2 * Next.Tile[0], Next.Tile[1] / 2, Next.Tile[2]};
    break;
  case Move::Registers:
    Next.Registers = M.Operand[0];
    break;
  case Move::Arrays:
    Next.SharedArrays = true;
    Next.CompilesBlockIn = FreeItems;
    if (FreeItems)
      Next.Block = isFlat(Known, 1) ? Size3{2 * Warp, 1, 1} : Size3{16, 4, 1};
    break;
  }
  return Next;
}

bool MappingSearch::isSensible(const MappingChoice &Choice) const {
  unsigned Copies = getVolume(Choice.Tile);
  if (Choice.Block && (*Choice.Block)[2] > MaxBlockDepth)
    return false;
  if (Copies <= getVolume(Best.Tile))
    return true;
  uint64_t Items = 1;
  for (auto [Size, Side] : zip(Known.GlobalSize, Choice.Tile)) {
    if (FreeItems && Size.Exact && Size.Value < Side)
      return false;
    Items = SaturatingMultiply(Items, Size.Exact ? Size.Value : UINT64_MAX);
  }
  unsigned Group = getVolume(*Known.LocalSize);
  return Items / Copies >= FewThreads &&
         (FreeItems ? Copies <= MaxTile
                    : Copies <= MaxItemsOfGroup && Group % Copies == 0 &&
                          Group / Copies > Warp / 2);
}

std::optional<MappingChoice> MappingSearch::next() {
  while (!Moves.empty() && Tried.size() < MaxCandidates) {
    Last = Moves.front();
    Moves.pop_front();
    MappingChoice Choice = apply(Last);
    if (isSensible(Choice) && !is_contained(Tried, Choice))
      return Tried.emplace_back(Choice);
  }
  return std::nullopt;
}

double MappingSearch::getRisk() const {
  constexpr double Usual = 4;
  // A GPU starts blocks no faster than it runs this many brief items.
  constexpr double ItemsPerBlockStart = 256;
  const std::optional<Size3> &Block = Tried.back().Block;
  return Block ? std::max(Usual, ItemsPerBlockStart / getVolume(*Block))
               : Usual;
}

void MappingSearch::record(const Outcome &Result) {
  if (!Result.Won) {
    if (Result.Ratio > 0 && Result.Ratio < NarrowLoss && !Last.IsSecondTry)
      Narrow.emplace_back(Last).IsSecondTry = true;
    return;
  }
  Winner = Best = Tried.back();
  // A tile that has grown long may do better if it is squarer.
  if (FreeItems && Last.Kind == Move::Double && Last.Operand[0] == 1 &&
      Best.Tile[1] >= 4 * Best.Tile[0])
    Moves.push_back({Move::Turn});
  if (is_contained({Move::Double, Move::Halve, Move::Turn}, Last.Kind))
    Moves.push_front(Last);
  append_range(Moves, std::exchange(Narrow, {}));
}
