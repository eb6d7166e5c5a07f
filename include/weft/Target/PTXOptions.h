//===- PTXOptions.h - Settings of the PTX pipeline --------------*- C++ -*-===//

#ifndef WEFT_TARGET_PTXOPTIONS_H
#define WEFT_TARGET_PTXOPTIONS_H

#include "weft/IR/Kernel.h"
#include "weft/Target/PassControls.h"
#include "weft/gpu_code.h"
#include "llvm/Support/Error.h"

namespace weft {

constexpr unsigned MaxChunk = 1024;

/// What is known of an integer: it is Value if Exact, and otherwise a multiple
/// of Value, which is then a power of two.
struct KnownInteger {
  uint64_t Value = 1;
  bool Exact = false;

  bool isMultipleOf(uint64_t N) const { return Value % N == 0; }
  bool operator==(const KnownInteger &) const = default;
};

/// What holds for every launch of the code.
struct LaunchKnowledge {
  /// weft_launch_fact and weft_gpu_fact bits.
  unsigned Facts = 0;
  std::optional<Size3> LocalSize;
  std::array<KnownInteger, 3> GlobalSize;
  /// Roughly the fewest items of a launch. It affects only speed.
  uint64_t Items = UINT64_MAX;
  /// By parameter, for as many as are listed. Only integer ones are used.
  llvm::SmallVector<KnownInteger, 0> Args;

  bool has(unsigned Fact) const { return (Facts & Fact) == Fact; }
  /// A number that divides the local size.
  unsigned getLocalSizeFactor(unsigned Dim) const {
    if (LocalSize)
      return (*LocalSize)[Dim];
    return Dim == 0 && has(WEFT_GPU_FACT_ALIGNED_GROUPS)
               ? WEFT_GPU_GROUP_ALIGNMENT
               : 1;
  }
};

struct PTXOptions {
  /// Empty for `auto`.
  std::optional<weft_gpu_mapping> Mapping;
  /// The adjacent units in x that a worker of `hybrid` takes at a time.
  unsigned Chunk = 4;
  /// Override the choices of `auto`: the items of one thread, and the shape of
  /// a block.
  std::optional<Size3> Tile, Block;
  /// 90 for sm_90, or 0 for the kernel's own target, failing which sm_75.
  unsigned Arch = 0;
  bool Optimize = true;
  /// Makes the function that WEFT_GPU_TASK describes, in place of an entry.
  bool Task = false;
  LaunchKnowledge Launch;
  /// Makes an entry test that knowledge, as it must unless Weft launches it.
  bool Guard = false;
  PassControls Controls;
};

/// Parses the parameters of a pass: `mapping=hybrid;chunk=8;arch=sm_90;O0`,
/// `tile=4x2;block=32x8;task`, and for what is known of the launch
/// `local=16x16;global=512x8n;facts=15;items=4096;arg3=512`, where `8n` is any
/// multiple of 8. That knowledge is guarded, unless there is `unguarded`.
llvm::Expected<PTXOptions> parsePTXOptions(llvm::StringRef Params);

/// Parses a mapping's name, which the options that tune a mapping may follow:
/// `hybrid;chunk=8` or `auto;tile=4x2`.
llvm::Expected<PTXOptions> parseMappingOptions(llvm::StringRef Text);

/// The inverse of parsePTXOptions, and so a key for a cache.
std::string printPTXOptions(const PTXOptions &Options);

/// Parses `direct`, `grid-stride`, `chunked`, `hybrid` or `auto`.
llvm::Expected<std::optional<weft_gpu_mapping>>
parseMapping(llvm::StringRef Name);
llvm::StringRef getMappingName(weft_gpu_mapping Mapping);

/// Parses `sm_90`.
llvm::Expected<unsigned> parseArch(llvm::StringRef Name);

/// Parse and print `16x16x1`. Dimensions that are left out are 1.
llvm::Expected<Size3> parseShape(llvm::StringRef Text);
std::string printShape(const Size3 &Shape);

inline unsigned getVolume(const Size3 &Shape) {
  return Shape[0] * Shape[1] * Shape[2];
}

} // namespace weft

#endif // WEFT_TARGET_PTXOPTIONS_H
