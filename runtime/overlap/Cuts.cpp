#include "overlap/Cuts.h"
#include "Arithmetic.h"
#include "overlap/Settings.h"

#include <algorithm>
#include <bit>

using namespace weft::rt;

/// The groups in one of about \p Count slabs, as a multiple of \p Step. Its
/// items are a power of two where they can be, so that launches with different
/// local sizes are cut at the same places.
static uint64_t chooseThickness(const Slicer &Stage, uint64_t Count,
                                uint64_t Step) {
  const weft_geometry &G = Stage.launch().Geometry;
  uint64_t Items =
      std::bit_floor(divideCeil(G.global_size[Stage.axis()], Count) * 3 / 2);
  return roundUp(divideCeil(Items, G.local_size[Stage.axis()]), Step);
}

static uint64_t chooseThickness(const Slicer &Stage, uint64_t Count) {
  return chooseThickness(Stage, Count,
                         Execution(Stage.launch()).step()[Stage.axis()]);
}

static Slab slabAt(Slicer &Stage, uint64_t Index, uint64_t Thickness) {
  return Stage.slab(Index * Thickness,
                    std::min((Index + 1) * Thickness, Stage.groupsAlongAxis()));
}

static Cut cutEvery(Slicer &Stage, uint64_t Thickness) {
  uint32_t Count = divideCeil(Stage.groupsAlongAxis(), Thickness);
  Cut Result{.Sample = Count / 3};
  for (uint32_t I = 0; I != Count; ++I) {
    Result.Slabs.push_back(slabAt(Stage, I, Thickness));
    Result.Places.push_back({0, I});
  }
  return Result;
}

Cut weft::rt::cutIntoSlabs(Slicer &Stage, uint64_t Count) {
  return cutEvery(Stage, chooseThickness(Stage, Count));
}

Cut weft::rt::cutIntoSlabs(std::span<Slicer> Stages, const Fusion &Fused,
                           uint64_t Count) {
  std::span Groups = Fused.groupsPerPiece();
  uint64_t Pieces = chooseThickness(Stages[0], Count, Groups[0]) / Groups[0];
  Cut Result = cutEvery(Stages[0], Pieces * Groups[0]);
  for (size_t I = 0; I != Result.Slabs.size(); ++I) {
    std::vector<Touch> &All = Result.Slabs[I].Touches;
    for (size_t Member = 1; Member != Groups.size(); ++Member) {
      Slab Own = slabAt(Stages[Member], I, Pieces * Groups[Member]);
      All.insert(All.end(), Own.Touches.begin(), Own.Touches.end());
    }
    coalesce(All);
  }
  return Result;
}

static std::optional<Slab> tileAt(Slicer &Stage, Cut::Place At,
                                  uint64_t Thickness, const Bands &By) {
  const Launch &L = Stage.launch();
  unsigned Axis = Stage.axis(), Across = acrossOf(Stage);
  weft_group_range Groups = L.allGroups();
  auto Border = [&](uint64_t Band) {
    return (Band * By.Width - By.Shift) / L.Geometry.local_size[Across];
  };
  Groups.begin[Axis] = At.Along * Thickness;
  Groups.end[Axis] = std::min(Groups.begin[Axis] + Thickness, Groups.end[Axis]);
  if (At.Band)
    Groups.begin[Across] = Border(At.Band);
  if (At.Band + 1 != By.Count)
    Groups.end[Across] = std::min(Border(At.Band + 1), Groups.end[Across]);
  if (Groups.begin[Across] >= Groups.end[Across])
    return std::nullopt;
  return Stage.tile(Groups);
}

std::optional<Slab> weft::rt::sampleBands(Slicer &Stage, uint64_t Count,
                                          const Bands &By) {
  uint64_t Thickness = chooseThickness(Stage, Count);
  uint32_t Layers = divideCeil(Stage.groupsAlongAxis(), Thickness);
  return tileAt(Stage, {0, Layers / 3}, Thickness, By);
}

std::optional<Cut> weft::rt::cutIntoBands(Slicer &Stage, uint64_t Count,
                                          const Bands &By) {
  uint64_t Thickness = chooseThickness(Stage, Count);
  uint32_t Layers = divideCeil(Stage.groupsAlongAxis(), Thickness);
  unsigned Threads = overlapSettings().Threads;
  Cut Result;
  // A band waits for the one before, so threads divide the other dimension.
  for (unsigned Thread = 0; Thread != Threads; ++Thread)
    for (uint32_t Band = 0; Band != By.Count; ++Band)
      for (uint32_t Along = Layers * Thread / Threads;
           Along != Layers * (Thread + 1) / Threads; ++Along) {
        std::optional<Slab> Tile = tileAt(Stage, {Band, Along}, Thickness, By);
        if (!Tile)
          return std::nullopt;
        if (!Band && Along == Layers / 3)
          Result.Sample = Result.Slabs.size();
        Result.Slabs.push_back(std::move(*Tile));
        Result.Places.push_back({Band, Along});
      }
  return Result;
}
