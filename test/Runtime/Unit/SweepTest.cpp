// Sweeps of random footprints, against what each single item touches.

#include "HostKernel.h"
#include "overlap/Sweeps.h"

#include <random>

using namespace weft::rt;

namespace {
constexpr uint32_t Steps = 5;

/// An id, and then some operations on it. Each has a term of its own before it.
struct RandomFootprint {
  explicit RandomFootprint(std::mt19937 &Random);

  weft_footprint Header = {0, 2 * Steps + 2, 1};
  weft_term Terms[2 * Steps + 2];
  weft_access Access = {1, 0, 2 * Steps + 1, 4};
};
} // namespace

RandomFootprint::RandomFootprint(std::mt19937 &Random) {
  auto Pick = [&](std::initializer_list<int> From) {
    return From.begin()[Random() % From.size()];
  };
  auto Make = [&](int Op, int Bits, uint32_t A = 0, uint32_t B = 0) {
    return weft_term{
        uint8_t(Op), uint8_t(Bits), uint8_t(Random() % 2), 0, {A, B}};
  };
  auto Id = [&](int Bits) {
    return Make(
        Pick({WEFT_TERM_GLOBAL_ID, WEFT_TERM_GROUP_ID, WEFT_TERM_LOCAL_ID}),
        Bits);
  };
  int Bits = Pick({8, 32, 64});
  Terms[0] = Id(Bits);
  for (uint32_t Last = 0; Last != 2 * Steps; Last += 2) {
    int64_t Value =
        Pick({0, 1, 2, 3, 7, 100, 127, -1, -3, -100, INT32_MAX - 20});
    Terms[Last + 1] = Random() % 4
                          ? Make(WEFT_TERM_CONSTANT, Bits, Value, Value >> 32)
                          : Id(Bits);
    int Op = Pick({WEFT_TERM_CAST, WEFT_TERM_CAST, WEFT_TERM_ADD, WEFT_TERM_ADD,
                   WEFT_TERM_SUBTRACT, WEFT_TERM_MULTIPLY, WEFT_TERM_SHIFT_LEFT,
                   WEFT_TERM_SHIFT_RIGHT, WEFT_TERM_IF_LESS,
                   WEFT_TERM_IF_UNEQUAL, WEFT_TERM_WHEN});
    if (Op == WEFT_TERM_CAST)
      Bits = Pick({8, 32, 64});
    bool Swaps = Op != WEFT_TERM_CAST && Random() % 4 == 0;
    Terms[Last + 2] = Make(Op, Bits, Last + Swaps, Last + !Swaps);
  }
  Terms[2 * Steps + 1] = Make(WEFT_TERM_CAST, 64, 2 * Steps);
}

TEST(SweepTest, HoldsWhatEachItemTouches) {
  std::mt19937 Random;
  unsigned Strided = 0;
  for (int Round = 0; Round != 3000; ++Round) {
    RandomFootprint Program(Random);
    HostKernel Kernel;
    Kernel.param(WEFT_PARAM_GLOBAL).footprint = &Program.Header;
    uint64_t Items = 1 + Random() % 60, Size = 1 + Random() % 7;
    weft::Launch Work = Kernel.over({Items, Size, Random() % 2 * 100},
                                    reinterpret_cast<void *>(1ULL << 63));
    Launch L(*weft_cpu_device(), Work.get());
    Sweep Found = findSweeps(L)[0];
    Strided += Found.Stride != 0;
    Footprint Exact(L);
    for (uint64_t Item = 0; Item != Items && Found.Stride; ++Item) {
      Touch Own = Exact.of({{Item, 0, 0}, {Item + 1, 1, 1}})[0];
      Wide Moved = Wide(Item / Size) * Found.Stride;
      ASSERT_TRUE(!Own.bytes() || (Own.Begin >= Found.Begin + Moved &&
                                   Own.End <= Found.End + Moved))
          << "round " << Round << ", item " << Item;
    }
  }
  EXPECT_GT(Strided, 300U);
}
