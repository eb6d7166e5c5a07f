//===- VariantCache.h - The variants of one kernel --------------*- C++ -*-===//
//
// The first launch of a shape gets code for its very sizes and integer
// arguments. A value that a later one changes is from then on known only by its
// alignment, and then not at all. Some programs launch thousands of shapes, so
// after the first few a new one runs more general code, until enough work has
// done so to repay another compilation. Launches that are over long before a
// compilation would be share scalar code in the same way, and sooner.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_JIT_VARIANTCACHE_H
#define WEFT_LIB_JIT_VARIANTCACHE_H

#include "weft/IR/LaunchKnowledge.h"
#include "weft/Process/Fork.h"

namespace weft {

class Tuning;

/// The code of one variant.
class CompiledVariant {
public:
  virtual ~CompiledVariant() = default;
  /// What a launch that is prepared now should run. It lives as long as this.
  virtual const weft_kernel *getDescriptor() const = 0;
  virtual Tuning *getTuning() { return nullptr; }
};

class VariantCache {
public:
  using Compiler =
      llvm::function_ref<llvm::Expected<std::shared_ptr<CompiledVariant>>(
          const LaunchKnowledge &)>;

  /// \p Params must outlive the cache.
  VariantCache(DeviceKind Device, llvm::ArrayRef<Parameter> Params)
      : Device(Device), Params(Params) {}
  ~VariantCache();

  /// Code that is right for a launch of \p Items items, of which \p Seen is
  /// known. Takes no lock if there is some already. \p ScalarCycles is roughly
  /// what the launch takes one item at a time, or 0 if that is not known.
  llvm::Expected<CompiledVariant *> get(const LaunchKnowledge &Seen,
                                        uint64_t Items, uint64_t ScalarCycles,
                                        Compiler Compile);
  /// Null if there is none.
  CompiledVariant *getNewest() const;

private:
  struct Entry {
    LaunchKnowledge Assumed;
    std::shared_ptr<CompiledVariant> Code;
    const Entry *Older;
    /// This one and all older ones.
    unsigned Count;
  };

  unsigned size() const;
  const Entry *
  findOldest(llvm::function_ref<bool(const LaunchKnowledge &)> Suits) const;
  const Entry *findStandIn(const LaunchKnowledge &Seen) const;
  LaunchKnowledge widen(LaunchKnowledge Seen) const;
  LaunchKnowledge generalize(const LaunchKnowledge &Seen) const;
  LaunchKnowledge keepOnlySelectors(const LaunchKnowledge &Seen) const;
  bool chargeToScalarCode(uint64_t Cycles);

  const DeviceKind Device;
  const llvm::ArrayRef<Parameter> Params;
  /// Entries never change. Mutex guards adding one.
  std::atomic<const Entry *> Newest = nullptr;
  ForkSafeMutex Mutex;
  /// What has run on stand-ins since the last compilation.
  std::atomic<uint64_t> ItemsWithoutOwnCode = 0, CyclesInScalarCode = 0;
};

} // namespace weft

#endif // WEFT_LIB_JIT_VARIANTCACHE_H
