/// \file
/// Building and launching in a process that has run out of address space, or of
/// mappings. Either may fail, and must work again once there is room.

#include "FreshProcess.h"

#include <fstream>
#include <sys/mman.h>
#include <sys/resource.h>

namespace {
class ExhaustionProcessTest : public FreshProcessTest {
protected:
  static long statm(int Field) {
    std::ifstream File("/proc/self/statm");
    long Pages = 0;
    for (int I = 0; I <= Field; ++I)
      File >> Pages;
    return Pages * getpagesize();
  }
  static long countMappings() {
    std::ifstream Maps("/proc/self/maps");
    return std::count(std::istreambuf_iterator(Maps), {}, '\n');
  }

  /// Takes \p P as far towards a finished launch as it will go. It allocates
  /// nothing itself.
  void attempt(cl_program P, bool IsBuilt, cl_mem B) {
    if (!IsBuilt && build(P))
      return;
    cl_kernel K = clCreateKernel(P, "add", nullptr);
    size_t Items = 1 << 16;
    int Zero = 0;
    if (!K)
      return;
    clSetKernelArg(K, 0, sizeof(cl_mem), &B);
    clSetKernelArg(K, 1, sizeof(Zero), &Zero);
    clEnqueueNDRangeKernel(Q, K, 1, nullptr, &Items, nullptr, 0, nullptr,
                           nullptr);
    clFinish(Q);
    clReleaseKernel(K);
  }

  /// In a child for each of \p Spares: calls \p Exhaust, makes an attempt,
  /// calls
  /// \p Relieve, and expects everything to work.
  void sweep(bool IsBuilt, std::initializer_list<long> Spares,
             const std::function<void(long)> &Exhaust,
             const std::function<void()> &Relieve) {
    Program P = makeProgram(AddSource);
    Buffer B = makeBuffer(Ints(1 << 16));
    if (IsBuilt)
      ASSERT_CL(build(P));
    for (long Spare : Spares)
      EXPECT_EQ(forkAndRun([&] {
                  Exhaust(Spare);
                  attempt(P, IsBuilt, B);
                  Relieve();
                  if (!IsBuilt)
                    ASSERT_CL(build(P));
                  runOnce(kernelOf(P), 5);
                }),
                0)
          << Spare << " to spare";
  }

  void sweepBytes(bool IsBuilt, std::initializer_list<long> SpareKiB) {
    auto Limit = [](rlim_t Bytes) {
      rlimit Both{Bytes, RLIM_INFINITY};
      setrlimit(RLIMIT_AS, &Both);
    };
    auto Exhaust = [&](long KiB) {
      long Mapped = statm(0);
      Limit(Mapped);
      for (size_t Size : {4000, 100, 1})
        for (void *volatile Hog = this; Hog;)
          Hog = malloc(Size);
      Limit(Mapped + (KiB << 10));
    };
    sweep(IsBuilt, SpareKiB, Exhaust, [&] { Limit(RLIM_INFINITY); });
  }
};
} // namespace

TEST_F(ExhaustionProcessTest, AddressSpaceBeforeTheCompilerIsLoaded) {
  expectCleanExit([&] { sweepBytes(false, {0, 200, 90'000, 270'000}); });
}

TEST_F(ExhaustionProcessTest, AddressSpaceAtABuild) {
  expectCleanExit([&] {
    ASSERT_CL(build(makeProgram("")));
    sweepBytes(false, {0, 8, 200, 8'300, 20'000, 74'000});
  });
}

TEST_F(ExhaustionProcessTest, AddressSpaceAtAFirstLaunch) {
  expectCleanExit([&] { sweepBytes(true, {0, 8, 140, 8'300, 74'000}); });
}

TEST_F(ExhaustionProcessTest, Mappings) {
  long Most = 0;
  std::ifstream("/proc/sys/vm/max_map_count") >> Most;
  if (Most > 1 << 21)
    GTEST_SKIP() << "the system allows too many";
  expectCleanExit([&] {
    size_t Page = getpagesize(), Bytes = 2 * Most * Page;
    auto *Comb = static_cast<char *>(
        mmap(nullptr, Bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    auto Exhaust = [&](long Pairs) {
      char *Tooth = Comb + Page;
      while (mprotect(Tooth, Page, PROT_READ) == 0)
        Tooth += 2 * Page;
      mprotect(Tooth - 2 * Pairs * Page, 2 * Pairs * Page, PROT_NONE);
    };
    sweep(true, {0, 1, 4, 5, 7}, Exhaust, [&] { munmap(Comb, Bytes); });
  });
}

TEST_F(ExhaustionProcessTest, LiveKernelsShareMappings) {
  constexpr int Count = 200;
  std::vector<Kernel> Live;
  auto Add = [&] { runOnce(Live.emplace_back(makeKernel(AddSource)), 1); };
  Add();
  long Before = countMappings();
  for (int I = 0; I != Count; ++I)
    Add();
  EXPECT_LT(countMappings() - Before, Count / 4);
}

TEST_F(ExhaustionProcessTest, BuildsPastALimitGiveTheirMemoryBack) {
  std::string Source = "kernel void k(global int *p) { *p = ";
  for (int I = 0; I != 33000; ++I)
    Source += "*p ^ ";
  Source += "1; }";
  auto Fail = [&](int Times) {
    while (Times--)
      EXPECT_EQ(build(makeProgram(Source.c_str())), CL_BUILD_PROGRAM_FAILURE);
    return statm(1);
  };
  long Warm = Fail(3);
  EXPECT_LT(Fail(12) - Warm, 8 << 20);
}
