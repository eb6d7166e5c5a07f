#include "overlap/Footprint.h"
#include "Arithmetic.h"
#include "Buffer.h"

#include <algorithm>
#include <cassert>
#include <cstring>

using namespace weft::rt;

ItemBox weft::rt::itemsOf(const weft_geometry &Geometry,
                          const weft_group_range &Groups) {
  ItemBox Items;
  for (int D = 0; D != 3; ++D) {
    uint64_t Size = Geometry.local_size[D];
    Items.Begin[D] = Groups.begin[D] * Size;
    Items.End[D] = std::min(Groups.end[D] * Size, Geometry.global_size[D]);
  }
  return Items;
}

const weft_footprint *weft::rt::footprintOf(const Launch &L) {
  return L.Kernel->version >= 2 ? L.Kernel->footprint : nullptr;
}

std::span<const weft_term> weft::rt::termsOf(const weft_footprint &Program) {
  return {reinterpret_cast<const weft_term *>(&Program + 1),
          Program.term_count};
}

std::span<const weft_access>
weft::rt::accessesOf(const weft_footprint &Program) {
  return {reinterpret_cast<const weft_access *>(termsOf(Program).data() +
                                                Program.term_count),
          Program.access_count};
}

bool weft::rt::mayWriteVariables(const Launch &L) {
  return std::ranges::any_of(
      accessesOf(*footprintOf(L)), [&](const weft_access &Access) {
        auto Within =
            std::ranges::find(L.Extents, Access.param, &Extent::Param);
        return Access.flags & WEFT_ACCESS_WRITES && Within != L.Extents.end() &&
               !reachableFrom(reinterpret_cast<void *>(Within->Begin)).first;
      });
}

bool weft::rt::readsVariables(const Launch &L) {
  return footprintOf(L)->flags & WEFT_FOOTPRINT_READS_VARIABLES;
}

static uint64_t readArgument(const Launch &L, uint32_t Offset, size_t Bytes) {
  assert(Offset + Bytes <= L.Args.size() && "not in the argument block");
  uint64_t Value = 0;
  memcpy(&Value, &L.Args[Offset], Bytes);
  return Value;
}

uintptr_t weft::rt::pointerAt(const Launch &L, uint32_t Param) {
  return readArgument(L, L.Source->params[Param].offset, sizeof(uintptr_t));
}

Footprint::Footprint(const Launch &L)
    : L(L), Program(*footprintOf(L)), Values(Program.term_count),
      Touches(Program.access_count) {
  for (const weft_access &Access : accesses()) {
    auto Found = std::ranges::find(L.Extents, Access.param, &Extent::Param);
    Extents.push_back(Found == L.Extents.end() ? nullptr : &*Found);
  }
}

Interval Footprint::evaluateLeaf(const weft_term &Term,
                                 const ItemBox &Items) const {
  auto Between = [&](uint64_t Low, uint64_t High) {
    return Interval::of(Low, High, Term.bits);
  };
  auto Just = [&](uint64_t Value) { return Between(Value, Value); };
  uint32_t A = Term.operands[0];
  if (Term.op == WEFT_TERM_ANY)
    return Interval::all(Term.bits);
  if (Term.op == WEFT_TERM_CONSTANT)
    return Just(A | uint64_t(Term.operands[1]) << 32);
  if (Term.op == WEFT_TERM_ARGUMENT)
    return Just(readArgument(L, A, divideCeil(Term.bits, 8)));

  const weft_geometry &G = L.Geometry;
  uint64_t First = Items.Begin[A], Last = Items.End[A] - 1;
  uint64_t Size = G.local_size[A];
  auto SizeOfGroupAt = [&](uint64_t Item) {
    return std::min(Size, G.global_size[A] - Item / Size * Size);
  };
  switch (Term.op) {
  case WEFT_TERM_LOCAL_ID:
    return First / Size == Last / Size ? Between(First % Size, Last % Size)
                                       : Between(0, Size - 1);
  case WEFT_TERM_GLOBAL_ID:
    return Between(G.global_offset[A] + First, G.global_offset[A] + Last);
  case WEFT_TERM_GROUP_ID:
    return Between(First / Size, Last / Size);
  case WEFT_TERM_LOCAL_SIZE:
    return Between(SizeOfGroupAt(Last), SizeOfGroupAt(First));
  case WEFT_TERM_ENQUEUED_LOCAL_SIZE:
    return Just(Size);
  case WEFT_TERM_GLOBAL_SIZE:
    return Just(G.global_size[A]);
  case WEFT_TERM_GLOBAL_OFFSET:
    return Just(G.global_offset[A]);
  default:
    assert(Term.op == WEFT_TERM_NUM_GROUPS && "not a leaf");
    return Just(G.num_groups[A]);
  }
}

std::span<const Touch> Footprint::of(const ItemBox &Items) {
  Interval *Next = Values.data();
  for (const weft_term &Term : termsOf(Program))
    *Next++ = Term.op < WEFT_TERM_CAST ? evaluateLeaf(Term, Items)
                                       : apply(Term, Values.data());

  for (size_t I = 0; I != Touches.size(); ++I) {
    const weft_access &Access = accesses()[I];
    Touch &Result =
        Touches[I] = {.Writes = bool(Access.flags & WEFT_ACCESS_WRITES)};
    const Extent *Within = Extents[I];
    if (!Within || Values[Access.offset].isEmpty())
      continue;
    Interval Offset = Values[Access.offset].asNumbers(/*IsSigned=*/true);
    Wide Pointer = pointerAt(L, Access.param);
    Wide Begin = Pointer + Offset.Low,
         End = Pointer + Offset.High + Access.bytes;
    // The extent of a raw pointer is a guess. `chunk - first`, which is to be
    // indexed from `first` on, may point into any other allocation.
    bool IsInExtent = Within->Owner || (Pointer == Within->Begin &&
                                        Begin < Within->End && End > Pointer);
    Wide Least = IsInExtent ? Within->Begin : 0;
    Wide Most = IsInExtent ? Within->End : UINTPTR_MAX;
    Result.Begin = std::clamp(Begin, Least, Most);
    Result.End = std::clamp(End, Least, Most);
  }
  return Touches;
}
