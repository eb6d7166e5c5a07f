// From the range that a caller asks for to the geometry that a kernel sees.

#ifndef WEFT_RUNTIME_GEOMETRY_H
#define WEFT_RUNTIME_GEOMETRY_H

#include "weft/weft.h"

namespace weft::rt {

/// Checks \p Range against the kernel and the device, and chooses a local size
/// if it has none. Sets the facts that do not depend on the arguments. The
/// number of items fits in 63 bits.
weft_geometry makeGeometry(const weft_device_info &Device,
                           const weft_kernel &Kernel, const weft_range &Range);

} // namespace weft::rt

#endif // WEFT_RUNTIME_GEOMETRY_H
