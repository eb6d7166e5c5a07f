/// \file
/// cl_intel_unified_shared_memory. Only the CPU has it, and there all its kinds
/// of memory are the host's own, as shared virtual memory is.

#include "SharedCommands.h"

#include <bit>

namespace weft::icd {

static cl_mem_alloc_flags_intel
readAllocationFlags(const cl_mem_properties_intel *Properties, bool IsShared) {
  if (!Properties || !*Properties)
    return 0;
  require(Properties[0] == CL_MEM_ALLOC_FLAGS_INTEL && !Properties[2],
          CL_INVALID_PROPERTY);
  cl_mem_alloc_flags_intel Placement =
      Properties[1] &
      ~cl_mem_alloc_flags_intel(CL_MEM_ALLOC_WRITE_COMBINED_INTEL);
  require(!Placement ||
              (IsShared &&
               (Placement == CL_MEM_ALLOC_INITIAL_PLACEMENT_DEVICE_INTEL ||
                Placement == CL_MEM_ALLOC_INITIAL_PLACEMENT_HOST_INTEL)),
          CL_INVALID_PROPERTY);
  return Properties[1];
}

template <cl_unified_shared_memory_type_intel Type>
static void *allocateUnified(cl_context Handle, cl_device_id Dev,
                             const cl_mem_properties_intel *Properties,
                             size_t Size, cl_uint Alignment) {
  Context &Ctx = Context::from(Handle);
  bool NamesDevice = Dev || Type == CL_MEM_TYPE_DEVICE_INTEL;
  require(NamesDevice ? Ctx.device(Dev).isCPU() : Ctx.hasCPU(),
          CL_INVALID_OPERATION);
  // The extension stops at the largest type, but SYCL's aligned_alloc does not.
  require(std::popcount(Alignment) <= 1, CL_INVALID_VALUE);
  cl_mem_alloc_flags_intel Flags =
      readAllocationFlags(Properties, Type == CL_MEM_TYPE_SHARED_INTEL);
  require(Size && Size <= Device::cpu().maxAllocation(),
          CL_INVALID_BUFFER_SIZE);
  void *Address = Ctx.Shared.allocate(
      Size, std::max<size_t>(Alignment, Device::BaseAlignment),
      {Type, Dev, Flags});
  require(Address, CL_OUT_OF_RESOURCES);
  return Address;
}

static void *allocateOnHost(cl_context Handle,
                            const cl_mem_properties_intel *Properties,
                            size_t Size, cl_uint Alignment) {
  return allocateUnified<CL_MEM_TYPE_HOST_INTEL>(Handle, nullptr, Properties,
                                                 Size, Alignment);
}

/// Empty unless the address is in an allocation of this extension.
static SharedBlock findUnified(Context &Ctx, const void *Address) {
  SharedBlock Block = Ctx.Shared.find(Address);
  return Block.Kind.Type == CL_MEM_TYPE_UNKNOWN_INTEL ? SharedBlock() : Block;
}

template <bool Waits>
static void freeUnified(cl_context Handle, void *Address) {
  Context &Ctx = Context::from(Handle);
  if (!Address)
    return;
  require(findUnified(Ctx, Address).Start == Address, CL_INVALID_VALUE);
  // A kernel may reach the memory through any other, so all commands count.
  if (Waits)
    Ctx.check(Ctx.Unfinished.wait());
  Ctx.Shared.free(Address);
}

static void getAllocationInfo(Answer Out, cl_context Handle,
                              const void *Address, cl_mem_info_intel Name) {
  SharedBlock Block = findUnified(Context::from(Handle), Address);
  switch (Name) {
  case CL_MEM_ALLOC_TYPE_INTEL:
    return Out.value<cl_unified_shared_memory_type_intel>(Block.Kind.Type);
  case CL_MEM_ALLOC_BASE_PTR_INTEL:
    return Out.value<void *>(Block.Start);
  case CL_MEM_ALLOC_SIZE_INTEL:
    return Out.value<size_t>(Block.Size);
  case CL_MEM_ALLOC_DEVICE_INTEL:
    return Out.value<cl_device_id>(Block.Kind.Dev);
  case CL_MEM_ALLOC_FLAGS_INTEL:
    return Out.value<cl_mem_alloc_flags_intel>(Block.Kind.Flags);
  default:
    fail(CL_INVALID_VALUE);
  }
}

static void enqueueMigrateUnified(Command &Cmd, const void *Address, size_t,
                                  cl_mem_migration_flags Flags) {
  requireSharedMemory(Cmd);
  require(Address, CL_INVALID_VALUE);
  checkMigrationFlags(Flags);
  Cmd.submitEmpty(CL_COMMAND_MIGRATEMEM_INTEL);
}

/// The extension defines no advice yet.
static void enqueueAdvise(Command &Cmd, const void *Address, size_t,
                          cl_mem_advice_intel Advice) {
  requireSharedMemory(Cmd);
  require(Address && !Advice, CL_INVALID_VALUE);
  Cmd.submitEmpty(CL_COMMAND_MEMADVISE_INTEL);
}

/// Debian's headers still declare this forerunner of the fill.
static void enqueueMemset(Command &Cmd, void *To, cl_int Value, size_t Size) {
  auto Byte = static_cast<unsigned char>(Value);
  enqueueSharedFill<CL_COMMAND_MEMFILL_INTEL>(Cmd, To, &Byte, 1, Size);
}

void *findUSMFunction(std::string_view Name) {
  // Each function must have the type that the header gives it.
#define WEFT_OFFER(Function, Address)                                          \
  if (Name == #Function)                                                       \
    return reinterpret_cast<void *>(Function##_fn(Address));
  WEFT_OFFER(clHostMemAllocINTEL, entry<allocateOnHost>)
  WEFT_OFFER(clDeviceMemAllocINTEL,
             entry<allocateUnified<CL_MEM_TYPE_DEVICE_INTEL>>)
  WEFT_OFFER(clSharedMemAllocINTEL,
             entry<allocateUnified<CL_MEM_TYPE_SHARED_INTEL>>)
  WEFT_OFFER(clMemFreeINTEL, entry<freeUnified<false>>)
  WEFT_OFFER(clMemBlockingFreeINTEL, entry<freeUnified<true>>)
  WEFT_OFFER(clGetMemAllocInfoINTEL, entry<getAllocationInfo>)
  WEFT_OFFER(clSetKernelArgMemPointerINTEL,
             dispatchTable().clSetKernelArgSVMPointer)
  WEFT_OFFER(clEnqueueMemFillINTEL,
             entry<enqueueSharedFill<CL_COMMAND_MEMFILL_INTEL>>)
  WEFT_OFFER(clEnqueueMemsetINTEL, entry<enqueueMemset>)
  WEFT_OFFER(clEnqueueMemcpyINTEL,
             entry<enqueueSharedCopy<CL_COMMAND_MEMCPY_INTEL>>)
  WEFT_OFFER(clEnqueueMigrateMemINTEL, entry<enqueueMigrateUnified>)
  WEFT_OFFER(clEnqueueMemAdviseINTEL, entry<enqueueAdvise>)
#undef WEFT_OFFER
  return nullptr;
}

} // namespace weft::icd
