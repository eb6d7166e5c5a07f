//===- Variant.h - What a CPU kernel may assume -----------------*- C++ -*-===//
//
// On the CPU, items run in boxes: one loop per dimension steps the local id
// from 0 to the box's extent. A box is a work-group, unless the variant says
// otherwise. From specialization on, the LocalId, LocalSize and GroupId markers
// describe the box, and the ids that the source asked for derive from them.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_VARIANT_H
#define WEFT_IR_VARIANT_H

#include "weft/IR/LaunchKnowledge.h"
#include "weft/IR/Markers.h"

namespace weft {

/// One specialized form of a kernel, kept in the attributes of the kernel and
/// of the functions made from it. Known arguments are constants by then, and
/// are not listed.
struct Variant : LaunchKnowledge {
  unsigned SubGroupSize = 16;
  /// The box is the group laid out along x, in order of the linear id.
  bool Linear = false;
  /// The code needs a local size in x that the sub-group size divides.
  bool WholeSubGroups = false;
  /// The dimensions in which a box may span several groups.
  std::array<bool, 3> Merged = {};
  /// The fallback beside a faster variant: its size matters more than speed.
  bool Fallback = false;

  bool hasMergedGroups() const { return llvm::is_contained(Merged, true); }
  /// The extent that every box has in \p Dim, if there is one.
  std::optional<unsigned> getExtent(unsigned Dim) const;
  /// The extent that boxes are likely to have in \p Dim, if there is a clue.
  std::optional<unsigned> getExpectedExtent(unsigned Dim) const;
  /// A bound on the extent of any box in \p Dim.
  unsigned getMaxExtent(unsigned Dim) const;
  /// A power of two that divides the first global id of every box in \p Dim.
  unsigned getOriginAlignment(unsigned Dim) const;
};

/// The most items that a box of merged groups has in one dimension.
constexpr unsigned MaxMergedExtent = 1 << 20;

Variant getVariant(const llvm::Function &F);
void setVariant(llvm::Function &F, const Variant &V);

/// A region is a function for one item, which splitting makes of a kernel.
void makeRegion(llvm::Function &F, unsigned Index);
std::optional<unsigned> getRegionIndex(const llvm::Function &F);
/// Marks a parameter of a region that is no parameter of the kernel. Through a
/// commit parameter, all items store one value for later regions.
void makeContextParam(llvm::Argument &Param, bool IsCommit);
bool isCommit(const llvm::Instruction &I);

/// An entry is the weft_entry that all the variants of a kernel end up in.
void makeEntry(llvm::Function &F);
bool isEntry(const llvm::Function &F);
enum class EntryParam { Args, Geometry, Groups, Arena };
llvm::Argument *getEntryParam(const llvm::Function &Entry, EntryParam Which);

/// The enqueued local size, as i64.
llvm::Value *createEnqueuedSize(llvm::IRBuilderBase &B, const Variant &V,
                                unsigned Dim);
/// The running box's extent and the item's place in it, as i32.
llvm::Value *createExtent(llvm::IRBuilderBase &B, const Variant &V,
                          unsigned Dim);
llvm::Value *createItemIndex(llvm::IRBuilderBase &B, const Variant &V,
                             unsigned Dim);
/// The number of items in the running box and the item's place among them.
llvm::Value *createBoxItems(llvm::IRBuilderBase &B, const Variant &V);
llvm::Value *createLinearIndex(llvm::IRBuilderBase &B, const Variant &V);
/// The global id, as i64, of the running box's first item.
llvm::Value *createOrigin(llvm::IRBuilderBase &B, const Variant &V,
                          unsigned Dim);
/// What \p Id, a LocalId or GlobalId marker, is for the item at \p Index.
llvm::Value *createItemId(llvm::IRBuilderBase &B, const Variant &V,
                          const llvm::CallInst &Id, llvm::Value *Index);

/// Memory that the CPU pipeline adds to a kernel. It is a local variable until
/// the arena is laid out.
enum class Storage {
  /// \p Ty once.
  PerBox,
  /// \p Ty for each item of the box.
  PerItem,
};
llvm::GlobalVariable *createStorage(llvm::Module &M, Storage Kind,
                                    llvm::Type *Ty, llvm::Align Alignment,
                                    const llvm::Twine &Name);
std::optional<Storage> getStorageKind(const llvm::Value *V);

} // namespace weft

#endif // WEFT_IR_VARIANT_H
