//===- Pieces.h - Large functions as several small ones ---------*- C++ -*-===//
//
// Many of LLVM's passes take more than linear time in the size of a function:
// scalar evolution, instruction selection, scheduling, live intervals and the
// register allocator among them. So a large function is cut into pieces of a
// bounded size, and all that is left of it calls them in turn:
//
//   for (label = first; label != 0;)
//     label = piece[label >> 16](arguments..., frame, label);
//
// A piece returns the label of the block to go on at, and values that outlive
// it lie in the frame. Any set of blocks can be a piece, so this needs nothing
// of the control flow. Only a loop too large for one piece is ever cut.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_TRANSFORMS_PIECES_H
#define WEFT_TRANSFORMS_PIECES_H

#include "llvm/IR/IRBuilder.h"

namespace weft {

/// How much work \p F gives LLVM, in instructions.
uint64_t getWeight(const llvm::Function &F);

constexpr llvm::Align FrameAlignment = llvm::Align::Constant<64>();

/// Emits, at the start of a function, the address of a frame of so many bytes.
using FrameProvider =
    llvm::function_ref<llvm::Value *(llvm::IRBuilderBase &, uint64_t)>;

/// The parameters of the pieces begin with those of \p F. They keep its
/// source lines, but not its variables' names. \p F must not be variadic.
void cutIntoPieces(llvm::Function &F, uint64_t PieceWeight,
                   FrameProvider GetFrame);

/// The function that \p F is a piece of, or else \p F.
llvm::Function &getWhole(llvm::Function &F);

} // namespace weft

#endif // WEFT_TRANSFORMS_PIECES_H
