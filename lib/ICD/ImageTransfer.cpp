/// \file
/// Reading, writing, copying, filling and mapping images. Each is a rectangular
/// transfer of the image's bytes.

#include "FillColor.h"
#include "Transfer.h"

namespace weft::icd {

/// The bytes of \p Region pixels at \p Origin, which must lie in \p M.
static Box findPixels(const Memory &M, const size_t *Origin,
                      const size_t *Region) {
  const weft_image &View = M.Image->View;
  require(Origin && Region, CL_INVALID_VALUE);
  for (unsigned Axis = 0; Axis < 3; ++Axis)
    require(Region[Axis] <= View.size[Axis] &&
                Origin[Axis] <= View.size[Axis] - Region[Axis],
            CL_INVALID_VALUE);
  size_t Bytes = M.Image->pixelBytes();
  const size_t First[] = {Origin[0] * Bytes, Origin[1], Origin[2]};
  const size_t Count[] = {Region[0] * Bytes, Region[1], Region[2]};
  return {First, Count, View.row_pitch, View.slice_pitch};
}

/// Copies \p Pixels of \p M to \p Other, or if \p How is a write, from there.
static void submitPixels(Command &Cmd, cl_command_type Type, Memory &M,
                         const Box &Pixels, Access How, weft_place Other) {
  weft_place Own = placeIn(Cmd, M, Pixels, How);
  submitBox(Cmd, Type, How == Access::Write ? Own : Other,
            How == Access::Write ? Other : Own, Pixels.region().data());
}

/// clEnqueueReadImage or clEnqueueWriteImage.
template <Access How, typename Pointer>
static void enqueueWithHost(Command &Cmd, cl_mem Image, cl_bool Blocking,
                            const size_t *Origin, const size_t *Region,
                            size_t RowPitch, size_t SlicePitch, Pointer Host) {
  Memory &M = Cmd.image(Image);
  Box Pixels = findPixels(M, Origin, Region);
  require(Host, CL_INVALID_VALUE);
  checkHostAccess(M, How);
  weft_place OnHost = weft_at_pointer(Host);
  bool SlicesAreRows = M.Image->Type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  OnHost.row_pitch = SlicesAreRows && SlicePitch ? SlicePitch : RowPitch;
  if (M.Image->coordinates() == 3)
    OnHost.slice_pitch = SlicePitch;
  else
    require(SlicesAreRows || !SlicePitch, CL_INVALID_VALUE);
  Cmd.setBlocking(Blocking);
  submitPixels(
      Cmd, How == Access::Read ? CL_COMMAND_READ_IMAGE : CL_COMMAND_WRITE_IMAGE,
      M, Pixels, How, OnHost);
}

/// An image may lie in a buffer, or in another image.
static void checkApart(Memory &A, const Box &InA, Memory &B, const Box &InB) {
  require(&A.root() != &B.root() ||
              !InA.movedBy(A.Span.Offset).overlaps(InB.movedBy(B.Span.Offset)),
          CL_MEM_COPY_OVERLAP);
}

static void enqueueCopyImage(Command &Cmd, cl_mem Source, cl_mem Destination,
                             const size_t *FromOrigin, const size_t *ToOrigin,
                             const size_t *Region) {
  Memory &From = Cmd.image(Source), &To = Cmd.image(Destination);
  require(From.Image->View.order == To.Image->View.order &&
              From.Image->View.type == To.Image->View.type,
          CL_IMAGE_FORMAT_MISMATCH);
  Box FromPixels = findPixels(From, FromOrigin, Region);
  Box ToPixels = findPixels(To, ToOrigin, Region);
  checkApart(From, FromPixels, To, ToPixels);
  submitPixels(Cmd, CL_COMMAND_COPY_IMAGE, To, ToPixels, Access::Write,
               placeIn(Cmd, From, FromPixels, Access::Read));
}

/// \p How is what happens to the image.
static void copyWithBuffer(Command &Cmd, cl_command_type Type, cl_mem Image,
                           Access How, const size_t *Origin,
                           const size_t *Region, cl_mem Buffer, size_t Offset) {
  Memory &M = Cmd.image(Image), &Other = Cmd.buffer(Buffer);
  require(M.Image->Type != CL_MEM_OBJECT_IMAGE1D_BUFFER ||
              M.Image->Source.get() != &Other,
          CL_INVALID_MEM_OBJECT);
  Box Pixels = findPixels(M, Origin, Region);
  const size_t Start[] = {Offset, 0, 0};
  Box Packed(Start, Pixels.region().data(), 0, 0);
  Other.checkExtent(Packed.span());
  checkApart(M, Pixels, Other, Packed);
  submitPixels(Cmd, Type, M, Pixels, How,
               placeIn(Cmd, Other, Packed,
                       How == Access::Read ? Access::Write : Access::Read));
}

static void enqueueToBuffer(Command &Cmd, cl_mem Image, cl_mem Buffer,
                            const size_t *Origin, const size_t *Region,
                            size_t Offset) {
  copyWithBuffer(Cmd, CL_COMMAND_COPY_IMAGE_TO_BUFFER, Image, Access::Read,
                 Origin, Region, Buffer, Offset);
}

static void enqueueFromBuffer(Command &Cmd, cl_mem Buffer, cl_mem Image,
                              size_t Offset, const size_t *Origin,
                              const size_t *Region) {
  copyWithBuffer(Cmd, CL_COMMAND_COPY_BUFFER_TO_IMAGE, Image, Access::Write,
                 Origin, Region, Buffer, Offset);
}

static void enqueueFillImage(Command &Cmd, cl_mem Image, const void *Color,
                             const size_t *Origin, const size_t *Region) {
  Memory &M = Cmd.image(Image);
  Box Pixels = findPixels(M, Origin, Region);
  require(Color, CL_INVALID_VALUE);
  std::array Pixel = encodeFillColor(M.Image->View, Color);
  size_t PixelBytes = M.Image->pixelBytes(), Bytes = Pixels.bytes();
  if (Bytes == Pixels.span().Size)
    return submitFill(Cmd, CL_COMMAND_FILL_IMAGE,
                      placeIn(Cmd, M, Pixels, Access::Write), Pixel.data(),
                      PixelBytes, Bytes);

  // Devices fill only runs of bytes, so this fills one and copies it to the
  // rows.
  weft_buffer *Run;
  Cmd.context().check(weft_buffer_create(Cmd.device().Runtime, Bytes, &Run));
  BufferPtr RunOwner(Run);
  weft_event *Filled;
  Cmd.context().check(weft_enqueue_fill(Cmd.queue().runtime(),
                                        weft_in_buffer(Run, 0), Pixel.data(),
                                        PixelBytes, Bytes, nullptr, &Filled));
  EventPtr FilledOwner(Filled);
  Cmd.waitFor(Filled);
  submitPixels(Cmd, CL_COMMAND_FILL_IMAGE, M, Pixels, Access::Write,
               weft_in_buffer(Run, 0));
}

static void *enqueueMapImage(Command &Cmd, cl_mem Image, cl_bool Blocking,
                             cl_map_flags Flags, const size_t *Origin,
                             const size_t *Region, size_t *RowPitch,
                             size_t *SlicePitch) {
  Memory &M = Cmd.image(Image);
  Box Pixels = findPixels(M, Origin, Region);
  size_t OwnSlicePitch = M.Image->reportedSlicePitch();
  require(RowPitch && (SlicePitch || !OwnSlicePitch), CL_INVALID_VALUE);
  Cmd.setBlocking(Blocking);
  void *Pointer = submitMap(Cmd, M, Flags, Pixels.span(), &Pixels);
  *RowPitch = M.Image->ReportedRowPitch;
  if (SlicePitch)
    *SlicePitch = OwnSlicePitch;
  return Pointer;
}

void addImageTransferEntries(cl_icd_dispatch &Table) {
  Table.clEnqueueReadImage = entry<enqueueWithHost<Access::Read, void *>>;
  Table.clEnqueueWriteImage =
      entry<enqueueWithHost<Access::Write, const void *>>;
  Table.clEnqueueCopyImage = entry<enqueueCopyImage>;
  Table.clEnqueueCopyImageToBuffer = entry<enqueueToBuffer>;
  Table.clEnqueueCopyBufferToImage = entry<enqueueFromBuffer>;
  Table.clEnqueueFillImage = entry<enqueueFillImage>;
  Table.clEnqueueMapImage = entry<enqueueMapImage>;
}

} // namespace weft::icd
