// Footprints compare addresses, but shared pages may have several, as those of
// a ring buffer that is mapped twice do.

#ifndef WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H
#define WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H

#include "overlap/Window.h"

namespace weft::rt {

/// Whether two launches of \p Window may meet in a shared mapping. The
/// runtime's own allocations are in none, and cost no system call. It also says
/// yes if to find out would take over a fiftieth of the window's time.
bool mayMeetInSharedPages(const WindowPlan &Window);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_SHAREDPAGES_H
