//===- Attendance.h - Idle threads that still meet barriers -----*- C++ -*-===//

#ifndef WEFT_GPU_MAP_ATTENDANCE_H
#define WEFT_GPU_MAP_ATTENDANCE_H

#include "llvm/IR/Function.h"

namespace weft {

/// Metadata on the barrier that then stands for all the others.
constexpr llvm::StringLiteral AttendedByAll = "weft.attended";

/// A thread that has another group to run cannot exit when its item returns,
/// and so a barrier would wait for it forever. This makes all barriers of
/// \p Kernel one, which a thread that comes to \p GroupEnd goes on attending
/// until all have come there. That last meeting also parts one group's use of
/// local memory from the next one's. All threads of a block pass the end of
/// \p GroupStart together, once for each group.
void attendEveryBarrier(llvm::Function &Kernel, llvm::BasicBlock &GroupStart,
                        llvm::BasicBlock &GroupEnd);

} // namespace weft

#endif // WEFT_GPU_MAP_ATTENDANCE_H
