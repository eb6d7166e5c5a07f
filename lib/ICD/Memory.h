#ifndef WEFT_ICD_MEMORY_H
#define WEFT_ICD_MEMORY_H

#include "Context.h"
#include "Mappings.h"

namespace weft::icd {

class Coherence;
class Command;

class Memory;

enum class Access { Read, Write };

/// What makes a Memory an image.
struct ImageLayout {
  cl_mem_object_type Type;
  /// Without a buffer. Neither pitch is 0.
  weft_image View;
  /// The buffer or image that it was made from, if any.
  Ref<Memory> Source;

  size_t pixelBytes() const { return weft_pixel_bytes(View.order, View.type); }
  unsigned coordinates() const { return weft_image_coordinates(Type); }
  /// In a 1-D array each layer is one row of View, and a slice to OpenCL.
  size_t reportedSlicePitch() const {
    return Type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? View.row_pitch
           : coordinates() == 3                ? View.slice_pitch
                                               : 0;
  }
  size_t ReportedRowPitch;
};

/// A buffer, a sub-buffer or an image.
///
/// In a context of one device it is one of the runtime's buffers, on that
/// device. In a context of several, it has one on the host and one on each GPU
/// that has used it, and Coherence moves the contents between them.
class Memory : public Object<Memory, _cl_mem, CL_INVALID_MEM_OBJECT>,
               public Counted<Memory> {
public:
  static Ref<Memory> create(Context &Ctx, cl_mem_flags Flags, size_t Size,
                            void *HostPointer, bool HasProperties);
  /// \p Parent is a root().
  static Ref<Memory> createPart(Memory &Parent, cl_mem_flags Flags, Extent Part,
                                bool HasProperties = false);

  Memory(Context &Ctx, Memory *Parent, cl_mem_flags Flags, Extent Span,
         void *HostPointer, bool HasProperties);
  ~Memory();
  /// The object stays, and its destructor callbacks wait, until the runtime's
  /// commands have let go of its buffers.
  void destroy();

  bool isReplicated() const { return Ctx->Devices.size() > 1; }
  Memory &root() { return Parent ? *Parent : *this; }
  /// Fails unless \p Part lies in the buffer. It may be empty.
  void checkExtent(Extent Part) const;

  /// The buffer that will hold \p Part on \p On when \p Cmd runs.
  weft_buffer *use(Command &Cmd, Device &On, Extent Part, Access How) {
    return isReplicated() ? useReplica(Cmd, On, Part, How) : Home.get();
  }
  /// The buffer on \p On, whatever it holds.
  weft_buffer *bufferOn(Device &On);
  /// Only for a root() that is replicated.
  Coherence &contents() { return *Contents; }

  /// Those of the whole family of buffers, since they must not collide.
  MappingTable &mappings() { return root().Mappings; }

  /// Expires when the program releases the object.
  std::weak_ptr<void> lifetime() const { return Alive; }

  const Ref<Context> Ctx;
  const Ref<Memory> Parent;
  const cl_mem_flags Flags;
  /// Where it lies in root().
  const Extent Span;
  /// Set with CL_MEM_USE_HOST_PTR.
  void *const HostPointer;
  /// Whether it was made with a list of properties, which can only be empty.
  const bool HasProperties;
  /// Set for an image, when it is made. It may have a Parent too.
  std::optional<ImageLayout> Image;
  Destructors<cl_mem> OnDestroy;

private:
  Device &homeDevice() const;
  BufferPtr allocate(Device &On);
  void initialize(const void *Contents);
  weft_buffer *useReplica(Command &Cmd, Device &On, Extent Part, Access How);
  static void dropHolder(void *Self);

  BufferPtr Home;
  std::unique_ptr<Coherence> Contents;
  std::shared_ptr<void> Alive = std::make_shared<char>();
  /// One for the program's references, and one for each live runtime buffer.
  std::atomic<unsigned> Holders = 1;

  MappingTable Mappings;

  ForkSafeMutex Lock; ///< Guards what follows.
  std::map<const Device *, BufferPtr> Replicas;
};

/// Fails unless \p Flags are valid for an object with memory of its own.
void checkFlags(cl_mem_flags Flags);
/// Fails unless \p HostPointer is given just when \p Flags call for one.
void checkHostPointer(cl_mem_flags Flags, const void *HostPointer);
/// The flags of an object that lies in another. It inherits each kind of flag
/// that it lacks, and may only narrow its parent's access.
cl_mem_flags inheritFlags(cl_mem_flags Own, cl_mem_flags Parent);

} // namespace weft::icd

#endif // WEFT_ICD_MEMORY_H
