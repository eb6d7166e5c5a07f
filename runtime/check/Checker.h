// The run-time half of checked mode: runs the groups of a kernel with
// WEFT_KERNEL_CHECKED, and judges what they report.

#ifndef WEFT_RUNTIME_CHECK_CHECKER_H
#define WEFT_RUNTIME_CHECK_CHECKER_H

#include "Error.h"
#include "Launch.h"

#include <memory>

namespace weft::rt {

/// Serves one execution of a launch, which must outlive it.
class Checker {
public:
  explicit Checker(const Launch &TheLaunch);
  ~Checker();

  /// Stands in for the kernel's entry. Many threads may call it at once.
  void run(const weft_geometry &Geometry, const weft_group_range &Groups,
           void *Arena) noexcept;

  /// Call it after the last run(). Prints each fault to stderr, and returns
  /// WEFT_ERROR_CHECK if there was any, or else WEFT_SUCCESS.
  Error finish() noexcept;

private:
  struct State;
  std::unique_ptr<State> Shared;
};

} // namespace weft::rt

#endif // WEFT_RUNTIME_CHECK_CHECKER_H
