//===- Images.h - Reads and writes of images --------------------*- C++ -*-===//
//
// The code of an image access depends on a format and a sampler that only the
// launch knows. So in the kernel form an access is one call, in any function,
// which expandImageAccesses replaces once the kernel has been specialized:
//
//   <4 x T> weft.image.read.<shape>.<T>.<C>(IMAGE, i32 Sampler, C, C, C)
//   void    weft.image.write.<shape>.<T>(IMAGE, i32, i32, i32, <4 x T>)
//
// IMAGE is the operands of an ImageView. The shape is 1d, 2d, 3d, 1da or 2da,
// and T and C are `f` for float or `i` for i32. Whatever its coordinates, an
// access stays within the image.
//
//===----------------------------------------------------------------------===//

#ifndef WEFT_IR_IMAGES_H
#define WEFT_IR_IMAGES_H

#include "weft/image.h"
#include "llvm/IR/IRBuilder.h"
#include <array>
#include <optional>

namespace weft {

/// Where an image's pixels are. All but the pointer are i32.
struct ImageView {
  enum Field { Pixels, Format, Width, Height, Depth, RowPixels, SliceRows };
  std::array<llvm::Value *, SliceRows + 1> Fields = {};

  llvm::Value *operator[](Field Which) const { return Fields[Which]; }
  llvm::Value *getSize(unsigned Axis) const { return Fields[Width + Axis]; }

  /// A struct of the fields. Until Normalize ends, a value of one of OpenCL's
  /// image types is a pointer to this.
  static llvm::StructType *getType(llvm::LLVMContext &Context);
};

/// A read, or a write if it has no sampler.
struct ImageAccess {
  /// Never WEFT_IMAGE_1D_BUFFER, which is accessed as WEFT_IMAGE_1D is.
  weft_image_type Type;
  ImageView Image;
  llvm::Value *Sampler = nullptr;
  /// As many as the type has.
  llvm::SmallVector<llvm::Value *, 3> Coordinates;
  /// float or i32.
  llvm::Type *Component;
  llvm::Value *Written = nullptr;
};

llvm::CallInst *createImageAccess(llvm::IRBuilderBase &B,
                                  const ImageAccess &Access);

/// Whether \p F has the name and the type of an access.
bool isImageAccess(const llvm::Function &F);
std::optional<ImageAccess> getImageAccess(const llvm::Instruction &I);

/// Gives the declaration of an access the attributes that tell analyses what it
/// does to memory.
void describeImageAccess(llvm::Function &F);

} // namespace weft

#endif // WEFT_IR_IMAGES_H
