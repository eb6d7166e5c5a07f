// Subgrid schedules on the CPU.

#include "HostKernel.h"

#include <malloc.h>
#include <random>

using namespace weft;

namespace {

/// A seeded schedule whose subgrids stir one array. Each depends on the last
/// writer of what it touches, so any valid order gives one result.
class RandomSchedule {
public:
  RandomSchedule(unsigned Seed, weft_policy Policy) : Random(Seed) {
    S.setPolicy(Policy);
    // Worksets are created in one order, and appended in another.
    std::vector<WorkerGrid> Grids;
    for (uint64_t I = 1 + Random() % 4; I; --I)
      Grids.push_back(S.addGrid(Stir.over({{X * 2, Y, Z}, 2})));
    std::vector<std::vector<std::pair<Workset, uint64_t>>> Sets(Grids.size());
    for (int I = 0; I != 8; ++I) {
      uint64_t Grid = Random() % Grids.size(), Data[] = {0, Random()};
      Sets[Grid].push_back({Grids[Grid].addWorkset(Data, 16), Data[1]});
    }
    for (auto &OfGrid : Sets)
      for (auto [Set, Salt] : OfGrid)
        for (int I = Random() % 12; I; --I)
          addSubgrid(Set, Salt);
  }

  static constexpr uint64_t X = 24, Y = 5, Z = 3;
  std::vector<uint64_t> Actual = std::vector<uint64_t>(X * Y * Z);
  std::vector<uint64_t> Expected = Actual;
  Schedule S;

private:
  void addSubgrid(Workset Set, uint64_t Salt) {
    weft_geometry Geometry{};
    weft_group_range Box;
    Index(X, Y, Z).copyTo(Geometry.num_groups, 1);
    for (int D = 0; D != 3; ++D) {
      Box.begin[D] = Random() % Geometry.num_groups[D];
      Box.end[D] =
          Box.begin[D] + 1 + Random() % (Geometry.num_groups[D] - Box.begin[D]);
    }
    Call Whole{nullptr, Geometry, Box, nullptr};
    std::vector<Dependency> After;
    Whole.forEachGroup([&](uint64_t I) {
      Expected[I] = Expected[I] * 31 + Salt;
      if (Writer[I])
        After.emplace_back(Writer[I]);
    });
    if (Subgrid Any = Writer[Random() % Writer.size()])
      After.emplace_back(Any, WEFT_DEPENDENCY_STARTED);
    Subgrid New = Set.addSubgrid({Box.begin[0], Box.begin[1], Box.begin[2]},
                                 {Box.end[0], Box.end[1], Box.end[2]}, After);
    Whole.forEachGroup([&](uint64_t I) { Writer[I] = New; });
  }

  std::mt19937 Random;
  std::vector<Subgrid> Writer = std::vector<Subgrid>(X * Y * Z);
  HostKernel Stir{[this](const Call &C) {
    C.forEachGroup([&](uint64_t I) {
      Actual[I] = Actual[I] * 31 + C.Geometry.workset_data[1];
    });
  }};
};

/// Logs each subgrid as its workset's letter and its first group.
class OrderTest : public testing::Test {
protected:
  void SetUp() override {
    if (threads() != 1)
      GTEST_SKIP() << "only one thread runs subgrids as it claims them";
  }
  std::string run() {
    Queue().launch(S.instantiate()).wait();
    return Log;
  }

  std::string Log;
  HostKernel Kernel{[this](const Call &C) {
    Log += reinterpret_cast<const char *>(C.Geometry.workset_data) +
           std::to_string(C.Groups.begin[0]) + ' ';
  }};
  Schedule S;
  WorkerGrid First = S.addGrid(Kernel.over({8, 1}));
  WorkerGrid Second = S.addGrid(Kernel.over({8, 1}));
};

} // namespace

TEST(Schedule, RandomOnesMatchTheirSubgridsRunOneByOne) {
  Queue Q;
  for (unsigned Seed = 0; Seed != 200; ++Seed) {
    RandomSchedule R(Seed, weft_policy(Seed % 2));
    Graph G = R.S.instantiate();
    for (int Repeat = 0; Repeat != 2; ++Repeat) {
      std::fill(R.Actual.begin(), R.Actual.end(), 0);
      Q.launch(G).wait();
      ASSERT_EQ(R.Actual, R.Expected) << "seed " << Seed;
    }
  }
}

TEST_F(OrderTest, AppendOrderIsGridsThenWorksetsThenSubgrids) {
  Workset C = Second.addWorkset("c", 1), A = First.addWorkset("a", 1),
          B = First.addWorkset("b", 1);
  C.addSubgrid(0, 1, {B.addSubgrid(5, 6)});
  A.addSubgrid(3, 4);
  B.addSubgrid(2, 3);
  A.addSubgrid(1, 2);
  EXPECT_EQ(run(), "a3 a1 b5 b2 c0 ");
}

TEST_F(OrderTest, LocalityPrefersTheConsumer) {
  Workset A = First.addWorkset("a", 1), B = Second.addWorkset("b", 1);
  Subgrid A0 = A.addSubgrid(0, 1), A1 = A.addSubgrid(1, 2),
          A2 = A.addSubgrid(2, 3);
  B.addSubgrid(0, 1, {A0});
  B.addSubgrid(1, 2, {A0, A1});
  B.addSubgrid(2, 3, {A2});
  S.setPolicy(WEFT_POLICY_LOCALITY);
  EXPECT_EQ(run(), "a0 b0 a1 b1 a2 b2 ");
}

TEST(Schedule, AConsumerStartsBeforeItsProducersGridEnds) {
  if (threads() == 1)
    GTEST_SKIP() << "needs two threads";
  for (weft_policy Policy : {WEFT_POLICY_APPEND_ORDER, WEFT_POLICY_LOCALITY})
    for (auto Type : {WEFT_DEPENDENCY_COMPLETE, WEFT_DEPENDENCY_STARTED}) {
      // The producer's last group cannot end until the consumer has run.
      std::atomic<bool> Consumed{false};
      HostKernel Consumer([&](const Call &) { Consumed = true; });
      HostKernel Producer([&](const Call &C) {
        EXPECT_TRUE(C.Groups.end[0] == 1 ||
                    eventually([&] { return +Consumed; }));
      });
      Schedule S;
      S.setPolicy(Policy);
      Workset Parts = S.addGrid(Producer.over({2, 1})).addWorkset();
      Subgrid Early = Parts.addSubgrid(0, 1), Late = Parts.addSubgrid(1, 2);
      Subgrid On = Type == WEFT_DEPENDENCY_STARTED ? Late : Early;
      S.addGrid(Consumer.over({1})).addWorkset().addSubgrid(0, 1, {{On, Type}});
      Queue().launch(S.instantiate()).wait();
    }
}

TEST(Schedule, ALoneSubgridIsSharedByAllThreads) {
  std::atomic<unsigned> Inside{0};
  HostKernel Meet([&](const Call &) {
    ++Inside;
    EXPECT_TRUE(eventually([&] { return Inside == threads(); }));
  });
  Schedule S;
  S.addGrid(Meet.over({threads(), 1})).addWorkset().addSubgrid(0, threads());
  Queue().launch(S.instantiate()).wait();
}

TEST(Schedule, AGraphMayRunSeveralTimesAtOnce) {
  std::atomic<int> Groups{0};
  HostKernel Kernel(
      [&](const Call &C) { C.forEachGroup([&](uint64_t) { ++Groups; }); });
  Schedule S;
  S.addChain({{Kernel.over({100, 1}), 1}, {Kernel.over({100, 1}), 1}}, 7);
  Queue Q(Device(), WEFT_QUEUE_OUT_OF_ORDER);
  Event Gate = Event::user();
  for (int I = 0; I != 20; ++I)
    Q.launch(S.instantiate(), {Gate});
  Q.launch(Schedule().instantiate());
  EXPECT_EQ(Groups, 0);
  Gate.resolve();
  Q.finish();
  EXPECT_EQ(Groups, 20 * 200);
}

TEST(Schedule, MistakesAreRefusedAndLeaveItUsable) {
  std::atomic<int> Groups{0};
  HostKernel Kernel(
      [&](const Call &C) { C.forEachGroup([&](uint64_t) { ++Groups; }); });
  Launch Work = Kernel.over({{8, 2}, 1});
  Schedule S, Other;
  WorkerGrid Grid = S.addGrid(Work), LaterGrid = S.addGrid(Work);
  Workset Last = LaterGrid.addWorkset(), Set = Grid.addWorkset(),
          Next = Grid.addWorkset();
  Subgrid Good = Set.addSubgrid(0, 2), InNext = Next.addSubgrid(0, 1),
          InLast = Last.addSubgrid(0, 1, {Good, InNext});
  Subgrid Foreign = Other.addGrid(Work).addWorkset().addSubgrid(0, 1);
  char Data[17] = {};

  EXPECT_REFUSED(INVALID_VALUE, "at most 16", Grid.addWorkset(Data, 17));
  EXPECT_REFUSED(INVALID_VALUE, "null", Grid.addWorkset(nullptr, 4));
  EXPECT_REFUSED(INVALID_VALUE, "empty", Set.addSubgrid(3, 3));
  EXPECT_REFUSED(INVALID_VALUE, "empty", Set.addSubgrid({0, 1}, 1));
  EXPECT_REFUSED(INVALID_VALUE, "out of range", Set.addSubgrid(0, 9));
  EXPECT_REFUSED(INVALID_VALUE, "out of range", Set.addSubgrid(0, {1, 1, 2}));
  EXPECT_REFUSED(INVALID_VALUE, "null", Set.addSubgrid(0, 1, {nullptr}));
  EXPECT_REFUSED(INVALID_VALUE, "another schedule",
                 Set.addSubgrid(0, 1, {Good, Foreign}));
  EXPECT_REFUSED(INVALID_VALUE, "later", Set.addSubgrid(0, 1, {InNext}));
  EXPECT_REFUSED(INVALID_VALUE, "later", Next.addSubgrid(0, 1, {InLast}));
  EXPECT_REFUSED(INVALID_VALUE, "different range",
                 S.addChain({Work, Kernel.over({8, 1})}));

  Set.addSubgrid({0, 1}, {3, 2}, {Good});
  Graph G = S.instantiate();
  EXPECT_REFUSED(INVALID_VALUE, "instantiated", S.addGrid(Work));
  EXPECT_REFUSED(INVALID_VALUE, "instantiated", Grid.addWorkset());
  EXPECT_REFUSED(INVALID_VALUE, "instantiated", Set.addSubgrid(0, 1));
  EXPECT_REFUSED(INVALID_VALUE, "instantiated",
                 S.setPolicy(WEFT_POLICY_LOCALITY));
  Queue().launch(G).wait();
  EXPECT_EQ(Groups, 2 + 1 + 1 + 3);
}

TEST(Chain, StencilsThatOverwriteTheirInputsMatchPlainLaunches) {
  constexpr int64_t Rows = 211;
  HostKernel Blur([](const Call &C) {
    int64_t Halo = C.arg<int64_t>(2), Local = C.Geometry.local_size[1];
    C.forEachGroup([&](int64_t Group) {
      for (int64_t I = Group * Local; I < Rows && I < (Group + 1) * Local; ++I)
        C.arg<uint64_t *>(0)[I] =
            C.arg<uint64_t *>(1)[std::max<int64_t>(I - Halo, 0)] * 3 +
            C.arg<uint64_t *>(1)[std::min(I + Halo, Rows - 1)] + I;
    });
  });
  Blur.param(WEFT_PARAM_GLOBAL)
      .param(WEFT_PARAM_GLOBAL)
      .param(WEFT_PARAM_VALUE);
  std::mt19937 Random(2);
  Queue Q;
  for (int Round = 0; Round != 60; ++Round) {
    std::vector<uint64_t> Data(2 * Rows);
    std::vector<Stage> Stages;
    for (int I = 0; I != 6; ++I) {
      int64_t Halo = Random() % 3 ? Random() % 12 : 0;
      Stages.emplace_back(Blur.over({{1, Rows}, {1, 1 + Random() % 4}},
                                    &Data[I % 2 * Rows],
                                    &Data[(I + 1) % 2 * Rows], Halo),
                          Halo);
      Q.launch(Stages.back().Work);
    }
    Q.finish();
    std::vector<uint64_t> Expected = Data;
    std::fill(Data.begin(), Data.end(), 0);
    Schedule S;
    S.addChain(Stages, Round % 20);
    Q.launch(S.instantiate()).wait();
    ASSERT_EQ(Data, Expected) << "round " << Round;
  }
}

TEST(Chain, HalosOfAWriterAndItsReaderAddUp) {
  constexpr uint64_t Items = 64;
  std::vector<uint64_t> Shifted(Items + 2), Seen(Items);
  HostKernel Write([&](const Call &C) {
    C.forEachGroup([&](uint64_t I) { Shifted[I] = I + 1; });
  });
  HostKernel Read([&](const Call &C) {
    C.forEachGroup([&](uint64_t I) { Seen[I] = Shifted[I + 2]; });
  });
  // Item I's own element is Shifted[I + 1], and each stage strays by one.
  Schedule S;
  S.addChain({{Write.over({Items, 1}), 1}, {Read.over({Items, 1}), 1}}, 1);
  Queue().launch(S.instantiate()).wait();
  for (uint64_t I = 0; I != Items - 2; ++I)
    EXPECT_EQ(Seen[I], I + 3);
}

TEST(Chain, SlabsFitTheCache) {
  const size_t Bytes = 256 << 20;
  std::atomic<int> TooLarge{0};
  HostKernel Kernel([&](const Call &C) {
    TooLarge += (C.Groups.end[0] - C.Groups.begin[0]) * 256 * 4 >
                Device().info().unit_cache_bytes;
  });
  Kernel.param(WEFT_PARAM_GLOBAL);
  Launch Work = Kernel.over({Bytes / 4, 256}, Buffer(Device(), Bytes));
  Schedule S;
  S.addChain({Work, Work});
  Queue().launch(S.instantiate()).wait();
  EXPECT_EQ(TooLarge, 0);
}

TEST(Schedule, AMillionSubgridsTakeLinearMemory) {
  auto Heap = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
  SKIP_IF_SANITIZED();
  constexpr uint64_t Count = 1'000'000;
  std::atomic<uint64_t> Runs{0};
  HostKernel Kernel([&](const Call &) { ++Runs; });
  Launch Work = Kernel.over({Count / 2, 1});
  size_t Before = Heap();
  Schedule S;
  S.addChain({{Work, 1}, {Work, 1}}, 1);
  Graph G = S.instantiate();
  EXPECT_LT(Heap() - Before, 250 * Count);
  Queue().launch(G).wait();
  EXPECT_EQ(Runs, Count);
}

TEST(Schedule, ASerialChainOfSharedSubgridsRunsInFlatMemory) {
  SKIP_IF_SANITIZED();
  constexpr uint64_t Count = 20'000;
  std::atomic<size_t> AtFirst{0}, AtLast{0};
  HostKernel Kernel([&](const Call &C) {
    if (C.Groups.begin[0] == 0)
      AtFirst = mallinfo2().uordblks;
    if (C.Groups.end[0] == 2 * Count)
      AtLast = mallinfo2().uordblks;
  });
  Schedule S;
  Workset Set = S.addGrid(Kernel.over({2 * Count, 1})).addWorkset();
  Subgrid Last = Set.addSubgrid(0, 2);
  for (uint64_t I = 1; I != Count; ++I)
    Last = Set.addSubgrid(2 * I, 2 * I + 2, {Last});
  Queue().launch(S.instantiate()).wait();
  EXPECT_LT(AtLast, AtFirst + (256 << 10));
}
