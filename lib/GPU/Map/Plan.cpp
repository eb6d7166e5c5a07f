//===- Plan.cpp - How a kernel's work is shared out -----------------------===//

#include "Plan.h"
#include "Jam.h"
#include "weft/Analysis/Summary.h"
#include "weft/Analysis/Variance.h"
#include "weft/Analysis/Waiting.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/IR/InstIterator.h"

using namespace llvm;
using namespace weft;

/// The widest load or store.
static constexpr unsigned WideBytes = 16;
/// A large GPU needs about this many threads to hide its latencies.
static constexpr uint64_t EnoughThreads = 1 << 17;
/// What all the items of one thread may take together.
static constexpr unsigned RegisterBudget = 96;
static constexpr unsigned InstructionBudget = 4096;
static constexpr unsigned MaxCopies = 32;
/// A multiprocessor has four schedulers. This is the smallest block that gives
/// each a warp, and the limit on resident blocks leaves room to fill it so.
static constexpr unsigned SmallBlockThreads = 4 * WEFT_GPU_WARP_SIZE;

namespace {

class Planner {
public:
  Planner(Function &Kernel, const PTXOptions &Options,
          ArrayRef<BufferAccess> Accesses, FunctionAnalysisManager &FAM)
      : Kernel(Kernel), Options(Options), Known(Options.Launch),
        Accesses(Accesses), FAM(FAM),
        Loops(FAM.getResult<LoopAnalysis>(Kernel)),
        Items(findItemVariance(Kernel)),
        CanJam(Options.Optimize && canJam(Kernel)) {}

  MappingPlan run();

private:
  void planFreeItems();
  void planGroups();
  bool trySpread();
  Size3 chooseTile();
  std::optional<Size3> chooseBlock() const;
  unsigned chooseTileWidth() const;
  unsigned chooseGroupCopies();
  unsigned getAffordableCopies() const;
  unsigned countCarriedRegisters() const;
  bool hasDivergentLoop() const;
  bool hasLoopOverBuffers() const {
    return any_of(Accesses, [](const BufferAccess &A) { return A.InLoop; });
  }
  bool hasBriefGroups() const;
  unsigned chooseRegisters() const;

  Function &Kernel;
  const PTXOptions &Options;
  const LaunchKnowledge &Known;
  ArrayRef<BufferAccess> Accesses;
  FunctionAnalysisManager &FAM;
  const LoopInfo &Loops;
  Variance Items;
  bool CanJam;
  MappingPlan Plan;
};

} // namespace

/// The registers that an item holds on to round its hungriest loop.
unsigned Planner::countCarriedRegisters() const {
  unsigned Most = 1;
  for (const Loop *L : Loops.getLoopsInPreorder()) {
    SmallPtrSet<const Value *, 32> Carried;
    for (const PHINode &Phi : L->getHeader()->phis())
      Carried.insert(&Phi);
    for (const BasicBlock *BB : L->blocks())
      for (const Instruction &I : *BB)
        for (const Value *V : I.operand_values())
          // The addresses of a thread's items mostly differ by constants.
          if (!isa<PHINode>(I) && L->isLoopInvariant(V) &&
              !V->getType()->isPointerTy())
            Carried.insert(V);
    unsigned Registers = 0;
    for (const Value *V : Carried)
      if (Items.varies(V))
        Registers += divideCeil(
            Kernel.getDataLayout().getTypeStoreSize(V->getType()), 4);
    Most = std::max(Most, Registers);
  }
  return Most;
}

/// Items that leave a loop at different times cannot stay in step.
bool Planner::hasDivergentLoop() const {
  return any_of(Items.Detours, [](const auto &Entry) {
    return Entry.second.Blocks.contains(Entry.first);
  });
}

unsigned Planner::getAffordableCopies() const {
  bool HasPrivateMemory = any_of(instructions(Kernel), IsaPred<AllocaInst>);
  if (!CanJam || HasPrivateMemory || hasDivergentLoop())
    return 1;
  uint64_t Copies =
      std::min<uint64_t>({MaxCopies, Known.Hints.Items / EnoughThreads,
                          RegisterBudget / countCarriedRegisters(),
                          InstructionBudget / Kernel.getInstructionCount()});
  return std::max<uint64_t>(bit_floor(Copies), 1);
}

/// Adjacent items make one wide access of several narrow ones. If their stores
/// do not line up, they only spoil the coalescing.
unsigned Planner::chooseTileWidth() const {
  if (!Known.has(WEFT_GPU_FACT_ALIGNED_BUFFERS) ||
      !Known.has(WEFT_FACT_ZERO_OFFSET | WEFT_FACT_DISJOINT_BUFFERS))
    return 1;
  unsigned Widest = 0;
  for (const BufferAccess &A : Accesses) {
    if (A.isContiguous())
      Widest = std::max(Widest, A.Bytes);
    else if (A.Varies[0] && (A.Stride || isa<StoreInst>(A.At)))
      return 1;
  }
  unsigned Width =
      Widest ? std::clamp(bit_floor(WideBytes / Widest), 1u, 8u) : 1;
  for (const BufferAccess &A : Accesses)
    if (A.isContiguous() && isa<StoreInst>(A.At))
      Width = std::clamp<unsigned>(A.RowAlignment.value() / A.Bytes, 1, Width);
  // A part of the range starts where a group does.
  if (!Known.has(WEFT_GPU_FACT_WHOLE_RANGE))
    Width = MinAlign(Width, Known.getLocalSizeFactor(0));
  return bit_floor(Width);
}

Size3 Planner::chooseTile() {
  // The time of a loop that only computes is not the copies' to share.
  unsigned Room =
      Loops.empty() || hasLoopOverBuffers() ? getAffordableCopies() : 1;
  // The range of a task is often too thin for a tile of several rows.
  bool HasRows = !Options.Task &&
                 any_of(Accesses, [](auto &A) { return A.Varies[1]; }) &&
                 Known.GlobalSize[1] != KnownInteger{1, true};
  bool RowsShareLoads = HasRows && any_of(Accesses, [](const BufferAccess &A) {
                          return A.InLoop && A.Varies[0] && !A.Varies[1];
                        });
  // Neighbouring lanes would gather from further apart, and rows do as well.
  bool Gathers =
      HasRows && any_of(Accesses, [&](const BufferAccess &A) {
        return A.Varies[0] && !A.Stride &&
               !followsFromIds(getLoadStorePointerOperand(A.At), Items);
      });
  unsigned Width =
      Gathers ? 1 : std::min({chooseTileWidth(), HasRows ? 4 : Room, Room});
  unsigned Rows = std::min(RowsShareLoads ? 8u
                           : HasRows      ? 4u
                                          : 1u,
                           Room / Width);
  Plan.Reason = RowsShareLoads && Rows > 1 ? "rows share what they load"
                : Width > 1                ? "adjacent items make wide accesses"
                : Rows > 1
                    ? "neighbouring rows have their loads in flight together"
                    : "more items to a thread would not pay";
  return {Width, Rows, 1};
}

bool Planner::trySpread() {
  constexpr unsigned TripsPerLane = 4, Threads = 256;
  if (!Known.has(WEFT_FACT_DISJOINT_BUFFERS) || Options.Task)
    return false;
  std::optional<SpreadLoop> Found = findSpreadLoop(Kernel, Accesses, FAM);
  if (!Found || Found->Trips < 2 * TripsPerLane)
    return false;
  Plan.Launch.Spread = std::min<uint64_t>(
      bit_floor(Found->Trips / TripsPerLane), WEFT_GPU_WARP_SIZE);
  Plan.Launch.Block = {Threads, 1, 1};
  Plan.Spread = std::move(Found);
  Plan.Reason = "lanes that share an item's loop coalesce its accesses";
  return true;
}

/// The runtime's own choice suits all but two kinds of large launch.
std::optional<Size3> Planner::chooseBlock() const {
  auto [Width, Height, Depth] = Known.GlobalSize;
  if (Known.Hints.Items < EnoughThreads || !Height.Exact)
    return std::nullopt;
  // A block holds its place until its slowest warp is done.
  if (hasDivergentLoop() && Height.Value == 1 && Depth == Height)
    return Size3{SmallBlockThreads, 1, 1};
  // Threads with the most items take many registers, and so come in small
  // blocks. The items of a block load the least if they form a square.
  constexpr unsigned Side =
      1u << ConstantLog2<SmallBlockThreads * MaxCopies>() / 2;
  if (Plan.Copies < MaxCopies || !Width.Exact ||
      std::min(Width.Value, Height.Value) < Side)
    return std::nullopt;
  // A row of fewer threads than half a warp would coalesce badly.
  unsigned Columns =
      std::max<unsigned>(Side / Plan.Launch.Tile[0], WEFT_GPU_WARP_SIZE / 2);
  return Size3{Columns, SmallBlockThreads / Columns, 1};
}

void Planner::planFreeItems() {
  constexpr unsigned MaxBlockDepth = 64;
  Launcher &L = Plan.Launch;
  if (Options.Tile)
    L.Tile = *Options.Tile;
  else if (Options.Mapping == WEFT_MAPPING_HYBRID)
    L.Tile[0] = Options.Chunk;
  else if (!Options.Mapping && Options.Optimize && !trySpread())
    L.Tile = chooseTile();
  if (CanJam && getVolume(L.Tile) <= MaxCopies)
    Plan.Copies = getVolume(L.Tile);

  if (Options.Task || Options.AnyBlock)
    return;
  if (Options.Block)
    L.Block = Options.Block;
  else if (Options.Mapping == WEFT_MAPPING_DIRECT && Known.LocalSize &&
           (*Known.LocalSize)[2] <= MaxBlockDepth)
    L.Block = Known.LocalSize;
  else if (!Options.Mapping && !L.Block)
    L.Block = chooseBlock();
  if (Options.SharedArrays && !L.Block) {
    unsigned Rows = Known.GlobalSize[1] == KnownInteger{1, true} ? 1 : 4;
    L.Block = {SmallBlockThreads / Rows, Rows, 1};
  }
}

/// Fewer threads have less to wait for at a barrier, and share more of what
/// they read from local memory.
unsigned Planner::chooseGroupCopies() {
  unsigned Copies = std::min(getAffordableCopies(), 8u);
  unsigned GroupItems = getVolume(*Known.LocalSize);
  while (Copies > 1 && GroupItems % (Copies * WEFT_GPU_WARP_SIZE) != 0)
    Copies /= 2;
  if (Copies > 1)
    Plan.Reason = "fewer warps meet at each barrier";
  return Copies;
}

/// Whether a group moves so little memory that the GPU could not start blocks
/// fast enough to keep its memory busy.
bool Planner::hasBriefGroups() const {
  constexpr uint64_t BytesPerBlockStart = 2048;
  uint64_t Bytes = 0;
  for (const BufferAccess &A : Accesses)
    if (A.Varies[0] || A.Varies[1])
      Bytes += uint64_t(A.Bytes) * getVolume(*Known.LocalSize);
  return !hasLoopOverBuffers() && !hasDivergentLoop() &&
         Bytes < BytesPerBlockStart && Known.Hints.Items >= EnoughThreads;
}

void Planner::planGroups() {
  Launcher &L = Plan.Launch;
  if (Options.Mapping == WEFT_MAPPING_HYBRID)
    L.Tile[0] = Options.Chunk;
  if (!Options.Mapping)
    Plan.Reason = "its items are tied to their groups";
  if (!Known.LocalSize)
    return;
  unsigned GroupItems = getVolume(*Known.LocalSize);
  // The tasks of a schedule must agree on the size of a block.
  if (CanJam && Known.has(WEFT_FACT_WHOLE_GROUPS) && !Options.Task) {
    if (Options.Tile) {
      Plan.Copies =
          std::gcd(std::min(getVolume(*Options.Tile), MaxCopies), GroupItems);
      Plan.Run = std::gcd((*Options.Tile)[0], Plan.Copies);
    } else if (!Options.Mapping) {
      Plan.Copies = chooseGroupCopies();
      // A thread with a block of a tile reuses along both its sides. In a row,
      // adjacent items would only contend for the banks of local memory.
      if ((*Known.LocalSize)[1] > 1 && hasLoopOverBuffers() && Plan.Copies >= 4)
        Plan.Run = std::gcd(2u, (*Known.LocalSize)[0]);
      if (hasBriefGroups()) {
        L.Mapping = WEFT_MAPPING_GRID_STRIDE;
        Plan.Reason = "a group is too brief to start a block for";
      }
    }
  }
  L.Block = {GroupItems / Plan.Copies, 1, 1};
}

/// Without a limit, NVIDIA's assembler aims at 32 registers, and gives up loads
/// in flight for that. With one, it takes as many as it has a use for.
unsigned Planner::chooseRegisters() const {
  constexpr unsigned Most = 255;
  // Each scheduler has this many for a lane, and hands them out in eights.
  constexpr unsigned PerScheduler = 512;
  const Launcher &L = Plan.Launch;
  // Another launcher than Weft's may want blocks of any size.
  if (L.Task || (!Options.Registers && (!Options.Optimize || Options.Guard)))
    return 0;
  unsigned Registers = Options.Registers;
  // Copies side by side offer it no end of loads to start early.
  if (!Registers)
    Registers = Plan.Copies > 1 &&
                        Plan.Copies * countCarriedRegisters() <= RegisterBudget
                    ? (Most + 1) / 2
                    : Most;
  if (L.FreeItems && !L.Block)
    return Registers;
  unsigned Threads = L.Block ? getVolume(*L.Block) : WEFT_GPU_MAX_BLOCK_THREADS;
  return std::min<unsigned>(
      Registers,
      alignDown(PerScheduler / divideCeil(Threads, SmallBlockThreads), 8));
}

MappingPlan Planner::run() {
  Launcher &L = Plan.Launch;
  L.Task = Options.Task;
  L.Entry = (L.Task ? WEFT_GPU_TASK_PREFIX : "") + getSignature(Kernel).Name;
  // An item that waits for another of its group needs that one to be running,
  // which only a block of the group's own makes sure of.
  L.FreeItems = hasFreeItems(Kernel) && !mayWaitForOtherItems(Kernel);
  L.Facts = Known.Facts;
  // The hardware hands blocks out as units fall idle, and in order, which no
  // fixed share can match. A task has one block for all of its range.
  L.Mapping = L.Task ? WEFT_MAPPING_HYBRID
                     : Options.Mapping.value_or(WEFT_MAPPING_DIRECT);
  if (L.FreeItems)
    planFreeItems();
  else
    planGroups();
  Plan.Registers = chooseRegisters();
  return Plan;
}

MappingPlan weft::planMapping(Function &Kernel, const PTXOptions &Options,
                              ArrayRef<BufferAccess> Accesses,
                              FunctionAnalysisManager &FAM) {
  return Planner(Kernel, Options, Accesses, FAM).run();
}
