#include "BoundKernel.h"
#include "Arithmetic.h"

#include <cstring>

namespace weft::rt::cuda {

static uint64_t readAddress(const std::vector<std::byte> &Args,
                            const weft_param &Param) {
  uint64_t Address;
  std::memcpy(&Address, &Args[Param.offset], sizeof(Address));
  return Address;
}

static std::span<const weft_param> params(const weft_kernel &Kernel) {
  return {Kernel.params, Kernel.param_count};
}

static uint32_t findFacts(const Launch &L, Use How) {
  uint32_t Facts = L.Geometry.facts | WEFT_GPU_FACT_ALIGNED_BUFFERS;
  for (const weft_param &Param : params(*L.Kernel))
    if (Param.kind == WEFT_PARAM_GLOBAL || Param.kind == WEFT_PARAM_CONSTANT)
      if (readAddress(L.Args, Param) % 16 != 0)
        Facts &= ~WEFT_GPU_FACT_ALIGNED_BUFFERS;
  if (How == Use::WholeRange && fitsOneGrid(L.Geometry))
    Facts |= WEFT_GPU_FACT_WHOLE_RANGE;
  if (L.Geometry.local_size[0] % WEFT_GPU_GROUP_ALIGNMENT == 0)
    Facts |= WEFT_GPU_FACT_ALIGNED_GROUPS;
  return Facts;
}

static const weft_gpu_code *findCode(const weft_kernel &Kernel,
                                     const weft_code_request &Request) {
  for (const weft_gpu_code *Code = specialize(Kernel, Request).gpu; Code;
       Code = Code->next) {
    if (Code->version > WEFT_GPU_CODE_VERSION)
      fail(WEFT_ERROR_INVALID_KERNEL,
           "the GPU code of kernel '%s' is from a newer Weft", Kernel.name);
    if (Code->arch <= Request.gpu_arch && (Code->facts & ~Request.facts) == 0 &&
        (Code->flags & WEFT_GPU_TASK) == Request.flags)
      return Code;
  }
  return nullptr;
}

[[noreturn]] static void refuse(const weft_kernel &Kernel,
                                weft_code_request Request) {
  Request.facts = UINT32_MAX;
  if (findCode(Kernel, Request))
    fail(WEFT_ERROR_INVALID_KERNEL,
         "this launch of kernel '%s' breaks what --assume promised for it",
         Kernel.name);
  fail(WEFT_ERROR_INVALID_KERNEL, "kernel '%s' has no code for sm_%u",
       Kernel.name, Request.gpu_arch);
}

Binding bind(const Launch &L, Use How, const weft_device_info &Info) {
  weft_code_request Request = {&L.Geometry, L.Args.data(), findFacts(L, How),
                               How == Use::Task ? uint32_t(WEFT_GPU_TASK) : 0,
                               Info.gpu_arch};
  Binding B = {findCode(*L.Kernel, Request), L.Args, L.Geometry};
  if (!B.Code && How == Use::Task)
    return B;
  if (!B.Code)
    refuse(*L.Kernel, Request);

  // The launch placed its local memory before the code's own share was known.
  uint64_t Own = roundUp(B.Code->arena_bytes, WEFT_LOCAL_ALIGNMENT);
  for (const weft_param &Param : params(*L.Kernel))
    if (Param.kind == WEFT_PARAM_LOCAL) {
      uint64_t Offset = Own + readAddress(L.Args, Param);
      std::memcpy(&B.Args[Param.offset], &Offset, sizeof(Offset));
    }
  B.Geometry.dynamic_local_offset += Own;
  B.DynamicSharedBytes = Own + L.ScratchBytes;
  return B;
}

BoundKernel::BoundKernel(std::shared_ptr<KernelCache> From, const Launch &L,
                         Use How)
    : Descriptor(*L.Kernel), Bound(bind(L, How, From->Device->Info)),
      Block(chooseBlock(*Bound.Code, L.Geometry, L.allGroups(),
                        From->Device->Info.compute_units)),
      Cache(std::move(From)) {}

void BoundKernel::load() {
  if (Loaded)
    return;
  std::shared_ptr<Kernel> Found = Cache->get(*Bound.Code);
  Resident = Found->residentBlocks(volume(Block), Bound.DynamicSharedBytes);
  Loaded = std::move(Found);
  Cache.reset();
}

void BoundKernel::refine(weft_kernel_usage &Usage) const {
  std::shared_ptr<Kernel> Code = Loaded ? Loaded : Cache->get(*Bound.Code);
  Usage = {Code->registers(), volume(Block),
           uint64_t(Code->staticSharedBytes()) + Bound.Code->arena_bytes};
}

void BoundKernel::enqueue(const weft_group_range &Groups,
                          const uint64_t *WorksetData) const {
  weft_geometry Geometry = Bound.Geometry;
  if (WorksetData)
    std::memcpy(Geometry.workset_data, WorksetData, WEFT_WORKSET_DATA_BYTES);
  std::vector<void *> Args;
  Args.reserve(Descriptor.param_count + 2);
  for (const weft_param &Param : params(Descriptor))
    Args.push_back(const_cast<std::byte *>(&Bound.Args[Param.offset]));
  Args.push_back(&Geometry);
  Args.push_back(nullptr);
  for (weft_group_range &Part : cutForGrids(*Bound.Code, Geometry, Groups)) {
    Args.back() = &Part;
    Loaded->launch(chooseGrid(*Bound.Code, Geometry, Part, Block, Resident),
                   Block, Bound.DynamicSharedBytes, Args.data());
  }
}

} // namespace weft::rt::cuda
