#include "Chains.h"

#include "Arithmetic.h"
#include "overlap/Footprint.h"

#include <algorithm>
#include <cstring>
#include <string_view>

namespace weft::rt::cuda {

static constexpr size_t MaxLinks = 16;
/// Together they stay within the 4 KiB that an entry's parameters may take.
static constexpr size_t MaxArgumentBytes = 224;
/// A chain is worth compiling once it has taken some milliseconds. A launch
/// costs as much as about a million items.
static constexpr uint64_t ItemsPerLaunch = 1 << 20, HotItems = 1 << 30;
/// The analysis takes a tenth of a launch's time. So a kernel that has been in
/// no chain for a while is looked at only now and then.
static constexpr unsigned LookLength = 64, LaunchesPerLook = 1024;
static constexpr size_t MaxHistory = 4096;

static uint64_t mix(uint64_t Key, uint64_t Value) {
  return (Key ^ Key >> 29 ^ Value) * 0x9e3779b97f4a7c15;
}

static bool isBuffer(const weft_param &Param) {
  return Param.kind == WEFT_PARAM_GLOBAL || Param.kind == WEFT_PARAM_CONSTANT;
}

static bool haveSameRange(const weft_geometry &A, const weft_geometry &B) {
  constexpr size_t From = offsetof(weft_geometry, global_size);
  return A.work_dim == B.work_dim &&
         !std::memcmp(A.global_size, B.global_size,
                      offsetof(weft_geometry, num_groups) - From);
}

/// Adds \p P, whose accesses are in Next, if it can be part of the chain.
bool Chains::extend(const Pending &P) {
  const Launch &L = *P.launch();
  uint64_t Id = P.kernel().tuner()->id;
  size_t Identity =
      mix(std::hash<std::string_view>()(
              {reinterpret_cast<const char *>(L.Args.data()), L.Args.size()}),
          Id);
  if (!Links.empty()) {
    // A launch that comes again begins the next round of the program's loop.
    if (!P.IsInBurst || Links.size() == MaxLinks ||
        !haveSameRange(Geometry, L.Geometry) ||
        std::ranges::count(Links, Identity, &Link::Identity))
      return false;
    bool Shares = false;
    for (const AffineAccess &Later : Next)
      for (const AffineAccess &Earlier : Accesses) {
        if (!needsOnlyItemOrder(Earlier, Later, Geometry))
          return false;
        Shares |= Earlier.Pointer == Later.Pointer;
      }
    if (!Shares)
      return false;
  }

  Geometry = L.Geometry;
  Accesses.insert(Accesses.end(), Next.begin(), Next.end());
  uint64_t Key = mix(Links.empty() ? 0 : Links.back().Key, Id);
  for (uint32_t I = 0; I != L.Kernel->param_count; ++I) {
    uintptr_t Pointer = isBuffer(L.Kernel->params[I]) ? pointerAt(L, I) : 0;
    auto First =
        Pointer ? std::ranges::find(Pointers, Pointer) : Pointers.end();
    Key = mix(Key, SameAs.emplace_back(First - Pointers.begin()));
    Pointers.push_back(Pointer);
  }
  Links.push_back({Key, Identity, Id});
  if (Links.size() > 1)
    Alone[Id % Alone.size()] = Alone[Links.front().TunerId % Alone.size()] = 0;
  return true;
}

/// The fused code takes different pointers to be apart.
static bool hasPartialOverlap(std::span<const AffineAccess> Accesses,
                              const weft_geometry &Geometry) {
  return std::ranges::any_of(Accesses, [&](const AffineAccess &A) {
    return std::ranges::any_of(Accesses, [&](const AffineAccess &B) {
      return A.Pointer != B.Pointer && !needsOnlyItemOrder(A, B, Geometry);
    });
  });
}

bool Chains::follow(Pending &P) {
  const Launch &L = *P.launch();
  const weft_gpu_tuner *Tuner = P.kernel().tuner();
  Next.clear();
  if (!Tuner || !Tuner->fuse || L.Args.size() > MaxArgumentBytes ||
      Alone[Tuner->id % Alone.size()]++ % LaunchesPerLook >= LookLength ||
      !findAffineAccesses(L, Next) ||
      (!(L.Geometry.facts & WEFT_FACT_DISJOINT_BUFFERS) &&
       hasPartialOverlap(Next, L.Geometry))) {
    close();
    return false;
  }
  if (!extend(P)) {
    close();
    extend(P);
  }
  if (Held.size() + 1 == Links.size())
    if (auto Found = History.find(Links.back().Key);
        Found != History.end() && (Found->second.Ends || Found->second.GoesOn))
      return true;
  release();
  return false;
}

bool Chains::hold(Pending &P) {
  Known Here = History[Links.back().Key];
  Held.reserve(MaxLinks);
  if (Here.Ends) {
    weft_gpu_tuner *Tuners[MaxLinks];
    *std::ranges::transform(Held, Tuners, [](Pending *Earlier) {
       return Earlier->kernel().tuner();
     }).out = P.kernel().tuner();
    const weft_gpu_code *Code = P.kernel().tuner()->fuse(
        Tuners, Links.size(), SameAs.data(), P.Cache->assembler());
    if (Code && P.Cache->has(*Code)) {
      Fused = Code;
      FusedLinks = Links.size();
    } else if (Code && !P.Cache->hasRefused(*Code)) {
      P.AlsoLoads = Code;
      release();
      return false;
    }
  }
  Held.push_back(&P);
  if (!Here.GoesOn)
    release();
  return true;
}

static void enqueueFused(const weft_gpu_code &Code,
                         std::span<Pending *const> Launches) {
  std::vector<void *> Args;
  for (Pending *P : Launches)
    P->kernel().appendArguments(Args);
  Pending &First = *Launches.front();
  weft_geometry Geometry = First.launch()->Geometry;
  weft_group_range Groups = First.launch()->allGroups();
  Args.insert(Args.end(), {&Geometry, &Groups});
  std::shared_ptr<Kernel> Loaded = First.Cache->get(Code);
  Shape Block =
      chooseBlock(Code, Geometry, Groups, First.device().Info.compute_units);
  Loaded->launch(chooseGrid(Code, Geometry, Groups, Block,
                            Loaded->residentBlocks(volume(Block), 0)),
                 Block, 0, Args.data(), First.In);
}

void Chains::release() noexcept {
  std::span<Pending *const> Rest = Held;
  if (Fused) {
    try {
      enqueueFused(*Fused, Rest.first(FusedLinks));
      Rest = Rest.subspan(FusedLinks);
    } catch (...) {
      // Nothing has run, and the launches' own code may yet do.
      Fused = nullptr;
    }
  }
  for (Pending *P : Rest)
    enqueueAlone(*P);
  Held.clear();
  Fused = nullptr;
}

void Chains::noteEnd() {
  if (History.size() > MaxHistory)
    History.clear();
  Known &End = History[Links.back().Key];
  uint64_t Items = std::min(rt::volume(Geometry.global_size), HotItems);
  // One round of a chain does not show that it will come again.
  End.Items += std::min((Items + ItemsPerLaunch) * Links.size(), HotItems / 2);
  if (End.Ends || End.Items < HotItems)
    return;
  End.Ends = true;
  for (const Link &Earlier : std::span(Links).first(Links.size() - 1))
    History[Earlier.Key].GoesOn = true;
}

void Chains::close() noexcept {
  release();
  try {
    if (Links.size() > 1)
      noteEnd();
  } catch (const std::bad_alloc &) {
    History.clear();
  }
  Links.clear();
  Accesses.clear();
  Pointers.clear();
  SameAs.clear();
}

} // namespace weft::rt::cuda
