// Runs of launches that the driver has been given whole, as a graph of its own.
// One call then starts them all, in half the time on the GPU.

#ifndef WEFT_RUNTIME_CUDA_REPLAYS_H
#define WEFT_RUNTIME_CUDA_REPLAYS_H

#include "PrimaryContext.h"

#include <mutex>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

namespace weft::rt::cuda {

class Kernel;
struct Pending;

class Replays {
public:
  /// Starts \p Run, all of whose launches \p Key describes, if the same has
  /// come often enough to have a graph. Needs the context to be current.
  bool tryToStart(std::span<Pending *const> Run, const std::string &Key);
  /// Lets go of all the kernels.
  void clear() noexcept;

private:
  struct Replay {
    /// The key has their addresses.
    std::vector<std::shared_ptr<Kernel>> Kernels;
    Owned<CUgraphExec_st> Graph;
    unsigned Sightings = 0;
  };

  /// Guards Known.
  std::mutex Lock;
  std::unordered_map<std::string, Replay> Known;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_REPLAYS_H
