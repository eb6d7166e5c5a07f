#include "Memory.h"
#include "Coherence.h"
#include "Command.h"

#include <bit>

namespace weft::icd {

/// Programs get away with taking a new buffer of counters to be zero, as
/// ffmpeg's tone mapping does. A small one would hold whatever the host's heap
/// last did.
static constexpr size_t MaxClearedBytes = 1 << 20;

Memory::Memory(Context &Ctx, Memory *Parent, cl_mem_flags Flags, Extent Span,
               void *HostPointer, bool HasProperties)
    : Ctx(&Ctx), Parent(Parent), Flags(Flags), Span(Span),
      HostPointer(HostPointer), HasProperties(HasProperties) {}

Memory::~Memory() { OnDestroy.run(this); }

Ref<Memory> Memory::create(Context &Ctx, cl_mem_flags Flags, size_t Size,
                           void *HostPointer, bool HasProperties) {
  auto M = Ref<Memory>::make(
      Ctx, nullptr, Flags, Extent{0, Size},
      Flags & CL_MEM_USE_HOST_PTR ? HostPointer : nullptr, HasProperties);
  M->Home = M->allocate(M->homeDevice());
  if (Flags & CL_MEM_COPY_HOST_PTR)
    M->initialize(HostPointer);
  else if (!HostPointer && Size <= MaxClearedBytes && M->homeDevice().isCPU())
    std::memset(weft_buffer_address(M->Home.get()), 0, Size);
  if (M->isReplicated())
    M->Contents = std::make_unique<Coherence>(*M, HostPointer != nullptr);
  return M;
}

Ref<Memory> Memory::createPart(Memory &Parent, cl_mem_flags Flags, Extent Part,
                               bool HasProperties) {
  auto *Host = static_cast<char *>(Parent.HostPointer);
  auto M =
      Ref<Memory>::make(*Parent.Ctx, &Parent, Flags, Part,
                        Host ? Host + Part.Offset : nullptr, HasProperties);
  M->Home = M->allocate(M->homeDevice());
  return M;
}

void Memory::destroy() {
  Tag = 0;
  Alive.reset();
  if (Parent)
    mappings().drop(this);
  Home.reset();
  Replicas.clear();
  dropHolder(this);
}

void Memory::dropHolder(void *Self) {
  if (auto *M = static_cast<Memory *>(Self); --M->Holders == 0)
    Nesting::call([M] { delete M; });
}

Device &Memory::homeDevice() const {
  return isReplicated() ? Device::cpu() : *Ctx->Devices.front();
}

BufferPtr Memory::allocate(Device &On) {
  weft_buffer *Made;
  if (Parent)
    Ctx->check(
        weft_buffer_slice(Parent->bufferOn(On), Span.Offset, Span.Size, &Made));
  else if (HostPointer && &On == &homeDevice())
    Ctx->check(weft_buffer_wrap(On.Runtime, HostPointer, Span.Size, &Made));
  else
    Ctx->check(weft_buffer_create(On.Runtime, Span.Size, &Made));
  BufferPtr Buffer(Made);
  Ctx->check(weft_buffer_on_destroy(Made, dropHolder, this));
  ++Holders;
  return Buffer;
}

void Memory::initialize(const void *From) {
  if (homeDevice().isCPU()) {
    std::memcpy(weft_buffer_address(Home.get()), From, Span.Size);
    return;
  }
  weft_event *Done;
  Ctx->check(weft_enqueue_copy(
      Ctx->transferQueue(homeDevice()), weft_in_buffer(Home.get(), 0),
      weft_at_pointer(From), Span.Size, nullptr, &Done));
  EventPtr Owner(Done);
  Ctx->check(weft_wait(&Done, 1));
}

weft_buffer *Memory::bufferOn(Device &On) {
  if (&On == &homeDevice())
    return Home.get();
  std::lock_guard Guard(Lock);
  BufferPtr &Replica = Replicas[&On];
  if (!Replica)
    Replica = allocate(On);
  return Replica.get();
}

weft_buffer *Memory::useReplica(Command &Cmd, Device &On, Extent Part,
                                Access How) {
  weft_buffer *Buffer = bufferOn(On);
  Cmd.demands().add(root(), On, {Span.Offset + Part.Offset, Part.Size}, How);
  return Buffer;
}

void Memory::checkExtent(Extent Part) const {
  require(Part.Offset <= Span.Size && Part.Size <= Span.Size - Part.Offset,
          CL_INVALID_VALUE);
}

static constexpr cl_mem_flags KernelAccess =
    CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
static constexpr cl_mem_flags HostAccess =
    CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;
static constexpr cl_mem_flags Placement =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void checkFlags(cl_mem_flags Flags) {
  require(!(Flags & ~(KernelAccess | HostAccess | Placement)) &&
              std::popcount(Flags & KernelAccess) <= 1 &&
              std::popcount(Flags & HostAccess) <= 1 &&
              (!(Flags & CL_MEM_USE_HOST_PTR) ||
               (Flags & Placement) == CL_MEM_USE_HOST_PTR),
          CL_INVALID_VALUE);
}

void checkHostPointer(cl_mem_flags Flags, const void *HostPointer) {
  require(!HostPointer ==
              !(Flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR)),
          CL_INVALID_HOST_PTR);
}

static cl_mem createBufferWithProperties(cl_context Handle,
                                         const cl_mem_properties *Properties,
                                         cl_mem_flags Flags, size_t Size,
                                         void *HostPointer) {
  Context &Ctx = Context::from(Handle);
  require(!Properties || !*Properties, CL_INVALID_PROPERTY);
  checkFlags(Flags);
  require(Size && Size <= Ctx.maxAllocation(), CL_INVALID_BUFFER_SIZE);
  checkHostPointer(Flags, HostPointer);
  if (HostPointer && Ctx.Shared.contains(HostPointer))
    require(Ctx.Shared.contains(HostPointer, Size), CL_INVALID_BUFFER_SIZE);
  return Memory::create(Ctx, Flags, Size, HostPointer, Properties).take();
}

static cl_mem createBuffer(cl_context Handle, cl_mem_flags Flags, size_t Size,
                           void *HostPointer) {
  return createBufferWithProperties(Handle, nullptr, Flags, Size, HostPointer);
}

cl_mem_flags inheritFlags(cl_mem_flags Own, cl_mem_flags Parent) {
  checkFlags(Own);
  require(!(Own & Placement), CL_INVALID_VALUE);
  auto Narrow = [&](cl_mem_flags Kind, cl_mem_flags Widest,
                    cl_mem_flags Narrowest) {
    cl_mem_flags Asked = Own & Kind, Limit = Parent & Kind;
    require(!Asked || !Limit || Asked == Limit || Limit == Widest ||
                Asked == Narrowest,
            CL_INVALID_VALUE);
    return Asked ? Asked : Limit;
  };
  return Narrow(KernelAccess, CL_MEM_READ_WRITE, 0) |
         Narrow(HostAccess, 0, CL_MEM_HOST_NO_ACCESS) | (Parent & Placement);
}

static cl_mem createSubBuffer(cl_mem Handle, cl_mem_flags Flags,
                              cl_buffer_create_type Type, const void *Info) {
  Memory &Parent = Memory::from(Handle);
  require(!Parent.Parent && !Parent.Image, CL_INVALID_MEM_OBJECT);
  Flags = inheritFlags(Flags, Parent.Flags);
  require(Type == CL_BUFFER_CREATE_TYPE_REGION && Info, CL_INVALID_VALUE);
  auto [Origin, Size] = *static_cast<const cl_buffer_region *>(Info);
  require(Size, CL_INVALID_BUFFER_SIZE);
  Parent.checkExtent({Origin, Size});
  require(Origin % Device::BaseAlignment == 0, CL_MISALIGNED_SUB_BUFFER_OFFSET);
  return Memory::createPart(Parent, Flags, {Origin, Size}).take();
}

static void getMemoryInfo(Answer Out, cl_mem Handle, cl_mem_info Name) {
  Memory &M = Memory::from(Handle);
  switch (Name) {
  case CL_MEM_TYPE:
    return Out.value<cl_mem_object_type>(M.Image ? M.Image->Type
                                                 : CL_MEM_OBJECT_BUFFER);
  case CL_MEM_FLAGS:
    return Out.value<cl_mem_flags>(M.Flags);
  case CL_MEM_SIZE:
    return Out.value<size_t>(M.Image ? M.Image->View.slice_pitch *
                                           M.Image->View.size[2]
                                     : M.Span.Size);
  case CL_MEM_OFFSET:
    return Out.value<size_t>(M.Image ? 0 : M.Span.Offset);
  case CL_MEM_HOST_PTR:
    return Out.value<void *>(M.HostPointer);
  case CL_MEM_MAP_COUNT:
    return Out.value<cl_uint>(M.mappings().count(&M));
  case CL_MEM_REFERENCE_COUNT:
    return Out.value<cl_uint>(M.references());
  case CL_MEM_CONTEXT:
    return Out.value<cl_context>(M.Ctx.get());
  case CL_MEM_ASSOCIATED_MEMOBJECT:
    return Out.value<cl_mem>((M.Image ? M.Image->Source : M.Parent).get());
  case CL_MEM_USES_SVM_POINTER:
    return Out.value<cl_bool>(M.Ctx->Shared.contains(M.HostPointer));
  case CL_MEM_PROPERTIES:
    return M.HasProperties ? Out.value<cl_mem_properties>(0) : Out.nothing();
  default:
    fail(CL_INVALID_VALUE);
  }
}

static void setMemoryDestructor(cl_mem Handle,
                                Destructors<cl_mem>::Callback Notify,
                                void *Data) {
  Memory::from(Handle).OnDestroy.add(Notify, Data);
}

void addMemoryEntries(cl_icd_dispatch &Table) {
  Table.clCreateBuffer = entry<createBuffer>;
  Table.clCreateBufferWithProperties = entry<createBufferWithProperties>;
  Table.clCreateSubBuffer = entry<createSubBuffer>;
  Table.clRetainMemObject = entry<Memory::retainHandle>;
  Table.clReleaseMemObject = entry<Memory::releaseHandle>;
  Table.clGetMemObjectInfo = entry<getMemoryInfo>;
  Table.clSetMemObjectDestructorCallback = entry<setMemoryDestructor>;
}

} // namespace weft::icd
