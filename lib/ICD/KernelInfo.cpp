/// \file
/// Queries about a kernel, its arguments, its work-groups and its sub-groups.

#include "Entry.h"
#include "Kernel.h"

namespace weft::icd {

static void getKernelInfo(Answer Out, cl_kernel Handle, cl_kernel_info Name) {
  const Kernel &K = Kernel::from(Handle);
  switch (Name) {
  case CL_KERNEL_FUNCTION_NAME:
    return Out.text(K.signature().name);
  case CL_KERNEL_NUM_ARGS:
    return Out.value<cl_uint>(K.Arguments.size());
  case CL_KERNEL_REFERENCE_COUNT:
    return Out.value<cl_uint>(K.references());
  case CL_KERNEL_CONTEXT:
    return Out.value<cl_context>(K.Owner->Ctx.get());
  case CL_KERNEL_PROGRAM:
    return Out.value<cl_program>(K.Owner.get());
  case CL_KERNEL_ATTRIBUTES:
    return Out.text(K.signature().attributes);
  default:
    fail(CL_INVALID_VALUE);
  }
}

static cl_kernel_arg_address_qualifier addressQualifier(const weft_param &P) {
  switch (P.kind) {
  case WEFT_PARAM_GLOBAL:
    return CL_KERNEL_ARG_ADDRESS_GLOBAL;
  case WEFT_PARAM_CONSTANT:
    return CL_KERNEL_ARG_ADDRESS_CONSTANT;
  case WEFT_PARAM_LOCAL:
    return CL_KERNEL_ARG_ADDRESS_LOCAL;
  default:
    return CL_KERNEL_ARG_ADDRESS_PRIVATE;
  }
}

static cl_kernel_arg_access_qualifier accessQualifier(const weft_param &P) {
  switch (P.flags & (WEFT_PARAM_READ_IMAGE | WEFT_PARAM_WRITE_IMAGE)) {
  case 0:
    return CL_KERNEL_ARG_ACCESS_NONE;
  case WEFT_PARAM_READ_IMAGE:
    return CL_KERNEL_ARG_ACCESS_READ_ONLY;
  case WEFT_PARAM_WRITE_IMAGE:
    return CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
  default:
    return CL_KERNEL_ARG_ACCESS_READ_WRITE;
  }
}

static void getArgInfo(Answer Out, cl_kernel Handle, cl_uint Index,
                       cl_kernel_arg_info Name) {
  const Kernel &K = Kernel::from(Handle);
  const weft_param &P = K.param(Index);
  // No build can run while the kernel exists, so this needs no lock.
  require(std::ranges::all_of(K.Owner->Builds, &Build::OffersArgInfo),
          CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
  switch (Name) {
  case CL_KERNEL_ARG_ADDRESS_QUALIFIER:
    return Out.value<cl_kernel_arg_address_qualifier>(addressQualifier(P));
  case CL_KERNEL_ARG_ACCESS_QUALIFIER:
    return Out.value<cl_kernel_arg_access_qualifier>(accessQualifier(P));
  case CL_KERNEL_ARG_TYPE_NAME:
    return Out.text(P.type_name);
  case CL_KERNEL_ARG_TYPE_QUALIFIER:
    return Out.value<cl_kernel_arg_type_qualifier>(
        (P.flags & WEFT_PARAM_CONST ? CL_KERNEL_ARG_TYPE_CONST : 0) |
        (P.flags & WEFT_PARAM_RESTRICT ? CL_KERNEL_ARG_TYPE_RESTRICT : 0) |
        (P.flags & WEFT_PARAM_VOLATILE ? CL_KERNEL_ARG_TYPE_VOLATILE : 0));
  case CL_KERNEL_ARG_NAME:
    return Out.text(P.name);
  default:
    fail(CL_INVALID_VALUE);
  }
}

/// The device may be left out if there is only one.
static const Kernel::Code &codeOn(const Kernel &K, cl_device_id Dev) {
  if (!Dev && K.Codes.size() == 1)
    return K.Codes.front();
  return K.codeOn(Dev, CL_INVALID_DEVICE);
}

static size_t maxGroupItems(const Kernel::Code &C) {
  const uint32_t *Required = C.Descriptor->required_local_size;
  size_t Limit = C.Dev->Info.max_group_items;
  size_t Items = size_t(Required[0]) * Required[1] * Required[2];
  return Items ? std::min(Items, Limit) : Limit;
}

static cl_ulong localBytes(const Kernel &K, const Kernel::Code &C) {
  cl_ulong Bytes = C.Descriptor->local_bytes;
  for (const Kernel::Argument &A : K.Arguments)
    if (A.Arg.kind == WEFT_ARG_LOCAL)
      Bytes += A.Arg.size;
  return Bytes;
}

static void getWorkGroupInfo(Answer Out, cl_kernel Handle, cl_device_id Dev,
                             cl_kernel_work_group_info Name) {
  const Kernel &K = Kernel::from(Handle);
  const Kernel::Code &C = codeOn(K, Dev);
  switch (Name) {
  case CL_KERNEL_WORK_GROUP_SIZE:
    return Out.value<size_t>(maxGroupItems(C));
  case CL_KERNEL_COMPILE_WORK_GROUP_SIZE: {
    const uint32_t *Required = C.Descriptor->required_local_size;
    const size_t Sizes[] = {Required[0], Required[1], Required[2]};
    return Out.list(Sizes);
  }
  case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
    return Out.value<size_t>(C.Dev->lanes());
  case CL_KERNEL_LOCAL_MEM_SIZE:
    return Out.value<cl_ulong>(localBytes(K, C));
  case CL_KERNEL_PRIVATE_MEM_SIZE:
    return Out.value<cl_ulong>(C.Descriptor->private_bytes);
  case CL_KERNEL_SPILL_MEM_SIZE_INTEL:
    // 0 would promise that nothing spills, but there is no code before a
    // launch.
    return Out.value<cl_ulong>(
        std::max<cl_ulong>(C.Descriptor->private_bytes, 1));
  default:
    fail(CL_INVALID_VALUE);
  }
}

static size_t itemsOfLocalSize(size_t Bytes, const void *LocalSize) {
  size_t Dims = Bytes / sizeof(size_t), Items = 1;
  require(LocalSize && Bytes % sizeof(size_t) == 0 && Dims >= 1 && Dims <= 3,
          CL_INVALID_VALUE);
  for (size_t D = 0; D < Dims; ++D)
    Items *= static_cast<const size_t *>(LocalSize)[D];
  return Items;
}

static void getSubGroupInfo(Answer Out, cl_kernel Handle, cl_device_id Dev,
                            cl_kernel_sub_group_info Name, size_t InputBytes,
                            const void *Input) {
  const Kernel::Code &C = codeOn(Kernel::from(Handle), Dev);
  const size_t Width = std::max(C.Descriptor->sub_group_size, 1u);
  auto CountFor = [&](size_t Items) { return (Items + Width - 1) / Width; };

  switch (Name) {
  case CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE:
    itemsOfLocalSize(InputBytes, Input);
    return Out.value<size_t>(Width);
  case CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE:
    return Out.value<size_t>(CountFor(itemsOfLocalSize(InputBytes, Input)));
  case CL_KERNEL_LOCAL_SIZE_FOR_SUB_GROUP_COUNT: {
    require(Input && InputBytes == sizeof(size_t), CL_INVALID_VALUE);
    size_t Count = *static_cast<const size_t *>(Input);
    // The size of the answer chooses its dimensions, and zeros refuse.
    size_t Fits = Count && Count <= maxGroupItems(C) / Width;
    const size_t Sizes[] = {Fits * Count * Width, Fits, Fits};
    return Out.bytes(Sizes,
                     std::clamp<size_t>(Out.capacity() / sizeof(size_t), 1, 3) *
                         sizeof(size_t));
  }
  case CL_KERNEL_MAX_NUM_SUB_GROUPS:
    return Out.value<size_t>(CountFor(maxGroupItems(C)));
  case CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL:
    return Out.value<size_t>(
        std::strstr(C.Descriptor->attributes, "intel_reqd_sub_group_size")
            ? Width
            : 0);
  case CL_KERNEL_COMPILE_NUM_SUB_GROUPS:
    return Out.value<size_t>(0);
  default:
    fail(CL_INVALID_VALUE);
  }
}

void addKernelInfoEntries(cl_icd_dispatch &Table) {
  Table.clGetKernelInfo = entry<getKernelInfo>;
  Table.clGetKernelArgInfo = entry<getArgInfo>;
  Table.clGetKernelWorkGroupInfo = entry<getWorkGroupInfo>;
  Table.clGetKernelSubGroupInfo = entry<getSubGroupInfo>;
  Table.clGetKernelSubGroupInfoKHR = entry<getSubGroupInfo>;
}

} // namespace weft::icd
