//===- Variants.h - The forms in which one kernel is compiled ---*- C++ -*-===//

#ifndef WEFT_JIT_VARIANTS_H
#define WEFT_JIT_VARIANTS_H

#include "weft/Process/Fork.h"
#include "weft/Target/CPUOptions.h"
#include <atomic>

namespace weft {

/// What a form of a kernel may assume of its launches. The generic form, which
/// assumes nothing, has neither.
struct LaunchShape {
  std::optional<Size3> LocalSize;
  std::optional<unsigned> Facts;

  bool operator==(const LaunchShape &) const = default;
};

/// Decides which launches get code of their own. Some programs launch thousands
/// of sizes, so after the first few, a new size runs the generic form until
/// enough work has done so to repay another compilation.
class Variants {
public:
  using Compiler = llvm::function_ref<llvm::Expected<const weft_kernel *>(
      const LaunchShape &)>;

  /// Takes no lock if the form exists.
  llvm::Expected<const weft_kernel *> get(const weft_geometry &Geometry,
                                          Compiler Compile);
  llvm::Expected<const weft_kernel *> getGeneric(Compiler Compile);

private:
  static constexpr unsigned EagerLimit = 8;
  static constexpr unsigned Limit = 32;
  static constexpr uint64_t ItemsPerCompilation = uint64_t(1) << 26;

  const weft_kernel *find(const LaunchShape &Shape) const;
  llvm::Expected<const weft_kernel *> findOrAdd(const LaunchShape &Shape,
                                                Compiler Compile);

  /// The first Count entries are complete and never change. Mutex guards adding
  /// one. There is always room for the generic form.
  std::array<std::pair<LaunchShape, const weft_kernel *>, Limit + 1> Entries;
  std::atomic<unsigned> Count = 0;
  ForkSafeMutex Mutex;
  std::atomic<uint64_t> GenericItems = 0;
};

} // namespace weft

#endif // WEFT_JIT_VARIANTS_H
