//===- Remarks.cpp - What the PTX pipeline tells of a kernel --------------===//

#include "Remarks.h"
#include "weft/Analysis/Variance.h"
#include "weft/IR/Remarks.h"

using namespace llvm;
using namespace weft;

static constexpr unsigned SegmentBytes = 128;

static std::string describe(const MappingPlan &Plan) {
  const Launcher &L = Plan.Launch;
  std::string Text;
  raw_string_ostream OS(Text);
  OS << Plan.Reason;
  if (L.Spread > 1)
    OS << " (" << L.Spread << " threads to an item)";
  else if (L.FreeItems && getVolume(L.Tile) > 1)
    OS << " (" << printShape(L.Tile) << " items to a thread)";
  else if (Plan.Copies > 1)
    OS << " (" << Plan.Copies << " items of a group to a thread)";
  return Text;
}

/// Without a stride, this is the worst case.
static unsigned countSegments(std::optional<int64_t> Stride, unsigned Bytes) {
  if (!Stride || std::abs(*Stride) >= SegmentBytes)
    return WEFT_GPU_WARP_SIZE * divideCeil(Bytes, SegmentBytes);
  return divideCeil((WEFT_GPU_WARP_SIZE - 1) * std::abs(*Stride) + Bytes,
                    SegmentBytes);
}

void weft::emitRemarks(Function &Kernel, const MappingPlan &Plan,
                       ArrayRef<BufferAccess> Accesses) {
  if (!wantsRemarks(Kernel))
    return;
  remarkMapping(Kernel, getMappingName(Plan.Launch.Mapping), describe(Plan));
  for (const BufferAccess &A : Accesses) {
    std::optional<int64_t> Stride = A.Varies[0] ? A.Stride : 0;
    if (Plan.Spread && A.InLoop)
      Stride = A.LoopStride;
    remarkAccess(*A.At, {Stride, countSegments(Stride, A.Bytes)});
  }

  Variance InWarp = findItemVariance(Kernel, 0);
  for (BasicBlock &BB : Kernel) {
    if (succ_size(&BB) < 2)
      continue;
    auto *Found = InWarp.Detours.find(&BB);
    remarkBranch(*BB.getTerminator(), Found == InWarp.Detours.end()
                                          ? BranchKind::Uniform
                                      : Found->second.Blocks.contains(&BB)
                                          ? BranchKind::DivergentLoop
                                          : BranchKind::Divergent);
  }
}
