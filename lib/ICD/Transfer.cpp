/// \file
/// Reading, writing, copying, filling, mapping and migrating buffers.

#include "Transfer.h"
#include "Box.h"
#include "Memory.h"

#include <bit>
#include <span>

namespace weft::icd {

void submitCopy(Command &Cmd, cl_command_type Type, weft_place To,
                weft_place From, size_t Size) {
  Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
    return weft_enqueue_copy(Queue, To, From, Size, Events...);
  });
}

void submitFill(Command &Cmd, cl_command_type Type, weft_place To,
                const void *Pattern, size_t PatternSize, size_t Size) {
  Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
    return weft_enqueue_fill(Queue, To, Pattern, PatternSize, Size, Events...);
  });
}

void checkFill(uintptr_t Start, const void *Pattern, size_t PatternSize,
               size_t Size) {
  require(Pattern && std::has_single_bit(PatternSize) &&
              PatternSize <= sizeof(cl_long16) && Start % PatternSize == 0 &&
              Size % PatternSize == 0,
          CL_INVALID_VALUE);
}

void checkDisjoint(uintptr_t First, uintptr_t Second, size_t Size) {
  require(std::max(First, Second) - std::min(First, Second) >= Size,
          CL_MEM_COPY_OVERLAP);
}

void checkMapFlags(cl_map_flags Flags) {
  require(!(Flags & ~cl_map_flags(CL_MAP_READ | CL_MAP_WRITE)) ||
              Flags == CL_MAP_WRITE_INVALIDATE_REGION,
          CL_INVALID_VALUE);
}

void checkMigrationFlags(cl_mem_migration_flags Flags) {
  require(!(Flags &
            ~cl_mem_migration_flags(CL_MIGRATE_MEM_OBJECT_HOST |
                                    CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)),
          CL_INVALID_VALUE);
}

void checkHostAccess(const Memory &M, Access How) {
  cl_mem_flags Opposite =
      How == Access::Read ? CL_MEM_HOST_WRITE_ONLY : CL_MEM_HOST_READ_ONLY;
  require(!(M.Flags & (Opposite | CL_MEM_HOST_NO_ACCESS)),
          CL_INVALID_OPERATION);
}

static weft_place placeIn(Command &Cmd, Memory &M, Extent Part, Access How) {
  return weft_in_buffer(M.use(Cmd, Cmd.device(), Part, How), Part.Offset);
}

/// The buffer's side of a transfer to or from \p Host.
static weft_place placeForHost(Command &Cmd, cl_mem Handle, Extent Part,
                               Access How, const void *Host) {
  Memory &M = Cmd.buffer(Handle);
  require(Host, CL_INVALID_VALUE);
  M.checkExtent(Part);
  checkHostAccess(M, How);
  return placeIn(Cmd, M, Part, How);
}

weft_place placeIn(Command &Cmd, Memory &M, const Box &Part, Access How) {
  return Part.within(placeIn(Cmd, M, Part.span(), How));
}

static void enqueueRead(Command &Cmd, cl_mem Buffer, cl_bool Blocking,
                        size_t Offset, size_t Size, void *Host) {
  Cmd.setBlocking(Blocking);
  submitCopy(Cmd, CL_COMMAND_READ_BUFFER, weft_at_pointer(Host),
             placeForHost(Cmd, Buffer, {Offset, Size}, Access::Read, Host),
             Size);
}

static void enqueueWrite(Command &Cmd, cl_mem Buffer, cl_bool Blocking,
                         size_t Offset, size_t Size, const void *Host) {
  Cmd.setBlocking(Blocking);
  submitCopy(Cmd, CL_COMMAND_WRITE_BUFFER,
             placeForHost(Cmd, Buffer, {Offset, Size}, Access::Write, Host),
             weft_at_pointer(Host), Size);
}

static void enqueueCopy(Command &Cmd, cl_mem Source, cl_mem Destination,
                        size_t FromOffset, size_t ToOffset, size_t Size) {
  Memory &From = Cmd.buffer(Source), &To = Cmd.buffer(Destination);
  From.checkExtent({FromOffset, Size});
  To.checkExtent({ToOffset, Size});
  if (&From.root() == &To.root())
    checkDisjoint(From.Span.Offset + FromOffset, To.Span.Offset + ToOffset,
                  Size);
  submitCopy(Cmd, CL_COMMAND_COPY_BUFFER,
             placeIn(Cmd, To, {ToOffset, Size}, Access::Write),
             placeIn(Cmd, From, {FromOffset, Size}, Access::Read), Size);
}

static void enqueueFill(Command &Cmd, cl_mem Buffer, const void *Pattern,
                        size_t PatternSize, size_t Offset, size_t Size) {
  Memory &M = Cmd.buffer(Buffer);
  checkFill(Offset, Pattern, PatternSize, Size);
  M.checkExtent({Offset, Size});
  submitFill(Cmd, CL_COMMAND_FILL_BUFFER,
             placeIn(Cmd, M, {Offset, Size}, Access::Write), Pattern,
             PatternSize, Size);
}

void submitBox(Command &Cmd, cl_command_type Type, weft_place To,
               weft_place From, const size_t *Region) {
  Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
    return weft_enqueue_copy_rect(Queue, To, From, Region, Events...);
  });
}

/// clEnqueueReadBufferRect or clEnqueueWriteBufferRect.
template <Access How, typename Pointer>
static void enqueueHostRect(Command &Cmd, cl_mem Buffer, cl_bool Blocking,
                            const size_t *BufferOrigin,
                            const size_t *HostOrigin, const size_t *Region,
                            size_t BufferRowPitch, size_t BufferSlicePitch,
                            size_t HostRowPitch, size_t HostSlicePitch,
                            Pointer Host) {
  Box InBuffer(BufferOrigin, Region, BufferRowPitch, BufferSlicePitch);
  Box InHost(HostOrigin, Region, HostRowPitch, HostSlicePitch);
  weft_place Near = InHost.within(weft_at_pointer(Host));
  weft_place Far =
      InBuffer.within(placeForHost(Cmd, Buffer, InBuffer.span(), How, Host));
  Cmd.setBlocking(Blocking);
  if (How == Access::Read)
    submitBox(Cmd, CL_COMMAND_READ_BUFFER_RECT, Near, Far, Region);
  else
    submitBox(Cmd, CL_COMMAND_WRITE_BUFFER_RECT, Far, Near, Region);
}

static void enqueueCopyRect(Command &Cmd, cl_mem Source, cl_mem Destination,
                            const size_t *FromOrigin, const size_t *ToOrigin,
                            const size_t *Region, size_t FromRowPitch,
                            size_t FromSlicePitch, size_t ToRowPitch,
                            size_t ToSlicePitch) {
  Memory &From = Cmd.buffer(Source), &To = Cmd.buffer(Destination);
  Box FromBox(FromOrigin, Region, FromRowPitch, FromSlicePitch);
  Box ToBox(ToOrigin, Region, ToRowPitch, ToSlicePitch);
  From.checkExtent(FromBox.span());
  To.checkExtent(ToBox.span());
  require(&From != &To || FromBox.sharesPitchWith(ToBox), CL_INVALID_VALUE);
  require(&From.root() != &To.root() ||
              !FromBox.movedBy(From.Span.Offset)
                   .overlaps(ToBox.movedBy(To.Span.Offset)),
          CL_MEM_COPY_OVERLAP);
  submitBox(Cmd, CL_COMMAND_COPY_BUFFER_RECT,
            placeIn(Cmd, To, ToBox, Access::Write),
            placeIn(Cmd, From, FromBox, Access::Read), Region);
}

/// The host's copy of \p M, in a context of one device.
static char *findHostCopy(Command &Cmd, Memory &M) {
  void *Start;
  Cmd.context().check(weft_enqueue_map(Cmd.queue().runtime(),
                                       M.bufferOn(Cmd.device()), 0, 0, 0,
                                       &Start, nullptr, nullptr));
  return static_cast<char *>(Start);
}

/// Copies the pixels of \p Map to the host's copy of \p M, or if \p How is a
/// write, back. What lies between their rows may belong to another mapping.
static void submitMappedPixels(Command &Cmd, cl_command_type Type, Memory &M,
                               const Mapping &Map, char *HostCopy, Access How) {
  if (!(Map.Flags & (How == Access::Read ? WEFT_MAP_READ : WEFT_MAP_WRITE)))
    return Cmd.submitEmpty(Type);
  Box Pixels = Map.Pixels->movedBy(-M.Span.Offset);
  weft_place To = Pixels.within(weft_at_pointer(HostCopy));
  weft_place From = placeIn(Cmd, M, Pixels, How);
  if (How == Access::Write)
    std::swap(To, From);
  submitBox(Cmd, Type, To, From, Pixels.region().data());
}

void *submitMap(Command &Cmd, Memory &M, cl_map_flags Flags, Extent Part,
                const Box *Pixels) {
  Mapping Map{&M,
              {M.Span.Offset + Part.Offset, Part.Size},
              0,
              (Flags & ~cl_map_flags(CL_MAP_READ)) != 0};
  if (Pixels)
    Map.Pixels = Pixels->movedBy(M.Span.Offset);
  checkMapFlags(Flags);
  if (Flags & CL_MAP_READ)
    checkHostAccess(M, Access::Read);
  if (Map.IsExclusive)
    checkHostAccess(M, Access::Write);
  // With no flags, programs expect to read and write.
  if (Flags != CL_MAP_WRITE_INVALIDATE_REGION)
    Map.Flags |= WEFT_MAP_READ;
  if (Flags != CL_MAP_READ)
    Map.Flags |= WEFT_MAP_WRITE;

  cl_command_type Type = Pixels ? CL_COMMAND_MAP_IMAGE : CL_COMMAND_MAP_BUFFER;
  Access How = Map.Flags & WEFT_MAP_WRITE ? Access::Write : Access::Read;
  return M.mappings().map(Map, [&]() -> void * {
    if (M.isReplicated()) {
      // The host's replica serves, so that any queue can unmap it.
      weft_buffer *OnHost = M.use(Cmd, Device::cpu(), Part, How);
      Cmd.submitEmpty(Type);
      return static_cast<char *>(weft_buffer_address(OnHost)) + Part.Offset;
    }
    if (Pixels) {
      char *HostCopy = findHostCopy(Cmd, M);
      submitMappedPixels(Cmd, Type, M, Map, HostCopy, Access::Read);
      return HostCopy + Part.Offset;
    }
    void *Pointer;
    Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
      return weft_enqueue_map(Queue, M.bufferOn(Cmd.device()), Part.Offset,
                              Part.Size, Map.Flags, &Pointer, Events...);
    });
    return Pointer;
  });
}

static void *enqueueMap(Command &Cmd, cl_mem Buffer, cl_bool Blocking,
                        cl_map_flags Flags, size_t Offset, size_t Size) {
  Memory &M = Cmd.buffer(Buffer);
  require(Size, CL_INVALID_VALUE);
  M.checkExtent({Offset, Size});
  Cmd.setBlocking(Blocking);
  return submitMap(Cmd, M, Flags, {Offset, Size});
}

static void enqueueUnmap(Command &Cmd, cl_mem Handle, void *Pointer) {
  constexpr cl_command_type Type = CL_COMMAND_UNMAP_MEM_OBJECT;
  Memory &M = Cmd.memory(Handle);
  M.mappings().unmap(&M, Pointer, [&](const Mapping &Map) {
    size_t Offset = Map.Part.Offset - M.Span.Offset;
    if (M.isReplicated())
      return Cmd.submitEmpty(Type);
    if (Map.Pixels)
      return submitMappedPixels(Cmd, Type, M, Map,
                                static_cast<char *>(Pointer) - Offset,
                                Access::Write);
    Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
      return weft_enqueue_unmap(Queue, M.bufferOn(Cmd.device()), Offset,
                                Map.Part.Size, Map.Flags, Events...);
    });
  });
}

static void enqueueMigrate(Command &Cmd, cl_uint Count, const cl_mem *Buffers,
                           cl_mem_migration_flags Flags) {
  require(Count && Buffers, CL_INVALID_VALUE);
  checkMigrationFlags(Flags);
  Device &To =
      Flags & CL_MIGRATE_MEM_OBJECT_HOST ? Device::cpu() : Cmd.device();
  for (cl_mem Handle : std::span(Buffers, Count)) {
    Memory &M = Cmd.memory(Handle);
    M.use(Cmd, To, {0, M.Span.Size}, Access::Read);
  }
  Cmd.submitEmpty(CL_COMMAND_MIGRATE_MEM_OBJECTS);
}

void addTransferEntries(cl_icd_dispatch &Table) {
  Table.clEnqueueReadBuffer = entry<enqueueRead>;
  Table.clEnqueueWriteBuffer = entry<enqueueWrite>;
  Table.clEnqueueCopyBuffer = entry<enqueueCopy>;
  Table.clEnqueueFillBuffer = entry<enqueueFill>;
  Table.clEnqueueReadBufferRect = entry<enqueueHostRect<Access::Read, void *>>;
  Table.clEnqueueWriteBufferRect =
      entry<enqueueHostRect<Access::Write, const void *>>;
  Table.clEnqueueCopyBufferRect = entry<enqueueCopyRect>;
  Table.clEnqueueMapBuffer = entry<enqueueMap>;
  Table.clEnqueueUnmapMemObject = entry<enqueueUnmap>;
  Table.clEnqueueMigrateMemObjects = entry<enqueueMigrate>;
}

} // namespace weft::icd
