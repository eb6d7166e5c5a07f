//===- LaunchKnowledge.h - What code may assume of a launch -----*- C++ -*-===//
//
// One value says what a variant of a kernel was compiled for, on either target.
// Its text is a list of the parameters of a pass:
//
//   facts=whole-groups+zero-offset;local=16x16;global=512x8n;arg3=512
//
// where `8n` is any multiple of 8. The hints are `items=4096;share=64x16`.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_LAUNCHKNOWLEDGE_H
#define WEFT_IR_LAUNCHKNOWLEDGE_H

#include "weft/IR/Kernel.h"
#include "weft/gpu_code.h"
#include "llvm/Support/Error.h"

namespace weft {

enum class DeviceKind { CPU, GPU };

/// A row of LaunchFacts.def.
struct LaunchFact {
  unsigned Bit;
  llvm::StringLiteral Name, Meaning;
};
llvm::ArrayRef<LaunchFact> getLaunchFacts();
/// The facts that code for \p Device gains from.
unsigned getUsefulFacts(DeviceKind Device);

/// With WEFT_FACT_SMALL_IDS, no id is larger.
constexpr unsigned SmallIdLimit = (1u << 31) - (1u << 16);

/// What is known of an integer: it is Value if Exact, and otherwise a multiple
/// of Value, which is then a power of two.
struct KnownInteger {
  uint64_t Value = 1;
  bool Exact = false;

  bool isMultipleOf(uint64_t N) const { return Value % N == 0; }
  /// Whether this is true of every number that \p Other is true of.
  bool admits(const KnownInteger &Other) const {
    return Exact ? *this == Other : Other.isMultipleOf(Value);
  }
  bool operator==(const KnownInteger &) const = default;
};

/// What launches are expected to be like. A wrong hint costs only speed.
struct LaunchHints {
  /// Roughly the fewest items of a launch.
  uint64_t Items = UINT64_MAX;
  /// Roughly the items that one of the CPU's threads has in each dimension.
  Size3 Share = {1024, 16, 16};

  bool operator==(const LaunchHints &) const = default;
};

/// What holds for every launch of the code.
struct LaunchKnowledge {
  /// weft_launch_fact and weft_gpu_fact bits.
  unsigned Facts = 0;
  std::optional<Size3> LocalSize;
  std::array<KnownInteger, 3> GlobalSize;
  /// By parameter, for as many as are listed. Only integer ones are used.
  llvm::SmallVector<KnownInteger, 0> Args;
  LaunchHints Hints;

  bool has(unsigned Fact) const { return (Facts & Fact) == Fact; }
  /// A number that divides the local size.
  unsigned getLocalSizeFactor(unsigned Dim) const;
  /// Whether code that assumes this is right for the launches of \p Other.
  bool admits(const LaunchKnowledge &Other) const;
  /// Adds what the source says of all launches of its kernel.
  void addPromises(const Signature &Sig);
  bool operator==(const LaunchKnowledge &) const = default;

  /// Takes in one `key=value`. Returns false if the key is not one of its own.
  llvm::Expected<bool> parseOption(llvm::StringRef Option);
  /// The options that make this value, with `;` between them.
  std::string str() const;
};

/// Parse and print `16x16x1`. Dimensions that are left out are 1.
llvm::Expected<Size3>
parseShape(llvm::StringRef Text,
           unsigned MaxVolume = WEFT_GPU_MAX_BLOCK_THREADS);
std::string printShape(const Size3 &Shape);

inline unsigned getVolume(const Size3 &Shape) {
  return Shape[0] * Shape[1] * Shape[2];
}

} // namespace weft

#endif // WEFT_IR_LAUNCHKNOWLEDGE_H
