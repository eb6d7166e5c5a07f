#include "Operations.h"

#include "BoundKernel.h"
#include "GpuGraph.h"
#include "Transfers.h"

namespace weft::rt::cuda {

/// The driver takes a copy of this much from the host at once. With more, or in
/// the other direction, it waits for the stream unless the memory is pinned.
static constexpr size_t MaxImmediateBytes = 64 << 10;
/// Such copies share a pool, which is smaller than 6 MiB.
static constexpr size_t StagedBytesPerSlot = 2 << 10;
static constexpr size_t Blocks = SIZE_MAX;

static BoundKernel *getKernel(const Operation &Op) {
  const auto *L = std::get_if<Launch>(&Op);
  return L ? static_cast<BoundKernel *>(L->Code.get()) : nullptr;
}

static const GpuGraph *getGraph(const Operation &Op) {
  const auto *Graph = std::get_if<Ref<weft_graph>>(&Op);
  return Graph ? static_cast<const GpuGraph *>((*Graph)->Code.get()) : nullptr;
}

static bool prints(const Operation &Op) {
  if (const BoundKernel *Kernel = getKernel(Op))
    return Kernel->prints();
  const GpuGraph *Graph = getGraph(Op);
  return Graph && Graph->Prints;
}

static bool isOn(const weft_device &Device, const Copy::Side &Side) {
  const weft_buffer *Buffer = weft_buffer_find(Side.Address);
  return Buffer && weft_buffer_device(Buffer) == &Device;
}

static size_t countSlots(const Copy &C, const weft_device &Device) {
  auto [Bytes, Rows, Slices] = C.Extent;
  if (!isOn(Device, C.To))
    return Blocks;
  if (isOn(Device, C.From))
    return Slices;
  if (Bytes > MaxImmediateBytes || Rows != 1 || Slices != 1)
    return Blocks;
  return 1 + Bytes / StagedBytesPerSlot;
}

size_t countSlots(const Operation &Op, const weft_device &Device) {
  if (prints(Op))
    return Blocks;
  if (const BoundKernel *Kernel = getKernel(Op))
    return Kernel->isLoaded() ? 1 : Blocks;
  if (const GpuGraph *Graph = getGraph(Op))
    return Graph->Calls;
  if (const auto *C = std::get_if<Copy>(&Op))
    return countSlots(*C, Device);
  return countCalls(std::get<Fill>(Op));
}

void enqueue(const Operation &Op, Stream In) {
  if (const BoundKernel *Kernel = getKernel(Op))
    Kernel->enqueue(std::get<Launch>(Op).allGroups(), In);
  else if (const GpuGraph *Graph = getGraph(Op))
    Graph->enqueue(In);
  else if (const auto *C = std::get_if<Copy>(&Op))
    enqueueCopy(*C, In);
  else
    enqueueFill(std::get<Fill>(Op), In);
}

void complete(const Operation &Op, Gpu &Device, Stream In) {
  // This also has the driver write what has gone through its own printf.
  Result Status = driver().cuStreamSynchronize(In);
  if (prints(Op))
    Device.Output.flush(In);
  check(Status, "the GPU's work");
}

} // namespace weft::rt::cuda
