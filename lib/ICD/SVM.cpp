/// \file
/// Shared virtual memory. Only the CPU has it, and there it is the host's own
/// memory: always coherent, with nothing to map or migrate.

#include "SVM.h"
#include "SharedCommands.h"

#include <bit>

namespace weft::icd {

static uintptr_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}

void *SharedAllocations::allocate(size_t Size, size_t Alignment,
                                  SharedKind Kind) {
  size_t Padded = Size + (Alignment > WEFT_BUFFER_ALIGNMENT ? Alignment : 0);
  weft_buffer *Made;
  if (weft_buffer_create(weft_cpu_device(), Padded, &Made) != WEFT_SUCCESS)
    return nullptr;
  BufferPtr Buffer(Made);
  void *Start = weft_buffer_address(Made);
  std::align(Alignment, Size, Start, Padded);
  std::lock_guard Guard(Lock);
  ByStart[addressOf(Start)] = {std::move(Buffer), {Start, Size, Kind}};
  return Start;
}

void SharedAllocations::free(void *Address) {
  std::lock_guard Guard(Lock);
  ByStart.erase(addressOf(Address));
}

SharedBlock SharedAllocations::find(const void *Address) {
  std::lock_guard Guard(Lock);
  auto Found = ByStart.lower_bound(addressOf(Address));
  if (Found == ByStart.end() ||
      addressOf(Address) - Found->first >= Found->second.Block.Size)
    return {};
  return Found->second.Block;
}

bool SharedAllocations::contains(const void *Address, size_t Size) {
  SharedBlock Block = find(Address);
  return Block.Start &&
         Size <= Block.Size - (addressOf(Address) - addressOf(Block.Start));
}

static bool areValidFlags(cl_svm_mem_flags Flags) {
  constexpr cl_svm_mem_flags Access =
      CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  cl_svm_mem_flags Grain = Flags & ~Access;
  return std::popcount(Flags & Access) <= 1 &&
         (!Grain || (Grain & ~cl_svm_mem_flags(CL_MEM_SVM_ATOMICS)) ==
                        CL_MEM_SVM_FINE_GRAIN_BUFFER);
}

static void *svmAlloc(cl_context Handle, cl_svm_mem_flags Flags, size_t Size,
                      cl_uint Alignment) {
  return resultOf(nullptr, [&] {
    Context &Ctx = Context::from(Handle);
    require(Ctx.hasCPU() && areValidFlags(Flags) && Size &&
                Size <= Ctx.maxAllocation() && std::popcount(Alignment) <= 1,
            CL_INVALID_VALUE);
    return Ctx.Shared.allocate(Size, std::max(Alignment, 1u));
  });
}

static void svmFree(cl_context Handle, void *Address) {
  statusOf([&] { Context::from(Handle).Shared.free(Address); });
}

using FreeCallback = void(CL_CALLBACK *)(cl_command_queue, cl_uint, void **,
                                         void *);

static void enqueueSVMFree(Command &Cmd, cl_uint Count, void **Pointers,
                           FreeCallback Free, void *Data) {
  requireSharedMemory(Cmd);
  require(!Count == !Pointers, CL_INVALID_VALUE);
  Cmd.submitTask(CL_COMMAND_SVM_FREE,
                 [Owner = Ref(&Cmd.queue()), Free, Data,
                  List = std::vector(Pointers, Pointers + Count)]() mutable {
                   if (Free)
                     return Free(Owner.get(), List.size(), List.data(), Data);
                   for (void *Address : List)
                     Owner->Ctx->Shared.free(Address);
                 });
}

static void enqueueSVMMap(Command &Cmd, cl_bool Blocking, cl_map_flags Flags,
                          void *Address, size_t Size) {
  requireSharedMemory(Cmd);
  require(Address && Size, CL_INVALID_VALUE);
  checkMapFlags(Flags);
  Cmd.setBlocking(Blocking);
  Cmd.submitEmpty(CL_COMMAND_SVM_MAP);
}

static void enqueueSVMUnmap(Command &Cmd, void *Address) {
  requireSharedMemory(Cmd);
  require(Address, CL_INVALID_VALUE);
  Cmd.submitEmpty(CL_COMMAND_SVM_UNMAP);
}

static void enqueueSVMMigrate(Command &Cmd, cl_uint Count,
                              const void **Pointers, const size_t *Sizes,
                              cl_mem_migration_flags Flags) {
  requireSharedMemory(Cmd);
  require(Count && Pointers, CL_INVALID_VALUE);
  checkMigrationFlags(Flags);
  for (cl_uint I = 0; I < Count; ++I)
    require(Cmd.context().Shared.contains(Pointers[I], Sizes ? Sizes[I] : 0),
            CL_INVALID_VALUE);
  Cmd.submitEmpty(CL_COMMAND_SVM_MIGRATE_MEM);
}

void addSVMEntries(cl_icd_dispatch &Table) {
  Table.clSVMAlloc = svmAlloc;
  Table.clSVMFree = svmFree;
  Table.clEnqueueSVMFree = entry<enqueueSVMFree>;
  Table.clEnqueueSVMMemcpy = entry<enqueueSharedCopy<CL_COMMAND_SVM_MEMCPY>>;
  Table.clEnqueueSVMMemFill = entry<enqueueSharedFill<CL_COMMAND_SVM_MEMFILL>>;
  Table.clEnqueueSVMMap = entry<enqueueSVMMap>;
  Table.clEnqueueSVMUnmap = entry<enqueueSVMUnmap>;
  Table.clEnqueueSVMMigrateMem = entry<enqueueSVMMigrate>;
}

} // namespace weft::icd
