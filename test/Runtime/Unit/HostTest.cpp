// What the runtime takes of the machine, and of a container.

#include "cpu/Host.h"
#include "HostKernel.h"
#include "cpu/ControlGroups.h"
#include "cpu/CoreSet.h"
#include "cpu/Memory.h"

#include <filesystem>
#include <fstream>
#include <list>
#include <sys/syscall.h>
#include <unistd.h>

using namespace weft;

TEST(Host, TheLeastLimitOfTheEnclosingGroupsApplies) {
  std::string Root = testing::TempDir() + "weft-cgroup-XXXXXX";
  ASSERT_TRUE(mkdtemp(Root.data()));
  auto Add = [&](const char *Name, const char *Text) {
    std::filesystem::path Path = Root + Name;
    std::filesystem::create_directories(Path.parent_path());
    std::ofstream(Path) << Text;
  };
  Add("/a/cpu.max", "250000 100000\n");
  Add("/a/memory.max", "3000\n");
  Add("/a/b/cpu.max", "max 100000\n");
  Add("/a/b/memory.max", "max\n");
  Add("/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
  Add("/cpu,cpuacct/c/cpu.cfs_quota_us", "50000\n");
  Add("/cpu,cpuacct/c/cpu.cfs_period_us", "100000\n");
  Add("/memory/memory.limit_in_bytes", "9223372036854771712\n");
  Add("/memory/d/memory.limit_in_bytes", "5000\n");
  Add("/v2", "0::/a/b\n");
  Add("/v1", "6:memory:/d/e\n5:cpuset:/a\n4:cpu,cpuacct:/c\n");
  Add("/none", "0::/\n");
  auto Limits = [&](const char *Membership) {
    rt::ControlGroups Groups{Root + Membership, Root};
    return std::vector{Groups.cpus(), Groups.memoryBytes()};
  };
  using Pair = std::vector<uint64_t>;
  EXPECT_EQ(Limits("/v2"), Pair({3, 3000}));
  EXPECT_EQ(Limits("/v1"), Pair({1, 5000}));
  EXPECT_EQ(Limits("/none"), Pair(2, rt::ControlGroups::NoLimit));
  EXPECT_EQ(Limits("/absent"), Pair(2, rt::ControlGroups::NoLimit));
  std::filesystem::remove_all(Root);
}

TEST(Host, BuffersTogetherStayWithinWhatCanBeTouched) {
  SKIP_IF_SANITIZED();
  EXPECT_LE(Device().info().memory_bytes, rt::memoryCeiling());
  std::vector<Buffer> Held;
  size_t Size = rt::memoryCeiling() / 8;
  EXPECT_REFUSED(OUT_OF_MEMORY, "cannot allocate",
                 while (Held.size() != 9) Held.emplace_back(Device(), Size));
  Held.pop_back();
  Held.emplace_back(Device(), Size);
}

/// Smaller masks are refused, as by a kernel with so many possible CPUs.
static std::atomic<size_t> LeastMaskBytes;

#ifndef SANITIZED
int sched_getaffinity(pid_t Thread, size_t Bytes, cpu_set_t *Mask) noexcept {
  if (Bytes < LeastMaskBytes) {
    errno = EINVAL;
    return -1;
  }
  memset(Mask, 0, Bytes);
  return syscall(SYS_sched_getaffinity, Thread, Bytes, Mask) < 0 ? -1 : 0;
}
#endif

TEST(Host, ThreadsGetTheProcessCoresWhoeverStartsThem) {
  SKIP_IF_SANITIZED();
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  auto LaunchWhilePinned = [] {
    unsigned Cores = rt::CoreSet::of(0).count();
    LeastMaskBytes = 4096 / 8;
    unsetenv("WEFT_THREADS");
    Queue Q;
    cpu_set_t One{};
    CPU_SET(sched_getcpu(), &One);
    sched_setaffinity(0, sizeof(One), &One);
    std::atomic<bool> IsFree{false};
    HostKernel Kernel([&](const Call &) {
      IsFree = eventually([&] { return rt::CoreSet::of(0).count() == Cores; });
    });
    Event Done = Q.launch(Kernel.over({1}));
    while (Done.status() != WEFT_COMPLETE)
      usleep(100);
    exit(IsFree && threads() <= Cores ? 0 : 1);
  };
  EXPECT_EXIT(LaunchWhilePinned(), testing::ExitedWithCode(0), "");
}

TEST(Host, AddressesInAnArenaKeepTheirOrderIn32Bits) {
  // Together they pass two multiples of 2 GiB, and none is touched.
  constexpr size_t Bytes = 100 << 20;
  std::list<rt::Arenas> All;
  for (int N = 0; N != 44; ++N) {
    auto First = uintptr_t(All.emplace_back(Bytes, 1).of(0));
    EXPECT_EQ(First >> 31, (First + Bytes - 1) >> 31);
  }
}
