//===- Remarks.cpp - What the PTX pipeline tells of a kernel --------------===//

#include "Remarks.h"
#include "Variance.h"
#include "weft/Analysis/Summary.h"
#include "llvm/Analysis/OptimizationRemarkEmitter.h"

using namespace llvm;
using namespace weft;
using ore::NV;

static constexpr const char *PassName = "weft";
static constexpr unsigned SegmentBytes = 128;

static OptimizationRemark describeMapping(Function &Kernel,
                                          const MappingPlan &Plan) {
  const Launcher &L = Plan.Launch;
  return OptimizationRemark(PassName, "Mapping", &Kernel)
         << NV("Mapping", getMappingName(L.Mapping)) << " mapping of "
         << NV("Units", L.FreeItems ? "items" : "groups") << " in tiles of "
         << NV("Tile", printShape(L.Tile)) << ", on blocks of "
         << NV("Block", L.Block ? printShape(*L.Block) : "any") << " threads, "
         << NV("ItemsPerThread", L.FreeItems ? getVolume(L.Tile) : Plan.Copies)
         << " items to " << NV("ThreadsPerItem", L.Spread) << ", with "
         << NV("SharedBytes", summarize(Kernel, 0).LocalBytes)
         << " bytes of shared memory: " << NV("Reason", Plan.Reason);
}

static uint64_t countSegments(uint64_t Stride, unsigned Bytes) {
  if (Stride >= SegmentBytes)
    return WEFT_GPU_WARP_SIZE * divideCeil(Bytes, SegmentBytes);
  return divideCeil((WEFT_GPU_WARP_SIZE - 1) * Stride + Bytes, SegmentBytes);
}

static OptimizationRemark describeAccess(const BufferAccess &A,
                                         const MappingPlan &Plan) {
  std::optional<int64_t> Stride = A.Varies[0] ? A.Stride : 0;
  if (Plan.Spread && isa<StoreInst>(A.At))
    Stride = A.Bytes;
  OptimizationRemark R(PassName, "Coalescing", A.At);
  R << NV("Operation", A.At->getOpcodeName()) << " of " << NV("Bytes", A.Bytes)
    << " bytes in '"
    << NV("Buffer", getSignature(*A.Buffer->getParent()).Params[A.Buffer->getArgNo()].Name)
    << "'";
  if (Stride)
    R << ", " << NV("Stride", *Stride) << " bytes apart,";
  return R << (Stride ? " touches " : " touches up to ")
           << NV("Segments",
                 countSegments(std::abs(Stride.value_or(SegmentBytes)), A.Bytes))
           << " segments of 128 bytes a warp, where adjacent elements take "
           << NV("BestSegments", countSegments(A.Bytes, A.Bytes));
}

void weft::emitRemarks(Function &Kernel, const MappingPlan &Plan,
                       ArrayRef<BufferAccess> Accesses) {
  if (!OptimizationRemarkEmitter::allowExtraAnalysis(Kernel, PassName))
    return;
  LLVMContext &Context = Kernel.getContext();
  Context.diagnose(describeMapping(Kernel, Plan));
  for (const BufferAccess &A : Accesses)
    Context.diagnose(describeAccess(A, Plan));
  Variance InWarp = findItemVariance(Kernel, 0);
  for (const auto &[From, D] : InWarp.Detours)
    Context.diagnose(OptimizationRemark(PassName, "Divergence", From->getTerminator())
                     << "a warp may diverge at this "
                     << NV("Kind", D.Blocks.contains(From) ? "loop" : "branch"));
}
