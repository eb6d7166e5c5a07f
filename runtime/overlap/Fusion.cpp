#include "overlap/Fusion.h"
#include "Arithmetic.h"
#include "cpu/Host.h"
#include "overlap/Settings.h"
#include "overlap/Slabs.h"
#include "overlap/Sweeps.h"

#include <algorithm>
#include <bit>

using namespace weft::rt;

/// A kernel that takes more cycles for 16 items hides the wait for its data
/// by itself. It also gains more from being tuned, for which pieces are too
/// short.
constexpr uint64_t MaxCost = 64;
/// A piece is at least one group, which may touch so many times what it should.
constexpr uint64_t MaxOversize = 2;
/// A piece has its full size only with so many launches. Before each call, a
/// share of the next piece is prefetched, and a core can wait for only so many
/// lines.
constexpr uint64_t LaunchesPerPiece = 8;
constexpr uint64_t LineBytes = 64;

namespace {
struct Member {
  uint64_t Groups, Bytes;
  std::vector<Sweep> Sweeps;
};
} // namespace

static bool mayFuse(const Launch &L) {
  return L.Kernel->cost && L.Kernel->cost <= MaxCost &&
         L.groupCount() == L.Geometry.num_groups[0];
}

static Member describe(const Launch &L) {
  Member Result{L.groupCount(), 0, findSweeps(L)};
  std::vector<Touch> Moving;
  for (const Sweep &S : Result.Sweeps)
    if (S.Stride)
      Moving.push_back(S.All);
  Result.Bytes = distinctBytes(std::move(Moving));
  return Result;
}

/// Whether no piece of \p A meets any piece of \p B but that of its own number.
static bool stayInStep(const Sweep &A, uint64_t GroupsOfA, const Sweep &B,
                       uint64_t GroupsOfB) {
  Wide Stride = Wide(A.Stride) * GroupsOfA;
  // The first piece of one ends before the second of the other begins.
  return Stride && Stride == Wide(B.Stride) * GroupsOfB &&
         A.End - A.Stride <= B.Begin && B.End - B.Stride <= A.Begin;
}

/// The groups in a piece of each member, or nothing if they cannot be fused.
static std::vector<uint64_t> choosePieces(std::span<const Member> Members) {
  uint64_t Fewest =
      std::ranges::min_element(Members, {}, &Member::Groups)->Groups;
  uint64_t Largest =
      std::ranges::max_element(Members, {}, &Member::Bytes)->Bytes;
  uint64_t GroupBytes = divideCeil(Largest, Fewest);
  uint64_t Wanted = overlapSettings().PieceBytes;
  if (!GroupBytes || GroupBytes > MaxOversize * Wanted)
    return {};
  Wanted = std::min(Wanted, Wanted * Members.size() / LaunchesPerPiece);
  uint64_t Least = std::bit_floor(std::max<uint64_t>(Wanted / GroupBytes, 1));

  std::vector<uint64_t> Groups;
  for (const Member &Later : Members) {
    uint64_t Own = saturatingMultiply(
        Least, saturatingAdd(Later.Groups, Fewest / 2) / Fewest);
    if (divideCeil(Later.Groups, Own) != divideCeil(Fewest, Least))
      return {};
    for (size_t I = 0; I != Groups.size(); ++I)
      for (const Sweep &A : Members[I].Sweeps)
        for (const Sweep &B : Later.Sweeps)
          if (A.All.conflictsWith(B.All) && !stayInStep(A, Groups[I], B, Own))
            return {};
    Groups.push_back(Own);
  }
  return Groups;
}

Fusion::Fusion(std::span<const Launch *const> Next) {
  if (Next.size() < 2 || !mayFuse(*Next[0]))
    return;
  std::vector<Member> Members = {describe(*Next[0])};
  while (Members.size() != Next.size() && mayFuse(*Next[Members.size()])) {
    Members.push_back(describe(*Next[Members.size()]));
    std::vector<uint64_t> Longer = choosePieces(Members);
    if (Longer.empty())
      break;
    Groups = std::move(Longer);
  }

  std::vector<Prefetch> Streams;
  for (size_t I = 0; I != Groups.size(); ++I)
    for (const Sweep &S : Members[I].Sweeps)
      // A guard may keep most groups from memory that the stride leads through.
      if (S.Stride && S.All.bytes() >= Wide(S.Stride) * Members[I].Groups / 2) {
        Prefetch First = {uintptr_t(S.Begin), S.Stride * Groups[I]};
        if (std::ranges::none_of(Streams, [&](const Prefetch &Known) {
              return First.Address - Known.Address + LineBytes < 2 * LineBytes;
            }))
          Streams.push_back(First);
      }
  // The streams take turns, as they do in a kernel.
  for (uint64_t At = 0; !Streams.empty(); At += LineBytes) {
    std::erase_if(Streams, [&](const Prefetch &S) { return At >= S.Stride; });
    for (auto [Address, Stride] : Streams)
      Lines.push_back({Address + Stride + At, Stride});
  }
}

void Fusion::run(std::span<const Execution> Runs, const weft_group_range &Part,
                 unsigned Slot) const {
  Runs = Runs.first(Groups.size());
  DefaultFloatMode Mode;
  void *Arena = std::ranges::max_element(Runs, {}, [](const Execution &Run) {
                  return Run.L.ScratchBytes;
                })->arena(Slot);
  size_t LinesPerCall = divideCeil(Lines.size(), Runs.size());
  for (uint64_t Piece = Part.begin[0] / Groups[0],
                End = divideCeil(Part.end[0], Groups[0]);
       Piece != End; ++Piece) {
    std::span Ahead(Lines);
    for (size_t I = 0; I != Runs.size(); ++I) {
      size_t Count = std::min(LinesPerCall, Ahead.size());
      for (auto [Address, Stride] : Ahead.first(Count))
        __builtin_prefetch(reinterpret_cast<void *>(Address + Piece * Stride));
      Ahead = Ahead.subspan(Count);

      const Launch &L = Runs[I].L;
      uint64_t First = Piece * Groups[I];
      weft_group_range Own = {
          {First, 0, 0},
          {std::min(First + Groups[I], L.Geometry.num_groups[0]), 1, 1}};
      L.Kernel->entry(L.Args.data(), &L.Geometry, &Own, Arena);
    }
  }
}
