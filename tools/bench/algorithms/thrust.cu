// Prints the best seconds of Thrust, the serial library and the parallel one,
// for each algorithm. Thrust's are 0 if its result is not the library's.

#include "library.h"
#include <chrono>
#include <cstdio>
#include <functional>
#include <random>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

using Step = std::function<void()>;

/// Runs the three in turns, each after \p Prepare, which is not timed.
static void race(const char *Name, int Rounds, const Step &Prepare,
                 const Step &OnDevice, const std::function<void(bool)> &OnHost,
                 const std::function<bool()> &Agree) {
  double Best[3] = {1e9, 1e9, 1e9};
  bool IsRight = true;
  for (int Round = 0; Round < Rounds; ++Round)
    for (int Who : {1, 2, 0}) {
      Prepare();
      cudaDeviceSynchronize();
      auto Start = std::chrono::steady_clock::now();
      Who == 0 ? OnDevice() : OnHost(Who == 2);
      IsRight &= cudaDeviceSynchronize() == cudaSuccess;
      std::chrono::duration<double> Took =
          std::chrono::steady_clock::now() - Start;
      Best[Who] = std::min(Best[Who], Took.count());
    }
  printf("%s %g %g %g\n", Name, IsRight && Agree() ? Best[0] : 0, Best[1],
         Best[2]);
}

int main() {
  constexpr size_t Count = 1 << 24;
  std::mt19937 Random;
  std::vector<int> Keys(Count), Small(Count), Out(Count), Copied(Count);
  for (size_t I = 0; I < Count; ++I) {
    Keys[I] = Random();
    Small[I] = Keys[I] % 100;
  }
  thrust::device_vector<int> In = Small, Result(Count);
  auto Copy = [&] { thrust::copy(Result.begin(), Result.end(), Copied.begin()); };

  int OfDevice = 0, OfHost = 1;
  race(
      "reduce", 10, [] {},
      [&] { OfDevice = thrust::reduce(In.begin(), In.end()); },
      [&](bool Parallel) { OfHost = reduceOnHost(Small, Parallel); },
      [&] { return OfDevice == OfHost; });
  race(
      "scan", 10, [] {},
      [&] { thrust::inclusive_scan(In.begin(), In.end(), Result.begin()); },
      [&](bool Parallel) { scanOnHost(Small, Out, Parallel); },
      [&] { return Copy(), Copied == Out; });
  race(
      "sort", 2, [&] { Result = Out = Keys; },
      [&] { thrust::sort(Result.begin(), Result.end()); },
      [&](bool Parallel) { sortOnHost(Out, Parallel); },
      [&] { return Copy(), sortOnHost(Out, true), Copied == Out; });
}
