// The tuner on a made-up machine: entries advance a clock and run nothing.

#include "RangeTuner.h"

#include <functional>
#include <gtest/gtest.h>
#include <utility>

using namespace weft;

namespace {

constexpr uint64_t Columns = 64, Rows = 32, BuildNs = 50'000'000;

/// The nanoseconds that a candidate takes for one group.
using Cost = std::function<double(uint64_t X, uint64_t Y)>;

Cost evenly(double Ns) {
  return [=](uint64_t, uint64_t) { return Ns; };
}

class Machine final : public RangeTuner {
public:
  explicit Machine(std::vector<Cost> Given, unsigned Seed = 1,
                   const Standings &SoFar = {})
      : RangeTuner(Given.size(), SoFar, Codes[SoFar.Best],
                   /*MayContend=*/false),
        Costs(std::move(Given)), Dice(Seed) {}

  /// Hands over the range in claims of random lengths, or else all at once.
  void launch() {
    Runs.assign(Columns * Rows, 0);
    for (uint64_t Y = 0; Y != Rows;) {
      uint64_t End = IsAlone ? Rows : std::min(Rows, Y + 2 + Dice() % 3 * 2);
      weft_group_range Claim = {{0, std::exchange(Y, End), 0},
                                {Columns, End, 1}};
      run(this, this, &Geometry, &Claim, nullptr);
    }
    ASSERT_EQ(Runs, std::vector<unsigned>(Columns * Rows, 1));
    ++Launches;
  }

  /// Returns the winner.
  unsigned settle() {
    while (!isOver() && Launches < 5000)
      launch();
    EXPECT_TRUE(isOver());
    return getStandings().Best;
  }

  std::vector<Cost> Costs;
  bool IsAlone = false;
  /// Scales the time of one call of an entry.
  std::function<double()> Noise = [] { return 1; };
  std::mt19937 Dice;
  uint64_t Clock = 0, Launches = 0, Compilations = 0;
  std::vector<Standings> Saved;

private:
  template <unsigned Candidate>
  static void enter(const void *Self, const weft_geometry *,
                    const weft_group_range *Box, void *) {
    auto &M = *static_cast<Machine *>(const_cast<void *>(Self));
    for (unsigned Dim : {0, 1})
      EXPECT_EQ(Box->begin[Dim] % Codes[Candidate].step[Dim], 0u);
    double Ns = 0;
    for (uint64_t Y = Box->begin[1]; Y != Box->end[1]; ++Y)
      for (uint64_t X = Box->begin[0]; X != Box->end[0]; ++X) {
        Ns += M.Costs[Candidate](X, Y);
        ++M.Runs[Y * Columns + X];
      }
    M.Clock += uint64_t(Ns * M.Noise());
  }

  uint64_t now() override { return Clock; }
  void requestPreparation() override { prepare(); }
  double predictCompileNs(unsigned) const override { return BuildNs; }
  const weft_kernel *compile(unsigned Candidate) override {
    Clock += BuildNs;
    ++Compilations;
    return Costs[Candidate] ? &Codes[Candidate] : nullptr;
  }
  void save(const Standings &Table) override { Saved.push_back(Table); }

  static const weft_kernel Codes[4];
  static constexpr weft_geometry Geometry = {2,  0,         {Columns, Rows, 1},
                                             {}, {1, 1, 1}, {Columns, Rows, 1}};
  std::vector<unsigned> Runs;
};

const weft_kernel Machine::Codes[4] = {{.entry = enter<0>, .step = {1, 1, 1}},
                                       {.entry = enter<1>, .step = {16, 1, 1}},
                                       {.entry = enter<2>, .step = {8, 2, 1}},
                                       {.entry = enter<3>, .step = {1, 1, 1}}};

TEST(Tuner, FindsTheFastestAndItsTimes) {
  for (bool IsAlone : {false, true}) {
    Machine M({evenly(8000), evenly(4000), evenly(2000), evenly(3000)});
    M.IsAlone = IsAlone;
    EXPECT_EQ(M.settle(), 2u);
    EXPECT_EQ(M.Saved.back().Times, std::vector({1.0, 0.5, 0.25, 0.375}));
  }
}

TEST(Tuner, ThenCostsNothing) {
  Machine M({evenly(8000), evenly(4000)});
  M.settle();
  uint64_t Before = M.Clock;
  M.launch();
  EXPECT_EQ(M.Clock - Before, 4000 * Columns * Rows);
  EXPECT_EQ(M.Compilations, 1u);
}

TEST(Tuner, LeavesEvenALongFirstLaunchAlone) {
  Machine M({evenly(1e7), evenly(1e6)});
  M.launch();
  EXPECT_EQ(M.Compilations, 0u);
  M.launch();
  EXPECT_EQ(M.Compilations, 1u);
}

TEST(Tuner, SpendsAtMostAFifthEvenOnHopelessCandidates) {
  for (bool IsAlone : {false, true}) {
    Machine M({evenly(5000), evenly(200'000), evenly(6000), evenly(50'000)});
    M.IsAlone = IsAlone;
    while (!M.isOver()) {
      M.launch();
      ASSERT_LE(M.Clock, M.Launches * Columns * Rows * 5000 * 6 / 5);
    }
    EXPECT_EQ(M.Saved.back().Best, 0u);
  }
}

TEST(Tuner, WeighsGroupsByTheirCost) {
  // The second is slower on three quarters of the range, and faster in all.
  auto Light = [](double Heavy, double Rest) {
    return [=](uint64_t, uint64_t Y) { return Y >= 24 ? Heavy : Rest; };
  };
  unsigned Wins = 0;
  for (unsigned Seed = 0; Seed != 20; ++Seed) {
    Wins += Machine({Light(40'000, 500), Light(20'000, 700)}, Seed).settle();
    EXPECT_EQ(Machine({Light(20'000, 700), Light(40'000, 500)}, Seed).settle(),
              0u);
  }
  EXPECT_GE(Wins, 19u);
}

TEST(Tuner, CountsALargeLossAboveManySmallGains) {
  auto Spiky = [](uint64_t, uint64_t Y) { return Y >= 26 ? 25'000 : 4000; };
  for (unsigned Seed = 0; Seed != 20; ++Seed)
    EXPECT_EQ(Machine({evenly(5000), Spiky}, Seed).settle(), 0u);
}

TEST(Tuner, SeesThroughNoise) {
  unsigned Wins = 0;
  for (unsigned Seed = 0; Seed != 20; ++Seed)
    for (double Challenger : {4000, 5250}) {
      Machine M({evenly(5000), evenly(Challenger)}, Seed);
      // Every call varies by a tenth, and one in ten loses its core.
      M.Noise = [&] {
        return M.Dice() % 10 ? 1 + double(M.Dice() % 100) / 1000 : 20;
      };
      unsigned Winner = M.settle();
      Wins += Winner;
      EXPECT_TRUE(Challenger < 5000 || Winner == 0);
    }
  EXPECT_GE(Wins, 19u);
}

TEST(Tuner, IsNotFooledByLaunchesThatAlternate) {
  for (unsigned Seed = 0; Seed != 20; ++Seed) {
    Machine M({evenly(5000), evenly(6000)}, Seed);
    M.Noise = [&] { return M.Launches % 2 ? 5 : 1; };
    EXPECT_EQ(M.settle(), 0u);
  }
}

TEST(Tuner, PassesOverACandidateThatDoesNotCompile) {
  Machine M({evenly(8000), nullptr, evenly(2000)});
  EXPECT_EQ(M.settle(), 2u);
  EXPECT_EQ(M.Saved.back().Times[1], 0);
}

TEST(Tuner, GoesOnWhereAnotherProcessStopped) {
  Machine M({evenly(8000), evenly(4000), evenly(2000)}, 1, {1, {1, 0.5}});
  EXPECT_EQ(M.settle(), 2u);
  EXPECT_EQ(M.Compilations, 1u);
}

/// Launches of 100 groups, which one thread runs in a millisecond.
class Threads : public testing::Test {
protected:
  /// Returns how many ran on one thread. Four threads take \p SharedNs.
  unsigned launch(unsigned Count, uint64_t SharedNs) {
    unsigned Alone = 0;
    for (; Count; --Count) {
      uint64_t Parts = Trial.wantsOneThread() ? 1 : 4;
      uint64_t Start =
          std::exchange(Clock, Clock + (Parts == 1 ? 1'000'000 : SharedNs));
      for (uint64_t Part = 0; Part != Parts; ++Part) {
        Budget.earn(Clock - Start);
        Trial.ran(Start, Clock, 100 / Parts, 100);
      }
      Alone += Parts == 1;
    }
    return Alone;
  }

  uint64_t Clock = 1;
  TuningBudget Budget;
  ThreadTrial Trial{Budget, /*IsWanted=*/true};
};

TEST_F(Threads, AllKeepAKernelThatScales) {
  EXPECT_EQ(launch(10, 250'000), 0u);
  EXPECT_EQ(launch(500, 250'000), 3u);
  EXPECT_TRUE(Trial.isOver());
}

TEST_F(Threads, OneTakesOverUntilTheContentionEnds) {
  launch(50, 3'000'000);
  EXPECT_GE(launch(100, 3'000'000), 96u);
  EXPECT_LE(launch(500, 250'000), 50u);
  EXPECT_TRUE(Trial.isOver());
}

} // namespace
