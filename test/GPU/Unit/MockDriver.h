// A stand-in for NVIDIA's driver, which keeps count of what is held and of
// calls that the real one would punish. Copies work, and kernels do nothing. Of
// its two GPUs, the first fails its queries.

#ifndef WEFT_TEST_GPU_MOCKDRIVER_H
#define WEFT_TEST_GPU_MOCKDRIVER_H

#include <atomic>
#include <cstddef>

struct MockDriver {
  /// Does what cudaDeviceReset does.
  void reset();

  // What a test sets.
  /// While this holds, a kernel that has been launched does not end.
  std::atomic<bool> KernelsRun = false;
  /// Whether the program is capturing a stream in the global mode.
  std::atomic<bool> Capturing = false;
  std::atomic<int> LoadResult = 0, PrivateBytes = 0;
  /// A kernel is timed at 1 ms if its blocks are this wide, and otherwise at 2.
  std::atomic<unsigned> FastWidth = 0;

  // What it reads.
  std::atomic<int> References = 0, Streams = 0, Modules = 0, Allocations = 0;
  std::atomic<size_t> StackBytes = 1024;
  /// Kernels that were launched singly, and as nodes of a graph.
  std::atomic<int> Launches = 0, Replayed = 0;
  std::atomic<int> Graphs = 0;
  /// Of the blocks of the last single launch.
  std::atomic<unsigned> LastWidth = 0;
  /// Calls that would have waited for a running kernel.
  std::atomic<int> Blocked = 0;
  /// Calls that would have spoiled the capture.
  std::atomic<int> Unsafe = 0;
  /// Uses of a handle from before a reset.
  std::atomic<int> Dangling = 0;
};

extern MockDriver Mock;

#endif // WEFT_TEST_GPU_MOCKDRIVER_H
