#include "overlap/Plans.h"
#include "Arithmetic.h"
#include "cpu/Execution.h"
#include "overlap/Footprint.h"

#include <algorithm>
#include <cassert>
#include <cstring>

using namespace weft::rt;

constexpr size_t MaxPlans = 8;

/// By content, since a new kernel may have the address of a released one. Of
/// the values it takes only those that matter, so a time step changes nothing.
static void appendKey(const Launch &L, std::vector<uint64_t> &Key) {
  auto Append = [&](const void *Data, size_t Bytes) {
    size_t At = Key.size();
    Key.resize(At + divideCeil(Bytes, 8));
    memcpy(&Key[At], Data, Bytes);
  };
  const weft_footprint &Program = *footprintOf(L);
  Append(&Program, sizeof(Program) + termsOf(Program).size_bytes() +
                       accessesOf(Program).size_bytes());
  for (const weft_term &Term : termsOf(Program))
    if (Term.op == WEFT_TERM_ARGUMENT)
      Append(&L.Args[Term.operands[0]], divideCeil(Term.bits, 8));
  const weft_geometry &G = L.Geometry;
  for (const uint64_t *Size : {G.global_size, G.global_offset, G.local_size})
    Key.insert(Key.end(), Size, Size + 3);
  for (uint64_t Groups : Execution(L).step())
    Key.push_back(Groups);
  Key.insert(Key.end(), {L.Kernel->cost, L.Extents.size()});
  for (const Extent &E : L.Extents)
    Key.insert(Key.end(),
               {E.Param, E.Begin, E.End, bool(E.Owner), pointerAt(L, E.Param)});
}

const WindowPlan &WindowPlans::get(Launches Next) {
  std::vector<uint64_t> Key;
  std::vector<size_t> KeyEnds;
  for (const Launch *L : Next) {
    assert(!runsAlone(*L) && !L->empty());
    appendKey(*L, Key);
    KeyEnds.push_back(Key.size());
  }
  auto Found = std::ranges::find_if(Plans, [&](const Entry &Known) {
    // A window that ended by itself does so whatever comes behind it.
    return (Known.EndsByItself ? Key.size() >= Known.Key.size()
                               : Key.size() == Known.Key.size()) &&
           std::equal(Known.Key.begin(), Known.Key.end(), Key.begin());
  });
  if (Found != Plans.end()) {
    Plans.splice(Plans.begin(), Plans, Found);
  } else {
    size_t Seen = 0;
    WindowPlan Made = planWindow(Next, Seen);
    Key.resize(KeyEnds[Seen - 1]);
    Plans.push_front({std::move(Key), Seen > Made.Length, std::move(Made)});
  }
  if (Plans.size() > MaxPlans)
    Plans.pop_back();
  return Plans.front().Plan;
}
