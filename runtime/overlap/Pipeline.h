// Runs a large launch together with those that wait behind it in its queue.
//
// The queue's dependencies stay as they are. The first command ends when the
// whole window has run, and each of the others, once its turn comes, finds that
// its work is done. So events end in order, and none before its launch.

#ifndef WEFT_RUNTIME_OVERLAP_PIPELINE_H
#define WEFT_RUNTIME_OVERLAP_PIPELINE_H

#include "Device.h"
#include "overlap/Plans.h"

namespace weft::rt {

/// What an in-order queue on the CPU keeps from one window to the next. Only
/// the command whose turn it is uses this.
struct Pipeline {
  /// How many of the next commands that reach the device have already run.
  size_t RanAhead = 0;
  /// How many commands, from the present one on, are known to gain nothing from
  /// a window.
  size_t NotWorthIt = 0;
  WindowPlans Plans;
  /// Stand for the copies and fills of the running window.
  std::vector<std::unique_ptr<Launch>> Transfers;
};

/// Call it for all work that reaches the device. Ends \p W and returns true, if
/// it has run in an earlier command's window.
bool finishIfRanAhead(Work &W) noexcept;

/// Returns false, or throws, and has done nothing, unless \p L is worth a
/// window. Later it may yet give \p W to \p RunAlone.
bool openWindow(Work &W, const Launch &L, void (*RunAlone)(Work &) noexcept);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_PIPELINE_H
