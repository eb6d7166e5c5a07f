/// \file
/// Creating kernels and setting their arguments.

#include "Kernel.h"
#include "Entry.h"
#include "Sampler.h"

#include <span>

namespace weft::icd {

Kernel::Kernel(Program &Owner, std::vector<Code> Codes)
    : Owner(&Owner), Codes(std::move(Codes)),
      Arguments(weft_argument_count(&signature())),
      Values(signature().args_size) {
  ++Owner.KernelCount;
}

const Kernel::Code &Kernel::codeOn(const _cl_device_id *Dev,
                                   cl_int Error) const {
  auto Found = std::ranges::find(Codes, Dev, &Code::Dev);
  require(Found != Codes.end(), Error);
  return *Found;
}

const weft_param &Kernel::param(cl_uint Index) const {
  require(Index < Arguments.size(), CL_INVALID_ARG_INDEX);
  return signature().params[Index];
}

static bool haveSameParams(const weft_kernel &A, const weft_kernel &B) {
  return std::ranges::equal(std::span(A.params, A.param_count),
                            std::span(B.params, B.param_count),
                            [](const weft_param &X, const weft_param &Y) {
                              return X.kind == Y.kind && X.size == Y.size &&
                                     weft_image_type_of_flags(X.flags) ==
                                         weft_image_type_of_flags(Y.flags);
                            });
}

/// Needs the program's lock.
static Ref<Kernel> instantiate(Program &P, const char *Name) {
  std::vector<Kernel::Code> Codes;
  for (const Build &B : P.Builds)
    if (B.isExecutable())
      Codes.push_back(
          {B.Dev, B.Latest, compiler().find_kernel(B.Latest->Program, Name)});
  require(std::ranges::any_of(Codes, &Kernel::Code::Descriptor),
          CL_INVALID_KERNEL_NAME);
  for (const Kernel::Code &C : Codes)
    require(C.Descriptor &&
                haveSameParams(*C.Descriptor, *Codes.front().Descriptor),
            CL_INVALID_KERNEL_DEFINITION);
  return Ref<Kernel>::make(P, std::move(Codes));
}

static cl_kernel createKernel(cl_program Handle, const char *Name) {
  Program &P = Program::from(Handle);
  std::lock_guard Guard(P.Lock);
  P.anyExecutable();
  require(Name, CL_INVALID_VALUE);
  return instantiate(P, Name).take();
}

static void createKernelsInProgram(cl_program Handle, cl_uint Capacity,
                                   cl_kernel *Kernels, cl_uint *Count) {
  Program &P = Program::from(Handle);
  std::lock_guard Guard(P.Lock);
  const weft_program *Executable = P.anyExecutable();
  std::vector<Ref<Kernel>> Made;
  for (size_t I = 0; I < compiler().kernel_count(Executable); ++I) {
    // A kernel that differs between devices is left out.
    cl_int Status = statusOf([&] {
      Made.push_back(instantiate(P, compiler().kernel(Executable, I)->name));
    });
    require(!Status || Status == CL_INVALID_KERNEL_DEFINITION, Status);
  }
  if (Kernels) {
    require(Capacity >= Made.size(), CL_INVALID_VALUE);
    std::ranges::transform(Made, Kernels, &Ref<Kernel>::take);
  }
  if (Count)
    *Count = Made.size();
}

static cl_kernel cloneKernel(cl_kernel Handle) {
  const Kernel &Original = Kernel::from(Handle);
  auto Clone = Ref<Kernel>::make(*Original.Owner, Original.Codes);
  Clone->Arguments = Original.Arguments;
  Clone->Values = Original.Values;
  return Clone.take();
}

/// The handle that an argument of \p Size bytes at \p Value holds, if any.
template <typename Handle>
static Handle readHandle(const void *Value, size_t Size) {
  require(Size == sizeof(void *), CL_INVALID_ARG_SIZE);
  Handle Result = nullptr;
  if (Value)
    std::memcpy(&Result, Value, Size);
  return Result;
}

static Kernel::Argument bufferArgument(const Kernel &K, cl_mem Handle) {
  if (!Handle)
    return {weft_buffer_arg(nullptr)};
  Memory &M = Memory::from(Handle);
  require(M.Ctx.get() == K.Owner->Ctx.get() && !M.Image, CL_INVALID_MEM_OBJECT);
  return {weft_buffer_arg(nullptr), &M, M.lifetime()};
}

static Kernel::Argument imageArgument(const Kernel &K, const weft_param &Param,
                                      cl_mem Handle) {
  Memory &M = Memory::from(Handle);
  require(M.Ctx.get() == K.Owner->Ctx.get() && M.Image &&
              M.Image->Type == weft_image_type_of_flags(Param.flags),
          CL_INVALID_MEM_OBJECT);
  if (Param.flags & WEFT_PARAM_READ_IMAGE)
    require(!(M.Flags & CL_MEM_WRITE_ONLY), CL_INVALID_ARG_VALUE);
  if (Param.flags & WEFT_PARAM_WRITE_IMAGE)
    require(!(M.Flags & CL_MEM_READ_ONLY) &&
                !weft_order_is_srgb(M.Image->View.order),
            CL_INVALID_ARG_VALUE);
  return {weft_image_arg(nullptr), &M, M.lifetime()};
}

static void setKernelArg(cl_kernel Handle, cl_uint Index, size_t Size,
                         const void *Value) {
  Kernel &K = Kernel::from(Handle);
  const weft_param &Param = K.param(Index);
  if (weft_image_type_of_flags(Param.flags)) {
    K.Arguments[Index] =
        imageArgument(K, Param, readHandle<cl_mem>(Value, Size));
    return;
  }
  if (weft_param_is_sampler(&Param)) {
    const Sampler &S = Sampler::from(readHandle<cl_sampler>(Value, Size));
    require(S.Ctx.get() == K.Owner->Ctx.get(), CL_INVALID_SAMPLER);
    Value = &S.Bits;
    Size = sizeof S.Bits;
  }
  switch (Param.kind) {
  case WEFT_PARAM_VALUE:
    require(Value, CL_INVALID_ARG_VALUE);
    require(Size == Param.size, CL_INVALID_ARG_SIZE);
    std::memcpy(K.Values.data() + Param.offset, Value, Size);
    K.Arguments[Index].Arg = weft_value_arg(nullptr, Size);
    return;
  case WEFT_PARAM_LOCAL:
    require(!Value, CL_INVALID_ARG_VALUE);
    require(Size, CL_INVALID_ARG_SIZE);
    K.Arguments[Index].Arg = weft_local_arg(Size);
    return;
  default:
    K.Arguments[Index] = bufferArgument(K, readHandle<cl_mem>(Value, Size));
  }
}

static void setKernelArgSVMPointer(cl_kernel Handle, cl_uint Index,
                                   const void *Address) {
  Kernel &K = Kernel::from(Handle);
  require(K.Owner->Ctx->hasCPU(), CL_INVALID_OPERATION);
  const weft_param &Param = K.param(Index);
  require(
      (Param.kind == WEFT_PARAM_GLOBAL || Param.kind == WEFT_PARAM_CONSTANT) &&
          !weft_image_type_of_flags(Param.flags),
      CL_INVALID_ARG_VALUE);
  K.Arguments[Index] = {weft_pointer_arg(Address)};
}

/// Kernels can reach all shared memory anyway, so this only checks the call.
static void setKernelExecInfo(cl_kernel Handle, cl_kernel_exec_info Name,
                              size_t Size, const void *Value) {
  require(Kernel::from(Handle).Owner->Ctx->hasCPU(), CL_INVALID_OPERATION);
  switch (Name) {
  case CL_KERNEL_EXEC_INFO_SVM_PTRS:
  case CL_KERNEL_EXEC_INFO_USM_PTRS_INTEL:
    return require((Value || !Size) && Size % sizeof(void *) == 0,
                   CL_INVALID_VALUE);
  case CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL:
  case CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL:
    return require(Value && Size == sizeof(cl_bool), CL_INVALID_VALUE);
  case CL_KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM:
    require(Value && Size == sizeof(cl_bool), CL_INVALID_VALUE);
    return require(!*static_cast<const cl_bool *>(Value), CL_INVALID_OPERATION);
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addKernelEntries(cl_icd_dispatch &Table) {
  Table.clCreateKernel = entry<createKernel>;
  Table.clCreateKernelsInProgram = entry<createKernelsInProgram>;
  Table.clCloneKernel = entry<cloneKernel>;
  Table.clRetainKernel = entry<Kernel::retainHandle>;
  Table.clReleaseKernel = entry<Kernel::releaseHandle>;
  Table.clSetKernelArg = entry<setKernelArg>;
  Table.clSetKernelArgSVMPointer = entry<setKernelArgSVMPointer>;
  Table.clSetKernelExecInfo = entry<setKernelExecInfo>;
}

} // namespace weft::icd
