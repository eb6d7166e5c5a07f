//===- Members.h - Calls at which items meet from anywhere ------*- C++ -*-===//
//
// The items at a barrier or a sub-group operation are those that control flow
// brings to that very call. CUDA promises more, and its calls say so in an
// operand bundle, `"members"(i32 Mask)`:
//
//  - A barrier opens when all items that have not returned are at any barrier
//    with members. Its mask is all ones.
//  - A sub-group operation waits until each lane in the mask has returned, or
//    is at any call of the same marker with the same mask. With a mask of 0 it
//    takes the lanes that happen to be there.
//  - A reduction covers only the lanes with the same mask.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_MEMBERS_H
#define WEFT_IR_MEMBERS_H

#include "weft/IR/Markers.h"

namespace weft {

llvm::CallInst *createWithMembers(llvm::IRBuilderBase &B, Marker Kind,
                                  llvm::ArrayRef<llvm::Value *> Args,
                                  llvm::Value *Mask);
llvm::CallInst *createBarrierWithMembers(llvm::IRBuilderBase &B);

/// The mask, or null if \p I has no members.
llvm::Value *getMembers(const llvm::Instruction &I);

inline bool isBarrierWithMembers(const llvm::Instruction &I) {
  return getMembers(I) && isBarrier(&I);
}

/// Whether \p I is a sub-group operation whose mask may name any lane.
bool waitsForMembers(const llvm::Instruction &I);

/// Makes plain calls of those with members.
void dropMembers(llvm::Function &F);

} // namespace weft

#endif // WEFT_IR_MEMBERS_H
