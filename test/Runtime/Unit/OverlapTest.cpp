// What a program can see of launches that overlap. The kernels only claim to
// touch memory, so their arrays can exceed any cache.

#include "HostKernel.h"
#include "overlap/Window.h"

#include <malloc.h>
#include <mutex>
#include <sys/mman.h>
#include <unistd.h>

using namespace weft;

namespace {
constexpr uint64_t Groups = 1 << 14;
constexpr uint32_t GroupBytes = 1 << 17, Halo = 1;

/// Group G writes its part of `out`, and reads `in` up to G + Halo.
struct StencilFootprint {
  weft_footprint Header = {0, 3, 2};
  weft_term Terms[3] = {{WEFT_TERM_GROUP_ID, 64},
                        {WEFT_TERM_CONSTANT, 64, 0, 0, {GroupBytes}},
                        {WEFT_TERM_MULTIPLY, 64, 0, 0, {0, 1}}};
  weft_access Accesses[2] = {{1, WEFT_ACCESS_WRITES, 2, GroupBytes},
                             {2, 0, 2, GroupBytes * (1 + Halo)}};
};

class OverlapTest : public testing::Test {
protected:
  static constexpr uint64_t Steps = 4;

  OverlapTest() : Kernel([this](const Call &C) { record(C); }) {
    Kernel.param(WEFT_PARAM_GLOBAL).param(WEFT_PARAM_GLOBAL);
    Kernel.param(WEFT_PARAM_VALUE).footprint = &Bytes.Header;
  }

  Launch step(uint64_t Number) const {
    auto Array = [](uint64_t Which) {
      return reinterpret_cast<const void *>((1 + Which % 2) << 40);
    };
    return Kernel.over({Groups, 1}, Array(Number), Array(Number + 1), Number);
  }

  void record(const Call &C) {
    std::lock_guard Guard(Lock);
    auto Step = C.arg<uint64_t>(2);
    Early |= Flag != 0;
    Overlapped |= Step && Ran[Step - 1] != Groups;
    C.forEachGroup([&](uint64_t G) {
      // The step before reads what this one overwrites, and the other way
      // round.
      for (uint64_t Other : {G - std::min<uint64_t>(G, Halo), G, G + Halo})
        Early |= Other < Groups && Reached[Other] < Step;
    });
    C.forEachGroup([&](uint64_t G) { Reached[G] = Step + 1; });
    Ran[Step] += C.Groups.end[0] - C.Groups.begin[0];
  }

  /// Enqueues all the steps with \p Enqueue before the first can start.
  bool overlaps(const Queue &Q, const std::function<void(uint64_t)> &Enqueue) {
    Event Gate = Event::user();
    Q.barrier({Gate});
    for (uint64_t Step = 0; Step != Steps; ++Step)
      Enqueue(Step);
    Gate.resolve();
    Q.finish();
    EXPECT_FALSE(Early);
    for (uint64_t Count : Ran)
      EXPECT_EQ(Count, Groups);
    return Overlapped;
  }
  bool overlaps(const Queue &Q = Queue()) {
    return overlaps(Q, [&](uint64_t Step) { Q.launch(step(Step)); });
  }

  StencilFootprint Bytes;
  HostKernel Kernel;
  std::mutex Lock;
  std::vector<uint64_t> Reached = std::vector<uint64_t>(Groups);
  uint64_t Ran[Steps] = {};
  /// No step may see it set.
  uint32_t Flag = 0;
  bool Overlapped = false, Early = false;
};
} // namespace

TEST_F(OverlapTest, EventsEndInOrderAndAfterTheirWholeLaunch) {
  Queue Q;
  std::vector<Event> Done;
  std::vector<uint64_t> Ended;
  EXPECT_TRUE(overlaps(Q, [&](uint64_t Step) {
    Done.push_back(Q.launch(step(Step), Done));
    Done.back().on(WEFT_COMPLETE, [&, Step](int32_t) {
      std::lock_guard Guard(Lock);
      EXPECT_EQ(Ran[Step], Groups);
      Ended.push_back(Step);
    });
    Q.marker();
  }));
  EXPECT_EQ(Ended, std::vector<uint64_t>({0, 1, 2, 3}));
}

TEST_F(OverlapTest, ProfiledLaunchesRunAlone) {
  EXPECT_FALSE(overlaps(Queue({}, WEFT_QUEUE_PROFILING)));
}

TEST_F(OverlapTest, LaunchesWhoseTimesNobodyCanAskForOverlap) {
  Queue Q({}, WEFT_QUEUE_PROFILING);
  EXPECT_TRUE(overlaps(Q, [&](uint64_t Step) {
    Launch Work = step(Step);
    weft_launch Request = Work.get();
    check(weft_enqueue_launch(Q.get(), &Request, nullptr, nullptr));
  }));
}

TEST_F(OverlapTest, AKernelMayHaveToRunAlone) {
  Bytes.Header.flags = WEFT_FOOTPRINT_RUNS_ALONE;
  EXPECT_FALSE(overlaps());
}

TEST_F(OverlapTest, AVariableMayLieBehindAnyForeignPointer) {
  Bytes.Header.flags = WEFT_FOOTPRINT_READS_VARIABLES;
  EXPECT_FALSE(overlaps());
}

TEST_F(OverlapTest, AVersion1DescriptorHasNoFootprint) {
  Kernel.version = 1;
  EXPECT_FALSE(overlaps());
}

TEST_F(OverlapTest, AFlagIsSetOnlyAfterTheLaunchesBeforeIt) {
  Queue Q;
  EXPECT_TRUE(overlaps(Q, [&](uint64_t Step) {
    Q.launch(step(Step));
    if (Step + 1 == Steps)
      Q.fill(Buffer({}, &Flag, sizeof(Flag)), 1U);
  }));
  EXPECT_EQ(Flag, 1U);
}

TEST_F(OverlapTest, ARawPointerMayBeIndexedIntoAnotherAllocation) {
  Buffer Neighbour({}, 4096);
  const char *Start = Neighbour.address<char>(), *Inside = Start + 64;
  Launch Work = Kernel.over({Groups, 1}, Start, Inside, uint64_t(0));
  rt::Launch Bound(*weft_cpu_device(), Work.get());
  rt::Footprint Reach(Bound);
  std::span Touches = Reach.of({{1, 0, 0}, {2, 1, 1}});
  EXPECT_EQ(Touches[0].Begin, uintptr_t(Start) + GroupBytes);
  EXPECT_EQ(Touches[0].bytes(), GroupBytes);
  EXPECT_EQ(Touches[1].Begin, uintptr_t(Inside) + GroupBytes);
}

TEST_F(OverlapTest, TwoMappingsMayBeOneArray) {
  constexpr size_t Size = (Groups + Halo) * GroupBytes;
  int File = memfd_create("ring", 0);
  const void *Views[2];
  for (const void *&View : Views) {
    View = mmap(nullptr, Size, PROT_NONE, MAP_SHARED, File, 0);
    ASSERT_NE(View, MAP_FAILED);
  }
  Queue Q;
  EXPECT_FALSE(overlaps(Q, [&](uint64_t Step) {
    Q.launch(
        Kernel.over({Groups, 1}, Views[Step % 2], Views[1 - Step % 2], Step));
  }));
  for (const void *View : Views)
    munmap(const_cast<void *>(View), Size);
  close(File);
}

TEST_F(OverlapTest, AnArrayMayRunOnIntoSharedPages) {
  constexpr size_t Size = (Groups + Halo) * GroupBytes;
  auto *Both = static_cast<char *>(
      mmap(nullptr, 2 * Size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  ASSERT_NE(Both, MAP_FAILED);
  ASSERT_NE(mmap(Both + Size / 2 / GroupBytes * GroupBytes, GroupBytes,
                 PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_FIXED, -1, 0),
            MAP_FAILED);
  const char *Arrays[] = {Both, Both + Size};
  Queue Q;
  EXPECT_FALSE(overlaps(Q, [&](uint64_t Step) {
    Q.launch(
        Kernel.over({Groups, 1}, Arrays[Step % 2], Arrays[1 - Step % 2], Step));
  }));
  munmap(Both, 2 * Size);
}

TEST_F(OverlapTest, WideReadsAreFollowedOnlyIfSomethingWritesThere) {
  Bytes.Accesses[1].bytes = GroupBytes * (Groups / 5);
  auto LengthIfWriting = [&](uint64_t Array) {
    auto Address = [](uint64_t N) { return reinterpret_cast<void *>(N << 40); };
    Launch First = Kernel.over({Groups, 1}, Address(1), Address(2), Steps);
    Launch Second = Kernel.over({Groups, 1}, Address(Array), Address(3), Steps);
    rt::Launch Bound[] = {{*weft_cpu_device(), First.get()},
                          {*weft_cpu_device(), Second.get()}};
    size_t Seen;
    return rt::planWindow({{&Bound[0], &Bound[1]}}, Seen).Length;
  };
  EXPECT_EQ(LengthIfWriting(1), 2U);
  EXPECT_EQ(LengthIfWriting(2), 1U);
}

TEST_F(OverlapTest, HostTasksEndAWindow) {
  Queue Q;
  EXPECT_FALSE(overlaps(Q, [&](uint64_t Step) {
    Q.launch(step(Step));
    check(weft_enqueue_host_task(
        Q.get(), [](void *) { return 0; }, nullptr, nullptr, nullptr));
  }));
}

TEST_F(OverlapTest, ALaunchStartsByItselfAndWaitsForNoLaterOne) {
  Queue Q;
  Event Never = Event::user(), Failed = Event::user();
  Failed.resolve(-1);
  Event First = Q.launch(step(0));
  Event Cancelled = Q.launch(step(1), {Failed});
  Event Held = Q.launch(step(1), {Never});
  EXPECT_TRUE(eventually([&] { return Cancelled.status() < 0; }));
  EXPECT_EQ(First.status(), WEFT_COMPLETE);
  Never.resolve(-1);
  EXPECT_REFUSED(DEPENDENCY, "wait list", Q.finish());
  EXPECT_EQ(Ran[0], Groups);
  EXPECT_EQ(Ran[1], 0U);
}

TEST_F(OverlapTest, PlansTakeBoundedMemory) {
  SKIP_IF_SANITIZED();
  HostKernel Idle;
  Idle.param(WEFT_PARAM_GLOBAL).param(WEFT_PARAM_GLOBAL);
  Idle.footprint = &Bytes.Header;
  Queue Q;
  auto BytesAfter = [&](uint64_t Begin, uint64_t End) {
    for (uint64_t Round = Begin; Round != End; ++Round) {
      auto *A = reinterpret_cast<const char *>(Round << 33);
      const char *B = A + (uint64_t(1) << 32);
      Event Gate = Event::user();
      Q.launch(Idle.over({Groups, 1}, A, B), {Gate});
      Q.launch(Idle.over({Groups, 1}, B, A));
      Gate.resolve();
      Q.finish();
    }
    return mallinfo2().uordblks + mallinfo2().hblkhd;
  };
  size_t Settled = BytesAfter(1, 12);
  EXPECT_LT(BytesAfter(12, 40), Settled * 3 / 2);
}

class ChainHaloTest : public OverlapTest {
protected:
  bool overlapsWith(uint64_t Given) {
    std::vector<Stage> Stages;
    for (uint64_t Step = 0; Step != Steps; ++Step)
      Stages.emplace_back(step(Step), Given);
    Schedule Chain;
    Chain.addChain(Stages, /*SlabSize=*/64);
    Queue Q;
    return overlaps(Q, [&](uint64_t Step) {
      if (!Step)
        Q.launch(Chain.instantiate());
    });
  }
};

TEST_F(ChainHaloTest, IsDerived) {
  EXPECT_TRUE(overlapsWith(WEFT_DERIVE_HALO));
}

TEST_F(ChainHaloTest, IsWidenedIfTooSmall) { EXPECT_TRUE(overlapsWith(0)); }

TEST_F(ChainHaloTest, IsEverythingWithoutAFootprint) {
  Kernel.footprint = nullptr;
  EXPECT_FALSE(overlapsWith(WEFT_DERIVE_HALO));
}
