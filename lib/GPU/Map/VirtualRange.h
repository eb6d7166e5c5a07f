//===- VirtualRange.h - The NDRange as a kernel's parameters ----*- C++ -*-===//

#ifndef WEFT_LIB_GPU_MAP_VIRTUALRANGE_H
#define WEFT_LIB_GPU_MAP_VIRTUALRANGE_H

#include "weft/IR/Markers.h"
#include "weft/Target/PTXOptions.h"

namespace weft {

using Value3 = std::array<llvm::Value *, 3>;

/// The launch that the kernel's author sees, as constants where it is known and
/// otherwise read from a weft_geometry and a weft_group_range.
struct VirtualRange {
  VirtualRange(llvm::IRBuilderBase &B, llvm::Value *Geometry,
               llvm::Value *Groups, const LaunchKnowledge &Launch);

  /// The size of a group, which at an edge is less than LocalSize.
  llvm::Value *getGroupSize(llvm::IRBuilderBase &B, unsigned Dim,
                            llvm::Value *Group) const;

  /// Of all that follows: 32 bits wide if the launch has small ids.
  llvm::IntegerType *IndexTy;
  Value3 GlobalSize, Offset, LocalSize, NumGroups;
  /// The range to run, in groups and in items.
  Value3 FirstGroup, GroupCount, FirstItem, ItemCount;
  llvm::Value *WorkDim, *WorksetData;
  bool WholeGroups;
};

/// The item that a thread is running. Its global id is Position plus the
/// offset.
struct VirtualItem {
  Value3 Position, Group, LocalId, GroupSize;
  llvm::Value *LinearId;
};

VirtualItem getItemAt(llvm::IRBuilderBase &B, const VirtualRange &Range,
                      const Value3 &Position);
/// The item at \p LinearId, or \p RowsOn rows after it. If that lies beyond the
/// group, only the result's LinearId and GroupSize have a meaning.
VirtualItem getItemInGroup(llvm::IRBuilderBase &B, const VirtualRange &Range,
                           const Value3 &Group, llvm::Value *LinearId,
                           llvm::Value *RowsOn);

/// The value for \p Item of a marker \p Call that asks about the NDRange, or
/// null for any other marker.
llvm::Value *answerMarker(llvm::IRBuilderBase &B, llvm::CallInst &Call,
                          const VirtualRange &Range, const VirtualItem &Item);

/// Row * Width + Column. No id wraps, as a signed or as an unsigned number:
/// small ids stay below 2^31, and others below 2^63.
llvm::Value *createIndex(llvm::IRBuilderBase &B, llvm::Value *Row,
                         llvm::Value *Width, llvm::Value *Column);

/// ceil(N / D), which does not wrap for any size of a launch.
llvm::Value *createCeilDiv(llvm::IRBuilderBase &B, llvm::Value *N,
                           llvm::Value *D);

} // namespace weft

#endif // WEFT_LIB_GPU_MAP_VIRTUALRANGE_H
