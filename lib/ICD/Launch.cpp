/// \file
/// Enqueuing kernels. In a context of one device, a launch with no wait list
/// and no event takes no lock, and allocates nothing here but for its images.

#include "Command.h"
#include "Kernel.h"

#include <forward_list>
#include <span>

namespace weft::icd {

static const Kernel::Code &codeFor(const Queue &Q, const Kernel &K) {
  require(K.Owner->Ctx.get() == Q.Ctx.get(), CL_INVALID_CONTEXT);
  return K.codeOn(&Q.Dev, CL_INVALID_PROGRAM_EXECUTABLE);
}

static weft_range makeRange(const Device &Dev, cl_uint Dims,
                            const size_t *Offset, const size_t *Global,
                            const size_t *Local) {
  require(Dims >= 1 && Dims <= 3, CL_INVALID_WORK_DIMENSION);
  weft_range Range{Dims, {1, 1, 1}, {}, {}};
  for (cl_uint D = 0; D < Dims; ++D) {
    Range.global[D] = Global ? Global[D] : 0;
    Range.offset[D] = Offset ? Offset[D] : 0;
    if (!Local)
      continue;
    require(Local[D] <= Dev.Info.max_local_size[D], CL_INVALID_WORK_ITEM_SIZE);
    require(Local[D] || !Range.global[D], CL_INVALID_WORK_GROUP_SIZE);
    Range.local[D] = Local[D];
  }
  return Range;
}

/// \p Images keeps what the result points to.
static weft_arg resolve(Command &Cmd, const Kernel &K, const weft_kernel &Code,
                        size_t Index, std::forward_list<weft_image> &Images) {
  const Kernel::Argument &A = K.Arguments[Index];
  weft_arg Arg = A.Arg;
  require(Arg.kind != WEFT_ARG_UNSET, CL_INVALID_KERNEL_ARGS);
  if (Arg.kind == WEFT_ARG_VALUE) {
    Arg.data = K.Values.data() + K.signature().params[Index].offset;
  } else if (Arg.kind == WEFT_ARG_POINTER) {
    require(Cmd.device().isCPU(), CL_INVALID_OPERATION);
  } else if (A.Buffer) {
    require(!A.BufferLifetime.expired(), CL_INVALID_MEM_OBJECT);
    const weft_param &Param = Code.params[Index];
    bool OnlyRead = Param.kind == WEFT_PARAM_CONSTANT ||
                    Param.flags & WEFT_PARAM_NEVER_WRITTEN ||
                    A.Buffer->Flags & CL_MEM_READ_ONLY;
    weft_buffer *Buffer =
        A.Buffer->use(Cmd, Cmd.device(), {0, A.Buffer->Span.Size},
                      OnlyRead ? Access::Read : Access::Write);
    if (!A.Buffer->Image)
      return weft_buffer_arg(Buffer);
    weft_image &Image = Images.emplace_front(A.Buffer->Image->View);
    Image.buffer = Buffer;
    return weft_image_arg(&Image);
  }
  return Arg;
}

static void launch(Command &Cmd, cl_command_type Type, const Kernel &K,
                   const weft_range &Range) {
  const Kernel::Code &Code = codeFor(Cmd.queue(), K);
  weft_arg OnStack[32];
  size_t Count = K.Arguments.size();
  std::unique_ptr<weft_arg[]> OnHeap(
      Count > std::size(OnStack) ? new weft_arg[Count] : nullptr);
  std::span Args(OnHeap ? OnHeap.get() : OnStack, Count);
  std::forward_list<weft_image> Images;
  for (size_t I = 0; I < Args.size(); ++I)
    Args[I] = resolve(Cmd, K, *Code.Descriptor, I, Images);

  Ref<Binary> Held = Code.Owner;
  weft_launch Launch{Code.Descriptor, Args.data(), Args.size(), Range};
  Launch.release = [](void *B) { static_cast<Binary *>(B)->release(); };
  Launch.release_data = Held.get();
  Cmd.submit(Type, [&](weft_queue *Queue, auto... Events) {
    weft_result Result = weft_enqueue_launch(Queue, &Launch, Events...);
    if (Result == WEFT_SUCCESS)
      Held.take();
    return Result;
  });
}

static void enqueueNDRange(Command &Cmd, cl_kernel Handle, cl_uint Dims,
                           const size_t *Offset, const size_t *Global,
                           const size_t *Local) {
  const Kernel &K = Kernel::from(Handle);
  launch(Cmd, CL_COMMAND_NDRANGE_KERNEL, K,
         makeRange(Cmd.device(), Dims, Offset, Global, Local));
}

static void enqueueTask(Command &Cmd, cl_kernel Handle) {
  launch(Cmd, CL_COMMAND_TASK, Kernel::from(Handle), weft_range_1d(1, 1));
}

static void enqueueNative(Command &Cmd, void(CL_CALLBACK *Function)(void *),
                          void *Args, size_t Size, cl_uint BufferCount,
                          const cl_mem *Buffers, const void **Slots) {
  require(Cmd.device().isCPU(), CL_INVALID_OPERATION);
  require(Function && !Args == !Size && !BufferCount == !Buffers &&
              !BufferCount == !Slots,
          CL_INVALID_VALUE);
  auto *Bytes = static_cast<const char *>(Args);
  std::vector<char> Copy(Bytes, Bytes + Size);
  std::vector<Ref<Memory>> Held;
  for (cl_uint I = 0; I < BufferCount; ++I) {
    size_t Slot = uintptr_t(Slots[I]) - uintptr_t(Args);
    require(Slot < Size && Size - Slot >= sizeof(void *), CL_INVALID_VALUE);
    void *Address = nullptr;
    if (Buffers[I]) {
      Memory &M = *Held.emplace_back(&Cmd.memory(Buffers[I]));
      Address = weft_buffer_address(
          M.use(Cmd, Cmd.device(), {0, M.Span.Size}, Access::Write));
    }
    std::memcpy(&Copy[Slot], &Address, sizeof(void *));
  }
  Cmd.submitTask(CL_COMMAND_NATIVE_KERNEL,
                 [Function, Copy = std::move(Copy),
                  Held = std::move(Held)]() mutable { Function(Copy.data()); });
}

cl_int getKernelSuggestedLocalWorkSize(cl_command_queue QueueHandle,
                                       cl_kernel KernelHandle, cl_uint Dims,
                                       const size_t *Offset,
                                       const size_t *Global, size_t *Local) {
  return statusOf([&] {
    const Queue &Q = Queue::from(QueueHandle);
    const Kernel::Code &Code = codeFor(Q, Kernel::from(KernelHandle));
    weft_range Range = makeRange(Q.Dev, Dims, Offset, Global, nullptr);
    require(!std::ranges::count(Range.global, 0), CL_INVALID_GLOBAL_WORK_SIZE);
    require(Local, CL_INVALID_VALUE);
    weft_geometry Geometry;
    Q.Ctx->check(
        weft_get_geometry(Q.Dev.Runtime, Code.Descriptor, &Range, &Geometry));
    std::copy_n(Geometry.local_size, Dims, Local);
  });
}

void addLaunchEntries(cl_icd_dispatch &Table) {
  Table.clEnqueueNDRangeKernel = entry<enqueueNDRange>;
  Table.clEnqueueTask = entry<enqueueTask>;
  Table.clEnqueueNativeKernel = entry<enqueueNative>;
}

} // namespace weft::icd
