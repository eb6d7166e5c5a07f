/// \file
/// The commands that shared virtual memory and unified shared memory have in
/// common. They differ only in the type of their events.

#ifndef WEFT_ICD_SHAREDCOMMANDS_H
#define WEFT_ICD_SHAREDCOMMANDS_H

#include "Transfer.h"

namespace weft::icd {

inline void requireSharedMemory(const Command &Cmd) {
  require(Cmd.device().isCPU(), CL_INVALID_OPERATION);
}

template <cl_command_type Type>
void enqueueSharedCopy(Command &Cmd, cl_bool Blocking, void *To,
                       const void *From, size_t Size) {
  requireSharedMemory(Cmd);
  require(To && From, CL_INVALID_VALUE);
  checkDisjoint(uintptr_t(To), uintptr_t(From), Size);
  Cmd.setBlocking(Blocking);
  submitCopy(Cmd, Type, weft_at_pointer(To), weft_at_pointer(From), Size);
}

template <cl_command_type Type>
void enqueueSharedFill(Command &Cmd, void *To, const void *Pattern,
                       size_t PatternSize, size_t Size) {
  requireSharedMemory(Cmd);
  require(To, CL_INVALID_VALUE);
  checkFill(uintptr_t(To), Pattern, PatternSize, Size);
  submitFill(Cmd, Type, weft_at_pointer(To), Pattern, PatternSize, Size);
}

} // namespace weft::icd

#endif // WEFT_ICD_SHAREDCOMMANDS_H
