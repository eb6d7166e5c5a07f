// Checks copies, fills and mappings, and turns them into work for a device.

#include "Arithmetic.h"
#include "Buffer.h"
#include "Queue.h"

#include <bit>
#include <cstring>

using namespace weft::rt;

/// The address of \p Size bytes at \p Place, whose buffer \p Keep then holds.
static std::byte *locate(const Command &C, const weft_place &Place, size_t Size,
                         Ref<Counted> &Keep) {
  if (!Place.buffer) {
    if (!Place.pointer)
      fail(WEFT_ERROR_INVALID_VALUE, "a place has no buffer and no pointer");
    if (saturatingAdd(saturatingAdd(uintptr_t(Place.pointer), Place.offset),
                      Size) == UINT64_MAX)
      fail(WEFT_ERROR_INVALID_VALUE, "the transfer runs past all memory");
    return static_cast<std::byte *>(Place.pointer) + Place.offset;
  }
  // Every device reaches the host's memory.
  weft_device *Home = &Place.buffer->Device;
  if (Home != C.Device && Home != weft_cpu_device())
    fail(WEFT_ERROR_INVALID_VALUE, "the buffer is on another device");
  Place.buffer->checkRange(Place.offset, Size);
  Keep = Ref<Counted>(Place.buffer);
  return Place.buffer->Address + Place.offset;
}

static Copy::Side locateRect(const Command &C, const weft_place &Place,
                             const size_t *Extent, Ref<Counted> &Keep) {
  size_t Row = Place.row_pitch ? Place.row_pitch : Extent[0];
  size_t Packed = saturatingMultiply(Row, Extent[1]);
  size_t Slice = Place.slice_pitch ? Place.slice_pitch : Packed;
  if (Row < Extent[0] || Slice < Packed)
    fail(WEFT_ERROR_INVALID_VALUE,
         "pitches of %zu and %zu bytes are too small for %zu rows of %zu bytes",
         Row, Slice, Extent[1], Extent[0]);
  size_t Span =
      saturatingAdd(saturatingAdd(saturatingMultiply(Slice, Extent[2] - 1),
                                  saturatingMultiply(Row, Extent[1] - 1)),
                    Extent[0]);
  return {locate(C, Place, Span, Keep), Row, Slice};
}

static void describeCopy(Command &C, const weft_place &To,
                         const weft_place &From, const size_t *Extent) {
  if (!Extent[0] || !Extent[1] || !Extent[2])
    return;
  Copy Op{locateRect(C, To, Extent, C.Buffers[0]),
          locateRect(C, From, Extent, C.Buffers[1]),
          {Extent[0], Extent[1], Extent[2]}};
  // Reading a buffer into the memory that it wraps has nothing to do.
  if (Op.To.Address != Op.From.Address || Op.To.RowPitch != Op.From.RowPitch ||
      Op.To.SlicePitch != Op.From.SlicePitch)
    C.Op.emplace<Copy>(Op);
}

static void describeCopy(Command &C, weft_place To, weft_place From,
                         size_t Size) {
  To.row_pitch = To.slice_pitch = From.row_pitch = From.slice_pitch = 0;
  const size_t Extent[] = {Size, 1, 1};
  describeCopy(C, To, From, Extent);
}

weft_result weft_enqueue_copy(weft_queue *Queue, weft_place To, weft_place From,
                              size_t Size, const weft_wait_list *Wait,
                              weft_event **Event) {
  return enqueue(Queue, Wait, Event,
                 [&](Command &C) { describeCopy(C, To, From, Size); });
}

weft_result weft_enqueue_copy_rect(weft_queue *Queue, weft_place To,
                                   weft_place From, const size_t Extent[3],
                                   const weft_wait_list *Wait,
                                   weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    describeCopy(C, To, From, &required(Extent, "extent"));
  });
}

weft_result weft_enqueue_fill(weft_queue *Queue, weft_place To,
                              const void *Pattern, size_t PatternSize,
                              size_t Size, const weft_wait_list *Wait,
                              weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    if (!Pattern || !std::has_single_bit(PatternSize) ||
        PatternSize > sizeof(Fill::Pattern))
      fail(WEFT_ERROR_INVALID_VALUE,
           "a pattern must be 1, 2, 4, 8, 16, 32, 64 or 128 bytes");
    if (Size % PatternSize)
      fail(WEFT_ERROR_INVALID_VALUE,
           "a pattern of %zu bytes does not divide %zu bytes", PatternSize,
           Size);
    if (!Size)
      return;
    Fill Op{locate(C, To, Size, C.Buffers[0]), Size, PatternSize};
    memcpy(Op.Pattern, Pattern, PatternSize);
    C.Op.emplace<Fill>(Op);
  });
}

/// Where the host sees a part of \p Buffer.
static std::byte *hostView(Command &C, weft_buffer *Buffer, size_t Offset,
                           size_t Size, uint32_t Flags) {
  if (Flags & ~uint32_t(WEFT_MAP_READ | WEFT_MAP_WRITE))
    fail(WEFT_ERROR_INVALID_VALUE, "unknown map flags 0x%x", Flags);
  locate(C, weft_in_buffer(&required(Buffer, "buffer"), Offset), Size,
         C.Buffers[0]);
  return Buffer->hostAddress() + Offset;
}

weft_result weft_enqueue_map(weft_queue *Queue, weft_buffer *Buffer,
                             size_t Offset, size_t Size, uint32_t Flags,
                             void **Pointer, const weft_wait_list *Wait,
                             weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    required(Pointer, "pointer") = hostView(C, Buffer, Offset, Size, Flags);
    if (Flags & WEFT_MAP_READ)
      describeCopy(C, weft_at_pointer(*Pointer), weft_in_buffer(Buffer, Offset),
                   Size);
  });
}

weft_result weft_enqueue_unmap(weft_queue *Queue, weft_buffer *Buffer,
                               size_t Offset, size_t Size, uint32_t Flags,
                               const weft_wait_list *Wait, weft_event **Event) {
  return enqueue(Queue, Wait, Event, [&](Command &C) {
    std::byte *View = hostView(C, Buffer, Offset, Size, Flags);
    if (Flags & WEFT_MAP_WRITE)
      describeCopy(C, weft_in_buffer(Buffer, Offset), weft_at_pointer(View),
                   Size);
  });
}
