//===- LaunchObserver.h - What is worth knowing of a launch -----*- C++ -*-===//

#ifndef WEFT_LIB_JIT_LAUNCHOBSERVER_H
#define WEFT_LIB_JIT_LAUNCHOBSERVER_H

#include "weft/Analysis/Deciders.h"
#include "weft/IR/LaunchKnowledge.h"

namespace weft {

/// Turns the requests for one kernel into LaunchKnowledge. It leaves out what
/// the code would not gain from, since each difference may cost a compilation.
class LaunchObserver {
public:
  LaunchObserver(llvm::Function &Kernel, DeviceKind Device);

  /// \p Descriptor is the kernel's.
  LaunchKnowledge observe(const weft_kernel &Descriptor,
                          const weft_code_request &Request) const;

private:
  DeviceKind Device;
  Deciders Watched;
};

/// Saturates.
uint64_t countItems(const weft_geometry &Geometry);

} // namespace weft

#endif // WEFT_LIB_JIT_LAUNCHOBSERVER_H
