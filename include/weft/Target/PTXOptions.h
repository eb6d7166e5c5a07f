//===- PTXOptions.h - Settings of the PTX pipeline --------------*- C++ -*-===//

#ifndef WEFT_TARGET_PTXOPTIONS_H
#define WEFT_TARGET_PTXOPTIONS_H

#include "weft/IR/LaunchKnowledge.h"
#include "weft/Target/PassControls.h"

namespace weft {

constexpr unsigned MaxChunk = 1024;
/// The first with `griddepcontrol`.
constexpr unsigned EarlyStartArch = 90;

struct PTXOptions {
  /// Empty for `auto`.
  std::optional<weft_gpu_mapping> Mapping;
  /// The adjacent units in x that a worker of `hybrid` takes at a time.
  unsigned Chunk = 4;
  /// Override the choices of `auto`: the items of one thread, and the shape of
  /// a block.
  std::optional<Size3> Tile, Block;
  /// Leaves the block of free items to the launcher.
  bool AnyBlock = false;
  /// The most that a thread may have, or 0 for the choice of `auto`.
  unsigned Registers = 0;
  /// Keeps private arrays in shared memory.
  bool SharedArrays = false;
  /// Makes an entry that WEFT_GPU_STARTS_EARLY describes.
  bool StartsEarly = false;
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
/// `tile=4x2;block=32x8;registers=64;arrays=shared;task;early`, and
/// those of LaunchKnowledge. That knowledge is
/// guarded, unless there is `unguarded`.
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

} // namespace weft

#endif // WEFT_TARGET_PTXOPTIONS_H
