// Copies and fills as launches, so that a window need not end at one.

#ifndef WEFT_RUNTIME_OVERLAP_TRANSFERKERNELS_H
#define WEFT_RUNTIME_OVERLAP_TRANSFERKERNELS_H

#include "Device.h"

namespace weft::rt {

/// A launch on the CPU that does the same as \p Op, or null unless that is a
/// fill, or a copy of one run of bytes.
std::unique_ptr<Launch> launchForTransfer(const Operation &Op);

} // namespace weft::rt

#endif // WEFT_RUNTIME_OVERLAP_TRANSFERKERNELS_H
