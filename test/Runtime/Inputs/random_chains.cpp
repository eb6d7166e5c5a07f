// random_chains SEEDS
//
// Runs random chains of the kernels of chains.cl twice: as they come, and with
// a wait after each command. Then says which kernels overlap themselves.

#include "weft/weft.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <functional>
#include <random>

enum Shape { Flat, Pairs, Strided, Rows, Plane, Groups, Sideways, Volume };

// The name, the range, and whether `out` may be `a` or `b`.
#define KERNELS(X)                                                             \
  X(pointwise, Flat, true)                                                     \
  X(by_group, Flat, true)                                                      \
  X(pairs, Pairs, true)                                                        \
  X(shifted, Flat, false)                                                      \
  X(inner_stencil, Plane, false)                                               \
  X(clamped_blur, Plane, false)                                                \
  X(periodic, Plane, false)                                                    \
  X(directions, Plane, false)                                                  \
  X(tiled, Groups, false)                                                      \
  X(sideways, Sideways, false)                                                 \
  X(volume, Volume, false)                                                     \
  X(rows, Rows, false)                                                         \
  X(flattened, Flat, false)                                                    \
  X(reversed, Flat, false)                                                     \
  X(wrapping, Flat, false)                                                     \
  X(halved, Flat, false)                                                       \
  X(grid_stride, Strided, true)                                                \
  X(transposed, Plane, false)                                                  \
  X(gathered, Plane, false)                                                    \
  X(counted, Flat, false)

#define DECLARE(NAME, ...) extern "C" const weft_kernel weft_kernel_##NAME;
KERNELS(DECLARE)

// These are relaxed, so that they hide no race from ThreadSanitizer.
static std::atomic<uint32_t> LatestStep, OutOfOrder, InBands;

/// The same kernel, which also counts the calls that follow a later launch's.
template <const weft_kernel &Kernel> static weft_kernel watched() {
  weft_kernel Copy = Kernel;
  // Unoptimized kernels cost too much to be fused.
  if (getenv("ALL_ARE_CHEAP"))
    Copy.cost = 1;
  Copy.entry = [](const void *Args, const weft_geometry *Geometry,
                  const weft_group_range *Part, void *Arena) {
    uint32_t Step;
    memcpy(&Step, static_cast<const char *>(Args) + Kernel.params[5].offset, 4);
    if (LatestStep.exchange(Step, std::memory_order_relaxed) > Step) {
      OutOfOrder.fetch_add(1, std::memory_order_relaxed);
      InBands.fetch_add(Part->begin[1] && (Part->begin[0] || Part->begin[2]),
                        std::memory_order_relaxed);
    }
    Kernel.entry(Args, Geometry, Part, Arena);
  };
  return Copy;
}

struct Kernel {
  weft_kernel Code;
  Shape Over;
  bool InPlace;
};
#define DESCRIBE(NAME, ...) {watched<weft_kernel_##NAME>(), __VA_ARGS__},
static const Kernel Kernels[] = {KERNELS(DESCRIBE)};

/// One array, which may share bytes with others.
struct View {
  weft::Buffer Buffer;
  uint32_t *Words;
};

/// Launches are fused, or cut into bands, only if several of a kind meet.
enum Theme { Mixed, Elementwise, Volumes, LongRows, ThemeCount };

class Trial {
public:
  Trial(unsigned Seed, Theme Kind);
  bool queueIsRight();
  bool scheduleIsRight(uint64_t Halo);
  bool overlapsItself(const Kernel &K);

private:
  using Command = std::function<weft::Event(const weft::Queue::Events &)>;

  unsigned below(unsigned End) { return Random() % End; }
  const View &pick() { return Views[below(below(4) ? 3 : Views.size())]; }
  bool meet(const View &A, const View &B) const {
    return A.Words < B.Words + W * H && B.Words < A.Words + W * H;
  }
  weft::Range rangeOf(Shape Over, bool Exact);
  weft::Launch launchOf(const Kernel &K, uint32_t Step, bool Exact);
  const Kernel &pickKernel();
  Command commandOf(uint32_t Step);
  /// All of memory after \p Run, which starts from the same contents each time.
  std::vector<uint32_t> outcome(const std::function<void()> &Run);

  std::mt19937 Random;
  Theme Kind;
  int W, H;
  /// Element-wise launches have one or two times this local size.
  uint64_t Unit;
  std::vector<uint32_t> Host;
  weft::Buffer Device;
  std::vector<View> Views;
  weft::Queue Queue;
};

Trial::Trial(unsigned Seed, Theme Kind)
    : Random(Seed), Kind(Kind),
      W(int(Kind == LongRows ? 256 + below(64) : 24 + below(24))),
      H(int(Kind == LongRows  ? 64 + below(32)
            : Kind == Volumes ? 640 + below(256)
                              : 256 + below(256))),
      Unit(below(2) ? 32 : 8 + below(40)), Host(size_t(3) * W * H),
      Device({}, Host.size() * 4) {
  size_t Count = Host.size() / 3;
  for (size_t I = 0; I != 4; ++I) {
    size_t At = I == 3 ? below(2 * Count) : I * Count;
    Views.push_back(
        {Device.slice(At * 4, Count * 4), Device.address<uint32_t>() + At});
    Views.push_back({weft::Buffer({}, &Host[At], Count * 4), &Host[At]});
  }
}

weft::Range Trial::rangeOf(Shape Over, bool Exact) {
  auto Cover = [&](uint64_t Size, uint64_t Local) {
    return Exact || below(2) ? Size : (Size + Local - 1) / Local * Local;
  };
  uint64_t X = 4 + below(13), Y = 1 + below(4), Line = 8 + below(60);
  uint64_t Offset = Exact || below(4) ? 0 : below(9);
  if (Kind == Elementwise)
    Line = Unit << below(2);
  switch (Over) {
  case Flat:
    return {Cover(uint64_t(W) * H, Line), Line, Offset};
  case Pairs:
    return {Cover(uint64_t(W) * H / 2, Line), Line};
  case Strided:
    return {uint64_t(W) * H / (Exact ? 1 : 1 + below(3)), Line};
  case Rows:
    return {Cover(H, Y), Y, Offset};
  case Sideways:
    return {{Cover(H, Y), Cover(W, X)}, {Y, X}};
  case Volume:
    return {{Cover(W, X), 32, Cover(H / 32, 2)}, {X, 1 + Y % 2, 1 + Y / 4}};
  default:
    return {
        {Cover(W, X), Cover(H, Y)}, {X, Y}, {0, Over == Plane ? Offset : 0}};
  }
}

weft::Launch Trial::launchOf(const Kernel &K, uint32_t Step, bool Exact) {
  const View &Out = pick();
  auto Input = [&]() -> const View & {
    for (;;)
      if (const View &In = pick();
          !meet(In, Out) || (K.InPlace && In.Words == Out.Words))
        return In;
  };
  const View &A = Input(), &B = Input();
  weft::Range Range = rangeOf(K.Over, Exact);
  if (below(4))
    return {K.Code, Range, Out.Buffer, A.Buffer, B.Buffer, W, H, Step};
  return {K.Code, Range, Out.Words, A.Buffer, B.Words, W, H, Step};
}

const Kernel &Trial::pickKernel() {
  for (bool Any = Kind == Mixed || !below(12);;) {
    const Kernel &K = Kernels[below(std::size(Kernels))];
    if (Any || (Kind == Elementwise ? &K < Kernels + 4
                : Kind == Volumes   ? K.Over == Volume
                                    : K.Over == Plane || K.Over == Groups))
      return K;
  }
}

Trial::Command Trial::commandOf(uint32_t Step) {
  const View &To = pick(), &From = pick();
  size_t Skipped = below(2) * below(W * H) * 4;
  switch (below(16)) {
  case 0:
    return [this](auto &After) { return Queue.marker(After); };
  case 1:
    return [this, To, Step](auto &After) {
      return Queue.fill(To.Buffer, Step, After);
    };
  case 2:
  case 3:
    if (meet(To, From))
      break;
    return [this, To, From, Skipped](auto &After) {
      return Queue.copy(To.Buffer.at(Skipped), weft_at_pointer(From.Words),
                        To.Buffer.size() - Skipped, After);
    };
  default:
    break;
  }
  weft::Launch Work = launchOf(pickKernel(), Step, false);
  return [this, Work](auto &After) { return Queue.launch(Work, After); };
}

std::vector<uint32_t> Trial::outcome(const std::function<void()> &Run) {
  uint32_t *Allocated = Views[0].Words;
  for (uint32_t I = 0; I != Host.size(); ++I)
    Allocated[I] = ~(Host[I] = I * 2654435761U);
  LatestStep = 0;
  Run();
  Queue.finish();
  std::vector<uint32_t> All = Host;
  All.insert(All.end(), Allocated, Allocated + Host.size());
  return All;
}

bool Trial::queueIsRight() {
  std::vector<Command> Commands;
  for (uint32_t Step = 0, Count = 4 + below(20); Step != Count; ++Step)
    Commands.push_back(commandOf(Step));
  auto AsTheyCome = [&](bool AllAtOnce) {
    weft::Queue::Events Done = {weft::Event::user()};
    if (AllAtOnce)
      Queue.barrier(Done);
    else
      Done[0].resolve();
    for (const Command &Enqueue : Commands)
      Done.push_back(Done.size() == 1 || below(3)
                         ? Enqueue({})
                         : Enqueue({Done[1 + below(Done.size() - 1)]}));
    if (AllAtOnce)
      Done[0].resolve();
  };
  std::vector<uint32_t> Right = outcome([&] {
    for (const Command &Enqueue : Commands)
      Enqueue({}).wait();
  });
  // The second of these finds the plans of the first.
  return outcome([&] { AsTheyCome(true); }) == Right &&
         outcome([&] { AsTheyCome(true); }) == Right &&
         outcome([&] { AsTheyCome(false); }) == Right;
}

bool Trial::scheduleIsRight(uint64_t Halo) {
  std::vector<weft::Stage> Stages;
  while (Stages.size() != 6) {
    const Kernel &K = Kernels[below(std::size(Kernels))];
    // A halo is trusted with an index that is read from memory.
    if ((K.Over == Plane || K.Over == Groups) &&
        (Halo == WEFT_DERIVE_HALO || strcmp(K.Code.name, "gathered")))
      Stages.emplace_back(launchOf(K, Stages.size(), true), Halo);
  }
  weft::Schedule Schedule;
  Schedule.addChain(Stages, below(2) * below(20));
  return outcome([&] { Queue.launch(Schedule.instantiate()); }) == outcome([&] {
           for (const weft::Stage &Stage : Stages)
             Queue.launch(Stage.Work).wait();
         });
}

bool Trial::overlapsItself(const Kernel &K) {
  OutOfOrder = 0;
  outcome([&] {
    weft::Event Gate = weft::Event::user();
    Queue.barrier({Gate});
    for (uint32_t Step = 0; Step != 4; ++Step)
      Queue.launch({K.Code, rangeOf(K.Over, true), Views[Step % 2].Buffer,
                    Views[1 - Step % 2].Buffer, Views[2].Buffer, W, H, Step});
    Gate.resolve();
  });
  return OutOfOrder;
}

int main(int, char **Words) {
  unsigned Overlapped = 0, Seeds = atoi(Words[1]);
  for (unsigned Seed = 0; Seed != Seeds; ++Seed) {
    Trial T(Seed, Theme(Seed / 2 % ThemeCount));
    OutOfOrder = 0;
    bool IsRight = T.queueIsRight();
    Overlapped += OutOfOrder != 0;
    if (!IsRight || !T.scheduleIsRight(Seed % 2 ? WEFT_DERIVE_HALO : 0)) {
      printf("seed %u is wrong as a %s\n", Seed,
             IsRight ? "schedule" : "queue");
      return 1;
    }
  }
  printf("%s of the queues overlapped\n", Overlapped > Seeds / 2 ? "most"
                                          : Overlapped           ? "some"
                                                                 : "none");
  printf("%s in bands\n", InBands ? "some" : "none");
  printf("alone:");
  for (const Kernel &K : Kernels)
    if (!Trial(0, Elementwise).overlapsItself(K))
      printf(" %s", K.Code.name);
  puts("");
}
