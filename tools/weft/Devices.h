//===- Devices.h - Finding a device by its name -----------------*- C++ -*-===//

#ifndef WEFT_TOOLS_WEFT_DEVICES_H
#define WEFT_TOOLS_WEFT_DEVICES_H

#include "weft/weft.h"
#include "llvm/Support/Error.h"

namespace weft {

/// \p Name is `cpu`, `cuda`, `cuda:N`, or a device's index.
llvm::Expected<weft_device *> findDevice(llvm::StringRef Name);

/// The runtime's message, if \p Result is a failure.
llvm::Error toError(weft_result Result);

} // namespace weft

#endif // WEFT_TOOLS_WEFT_DEVICES_H
