#include "overlap/Slabs.h"
#include "Arithmetic.h"

#include <algorithm>
#include <cassert>

using namespace weft::rt;

/// An access is wide if a thin slab may touch over this part of all that it
/// does.
constexpr uint64_t WidePart = 4;
constexpr uint64_t PageBytes = 4096;

void weft::rt::coalesce(std::vector<Touch> &Touches) {
  std::ranges::sort(
      Touches, {}, [](const Touch &T) { return std::pair(T.Writes, T.Begin); });
  size_t Kept = 0;
  for (const Touch &Next : Touches) {
    Touch *Last = Kept ? &Touches[Kept - 1] : nullptr;
    if (Last && Last->Writes == Next.Writes && Next.Begin <= Last->End)
      Last->End = std::max(Last->End, Next.End);
    else if (Next.bytes())
      Touches[Kept++] = Next;
  }
  Touches.resize(Kept);
}

static uint64_t sumOfBytes(std::span<const Touch> Touches) {
  uint64_t Sum = 0;
  for (const Touch &T : Touches)
    Sum = saturatingAdd(Sum, T.bytes());
  return Sum;
}

uint64_t weft::rt::distinctBytes(std::vector<Touch> Touches) {
  for (Touch &T : Touches)
    T.Writes = false;
  coalesce(Touches);
  return sumOfBytes(Touches);
}

bool weft::rt::anyConflict(std::span<const Touch> A, std::span<const Touch> B) {
  for (const Touch &One : A)
    for (const Touch &Other : B)
      if (One.conflictsWith(Other))
        return true;
  return false;
}

weft_group_range Slicer::groups(unsigned Along, uint64_t Begin,
                                uint64_t End) const {
  assert(Begin < End && End <= L.Geometry.num_groups[Along]);
  weft_group_range Groups = L.allGroups();
  Groups.begin[Along] = Begin;
  Groups.end[Along] = End;
  return Groups;
}

Slicer::Slicer(const Launch &L, std::optional<unsigned> Along)
    : L(L), Bytes(L) {
  const weft_geometry &G = L.Geometry;
  std::span Whole = Bytes.of(itemsOf(G, L.allGroups()));
  All.assign(Whole.begin(), Whole.end());

  // Edges are often special, and a mirrored index meets itself in the middle.
  auto Sample = [&](unsigned D) {
    uint64_t Group = G.num_groups[D] / 3;
    return Bytes.of(itemsOf(G, groups(D, Group, Group + 1)));
  };
  uint64_t Least = UINT64_MAX;
  for (unsigned D = 0; D != 3 && !Along; ++D)
    if (uint64_t Sum = sumOfBytes(Sample(D));
        G.num_groups[D] > 1 && Sum <= Least) {
      Least = Sum;
      Axis = D;
    }
  Axis = Along.value_or(Axis);
  std::span Thin = Sample(Axis);
  for (size_t I = 0; I != All.size(); ++I)
    IsWide.push_back(groupsAlongAxis() > 2 * WidePart &&
                     Thin[I].bytes() > All[I].bytes() / WidePart);
}

std::vector<Touch> Slicer::wide(bool WithIndirect) const {
  std::vector<Touch> Wide;
  for (size_t I = 0; I != All.size(); ++I)
    if (IsWide[I] &&
        (WithIndirect || !(Bytes.accesses()[I].flags & WEFT_ACCESS_INDIRECT)))
      Wide.push_back(All[I]);
  coalesce(Wide);
  return Wide;
}

/// Where an index wraps round, as at a periodic edge, one interval spans the
/// whole array. Halving the box parts the two ends.
void Slicer::collect(const ItemBox &Items, uint64_t Share,
                     std::vector<Touch> &Into) {
  std::span Touches = Bytes.of(Items);
  bool Wraps = false;
  for (size_t I = 0; I != All.size(); ++I)
    Wraps |= !IsWide[I] && Share > WidePart && Touches[I].bytes() > PageBytes &&
             Touches[I].bytes() > All[I].bytes() / 2;
  uint64_t Thickness = Items.End[Axis] - Items.Begin[Axis];
  if (Wraps && Thickness > 1 && Bisections) {
    --Bisections;
    ItemBox Lower = Items, Upper = Items;
    Lower.End[Axis] = Upper.Begin[Axis] = Items.Begin[Axis] + Thickness / 2;
    collect(Lower, Share, Into);
    return collect(Upper, Share, Into);
  }
  for (size_t I = 0; I != All.size(); ++I)
    if (!IsWide[I])
      Into.push_back(Touches[I]);
}

Slab Slicer::slab(uint64_t Begin, uint64_t End) {
  Slab Result{groups(Axis, Begin, End)};
  Result.Touches.reserve(All.size());
  collect(itemsOf(L.Geometry, Result.Groups), groupsAlongAxis() / (End - Begin),
          Result.Touches);
  coalesce(Result.Touches);
  return Result;
}

Slab Slicer::tile(const weft_group_range &Groups) {
  Slab Result{Groups};
  ItemBox Layer = itemsOf(L.Geometry, Groups);
  for (uint64_t End = Layer.End[Axis]; Layer.Begin[Axis] != End;
       ++Layer.Begin[Axis]) {
    Layer.End[Axis] = Layer.Begin[Axis] + 1;
    collect(Layer, groupsAlongAxis(), Result.Touches);
  }
  coalesce(Result.Touches);
  return Result;
}
