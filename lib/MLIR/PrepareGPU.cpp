//===- PrepareGPU.cpp - Forms of gpu operations that upstream converts ----===//

#include "Extents.h"
#include "mlir/Dialect/GPU/IR/GPUDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Pass/Pass.h"
#include "weft/MLIR/Passes.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace mlir;

static bool isSupported(Operation *Op) {
  using namespace gpu;
  return isa<GPUModuleOp, GPUFuncOp, ReturnOp, YieldOp, LaunchFuncOp,
             ThreadIdOp, BlockIdOp, BlockDimOp, GridDimOp, GlobalIdOp, LaneIdOp,
             SubgroupIdOp, NumSubgroupsOp, SubgroupSizeOp, BarrierOp, ShuffleOp,
             RotateOp, SubgroupBroadcastOp, SubgroupReduceOp, AllReduceOp,
             DynamicSharedMemoryOp, PrintfOp, AllocOp, DeallocOp, MemcpyOp,
             MemsetOp, HostRegisterOp, HostUnregisterOp, WaitOp,
             SetDefaultDeviceOp>(Op);
}

static InFlightDiagnostic refuse(Operation *Op) {
  return emitError(Op->getLoc()) << "'" << Op->getName() << "' ";
}

/// Upstream converts an operation only if it waits for exactly one token and
/// yields one. That token becomes the operation's stream, so it has to be a new
/// one, or operations that share a dependency would also wait for each other.
template <typename OpT> static LogicalResult giveOneToken(OpT Op) {
  OpBuilder B(Op);
  Type TokenTy = B.getType<gpu::AsyncTokenType>();
  auto Join =
      gpu::WaitOp::create(B, Op.getLoc(), TokenTy, Op.getAsyncDependencies());
  Op.getAsyncDependenciesMutable().assign(Join.getAsyncToken());
  if (Op.getAsyncToken())
    return success();

  SmallVector<Type> Results(Op->getResultTypes());
  Results.push_back(TokenTy);
  Operation *Async = B.insert(Operation::create(
      Op.getLoc(), Op->getName(), Results, Op->getOperands(),
      Op->getDiscardableAttrDictionary(), Op->getPropertiesStorage()));
  gpu::WaitOp::create(B, Op.getLoc(), Type(), Async->getResults().back());
  Op->replaceAllUsesWith(Async->getResults().drop_back());
  Op.erase();
  return success();
}

static LogicalResult prepare(gpu::AllocOp Op) {
  // All memory is shared with the host, and upstream's form of that can have no
  // token.
  Op.setHostShared(false);
  return giveOneToken(Op);
}

static LogicalResult prepare(gpu::LaunchFuncOp Op) {
  if (Op.hasClusterSize())
    return emitError(Op.getLoc(), "a launch cannot have clusters on the CPU");
  return giveOneToken(Op);
}

static LogicalResult prepare(gpu::AllReduceOp Op) {
  auto Kernel = dyn_cast<gpu::GPUFuncOp>(Op->getParentOp());
  bool AllReach = Kernel && Kernel.isKernel() && Op->getBlock()->isEntryBlock();
  if (!Op.getUniform() && !AllReach)
    return refuse(Op) << "needs the whole workgroup: mark it 'uniform' if all "
                         "items reach it";
  Op.setUniform(true);
  // Upstream's expansion ends by reading the result from workgroup memory,
  // which the next round of a loop would overwrite before all have read it.
  OpBuilder B(Op->getBlock(), std::next(Op->getIterator()));
  gpu::BarrierOp::create(B, Op.getLoc());
  return success();
}

/// Promotion leaves workgroup memory as a memref.alloc, which upstream would
/// turn into a `malloc` for each item.
static LogicalResult prepare(memref::AllocOp Op) {
  if (!Op->getParentOfType<gpu::GPUModuleOp>() ||
      !gpu::GPUDialect::hasWorkgroupMemoryAddressSpace(Op.getType()))
    return success();
  auto Kernel = Op->getParentOfType<gpu::GPUFuncOp>();
  if (!Kernel || !Op.getType().hasStaticShape())
    return refuse(Op) << "of workgroup memory must be in a kernel and have a "
                         "static shape; see 'gpu.dynamic_shared_memory'";
  for (Operation *User : llvm::make_early_inc_range(Op->getUsers()))
    if (isa<memref::DeallocOp>(User))
      User->erase();
  Op.replaceAllUsesWith(
      Kernel.addWorkgroupAttribution(Op.getType(), Op.getLoc()));
  Op.erase();
  return success();
}

static LogicalResult prepare(gpu::GPUModuleOp Op) {
  weft::noteMemRefs(Op);
  return success();
}

static LogicalResult prepare(vector::PrintOp Op) {
  if (Op->getParentOfType<gpu::GPUModuleOp>())
    return refuse(Op) << "is for the host; a kernel has 'gpu.printf'";
  return success();
}

static LogicalResult prepare(Operation *Op) {
  if (isa<gpu::GPUDialect>(Op->getDialect()) && !isSupported(Op))
    return refuse(Op) << "is not supported on the CPU";
  return TypeSwitch<Operation *, LogicalResult>(Op)
      .Case<gpu::AllocOp, gpu::LaunchFuncOp, gpu::AllReduceOp, gpu::GPUModuleOp,
            memref::AllocOp, vector::PrintOp>(
          [](auto Op) { return prepare(Op); })
      .Case<gpu::DeallocOp, gpu::MemcpyOp, gpu::MemsetOp>(
          [](auto Op) { return giveOneToken(Op); })
      .Default(success());
}

namespace {
struct PrepareGPUPass : PassWrapper<PrepareGPUPass, OperationPass<ModuleOp>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(PrepareGPUPass)

  StringRef getArgument() const override { return "weft-prepare-gpu"; }
  StringRef getDescription() const override {
    return "Put gpu operations in the forms that upstream converts";
  }

  void runOnOperation() override {
    SmallVector<Operation *> Ops;
    getOperation().walk([&](Operation *Op) {
      if (isa_and_present<gpu::GPUDialect>(Op->getDialect()) ||
          isa<memref::AllocOp, vector::PrintOp>(Op))
        Ops.push_back(Op);
    });
    for (Operation *Op : Ops)
      if (failed(prepare(Op)))
        signalPassFailure();
  }
};
} // namespace

std::unique_ptr<Pass> weft::createPrepareGPUPass() {
  return std::make_unique<PrepareGPUPass>();
}
