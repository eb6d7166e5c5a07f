// What the compiler makes of launches: their variants, and tuning.

#include "weft/compiler.h"
#include "weft/weft.h"
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <gtest/gtest.h>
#include <numeric>
#include <set>
#include <sys/wait.h>

namespace {

constexpr uint32_t MaxItems = 4096, MaxTrips = 64;

/// `trips` decides the code. `limit` and `add` do not.
constexpr std::string_view Text = R"(
  kernel void k(global uint *out, global const uint *in, uint trips, uint limit,
                uint add) {
    uint id = get_global_id(0), sum = add;
    if (id < limit) {
      for (uint i = 0; i < trips; ++i)
        sum = sum * FACTOR + in[id * trips + i];
      out[id] += sum;
    }
  })";

class Launches : public testing::Test {
protected:
  Launches() { std::iota(In.begin(), In.end(), 1); }
  ~Launches() override { weft_program_release(Program); }

  /// Programs with different factors share nothing in the disk cache.
  void build(uint32_t NewFactor) {
    Factor = NewFactor;
    weft_source Source = {nullptr, Text.data(), Text.size()};
    Program = weft_program_build(
        &Source, ("-DFACTOR=" + std::to_string(Factor)).c_str(), 0);
    Kernel = weft_program_kernel(Program, 0);
    ASSERT_TRUE(Kernel) << weft_program_log(Program);
  }

  const weft_kernel *getForm(uint64_t Items, uint32_t Trips, uint32_t Limit = 0,
                             uint32_t Add = 0, uint32_t Threads = 2) {
    weft_range Range = weft_range_1d(Items, 1);
    weft_geometry Geometry;
    weft_get_geometry(weft_cpu_device(), Kernel, &Range, &Geometry);
    uint32_t Args[8] = {0, 0, 0, 0, Trips, Limit, Add};
    weft_code_request Request = {.geometry = &Geometry,
                                 .args = Args,
                                 .facts = Geometry.facts |
                                          WEFT_FACT_DISJOINT_BUFFERS |
                                          WEFT_FACT_SMALL_BUFFERS,
                                 .threads = Threads};
    return Kernel->specialize(Kernel, &Request, nullptr, 0);
  }

  /// Launches \p Times times, and returns whether each item ran once in each.
  bool run(uint32_t Items, uint32_t Trips, uint32_t Times = 1) {
    std::vector<uint32_t> Out(MaxItems);
    weft_buffer *Buffers[2];
    weft_device *CPU = weft_cpu_device();
    weft_buffer_wrap(CPU, Out.data(), Out.size() * 4, &Buffers[0]);
    weft_buffer_wrap(CPU, In.data(), In.size() * 4, &Buffers[1]);
    weft_arg Args[] = {weft_buffer_arg(Buffers[0]), weft_buffer_arg(Buffers[1]),
                       weft_value_arg(&Trips, 4), weft_value_arg(&Items, 4),
                       weft_value_arg(&Times, 4)};
    weft_launch Launch = {Kernel, Args, 5, weft_range_1d(Items, 1)};
    weft_queue *Queue;
    bool Right = !weft_queue_create(CPU, 0, &Queue);
    for (uint32_t I = 0; I != Times; ++I)
      Right &= !weft_enqueue_launch(Queue, &Launch, nullptr, nullptr);
    Right &= !weft_queue_finish(Queue);
    weft_queue_release(Queue);
    std::ranges::for_each(Buffers, weft_buffer_release);
    for (uint32_t Id = 0; Id != Items; ++Id) {
      uint32_t Sum = Times;
      for (uint32_t I = 0; I != Trips; ++I)
        Sum = Sum * Factor + In[Id * Trips + I];
      Right &= Out[Id] == Sum * Times;
    }
    return Right;
  }

  bool runBusily() { return run(MaxItems, MaxTrips, 20); }
  bool isTuning() {
    uint32_t Threads = weft_device_get_info(weft_cpu_device())->compute_units;
    return getForm(MaxItems, MaxTrips, 0, 0, Threads)->tuner;
  }
  void runUntilCompiling() {
    while (!isCompiling() && isTuning())
      ASSERT_TRUE(runBusily());
  }
  static bool isCompiling() {
    std::string Name;
    for (const auto &Task :
         std::filesystem::directory_iterator("/proc/self/task"))
      if (std::ifstream(Task.path() / "comm") >> Name && Name == "weft-tuner")
        return true;
    return false;
  }

  uint32_t Factor = 0;
  weft_program *Program = nullptr;
  const weft_kernel *Kernel = nullptr;
  std::vector<uint32_t> In = std::vector<uint32_t>(size_t(MaxItems) * MaxTrips);
};

TEST_F(Launches, OnlyAnArgumentThatDecidesIsAssumedUntilItChanges) {
  build(3);
  const weft_kernel *Exact = getForm(4096, 8);
  EXPECT_EQ(getForm(8192, 8, 100, 200), Exact);
  const weft_kernel *Any = getForm(4096, 16);
  EXPECT_NE(Any, Exact);
  EXPECT_EQ(getForm(4096, 7), Any);
  EXPECT_EQ(getForm(4096, 8), Exact);
  for (uint32_t Trips : {8, 16, 7, 0, 8})
    EXPECT_TRUE(run(4096, Trips)) << Trips;
}

TEST_F(Launches, AStepFitsAThreadsShare) {
  build(5);
  EXPECT_EQ(getForm(2, 8)->step[0], 1u);
  EXPECT_LE(getForm(128, 8, 0, 0, 16)->step[0], 8u);
}

TEST_F(Launches, AFewVariantsServeAnyRangesAndArguments) {
  build(7);
  std::set<const weft_kernel *> Forms;
  for (uint32_t Items = 1; Items <= 600; ++Items)
    Forms.insert(getForm(Items, Items % 50));
  EXPECT_LE(Forms.size(), 13u);
  for (uint32_t Items = 1; Items <= 600; Items += 7)
    EXPECT_TRUE(run(Items, Items % 50)) << Items;
}

TEST_F(Launches, TinyOnesShareCodeUntilTheyHaveTakenLong) {
  constexpr std::string_view Straight =
      "kernel void k(global uint *out) { out[get_global_id(0)] = 11; }";
  weft_source Source = {nullptr, Straight.data(), Straight.size()};
  Program = weft_program_build(&Source, nullptr, 0);
  Kernel = weft_program_kernel(Program, 0);
  std::set<const weft_kernel *> Forms;
  for (uint32_t Items = 1; Items <= 600; ++Items)
    Forms.insert(getForm(Items, 0));
  EXPECT_LE(Forms.size(), 3u);
  const weft_kernel *Shared = getForm(4096, 0);
  EXPECT_TRUE(Forms.contains(Shared));
  for (unsigned Launch = 0; Launch != 10'000; ++Launch)
    getForm(4096, 0);
  EXPECT_GT(getForm(4096, 0)->step[0], Shared->step[0]);
}

TEST_F(Launches, TuningKeepsResultsRightAndEnds) {
  build(9);
  ASSERT_TRUE(isTuning());
  runUntilCompiling();
  // The child goes on by itself, and exits while it compiles.
  pid_t Child = fork();
  if (!Child) {
    runUntilCompiling();
    exit(HasFailure() || !runBusily());
  }
  int Status = -1;
  waitpid(Child, &Status, 0);
  EXPECT_EQ(Status, 0);
  while (isTuning())
    ASSERT_TRUE(runBusily());

  // The same program starts with the result.
  while (isCompiling())
    sched_yield();
  weft_program_release(Program);
  build(9);
  EXPECT_FALSE(isTuning());
  EXPECT_TRUE(runBusily());
}

TEST_F(Launches, AProgramMayBeReleasedWhileItIsTuned) {
  build(11);
  runUntilCompiling();
  ASSERT_TRUE(isTuning());
  weft_program_release(Program);
  build(13);
  EXPECT_TRUE(runBusily());
  while (isCompiling())
    sched_yield();
}

} // namespace
