//===- Image.cpp - Image reads, writes and queries ------------------------===//
//
// An image is a pointer to its ImageView, and a sampler is its bits cast to a
// pointer. Reads and writes become the accesses of weft/IR/Images.h.
//
//===----------------------------------------------------------------------===//

#include "Builtin.h"
#include "weft/IR/Images.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;
using namespace weft;
using namespace weft::builtins;

/// Reads the first parameter's type, such as `ocl_image2d_array_depth_ro`.
static std::optional<weft_image_type> getImageType(BuiltinCall &C) {
  return StringSwitch<std::optional<weft_image_type>>(
             C.Params[0].Opaque.rsplit('_').first)
      .Cases({"ocl_image1d", "ocl_image1d_buffer"}, WEFT_IMAGE_1D)
      .Case("ocl_image1d_array", WEFT_IMAGE_1D_ARRAY)
      .Cases({"ocl_image2d", "ocl_image2d_depth"}, WEFT_IMAGE_2D)
      .Cases({"ocl_image2d_array", "ocl_image2d_array_depth"},
             WEFT_IMAGE_2D_ARRAY)
      .Case("ocl_image3d", WEFT_IMAGE_3D)
      .Default(std::nullopt);
}

/// A depth image's pixels are scalars.
static bool isDepth(BuiltinCall &C) {
  return C.Params[0].Opaque.contains("_depth");
}

static ImageView loadView(BuiltinCall &C) {
  Value *Whole = C.CreateLoad(ImageView::getType(C.getContext()), C.Args[0]);
  ImageView View;
  for (auto [Index, Field] : enumerate(View.Fields))
    Field = C.CreateExtractValue(Whole, Index);
  return View;
}

/// What reads and writes have in common. The name ends in f, h, i or ui.
static std::optional<ImageAccess> startAccess(BuiltinCall &C, Value *Place) {
  std::optional<weft_image_type> Shape = getImageType(C);
  Type *Coordinate = Place->getType()->getScalarType();
  if (!Shape || !is_contained({"f", "h", "i", "ui"}, C.Suffix) ||
      getWidth(Place->getType()) < weft_image_coordinates(*Shape) ||
      (!Coordinate->isFloatTy() && !Coordinate->isIntegerTy(32)))
    return std::nullopt;
  ImageAccess Access = {.Type = *Shape,
                        .Image = loadView(C),
                        .Component = C.Suffix.ends_with("i") ? C.getInt32Ty()
                                                             : C.getFloatTy()};
  for (unsigned Axis : seq(weft_image_coordinates(*Shape)))
    Access.Coordinates.push_back(C.getComponent(Place, Axis));
  return Access;
}

/// read_image<T>(image, [sampler,] coordinates)
static Value *emitRead(BuiltinCall &C) {
  bool HasSampler = C.Args.size() == 3;
  if (HasSampler && C.Params[1].Opaque != "ocl_sampler")
    return nullptr;
  std::optional<ImageAccess> Access = startAccess(C, C.Args.back());
  if (!Access)
    return nullptr;
  Access->Sampler =
      HasSampler ? C.CreatePtrToInt(C.Args[1], C.getInt32Ty()) : C.getInt32(0);
  Value *Color = createImageAccess(C, *Access);
  if (C.Suffix == "h")
    Color = C.CreateFPTrunc(Color, FixedVectorType::get(C.getHalfTy(), 4));
  return isDepth(C) ? C.getComponent(Color, 0) : Color;
}

/// write_image<T>(image, coordinates, color)
static Value *emitWrite(BuiltinCall &C) {
  std::optional<ImageAccess> Access = startAccess(C, C.Args[1]);
  if (!Access)
    return nullptr;
  Type *ColorTy = FixedVectorType::get(Access->Component, 4);
  Value *Color = C.splatTo(ColorTy, C.Args[2]);
  if (Color->getType() == FixedVectorType::get(C.getHalfTy(), 4))
    Color = C.CreateFPExt(Color, FixedVectorType::get(C.getFloatTy(), 4));
  if (Color->getType() != ColorTy)
    return nullptr;
  Access->Written = Color;
  return createImageAccess(C, *Access);
}

static Value *emitQuery(BuiltinCall &C) {
  std::optional<weft_image_type> Shape = getImageType(C);
  if (!Shape)
    return nullptr;
  ImageView View = loadView(C);
  if (C.Suffix == "width" || C.Suffix == "height" || C.Suffix == "depth")
    return View.getSize(StringRef("whd").find(C.Suffix.front()));
  if (C.Suffix == "array_size")
    return C.CreateZExt(View.getSize(weft_image_coordinates(*Shape) - 1),
                        C.getInt64Ty());
  if (C.Suffix == "channel_order")
    return C.CreateAnd(View[ImageView::Format], 0xffff);
  if (C.Suffix == "channel_data_type")
    return C.CreateLShr(View[ImageView::Format], 16);
  if (C.Suffix != "dim")
    return nullptr;
  return C.mapComponents(
      FixedVectorType::get(C.getInt32Ty(), Shape == WEFT_IMAGE_3D ? 4 : 2),
      [&](unsigned Axis) -> Value * {
        return Axis < 3 ? View.getSize(Axis) : C.getInt32(0);
      });
}

ArrayRef<Builtin> weft::builtins::getImageBuiltins() {
  static constexpr Builtin Table[] = {
      {"get_image_*", "o", emitQuery},
      {"read_image*", "o?|v", emitRead},
      {"write_image*", "oiv", emitWrite},
  };
  return Table;
}
