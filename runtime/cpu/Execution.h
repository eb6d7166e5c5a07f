// Calls of a kernel's entry, for plain launches and subgrids alike.

#ifndef WEFT_RUNTIME_CPU_EXECUTION_H
#define WEFT_RUNTIME_CPU_EXECUTION_H

#include "check/Checker.h"
#include "cpu/BoxJob.h"

namespace weft::rt {

/// One run of a launch that the CPU has prepared.
class Execution {
public:
  explicit Execution(const Launch &L);

  /// Whether any launch is in flight whose kernel may wait, perhaps for the
  /// host.
  static bool anyMayWait();

  /// Many threads may call it at once. \p Geometry is the launch's, but for the
  /// workset's data.
  void run(const weft_geometry &Geometry, const weft_group_range &Groups,
           unsigned Slot) const;
  /// The calling thread's arena, until it next asks for one.
  void *arena(unsigned Slot) const;
  /// Call it after the last run(). Returns what checked mode found, if it did.
  std::optional<Error> finish();

  /// Whether one thread is done with \p Groups before others could join it.
  bool isTiny(const weft_group_range &Groups) const;
  /// Ranges of groups run fastest if they are multiples of this.
  Step step() const;
  Chunking chunking(const weft_group_range &Groups, unsigned Slots) const;

  const Launch &L;

private:
  struct Uncount {
    void operator()(std::atomic<unsigned> *Count) const { --*Count; }
  };

  std::unique_ptr<Checker> Checks;
  /// Set while this is counted for anyMayWait().
  std::unique_ptr<std::atomic<unsigned>, Uncount> Counted;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CPU_EXECUTION_H
