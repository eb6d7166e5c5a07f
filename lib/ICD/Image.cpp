/// \file
/// Creating images, and queries about them. An image's memory holds its rows as
/// the program would lay them out, so it can be the program's own, or a buffer.

#include "Box.h"
#include "Entry.h"
#include "Memory.h"

namespace weft::icd {

static bool isImageType(cl_mem_object_type Type) {
  return Type >= CL_MEM_OBJECT_IMAGE2D && Type <= CL_MEM_OBJECT_IMAGE1D_BUFFER;
}

/// Whether OpenCL has such a format. Weft may still lack it.
static bool isValid(const cl_image_format &Format) {
  auto [Order, Type] = Format;
  if (Order < CL_R || Order > CL_ABGR || Type < CL_SNORM_INT8 ||
      Type > CL_UNORM_INT_101010_2)
    return false;
  if (Type == CL_UNORM_INT_101010_2)
    return Order == CL_RGBA;
  bool IsPacked = Type >= CL_UNORM_SHORT_565 && Type <= CL_UNORM_INT_101010;
  return !IsPacked || Order == CL_RGB || Order == CL_RGBx;
}

static bool isSupported(const cl_image_format &Format, cl_mem_object_type Type,
                        cl_mem_flags Flags) {
  auto [Order, ChannelType] = Format;
  if (Order == CL_DEPTH && Type != CL_MEM_OBJECT_IMAGE2D &&
      Type != CL_MEM_OBJECT_IMAGE2D_ARRAY)
    return false;
  if (weft_order_is_srgb(Order) &&
      Flags & (CL_MEM_WRITE_ONLY | CL_MEM_KERNEL_READ_AND_WRITE))
    return false;
  return weft_pixel_bytes(Order, ChannelType);
}

static void getSupportedImageFormats(cl_context Handle, cl_mem_flags Flags,
                                     cl_mem_object_type Type, cl_uint Capacity,
                                     cl_image_format *Formats, cl_uint *Count) {
  Context::from(Handle);
  checkFlags(Flags & ~cl_mem_flags(CL_MEM_KERNEL_READ_AND_WRITE));
  require(isImageType(Type) && (Capacity || !Formats), CL_INVALID_VALUE);
  // To this query, read-write means that some kernel could write.
  if (!(Flags & CL_MEM_READ_ONLY))
    Flags |= CL_MEM_WRITE_ONLY;
  cl_uint Found = 0;
  for (cl_uint Order = CL_R; Order <= CL_ABGR; ++Order)
    for (cl_uint Channel = CL_SNORM_INT8; Channel <= CL_FLOAT; ++Channel) {
      if (!isSupported({Order, Channel}, Type, Flags))
        continue;
      if (Formats && Found < Capacity)
        Formats[Found] = {Order, Channel};
      ++Found;
    }
  if (Count)
    *Count = Found;
}

static void setSizes(const Context &Ctx, const cl_image_desc &Desc,
                     ImageLayout &Image) {
  size_t Sizes[] = {Desc.image_width, Desc.image_height, Desc.image_depth};
  size_t Limits[3];
  std::ranges::fill(Limits, Image.Type == CL_MEM_OBJECT_IMAGE3D
                                ? Device::MaxVolumeSide
                                : Device::MaxImageSide);
  unsigned Count = Image.coordinates();
  if (weft_image_is_array(Image.Type)) {
    Sizes[Count - 1] = Desc.image_array_size;
    Limits[Count - 1] = Device::MaxVolumeSide;
  }
  if (Image.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    for (const Device *D : Ctx.Devices)
      Limits[0] = std::max(Limits[0], D->maxBufferPixels());
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    size_t Size = Axis < Count ? Sizes[Axis] : 1;
    require(Size && Size <= Limits[Axis], CL_INVALID_IMAGE_SIZE);
    Image.View.size[Axis] = Size;
  }
}

/// \p Given, or if that is 0, \p Count units. The kernel's pitches have 32
/// bits.
static size_t choosePitch(size_t Given, size_t Unit, size_t Count,
                          cl_int Error) {
  require(Given % Unit == 0 && Given / Unit <= INT32_MAX &&
              (!Given || Given / Unit >= Count),
          Error);
  return Given ? Given : Unit * Count;
}

static void setPitches(const cl_image_desc &Desc, ImageLayout &Image,
                       cl_int Error) {
  weft_image &View = Image.View;
  View.row_pitch = Image.ReportedRowPitch = choosePitch(
      Desc.image_row_pitch, Image.pixelBytes(), View.size[0], Error);
  if (Image.Type == CL_MEM_OBJECT_IMAGE1D_ARRAY)
    View.row_pitch = choosePitch(
        choosePitch(Desc.image_slice_pitch, View.row_pitch, 1, Error),
        Image.pixelBytes(), 1, Error);
  View.slice_pitch =
      choosePitch(Image.coordinates() == 3 ? Desc.image_slice_pitch : 0,
                  View.row_pitch, View.size[1], Error);
}

/// The bytes up to the end of the last pixel.
static size_t findBytes(const ImageLayout &Image) {
  const weft_image &View = Image.View;
  const size_t Origin[3] = {};
  const size_t Region[] = {View.size[0] * Image.pixelBytes(), View.size[1],
                           View.size[2]};
  return Box(Origin, Region, View.row_pitch, View.slice_pitch).span().Size;
}

/// An order, less the difference that one image may have from its source.
static cl_channel_order getPlainOrder(cl_channel_order Order) {
  return Order == CL_sRGBA   ? CL_RGBA
         : Order == CL_sBGRA ? CL_BGRA
         : Order == CL_DEPTH ? CL_R
                             : Order;
}

static void checkSource(const ImageLayout &Image, const Memory &Source) {
  const weft_image &View = Image.View;
  if (!Source.Image) {
    require(Image.Type == CL_MEM_OBJECT_IMAGE2D ||
                Image.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER,
            CL_INVALID_IMAGE_DESCRIPTOR);
    require(View.slice_pitch <= Source.Span.Size, CL_INVALID_IMAGE_SIZE);
    return;
  }
  const weft_image &Theirs = Source.Image->View;
  require(Image.Type == CL_MEM_OBJECT_IMAGE2D &&
              Source.Image->Type == Image.Type &&
              std::ranges::equal(View.size, Theirs.size),
          CL_INVALID_IMAGE_DESCRIPTOR);
  require(getPlainOrder(View.order) == getPlainOrder(Theirs.order) &&
              View.type == Theirs.type,
          CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(View.row_pitch == Theirs.row_pitch, CL_INVALID_IMAGE_DESCRIPTOR);
}

/// \p BadPitch is the error for pitches that do not fit the image.
static cl_mem makeImage(cl_context Handle, const cl_mem_properties *Properties,
                        cl_mem_flags Flags, const cl_image_format *Format,
                        const cl_image_desc *Given, void *HostPointer,
                        cl_int BadPitch) {
  Context &Ctx = Context::from(Handle);
  require(!Properties || !*Properties, CL_INVALID_PROPERTY);
  // Programs pass on the flag with which they asked for the formats.
  checkFlags(Flags & ~cl_mem_flags(CL_MEM_KERNEL_READ_AND_WRITE));
  require(Format && isValid(*Format), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
  require(Given && isImageType(Given->image_type) && !Given->num_mip_levels &&
              !Given->num_samples,
          CL_INVALID_IMAGE_DESCRIPTOR);
  cl_image_desc Desc = *Given;
  ImageLayout Image = {.Type = Desc.image_type,
                       .View = {.order = Format->image_channel_order,
                                .type = Format->image_channel_data_type}};
  require(isSupported(*Format, Image.Type, Flags),
          CL_IMAGE_FORMAT_NOT_SUPPORTED);
  setSizes(Ctx, Desc, Image);
  checkHostPointer(Flags, HostPointer);
  if (Desc.mem_object || Image.Type == CL_MEM_OBJECT_IMAGE1D_BUFFER)
    Image.Source = &Memory::from(Desc.mem_object, CL_INVALID_IMAGE_DESCRIPTOR);
  Memory *Source = Image.Source.get();
  if (Source && Source->Image && !Desc.image_row_pitch)
    Desc.image_row_pitch = Source->Image->View.row_pitch;
  require(HostPointer || Source ||
              (!Desc.image_row_pitch && !Desc.image_slice_pitch),
          BadPitch);
  setPitches(Desc, Image, BadPitch);
  size_t Bytes = findBytes(Image);

  // The CPU uses the program's memory in place.
  void *InPlace = Source                        ? Source->HostPointer
                  : Flags & CL_MEM_USE_HOST_PTR ? HostPointer
                                                : nullptr;
  require(uintptr_t(InPlace) % weft_channel_bytes(Image.View.type) == 0,
          Source ? CL_INVALID_IMAGE_FORMAT_DESCRIPTOR : CL_INVALID_HOST_PTR);
  Ref<Memory> Made;
  if (Source) {
    require(Source->Ctx.get() == &Ctx, CL_INVALID_IMAGE_DESCRIPTOR);
    checkSource(Image, *Source);
    Made =
        Memory::createPart(Source->root(), inheritFlags(Flags, Source->Flags),
                           {Source->Span.Offset, Bytes}, Properties);
  } else {
    require(Bytes <= Ctx.maxAllocation(), CL_MEM_OBJECT_ALLOCATION_FAILURE);
    Made = Memory::create(Ctx, Flags, Bytes, HostPointer, Properties);
  }
  Made->Image = std::move(Image);
  return Made.take();
}

static cl_mem createImageWithProperties(cl_context Handle,
                                        const cl_mem_properties *Properties,
                                        cl_mem_flags Flags,
                                        const cl_image_format *Format,
                                        const cl_image_desc *Desc, void *Host) {
  return makeImage(Handle, Properties, Flags, Format, Desc, Host,
                   CL_INVALID_IMAGE_DESCRIPTOR);
}

static cl_mem createImage(cl_context Handle, cl_mem_flags Flags,
                          const cl_image_format *Format,
                          const cl_image_desc *Desc, void *Host) {
  return createImageWithProperties(Handle, nullptr, Flags, Format, Desc, Host);
}

static cl_mem createImage2D(cl_context Handle, cl_mem_flags Flags,
                            const cl_image_format *Format, size_t Width,
                            size_t Height, size_t RowPitch, void *Host) {
  cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE2D, Width, Height, 0, 0, RowPitch};
  return makeImage(Handle, nullptr, Flags, Format, &Desc, Host,
                   CL_INVALID_IMAGE_SIZE);
}

static cl_mem createImage3D(cl_context Handle, cl_mem_flags Flags,
                            const cl_image_format *Format, size_t Width,
                            size_t Height, size_t Depth, size_t RowPitch,
                            size_t SlicePitch, void *Host) {
  // This older function refuses a depth of 1, as makeImage does one of 0.
  cl_image_desc Desc = {CL_MEM_OBJECT_IMAGE3D,
                        Width,
                        Height,
                        Depth > 1 ? Depth : 0,
                        0,
                        RowPitch,
                        SlicePitch};
  return makeImage(Handle, nullptr, Flags, Format, &Desc, Host,
                   CL_INVALID_IMAGE_SIZE);
}

static void getImageInfo(Answer Out, cl_mem Handle, cl_image_info Name) {
  const Memory &M = Memory::from(Handle);
  require(M.Image.has_value(), CL_INVALID_MEM_OBJECT);
  const ImageLayout &Image = *M.Image;
  const weft_image &View = Image.View;
  bool IsArray = weft_image_is_array(Image.Type);
  unsigned Axes = Image.coordinates() - IsArray;
  switch (Name) {
  case CL_IMAGE_FORMAT:
    return Out.value<cl_image_format>({View.order, View.type});
  case CL_IMAGE_ELEMENT_SIZE:
    return Out.value<size_t>(Image.pixelBytes());
  case CL_IMAGE_ROW_PITCH:
    return Out.value<size_t>(Image.ReportedRowPitch);
  case CL_IMAGE_SLICE_PITCH:
    return Out.value<size_t>(Image.reportedSlicePitch());
  case CL_IMAGE_WIDTH:
    return Out.value<size_t>(View.size[0]);
  case CL_IMAGE_HEIGHT:
    return Out.value<size_t>(Axes > 1 ? View.size[1] : 0);
  case CL_IMAGE_DEPTH:
    return Out.value<size_t>(Axes > 2 ? View.size[2] : 0);
  case CL_IMAGE_ARRAY_SIZE:
    return Out.value<size_t>(IsArray ? View.size[Axes] : 0);
  case CL_IMAGE_BUFFER:
    return Out.value<cl_mem>(Image.Source.get());
  case CL_IMAGE_NUM_MIP_LEVELS:
  case CL_IMAGE_NUM_SAMPLES:
    return Out.value<cl_uint>(0);
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addImageEntries(cl_icd_dispatch &Table) {
  Table.clGetSupportedImageFormats = entry<getSupportedImageFormats>;
  Table.clCreateImage = entry<createImage>;
  Table.clCreateImageWithProperties = entry<createImageWithProperties>;
  Table.clCreateImage2D = entry<createImage2D>;
  Table.clCreateImage3D = entry<createImage3D>;
  Table.clGetImageInfo = entry<getImageInfo>;
}

} // namespace weft::icd
