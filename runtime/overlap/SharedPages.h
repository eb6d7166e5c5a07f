// Footprints compare addresses, but shared pages may have several, as those of
// a ring buffer that is mapped twice do.

#ifndef WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H
#define WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H

#include "Launch.h"

#include <span>

namespace weft::rt {

/// Whether a pointer of one of \p Launches may point into a shared mapping. The
/// runtime's own allocations never do, and cost no system call.
bool mayReachSharedPages(std::span<const Launch *const> Launches);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H
