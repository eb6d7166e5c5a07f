// Runs two chains of eight kernels, each as eight launches and as one subgrid
// schedule, checks all four results, and prints the times.
//
// The launches stream all the data through memory eight times. The schedule
// takes a slab through every stage while it is in the cache.

#include "stages.h"
#include "weft/weft.hpp"

#include <cstdio>
#include <cstdlib>
#include <string>

constexpr uint32_t StageCount = 8, RowWords = 2048;
constexpr int TimedRuns = 5;

using Words = std::vector<uint32_t>;

/// A chain that starts and ends in `Data`.
struct Chain {
  const char *Name;
  weft::Buffer Data;
  std::vector<weft::Stage> Stages;
  Words Expected;
};

static Chain makeStreams(weft::Device Device, const Words &Input) {
  Chain C{"streaming", weft::Buffer(Device, Input.size() * 4), {}, Input};
  weft::Range Range(Input.size(), 256);
  for (uint32_t I = 0; I != StageCount; I += 2) {
    uint32_t Factor = 2654435761u + 2 * I, Shift = 9 + I;
    C.Stages.emplace_back(
        weft::Launch(weft_kernel_scale, Range, C.Data, Factor));
    C.Stages.emplace_back(weft::Launch(weft_kernel_fold, Range, C.Data, Shift));
    for (uint32_t &Word : C.Expected) {
      Word = Word * Factor + 1;
      Word ^= Word >> Shift;
    }
  }
  return C;
}

static Words blurOnHost(const Words &In) {
  Words Out(In.size());
  for (size_t I = 0; I != In.size(); ++I)
    Out[I] = In[I < RowWords ? I : I - RowWords] / 4 + In[I] / 2 +
             In[I + RowWords < In.size() ? I + RowWords : I] / 4;
  return Out;
}

static Chain makeStencils(weft::Device Device, const Words &Input) {
  Chain C{"stencil", weft::Buffer(Device, Input.size() * 4), {}, Input};
  weft::Buffer From = C.Data, To(Device, From.size());
  weft::Range Range({RowWords, Input.size() / RowWords}, {256, 1});
  for (uint32_t I = 0; I != StageCount; ++I, std::swap(From, To)) {
    C.Stages.emplace_back(weft::Launch(weft_kernel_blur, Range, To, From),
                          /*Halo=*/1);
    C.Expected = blurOnHost(C.Expected);
  }
  return C;
}

/// Checks one run, and returns the milliseconds that the fastest of more took.
static double measure(const weft::Queue &Queue, const Chain &C,
                      const Words &Input, const std::function<void()> &Run) {
  Words Result(Input.size());
  Queue.write(C.Data, Input.data());
  Run();
  Queue.read(C.Data, Result.data());
  Queue.finish();
  if (Result != C.Expected)
    throw std::runtime_error(std::string("wrong ") + C.Name + " result");

  uint64_t Fastest = UINT64_MAX;
  for (int I = 0; I != TimedRuns; ++I) {
    uint64_t Start = weft_time_ns();
    Run();
    Queue.finish();
    Fastest = std::min(Fastest, weft_time_ns() - Start);
  }
  return Fastest / 1e6;
}

static void compare(weft::Device Device, const Chain &C, const Words &Input) {
  weft::Queue Queue(Device);
  double Launches = measure(Queue, C, Input, [&] {
    for (const weft::Stage &Stage : C.Stages)
      Queue.launch(Stage.Work);
  });

  weft::Schedule Schedule(Device);
  Schedule.addChain(C.Stages);
  weft::Graph Graph = Schedule.instantiate();
  double Scheduled = measure(Queue, C, Input, [&] { Queue.launch(Graph); });

  printf("%-9s  %u launches %8.3f ms, schedule %8.3f ms, %.2f times as fast\n",
         C.Name, StageCount, Launches, Scheduled, Launches / Scheduled);
}

int main(int Argc, char **Argv) try {
  std::string DeviceName = "cpu";
  long MiB = 256;
  for (int I = 1; I < Argc; I += 2) {
    std::string Option = Argv[I], Value = I + 1 < Argc ? Argv[I + 1] : "";
    if (Option == "--device" && (Value == "cpu" || Value == "cuda"))
      DeviceName = Value;
    else if (Option != "--mib" || (MiB = atol(Value.c_str())) <= 0)
      throw std::runtime_error(
          "usage: subgrid_pipeline [--device cpu|cuda] [--mib N]");
  }
  weft::Device Device(DeviceName == "cuda");
  printf("%ld MiB on %s, %u compute units\n", MiB, Device.info().name,
         Device.info().compute_units);

  Words Input(MiB << 18);
  for (size_t I = 0; I != Input.size(); ++I)
    Input[I] = uint32_t(I * I);
  compare(Device, makeStreams(Device, Input), Input);
  compare(Device, makeStencils(Device, Input), Input);
  puts("All results are right.");
} catch (const std::exception &E) {
  fprintf(stderr, "error: %s\n", E.what());
  return 1;
}
