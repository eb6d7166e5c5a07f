#include "BoundKernel.h"
#include "Arithmetic.h"

#include <cstring>
#include <utility>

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

/// The launch placed its local memory before the code's own share was known.
static Binding bindTo(const weft_gpu_code &Code, const Launch &L) {
  uint64_t Own = roundUp(Code.arena_bytes, WEFT_LOCAL_ALIGNMENT);
  Binding B = {&Code, L.Args, L.Geometry, Own + L.ScratchBytes};
  for (const weft_param &Param : params(*L.Kernel))
    if (Param.kind == WEFT_PARAM_LOCAL) {
      uint64_t Offset = Own + readAddress(L.Args, Param);
      std::memcpy(&B.Args[Param.offset], &Offset, sizeof(Offset));
    }
  B.Geometry.dynamic_local_offset += Own;
  return B;
}

Binding bind(const Launch &L, Use How, const weft_device_info &Info) {
  weft_code_request Request = {&L.Geometry, L.Args.data(), findFacts(L, How),
                               How == Use::Task ? uint32_t(WEFT_GPU_TASK) : 0,
                               Info.gpu_arch};
  if (const weft_gpu_code *Code = findCode(*L.Kernel, Request))
    return bindTo(*Code, L);
  if (How != Use::Task)
    refuse(*L.Kernel, Request);
  return {};
}

BoundKernel::BoundKernel(std::shared_ptr<KernelCache> From, const Launch &L,
                         Use How)
    : Descriptor(*L.Kernel), Bound(bind(L, How, From->Device->Info)),
      Block(chooseBlock(*Bound.Code, L.Geometry, L.allGroups(),
                        From->Device->Info.compute_units)) {
  if (std::shared_ptr<Kernel> Found = From->find(*Bound.Code))
    take(std::move(Found));
  else
    Cache = std::move(From);
}

void BoundKernel::take(std::shared_ptr<Kernel> Code) {
  Resident = Code->residentBlocks(volume(Block), Bound.DynamicSharedBytes);
  Loaded = std::move(Code);
  Cache.reset();
}

void BoundKernel::load(KernelCache &From) {
  if (!Loaded)
    take(From.get(*Bound.Code));
}

void BoundKernel::refine(weft_kernel_usage &Usage) const {
  std::shared_ptr<Kernel> Code = Loaded ? Loaded : Cache->get(*Bound.Code);
  Usage = {Code->registers(), volume(Block),
           uint64_t(Code->staticSharedBytes()) + Bound.Code->arena_bytes};
}

void BoundKernel::appendArguments(std::vector<void *> &Into) const {
  Into.reserve(Into.size() + Descriptor.param_count + 2);
  for (const weft_param &Param : params(Descriptor))
    Into.push_back(const_cast<std::byte *>(&Bound.Args[Param.offset]));
}

void BoundKernel::enqueue(const weft_group_range &Groups, Stream In,
                          const uint64_t *WorksetData) const {
  weft_geometry Geometry = Bound.Geometry;
  if (WorksetData)
    std::memcpy(Geometry.workset_data, WorksetData, WEFT_WORKSET_DATA_BYTES);
  std::vector<void *> Args;
  appendArguments(Args);
  Args.push_back(&Geometry);
  Args.push_back(nullptr);
  for (weft_group_range &Part : cutForGrids(*Bound.Code, Geometry, Groups)) {
    Args.back() = &Part;
    Loaded->launch(chooseGrid(*Bound.Code, Geometry, Part, Block, Resident),
                   Block, Bound.DynamicSharedBytes, Args.data(), In);
  }
}

weft_gpu_tuner *BoundKernel::tuner() const {
  return Bound.Code->flags & WEFT_GPU_TUNED ? Bound.Code->tuner : nullptr;
}

const weft_gpu_code *
BoundKernel::consultTuner(const Launch &L, KernelCache &From, uint64_t &Trial) {
  weft_gpu_tuner *Tuner = tuner();
  const weft_gpu_code *Code =
      Tuner ? Tuner->choose(Tuner, From.assembler(), &Trial) : Bound.Code;
  if (Code == Bound.Code)
    return nullptr;
  std::shared_ptr<Kernel> Found = From.find(*Code);
  if (!Found && !From.hasRefused(*Code)) {
    if (Trial)
      report(std::exchange(Trial, 0), WEFT_GPU_NOT_YET);
    return Code;
  }
  try {
    if (Found) {
      Binding Other = bindTo(*Code, L);
      Shape Threads = chooseBlock(*Code, L.Geometry, L.allGroups(),
                                  From.Device->Info.compute_units);
      Resident =
          Found->residentBlocks(volume(Threads), Other.DynamicSharedBytes);
      Bound = std::move(Other);
      Block = Threads;
      Loaded = std::move(Found);
      return nullptr;
    }
  } catch (...) {
    // The launch keeps its own code.
    Found.reset();
  }
  if (Trial)
    report(std::exchange(Trial, 0), 0);
  return nullptr;
}

void BoundKernel::report(uint64_t Trial, uint64_t Nanoseconds) const {
  tuner()->report(tuner(), Trial, Nanoseconds,
                  rt::volume(Bound.Geometry.global_size));
}

bool BoundKernel::canReplay() const {
  return !Loaded->hasLargeStack() && fitsOneGrid(Bound.Geometry);
}

void BoundKernel::describe(std::string &Key) const {
  auto Append = [&](const auto &Plain) {
    Key.append(reinterpret_cast<const char *>(&Plain), sizeof(Plain));
  };
  Append(uintptr_t(Loaded.get()));
  Append(Block);
  Append(Bound.Geometry);
  Append(Bound.DynamicSharedBytes);
  Key.append(reinterpret_cast<const char *>(Bound.Args.data()),
             Bound.Args.size());
}

GraphNode BoundKernel::addTo(CUgraph_st *Graph, weft_group_range Groups,
                             GraphNode Last) const {
  weft_geometry Geometry = Bound.Geometry;
  std::vector<void *> Args;
  appendArguments(Args);
  Args.insert(Args.end(), {&Geometry, &Groups});
  Shape Grid = chooseGrid(*Bound.Code, Geometry, Groups, Block, Resident);
  KernelNode Launch = {Loaded->handle(),
                       {Grid[0], Grid[1], Grid[2]},
                       {Block[0], Block[1], Block[2]},
                       unsigned(Bound.DynamicSharedBytes),
                       Args.data()};
  GraphNode Node = nullptr;
  Result Status = driver().cuGraphAddKernelNode(&Node, Graph, &Last,
                                                Last != nullptr, &Launch);
  return Status == Result::Success ? Node : nullptr;
}

} // namespace weft::rt::cuda
