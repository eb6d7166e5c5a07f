//===- SubgroupCalls.h - Subgroup operations that NVVM lacks ----*- C++ -*-===//
//
// NVVM has only 32-bit shuffles, and no reduction over just the active lanes.
// Weft's markers have both, so such operations cross the conversion to LLVM IR
// as calls. A callee's name is a list of words joined by dots: one of those
// below, any that it takes, and then anything that makes the name unique.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_MLIR_SUBGROUPCALLS_H
#define WEFT_MLIR_SUBGROUPCALLS_H

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Module;
} // namespace llvm

namespace weft {

// T is an integer, a float, or a vector of either.

/// T (T Value, i32 Lane)
constexpr llvm::StringLiteral ShuffleCall = "weft_subgroup_shuffle";
/// T (T Value). The next word is a gpu::AllReduceOperation, such as `minsi`.
constexpr llvm::StringLiteral ReduceCall = "weft_subgroup_reduce";
/// i32 ()
constexpr llvm::StringLiteral FirstLaneCall = "weft_subgroup_first_lane";

/// Replaces all of these calls by markers.
void replaceSubgroupCalls(llvm::Module &M);

} // namespace weft

#endif // WEFT_MLIR_SUBGROUPCALLS_H
