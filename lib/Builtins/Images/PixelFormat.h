//===- PixelFormat.h - Between a pixel's bytes and its color ----*- C++ -*-===//
//
// A pixel is moved as up to four *words*. These hold its *channels*, in the
// order of their addresses, which give the four *components* of its color.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_LIB_BUILTINS_IMAGES_PIXELFORMAT_H
#define WEFT_LIB_BUILTINS_IMAGES_PIXELFORMAT_H

#include "AccessBuilder.h"

namespace weft::builtins {

class PixelFormat {
public:
  /// Emits what the later calls need to know of \p Format, which need not be a
  /// constant. Without \p AlignedPixels, only channels are known to be aligned.
  PixelFormat(AccessBuilder &B, llvm::Value *Format, bool AlignedPixels);

  /// The four words at \p Index, of which those past the pixel's end are 0.
  Values load(llvm::Value *Pixels, llvm::Value *Index);
  /// Words to four channels of type \p Component.
  Values decode(const Values &Words, llvm::Type *Component);
  /// Channels to the vector of components.
  llvm::Value *toColor(const Values &Channels);

  /// The reverse of those three.
  Values toChannels(llvm::Value *Color);
  Values encode(const Values &Channels);
  void store(llvm::Value *Pixels, llvm::Value *Index, const Values &Words);

private:
  using Mover = llvm::function_ref<Values(llvm::Type *Word, unsigned Count,
                                          llvm::Value *Address)>;
  Values forPixelSize(llvm::Value *Pixels, llvm::Value *Index, Mover Move,
                      unsigned Shift = 0);
  llvm::Align getAlignment(llvm::Type *Word, unsigned Count,
                           unsigned Index) const;
  llvm::Value *byOrder(llvm::function_ref<unsigned(uint32_t)> Entry);
  llvm::Value *byType(llvm::function_ref<unsigned(uint32_t)> Entry);
  llvm::Value *pick(llvm::Value *Index, llvm::ArrayRef<llvm::Value *> Choices);
  Values mapChannels(const Values &Channels, llvm::Type *Result,
                     llvm::function_ref<llvm::Value *(llvm::Value *)> Convert);
  Values toFloats(const Values &Integers);
  Values fromFloats(const Values &Floats);
  llvm::Value *getLargest();

  AccessBuilder &B;
  bool AlignedPixels;
  llvm::Value *Order, *ChannelType;
  /// The logarithms of the bytes of a channel, and of their number.
  llvm::Value *ChannelShift, *CountShift;
  llvm::Value *ChannelBits, *IsSigned;
};

} // namespace weft::builtins

#endif // WEFT_LIB_BUILTINS_IMAGES_PIXELFORMAT_H
