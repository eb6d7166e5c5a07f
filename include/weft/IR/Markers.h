//===- Markers.h - Calls that stand for the execution model -----*- C++ -*-===//
//
// In the kernel form, all that an item can know of its place in a launch and
// every way that it can meet other items is a call to one of these functions.
// They occur only in kernels, never in the functions that kernels call.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_MARKERS_H
#define WEFT_IR_MARKERS_H

#include "llvm/IR/IRBuilder.h"
#include <optional>

namespace weft {

enum class Marker {
  // i64 (i32 Dim), where Dim is the constant 0, 1 or 2. The CPU pipeline also
  // has i32 forms, for values that it knows to fit.
  LocalId,
  GlobalId,
  GroupId,
  LocalSize,
  EnqueuedLocalSize,
  GlobalSize,
  GlobalOffset,
  NumGroups,

  /// i64 ()
  LocalLinearId,
  /// i32 ()
  WorkDim,
  /// i32 (). The size S of a whole sub-group: a power of two, at most 64. A
  /// sub-group is S consecutive linear local ids.
  SubGroupSize,
  /// i32 (). The item's place among those that one step of the CPU's item loops
  /// runs together, and their number.
  Slot,
  NumSlots,
  /// ptr (). The 16 read-only bytes of the running workset.
  WorksetData,
  /// ptr (). The launch's weft_geometry. Only the CPU pipeline has one.
  Geometry,
  /// i1 (ptr). Which memory a generic pointer points into.
  IsLocal,
  IsPrivate,

  /// void (). Waits for all items of the group that have not returned, and
  /// orders their accesses to all memory.
  Barrier,
  /// void (). Starts each iteration of a loop that may wait for another item.
  /// The CPU pipeline adds these.
  Spin,

  // These involve the items of the sub-group that reach the call together.
  // T is an integer or floating-point scalar.
  /// void ()
  SubGroupBarrier,
  /// i64 (i1). Bit N is set if lane N is active and passes true.
  Ballot,
  /// T (T Value, i32 Lane). Lane is taken modulo S. An inactive lane yields an
  /// arbitrary value.
  Shuffle,
  /// T (T Value, i32 Combiner), where Combiner is a constant.
  Reduce,
  InclusiveScan,
  ExclusiveScan,
};

/// The operation of a reduction or scan. FMin and FMax ignore NaNs.
enum class Combiner {
  Add,
  Mul,
  And,
  Or,
  Xor,
  SMin,
  SMax,
  UMin,
  UMax,
  FAdd,
  FMul,
  FMin,
  FMax
};

/// The marker that \p F declares, or that \p V calls.
std::optional<Marker> getMarker(const llvm::Function &F);
std::optional<Marker> getCalledMarker(const llvm::Value *V);

inline bool isMarkerCall(const llvm::Value *V, Marker Kind) {
  return getCalledMarker(V) == Kind;
}
inline bool isBarrier(const llvm::Value *V) {
  return isMarkerCall(V, Marker::Barrier);
}
inline bool hasDimension(Marker Kind) { return Kind <= Marker::NumGroups; }
inline bool isItemId(Marker Kind) { return Kind <= Marker::GlobalId; }
inline bool isSubGroupOperation(Marker Kind) {
  return Kind >= Marker::SubGroupBarrier;
}

unsigned getDimension(const llvm::CallBase &Call);
Combiner getCombiner(const llvm::CallBase &Call);

/// Calls a marker, declaring it first if need be.
llvm::CallInst *createMarker(llvm::IRBuilderBase &B, Marker Kind,
                             llvm::ArrayRef<llvm::Value *> Args = {});
llvm::CallInst *createMarker(llvm::IRBuilderBase &B, Marker Kind, unsigned Dim);

/// Calls the i32 form of a marker that has a dimension.
llvm::CallInst *createNarrowMarker(llvm::IRBuilderBase &B, Marker Kind,
                                   unsigned Dim);

/// All calls of \p Kind in \p F, in layout order.
llvm::SmallVector<llvm::CallInst *> findMarkerCalls(llvm::Function &F,
                                                    Marker Kind);

/// Replaces each marker call in \p F for which \p Lower, given a builder at the
/// call, returns a value. Calls that \p Lower creates are left alone.
void replaceMarkers(llvm::Function &F,
                    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &,
                                                     Marker, llvm::CallInst &)>
                        Lower);

/// Applies \p Op to two scalars, or lane by lane to two vectors.
llvm::Value *createCombine(llvm::IRBuilderBase &B, Combiner Op, llvm::Value *L,
                           llvm::Value *R);
/// The value that \p Op leaves its other operand unchanged by.
llvm::Constant *getIdentity(Combiner Op, llvm::Type *Ty);

} // namespace weft

#endif // WEFT_IR_MARKERS_H
