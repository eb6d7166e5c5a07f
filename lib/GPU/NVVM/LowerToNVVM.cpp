//===- LowerToNVVM.cpp - From mapped kernels to NVVM IR -------------------===//

#include "Lowering.h"
#include "weft/Analysis/Variance.h"
#include "weft/GPU/NVVM/Passes.h"
#include "weft/IR/Scopes.h"
#include "weft/Target/GPU.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicsNVPTX.h"

using namespace llvm;
using namespace weft;

static constexpr Intrinsic::ID ThreadId[] = {
    Intrinsic::nvvm_read_ptx_sreg_tid_x, Intrinsic::nvvm_read_ptx_sreg_tid_y,
    Intrinsic::nvvm_read_ptx_sreg_tid_z};
static constexpr Intrinsic::ID BlockSize[] = {
    Intrinsic::nvvm_read_ptx_sreg_ntid_x, Intrinsic::nvvm_read_ptx_sreg_ntid_y,
    Intrinsic::nvvm_read_ptx_sreg_ntid_z};
static constexpr Intrinsic::ID BlockId[] = {
    Intrinsic::nvvm_read_ptx_sreg_ctaid_x,
    Intrinsic::nvvm_read_ptx_sreg_ctaid_y,
    Intrinsic::nvvm_read_ptx_sreg_ctaid_z};
static constexpr Intrinsic::ID GridSize[] = {
    Intrinsic::nvvm_read_ptx_sreg_nctaid_x,
    Intrinsic::nvvm_read_ptx_sreg_nctaid_y,
    Intrinsic::nvvm_read_ptx_sreg_nctaid_z};

/// The markers that a mapping leaves ask about the physical grid.
static Value *lowerId(IRBuilderBase &B, Marker Kind, unsigned Dim,
                      const std::optional<Size3> &Block) {
  auto Read = [&](ArrayRef<Intrinsic::ID> Registers) {
    CallInst *Call = B.CreateIntrinsic(Registers[Dim], {});
    if (Block && Registers.data() == ThreadId)
      Call->addRangeRetAttr({APInt(32, 0), APInt(32, (*Block)[Dim])});
    return B.CreateZExt(Call, B.getInt64Ty());
  };
  auto Width = [&] {
    return Block ? B.getInt64((*Block)[Dim]) : Read(BlockSize);
  };
  switch (Kind) {
  case Marker::LocalId:
    return Read(ThreadId);
  case Marker::LocalSize:
    return Width();
  case Marker::GroupId:
    return Read(BlockId);
  case Marker::NumGroups:
    return Read(GridSize);
  case Marker::GlobalSize: {
    Value *Blocks = Read(GridSize);
    return B.CreateNUWMul(Blocks, Width());
  }
  case Marker::GlobalId: {
    Value *Before = Read(BlockId);
    Before = B.CreateNUWMul(Before, Width());
    return B.CreateNUWAdd(Before, Read(ThreadId));
  }
  default:
    llvm_unreachable("a mapping answers this marker");
  }
}

static void lowerMarkers(Function &Kernel, const Launcher &L, bool Aligned) {
  unsigned SubGroupSize = getSignature(Kernel).SubGroupSize;
  replaceMarkers(
      Kernel, [&](IRBuilderBase &B, Marker Kind, CallInst &Call) -> Value * {
        switch (Kind) {
        case Marker::SubGroupSize:
          return B.getInt32(SubGroupSize);
        case Marker::IsLocal:
          return B.CreateIntrinsic(Intrinsic::nvvm_isspacep_shared,
                                   Call.getArgOperand(0));
        case Marker::IsPrivate:
          return B.CreateIntrinsic(Intrinsic::nvvm_isspacep_local,
                                   Call.getArgOperand(0));
        case Marker::Barrier:
          return B.CreateIntrinsic(
              Aligned ? Intrinsic::nvvm_barrier_cta_sync_aligned_all
                      : Intrinsic::nvvm_barrier_cta_sync_all,
              B.getInt32(0));
        case Marker::Slot:
        case Marker::NumSlots:
        case Marker::Geometry:
          reportError(Call, "this kernel was prepared for the CPU alone");
          return PoisonValue::get(Call.getType());
        default:
          return lowerId(B, Kind, getDimension(Call), L.Block);
        }
      });
}

/// Leaves only the scopes that NVPTX knows. A group of free items may lie in
/// several blocks, and its scope must then be the device's.
static void chooseScopes(Function &F, bool FreeItems) {
  LLVMContext &Context = F.getContext();
  SyncScope::ID Device = getDeviceScope(Context);
  SyncScope::ID Group = FreeItems ? Device : getGroupScope(Context);
  for (Instruction &I : instructions(F))
    if (std::optional<SyncScope::ID> Scope = getAtomicSyncScopeID(&I);
        Scope && Scope != SyncScope::SingleThread)
      setAtomicSyncScopeID(&I,
                           StringSwitch<SyncScope::ID>(
                               Context.getSyncScopeName(*Scope).value_or(""))
                               .Cases({"block", "workgroup", "subgroup"}, Group)
                               .Case("device", Device)
                               .Default(SyncScope::System));
}

static void lowerKernel(Function &Kernel, unsigned Arch) {
  Launcher L = *getLauncher(Kernel);
  // `bar.sync` needs whole warps, where `barrier.sync` counts threads.
  bool Aligned = hasUniformBarriers(Kernel);
  lowerSubGroups(Kernel, L, Arch);
  lowerMarkers(Kernel, L, Aligned);
  L.ArenaBytes = placeLocalVariables(Kernel, L);
  Function &Entry = createEntry(Kernel, L);
  addLauncherComment(*Entry.getParent(), L);
}

void weft::lowerToNVVM(Module &M) {
  SmallVector<Function *> Kernels = getKernels(M);
  if (Kernels.empty())
    return;
  for (Function *Kernel : Kernels)
    if (std::string Name = getSignature(*Kernel).Name; !isASCII(Name))
      return reportError(*Kernel, "PTX cannot name a kernel '" + Name +
                                      "': use ASCII letters");
  assert(all_of(Kernels, [](Function *F) { return getLauncher(*F); }) &&
         "weft-map must come first");
  bool AreTasks = getLauncher(*Kernels.front())->Task;
  unsigned Arch = getArch(M);
  auto HasFreeItems = [](Function *F) { return getLauncher(*F)->FreeItems; };
  bool AnyHasFreeItems = any_of(Kernels, HasFreeItems);
  for (Function &F : M)
    chooseScopes(F, isKernel(F) ? HasFreeItems(&F) : AnyHasFreeItems);
  for (Function *Kernel : Kernels)
    lowerKernel(*Kernel, Arch);
  lowerPrintfForGPU(M);
  for (Function &F : make_early_inc_range(M)) {
    if (getMarker(F) && F.use_empty()) {
      F.eraseFromParent();
      continue;
    }
    selectMath(F);
  }
  for (GlobalVariable &GV : make_early_inc_range(M.globals())) {
    GV.removeDeadConstantUsers();
    if (isLocalVariable(&GV) && GV.use_empty())
      GV.eraseFromParent();
  }
  // Several modules of tasks are linked together.
  for (GlobalValue &GV : M.global_values())
    if (AreTasks && !GV.isDeclaration() && !GV.hasAppendingLinkage() &&
        !GV.getName().starts_with(WEFT_GPU_TASK_PREFIX))
      GV.setLinkage(GlobalValue::InternalLinkage);
  retarget(M, Arch);
}
