// Runs a chain of element-wise launches as one kernel, in which each item hands
// its values on in registers.
//
// Every chain that passes is noted. Once one has come often, launches that
// begin like it are held back until it is complete, and their compiler is asked
// to fuse them.

#ifndef WEFT_RUNTIME_CUDA_CHAINS_H
#define WEFT_RUNTIME_CUDA_CHAINS_H

#include "Elementwise.h"
#include "Pending.h"

#include <unordered_map>

namespace weft::rt::cuda {

/// Follows the launches of one stream. Needs its context to be current.
class Chains {
public:
  /// Notes the next launch, whose code is loaded. Returns whether it belongs to
  /// a chain that is worth fusing, and then hold() must follow. Otherwise all
  /// that was held is in the stream.
  bool follow(Pending &P);
  /// Takes \p P over, unless its chain has code that must be loaded first. That
  /// is then its `AlsoLoads`, and all that was held is in the stream.
  bool hold(Pending &P);
  /// Ends the chain, and puts what is held in the stream.
  void close() noexcept;
  size_t countHeld() const { return Held.size(); }

private:
  struct Known {
    /// The work that chains which ended here have had.
    uint64_t Items = 0;
    /// Whether a chain that is worth fusing ends here, or goes on from here.
    bool Ends = false, GoesOn = false;
  };
  struct Link {
    /// Of the chain up to here, by its kernels and the buffers that they share.
    uint64_t Key;
    /// Of the launch, by its kernel and its arguments.
    size_t Identity;
    uint64_t TunerId;
  };

  bool extend(const Pending &P);
  void noteEnd();
  void release() noexcept;

  /// A wrong guess from this costs only time, so keys may collide.
  std::unordered_map<uint64_t, Known> History;

  /// By a tuner's id, modulo the size: how often its kernel has been launched
  /// since it was last in a chain with another.
  std::array<uint16_t, 61> Alone = {};

  weft_geometry Geometry;
  std::vector<Link> Links;
  std::vector<AffineAccess> Accesses, Next;
  /// For each parameter of each link: its buffer's address or 0, and the first
  /// parameter that has the same.
  std::vector<uintptr_t> Pointers;
  std::vector<uint32_t> SameAs;

  /// All of the links, or none.
  std::vector<Pending *> Held;
  /// Loaded code for the first FusedLinks of those, or null.
  const weft_gpu_code *Fused = nullptr;
  size_t FusedLinks = 0;
};

} // namespace weft::rt::cuda

#endif // WEFT_RUNTIME_CUDA_CHAINS_H
