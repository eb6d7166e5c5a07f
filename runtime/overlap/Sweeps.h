// Accesses that move through memory at a steady pace, from group to group.

#ifndef WEFT_RUNTIME_OVERLAP_SWEEPS_H
#define WEFT_RUNTIME_OVERLAP_SWEEPS_H

#include "overlap/Footprint.h"

namespace weft::rt {

/// Group G in x touches nothing outside `Begin + G * Stride` to
/// `End + G * Stride`. With no stride, that is all that the launch touches.
struct Sweep {
  Wide Begin, End;
  uint64_t Stride;
  Touch All;
};

/// One for each access of \p L, which needs a footprint. The time that this
/// takes does not depend on the number of groups.
std::vector<Sweep> findSweeps(const Launch &L);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SWEEPS_H
