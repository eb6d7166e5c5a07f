//===- Options.h - Settings of the PTX pipeline -----------------*- C++ -*-===//

#ifndef WEFT_PTX_OPTIONS_H
#define WEFT_PTX_OPTIONS_H

#include "weft/IR/Kernel.h"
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

/// What holds for every launch of the code. Launches are not checked.
struct LaunchKnowledge {
  /// weft_launch_fact and weft_gpu_fact bits.
  unsigned Facts = 0;
  std::optional<Size3> LocalSize;
  std::array<KnownInteger, 3> GlobalSize;
  /// By parameter, for as many as are listed. Only integer ones are used.
  llvm::SmallVector<KnownInteger, 0> Args;

  bool has(unsigned Fact) const { return (Facts & Fact) == Fact; }
  bool operator==(const LaunchKnowledge &) const = default;
};

struct PTXOptions {
  /// Empty for `auto`.
  std::optional<weft_gpu_mapping> Mapping;
  /// The adjacent units in x that a worker of `hybrid` takes at a time.
  unsigned Chunk = 4;
  /// Override the choices of `auto`: the items of one thread, and the shape of
  /// a block.
  std::optional<Size3> Items, Block;
  /// 90 for sm_90, or 0 for the kernel's own target, failing which sm_75.
  unsigned Arch = 0;
  bool Optimize = true;
  /// Makes the function that WEFT_GPU_TASK describes, in place of an entry.
  bool Task = false;
  LaunchKnowledge Launch;
};

/// Parses the parameters of a pass: `mapping=hybrid;chunk=8;arch=sm_90;O0`,
/// `items=4x2;block=32x8`, and `local=16x16;global=512x512;facts=15;arg3=512`.
llvm::Expected<PTXOptions> parsePTXOptions(llvm::StringRef Params);

/// The inverse of parsePTXOptions, and so a key for a cache.
std::string printPTXOptions(const PTXOptions &Options);

/// Parses `direct`, `grid-stride`, `chunked`, `hybrid` or `auto`.
llvm::Expected<std::optional<weft_gpu_mapping>>
parseMapping(llvm::StringRef Name);
llvm::StringRef getMappingName(weft_gpu_mapping Mapping);

/// Parses `sm_90`.
llvm::Expected<unsigned> parseArch(llvm::StringRef Name);

} // namespace weft

#endif // WEFT_PTX_OPTIONS_H
