//===- PrivateMemory.h - Private arrays for many items ----------*- C++ -*-===//

#ifndef WEFT_CPU_SPLIT_PRIVATEMEMORY_H
#define WEFT_CPU_SPLIT_PRIVATEMEMORY_H

#include "weft/IR/Variant.h"

namespace weft {

/// Replaces \p Alloca with an array in the arena that has a copy for each item
/// of the box.
void placePerItem(llvm::AllocaInst &Alloca, bool MayInterleave);

/// Replaces \p Alloca with memory that has a copy for each item of one step.
/// The Slot and NumSlots markers stand for what the step's tile decides.
llvm::GlobalVariable *placePerSlot(llvm::AllocaInst &Alloca);

/// Gives \p Copies, a result of placePerSlot, room for \p Slots items.
void setSlotCount(llvm::GlobalVariable &Copies, unsigned Slots);

} // namespace weft

#endif // WEFT_CPU_SPLIT_PRIVATEMEMORY_H
