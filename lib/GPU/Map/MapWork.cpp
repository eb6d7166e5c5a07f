//===- MapWork.cpp - Run a virtual NDRange on any physical grid -----------===//
//
// A mapping is one loop per dimension round the kernel's body. For worker W of
// N, over a range of T tiles:
//
//   direct               if (W < T)
//   grid-stride, hybrid  for (t = W; t < T; t += N)
//   chunked              for (t = W * C; t < min(W * C + C, T); ++t), C = T / N
//
//===----------------------------------------------------------------------===//

#include "Jam.h"
#include "Plan.h"
#include "Remarks.h"
#include "VirtualRange.h"
#include "weft/Analysis/Variance.h"
#include "weft/GPU/Map/Attendance.h"
#include "weft/GPU/Map/MemberMasks.h"
#include "weft/GPU/Map/Passes.h"
#include "weft/Transforms/AssumeLaunch.h"
#include "weft/Transforms/Building.h"
#include "weft/Transforms/Retype.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/LCSSA.h"
#include "llvm/Transforms/Utils/Local.h"
#include "llvm/Transforms/Utils/LoopSimplify.h"

using namespace llvm;
using namespace weft;

/// Leaves \p Kernel with one exit, which holds only a return. What is
/// unreachable may as well lead there.
static BasicBlock *unifyExits(Function &Kernel) {
  removeUnreachableBlocks(Kernel);
  auto *Exit = BasicBlock::Create(Kernel.getContext(), "item.end");
  for (BasicBlock &BB : Kernel)
    if (succ_empty(&BB))
      ReplaceInstWithInst(BB.getTerminator(), BranchInst::Create(Exit));
  Exit->insertInto(&Kernel);
  ReturnInst::Create(Kernel.getContext(), Exit);
  return Exit;
}

/// Moves the body of \p Old into a kernel with the two parameters more.
static Function &addRangeParameters(Function &Old) {
  Signature Sig = getSignature(Old);
  LLVMContext &Context = Old.getContext();
  auto Types = to_vector(Old.getFunctionType()->params());
  Types.append(2, PointerType::getUnqual(Context));
  Function *New = retype(
      Old, FunctionType::get(Old.getReturnType(), Types, /*isVarArg=*/false));

  auto AddStruct = [&](StringRef Name, StringRef TypeName, size_t Bytes) {
    Argument *Arg = New->getArg(Sig.Params.size());
    Arg->setName(Name);
    Arg->addAttr(Attribute::getWithByValType(
        Context, ArrayType::get(Type::getInt64Ty(Context), Bytes / 8)));
    Arg->addAttr(Attribute::getWithAlignment(Context, Align(8)));
    Sig.Params.push_back({Name.str(), TypeName.str()});
  };
  AddStruct("geometry", "weft_geometry", sizeof(weft_geometry));
  AddStruct("groups", "weft_group_range", sizeof(weft_group_range));
  // These described the virtual launch.
  Sig.RequiredLocalSize.reset();
  Sig.WholeGroups = true;
  if (!Sig.SubGroupSize)
    Sig.SubGroupSize = WEFT_GPU_WARP_SIZE;
  setSignature(*New, Sig);
  return *New;
}

namespace {

class Mapper {
public:
  /// \p B stands in an empty entry block, ahead of the body.
  Mapper(IRBuilderBase &B, Function &Kernel, const MappingPlan &Plan,
         const LaunchKnowledge &Launch)
      : B(B), Plan(Plan), Known(Launch), Nest(B),
        Range(B, Kernel.getArg(Kernel.arg_size() - 2),
              Kernel.getArg(Kernel.arg_size() - 1), Launch) {}

  /// Each opens the levels that lead to one item.
  VirtualItem openFreeItem();
  VirtualItem openGroupItem();

  IRBuilderBase &B;
  const MappingPlan &Plan;
  const LaunchKnowledge &Known;
  LoopNest Nest;
  VirtualRange Range;
  /// Which of the thread's items in step this is, if it has several.
  Instruction *Copy = nullptr;
  /// Which of its item's threads this is, if that has several.
  Value *Lane = nullptr;
  /// The depth at which all threads of the block have the same group.
  unsigned GroupDepth = 0;
  /// The first block at that depth.
  BasicBlock *GroupStart = nullptr;

private:
  Value *index(uint64_t N) { return ConstantInt::get(Range.IndexTy, N); }
  std::pair<Value *, Value *> getWorker(unsigned Dim);
  Value *openTiles(unsigned Dim, Value *Count);
  Value3 openUnits(const Value3 &First, const Value3 &Count);
  void createCopyIndex(Type *Ty);
  bool fillsTiles(unsigned Dim) const;
};

} // namespace

/// This thread's or block's index in one dimension, and how many there are.
std::pair<Value *, Value *> Mapper::getWorker(unsigned Dim) {
  const Launcher &L = Plan.Launch;
  if (L.Task && (!L.FreeItems || Dim != 0))
    return {index(0), index(1)};
  auto [IdKind, CountKind] =
      L.Task        ? std::pair(Marker::LocalId, Marker::LocalSize)
      : L.FreeItems ? std::pair(Marker::GlobalId, Marker::GlobalSize)
                    : std::pair(Marker::GroupId, Marker::NumGroups);
  Value *Id = createMarker(B, IdKind, Dim);
  Value *Count = createMarker(B, CountKind, Dim);
  if (Dim == 0 && L.Spread > 1) {
    Lane = B.CreateURem(Id, B.getInt64(L.Spread), "lane");
    Id = B.CreateUDiv(Id, B.getInt64(L.Spread));
    Count = B.CreateUDiv(Count, B.getInt64(L.Spread));
  }
  Id = B.CreateTrunc(Id, Range.IndexTy, "worker");
  return {Id, B.CreateTrunc(Count, Range.IndexTy, "workers")};
}

/// Opens the loop over this worker's share of \p Count tiles.
Value *Mapper::openTiles(unsigned Dim, Value *Count) {
  // A grid is flat in the dimensions that the code knows to be so.
  if (Dim != 0 && Count == index(1))
    return index(0);
  auto [Id, Workers] = getWorker(Dim);
  switch (Plan.Launch.Mapping) {
  case WEFT_MAPPING_DIRECT:
    Nest.openIf(B.CreateICmpULT(Id, Count));
    return Id;
  case WEFT_MAPPING_GRID_STRIDE:
  case WEFT_MAPPING_HYBRID:
    return Nest.openShortLoop(Id, Count, Workers, "tile");
  case WEFT_MAPPING_CHUNKED:
    Value *Share = createCeilDiv(B, Count, Workers);
    Value *First = B.CreateNUWMul(Id, Share);
    Value *End = B.CreateBinaryIntrinsic(Intrinsic::umin,
                                         B.CreateNUWAdd(First, Share), Count);
    return Nest.openShortLoop(First, End, index(1), "tile");
  }
  llvm_unreachable("unknown mapping");
}

void Mapper::createCopyIndex(Type *Ty) {
  Copy = B.Insert(new FreezeInst(PoisonValue::get(Ty)), "copy");
}

/// Whether the range is known to end where a tile does.
bool Mapper::fillsTiles(unsigned Dim) const {
  unsigned Tile = Plan.Launch.Tile[Dim];
  if (Tile == 1 || !Plan.Launch.FreeItems)
    return Tile == 1;
  bool GroupsFill = Known.getLocalSizeFactor(Dim) % Tile == 0;
  if (Known.GlobalSize[Dim].isMultipleOf(Tile))
    return GroupsFill || Known.has(WEFT_GPU_FACT_WHOLE_RANGE);
  return GroupsFill && Range.WholeGroups;
}

/// Opens the loops over this worker's items or groups, and returns one.
Value3 Mapper::openUnits(const Value3 &First, const Value3 &Count) {
  const Size3 &Tile = Plan.Launch.Tile;
  Value3 Corner, Unit;
  for (unsigned D : reverse(seq(3))) {
    Value *Tiles = createCeilDiv(B, Count[D], index(Tile[D]));
    Corner[D] =
        B.CreateMul(openTiles(D, Tiles), index(Tile[D]), "", true, true);
  }

  Value *InTile = index(0);
  if (Plan.Launch.FreeItems && Plan.Copies > 1) {
    createCopyIndex(Range.IndexTy);
    InTile = Copy;
  } else if (getVolume(Tile) > 1) {
    InTile =
        Nest.openShortLoop(index(0), index(getVolume(Tile)), index(1), "tile");
  }
  SmallVector<Value *, 3> InRange;
  for (unsigned D : seq(3)) {
    Value *Place =
        Tile[D] == 1 ? index(0) : B.CreateURem(InTile, index(Tile[D]));
    InTile = B.CreateUDiv(InTile, index(Tile[D]));
    Value *Offset = B.CreateAdd(Corner[D], Place, "", true, true);
    if (!fillsTiles(D))
      InRange.push_back(B.CreateICmpULT(Offset, Count[D]));
    Unit[D] = B.CreateAdd(First[D], Offset, "", true, true);
  }
  if (!InRange.empty())
    Nest.openIf(B.CreateAnd(InRange));
  return Unit;
}

VirtualItem Mapper::openFreeItem() {
  return getItemAt(B, Range, openUnits(Range.FirstItem, Range.ItemCount));
}

VirtualItem Mapper::openGroupItem() {
  Value3 Group = openUnits(Range.FirstGroup, Range.GroupCount);
  GroupDepth = Nest.depth();
  GroupStart = B.GetInsertBlock();
  Value *LinearId =
      B.CreateTrunc(createMarker(B, Marker::LocalId, 0), B.getInt32Ty());
  Value *RowsOn = nullptr;
  if (Plan.Copies > 1) {
    createCopyIndex(B.getInt32Ty());
    Value *Run = B.getInt32(Plan.Run), *Turn = B.CreateUDiv(Copy, Run);
    LinearId = createIndex(B, LinearId, Run, B.CreateURem(Copy, Run));
    // Counting in rows shows the optimizer that the copies share their x.
    unsigned Stride = getVolume(*Plan.Launch.Block) * Plan.Run;
    if (unsigned Row = (*Known.LocalSize)[0]; Stride % Row == 0)
      RowsOn = B.CreateMul(Turn, B.getInt32(Stride / Row));
    else
      LinearId = createIndex(B, Turn, B.getInt32(Stride), LinearId);
  }
  VirtualItem Item = getItemInGroup(B, Range, Group, LinearId, RowsOn);
  if (!Range.WholeGroups) {
    auto [X, Y, Z] = Item.GroupSize;
    Nest.openIf(
        B.CreateICmpULT(Item.LinearId, B.CreateMul(B.CreateMul(X, Y), Z)));
  }
  return Item;
}

static bool usesLocalMemory(Function &Kernel) {
  return !getLocalVariables(Kernel).empty() ||
         any_of(Kernel.args(), [](const Argument &Arg) {
           return getParamKind(Arg) == WEFT_PARAM_LOCAL && !Arg.use_empty();
         });
}

/// Gives \p Kernel a new entry block, with the static allocas and no
/// terminator.
static BasicBlock *addEntryBlock(Function &Kernel) {
  BasicBlock &Body = Kernel.getEntryBlock();
  auto *Entry =
      BasicBlock::Create(Kernel.getContext(), "mapped", &Kernel, &Body);
  for (Instruction &I : make_early_inc_range(Body))
    if (auto *Alloca = dyn_cast<AllocaInst>(&I))
      if (isa<Constant>(Alloca->getArraySize()))
        Alloca->moveBefore(*Entry, Entry->end());
  return Entry;
}

static void mapKernel(Function &Source, const PTXOptions &Options,
                      FunctionAnalysisManager &FAM) {
  PTXOptions Own = getOptionsForKernel(Source, Options);
  BasicBlock *Exit = unifyExits(Source);
  markReadOnlyBuffers(Source, Own);
  FAM.clear(Source, Source.getName());
  FAM.invalidate(Source, LoopSimplifyPass().run(Source, FAM));
  FAM.invalidate(Source, LCSSAPass().run(Source, FAM));
  auto Accesses = findBufferAccesses(Source, FAM);
  MappingPlan Plan = planMapping(Source, Own, Accesses, FAM);
  emitRemarks(Source, Plan, Accesses);
  FAM.clear(Source, Source.getName());

  bool ReusesBlock =
      !Plan.Launch.FreeItems && Plan.Launch.Mapping != WEFT_MAPPING_DIRECT;
  settleMembers(Source, ReusesBlock);
  bool NeedsAttendance =
      ReusesBlock && !findMarkerCalls(Source, Marker::Barrier).empty() &&
      !(Own.Launch.has(WEFT_FACT_WHOLE_GROUPS) && hasUniformBarriers(Source));
  bool PartsGroups = ReusesBlock && !NeedsAttendance && usesLocalMemory(Source);
  SmallVector<CallInst *> Markers;
  for (Instruction &I : instructions(Source))
    if (getCalledMarker(&I))
      Markers.push_back(cast<CallInst>(&I));

  Function &Kernel = addRangeParameters(Source);
  setLauncher(Kernel, Plan.Launch);
  if (Plan.Registers)
    Kernel.addFnAttr("nvvm.maxnreg", utostr(Plan.Registers));
  BasicBlock *Body = &Kernel.getEntryBlock();
  IRBuilder<> B(addEntryBlock(Kernel));
  Mapper Map(B, Kernel, Plan, Own.Launch);
  // What follows the entry may be run many times.
  BasicBlock *Start =
      BasicBlock::Create(B.getContext(), "start", &Kernel, Body);
  B.CreateBr(Start);
  B.SetInsertPoint(Start);
  VirtualItem Item =
      Plan.Launch.FreeItems ? Map.openFreeItem() : Map.openGroupItem();
  B.CreateBr(Body);

  Exit->getTerminator()->eraseFromParent();
  B.SetInsertPoint(Exit);
  while (Map.Nest.depth() > Map.GroupDepth)
    Map.Nest.close();
  BasicBlock *GroupEnd = B.GetInsertBlock();
  if (PartsGroups) {
    createMarker(B, Marker::Barrier);
    // LLVM would move accesses through such a parameter across the barrier.
    for (Argument &Param : Kernel.args())
      if (!Param.onlyReadsMemory())
        Param.removeAttr(Attribute::NoAlias);
  }
  while (Map.Nest.depth())
    Map.Nest.close();
  B.CreateRetVoid();

  for (CallInst *Call : Markers) {
    B.SetInsertPoint(Call);
    if (Value *Answer = answerMarker(B, *Call, Map.Range, Item)) {
      Call->replaceAllUsesWith(Answer);
      Call->eraseFromParent();
    }
  }
  if (Plan.Spread)
    spreadLoop(*Plan.Spread, Map.Lane, Plan.Launch.Spread);
  if (NeedsAttendance)
    attendEveryBarrier(Kernel, *Map.GroupStart, *GroupEnd);
  if (Map.Copy)
    jam(*Map.Copy, Plan.Copies);
}

void weft::mapKernels(Module &M, const PTXOptions &Options,
                      FunctionAnalysisManager &FAM) {
  for (Function *Kernel : getKernels(M))
    if (!getLauncher(*Kernel))
      mapKernel(*Kernel, Options, FAM);
}
